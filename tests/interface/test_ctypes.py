"""The add-on's view of the library: ctypes checks nothing, so a wrong signature would corrupt memory."""

import ctypes
import importlib
import re
import shutil

import numpy as np
import pytest
from ffi import arguments, library, signatures
from support import header
from support.places import BUILD, ROOT
from support.programs import run

for module in (ROOT / "addon/ffi").glob("[a-z]*.py"):
    importlib.import_module(f"ffi.{module.stem}")

TYPEDEFS = dict((name, base) for base, name in re.findall(r"typedef (\w+) (\w+);", header.HEADER.read_text()))
NUMBERS = {
    "uint8_t": ctypes.c_uint8,
    "uint32_t": ctypes.c_uint32,
    "int32_t": ctypes.c_int32,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "float": ctypes.c_float,
    "double": ctypes.c_double,
}


def takes_array_of(kind, number):
    try:
        kind.from_param(np.zeros(1, number))
    except TypeError:
        return kind is ctypes.POINTER(number)
    return True


def agrees(kind, c_type):
    base, stars = re.sub(r"const|[ *]", "", c_type), c_type.count("*")
    number = NUMBERS.get(TYPEDEFS.get(base, base))
    if stars == 0:
        return kind is {"void": None, "wm_status": arguments.STATUS}.get(base, number)
    if number:
        return stars == 1 and takes_array_of(kind, number)
    if base == "char":
        return kind in ((arguments.TEXT, arguments.STRING) if stars == 1 else (arguments.TEXTS,))
    if base == "void":
        return kind in (arguments.HANDLE, arguments.STRING)
    return kind is (arguments.HANDLE if stars == 1 else arguments.NEW_HANDLE)


def test_each_signature_agrees_with_the_header():
    functions = header.functions()
    for name, kinds in signatures.SIGNATURES.items():
        result, parameters = functions[name]
        if result == "wm_status":
            assert parameters[-1] == "wm_error *", name
            parameters = parameters[:-1]
        assert len(kinds) == 1 + len(parameters), name
        for kind, c_type in zip(kinds, (result, *parameters), strict=True):
            assert agrees(kind, c_type), f"{name}: {c_type} is passed as {kind}"


def test_each_call_that_the_addon_names_has_a_signature():
    named = {name for path in (ROOT / "addon").rglob("*.py") for name in re.findall(r'"(wm_\w+)"', path.read_text())}
    assert not named & set(header.functions()) - set(signatures.SIGNATURES)


def test_the_addon_expects_the_headers_abi():
    assert signatures.ABI_VERSION == header.ABI_VERSION


@pytest.fixture
def library_path(tmp_path, monkeypatch):
    library.unload()
    monkeypatch.setattr(library, "LIBRARY_PATH", tmp_path / "libwolfmodel.so")
    yield library.LIBRARY_PATH
    library.unload()


def build_library(path, source):
    run("cc", "-shared", "-fPIC", "-xc", "-", "-o", path, input=source)


@pytest.mark.parametrize(
    ("prepare", "reason"),
    [
        (lambda path: None, "is missing"),
        (lambda path: path.write_bytes(b"MZ" + bytes(999)), "built for another system"),
        (lambda path: build_library(path, "int wm_abi_version(void) { return 99; }"), "interface version 99"),
        (lambda path: build_library(path, "int wm_abi_version(void) { return 1; }"), "older than the add-on"),
    ],
    ids=["missing", "foreign", "mismatched", "older"],
)
def test_an_unusable_library_gets_one_sentence_and_the_right_one_then_works(library_path, prepare, reason):
    prepare(library_path)
    with pytest.raises(library.ModelError, match=f"^{library_path} .*{reason}.*install the wolfmodel zip for Linux"):
        library.call("wm_version")

    library.unload()
    library_path.unlink(missing_ok=True)
    shutil.copy(BUILD / "libwolfmodel.so", library_path)
    assert library.call("wm_version") == header.VERSION
