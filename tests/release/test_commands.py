"""The released commands, and the Windows DLL, against the development build. wine runs the Windows ones."""

import os
import shutil
import subprocess
import zipfile

import pytest
from support.places import BUILD, COMMAND, ROOT, SAMPLES
from support.programs import run
from support.releases import unpack_command, unpack_library

# No Windows code page can spell all of these letters, and the last one is beyond 16 bits.
FOLDER = "Mödel Волк 狼 🐺"
SOLDIER = f"{FOLDER}/main/models/players/soldier"
ET = f"{FOLDER}/etmain"

JOBS = [
    (0, ["--version"]),
    (0, ["info", f"{SOLDIER}/body.mds"]),
    (0, ["info", f"{SOLDIER}/head.mdc", "--json"]),
    (0, ["convert", f"{SOLDIER}/body.mds", f"{FOLDER}/тело.mds"]),
    (0, ["convert", f"{SOLDIER}/body.mds", f"{FOLDER}/тело.md3"]),
    (0, ["convert", f"{SOLDIER}/body.mds", f"{FOLDER}/тело.mdc"]),
    (0, ["convert", f"{SOLDIER}/body.mds", f"{FOLDER}/тело.mdc", "--mdc", "compact"]),
    (0, ["convert", f"{SOLDIER}/body.mds", f"{FOLDER}/тело.mdm"]),
    (0, ["convert", f"{SOLDIER}/body.mds", f"{FOLDER}/walk.mdc", "--clip", "walk"]),
    (0, ["convert", f"{ET}/models/players/soldier/body.mdm", "頭.mds", "--mdx", f"{ET}/animations/soldier/wave.mdx"]),
    (0, ["convert", f"{SOLDIER}/acc", f"{FOLDER}/выход", "--format", "mdc"]),
    (0, ["convert", "models/weapons2/rifle/rifle.md3", "packed.mdc", "--game", f"{FOLDER}/архив"]),
    (0, ["convert", f"{FOLDER}/тело.md3", f"{FOLDER}/даль.md3", "--lods", "2"]),
    (0, ["pack", f"{SOLDIER}/body.mds", f"{FOLDER}/_двойник.pk3", "--game", f"{FOLDER}/main", "--name", "twin"]),
    (0, ["check", f"{SOLDIER}/body.mds", "--engine", "rtcw-sp", "--game", f"{FOLDER}/main"]),
    (0, ["diff", f"{SOLDIER}/body.mds", f"{FOLDER}/тело.md3"]),
    (1, ["info", f"{FOLDER}/нет.md3"]),
    (1, ["info", f"{SOLDIER}/wolfanim.cfg"]),
    (2, ["convert"]),
]


def do_jobs(command, folder, env=None):
    """Returns what each job printed, and every file that there is afterwards."""
    for game in ("main", "etmain"):
        shutil.copytree(SAMPLES / game, folder / FOLDER / game)
    (folder / FOLDER / "архив").mkdir()
    with zipfile.ZipFile(folder / FOLDER / "архив/pak0.pk3", "w", zipfile.ZIP_DEFLATED) as archive:
        member = zipfile.ZipInfo("models/weapons2/rifle/rifle.md3")
        archive.writestr(member, (SAMPLES / "main" / member.filename).read_bytes(), zipfile.ZIP_DEFLATED)

    printed = []
    for status, arguments in JOBS:
        result = subprocess.run([*command, *arguments], cwd=folder, env=env, capture_output=True, encoding="utf-8")
        assert result.returncode == status, (arguments, result.stderr)
        # The files of a folder are converted at once, and finish in any order.
        printed.append((sorted(result.stdout.splitlines()), result.stderr))
    return printed, {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    return do_jobs([COMMAND], tmp_path_factory.mktemp("expected"))


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("wine")
    env = os.environ | {"WINEPREFIX": str(prefix), "WINEDEBUG": "-all", "LC_ALL": "C.UTF-8"}
    quiet = {"env": env, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    # A server that stays up saves starting wine for each job, and keeps its processes off the jobs' pipes.
    subprocess.run(["wineserver", "--persistent"], check=True, **quiet)
    subprocess.run(["wine", "wineboot", "--init"], check=True, **quiet)
    yield env
    subprocess.run(["wineserver", "--kill"], **quiet)
    subprocess.run(["wineserver", "--wait"], **quiet)
    shutil.rmtree(prefix)


def assert_same(found, expected):
    assert found[0] == expected[0]
    assert found[1].keys() == expected[1].keys()
    assert not [path for path in found[1] if found[1][path] != expected[1][path]]


def test_the_linux_command_prints_and_writes_the_same(expected, tmp_path):
    command = unpack_command("linux-x64", tmp_path / "bin")
    assert_same(do_jobs([command], tmp_path / "work"), expected)


def test_the_windows_command_prints_and_writes_the_same(expected, wine, tmp_path):
    command = unpack_command("windows-x64", tmp_path / FOLDER)
    assert_same(do_jobs(["wine", command], tmp_path / "work", wine), expected)


def test_the_extensions_dll_prints_and_writes_the_same(expected, wine, tmp_path):
    """The command uses only the public header, so it can be linked to the DLL and drive that instead."""
    library = unpack_library("windows-x64", tmp_path / FOLDER)
    import_library = unpack_command("windows-x64", tmp_path / "bin").with_suffix(".lib")
    client = library.with_name("client.exe")
    zig = run(ROOT / "tools/setup/environment", "zig").strip() + "/bin/python"
    objects = [BUILD / f"dist/windows-x64/objects/native/cli/{path.stem}.o" for path in ROOT.glob("native/cli/*.c")]
    objects += BUILD.glob("dist/windows-x64/objects/**/cJSON.o")  # The command reads the library's JSON.
    flags = ["-target", "x86_64-windows-gnu", "-O3", "-s", "-municode"]
    run(zig, "-m", "ziglang", "cc", *flags, *objects, import_library, "-o", client)
    assert "wolfmodel.dll" in run("llvm-readobj", "--needed-libs", client)
    assert_same(do_jobs(["wine", client], tmp_path / "work", wine), expected)
