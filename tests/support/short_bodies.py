"""Skeletal characters cut down to a dozen frames, so that Blender imports and exports them quickly."""

import shutil

import numpy as np

from support import bodies
from support.places import BODY, SAMPLES
from support.scene import import_model
from support.skeletal_files import skeleton

FRAME_COUNT = 12


def short_files(name, folder):
    """The MDS alone, or the MDM and its MDX. The frames are spread over the whole animation."""
    stock = bodies.files(name)
    files = [folder / f"{name}{path.suffix}" for path in stock]
    with bodies.posed(*stock) as model:
        frames = np.linspace(0, model.frame_count - 1, FRAME_COUNT, dtype=int)
        with model.convert(model.format, frames=frames) as short:
            (short.save_with_skeleton if files[1:] else short.save)(*files)
    return files


def with_other_lengths(folder, whole_game=False):
    """The sample's body with spine2 at 1 unit from its parent, though its mesh was bound at 4, as in real files."""
    path = folder / "other.mds"
    if whole_game:
        path = shutil.copytree(SAMPLES / "main", folder / "main") / BODY.relative_to(SAMPLES / "main")
    data = bytearray(BODY.read_bytes())
    bones = skeleton(data)[0]
    bones["distance"][bones["name"] == b"spine2"] = 1
    path.write_bytes(data)
    return [path]


def import_body(files, **options):
    return import_model(files[0], mdx_path=str(files[1]) if files[1:] else "", **options)
