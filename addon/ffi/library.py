"""Loading the library, and calling it."""

import _ctypes
import ctypes
import functools
import json
import platform
import sys
from pathlib import Path
from typing import Any, ClassVar, Self

from .arguments import STATUS, STRING
from .signatures import ABI_VERSION, SIGNATURES

_FILE_NAMES = {"win32": "wolfmodel.dll", "darwin": "libwolfmodel.dylib"}
LIBRARY_PATH = Path(__file__).parent / _FILE_NAMES.get(sys.platform, "libwolfmodel.so")


class ModelError(Exception):
    """Its message is one sentence for the user."""


class _Error(ctypes.Structure):
    _fields_ = (("status", ctypes.c_int32), ("message", ctypes.c_char * 1020))


def _unusable(reason: str) -> ModelError:
    system = f"{platform.system()} {platform.machine()}"
    remedy = f"install the wolfmodel zip for {system} and restart Blender, or outside Blender install the wheel"
    return ModelError(f"{LIBRARY_PATH} {reason}; {remedy}")


def _close(library: ctypes.CDLL) -> None:
    if sys.platform == "win32":
        _ctypes.FreeLibrary(library._handle)
    else:
        _ctypes.dlclose(library._handle)


@functools.cache
def _library() -> ctypes.CDLL:
    try:
        library = ctypes.CDLL(str(LIBRARY_PATH))
        found = library.wm_abi_version()
    except (OSError, AttributeError) as error:
        raise _unusable("is missing, or was built for another system") from error
    if found != ABI_VERSION:
        _close(library)
        raise _unusable(f"has interface version {found}, and the add-on needs {ABI_VERSION}")
    return library


@functools.cache
def _function(name: str) -> Any:
    try:
        function = _library()[name]
    except AttributeError as error:
        raise _unusable(f"is older than the add-on (it lacks {name})") from error
    function.restype, *arguments = SIGNATURES[name]
    function.argtypes = [*arguments, ctypes.POINTER(_Error)] if function.restype is STATUS else arguments
    return function


def unload() -> None:
    """Lets an update replace the library: Windows locks a loaded one, and other systems would go on running it.

    Every handle must be closed first. The next call loads the library again.
    """
    if _library.cache_info().currsize:
        library = _library()
        _function.cache_clear()
        _library.cache_clear()
        _close(library)


def call(name: str, *arguments: Any) -> Any:
    """A failure raises ModelError, and a string comes back as str."""
    function = _function(name)
    if function.restype is not STATUS:
        result = function(*arguments)
        return result.decode() if function.restype is STRING else result
    error = _Error()
    if function(*arguments, error).value:
        raise ModelError(error.message.decode())
    return None


def create(name: str, *arguments: Any) -> ctypes.c_void_p:
    """Makes a call whose last argument receives a new handle."""
    pointer = ctypes.c_void_p()
    call(name, *arguments, ctypes.byref(pointer))
    return pointer


def call_for_bytes(name: str, *arguments: Any) -> bytes:
    buffer = create(name, *arguments)
    try:
        return ctypes.string_at(call("wm_buffer_data", buffer), call("wm_buffer_size", buffer))
    finally:
        call("wm_buffer_free", buffer)


def call_for_json(name: str, *arguments: Any) -> Any:
    return json.loads(call_for_bytes(name, *arguments))


class Handle:
    """Owns one of the library's handles, passes as it in a call, and frees it at the end of a `with`."""

    free_function: ClassVar[str]

    def __init__(self, pointer: ctypes.c_void_p) -> None:
        self._as_parameter_ = pointer

    def close(self) -> None:
        call(self.free_function, self)
        del self._as_parameter_  # A later call is then a Python error, and not a crash.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
