"""How building level of detail, and converting between the games' skeletal formats, grow with their input."""

import tempfile
from pathlib import Path

from ffi.model import Model
from harness import compare, long, program, row
from support.places import BUILD
from support.skeletal_files import ball, statue


@row("Growth: level of detail, 10 x vertices", "4 surfaces of 576 vertices", 15)
def level_of_detail():
    with tempfile.TemporaryDirectory() as folder:

        def rebuilding(rows):
            path = Path(folder, f"{rows}.mds")
            positions, uvs, triangles = ball(rows)
            path.write_bytes(statue(*[(positions + 100 * s, uvs, triangles) for s in range(4)]))
            return program(BUILD / "tests/rebuild-lod", path, Path(folder, "rebuilt.mds"))

        return compare(rebuilding(75), rebuilding(23), repeats=5)


@row("Growth: long to MDM and MDX, 10 x frames", "its first tenth", 15)
def to_enemy_territory():
    with Model.load(long()) as whole, whole.convert("mds", frames=range(whole.frame_count // 10)) as tenth:
        return compare(lambda: whole.convert("mdm").close(), lambda: tenth.convert("mdm").close(), repeats=5)
