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


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    """The program may be a script that started the game. RTCW ignores a polite request to stop."""
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], capture_output=True, check=False)
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.wait()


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
        logs = [read_log(file.read_bytes()) for file in (self.folder / "output.log", *self.folder.glob("*/*.log"))]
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
            _kill_with_children(self._process)
            self._process = None
        shutil.rmtree(self.folder, ignore_errors=True)
