"""Made-up exports of clips, and what an engine must read from the list that each one writes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from ffi.clips import ListText, ModelToPlan, PlanOptions, plan_clips
from ffi.game import Clip

WHOLE, PART = 2, 7
RTCW = ("rtcw-sp", "rtcw-mp", "realrtcw")
ET = ("et", "etlegacy")
NOT_ANIMATED, HIDDEN = -1, -2


def text_of(kind, text, path=None, **included):
    path = path or f"p/{kind}"
    files = {path: text} | {f"{name}.aninc": each for name, each in included.items()}
    return ListText(path, kind, {name: each.encode("latin-1") for name, each in files.items()})


def frames_in(model):
    """Gives the frames of a planned model. Each is a frame that it had, or (clip, step)."""
    return [run.first + step if run.clip < 0 else (run.clip, step) for run in model.runs for step in range(run.count)]


@dataclass(frozen=True)
class Export:
    engine: str
    models: Sequence[ModelToPlan]
    clips: Sequence[Clip]
    original: ListText | None = None
    own_frames: Collection[int] = ()
    only_clips: bool = False
    kind: str = ""

    def plan(self):
        options = PlanOptions(
            format=self.models[0].path[-3:].lower(),
            original=self.original,
            engine=self.engine,
            kind=self.kind,
            only_clips=self.only_clips,
            own_frames=self.own_frames,
        )
        return plan_clips(self.models, self.clips, options)

    def changing(self, wanted, /, **values):
        """A clip whose length or MDX changes gets frames of its own."""
        number = [clip.name for clip in self.clips].index(wanted)
        clips = [*self.clips[:number], replace(self.clips[number], **values), *self.clips[number + 1 :]]
        own_frames = {*self.own_frames, number} if {"count", "mdx"} & set(values) else self.own_frames
        return replace(self, clips=clips, own_frames=own_frames)

    def adding(self, clip):
        return replace(self, clips=[*self.clips, clip], own_frames={*self.own_frames, len(self.clips)})

    def choosing(self, *names):
        by_name = {clip.name: clip for clip in self.clips}
        return replace(self, clips=[by_name[name] for name in names], only_clips=True)


def editing(engine, original, *models):
    return Export(engine, models, [clip for clip in original.read().clips if clip.row >= 0], original)


# ---- What the engine must read ----


@dataclass(frozen=True)
class Row:
    """This is one row as an engine's parser stored it."""

    name: str
    mdx: str  # RTCW has "skeletal" here if the list says so.
    first: int
    count: int
    loop: int
    milliseconds: int
    speed: int  # A weapon's masks are packed into this.
    blend: int
    reversed: int
    priority: int
    part_frames: Sequence[int] = ()  # Each weapon part shows this frame as the clip starts.


def _row_of(clip, kind, rows):
    if kind in ("weapon.cfg", "head.anim"):
        return rows[clip.row]
    named = [row for row in rows if row.name == "".join(c.lower() if c.isascii() else c for c in clip.name)]
    return next(row for row in named if len(named) == 1 or row.mdx == clip.mdx)


def _rate_of(clip, kind, engine):
    if kind in ("weapon.cfg", "head.anim"):
        return clip.fps
    return max(1, int(100 * clip.fps + 0.5) / 100 if engine == "etlegacy" else int(clip.fps + 0.5))


def _models_with(clip, row, plan):
    if plan.kind in (".anim", ".aninc"):
        return [next(model for model in plan.models if model.path == row.mdx)]
    if plan.kind == "wolfanim.cfg" and len(plan.models) == 2:
        return {"both": plan.models, "legs": plan.models[:1], "torso": plan.models[1:]}[clip.group]
    return plan.models[:1]


def _assert_plays(export, number, shown, stored_first):
    clip = export.clips[number]
    sampled = [(number, step) for step in range(clip.count)]
    stored = list(range(stored_first, stored_first + clip.count))[:: -1 if clip.reversed else 1]
    assert shown == sampled or (shown == stored and number not in export.own_frames), clip.name


def _assert_moves_parts(export, plan, number, row):
    """In a clip's mask, bit 7 is the weapon itself, so later parts lie one bit higher."""
    clip = export.clips[number]
    animated = clip.animated_mask & 127 | clip.animated_mask >> 8 << 7
    assert row.speed == animated | (clip.animated_mask >> 7 & 1) << len(row.part_frames) | clip.hidden_mask << 8
    old_clips = export.original.read().clips[: clip.row] if export.original else ()
    for given, model in zip(export.models[1:], plan.models[1:], strict=True):
        part = given.motion - PART
        first = row.part_frames[part]
        if clip.hidden_mask >> part & 1:
            assert first == HIDDEN
        elif not animated >> part & 1:
            assert first == NOT_ANIMATED
        else:
            old_first = sum(old.count for old in old_clips if old.animated_mask >> (part + (part >= 7)) & 1)
            _assert_plays(export, number, frames_in(model)[first : first + row.count], old_first)


