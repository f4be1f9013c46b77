"""The operators that export a character, a weapon or a prop with all that it needs."""

import textwrap
from contextlib import ExitStack
from itertools import groupby
from pathlib import Path, PurePosixPath
from typing import Any, ClassVar

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..exporter.character import require_character
from ..exporter.checking import check_written_mod
from ..exporter.mod import UNITS_IN_A_METRE, Contents, gather, is_from_a_game, planned, subject_of
from ..ffi.library import ModelError
from ..ffi.mod import ModOptions, ModPlan
from ..scene.active import active_character
from ..scene.migration import migrate
from ..scene.state import set_for_now
from .exporting import Exporting

_LISTED_FILES = 40
_NOTED_WARNINGS = 3


def _archive_for(name: str) -> str:
    """An underscore sorts after every letter, so each game prefers this archive to its own."""
    return f"_{name}.pk3"


def _set_units(settings: "ModSettings", _context: bpy.types.Context) -> None:
    settings.scale = UNITS_IN_A_METRE if settings.units == "METRES" else 1


class ModSettings:
    """The options that Export Mod and Test in Game share."""

    properties: Any

    name: StringProperty(
        name="Name",
        description="A new name makes a separate player or prop. Leave it empty to replace the one that you imported",
        options={"SKIP_SAVE"},
    )
    units: EnumProperty(
        name="Units",
        description="What one Blender unit stands for. This sets Scale",
        items=(
            ("GAME", "Game Units", "A player is about 70 units tall. Imported models use these"),
            ("METRES", "Metres", "A player is about 1.8 units tall"),
        ),
        update=_set_units,
    )
    scale: FloatProperty(
        name="Scale", description="How many game units one Blender unit becomes", default=1, min=1e-4, max=1e4
    )
    game_dir: StringProperty(
        name="Game Folder",
        description="The game that the mod is for. If it is empty, that of the character or the preferences is used",
        subtype="DIR_PATH",
        options=RELATIVE_PATH,
    )

    def reset_units_for(self, subject: bpy.types.Collection) -> None:
        """A dialog starts with its last options, and the last export may have been a prop in metres."""
        if is_from_a_game(subject) and not self.properties.is_property_set("scale", ghost=False):
            self.units = "GAME"

    def chosen_scale(self) -> float:
        """A script's `units` is set without a call to its update function."""
        is_preset = self.units == "METRES" and not self.properties.is_property_set("scale")
        return UNITS_IN_A_METRE if is_preset else float(self.scale)


class ExportMod(ModSettings, Exporting, bpy.types.Operator):
    """Write the character, weapon or prop with all that the game needs, as a .pk3 archive or a folder"""

    bl_idname = "export_scene.wolfmodel_mod"
    bl_label = "Export Mod"

    filter_glob: StringProperty(default="*.pk3", options={"HIDDEN"})
    include: EnumProperty(
        name="Include",
        items=(
            ("CHANGED", "Changed Files", "Leave out the files that the base game already has"),
            ("ALL", "All Files", "Write every file that is needed, so that the mod works without the original"),
        ),
    )
    skin: StringProperty(
        name="New Skin",
        description="A name here adds a skin to an RTCW or Quake 3 player, and leaves its other skins as they are",
        options={"SKIP_SAVE"},
    )
    levels_of_detail: BoolProperty(
        name="Add Levels of Detail",
        description="Make simpler copies of each MD3 and MDC, which the game shows at a distance. A model that already "
        "has them always gets new ones",
    )

    # The dialog samples the scene once, and plans again whenever an option changes.
    _contents: ClassVar[Contents | None] = None
    _preview: ClassVar[ModPlan | str] = ""
    _previewed: ClassVar[object] = None
    _is_reopening: ClassVar[bool] = False

    def _options(self) -> ModOptions:
        return ModOptions(
            name=self.name,
            skin=self.skin,
            engine=self.engine_word(),
            all_files=self.include == "ALL",
            levels_of_detail=self.levels_of_detail,
        )

    def _update_preview(self) -> bool:
        choices = (self._options(), self.game_dir, self.chosen_scale())
        if ExportMod._contents is None or choices == ExportMod._previewed:
            return False
        ExportMod._previewed = choices
        try:
            with planned(ExportMod._contents, self._options(), self.game_dir, self.chosen_scale()) as (_, plan):
                ExportMod._preview = plan
        except ModelError as error:
            ExportMod._preview = str(error)
        return True

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        migrate()
        return self._open_dialog(context) if ExportMod._is_reopening else self.start(context, self._prepare(context))

    async def _prepare(self, context: bpy.types.Context) -> set[str]:
        subject = subject_of(context)
        self.reset_units_for(subject)
        ExportMod._contents = ExportMod._previewed = None
        try:
            ExportMod._contents = await gather(context, subject, self._options(), self.game_dir, self.chosen_scale())
        except ModelError as error:
            ExportMod._preview = str(error)  # The dialog still opens, since one of its options may be the remedy.
        return self._reopen() if self.is_modal else self._open_dialog(context)

    def _reopen(self) -> set[str]:
        """An operator that has been modal cannot open the file browser, so another one does."""
        given = {name: value for name, value in self.as_keywords().items() if self.properties.is_property_set(name)}
        with ExitStack() as undo:
            set_for_now(undo, ExportMod, "_is_reopening", True)
            bpy.ops.export_scene.wolfmodel_mod("INVOKE_DEFAULT", **given)
        return {"FINISHED"}

    def _open_dialog(self, context: bpy.types.Context) -> set[str]:
        self._update_preview()
        return self.browse(context, self._archive_name())

    def _archive_name(self) -> str:
        return _archive_for(self._preview.name if isinstance(self._preview, ModPlan) else "mod")

    def check(self, _context: bpy.types.Context) -> bool:
        """The archive's name follows the mod's, until the user types another."""
        proposed = self._archive_name()
        if not self._update_preview():
            return False
        if Path(self.filepath).name == proposed:
            self.filepath = str(Path(self.filepath).with_name(self._archive_name()))
        return True

    def cancel(self, context: bpy.types.Context) -> None:
        super().cancel(context)
        ExportMod._contents = None

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        for name in ("name", "skin", "engine", "include", "levels_of_detail", "units", "scale", "game_dir"):
            layout.prop(self, name)
        layout.label(text="A file name without .pk3 makes a folder.")
        _draw_files(layout.box().column(align=True), ExportMod._preview)

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        ExportMod._contents = None
        await _export(self, context, subject_of(context), self._options(), self.game_dir, self.chosen_scale())


