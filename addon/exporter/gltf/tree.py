"""A whole character as nodes and clips: which parts are written, what each plays, and what hangs where."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import bpy
import numpy as np

from ...ffi.arguments import Integers
from ...ffi.clips import playback
from ...ffi.library import ModelError
from ...scene.actions import owners_in
from ...scene.characters import (
    all_parts,
    current_parts,
    frames_of,
    longest_frames,
    loop_of,
    objects_of,
    tag_of,
    takes_of,
)
from ...scene.models import remembered_frames
from ...scene.mouths import mouth_frames
from ...scene.sampling import Run, rigs_of
from ...scene.shown import has_faces, is_shown_in_scene
from ...stored.game import StoredClip
from ...stored.names import unnumbered
from ..job import ExportJob
from .nodes import Clip, Node
from .part import PartSampler

_Y_UP = np.array(((1, 0, 0, 0), (0, 0, 1, 0), (0, -1, 0, 0), (0, 0, 0, 1)), np.float64)


@dataclass
class _Schedule:
    """The frames that are sampled of one part."""

    runs: list[Run] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    clips: dict[int, Integers] = field(default_factory=dict)

    def add(self, run: Run, labels: Sequence[str]) -> None:
        self.runs.append(run)
        self.labels += labels

    def add_clip(self, number: int, clip: Clip, run: Run, loop: int) -> None:
        """A clip ends on the frame that the game shows next, so it lasts as long as there, and loops without a jump."""
        count = len(run.frames)
        self.clips[number] = len(self.labels) + playback(count, loop, 1, 1, clip.frame_count + 1).astype(np.int32)
        self.add(run, [f"{clip.name} {place}" for place in range(count)])


class Tree:
    """Call `sample` once. `nodes` then has parents first, and the meshes in it are the caller's to remove."""

    def __init__(
        self, context: bpy.types.Context, character: bpy.types.Collection, rows: Sequence[StoredClip], metres: float
    ) -> None:
        self._context = context
        self._character = character
        self._rows = rows
        self._tags: dict[bpy.types.Object, Node] = {}
        self.warnings: list[str] = []
        self.nodes = [Node(unnumbered(character.name).removesuffix(" (whole)"), None)]
        scale = metres
        if origin := character.wolfmodel_figure.origin:  # These two hold the skin's playerscale.
            scale *= origin.delta_scale.x
            self.nodes[0].rest[1, 3] = origin.delta_location.z * metres
        self._to_gltf = np.diag((scale, scale, scale, 1)) @ _Y_UP
        self.clips = [self._clip_of(row, metres) for row in rows] or self._whole_timeline()

    def _clip_of(self, row: StoredClip, metres: float) -> Clip:
        count = len(longest_frames(row, self._character))
        return Clip(row.name, row.fps, count, min(loop_of(row, count), count), max(row.move_speed, 0) * metres)

    def _timeline(self) -> range:
        scene = self._context.scene
        first_part = next(iter(current_parts(self._character).values()), None)
        return remembered_frames(first_part) or range(scene.frame_start, scene.frame_end + 1)

    def _whole_timeline(self) -> list[Clip]:
        """A model that moves and has no clips gets one."""
        objects = [item for part in current_parts(self._character).values() for item in objects_of(part)]
        if len(self._timeline()) < 2 or not owners_in([*objects, *rigs_of(objects)]):
            return []
        render = self._context.scene.render
        return [Clip(self.nodes[0].name, render.fps / render.fps_base, len(self._timeline()))]

    def _schedule(self, part: bpy.types.Collection) -> _Schedule:
        schedule = _Schedule()
        rest = part.wolfmodel_part.rest_frame if part.wolfmodel.source else self._timeline().start
        still = Run(range(rest, rest + 1))
        schedule.add(still, [f"frame {rest}"])
        mouths = mouth_frames(part)
        schedule.add(Run(range(len(mouths))), mouths)
        if self.clips and not self._rows:
            schedule.add_clip(0, self.clips[0], Run(self._timeline()), 0)
        for number, (clip, row) in enumerate(zip(self.clips, self._rows, strict=False)):
            if frames := frames_of(row, part):
                schedule.add_clip(number, clip, Run(frames, takes_of(row, part)), loop_of(row, len(frames)))
        return schedule

    def _shown_meshes(self, part: bpy.types.Collection) -> list[bpy.types.Object] | None:
        """Returns None for a part that has faces and shows none of them."""
        meshes = list(filter(has_faces, objects_of(part)))
        shown = [item for item in meshes if is_shown_in_scene(item, self._character, part)]
        return shown if shown or not meshes else None

    def _written_parts(self) -> dict[bpy.types.Collection, list[bpy.types.Object]]:
        """A hidden part still gives its tags if a part that is written hangs from one of them."""
        written: dict[bpy.types.Collection, list[bpy.types.Object]] = {}
        for part in reversed(current_parts(self._character).values()):
            meshes = self._shown_meshes(part)
            is_carrier = not set(map(tag_of, written)).isdisjoint(objects_of(part))
            if objects_of(part) and (meshes is not None or is_carrier):
                written[part] = meshes or []
        return dict(reversed(written.items()))

    def _keep_one_node_a_tag(self) -> None:
        """Parts often repeat each other's tags. A copy is kept, under another name, only if it carries something."""
        carriers = {node.parent for node in self.nodes}
        tags = [node for node in self.nodes if node.is_tag]
        for name in dict.fromkeys(tag.name for tag in tags):
            namesakes = [tag for tag in tags if tag.name == name]
            # The games take the flash and the brass from the weapon itself, and not from the hand.
            on_weapon = (
                tag for tag in namesakes if tag.part.wolfmodel_part.role == "weapon" and namesakes[0] not in carriers
            )
            used = next(on_weapon, namesakes[0])
            for copy in (tag for tag in namesakes if tag.part != used.part):
                if copy in carriers:
                    copy.name = f"{copy.part.wolfmodel_part.role}_{name}"
                else:
                    self.nodes.remove(copy)

    async def _add_part(self, part: bpy.types.Collection, meshes: list[bpy.types.Object]) -> None:
        objects = objects_of(part)
        if not part.wolfmodel_part.place:  # The rig of a model on its own may lie in another collection.
            objects = list(dict.fromkeys([*objects, *rigs_of(objects)]))
        idle = [other for other in all_parts(self._character) if other != part]
        job = ExportJob(objects, "", model=part, own_timelines=True, idle=idle)
        schedule = self._schedule(part)
        sampler = PartSampler(self._context, job, meshes)
        await sampler.sample(part.name, schedule.runs, schedule.labels)
        parent = self._tags.get(tag_of(part), self.nodes[0])
        nodes = sampler.nodes(parent, self._to_gltf)
        self._tags |= sampler.tags
        place = part.wolfmodel_part.place
        hidden_in = frozenset(number for number, row in enumerate(self._rows) if place in row.hidden_places)
        for node in nodes:
            node.part = part
            node.clips = schedule.clips
            node.hidden_in = hidden_in if node.mesh else frozenset()
        self.nodes += nodes
        self.warnings += job.warnings

    async def sample(self) -> None:
        for part, meshes in self._written_parts().items():
            await self._add_part(part, meshes)
        self._keep_one_node_a_tag()
        if len(self.nodes) == 1:
            raise ModelError(
                f"{self._character.name} shows nothing to export; select a character or model, or unhide it"
            )
