"""What the public header declares. Run as a script, this adds what is new to the lists of what was released."""

import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
HEADER = ROOT / "native/include/wolfmodel.h"
RELEASED = ROOT / "tests/interface/released.txt"
VERSION = re.search(r'#define WM_VERSION "(.*)"', HEADER.read_text())[1]
ABI_VERSION = int(re.search(r"#define WM_ABI_VERSION (\d+)", HEADER.read_text())[1])


class Function(NamedTuple):
    result: str
    parameters: tuple[str, ...]


def _code(header):
    return re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.DOTALL)


def _one_line(text):
    return " ".join(text.split())


def _type_of(parameter):
    """Drops the name, which is no part of the interface."""
    match = re.fullmatch(r"(.*[ *])\w+(\[\w*\])?", _one_line(parameter))
    return (match[1] + ("*" if match[2] else "")).strip()


def functions(header=HEADER):
    found = re.findall(r"^WM_API\s+([^(]*?)(\w+)\(([^;]*)\);", _code(header), re.MULTILINE)
    return {
        name: Function(_one_line(result), () if parameters == "void" else tuple(map(_type_of, parameters.split(","))))
        for result, name, parameters in found
    }


def declarations(header=HEADER):
    """Returns a line for each type, constant and function, which is all that a built program depends on."""
    code = _code(header)
    lines = re.findall(r"^typedef [^;{]*(?:\{[^}]*\}[^;]*)?;", code, re.MULTILINE)
    for members in re.findall(r"\benum\s*\{([^}]*)\}", code):
        lines += filter(str.strip, members.split(","))
    for name, value in re.findall(r"^#define (WM_\w+) (.*)", code, re.MULTILINE):
        if name not in ("WM_API", "WM_VERSION"):
            lines.append(name if name.startswith("WM_MAX_") else f"{name} = {value}")  # Limits may rise.
    for name, (result, parameters) in functions(header).items():
        lines.append(f"{name}({', '.join(parameters)}) -> {result}")
    return [_one_line(line) for line in lines]


def released():
    return RELEASED.read_text().splitlines() if RELEASED.exists() else []


if __name__ == "__main__":
    known = released()
    added = [line for line in declarations() if line not in known]
    RELEASED.write_text("".join(f"{line}\n" for line in known + added))
    print(f"Added {len(added)} declarations to {RELEASED.relative_to(ROOT)}")
    subprocess.run(["make", "--no-print-directory", "-C", ROOT, "build/wolfmodel", "build/libwolfmodel.so"], check=True)
    subprocess.run([sys.executable, Path(__file__).with_name("command_interface.py")], check=True)
