"""Loads a mod in a whole, unmodified game, runs console commands in a grey room, and keeps the pictures and the log.

The games are OpenArena, on ioquake3, and RTCW's single player, on iortcw. Each run has a home folder and an X display
of its own, and no network, so any number can run at once.
"""

import contextlib
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from judge import studio_map
from judge.debian import unpacked
from judge.pictures import read_screenshot

OPENARENA_DATA = Path("/usr/share/games/openarena/baseoa")
TIME_LIMIT = 300  # A run takes a few seconds. This only ends a game that hangs.

# These commands put the camera in front of the player, and wait for him to settle.
FRONT_VIEW = "cg_thirdperson 1; cg_thirdpersonangle 170; cg_thirdpersonrange 110; wait 120"

# The games take few settings on their command line, so these go in autoexec.cfg. A caller's settings override them.
SETTINGS = {
    "r_mode": -1,
    "r_customwidth": 640,
    "r_customheight": 480,
    "r_fullscreen": 0,
    "r_picmip": 0,
    "r_picmip2": 0,
    "cg_draw2D": 0,
    "cg_shadows": 0,  # A shadow would count as part of a silhouette.
    "con_notifytime": -1,
    "cg_deferPlayers": 0,
    "bot_enable": 0,
    "g_doWarmup": 0,
    "sv_pure": 0,
    "fixedtime": 25,  # Each frame is 25 ms of the game's time, however busy the machine is.
    "com_maxfps": 0,
    "in_nograb": 1,
    "cl_allowDownload": 0,
    "cl_motd": 0,
    "activeAction": "exec commands.cfg;",
}
# These must be set before the game reads any file, and a caller cannot override them.
LAUNCH_SETTINGS = {"net_enabled": 0, "s_initsound": 0, "com_introplayed": 1, "com_recommendedSet": 1}

# These files are all that RTCW needs in place of its retail data.
RTCW_STUBS = {"default.cfg": "// empty", "ui/menus.txt": "{ }", "ui/ingame.txt": "{ }", "ui/hud.txt": "{ }"}
# These commands do what the button on RTCW's briefing screen does.
RTCW_START = "g_playerstart 1; cg_norender 0; fade 0 0 0 0 0; wait 60"

# OpenArena copies a weapon's path onto itself, which the AVX2 strncpy of Debian 13 cuts short.
PLAIN_STRING_COPIES = {"GLIBC_TUNABLES": "glibc.cpu.hwcaps=-AVX2,-AVX512VL"}

FATAL = re.compile(r"^(?:ERROR: |recursive error|Received signal).*", re.MULTILINE)


@dataclass
class Played:
    error: str  # The first line with which the game gave up, or "". Lesser faults are only in the log.
    log: str
    pictures: list[np.ndarray]  # Each "shot" gives (rows, columns, 3) bytes of RGB, top row first.


@dataclass
class _Game:
    folder: Path
    program: Path
    arguments: list[str]
    first_commands: str = ""


def play(game: str, out: Path, commands: str, mods: Iterable[Path] = (), **cvars: object) -> Played:
    """Runs "rtcw" or "openarena", and leaves log.txt and a TGA file for each picture in `out`.

    `commands` are console commands with ";" between them, where "shot" takes a picture. Each of `mods` is a .pk3, which
    keeps its name, or a folder laid out as a game folder. `cvars` are set at launch; RTCW always needs `model`.
    """
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as home:
        prepared = {"openarena": _prepare_openarena, "rtcw": _prepare_rtcw}[game](Path(home))
        for mod in mods:
            _add_mod(Path(mod), prepared.folder)
        _write_scripts(prepared, commands)
        places = {"com_basegame": prepared.folder.name, "fs_basepath": home, "fs_homepath": home}
        settings = places | cvars | LAUNCH_SETTINGS
        options = [word for name, value in settings.items() for word in ("+set", name, str(value))]
        log = _run([str(prepared.program), *options, *prepared.arguments])
        shots = [Path(shutil.copy(shot, out)) for shot in sorted(prepared.folder.glob("screenshots/*.tga"))]
    (out / "log.txt").write_text(log, encoding="utf-8")
    return Played(_error_in(log), log, [read_screenshot(shot) for shot in shots])


