"""Scripts rely on the flags, exit statuses, rule names and JSON fields that were released, so those stay."""

import re

import pytest
from support import command_interface, header
from support.places import ROOT


@pytest.fixture(scope="module")
def observed():
    return set(command_interface.observed())


def test_every_released_flag_status_rule_and_field_is_unchanged(observed):
    assert not set(command_interface.released()) - observed, "scripts rely on these; add, never change"


def test_every_flag_status_rule_and_field_is_recorded(observed):
    assert not observed - set(command_interface.released()), "run: make record-interface"


def test_every_call_and_key_of_json_in_the_source_is_observed(observed):
    seen = {word for line in observed if line.startswith("json ") for word in re.findall(r"\w+", line.split(":")[0])}
    calls = re.findall(r"(wm_\w+)\([^;()]*wm_buffer \*\*json", header.HEADER.read_text())
    sources = "".join(path.read_text() for path in (ROOT / "native/src").rglob("*.c"))
    keys = re.findall(r'wm_json_\w+\(&?[\w>-]+,\s+[\w>-]+,\s+"(\w+)"', sources)
    assert len(keys) > 50
    unseen = {*calls, *keys} - seen
    assert not unseen, f"add calls that show {sorted(unseen)} to tests/support/command_interface.py"


def test_a_field_that_is_renamed_or_changes_type_is_noticed():
    before = set(command_interface.fields("call", {"tags": [{"bone": 1}]}))
    for changed in ({"tags": [{"joint": 1}]}, {"tags": [{"bone": "1"}]}, {"tags": {"bone": 1}}):
        assert before - set(command_interface.fields("call", changed))
