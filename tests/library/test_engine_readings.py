"""The engines' own parsers accept the clip lists that are written for them, and read what was meant.

engine_readings.json records each text, and what the parsers made of it. If a text changes, it must be given to the
real parser again: never edit the table by hand. docs/clip-lists.md has the method.
"""

import json
from pathlib import Path

import pytest
from support.clip_cases import Row, assert_reads_as_meant, exports

TABLE = json.loads(Path(__file__).with_name("engine_readings.json").read_text(encoding="utf-8"))
EXPORTS = exports()


def test_the_table_has_every_export_and_no_other():
    assert list(TABLE["exports"]) == list(EXPORTS)


@pytest.mark.parametrize("name", EXPORTS)
def test_the_engine_read_todays_text_as_it_was_meant(name):
    export, recorded = EXPORTS[name], TABLE["exports"][name]
    plan = export.plan()
    assert {file.path: file.text.decode("latin-1") for file in plan.files} == recorded["files"]
    assert export.engine not in recorded["refused_by"]
    assert_reads_as_meant(export, plan, [Row(*row) for row in recorded["rows"]])


@pytest.mark.parametrize(
    ("name", "other_engine"),
    [
        ("et: a group edited in place", "etlegacy"),
        ("etlegacy: a group edited in place", "et"),
        ("rtcw-sp: a body edited in place", "rtcw-mp"),
        ("rtcw-mp: a new weapon", "etlegacy"),
    ],
)
def test_a_list_for_one_engine_can_be_fatal_to_another(name, other_engine):
    assert other_engine in TABLE["exports"][name]["refused_by"]
