"""The operator that shows a character, a weapon or a prop in the user's own game."""

import shutil
from contextlib import ExitStack, closing
from pathlib import Path
from typing import ClassVar

import bpy
from bpy.props import EnumProperty, FloatProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..exporter.checking import check_written_mod
from ..exporter.game_process import POLL_SECONDS, GameProcess
from ..exporter.mod import gather, planned, subject_of
from ..exporter.review import Note
from ..exporter.screenshot import save_screenshot, screenshot_path
from ..ffi.library import ModelError
from ..ffi.mod import ModOptions
from ..ffi.trial import Trial, engine_of_program, prepare
from ..scene.game_folders import is_on_disk, preferences
from ..scene.migration import migrate
from ..stored.export_settings import ENGINES, command_word
from .cancellable import Cancellable
from .export_mod import ModSettings
from .notes import announce


def _find_program(name: str) -> Path:
    """A name without a folder is also looked for on the system's path."""
    if not name:
        raise ModelError("no game is chosen; set the Game Program in the add-on's preferences")
    path = bpy.path.abspath(name)
    found = path if is_on_disk(path) else shutil.which(path)
    if not found:
        raise ModelError(f"{path}: there is no such program; check the Game Program")
    return Path(found).resolve()


class TestInGame(ModSettings, Cancellable, bpy.types.Operator):
    """Start your game and show the character, weapon or prop in a plain room. The game's own files do not change"""

    bl_idname = "wolfmodel.test_in_game"
    bl_label = "Test in Game"

    program: StringProperty(
        name="Game Program",
        description="The game's program, or a script that starts it. If it is empty, that of the preferences is used",
        subtype="FILE_PATH",
        options={"SKIP_SAVE", *RELATIVE_PATH},
    )
    screenshot: StringProperty(
        name="Screenshot",
        description="If a file is named, the game takes a picture for it and quits",
        subtype="FILE_PATH",
        options={"SKIP_SAVE", *RELATIVE_PATH},
    )
    engine: EnumProperty(name="Engine", items=ENGINES)
    time_limit: FloatProperty(
        name="Time Limit",
        description="How many seconds a script waits for the game, before it stops the game",
        default=90,
        min=0,
    )

    _watched: ClassVar[GameProcess | None] = None  # This game is open beside Blender.

    @classmethod
    def stop_game(cls) -> None:
        if cls._watched:
            cls._watched.close()
        cls._watched = None

    def invoke(self, context: bpy.types.Context, _event: bpy.types.Event) -> set[str]:
        migrate()
        self.reset_units_for(subject_of(context))
        return set(context.window_manager.invoke_props_dialog(self, width=380, confirm_text="Start Game"))

    def draw(self, _context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split = True
        layout.use_property_decorate = False
        layout.prop(preferences(), "game_program")
        for name in ("name", "engine", "units", "scale"):
            layout.prop(self, name)

    async def _export(self, context: bpy.types.Context, game: GameProcess, *, quits: bool) -> Trial:
        """Every file is written, since the program's game may lack some that the Game Folder has."""
        subject = subject_of(context)
        engine = command_word(self.engine) or engine_of_program(game.program)
        options = ModOptions(name=self.name, engine=engine, all_files=True)
        contents = await gather(context, subject, options, self.game_dir, self.chosen_scale())
        stored = subject.wolfmodel_figure
        with planned(contents, options, self.game_dir, self.chosen_scale()) as (mod, plan):
            trial = prepare(mod, game.program, game.folder, skin=stored.skin, head_skin=stored.head_skin, quits=quits)
            # The mod is checked without the room, and in a mod folder, where no archive of the base game can hide it.
            checked = game.folder / "checked"
            checked.mkdir()
            mod.save(checked / "_mod.pk3")
            findings = check_written_mod(plan, checked, mod.engine)
        warnings = dict.fromkeys([*contents.warnings, *plan.warnings, *trial.warnings])
        summary = f"Starting {game.program.name} with the {plan.kind} {plan.name}"
        announce(self, context, summary, [*map(Note, warnings), *findings])
        return trial

    async def work(self, context: bpy.types.Context, _warnings: list[str]) -> None:
        program = _find_program(self.program or preferences().game_program)
        picture = screenshot_path(self.screenshot) if self.screenshot else None
        waits = bool(picture or bpy.app.background)
        self.stop_game()
        with ExitStack() as cleanup:
            game = cleanup.enter_context(closing(GameProcess(program)))
            trial = await self._export(context, game, quits=waits)
            game.start(trial.arguments)
            if not waits:
                TestInGame._watched = game
                cleanup.pop_all()
                return
            game.wait(self.time_limit)
            if picture:
                save_screenshot(trial.picture, picture)
        self.report({"INFO"}, f"Wrote {picture}" if picture else f"{program.name} showed the mod without an error")

    def after_work(self, context: bpy.types.Context) -> set[str]:
        if not self._watched:
            return {"FINISHED"}
        self._game = self._watched
        window = context.window or context.window_manager.windows[0]
        with context.temp_override(window=window):
            self._timer = context.window_manager.event_timer_add(5 * POLL_SECONDS, window=window)
            if not self.is_modal:
                context.window_manager.modal_handler_add(self)
        return {"RUNNING_MODAL"}

    def modal(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if not hasattr(self, "_game"):
            return super().modal(context, event)
        try:
            if event.type != "TIMER" or (self._game is self._watched and self._game.is_running()):
                return {"PASS_THROUGH"}
            result = "FINISHED"
        except ModelError as error:
            self.report({"ERROR"}, str(error))
            result = "CANCELLED"
        self.cancel(context)
        return {result}

    def cancel(self, context: bpy.types.Context) -> None:
        """Blender also calls this when the dialog is dismissed, and then there is no game."""
        super().cancel(context)
        if hasattr(self, "_timer"):
            context.window_manager.event_timer_remove(self._timer)
            if self._game is self._watched:
                self.stop_game()


def register() -> None:
    bpy.utils.register_class(TestInGame)


def unregister() -> None:
    TestInGame.stop_game()
    bpy.utils.unregister_class(TestInGame)
