"""The zips that `make dist` built."""

import zipfile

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


def command_zip(platform):
    return ROOT / f"dist/command/wolfmodel-command-{VERSION}-{platform}.zip"


def _unpack(path, folder):
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            archive.extract(member, folder)
            (folder / member.filename).chmod(member.external_attr >> 16)
    return folder


def unpack_library(platform, folder):
    return _unpack(extension_zip(platform), folder) / "ffi" / LIBRARIES[platform]


def unpack_command(platform, folder):
    return _unpack(command_zip(platform), folder) / ("wolfmodel.exe" if platform == "windows-x64" else "wolfmodel")
