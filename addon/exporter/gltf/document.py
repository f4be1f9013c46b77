"""A glTF file that Blender has written, as JSON and one buffer, so that more can be added to it."""

import base64
import json
import struct
from typing import Any

import numpy as np

from ...ffi.arguments import Floats

_HEADER = struct.Struct("<4sII")
_CHUNK = struct.Struct("<I4s")
_FLOAT = 5126
_TYPES = {1: "SCALAR", 3: "VEC3", 4: "VEC4"}


def _chunk(kind: bytes, data: bytes, padding: bytes) -> bytes:
    data += padding * (-len(data) % 4)
    return _CHUNK.pack(len(data), kind) + data


class Document:
    def __init__(self, glb: bytes) -> None:
        size, _ = _CHUNK.unpack_from(glb, _HEADER.size)
        start = _HEADER.size + _CHUNK.size
        self.json: dict[str, Any] = json.loads(glb[start : start + size])
        self._buffer = bytearray(glb[start + size + _CHUNK.size :])
        self._accessors: dict[tuple[int, bytes], int] = {}
        self._view: dict[str, int] | None = None

    def add_floats(self, values: Floats, has_range: bool = False) -> int:
        """Returns an accessor for an array of shape (count, width). Equal arrays share one."""
        data = np.ascontiguousarray(values, "<f4").tobytes()
        count, width = values.shape
        accessors = self.json.setdefault("accessors", [])
        number = self._accessors.setdefault((width, data), len(accessors))
        if number == len(accessors):
            views = self.json.setdefault("bufferViews", [])
            if self._view is None:
                self._view = {"buffer": 0, "byteOffset": len(self._buffer), "byteLength": 0}
                views.append(self._view)
            place = {"bufferView": len(views) - 1, "byteOffset": self._view["byteLength"]}
            accessors.append({**place, "componentType": _FLOAT, "count": count, "type": _TYPES[width]})
            self._view["byteLength"] += len(data)
            self._buffer += data
        if has_range:
            accessors[number] |= {"min": values.min(axis=0).tolist(), "max": values.max(axis=0).tolist()}
        return number

    def _text(self, **buffer: str) -> bytes:
        if self._buffer:
            self.json["buffers"] = [{"byteLength": len(self._buffer), **buffer}]
        return json.dumps(self.json, separators=(",", ":")).encode()

    def as_glb(self) -> bytes:
        chunks = _chunk(b"JSON", self._text(), b" ")
        if self._buffer:
            chunks += _chunk(b"BIN\0", bytes(self._buffer), b"\0")
        return _HEADER.pack(b"glTF", 2, _HEADER.size + len(chunks)) + chunks

    def as_text(self) -> bytes:
        return self._text(uri=f"data:application/octet-stream;base64,{base64.b64encode(self._buffer).decode()}")