def _prepare_openarena(home: Path) -> _Game:
    root = unpacked("openarena")
    folder = home / "baseoa"
    folder.mkdir()
    archives = [*OPENARENA_DATA.glob("*.pk3"), *root.glob("usr/share/games/openarena/baseoa/*.pk3")]
    game_code = [path for path in (root / "usr/lib/openarena/baseoa").iterdir() if path.suffix != ".pk3"]
    for name, path in {path.name: path for path in archives + game_code}.items():
        (folder / name).symlink_to(path)
    studio_map.write(folder, version=46, ambient=45, directed=40)
    return _Game(folder, root / "usr/lib/ioquake3/ioquake3", ["+set", "cl_renderer", "opengl1", "+devmap", "studio"])


def _prepare_rtcw(home: Path) -> _Game:
    programs = unpacked("rtcw") / "usr/lib/rtcw"
    folder = home / "standalone"  # In a folder named "main", the game would ask for the retail archives.
    shutil.copytree(programs / "main", folder)
    for name, text in RTCW_STUBS.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text + "\n")
    studio_map.write(folder, version=47, ambient=120, directed=90)
    return _Game(folder, programs / "iowolfsp.x86_64", ["+spdevmap", "studio"], RTCW_START)


def _add_mod(mod: Path, folder: Path) -> None:
    """Copies a file or a folder's contents. A file replaces any link of its name, and is never written through one."""
    files = {path: path.relative_to(mod) for path in mod.rglob("*")} if mod.is_dir() else {mod: Path(mod.name)}
    for source, name in files.items():
        if not source.is_dir():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).unlink(missing_ok=True)
            shutil.copyfile(source, folder / name)


def _write_scripts(game: _Game, commands: str) -> None:
    steps = [step.strip() for step in f"wait 60; {game.first_commands}; {commands}; quit".split(";")]
    lines = ["wait 10\nscreenshot\nwait 4" if step == "shot" else step for step in steps]
    (game.folder / "commands.cfg").write_text("\n".join(lines) + "\n")
    (game.folder / "autoexec.cfg").write_text("".join(f'set {name} "{value}"\n' for name, value in SETTINGS.items()))


@contextlib.contextmanager
def private_display() -> Iterator[str]:
    """Yields the name of a new X display. The server picks a free number itself, so parallel runs cannot clash."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-screen", "0", "2048x2048x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            assert server.stdout
            number = server.stdout.readline().strip()
            if not number:
                raise RuntimeError("Xvfb cannot start. Run: tools/setup/packages games")
            yield f":{number}"
        finally:
            server.terminate()


def _run(command: list[str]) -> str:
    """Returns the game's log. After an error a game waits in its menu, and RTCW ignores SIGTERM, so it is killed."""
    drivers = {"SDL_VIDEODRIVER": "x11", "SDL_AUDIODRIVER": "dummy", "LP_NUM_THREADS": "0"}
    lines = []
    with private_display() as display:
        game = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            env=os.environ | drivers | PLAIN_STRING_COPIES | {"DISPLAY": display},
        )
        watchdog = threading.Timer(TIME_LIMIT, game.kill)
        watchdog.start()
        with game:
            try:
                assert game.stdout
                for line in game.stdout:
                    lines.append(line)
                    if line.startswith("ERROR: "):
                        break
            finally:
                watchdog.cancel()
                game.kill()
    log = "".join(lines)
    if "error while loading shared libraries" in log:
        raise RuntimeError(f"The game cannot start: {log.strip()}. Run: tools/setup/packages games")
    return log


def _error_in(log: str) -> str:
    if fatal := FATAL.search(log):
        return fatal[0]
    return "" if "Client quit" in log else "the game did not finish"
