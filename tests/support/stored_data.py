"""What the add-on keeps in a .blend. Run in the oldest Blender, this saves the file that later releases must open:

BLENDER=4.2 tests/in-blender tests/support/stored_data.py
"""

import hashlib
import json
import shutil
import sys
import tempfile
from pathlib import Path

import bpy

if __name__ == "__main__":
    sys.path.remove(str(Path(__file__).resolve().parent))  # There, judge.py would hide the package tests/judge.

from support.blender import addon
from support.places import ROOT, SAMPLES
from support.scene import export_model, import_model, select_only

RELEASED = ROOT / "tests/blender/released"
_COMPUTED = {"rna_type", "length", "wolfmodel_clip", "wolfmodel_torso_weight", "wolfmodel_torso_parent"}


def _flatten(owner, prefix, path):
    for name in owner.bl_rna.properties.keys():  # noqa: SIM118
        if not name.startswith(prefix) or name in _COMPUTED or not owner.is_property_set(name):
            continue
        value = getattr(owner, name)
        if isinstance(value, bpy.types.PropertyGroup):
            yield from _flatten(value, "", f"{path}.{name}")
        elif isinstance(value, bpy.types.ID):
            yield f"{path}.{name}", value.name
        elif owner.bl_rna.properties[name].type == "COLLECTION":
            for index, member in enumerate(value):
                yield from _flatten(member, "", f"{path}.{name}[{index}]")
        elif value is not None:
            yield f"{path}.{name}", value if isinstance(value, str | int | float) else list(value)


def stored_values():
    """Returns every property of the add-on that has been set, by its place."""
    kinds = ("collections", "objects", "materials", "images", "actions", "texts", "scenes", "shape_keys")
    owners = {f"{kind}/{item.name}": item for kind in kinds for item in getattr(bpy.data, kind)}
    owners |= {f"bones/{rig.name}/{bone.name}": bone for rig in bpy.data.armatures for bone in rig.bones}
    return dict(pair for path, owner in owners.items() for pair in _flatten(owner, "wolfmodel", path))


def digest(path):
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _save():
    games = Path(shutil.copytree(SAMPLES, Path(tempfile.mkdtemp(), "games")))
    soldier, sources = games / "main/models/players/soldier", {}

    def remember(name, path):
        bpy.context.collection.name = name
        sources[f"{name}{path.suffix}"] = digest(path)

    bpy.ops.import_scene.wolfmodel_character(filepath=str(soldier / "body.mds"), skin="winter")
    remember("rtcw", soldier / "body.mds")
    hand = bpy.data.objects["tag_weapon"]
    bpy.context.scene.use_preview_range = True
    bpy.ops.wolfmodel.split_clips(clips="idle")
    bpy.ops.wolfmodel.play_clip(clip="walk")
    bpy.ops.import_scene.wolfmodel_character(filepath=str(games / "etmain/characters/soldier.char"))
    remember("et", games / "etmain/models/players/soldier/body.mdm")
    import_model(soldier / "head.mdc", weld=True, keys="ABSOLUTE")
    remember("welded", soldier / "head.mdc")
    export_model(games / "head.md3", scope="SELECTED")
    select_only(hand, *import_model(games / "etmain/models/rifle.md3"))
    bpy.ops.wolfmodel.attach_to_tag()
    remember("exported", games / "etmain/models/rifle.md3")
    export_model(games / "rifle.mdc", engine="RTCW_MP", mdc_mode="COMPACT", frame_start=1, frame_end=3, scale=2)

    blend = RELEASED / f"version-{addon('stored.properties').DATA_VERSION}.blend"
    if blend.exists():
        sys.exit(f"{blend} is released, and must stay as it is; raise DATA_VERSION")
    bpy.ops.wm.save_as_mainfile(filepath=str(games / blend.name), compress=True, relative_remap=False)
    shutil.copy(games / blend.name, blend)
    record = {"sources": sources, "values": stored_values()}
    blend.with_suffix(".json").write_text(json.dumps(record, indent=0) + "\n")


if __name__ == "__main__":
    _save()
