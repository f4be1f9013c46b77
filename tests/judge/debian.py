"""The games' programs, as Debian built them."""

import functools
import subprocess
from pathlib import Path

SETUP = Path(__file__).resolve().parents[2] / "tools/setup"


@functools.cache
def unpacked(name: str) -> Path:
    """Returns the folder that holds the files of "rtcw" or "openarena". The first use on a machine fetches them."""
    return Path(subprocess.check_output([SETUP / "unpacked", name], text=True).strip())
