"""The whole games load a list that was edited in place, and show each clip's own frames."""

import numpy as np
from ffi.clips import ListText, ModelToPlan
from ffi.game import Game
from ffi.model import Model
from support import judge
from support.clip_cases import editing, frames_in
from support.game_files import SOLDIER, write_files
from support.places import SAMPLES, openarena

SIDE_VIEW = f"{judge.FRONT_VIEW}; cg_thirdpersonangle 90"


def edited_mod(folder, root, engine, paths, lengthened):
    """`lengthened` gives some clips the frames of the old model that they are to show."""
    with Game.open(root) as game:
        listed = game.clips(paths[0]).clips[0].list
        original = ListText(listed, listed.rpartition("/")[2], {listed: game.read(listed)})
        models = [Model.read(game.read(path)) for path in paths]
    export = editing(engine, original, *map(ModelToPlan, paths, [model.frame_count for model in models]))
    own_frames = lengthened({clip.name: clip for clip in export.clips})
    for name, frames in own_frames.items():
        export = export.changing(name, count=len(frames))
    plan = export.plan()
    assert not plan.warnings

    files = {file.path: file.text for file in plan.files}
    for model, planned in zip(models, plan.models, strict=True):
        frames = [
            frame if isinstance(frame, int) else own_frames[export.clips[frame[0]].name][frame[1]]
            for frame in frames_in(planned)
        ]
        with model, model.convert(model.format, frames=frames) as made:
            files[planned.path] = made.write()
    return write_files(folder, files)


def silhouettes(*arguments, **cvars):
    played = judge.play(*arguments, **cvars)
    assert not played.error
    return [judge.silhouette(picture) for picture in played.pictures]


def span_of_feet(shape):
    return np.ptp(np.nonzero(shape.mask[shape.bottom - shape.height // 6 :])[1])


def test_rtcw_stands_in_the_new_idle_and_walks_as_before(tmp_path):
    main, body = SAMPLES / "main", f"{SOLDIER}/body.mds"
    lengths = np.ptp(judge.draw(main / body, range(20, 40)).positions[:, :, 0], axis=1)
    stride = 20 + int(lengths.argmax())
    mod = edited_mod(tmp_path / "mod", main, "rtcw-sp", [body], lambda _: {"idle": [stride] * 35})

    commands = f"{SIDE_VIEW}; shot; cl_run 0; +forward; wait 60; shot; wait 6; shot; wait 6; shot"
    stood, *walked = silhouettes("rtcw", tmp_path / "before", commands, [main], model="soldier")
    stands, *walks = silhouettes("rtcw", tmp_path / "after", commands, [main, mod], model="soldier")
    assert span_of_feet(stands) > 1.5 * span_of_feet(stood)
    assert min(now.overlap(before) for now, before in zip(walks, walked, strict=True)) > 0.95


def test_quake_3_crouches_in_the_new_clip_and_stands_as_before(tmp_path):
    """The longer death moves every row of both halves. The new crouch has the legs standing."""

    def lengthened(clips):
        return {"BOTH_DEATH1": [0] * 55, "LEGS_IDLECR": [clips["LEGS_IDLE"].first] * 25}

    halves = [f"models/players/sarge/{half}.md3" for half in ("lower", "upper")]
    mod = edited_mod(tmp_path / "mod", openarena(), "q3", halves, lengthened)

    commands = f"{SIDE_VIEW}; shot; +movedown; wait 80; shot"
    settings = {"model": "sarge", "headmodel": "sarge", "r_lodbias": -2}
    stood, crouched = silhouettes("openarena", tmp_path / "before", commands, **settings)
    stands, crouches = silhouettes("openarena", tmp_path / "after", commands, [mod], **settings)
    assert stands.overlap(stood) > 0.95
    assert crouched.height < 0.85 * stood.height
    assert crouches.height > 0.95 * stood.height
