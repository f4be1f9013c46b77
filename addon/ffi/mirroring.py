"""The names and rolls with which an editor can mirror an imported skeleton."""

from .arguments import Floats
from .editing import Import
from .library import call, call_for_bytes


def sided_names(source: Import) -> list[str]:
    return call_for_bytes("wm_import_sided_names", source).decode().split("\0")[:-1]


def with_mirrored_rolls(source: Import, rests: Floats) -> Floats:
    rolled = rests.copy()
    call("wm_import_mirror_rolls", source, len(rolled), rolled)
    return rolled
