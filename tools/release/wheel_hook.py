"""Puts the library and the command in the wheel.

pip builds them with CMake. `make dist` has built them already, and names their folder and platform in
WOLFMODEL_BINARIES and WOLFMODEL_WHEEL_TAG.
"""

import os
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

_PLACES = {
    "libwolfmodel.so": "wolfmodel/libwolfmodel.so",
    "libwolfmodel.dylib": "wolfmodel/libwolfmodel.dylib",
    "wolfmodel.dll": "wolfmodel/wolfmodel.dll",
    "licenses": "wolfmodel/licenses",
}


def _build(source: Path, folder: str) -> Path:
    binaries = Path(folder, "binaries")
    options = ["-DCMAKE_BUILD_TYPE=Release", "-DBUILD_SHARED_LIBS=ON", "-DWOLFMODEL_CORE_ONLY=OFF"]
    options += [f"-DCMAKE_{kind}_OUTPUT_DIRECTORY_RELEASE={binaries}" for kind in ("LIBRARY", "RUNTIME")]
    subprocess.run(["cmake", "-S", source, "-B", folder, *options], check=True)
    subprocess.run(["cmake", "--build", folder, "--config", "Release", "--parallel", str(os.cpu_count())], check=True)
    return binaries


class AddBinaries(BuildHookInterface[Any]):
    def initialize(self, _version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        built = os.environ.get("WOLFMODEL_BINARIES")
        binaries = Path(built).resolve() if built else _build(Path(self.root, "native"), self._scratch.name)
        platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
        build_data["tag"] = os.environ.get("WOLFMODEL_WHEEL_TAG", f"py3-none-{platform}")
        build_data["pure_python"] = False
        for file in binaries.iterdir():
            if file.name in _PLACES:
                build_data["force_include"][str(file)] = _PLACES[file.name]
            elif file.name in ("wolfmodel", "wolfmodel.exe"):
                build_data["shared_scripts"][str(file)] = file.name

    def finalize(self, _version: str, _build_data: dict[str, Any], _artifact_path: str) -> None:
        self._scratch.cleanup()