async def _export(
    operator: Exporting,
    context: bpy.types.Context,
    subject: bpy.types.Collection,
    options: ModOptions,
    game_dir: str = "",
    scale: float = 1,
    may_be_prop: bool = True,
) -> None:
    destination = operator.destination()
    contents = await gather(context, subject, options, game_dir, scale, may_be_prop)
    with planned(contents, options, game_dir, scale, destination) as (mod, plan):
        try:
            mod.save(destination)
        except ModelError as error:
            if plan.written or not contents.warnings:
                raise
            # The mod may be empty because an edit was left out, and a warning then says why.
            raise ModelError(f"{error}. Also, {'. Also, '.join(contents.warnings[:_NOTED_WARNINGS])}") from error
    findings = check_written_mod(plan, destination, contents.completed(options).engine)
    operator.tell(context, _summary(plan, destination), [*contents.warnings, *plan.warnings], findings)


def _draw_files(layout: bpy.types.UILayout, plan: ModPlan | str) -> None:
    if isinstance(plan, str):
        layout.alert = True
        for line in textwrap.wrap(plan, 40):
            layout.label(text=line, translate=False)
        return
    layout.label(text=f"Files to write: {len(plan.written)}")
    shown = sorted(plan.written, key=lambda file: file.path.rpartition("/"))[:_LISTED_FILES]
    for folder, files in groupby(shown, lambda file: file.path.rpartition("/")[0]):
        layout.label(text=folder, icon="FILE_FOLDER", translate=False)
        for file in files:
            layout.label(text=PurePosixPath(file.path).name, icon="BLANK1", translate=False)
    if len(plan.written) > len(shown):
        layout.label(text=f"and {len(plan.written) - len(shown)} more")
    if left_out := len(plan.files) - len(plan.written):
        layout.label(text=f"Already in the base game: {left_out}")


def _summary(plan: ModPlan, destination: Path) -> str:
    count = len(plan.written)
    return f"Wrote {count} file{'s' * (count != 1)} of the {plan.kind} {plan.model} to {destination}"


class ExportCharacter(Exporting, bpy.types.Operator):
    """Write the character with every file that it needs, as a .pk3 archive or a folder"""

    bl_idname = "export_scene.wolfmodel_character"
    bl_label = "Export Character"

    filter_glob: StringProperty(default="*.pk3", options={"HIDDEN"})

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        return self.browse(context, _archive_for(bpy.path.clean_name(active_character(context).name)))

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.prop(self, "engine")
        self.layout.label(text="A name without .pk3 is a folder.")

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        character = active_character(context)
        require_character(context, character)
        await _export(
            self, context, character, ModOptions(engine=self.engine_word(), all_files=True), may_be_prop=False
        )


register, unregister = bpy.utils.register_classes_factory((ExportMod, ExportCharacter))
