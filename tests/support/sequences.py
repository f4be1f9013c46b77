"""Takes a sequence of steps on a character, exports it, and judges the files against the viewport."""

import random
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

import bpy

from support import assembled, habits
from support.assembled import Assembly, Unplayable
from support.characters import SOLDIER, import_character, notes
from support.differences import at_steps, differences, in_viewport, names_of, remember_names, show_everything
from support.game_files import sample_game
from support.made_characters import PLAYER, WEAPON, write_player, write_weapon
from support.snapshot import changes, snapshot


@dataclass
class Subject:
    game: str
    path: str
    first_part: str  # Export Clips is given this file name.
    assemble: Callable
    poses: list  # Each has the clips that play together.


_SOLDIER_POSES = [["idle"], ["walk"]]
_ET_POSES = [*_SOLDIER_POSES, ["wave", "HD_IDLE2"]]
_WEAPON_POSES = [["IDLE1"], ["IDLE2"], ["ATTACK1"], ["ATTACK2"]]
_QUAKE_POSES = [["BOTH_DEATH1"], ["LEGS_WALKCR", "TORSO_ATTACK"], ["LEGS_WALK", "TORSO_GESTURE"]]
SUBJECTS = {
    "soldier": Subject("main", f"{SOLDIER}/body.mds", "body.mds", assembled.rtcw_soldier, _SOLDIER_POSES),
    "et": Subject("etmain", "characters/soldier.char", "body.mdm", assembled.et_soldier, _ET_POSES),
    "weapon": Subject("main", f"{WEAPON}/v_gun.md3", "v_gun_hand.md3", assembled.weapon, _WEAPON_POSES),
    "quake": Subject("baseq3", f"{PLAYER}/lower.md3", "lower.md3", assembled.quake_player, _QUAKE_POSES),
}

# Only these warnings excuse a difference, and only if NAME is the thing that differs or something that moves it.
EXCUSES = {
    "shape": [
        r"NAME is in no part",
        r"NAME has no objects",
        r"NAME is not in the scene, but was exported",
        r"collection of NAME was deleted",
        r"NAME(, [^:]*)?: not parented to",
        r"NAME is moved by more than its bones",
        r"NAME moves against bone",
        r"the game puts NAME on",
        r"NAME follows .* of another part",
        r"the armature NAME is no longer in",
        r"the action of NAME was deleted, so it now stands still",
        r'timeline was changed after it was split into actions, and no longer matches [^;]*"NAME"',
    ],
    "texture": [r'several surfaces of .* are named "NAME" and show different textures'],
    "lack": [r"the game puts .* on NAME", r"there is no NAME, so", r"is left out, as the weapon has no NAME"],
}
# An error counts only if one of the steps that can cause it was taken.
REFUSALS = {
    r"the collection of \S+ was deleted": {habits.delete_a_part},
    r"the clip \S+ has no frames in any part": {habits.delete_a_part},
    r"MD[SM] needs an armature": {habits.delete, habits.move_to_another_collection},
    r"export both halves together": {habits.delete_a_part},
    r"there is no mesh or tag to export": {habits.delete, habits.move_to_another_collection},
    r"the action that .* was deleted": {habits.delete_an_action},
    r"the action of \S+ was deleted": {habits.delete_an_action},
}


class Refused(Exception):
    """An export, or the playing of a clip, ended in an error that names its cause."""


def write_games(folder):
    write_weapon(sample_game(folder, "main"))
    sample_game(folder, "etmain")
    write_player(folder / "baseq3")
    return folder


def choose_steps(seed):
    """Returns each step with a seed of its own, so that leaving one out does not change the others."""
    chance = random.Random(seed)
    steps = habits.ARRANGING + [habits.split_clips, habits.play_a_clip] * 2
    if chance.random() < 0.75:
        steps += habits.EDITS
    return [(chance.choice(steps), chance.random()) for _ in range(chance.randint(3, 10))]


