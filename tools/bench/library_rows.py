"""The library and the command, against programs and copies that touch the same bytes."""

import ctypes
import subprocess
import tempfile
from pathlib import Path

import numpy as np
from ffi.editing import Import
from ffi.library import call
from ffi.model import Model
from harness import compare, large, long, program, row
from support.places import COMMAND


def convert_against_gzip(source, name, *options):
    with tempfile.TemporaryDirectory() as folder:
        return compare(
            program(COMMAND, "convert", source, Path(folder, name), *options), program("gzip", "-1c", source)
        )


@row("convert large to compact MDC", "gzip -1 of the file", 0.5)
def convert_large():
    return convert_against_gzip(large(), "large.mdc", "--mdc", "compact")


@row("convert long to MDS", "gzip -1 of the file", 0.25)
def convert_long():
    return convert_against_gzip(long(), "long.mds")


def first_frame_against_assimp(path):
    def load():
        with Model.load(path) as model:
            model.vertices(range(1))

    return compare(load, program("assimp", "info", path))


@row("Load large, and decode one frame", "assimp info", 1)
def load_md3():
    return first_frame_against_assimp(large())


@row("Load large as MDC, and decode one frame", "assimp info", 1)
def load_mdc():
    with tempfile.TemporaryDirectory() as folder, Model.load(large()) as model, model.convert("mdc") as mdc:
        mdc.save(Path(folder, "large.mdc"))
        return first_frame_against_assimp(Path(folder, "large.mdc"))


def decoding_against_memcpy(model):
    """Both write to memory that is already mapped, so neither pays for page faults."""
    output = np.stack(model.vertices())
    original = output.copy()
    return compare(
        lambda: call("wm_model_vertices", model, 0, model.frame_count, output[0], output[1], output[0].size),
        lambda: ctypes.memmove(output.ctypes.data, original.ctypes.data, output.nbytes),
    )


@row("Decode every frame of large, with normals", "memcpy of the output", 3)
def decode_md3():
    with Model.load(large()) as model:
        return decoding_against_memcpy(model)


@row("Decode every frame of large as MDC, with normals", "memcpy of the output", 3)
def decode_mdc():
    with Model.load(large()) as model, model.convert("mdc") as mdc:
        return decoding_against_memcpy(mdc)


@row("Skin every frame of long, with normals", "memcpy of the output", 5)
def skin():
    with Model.load(long()) as model:
        return decoding_against_memcpy(model)


@row("Recover long's bind pose", "gzip -1 of the file", 0.25)
def recover_bind_pose():
    with Model.load(long()) as model:
        return compare(lambda: Import(model, False, "BIND").close(), program("gzip", "-1c", long()))


def peak_memory(source, name, *options):
    """GNU time forks the command; a child of this process would start from Python's own peak."""
    with tempfile.TemporaryDirectory() as folder:
        output, report = Path(folder, name), Path(folder, "peak")
        command = ["time", "-f", "%M", "-o", report, COMMAND, "convert", source, output, *options]
        subprocess.run(command, check=True, capture_output=True)
        return int(report.read_text()) * 1024, 3 * (source.stat().st_size + output.stat().st_size) + 16e6


def memory_row(name, source, output, *options):
    in_megabytes = row(f"Peak memory: {name}", "3 x (input + output) + 16 MB", 1, unit="MB")
    return in_megabytes(lambda: peak_memory(source(), output, *options))


large_to_compact = memory_row("large to compact MDC", large, "large.mdc", "--mdc", "compact")
long_to_mds = memory_row("long to MDS", long, "long.mds")
long_to_md3 = memory_row("long to MD3", long, "long.md3")
long_to_standard = memory_row("long to standard MDC", long, "long.mdc")
long_to_compact = memory_row("long to compact MDC", long, "long.mdc", "--mdc", "compact")
