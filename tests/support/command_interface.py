"""What a script can rely on: the command's words and exit statuses, the names of rules, and the fields of all JSON.

Each is found by running a built tree, and is written as one line. To record an earlier release, build it and pass its
folder: `python tests/support/command_interface.py FOLDER`.
"""

import ctypes
import json
import re
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
RELEASED = ROOT / "tests/interface/released_command.txt"
BODY = "main/models/players/soldier/body.mds"
HEAD = "main/models/players/soldier/head.mdc"
RIFLE = "etmain/models/rifle.md3"
MDM = "etmain/models/players/soldier/body.mdm"

# The command runs each of these in the folder that _make_files fills.
CALLS = [
    "",
    "--help",
    "-h",
    "help",
    "help info",
    "info -h",
    "--version",
    "nonsense",
    "info",
    "info missing.md3",
    f"info {BODY}",
    f"info {BODY} --nonsense",
    f"info --game=main -- {BODY}",
    f"info {MDM} --mdx animations/soldier/wave.mdx",
    f"convert {RIFLE} out.mdc --mdc compact --engine et --frames 0:0",
    f"convert {RIFLE} out.md3 --mdc compact",
    f"convert {RIFLE} out.bin --format .MDC",
    f"convert {RIFLE} out.bin",
    f"convert {RIFLE} out.mds",
    f"convert {BODY} out.mds --clip walk --clip idle",
    f"convert {BODY} out.mdm --skeleton etmain/animations/soldier/body.mdx",
    "convert etmain converted --format mdc --mdx etmain/animations/soldier/wave.mdx",
    f"diff {BODY} {BODY} --tolerance 0",
    f"diff {BODY} {RIFLE}",
    f"check {BODY} --engine rtcw-mp --game main",
    f"check {BODY} --engine q3",
    f"check {RIFLE} {MDM} --mdx etmain/animations/soldier/body.mdx",
    "check odd.md3",
    "check main --engine rtcw-sp",
    "check mod.pk3 --game etmain",
    "info mod.pk3",
    "info mod.pk3/models/crate.md3",
    "convert mod.pk3 unpacked --format mdc",
    "ls",
    "ls main nothing",
    "ls --game main --game etmain --all --engine et",
    "ls missing",
]
JSON_CALLS = [
    *(f"info {model} --json" for model in (BODY, HEAD, RIFLE, MDM, "odd.md3")),
    "check odd.md3 missing.md3 --json",
    "check mod.pk3 --json",
    "info mod.pk3 --json",
    "info player.pk3 --json",
    "ls main --json",
]
# The strings in these fields are words for programs, so each word is recorded too.
WORD_FIELDS = {"format", "severity", "kind", "role", "group", "clip_list_kind", "alpha_test", "sides", "blend"}
SHADERS = {
    "a": "cull none\n{\nmap models/players/soldier/body.tga\nalphaFunc GT0\nblendFunc blend\n}",
    "b": "cull back\n{\nmap absent.tga\nalphaFunc LT128\nblendFunc add\n}",
    "c": "{\nmap absent.tga\nalphaFunc GE128\nblendFunc filter\n}",
}


def _make_files(samples: Path, place: Path) -> None:
    """Copies the samples, and adds files that bring out the fields and types that the samples lack."""
    for game in ("main", "etmain"):
        shutil.copytree(samples / game, place / game)
    rifle = (place / RIFLE).read_bytes()
    odd = bytearray(rifle)
    [frames] = struct.unpack_from("<i", odd, 92)
    struct.pack_into("<10f16s", odd, frames, *[float("nan")] * 10, b"run00")
    files = {
        "odd.md3": bytes(odd),
        "main/scripts/odd.shader": "".join(f"{name}\n{{\n{text}\n}}\n" for name, text in SHADERS.items()).encode(),
        "main/models/gun/v_gun.md3": rifle,
        "main/models/gun/v_gun_hand.md3": rifle.replace(b"tag_brass\0", b"tag_barrel"),
        "main/models/gun/v_gun_barrel.md3": rifle,
        "main/models/gun/v_gun_flash.md3": rifle,
        "main/models/gun/weapon.cfg": b"newfmt\n" + b"0 1 20 0 1 1 1\n" * 12 + b"mistake",
        "main/models/players/halves/lower.md3": rifle,
        "main/models/players/halves/upper.md3": rifle,
        "main/models/players/halves/animation.cfg": b"0 1 0 20\n" * 25,
        "main/models/lone/bare.md3": rifle.replace(b"models/", b"absent/"),
    }
    for path, data in files.items():
        (place / path).parent.mkdir(parents=True, exist_ok=True)
        (place / path).write_bytes(data)
    with zipfile.ZipFile(place / "mod.pk3", "w") as mod:
        for path in ("models/crate.md3", "models/weapons2/gun/gun.md3"):
            mod.writestr(path, rifle)
    with zipfile.ZipFile(place / "player.pk3", "w") as mod:
        mod.writestr("models/players/halves/lower.md3", rifle)


