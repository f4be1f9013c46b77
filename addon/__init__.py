# SPDX-License-Identifier: GPL-3.0-or-later
"""wolfmodel: import and export the models of RTCW, Enemy Territory and Quake 3."""

from .ffi import library
from .scene import migration, offsets
from .scene import preview as preview_drawing
from .stored import animation, game, last_export, materials, properties, rig, roles, sections, turn, weapon
from .stored import preview as stored_preview
from .ui import (
    add_ik,
    bone_match,
    carry_edit,
    character_panels,
    character_tools,
    clip_panel,
    export_clips,
    export_gltf,
    export_mod,
    export_model,
    import_character,
    import_model,
    in_game,
    menus,
    model_panels,
    model_tools,
    new_character,
    new_weapon,
    notes,
    one_rig,
    preferences,
    preview,
    rest_pose,
    retarget,
    rig_panels,
    weapon_tools,
)

glTF2ExportUserExtension = preview.PreviewFilter

_MODULES = (
    properties,
    rig,
    turn,
    roles,
    sections,
    game,
    weapon,
    animation,
    materials,
    last_export,
    migration,
    offsets,
    preferences,
    notes,
    carry_edit,
    add_ik,
    rest_pose,
    model_tools,
    model_panels,
    character_panels,
    clip_panel,
    rig_panels,
    import_model,
    export_model,
    import_character,
    character_tools,
    new_character,
    one_rig,
    bone_match,
    retarget,
    new_weapon,
    weapon_tools,
    export_clips,
    export_mod,
    in_game,
    stored_preview,
    preview_drawing,
    preview,
    export_gltf,
    menus,
)


def register() -> None:
    for module in _MODULES:
        module.register()


def unregister() -> None:
    for module in reversed(_MODULES):
        module.unregister()
    library.unload()
