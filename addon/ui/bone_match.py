"""The table in which Retarget shows the bone of each role, and the user corrects it."""

from collections.abc import Sequence
from itertools import groupby
from typing import Any

import bpy
from bpy.props import CollectionProperty, IntProperty, PointerProperty, StringProperty

from ..ffi.humanoid import match, role_names
from ..scene.humanoids import give_role, skeleton_of

_RIGS = ("source", "target")


def _show_chain(rows: Sequence["MatchRow"], column: str, chain: Sequence[str]) -> None:
    """A bone stays in its row. Blender sets a cleared field twice, and must not find the next bone there."""
    shown = [getattr(row, column) for row in rows]
    new = (bone for bone in chain if bone not in shown)
    for row, bone in zip(rows, shown, strict=True):
        setattr(row, column, bone if bone in chain else next(new, ""))


def _refresh(table: "MatchTable") -> None:
    for rig in _RIGS:
        armature = bpy.data.objects.get(getattr(table, rig))
        found = match(skeleton_of(armature)) if armature else None
        setattr(table, f"{rig}_fault", found.fault if found else "")
        for role, rows in groupby(table.rows, lambda row: row.role):
            _show_chain(list(rows), f"shown_{rig}", found.chains.get(role, []) if found else [])


def _bone_property(rig: str) -> Any:
    def correct(row: "MatchRow", name: str) -> None:
        table = row.id_data.wolfmodel_match
        if armature := bpy.data.objects.get(getattr(table, rig)):
            give_role(armature, row.role, name, instead_of=getattr(row, f"shown_{rig}"))
        _refresh(table)

    return StringProperty(
        name="Bone",
        description="The bone that is this part of the body. A correction is kept with the armature",
        get=lambda row: getattr(row, f"shown_{rig}"),
        set=correct,
    )


class MatchRow(bpy.types.PropertyGroup):
    role: StringProperty()
    shown_source: StringProperty()
    shown_target: StringProperty()
    source: _bone_property("source")
    target: _bone_property("target")


class MatchTable(bpy.types.PropertyGroup):
    source: StringProperty()  # These two are the names of armatures.
    target: StringProperty()
    source_fault: StringProperty()
    target_fault: StringProperty()
    rows: CollectionProperty(type=MatchRow)
    active_row: IntProperty()


def fill_table(manager: bpy.types.WindowManager, *armatures: bpy.types.Object | None) -> None:
    """Takes the source and the target. The fingers come last, and a spine or neck has a spare row."""
    table = manager.wolfmodel_match
    table.source, table.target = (armature.name if armature else "" for armature in armatures)
    bodies = [match(skeleton_of(armature)) for armature in armatures if armature]
    table.rows.clear()
    for role in sorted(
        role_names()[1:], key=lambda role: role.endswith(("thumb", "index", "middle", "ring", "little"))
    ):
        count = max((len(body.chains.get(role, ())) for body in bodies), default=0) + (role in {"spine", "neck"})
        for place in range(max(count, 1)):
            row = table.rows.add()
            row.name = role.replace("_", " ").title() + (f" {place + 1}" if count > 1 else "")
            row.role = role
    _refresh(table)


class MatchRows(bpy.types.UIList):
    bl_idname = "WOLFMODEL_UL_match"

    def draw_item(
        self,
        _context: bpy.types.Context,
        layout: bpy.types.UILayout,
        table: MatchTable,
        row: MatchRow,
        _icon: int,
        _active_data: Any,
        _active_name: str,
    ) -> None:
        split = layout.split(factor=0.22)
        split.label(text=row.name)
        for rig in _RIGS:
            if armature := bpy.data.objects.get(getattr(table, rig)):
                split.prop_search(row, rig, armature.data, "bones", text="")
            else:
                split.label()


def draw_table(layout: bpy.types.UILayout, table: MatchTable) -> None:
    heading = layout.split(factor=0.22)
    for text in ("Role", table.source, table.target):
        heading.label(text=text, translate=False)
    layout.template_list(MatchRows.bl_idname, "", table, "rows", table, "active_row", rows=14)
    for rig in _RIGS:
        if fault := getattr(table, f"{rig}_fault"):
            layout.label(text=f"{getattr(table, rig)}: {fault}", icon="ERROR", translate=False)


class RolePanel(bpy.types.Panel):
    bl_idname = "WOLFMODEL_PT_role"
    bl_label = "wolfmodel"
    bl_space_type = "PROPERTIES"
    bl_region_type = "WINDOW"
    bl_context = "bone"
    bl_options = {"DEFAULT_CLOSED"}

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return context.bone is not None

    def draw(self, context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        self.layout.prop(context.bone, "wolfmodel_role", placeholder="Automatic")


_register_classes, _unregister_classes = bpy.utils.register_classes_factory(
    (MatchRow, MatchTable, MatchRows, RolePanel)
)


def register() -> None:
    _register_classes()
    bpy.types.WindowManager.wolfmodel_match = PointerProperty(type=MatchTable)


def unregister() -> None:
    del bpy.types.WindowManager.wolfmodel_match
    _unregister_classes()
