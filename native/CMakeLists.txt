# wolfmodel::core       reads, poses, converts and writes models, with the C library alone
# wolfmodel::wolfmodel  adds game folders, mods and reports, and needs zlib, minizip and cJSON
# BUILD_SHARED_LIBS chooses static or shared. docs/c-api.md shows FetchContent and find_package.
cmake_minimum_required(VERSION 3.21...4.0)

file(READ include/wolfmodel.h header)
string(REGEX MATCH "#define WM_ABI_VERSION ([0-9]+)" _ "${header}")
set(abi_version ${CMAKE_MATCH_1})
string(REGEX MATCH "#define WM_VERSION \"([0-9.]+)\"" _ "${header}")
project(wolfmodel VERSION ${CMAKE_MATCH_1} LANGUAGES C)

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)
include(cmake/packages.cmake)

option(WOLFMODEL_COMMAND "Build the wolfmodel command" ${PROJECT_IS_TOP_LEVEL})
option(WOLFMODEL_INSTALL "Add wolfmodel's files to the install" ${PROJECT_IS_TOP_LEVEL})
option(WOLFMODEL_PLAIN_C "Use no compiler extension. The results are the same." OFF)
set(WOLFMODEL_CORE_ONLY "" CACHE STRING "ON builds only wolfmodel::core. If blank, that happens when a library is missing.")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release)
endif()

set(is_whole OFF)
if(NOT WOLFMODEL_CORE_ONLY)
    wolfmodel_find_packages(is_whole)
    set(advice "pkg-config, zlib, minizip and cJSON (on Debian: pkg-config zlib1g-dev libminizip-dev libcjson-dev)")
    if(NOT is_whole AND WOLFMODEL_CORE_ONLY STREQUAL "")
        message(STATUS "Only wolfmodel::core is built. For the rest, install ${advice}")
    elseif(NOT is_whole)
        message(FATAL_ERROR "wolfmodel needs ${advice}")
    endif()
endif()

# ---- Objects ----

# The folder is the list of sources, here and in the Makefile.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" src/*.c)
set(outside_core "^src/(game/|report/|base/json)")
set(game_sources ${core_sources})
list(FILTER core_sources EXCLUDE REGEX "${outside_core}")
list(FILTER game_sources INCLUDE REGEX "${outside_core}")

function(wolfmodel_compile target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE include src)
    target_compile_definitions(${target} PRIVATE _XOPEN_SOURCE=700 $<$<BOOL:${WOLFMODEL_PLAIN_C}>:WM_PLAIN_C>
        $<$<BOOL:${BUILD_SHARED_LIBS}>:WM_BUILDING_LIBRARY>)
    # Fused multiply-adds would give different bytes on different processors.
    if(MSVC)
        target_compile_options(${target} PRIVATE /fp:precise /utf-8)
    elseif(CMAKE_C_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -ffp-contract=off -fno-math-errno)
    endif()
endfunction()

add_library(wolfmodel_core_objects OBJECT ${core_sources})
wolfmodel_compile(wolfmodel_core_objects)
set(core_objects $<TARGET_OBJECTS:wolfmodel_core_objects>)

if(is_whole)
    add_library(wolfmodel_game_objects OBJECT ${game_sources})
    wolfmodel_compile(wolfmodel_game_objects)
    target_link_libraries(wolfmodel_game_objects PRIVATE PkgConfig::wolfmodel_packages)
    set(all_objects ${core_objects} $<TARGET_OBJECTS:wolfmodel_game_objects>)
endif()

# ---- Libraries. Each is complete, so a program links one or the other. ----

set(maths $<$<BOOL:${UNIX}>:m>)
set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/wolfmodel)

function(wolfmodel_library name file)
    add_library(${file} ${ARGN})
    add_library(wolfmodel::${name} ALIAS ${file})
    set_target_properties(${file} PROPERTIES
        EXPORT_NAME ${name} VERSION ${PROJECT_VERSION} SOVERSION ${abi_version} LINKER_LANGUAGE C)
    if(WIN32 AND BUILD_SHARED_LIBS)
        set_target_properties(${file} PROPERTIES PREFIX "")
    endif()
    target_include_directories(${file} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    target_link_libraries(${file} PRIVATE ${maths})
    if(WOLFMODEL_INSTALL)
        install(TARGETS ${file} EXPORT ${name})
        install(EXPORT ${name} NAMESPACE wolfmodel:: DESTINATION ${package_folder})
    endif()
endfunction()

wolfmodel_library(core wolfmodel-core ${core_objects})
if(is_whole)
    wolfmodel_library(wolfmodel wolfmodel ${all_objects})
    target_link_libraries(wolfmodel PRIVATE PkgConfig::wolfmodel_packages)
endif()

if(is_whole AND WOLFMODEL_COMMAND)
    find_package(Threads REQUIRED)
    file(GLOB command_sources CONFIGURE_DEPENDS cli/*.c)
    add_executable(wolfmodel_command ${command_sources} ${all_objects})
    wolfmodel_compile(wolfmodel_command)
    set_target_properties(wolfmodel_command PROPERTIES OUTPUT_NAME wolfmodel)
    target_link_libraries(wolfmodel_command PRIVATE PkgConfig::wolfmodel_packages Threads::Threads ${maths})
    target_link_options(wolfmodel_command PRIVATE $<$<BOOL:${MINGW}>:-municode>)
    if(WOLFMODEL_INSTALL)
        install(TARGETS wolfmodel_command)
    endif()
endif()

if(WOLFMODEL_INSTALL)
    configure_file(cmake/wolfmodel-config.cmake.in wolfmodel-config.cmake @ONLY)
    write_basic_package_version_file(wolfmodel-config-version.cmake COMPATIBILITY AnyNewerVersion)
    install(FILES include/wolfmodel.h TYPE INCLUDE)
    install(FILES cmake/packages.cmake "${PROJECT_BINARY_DIR}/wolfmodel-config.cmake"
        "${PROJECT_BINARY_DIR}/wolfmodel-config-version.cmake" DESTINATION ${package_folder})
endif()
