# make            the library, the command and the add-on, in build/
# make demo       edit the sample soldier in Blender, export him, and show him in the real game
# make test       every test, in parallel; tests/run FILE runs one file of them
# make lint       formatters, linters and the type checker; make format rewrites what it can
# make dist       zips and a wheel for each platform, in dist/
# make install    into PREFIX
# Plain make only builds. The other targets install what they lack, and say so. V=1 shows whole command lines, and
# JOBS=N sets how many jobs run at once. docs/building.md has the rest.

JOBS ?= $(shell nproc 2>/dev/null || echo 1)
ifeq ($(MAKELEVEL),0)
MAKEFLAGS += -j$(JOBS)
endif
# These goals change files that other goals read, and the benchmark must have the machine to itself.
ifneq ($(and $(filter clean format uninstall bench costs,$(MAKECMDGOALS)),$(word 2,$(MAKECMDGOALS))),)
.NOTPARALLEL:
endif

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
# The folder is the list of sources, here and in native/CMakeLists.txt.
LIBRARY_SOURCES := $(sort $(shell find native/src -name '*.c'))
COMMAND_SOURCES := $(wildcard native/cli/*.c)
LIBRARY_OBJECTS := $(LIBRARY_SOURCES:%.c=build/objects/%.o)
SANITIZED_OBJECTS := $(LIBRARY_SOURCES:%.c=build/sanitized/%.o)
NATIVE_TESTS := $(patsubst tests/native/%.c,build/tests/%,$(wildcard tests/native/test_*.c))
TEST_SUPPORT := $(patsubst %.c,build/sanitized/%.o,$(filter-out tests/native/test_%,$(wildcard tests/native/*.c)))

# $(call from,test,pytest) names a program in one of the pinned Python environments.
from = "$$(tools/setup/environment $1)/bin/$2"

# $(call step,VERB[,FILE]) starts a command that makes the target, and prints one short line in its place.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
step = $(if $(V),,@$(if $(SILENT),,printf '%-12s %s\n' '$1' '$(or $2,$@)' &&)) mkdir -p $(@D) &&

.PHONY: all addon demo blender clean FORCE
.SECONDARY:
.DELETE_ON_ERROR:

all: addon build/libwolfmodel.so build/wolfmodel

# A prerequisite such as packages-build installs that group of Debian packages.
packages-%: FORCE
	@tools/setup/packages $*

ifeq ($(filter-out all addon build/libwolfmodel.so build/wolfmodel,$(MAKECMDGOALS)),)
packages-build: FORCE
	@{ command -v $(firstword $(CC)) && pkg-config --exists $(PACKAGES); } >/dev/null 2>&1 || \
		{ echo "The build needs a C compiler, pkg-config, cJSON, minizip and zlib. On Debian, run:"; \
		echo "    sudo apt-get install" $$(tools/setup/packages --list build); exit 1; } >&2
endif

blender:
	@tools/setup/blender "$(BLENDER)" >/dev/null

build/objects/native/src/%.o: native/src/%.c | packages-build
	$(call step,compile,$<) $(CC) $(LIBRARY_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

build/objects/native/cli/%.o: native/cli/%.c | packages-build
	$(call step,compile,$<) $(CC) $(PROJECT_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

build/libwolfmodel.so: $(LIBRARY_OBJECTS)
	$(call step,link) $(CC) -shared -Wl,--no-undefined -Wl,-soname,$(SONAME) $(LDFLAGS) $^ $(LIBS) -o $@
	@ln -sf $(@F) build/$(SONAME)

build/wolfmodel: $(COMMAND_SOURCES:%.c=build/objects/%.o) $(LIBRARY_OBJECTS)
	$(call step,link) $(CC) $(LDFLAGS) $^ $(LIBS) -pthread -o $@

# $(call stage_addon,FOLDER[,MANIFEST LINES]) lays the add-on out as Blender loads it, but for the library.
stage_addon = rm -rf $1 && mkdir -p $1 && tar -cC addon --exclude=__pycache__ . | tar -xC $1 && \
	sed 's|"@VERSION@".*|"$(VERSION)"$(if $2,\n$2)|' addon/blender_manifest.toml >$1/blender_manifest.toml

addon: build/extensions/wolfmodel/blender_manifest.toml
build/extensions/wolfmodel/blender_manifest.toml: build/libwolfmodel.so $(ADDON_FILES)
	$(call step,copy,$(@D)) $(call stage_addon,$(@D)) && cp $< $(@D)/ffi/

build/sanitized/%.o: %.c | packages-build packages-test
	$(call step,sanitize,$<) $(CC) $(LIBRARY_FLAGS) $(SANITIZE) -MMD -MP -c $< -o $@

build/tests/%: build/sanitized/tests/native/%.o $(TEST_SUPPORT) $(SANITIZED_OBJECTS)
	$(call step,link) $(CC) $(SANITIZE) $^ $(LIBS) $(shell pkg-config --libs cmocka) -pthread -o $@

demo: all | blender
	@tests/in-blender tools/demo/demo.py

clean:
	rm -rf build dist

include tests/tests.mk $(wildcard tools/*/*.mk tests/*/*.mk)
test: $(TEST_TARGETS)

# The make that builds one platform's release reads only its own folder, since other jobs are writing to the rest.
-include $(shell find build$(if $(ZIG_OBJECTS),/dist/$(PLATFORM)) -name '*.d' 2>/dev/null)
