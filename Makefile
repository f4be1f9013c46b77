# make            the library, the command and the add-on, in build/
# make demo       import, edit, export and render the sample soldier in Blender
# make test       every test; test-native, test-python and test-blender are its parts
# make lint       formatters, linters and the type checker; make format rewrites what it can
# make dist       a zip for each platform, in dist/
# make install    into PREFIX
# Each installs what it lacks, and says so. docs/building.md has the rest.

HEADER := native/include/wolfmodel.h
VERSION := $(shell sed -n 's/^\#define WM_VERSION "\(.*\)"/\1/p' $(HEADER))
ABI := $(shell sed -n 's/^\#define WM_ABI_VERSION //p' $(HEADER))
SONAME := libwolfmodel.so.$(ABI)

CFLAGS ?= -O3 -g
PACKAGES := libcjson minizip zlib
PACKAGE_FLAGS = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES)))
# Fused multiply-adds would give different bytes on different processors.
PROJECT_FLAGS = -std=c11 -D_XOPEN_SOURCE=700 -Wall -Wextra -Wshadow -Wstrict-prototypes -Werror -ffp-contract=off \
	-fno-math-errno -Inative/include $(PACKAGE_FLAGS)
LIBRARY_FLAGS = $(PROJECT_FLAGS) -Inative/src -fPIC -fvisibility=hidden -DWM_BUILDING_LIBRARY
LIBS = $(shell pkg-config --libs $(PACKAGES)) -lm
SANITIZE := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all -fno-omit-frame-pointer

ADDON_FILES := $(shell find addon/* -not -path '*__pycache__*')
LIBRARY_SOURCES := $(sort $(shell find native/src -name '*.c'))
COMMAND_SOURCES := $(wildcard native/cli/*.c)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=build/objects/%.o)
SANITIZED_OBJECTS := $(LIBRARY_SOURCES:%.c=build/sanitized/%.o)
NATIVE_TESTS := $(patsubst tests/native/%.c,build/tests/%,$(wildcard tests/native/test_*.c))
TEST_SUPPORT := $(patsubst %.c,build/sanitized/%.o,$(filter-out tests/native/test_%,$(wildcard tests/native/*.c)))

# Runs a program from one of the pinned Python environments: $(call from,test,pytest)
from = folder=$$(tools/setup/environment $1) && "$$folder/bin/$2"

.PHONY: all addon demo test test-programs test-native test-python test-blender clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: addon build/libwolfmodel.so build/wolfmodel

# A prerequisite such as packages-build installs that group of Debian packages.
packages-%: FORCE
	@tools/setup/packages $*

build/objects/native/src/%.o: native/src/%.c | packages-build
	@mkdir -p $(@D)
	$(CC) $(LIBRARY_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

build/objects/native/cli/%.o: native/cli/%.c | packages-build
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

build/libwolfmodel.so: $(LIBRARY_OBJECTS)
	$(CC) -shared -Wl,--no-undefined -Wl,-soname,$(SONAME) $(LDFLAGS) $^ $(LIBS) -o $@
	@ln -sf $(@F) build/$(SONAME)

build/wolfmodel: $(COMMAND_SOURCES:%.c=build/objects/%.o) $(LIBRARY_OBJECTS)
	$(CC) $(LDFLAGS) $^ $(LIBS) -pthread -o $@

# The add-on as Blender loads it, with the library inside: $(call stage_addon,FOLDER,LIBRARY[,PLATFORM])
stage_addon = rm -rf $1 && mkdir -p $1 && tar -cC addon --exclude=__pycache__ . | tar -xC $1 && cp $2 $1/ffi/ && \
	sed 's/"@VERSION@".*/"$(VERSION)"$(if $3,\nplatforms = ["$3"])/' addon/blender_manifest.toml >$1/blender_manifest.toml

addon: build/extensions/wolfmodel/blender_manifest.toml
build/extensions/wolfmodel/blender_manifest.toml: build/libwolfmodel.so $(ADDON_FILES)
	@$(call stage_addon,$(@D),$<)

build/sanitized/%.o: %.c | packages-build packages-test
	@mkdir -p $(@D)
	$(CC) $(LIBRARY_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@

build/tests/%: build/sanitized/tests/native/%.o $(TEST_SUPPORT) $(SANITIZED_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(SANITIZE) $^ $(LIBS) $(shell pkg-config --libs cmocka) -pthread -o $@

test-programs: $(NATIVE_TESTS)

test-native: $(NATIVE_TESTS)
	@for test in $^; do $$test || exit; done

test-python: all | packages-test
	@$(call from,test,pytest) $(wildcard tests/library tests/command) $(PYTEST_FLAGS)

test-blender: all
	tests/in-blender tests/blender/run.py tests/blender $(PYTEST_FLAGS)

demo: all
	tests/in-blender tools/demo/demo.py

clean:
	rm -rf build dist

include $(wildcard tools/*/*.mk)

# A folder of tests may bring its own targets, and add them to TEST_TARGETS.
TEST_TARGETS := test-native test-python test-blender
include $(wildcard tests/*/*.mk)
test: $(TEST_TARGETS)

-include $(shell find build -name '*.d' 2>/dev/null)
