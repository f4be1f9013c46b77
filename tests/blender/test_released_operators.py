"""Scripts rely on the operators' names and properties, so releases only add to them."""

import bpy
from support.stored_data import RELEASED

RECORD = RELEASED / "operators.txt"


def declared():
    for family in ("import_scene", "export_scene", "wolfmodel"):
        for name in dir(getattr(bpy.ops, family)):
            if "wolfmodel" not in (operator := f"{family}.{name}"):
                continue
            yield operator
            for option in getattr(getattr(bpy.ops, family), name).get_rna_type().properties:
                if option.identifier != "rna_type":
                    yield f"{operator} {option.identifier} {option.type}"
                    for choice in getattr(option, "enum_items", ()):
                        yield f"{operator} {option.identifier}={choice.identifier}"


def test_every_released_operator_property_and_choice_is_still_there():
    assert not set(RECORD.read_text().splitlines()) - set(declared())


def test_every_one_is_recorded():
    assert not set(declared()) - set(RECORD.read_text().splitlines()), f"add these lines to {RECORD}"
