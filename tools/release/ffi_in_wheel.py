"""In an extension zip, this package's modules and library lie in the wheel, which Blender installs as `wolfmodel`."""

import importlib.util

_wheel = importlib.util.find_spec("wolfmodel")
if _wheel is None or _wheel.origin is None:
    raise ImportError("Blender has not installed the wheel that wolfmodel's zip holds; install the zip again")
__path__ = _wheel.submodule_search_locations