def fields(name: str, value: Any) -> Iterator[str]:
    """Gives a line with the type of each value in a JSON document."""
    types = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}
    yield f"json {name}: {types.get(type(value), 'number')}"
    if isinstance(value, dict):
        for key, item in value.items():
            yield from fields(f"{name}.{key}", item)
    elif isinstance(value, list):
        for item in value:
            yield from fields(f"{name}[]", item)
    elif isinstance(value, str) and name.rpartition(".")[2] in WORD_FIELDS:
        yield f'json {name}: "{value}"'


def _command_lines(command: Path, place: Path) -> Iterator[str]:
    def run(call: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run([command, *call.split()], cwd=place, capture_output=True, text=True, check=False)

    for name in re.findall(r"^  ([a-z]+) ", run("--help").stdout, re.MULTILINE):
        yield f"command {name}"
        for flag, value in re.findall(r"^  (--[\w-]+)( [A-Z]\S*)?", run(f"{name} --help").stdout, re.MULTILINE):
            yield f"flag {name} {flag}{' VALUE' if value else ''}"
            # A flag that takes one of some words lists them when it is given another.
            refusal = re.sub(r" \(.*?\)", "", run(f"{name} {flag} ?").stderr)
            choices = re.search(r"needs ((?:[\w-]+, )*[\w-]+ or [\w-]+), not", refusal)
            for word in re.split(", | or ", choices[1]) if choices else ():
                if run(f"{name} {flag} {word} --help").returncode == 0:
                    yield f"value {name} {flag} {word}"
    for call in CALLS:
        yield f"status {run(call).returncode}: wolfmodel {call}".strip()
    for call in JSON_CALLS:
        yield from fields(call.split()[0], json.loads(run(call).stdout))


class _Library:
    """Calls the library with no help from the add-on, whose wrappers differ from release to release."""

    def __init__(self, path: Path) -> None:
        self.calls = ctypes.CDLL(str(path))
        self.calls.wm_buffer_data.restype = ctypes.c_char_p

    def call(self, name: str, *arguments: Any) -> None:
        encoded = [each.encode() if isinstance(each, str) else each for each in arguments]
        error = ctypes.create_string_buffer(1024)
        assert getattr(self.calls, name)(*encoded, error) == 0, f"{name}: {error.raw[4:].strip(bytes(1))!r}"

    def create(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def fields(self, name: str, *arguments: Any) -> Iterator[str]:
        return fields(name, json.loads(self.calls.wm_buffer_data(self.create(name, *arguments))))


def _library_lines(library: _Library, place: Path) -> Iterator[str]:
    for path in (BODY, HEAD, MDM, "odd.md3"):
        model = library.create("wm_model_load", str(place / path))
        yield from library.fields("wm_model_describe", model)
        findings = library.create("wm_model_check", model, 0, None, None, 0)
        for label in (path, None):
            yield from library.fields("wm_findings_json", findings, label)

    gun = "main/models/gun/v_gun_hand.md3"
    for path in (BODY, MDM, gun, "main/models/players/halves/lower.md3", "main/models/lone/bare.md3"):
        folder, _, game_path = path.partition("/")
        game = library.create("wm_game_open", str(place / folder), None, None, 0)
        clips = library.create("wm_game_clips", game, game_path)
        yield from library.fields("wm_game_list", game, None, 0)
        yield from library.fields("wm_game_assemble", game, game_path, None, None, 0)
        yield from library.fields("wm_clips_describe", clips)
        for shader in (*SHADERS, "absent"):
            yield from library.fields("wm_game_material", game, shader, None)
        # These calls came after the first release.
        if hasattr(library.calls, "wm_game_describe_model"):
            model = library.create("wm_game_load_model", game, game_path, None)
            yield from library.fields("wm_game_describe_model", game, game_path, model)
            yield from library.fields("wm_mod_contents", str(place / folder), None, 0)
        if hasattr(library.calls, "wm_mod_create"):
            mod = library.create("wm_mod_create", game, game_path, "mine", 0, 1)
            library.call("wm_mod_finish", mod, None)
            yield from library.fields("wm_mod_describe", mod)
        if path == BODY and hasattr(library.calls, "wm_trial_prepare"):
            yield from library.fields("wm_trial_prepare", mod, "wolfsp", str(place / "trial"), None, None, 0)
            for log in ("fine\n", "ERROR: bad\n"):
                yield from library.fields("wm_trial_read_log", log, ctypes.c_size_t(len(log)))
        if path == BODY and hasattr(library.calls, "wm_clip_plan_create"):
            plan = library.create("wm_clip_plan_create", clips, 3, 0, 0, 1)
            library.call("wm_clip_plan_add_model", plan, game_path, 0, 40)
            library.call("wm_clip_plan_add_copy", plan, clips, 1)
            library.call("wm_clip_plan_finish", plan, str(place / BODY.replace("body", "other")))
            yield from library.fields("wm_clip_plan_describe", plan)


def _rig_of_two_triangles(library: _Library) -> tuple[ctypes.c_void_p, Any]:
    """Gives a sampled rig in which the second triangle slides, and the places of its two carriers."""
    numbers = (ctypes.c_uint32 * 6)(*range(6))
    rig = library.create("wm_export_create", None)
    shaders = (ctypes.c_char_p * 1)(b"paint")
    library.call("wm_export_add_mesh", rig, "gun", "gun", -1, 6, None, 6, numbers, None, 2, numbers, None, 1, shaders)
    places = []
    for step in range(2):
        points = (ctypes.c_float * 18)(10, -5, -5, 30, -5, -5, 10, -5, -9, 15, step, -7, 16, step, -7, 15, step, -8)
        library.call("wm_export_begin_frame", rig, step)
        library.call("wm_export_sample_mesh", rig, 0, None, 6, points, 6, (ctypes.c_float * 18)())
        for y in (0, step):
            places += [0, y, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1]
    return rig, (ctypes.c_float * len(places))(*places)


def _one_rig_lines(library: _Library, place: Path) -> Iterator[str]:
    """These calls came after the first release."""
    if not hasattr(library.calls, "wm_weapon_create"):
        return
    quake, single_player = 1, 2
    names = (ctypes.c_char_p * 2)(b"idle", b"walk")
    yield from library.fields("wm_match_clips", quake, 0, 2, names)
    yield from library.fields("wm_player_files", single_player, "mine", 2, names)
    game = library.create("wm_game_open", str(place / "main"), None, None, 0)
    weapon = library.create("wm_weapon_create", game, "models/weapons2/mauser", single_player)
    rig, places = _rig_of_two_triangles(library)
    library.call("wm_weapon_set_rig", weapon, rig, 2, names, places, ctypes.c_size_t(len(places)))
    library.call("wm_weapon_set_clip", weapon, "RELOAD1", 0, 2, 0, ctypes.c_float(20), -1, 0)
    library.call("wm_weapon_finish", weapon, 0)
    yield from library.fields("wm_weapon_describe", weapon)


def _rule_lines(tree: Path) -> Iterator[str]:
    """A rule counts only if the manual lists it and the built library holds its name."""
    table = (tree / "docs/checks.md").read_text().partition("## Rules")[2]
    binary = (tree / "build/libwolfmodel.so").read_bytes()
    for names in re.findall(r"^\| (`.*?`) \|", table, re.MULTILINE):
        yield from (f"rule {name}" for name in re.findall("`(.*?)`", names) if name.encode() + b"\0" in binary)


def _comparison_lines(tree: Path) -> Iterator[str]:
    """The findings of wm_model_compare have rules too, which only the source lists."""
    source = next((tree / "native/src").rglob("compare.c")).read_text()
    names = re.findall(r'(?:WM_SEVERITY_\w+, |compare_counts\(&?c, |\{)"([a-z-]+)",', source)
    return (f"comparison rule {name}" for name in names)


def observed(tree: Path = ROOT) -> list[str]:
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        _make_files(tree / "sample_models", place)
        library = _Library(tree / "build/libwolfmodel.so")
        lines = {*_command_lines(tree / "build/wolfmodel", place), *_library_lines(library, place), *_rule_lines(tree)}
        lines.update(_one_rig_lines(library, place))
    return sorted({*lines, *_comparison_lines(tree)})


def released() -> list[str]:
    return RELEASED.read_text().splitlines() if RELEASED.exists() else []


def record(tree: Path = ROOT) -> None:
    known = released()
    added = [line for line in observed(tree) if line not in known]
    RELEASED.write_text("".join(f"{line}\n" for line in known + added))
    print(f"Added {len(added)} lines to {RELEASED.relative_to(ROOT)}")


if __name__ == "__main__":
    record(*(Path(folder).resolve() for folder in sys.argv[1:]))
