"""Steps to run in an installed Blender, from a folder that holds body.mds and new.zip. The arguments name them."""

import importlib
import sys
from pathlib import Path

import bpy
import numpy as np

PACKAGE = "bl_ext.user_default.wolfmodel"


def library_version():
    return sys.modules[f"{PACKAGE}.ffi.library"].call("wm_version")


def is_registered():
    return "wolfmodel" in dir(bpy.ops.import_scene)


def shown_positions(frame):
    bpy.context.scene.frame_set(frame)
    objects = bpy.context.evaluated_depsgraph_get().objects
    return [item.matrix_world @ vertex.co for item in objects if item.type == "MESH" for vertex in item.data.vertices]


def main_job():
    bpy.ops.wm.read_homefile(use_empty=True)
    assert bpy.ops.import_scene.wolfmodel(filepath="body.mds") == {"FINISHED"}
    for vertex in bpy.data.objects["u_body"].data.vertices:
        vertex.co.y *= 1.2
    for name in ("edited.mdc", "edited.md3"):
        assert bpy.ops.export_scene.wolfmodel(filepath=name) == {"FINISHED"}
    np.save("shown.npy", np.array([shown_positions(frame) for frame in range(bpy.context.scene.frame_end + 1)]))


def disable_and_enable():
    library_version()
    bpy.ops.preferences.addon_disable(module=PACKAGE)
    assert not is_registered()
    bpy.ops.preferences.addon_enable(module=PACKAGE)
    assert is_registered()


def update():
    """As Install from Disk does, with the older library in use."""
    print("before:", library_version())
    bpy.ops.extensions.package_install_files(
        filepath=str(Path("new.zip").resolve()), repo="user_default", enable_on_install=True
    )
    print("after:", library_version())


def script_of_release_1():
    model = importlib.import_module(f"{PACKAGE}.ffi.model")
    with model.Model.load("body.mds") as body:
        assert body.vertices()[0].shape[0] == 40


def import_by_wheel_name():
    print("wheel:", importlib.import_module("wolfmodel").library.call("wm_version"))


def try_import():
    try:
        bpy.ops.import_scene.wolfmodel(filepath="body.mds")
    except RuntimeError as error:
        print("reported:", error)


for step in sys.argv[sys.argv.index("--") + 1 :]:
    globals()[step]()