def _assert_has_columns(export, clip, row, kind):
    assert (row.speed, row.blend) == (clip.move_speed, clip.blend)
    if export.engine == "etlegacy":
        assert row.priority == clip.priority
    elif export.engine in ("rtcw-sp", "realrtcw"):
        assert row.priority == (clip.priority or (99 if row.name.startswith("death") else 0))
    if kind == "wolfanim.cfg":
        assert (row.mdx == "skeletal") == export.models[0].path.endswith(".mds")
    elif clip.mdx and not export.only_clips:
        assert row.mdx == clip.mdx


def assert_reads_as_meant(export, plan, rows):
    for number, clip in enumerate(export.clips):
        row = _row_of(clip, plan.kind, rows)
        assert (row.count, row.loop) == (clip.count, clip.loop), clip.name
        assert row.milliseconds == int(1000 / _rate_of(clip, plan.kind, export.engine)), clip.name
        for model in _models_with(clip, row, plan):
            shown = frames_in(model)[row.first : row.first + row.count]
            _assert_plays(export, number, shown[:: -1 if row.reversed else 1], clip.first)
        if plan.kind == "weapon.cfg":
            _assert_moves_parts(export, plan, number, row)
        elif plan.kind != "head.anim":
            _assert_has_columns(export, clip, row, plan.kind)


# ---- The exports ----

BODY = ModelToPlan("p/body.mds", 40)
MDX = ModelToPlan("a.mdx", 40), ModelToPlan("b.mdx", 20)
WOLF = (
    "VERSION 2\nSKELETAL\nsex m\nSTARTANIMS\n// The first two share a frame.\ndeath1 0 10 0 20 0\n"
    "dead 9 1 1 20 0 0 7\nwalk 20 10 10 15 40 100 // note\nrun 30 5 5 15 -1\nENDANIMS\n"
)
GROUP = 'animgroup\n{\n\tanimfile "a.mdx"\n\t{\n\t\t#include "rows.aninc"\n\t}\n\tanimfile "b.mdx" { %s }\n}\n'
ROWS = "#define REST 15 0 0 0\nidle 0 10 10 REST\nwalk 10 10 10 20 40 100 0 // note\nback 10 10 10 20 40 100 1"
WAVE = "wave 0 8 0 12 0 0 0 nod 8 4 0 12 0 0 0"
WEAPON = "newfmt\n0 1 20 1 0 0 0 // idle\n0 0 0 0 0 0 0\n1 4 20 0 3 0 0\n5 3 20 0 1 1 2\n" + "8 2 20 0 0 0 0\n" * 8
ODD_CLIPS = [
    Clip("Death_Fall", 0, 3, fps=0.25),
    Clip("two words", 3, 4, 2, fps=29.97, move_speed=-1, blend=50),
    Clip("2nd-try.001", 7, 2, fps=1000, priority=5),
    Clip("a}b//c", 9, 2, fps=8.08, reversed=True),
    Clip("#größe", 11, 1, fps=21.5),
]
TYPED = {
    "with CR LF": lambda text: text.replace("\n", "\r\n"),
    "with bare CR": lambda text: text.replace("\n", "\r"),
    "with CR CR LF": lambda text: text.replace("\n", "\r\r\n"),
    "with a byte-order mark and no last line end": lambda text: "\xef\xbb\xbf" + text.rstrip(),
}


def _edited_body(engine, text):
    export = editing(engine, text_of("wolfanim.cfg", text), BODY).changing("walk", count=14, fps=24)
    return export.changing("run", name="sprint", blend=80).adding(Clip("wave", 0, 6, 2))


def _group(engine, rows=ROWS, others=WAVE):
    return editing(engine, text_of(".anim", GROUP % others, "g.anim", rows=rows), *MDX)


def _edited_group(engine, rows):
    export = _group(engine, rows).changing("idle", count=12).changing("nod", fps=21.5, priority=3)
    return export.adding(Clip("hop", 0, 3, mdx="a.mdx")).adding(Clip("bow", 0, 5, mdx="b.mdx"))


def _halves(engine, has_names):
    rows = [f"{f'c{row} ' * has_names}{2 * row} 2 0 20 0\n" for row in range(130)]
    text = f"VERSION 2\nSTARTANIMS\n{''.join(rows)}ENDANIMS\n" if has_names else "".join(rows)
    models = ModelToPlan("p/lower.md3", 144), ModelToPlan("p/upper.md3", 210)
    export = editing(engine, text_of("wolfanim.cfg", text), *models)
    for row in (3, 50, 107):
        export = export.changing(export.clips[row].name, count=5)
    return export


