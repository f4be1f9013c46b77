"""Running a game on a scratch folder, and leaving neither behind."""

import atexit
import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from ..ffi.library import ModelError
from ..ffi.trial import read_log

POLL_SECONDS = 0.1
# Otherwise the graphics drivers of Mesa and Nvidia keep the game's shaders in the user's home folder.
_NO_CACHES = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0"}


def _process_groups(process: subprocess.Popen[bytes], folder: Path) -> set[int]:
    """A script may give the game a group of its own. The number that a game leaves counts only if it is our child's."""
    groups = {process.pid}
    for file in folder.glob("*/*.pid"):
        with contextlib.suppress(OSError, ValueError):
            game = int(file.read_text())
            if os.getsid(game) == process.pid:
                groups.add(os.getpgid(game))
    return groups


def _stop_with_children(process: subprocess.Popen[bytes], folder: Path) -> None:
    """A script gets a moment to tidy up. RTCW ignores the polite signal, so the other always follows."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
        process.wait()
        return
    groups = _process_groups(process, folder)
    for request in (signal.SIGTERM, signal.SIGKILL):
        for group in groups:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(group, request)
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(timeout=1)


class GameProcess:
    """Owns the scratch folder from the start, and the game once it is started. `close` ends both."""

    def __init__(self, program: Path) -> None:
        self.program = program
        self.folder = Path(tempfile.mkdtemp(prefix="wolfmodel-")).resolve()
        self.has_shown = False
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self.close)

    def start(self, arguments: Sequence[str]) -> None:
        try:
            with (self.folder / "output.log").open("wb") as output:
                self._process = subprocess.Popen(
                    [self.program, *arguments],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=output,
                    cwd=self.program.parent,  # id's engines look for their data there.
                    env=os.environ | _NO_CACHES,
                    start_new_session=True,
                )
        except OSError as error:
            raise ModelError(f"{self.program} cannot be started ({error.strerror}); check the Game Program") from error

    def is_running(self) -> bool:
        """Raises the game's own error, if it has printed one."""
        assert self._process
        status = self._process.poll()
        files = (self.folder / "output.log", *self.folder.glob("*/*.log"))
        ending = b"" if status is None else b"\n"  # The last line is whole once the game has ended.
        logs = [read_log(file.read_bytes() + ending) for file in files]
        for log in logs:
            if log.error:
                raise ModelError(f"{self.program.name} says: {log.error}")
        self.has_shown = any(log.shown for log in logs)
        if status is not None and not self.has_shown:
            last_line = next((log.last_line for log in logs if log.last_line), "")
            words = f"its last line was: {last_line}" if last_line else "it printed nothing; check the Game Program"
            raise ModelError(f"{self.program.name} ended with status {status} before it showed anything, and {words}")
        return status is None

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        while self.is_running():
            if time.monotonic() > deadline:
                raise ModelError(f"{self.program.name} had not finished after {seconds:g} seconds, so it was stopped")
            time.sleep(POLL_SECONDS)

    def close(self) -> None:
        atexit.unregister(self.close)
        if self._process:
            _stop_with_children(self._process, self.folder)
            self._process = None
        shutil.rmtree(self.folder, ignore_errors=True)
