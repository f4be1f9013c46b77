# make dist: for each platform a wheel, an extension zip that carries it, and a zip of the command with the
# library and its header.
# zig cross-compiles them all, with zlib, minizip and cJSON compiled in. make dist-PLATFORM builds one.

PLATFORMS := linux-x64 windows-x64 macos-arm64 macos-x64
ZIG_TARGET.linux-x64 := x86_64-linux-gnu.2.28
ZIG_TARGET.windows-x64 := x86_64-windows-gnu
ZIG_TARGET.macos-arm64 := aarch64-macos.11.0
ZIG_TARGET.macos-x64 := x86_64-macos.11.0
WHEEL_TAG.linux-x64 := py3-none-manylinux_2_28_x86_64
WHEEL_TAG.windows-x64 := py3-none-win_amd64
WHEEL_TAG.macos-arm64 := py3-none-macosx_11_0_arm64
WHEEL_TAG.macos-x64 := py3-none-macosx_11_0_x86_64

.PHONY: dist platform-zips
dist: $(PLATFORMS:%=dist-%)

THIRD_PARTY := build/third-party
$(THIRD_PARTY)/fetched: tools/release/fetch-sources | packages-dist
	@$< $(@D) && touch $@

# Each platform has a make of its own, because the sources and the compiler must exist before its rules can name them.
dist-%: $(THIRD_PARTY)/fetched FORCE
	@folder=$$(tools/setup/environment zig) && \
		$(MAKE) --no-print-directory platform-zips PLATFORM=$* ZIG="$$(echo "$$folder"/lib/*/site-packages/ziglang)"

ifdef ZIG_TARGET.$(PLATFORM)

SYSTEM := $(firstword $(subst -, ,$(PLATFORM)))
LIBRARY_NAME.linux := libwolfmodel.so
LIBRARY_NAME.windows := wolfmodel.dll
LIBRARY_NAME.macos := libwolfmodel.dylib
LIBRARY_LINK.linux := -Wl,-soname,libwolfmodel.so -lm
LIBRARY_LINK.windows = -Wl,--out-implib,$(OUT)/wolfmodel.lib
LIBRARY_LINK.macos := -Wl,-install_name,@rpath/libwolfmodel.dylib
COMMAND_LINK.linux := -lm -pthread
COMMAND_LINK.windows := -municode
EXECUTABLE.windows := .exe

OUT := build/dist/$(PLATFORM)
ZIG_CC := "$(ZIG)/zig" cc -target $(ZIG_TARGET.$(PLATFORM)) -O3 -g0 -UNDEBUG
ZIG_LIBRARY := $(OUT)/$(LIBRARY_NAME.$(SYSTEM))
ZIG_COMMAND := $(OUT)/wolfmodel$(EXECUTABLE.$(SYSTEM))
ZIG_OBJECTS := $(patsubst %.c,$(OUT)/objects/%.o,$(LIBRARY_SOURCES) $(wildcard $(THIRD_PARTY)/*/*.c))
ZIG_COMMAND_OBJECTS := $(COMMAND_SOURCES:%.c=$(OUT)/objects/%.o)
EXTENSION_ZIP := dist/wolfmodel-$(VERSION)-$(PLATFORM).zip
WHEEL := dist/wheels/wolfmodel-$(VERSION)-$(WHEEL_TAG.$(PLATFORM)).whl
COMMAND_ZIP := dist/command/wolfmodel-command-$(VERSION)-$(PLATFORM).zip
PACKAGE_FLAGS := $(addprefix -isystem $(THIRD_PARTY)/,. zlib minizip cjson) -DCJSON_HIDE_SYMBOLS

$(OUT)/objects/native/%.o: native/%.c $(THIRD_PARTY)/fetched
	$(call step,$(PLATFORM),$<) $(ZIG_CC) $(LIBRARY_FLAGS) -MMD -MP -MF $(@:.o=.d) -c $< -o $@

# zlib up to 1.3.1 takes macOS for classic Mac OS, and defines fdopen away unless it is a macro already.
$(OUT)/objects/$(THIRD_PARTY)/%.o: $(THIRD_PARTY)/%.c
	$(call step,$(PLATFORM),$<) $(ZIG_CC) -w -Dfdopen=fdopen -fPIC -fvisibility=hidden $(PACKAGE_FLAGS) -c $< -o $@

$(ZIG_LIBRARY): $(ZIG_OBJECTS)
	$(call step,link) $(ZIG_CC) -shared -s $^ $(LIBRARY_LINK.$(SYSTEM)) -o $@

$(ZIG_COMMAND): $(ZIG_COMMAND_OBJECTS) $(ZIG_OBJECTS)
	$(call step,link) $(ZIG_CC) -s $^ $(COMMAND_LINK.$(SYSTEM)) -o $@

$(OUT)/licenses: LICENSE $(THIRD_PARTY)/fetched
	@rm -rf $@ && cp -R $(THIRD_PARTY)/notices $@
	@cp LICENSE $@/wolfmodel.txt && cp "$(ZIG)/LICENSE" $@/zig-runtime.txt
	@$(if $(filter windows,$(SYSTEM)),cp "$(ZIG)/lib/libc/mingw/COPYING" $@/mingw-w64.txt)

# $(call pack,FOLDER) packs the contents of a folder as the target.
pack = mkdir -p $(@D) && rm -f $@ && (cd $1 && zip -qr9X "$(abspath $@)" .) && echo $@

$(WHEEL): $(ZIG_LIBRARY) $(ZIG_COMMAND) $(OUT)/licenses $(ADDON_FILES) pyproject.toml tools/release/wheel_hook.py
	@WOLFMODEL_BINARIES=$(OUT) WOLFMODEL_WHEEL_TAG=$(WHEEL_TAG.$(PLATFORM)) \
		$(call from,zig,python) -m hatchling build --target wheel --directory $(@D)

# Blender's extension platform takes native code only in wheels, so the ffi package travels in the wheel too.
$(EXTENSION_ZIP): $(WHEEL) $(OUT)/licenses $(ADDON_FILES) tools/release/ffi_in_wheel.py
	@$(call stage_addon,$(OUT)/extension,platforms = ["$(PLATFORM)"]\nwheels = ["./wheels/$(<F)"])
	@install -D -m 644 -t $(OUT)/extension/wheels $<
	@rm $(OUT)/extension/ffi/*.py
	@cat tools/release/ffi_in_wheel.py addon/ffi/__init__.py >$(OUT)/extension/ffi/__init__.py
	@cp -R $(OUT)/licenses $(OUT)/extension/
	@$(call pack,$(OUT)/extension)

$(COMMAND_ZIP): $(ZIG_COMMAND) $(ZIG_LIBRARY) $(OUT)/licenses $(HEADER)
	@rm -rf $(OUT)/command && mkdir $(OUT)/command
	@cp -R $^ $(if $(filter windows,$(SYSTEM)),$(OUT)/wolfmodel.lib) $(OUT)/command/
	@$(call pack,$(OUT)/command)

platform-zips: $(EXTENSION_ZIP) $(COMMAND_ZIP)
	@:

else
platform-zips:
	$(error There is no platform "$(PLATFORM)"; choose from $(PLATFORMS))
endif
