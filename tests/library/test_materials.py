"""From skins, shaders and images to materials."""

import shutil

import pytest
from ffi.game import Game, skin_text
from ffi.library import ModelError
from support.game_files import SOLDIER, has_warning, sample_game, write_archive, write_files
from support.places import BODY, SAMPLES

LIT = "{ map t/a.tga\nrgbGen lightingDiffuse }\n"
IMAGES = dict.fromkeys(["t/a.tga", "t/b.jpg", "t/shine.tga", "t/it.png"], bytes(18))
BODY_SKIN = f"{SOLDIER}/body_default.skin"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("{ map t/a.tga }", {"image": "t/a.tga", "blend": "opaque", "sides": "outside", "alpha_test": "none"}),
        ("{ map t/b.tga }", {"image": "t/b.jpg"}),
        ("cull disable\n{ clampMap t/a\nalphaFunc GT0 }", {"sides": "both", "clamp": True, "alpha_test": "gt0"}),
        ("cull back\n{map t/a.tga alphafunc lt128}", {"sides": "inside", "alpha_test": "lt128"}),
        ("{ map t/a.tga\nblendFunc GL_SRC_ALPHA GL_ONE_MINUS_SRC_ALPHA }", {"blend": "blend"}),
        ("{ map t/a.tga\nblendFunc GL_ONE GL_ONE }", {"blend": "add"}),
        ("{ map t/a.tga\nblendFunc gl_dst_color gl_zero }", {"blend": "filter"}),
        ("{ map t/a.tga\nblendFunc GL_ONE GL_ZERO }", {"blend": "opaque"}),
        (
            "{ map t/shine.tga\ntcGen environment }\n{ map t/a.tga\nblendFunc blend }",
            {"image": "t/a.tga", "blend": "opaque"},
        ),
        ("{ map t/shine.tga\ntcGen environment }", {"image": "t/shine.tga", "environment": True}),
        ("{ map t/b.jpg }\n{ map t/a.tga\nrgbGen lightingDiffuse }", {"image": "t/a.tga"}),
        ("{ map t/a.tga }", {"emissive": True}),
        ("{ map t/a.tga }\n{ map $whiteimage\nblendFunc filter\nrgbGen lightingDiffuse }", {"emissive": False}),
        (f"{LIT}{{ map t/b.jpg\nblendFunc add }}", {"image": "t/a.tga", "emissive": False, "glow": "t/b.jpg"}),
        (f"{LIT}{{ map t/b.jpg\nblendFunc add\ntcMod scroll 1 0 }}", {"glow": None}),
        ("{ animMap 10 t/a.tga t/b.jpg }", {"image": "t/a.tga"}),
        ("{ map32 t/a.tga\nmap16 t/b.jpg }", {"image": "t/a.tga"}),
        ("qer_editorimage t/b.jpg\n{ map $whiteimage }", {"image": "t/b.jpg"}),
        ("{ map $whiteimage }", {"image": None, "missing": None}),
        ("{ map t/gone.tga }", {"image": None, "missing": "t/gone.tga"}),
        ("surfaceparm nodraw", {"blend": "invisible", "missing": None}),
        ("implicitMask -", {"image": "t/it.png", "alpha_test": "ge128", "sides": "both"}),
        ("implicitBlend t/a", {"image": "t/a.tga", "blend": "blend", "sides": "both"}),
    ],
)
def test_a_shader_definition_gives_its_material(tmp_path, body, expected):
    with Game.open(write_files(tmp_path, IMAGES | {"scripts/s.shader": f"t/it\n{{\n{body}\n}}"})) as game:
        material = game.material("T\\It.tga")
    assert material.script == "scripts/s.shader"
    assert {name: getattr(material, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("engine", "asked", "found"),
    [
        ("", "t/a", "t/a.tga"),
        ("", "t/a.jpg", "t/a.jpg"),
        ("", "t/a.bmp", "t/a.tga"),
        ("etlegacy", "t/a.tga", "t/a.png"),
    ],
)
def test_an_images_extension_falls_back_as_in_the_engine(tmp_path, engine, asked, found):
    with Game.open(write_files(tmp_path, dict.fromkeys(["t/a.tga", "t/a.jpg", "t/a.png"], "")), engine=engine) as game:
        assert game.material(asked).file == str(tmp_path / found)


def test_a_top_down_tga_is_marked(tmp_path):
    with Game.open(write_archive(tmp_path / "a.pk3", {"up.tga": bytes(18), "down.tga": bytes(17) + b"\x28"})) as game:
        assert [game.material(name).upside_down for name in ("up", "down")] == [False, True]


def test_an_unclosed_shader_costs_only_itself(tmp_path):
    script = f"{SOLDIER}/body\n{{\n{{ map {SOLDIER}/head.tga }}\n{SOLDIER}/acc/net\n{{\nimplicitMask -\n}}"
    with Game.open(sample_game(tmp_path, changes={"scripts/soldier.shader": script})) as game:
        assert game.material(f"{SOLDIER}/acc/net").alpha_test == "ge128"
        assert has_warning(game.assemble(SOLDIER), "scripts/soldier.shader:1: ", "never closed")


def test_a_model_outside_any_game_finds_its_textures_beside_it(tmp_path):
    with Game.open(file=shutil.copytree(BODY.parent, tmp_path / "download") / "body.mds") as game:
        found = game.assemble(game.opened_path)
    assert (found.name, len(found.parts), found.warnings) == ("download", 4, ())
    assert all(material.misplaced for material in found.materials)


def test_missing_textures_make_one_warning(tmp_path):
    folder = sample_game(tmp_path)
    for name in ("body.tga", "head.tga"):
        (folder / SOLDIER / name).unlink()
    with Game.open(folder) as game:
        found = game.assemble(SOLDIER)
    assert found.missing_textures == (f"{SOLDIER}/body.tga", f"{SOLDIER}/head.tga")
    assert len(found.warnings) == 1 and has_warning(found, *found.missing_textures)


def test_a_lone_accessory_keeps_its_own_shaders_until_a_skin_is_asked_for():
    with Game.open(SAMPLES / "main") as game:
        plain, winter = (game.assemble(f"{SOLDIER}/acc/helmet.md3", skin, alone=True) for skin in ("", "WINTER"))
    assert (plain.skin, plain.skins, plain.materials[0].image) == ("", ("winter",), f"{SOLDIER}/acc/helmet.tga")
    assert (winter.skin, winter.materials[0].image) == ("winter", f"{SOLDIER}/acc/helmet_winter.tga")


def test_an_unknown_skin_warns_and_lists_the_others():
    with Game.open(SAMPLES / "main") as game:
        found = game.assemble(SOLDIER, "desert")
    assert found.skin == "default"
    assert has_warning(found, '"desert"', "default and winter")


@pytest.mark.parametrize(
    ("first_lines", "words"),
    [
        ("u_body,\n", ":1: u_body has no value"),
        ("\n\nu_body ,models/x\n", ":3: the game misreads a space"),
        ("tag_head,models/x\n", ":1: tag_head takes no value"),
        ('\nu_body,"models/x\n', ":2: this quotation mark"),
        ("dogtag_a1,models/x\n", ":1: only Enemy Territory can skin dogtag_a1"),
        ("playerscale 1,5\n", ":1: playerscale takes"),
        ("md3_cape,acc/helmet.md3\n", ":1: md3_cape is left out"),
        ("md3_hat2,acc/helmet.md3\n", ":1: md3_hat2 is left out, as the game reads it from the head's skin"),
        ("md3_belt,acc/none.md3\n", ":1: the belt"),
    ],
)
def test_a_mistake_in_a_skin_is_reported_with_its_line_and_the_rest_is_used(tmp_path, first_lines, words):
    text = f"{first_lines}l_legs,{SOLDIER}/head.tga"
    with Game.open(sample_game(tmp_path, changes={BODY_SKIN: text})) as game:
        found = game.assemble(SOLDIER)
    assert has_warning(found, BODY_SKIN + words)
    assert found.parts[0].surfaces[0].material.image == f"{SOLDIER}/head.tga"


def test_a_written_skin_shortens_names_as_the_game_does():
    entries = {"Arm_L": "models/a b.tga", "arm_r": "models/a b.tga", "md3_hat": "acc/cap.md3"}
    assert skin_text(entries, "md3") == b'arm,"models/a b.tga"\nmd3_hat,acc/cap.md3\n'
    assert skin_text({"arm_l": "x"}, "mds") == b"arm_l,x\n"


def test_writing_over_a_skin_changes_only_what_differs():
    original = b'// mine\r\ntag_head,\r\nU_BODY, "models\\Old.tga" // keep\r\nl_legs,models/legs.tga'
    assert skin_text({"u_body": "models/old.tga", "l_legs": "models/legs.tga"}, "mds", original) == original
    edited = skin_text({"hat": "models/hat", "u_body": "models/new.tga"}, "mds", original)
    assert edited == original.replace(b"models\\Old.tga", b"models/new.tga") + b"\r\nhat,models/hat\r\n"


@pytest.mark.parametrize("entries", [{"a": 'x"\nb,y'}, {"a": ""}, {"tag_a1": "x"}, {"arm_l": "x", "arm_r": "y"}])
def test_what_a_skin_cannot_say_is_refused(entries):
    with pytest.raises(ModelError, match="a skin cannot"):
        skin_text(entries, "md3")
