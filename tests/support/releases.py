"""The zips and wheels that `make dist` built."""

import tomllib
import zipfile
from pathlib import Path

from support.header import VERSION
from support.places import ROOT

LIBRARIES = {
    "linux-x64": "libwolfmodel.so",
    "windows-x64": "wolfmodel.dll",
    "macos-arm64": "libwolfmodel.dylib",
    "macos-x64": "libwolfmodel.dylib",
}


def extension_zip(platform):
    return ROOT / f"dist/wolfmodel-{VERSION}-{platform}.zip"


def wheel(platform):
    with zipfile.ZipFile(extension_zip(platform)) as archive:
        (carried,) = tomllib.loads(archive.read("blender_manifest.toml").decode())["wheels"]
    return ROOT / "dist/wheels" / Path(carried).name


def command_zip(platform):
    return ROOT / f"dist/command/wolfmodel-command-{VERSION}-{platform}.zip"


def _unpack(path, folder):
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            archive.extract(member, folder)
            (folder / member.filename).chmod(member.external_attr >> 16)
    return folder


def unpack_library(platform, folder):
    return _unpack(wheel(platform), folder) / "wolfmodel" / LIBRARIES[platform]


def unpack_command(platform, folder):
    return _unpack(command_zip(platform), folder) / ("wolfmodel.exe" if platform == "windows-x64" else "wolfmodel")
