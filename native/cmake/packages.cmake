# Looks for the libraries that wolfmodel::wolfmodel needs, as the target PkgConfig::wolfmodel_packages.
function(wolfmodel_find_packages found)
    find_package(PkgConfig QUIET)
    if(PKG_CONFIG_FOUND)
        pkg_check_modules(wolfmodel_packages QUIET IMPORTED_TARGET GLOBAL libcjson minizip zlib)
    endif()
    set(${found} "${wolfmodel_packages_FOUND}" PARENT_SCOPE)
endfunction()
