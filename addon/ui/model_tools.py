"""The panel's small operators: Add Tag, Show Free Tags, Export Again and Check."""

from pathlib import Path

import bpy
from bpy.props import BoolProperty, StringProperty

from ..exporter.file import export_file
from ..exporter.model import make_model
from ..exporter.review import review
from ..exporter.settings import job_of_settings
from ..importer.tags import new_tag
from ..scene.active import active_character
from ..scene.characters import all_parts, objects_of
from ..scene.free_tags import bring_back, put_away
from ..scene.models import activate, active_model
from ..stored.names import remember_name
from .cancellable import Cancellable
from .notes import announce


def _parent_to_selection(tag: bpy.types.Object, parent: bpy.types.Object) -> None:
    """A mesh's shape keys move its vertices and not the object, so a tag on one follows the chosen vertices."""
    if parent.type == "ARMATURE" and parent.data.bones.active:
        tag.parent, tag.parent_type, tag.parent_bone = parent, "BONE", parent.data.bones.active.name
    elif parent.type == "MESH" and parent.mode == "EDIT":
        parent.update_from_editmode()
        chosen = [vertex.index for vertex in parent.data.vertices if vertex.select]
        if len(chosen) in (1, 3):
            tag.parent, tag.parent_type = parent, "VERTEX" if len(chosen) == 1 else "VERTEX_3"
            tag.parent_vertices = [*chosen, 0, 0][:3]


class AddTag(bpy.types.Operator):
    """Add a tag at the 3D cursor. It follows the active bone, or the one or three vertices selected in Edit Mode"""

    bl_idname = "wolfmodel.add_tag"
    bl_label = "Add Tag"
    bl_options = {"REGISTER", "UNDO"}

    name: StringProperty(name="Name", default="tag_weapon")

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return set(context.window_manager.invoke_props_dialog(self))

    def execute(self, context: bpy.types.Context) -> set[str]:
        if self.name.strip().lower() in {"", "tag_"}:
            self.report({"ERROR"}, "a tag needs a name, such as tag_weapon")
            return {"CANCELLED"}
        name = self.name if self.name.lower().startswith("tag_") else f"tag_{self.name}"
        tag, parent = new_tag(name), context.view_layer.objects.active
        remember_name(tag, name)
        active_model(context).objects.link(tag)
        if parent and parent.select_get():
            _parent_to_selection(tag, parent)
        if context.mode != "OBJECT":
            bpy.ops.object.mode_set(mode="OBJECT")
        context.view_layer.update()
        tag.matrix_parent_inverse = tag.matrix_world.inverted_safe()
        tag.matrix_basis = context.scene.cursor.matrix
        for item in list(context.view_layer.objects.selected):
            item.select_set(False)
        tag.select_set(True)
        context.view_layer.objects.active = tag
        return {"FINISHED"}


def objects_in_character(context: bpy.types.Context) -> list[bpy.types.Object]:
    return [item for part in all_parts(active_character(context)) for item in objects_of(part)]


class ShowTags(bpy.types.Operator):
    """Show the tags that carry nothing, or put them out of the way. They are exported either way"""

    bl_idname = "wolfmodel.show_tags"
    bl_label = "Show Free Tags"
    bl_options = {"UNDO"}

    show: BoolProperty(name="Show", default=True)

    def execute(self, context: bpy.types.Context) -> set[str]:
        (bring_back if self.show else put_away)(context, objects_in_character(context))
        return {"FINISHED"}


class ExportAgain(Cancellable, bpy.types.Operator):
    """Export this model again with the same settings. The first time, this asks where to write it"""

    bl_idname = "wolfmodel.export_again"
    bl_label = "Export Again"

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        collection = active_model(context)
        last = collection.wolfmodel.last_export
        if not last.filepath:
            activate(context, collection)
            bpy.ops.export_scene.wolfmodel("INVOKE_DEFAULT", scope="COLLECTION")
            return
        summary, notes = await export_file(context, last, collection if last.scope == "COLLECTION" else None)
        announce(self, context, summary, notes)


class CheckModel(Cancellable, bpy.types.Operator):
    """List what would fail in the game if you exported this model now"""

    bl_idname = "wolfmodel.check"
    bl_label = "Check"

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        collection = active_model(context)
        stored = collection.wolfmodel
        path = Path(bpy.path.abspath(stored.last_export.filepath) or stored.path or "model.md3")
        job = job_of_settings(context, stored.last_export, collection, path.suffix)
        with await make_model(context, job) as model:
            notes = review(model, path, job)
        announce(self, context, f"Checked {collection.name}: {len(notes) or 'nothing'} to note", notes)


register, unregister = bpy.utils.register_classes_factory((AddTag, ShowTags, ExportAgain, CheckModel))
