"""What each zip holds, and what its binaries ask of the user's system."""

import re
import tomllib
import zipfile

import pytest
from support import header
from support.places import ROOT
from support.programs import run
from support.releases import LIBRARIES, command_zip, extension_zip, unpack_command, unpack_library, wheel

every_platform = pytest.mark.parametrize("platform", LIBRARIES)

FORMATS = {
    "linux-x64": "elf64-x86-64",
    "windows-x64": "COFF-x86-64",
    "macos-arm64": "Mach-O arm64",
    "macos-x64": "Mach-O 64-bit x86-64",
}
PART_OF_THE_SYSTEM = re.compile(
    r"lib(c|m|pthread)\.so\.\d|ld-linux-x86-64\.so\.2|(KERNEL32|SHELL32|api-ms-win-crt-.*)\.dll"
    r"|/usr/lib/libSystem\.B\.dylib"
)


def binaries(platform, folder):
    return unpack_library(platform, folder / "extension"), unpack_command(platform, folder / "command")


@every_platform
def test_an_extension_names_its_platform_and_holds_native_code_only_in_its_wheel(platform):
    with zipfile.ZipFile(extension_zip(platform)) as archive:
        manifest = tomllib.loads(archive.read("blender_manifest.toml").decode())
        names = archive.namelist()
        assert archive.read(f"wheels/{wheel(platform).name}") == wheel(platform).read_bytes()
    assert (manifest["version"], manifest["platforms"]) == (header.VERSION, [platform])
    binary = [name for name in names if not name.endswith(("/", ".py", ".toml", ".txt", "LICENSE"))]
    assert binary == [f"wheels/{wheel(platform).name}"]
    assert manifest["copyright"]


@every_platform
def test_a_wheel_is_the_ffi_package_with_the_library_and_the_command(platform):
    with zipfile.ZipFile(wheel(platform)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    modules = {name: data for name, data in files.items() if name.endswith(".py")}
    assert modules == {f"wolfmodel/{path.name}": path.read_bytes() for path in (ROOT / "addon/ffi").glob("*.py")}
    assert f"wolfmodel/{LIBRARIES[platform]}" in files
    assert b"Mark Adler" in files["wolfmodel/licenses/zlib.txt"]
    suffix = ".exe" if platform.startswith("windows") else ""
    assert f"wolfmodel-{header.VERSION}.data/scripts/wolfmodel{suffix}" in files


@every_platform
@pytest.mark.parametrize("zip_of", [extension_zip, command_zip])
def test_a_zip_carries_the_notices_of_what_is_compiled_in(platform, zip_of):
    authors = {"zlib": "Mark Adler", "minizip": "Gilles Vollant", "cJSON": "Dave Gamble", "wolfmodel": "MIT License"}
    with zipfile.ZipFile(zip_of(platform)) as archive:
        for package, words in authors.items():
            assert words.encode() in archive.read(f"licenses/{package}.txt")


@every_platform
def test_binaries_suit_their_platform_and_need_only_the_system(platform, tmp_path):
    for binary in binaries(platform, tmp_path):
        facts = run("llvm-readobj", "--needed-libs", binary)
        assert f"Format: {FORMATS[platform]}\n" in facts
        needed = set(facts.partition("NeededLibraries [")[2].strip("]\n").split()) - {"@rpath/libwolfmodel.dylib"}
        assert needed
        assert not [name for name in needed if not PART_OF_THE_SYSTEM.fullmatch(name)]


@every_platform
def test_a_library_exports_the_declared_calls_and_none_of_zlib_or_cjson(platform, tmp_path):
    library = unpack_library(platform, tmp_path)
    if platform.startswith("windows"):
        exported = re.findall(r"Name: (\w+)", run("llvm-readobj", "--coff-exports", library))
    elif platform.startswith("macos"):
        names = re.findall(r"^0x\w+ +_(\w+)", run("llvm-objdump", "--macho", "--exports-trie", library), re.MULTILINE)
        exported = set(names) - {"__dso_handle", "_mh_dylib_header"}  # the linker's own
    else:
        exported = run("llvm-nm", "--dynamic", "--defined-only", "--just-symbol-name", library).split()
    assert set(exported) == set(header.functions())


def test_linux_binaries_need_no_glibc_after_2_28(tmp_path):
    for binary in binaries("linux-x64", tmp_path):
        versions = re.findall(r"GLIBC_2\.(\d+)", run("llvm-readelf", "--version-info", binary))
        assert max(map(int, versions)) <= 28


def test_apple_silicon_binaries_are_signed_as_it_demands(tmp_path):
    for binary in binaries("macos-arm64", tmp_path):
        assert "LC_CODE_SIGNATURE" in run("llvm-objdump", "--macho", "--private-headers", binary)