def _rtcw_exports(engine):
    yield "a new body with odd names and rates", Export(engine, [BODY], ODD_CLIPS)
    yield "a body edited in place", _edited_body(engine, WOLF)
    body = editing(engine, text_of("wolfanim.cfg", WOLF), BODY)
    yield "chosen clips of a body", body.choosing("run", "dead")
    yield "a body as an MDC", replace(body, models=[ModelToPlan("p/body.mdc", 40)])
    broken = text_of("wolfanim.cfg", WOLF.replace("VERSION 2", "").replace("ENDANIMS", "oops"))
    yield "chosen clips of a list with mistakes", editing(engine, broken, BODY).choosing("walk")
    legacy = text_of(".aninc", "die 9 5 0 21.5 0 0 1 99\n", "x.aninc")
    yield "clips from ET: Legacy", editing(engine, legacy, BODY).choosing("die")


def _rtcw_multiplayer_exports():
    """These rules are the same in every RTCW, and some of the lists are long."""
    for name, retyped in TYPED.items():
        yield f"a body {name}", _edited_body("rtcw-mp", retyped(WOLF))
    yield "two halves with rows by position", _halves("rtcw-mp", has_names=False)
    yield "two halves with named rows", _halves("rtcw-mp", has_names=True).adding(Clip("kick", 0, 3, group="legs"))
    clips = [Clip("BOTH_DEAD1", 0, 2), Clip("TORSO_STAND", 2, 3, group="torso"), Clip("LEGS_RUN", 2, 4, group="legs")]
    halves = [ModelToPlan("lower.md3", 9), ModelToPlan("upper.md3", 9)]
    yield "two new halves", Export("rtcw-mp", halves, clips, only_clips=True)


def _et_exports(engine):
    yield "new rows with odd names and rates", Export(engine, MDX[:1], ODD_CLIPS)
    clips = [Clip("a", 0, 3, mdx="a.mdx"), Clip("b", 1, 2, mdx="b.mdx"), Clip("c", 5, 4, mdx="a.mdx")]
    yield "a new group of two MDX files", Export(engine, MDX, clips, kind=".anim")
    yield "a group edited in place", _edited_group(engine, ROWS)
    for name, retyped in TYPED.items():
        yield f"a group {name}", _edited_group(engine, retyped(ROWS))
    yield "a clip moved to another MDX", _group(engine).changing("walk", mdx="b.mdx").changing("wave", mdx="a.mdx")
    more = replace(_group(engine), models=[*MDX, ModelToPlan("c.mdx", 0)])
    yield "a clip in a new MDX", more.adding(Clip("crawl", 0, 7, mdx="c.mdx"))
    yield "chosen clips of a group", _group(engine).choosing("nod", "back", "idle")
    yield "a group with rows removed", replace(_group(engine).choosing("walk"), kind=".anim")
    twice = _group(engine, others='\n#include "rows.aninc"\n')
    yield "rows that are included twice", twice.adding(Clip("hop", 0, 3, mdx="a.mdx"))
    whole_row = text_of(".aninc", "#define ROW a 0 5 0 15 0 0 0\nROW\nb 5 5 0 15 0 0 0 4\n", "a.aninc")
    yield "a row that is one define", editing(engine, whole_row, MDX[0]).changing("a", count=7)
    yield "clips from RTCW", editing(engine, text_of("wolfanim.cfg", WOLF), MDX[0])
    head = ModelToPlan("p/head.md3", 32)
    yield "a new head", Export(engine, [head], [Clip("HD_PAIN", 2, 5, 1, 12.5, row=15)], only_clips=True)
    rows = text_of("head.anim", "".join(f"{2 * row} 2 15 0\n" for row in range(16)))
    yield "a head edited in place", editing(engine, rows, head).changing("HD_IDLE2", count=6, loop=3)


def _weapon_exports(engine):
    last = 7 if engine == "realrtcw" else 6
    models = [ModelToPlan("p/v_hand.md3", 10), *(ModelToPlan(f"p/{n}.md3", 7, PART + n) for n in (0, 1, last))]
    last_bit = 1 << (8 if engine == "realrtcw" else 6)
    raised = Clip("RAISE", 2, 5, 2, 12.5, animated_mask=last_bit | 129, hidden_mask=2, row=6)
    yield "a new weapon", Export(engine, models, [raised, Clip("IDLE1", 0, 1, animated_mask=1, row=0)], only_clips=True)
    weapon = editing(engine, text_of("weapon.cfg", WEAPON), *models)
    yield "a weapon edited in place", weapon.changing("ATTACK1", count=6)
    yield "chosen clips of a weapon", weapon.choosing("ATTACK2", "IDLE1")
    old = editing(engine, text_of("weapon.cfg", "0 2 20 0 0 2 20 0\n" * 5 + "2 2 20 0"), *models)
    yield "an old weapon that gains masks", old.changing("DROP", count=3, animated_mask=2)


def exports():
    """Gives every export by a name that starts with its engine."""
    groups = [*map(_rtcw_exports, RTCW), _rtcw_multiplayer_exports(), *map(_et_exports, ET)]
    groups += map(_weapon_exports, RTCW + ET)
    return {f"{export.engine}: {name}": export for group in groups for name, export in group}
