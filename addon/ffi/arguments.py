"""How Python values cross into C."""

import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Indices = NDArray[np.uint32]
Integers = NDArray[np.int32]


class Status(ctypes.c_int32):
    """A call with this result type also takes a wm_error, which `library.call` supplies and raises."""


class Text:
    @staticmethod
    def from_param(text: str | None) -> bytes | None:
        return None if text is None else text.encode("utf-8", "surrogateescape")


class Texts:
    @staticmethod
    def from_param(texts: Sequence[str]) -> Any:
        return (ctypes.c_char_p * len(texts))(*map(Text.from_param, texts))


def _array_of(dtype: type[np.generic]) -> type:
    class Array:
        @staticmethod
        def from_param(array: NDArray[Any] | None) -> ctypes.c_void_p | None:
            if array is None:
                return None
            if array.dtype != dtype or not array.flags.c_contiguous:
                raise TypeError(f"expected a contiguous array of {dtype.__name__}")
            return ctypes.c_void_p(array.ctypes.data)

    return Array


STATUS, TEXT, TEXTS = Status, Text, Texts
STRING = ctypes.c_char_p  # This is for a result, or for raw bytes.
HANDLE, NEW_HANDLE = ctypes.c_void_p, ctypes.POINTER(ctypes.c_void_p)
U32, I32, SIZE, FLOAT = ctypes.c_uint32, ctypes.c_int32, ctypes.c_size_t, ctypes.c_float
U64 = ctypes.c_uint64
FLOATS, INDICES, INTEGERS = _array_of(np.float32), _array_of(np.uint32), _array_of(np.int32)
