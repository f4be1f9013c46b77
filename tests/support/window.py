"""The full Blender program in a real window, with the built add-on. Keys and clicks come from the X server."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from judge.games import private_display

from support.places import BUILD, ROOT

WIDTH, HEIGHT = 1600, 1000
_PATIENCE = 90  # This is in seconds. Drawing is done in software.


class Window:
    def __init__(self, folder, display, process):
        self.folder, self.display, self.process = folder, display, process

    def _wait(self, is_done, what):
        deadline = time.monotonic() + _PATIENCE
        while not is_done():
            assert self.process.poll() is None, f"Blender ended:\n{self.log()}"
            assert time.monotonic() < deadline, f"no {what}:\n{self.log()}"
            time.sleep(0.05)

    def log(self):
        return (self.folder / "log.txt").read_text()

    def run(self, code):
        """Runs Python in Blender, with the 3D View as its area. Returns the value if the code is an expression."""
        answer = self.folder / "answer.json"
        (self.folder / "question.new").write_text(code)
        (self.folder / "question.new").rename(self.folder / "question.py")
        self._wait(answer.exists, f"answer to {code}")
        value, error = json.loads(answer.read_text())
        answer.unlink()
        assert not error, error
        return value

    def wait_until(self, expression):
        self._wait(lambda: self.run(expression), expression)

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], env=os.environ | {"DISPLAY": self.display}, check=True)

    def point_at(self, x, y):
        """Takes Blender's coordinates, which start at the bottom."""
        self.xdotool("mousemove", x + 1, HEIGHT - y, "sleep", 0.1, "mousemove", x, HEIGHT - y, "sleep", 0.1)

    def click(self, x, y):
        self.point_at(x + 5, y)
        self.run("True")
        self.point_at(x, y)
        for action in ("mousedown", "mouseup"):
            self.run("True")  # Blender has to see each step by itself.
            self.xdotool(action, 1, "sleep", 0.1)
        self.run("True")

    def accept_file(self):
        """Presses the file browser's button. Without a window manager, its window would get no keys."""
        self.wait_until("bool(browser())")
        self.run("with bpy.context.temp_override(window=window_of(browser()), area=browser()): bpy.ops.file.execute()")
        self.wait_until("not browser()")


def _install(folder):
    """Blender runs in a root folder of its own, which lacks the libraries that this build links to."""
    shutil.copytree(BUILD / "extensions/wolfmodel", folder / "profile/extensions/user_default/wolfmodel")
    linked = subprocess.run(["ldd", BUILD / "libwolfmodel.so"], capture_output=True, text=True, check=True).stdout
    for library in re.findall(r"=> (\S*lib(?:cjson|minizip)\S*)", linked):
        shutil.copy(library, folder)
    for name in ("window_agent.py", "snapshot.py"):
        shutil.copy(Path(__file__).with_name(name), folder)
    shutil.copytree(ROOT / "sample_models/main", folder / "main")


@contextlib.contextmanager
def open_window(folder):
    """The sample game is in `folder`/main, and `folder` is Blender's current one."""
    named = os.environ.get("WOLFMODEL_FULL_BLENDER")
    program = [named] if named else [ROOT / "tools/release/debian-blender", "trixie"]
    arguments = ["--factory-startup", "--window-geometry", 0, 0, WIDTH, HEIGHT, "--python", "window_agent.py"]
    _install(folder)
    with private_display() as display, (folder / "log.txt").open("w") as log:
        env = os.environ | {
            "DISPLAY": display,
            "BLENDER_USER_RESOURCES": str(folder / "profile"),
            "WAYLAND_DISPLAY": "",
        }
        with subprocess.Popen([*program, *map(str, arguments)], cwd=folder, env=env, stdout=log, stderr=log) as process:
            try:
                window = Window(folder, display, process)
                window.run("True")
                window.xdotool("search", "--class", "Blender", "windowmove", 0, 0)
                window.point_at(WIDTH // 3, HEIGHT // 2)
                yield window
            finally:
                process.kill()