class Sequence:
    def __init__(self, subject, games, folder):
        self.subject = SUBJECTS[subject]
        self.game = games / self.subject.game
        self.folder = folder
        self.log = [f"import {subject}"]
        self.taken = set()
        self._first_names = []
        self.excused = False  # True if a warning had to explain a difference.

    def take(self, steps):
        clips = [clip for pose in self.subject.poses for clip in pose]
        import_character(self.game / self.subject.path)
        self._first_names = remember_names()
        bpy.ops.ed.undo_push()
        for step, seed in steps:
            self.log.append(step.__name__)
            try:
                words = step(habits.User(random.Random(seed), self.folder, self.game, clips))
            except habits.NothingToDo:
                self.log.pop()
                continue
            except RuntimeError as refusal:
                assert "Traceback" not in str(refusal)
                words = f"was refused: {refusal}".strip()
            self.log[-1] += f" {words or ''}"
            self.taken.add(step)
            bpy.context.view_layer.update()
            if step is not habits.undo:
                bpy.ops.ed.undo_push()

    def _refusal(self, error):
        for pattern, causes in REFUSALS.items():
            if re.search(pattern, str(error)) and self.taken & causes:
                return Refused(error)
        return AssertionError(f"an error that names no cause: {error}")

    def _export(self, operator, path, **options):
        """Returns the warnings."""
        self.log.append(f"{operator.idname_py()} {options or ''}")
        before = snapshot()
        try:
            operator(filepath=str(path), **options)
        except RuntimeError as error:
            assert not path.exists(), "a refused export wrote a file"
            raise self._refusal(error) from error
        finally:
            assert not (changed := changes(before, snapshot())), f"the export changed {changed}"
        self.log += (f"    warning: {note}" for note in notes())
        return notes()

    def in_game(self, clips, *places):
        """Each place turns a game path into a file. The first file that exists is used, or else the game's own."""

        def read(path):
            files = (*(place(path) for place in places), self.game / path)
            return next(file for file in files if file.exists()).read_bytes()

        folders = (*(place("scripts") for place in places), self.game / "scripts")
        made = Assembly(read, {f"scripts/{file.name}" for folder in folders for file in folder.glob("*.shader")})
        self.subject.assemble(made, clips, habits.the_character().wolfmodel_figure.skin)
        return made.pieces

    def _names_of(self, piece):
        """A surface in the game also goes by the names of the objects that it can have come from."""
        names = piece.names.union(*(first for first in self._first_names if piece.names <= first))
        names |= {part.name for part in habits.collections() if part.wolfmodel_part.path in names}
        for item in habits.own_objects():
            own = names_of(item)
            stem = item.name.partition(".")[0]
            if piece.names <= own | {stem, stem.lower()}:
                names |= own
        return names

    def _require_excuse(self, kind, names, warnings, what):
        either = rf"(?<![\w.])({'|'.join(map(re.escape, names))})"
        patterns = [excuse.replace("NAME", either) for excuse in EXCUSES[kind]]
        assert any(re.search(pattern, warning) for pattern in patterns for warning in warnings), what
        self.excused = True

    def _compare(self, clips, places, warnings, chance):
        stock = self.in_game(clips)
        is_unedited = self.taken <= set(habits.ARRANGING)
        try:
            drawn = self.in_game(clips, *places)
        except Unplayable as lack:
            assert not is_unedited, f"the files lack {lack}"
            self._require_excuse("lack", lack.args, warnings, f"the files lack {lack}")
            return
        count = len(drawn[0].corners)
        assert count == len(stock[0].corners) or not is_unedited, f"{clips} has another length"
        steps = sorted({0, chance.randrange(count), count - 1})
        drawn = at_steps(drawn, steps)
        if is_unedited:
            assert not differences(drawn, at_steps(stock, steps)), f"{clips} has changed, but nothing was edited"
        try:
            shown = in_viewport(clips, steps)
        except RuntimeError as error:
            raise self._refusal(error) from error
        for kind, piece in differences(drawn, shown):
            what = f"in {clips}, the {kind} of {piece.label} differs"
            self._require_excuse(kind, self._names_of(piece) | set(clips), warnings, what)

    def export_and_judge(self, seed):
        """Export Clips writes only the parts that have clips, so its files are laid over those of Export Character."""
        chance = random.Random(seed)
        mod = self.folder / "mod"
        beside = self.folder / "clips"
        poses = self.subject.poses
        chosen = chance.sample(poses, chance.randint(1, len(poses)))
        habits.choose_character()
        warnings = self._export(bpy.ops.export_scene.wolfmodel_character, mod)
        names = ",".join(clip for pose in chosen for clip in pose) if chosen != poses else ""
        of_clips = self._export(bpy.ops.export_scene.wolfmodel_clips, beside / self.subject.first_part, clips=names)
        show_everything()
        self.log.append("compare the character")
        for clips in poses:
            self._compare(clips, [mod.joinpath], warnings, chance)
        self.log.append("compare the clips")
        for clips in chosen:
            places = [lambda path: beside / PurePosixPath(path).name, mod.joinpath]
            self._compare(clips, places, warnings + of_clips, chance)
