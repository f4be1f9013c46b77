"""A skin is edited in place, and the game reads what is written."""

import re
import zipfile

import pytest
from ffi.game import Game, skin_text
from ffi.library import ModelError
from support.game_files import SOLDIER, has_warning, sample_game
from support.places import openarena, shared

_BLANKS = rb"(?:[\x01-\x20\x80-\xff]|//[^\n\0]*|/\*.*?(?:\*/|\Z))*+"
_TOKEN = re.compile(_BLANKS + rb'(?:"([^"\0]*)"?|([^\0][\x21-\x2b\x2d-\x7f]*)|)', re.DOTALL)


def as_the_game_reads(text):
    """Returns each key's value. To the game, line ends mean nothing, and a byte above 127 is a space."""
    entries, at = {}, 0
    while key := (found := _TOKEN.match(text, at))[1] or found[2]:
        at = found.end() + text.startswith(b",", found.end())
        if b"tag_" not in key:
            found = _TOKEN.match(text, at)
            entries.setdefault(key.lower(), found[1] or found[2] or b"")
            at = found.end()
    return entries


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (b"a,old\r\nb,x\r\n", b"a,new\r\nb,x\r\n"),
        (b"\xef\xbb\xbfa,old\nb,x\n", b"\xef\xbb\xbfa,new\nb,x\n"),
        (b"// a,old\n/* a,old */\nA,\told // old\n", b"// a,old\n/* a,old */\nA,\tnew // old\n"),
        (b'"a", "old"\n', b'"a", "new"\n'),
        (b"b,x\na,old", b"b,x\na,new"),
        (b"a,old\na,old\n", b"a,new\na,old\n"),
        (b"a,\r\nb,x\r\n", b"a,new\r\nb,x\r\n"),
        (b"a\nb,x\n", b"a,new\nb,x\n"),
        (b"b,x\na, // none yet", b"b,x\na,new // none yet"),
        (b"a,\na,old\n", b"a,new\na,old\n"),
        (b"a,old\nb,\n", b"a,new\nb,\n"),
        (b"a,old.tga// why\n", b'a,"new"// why\n'),
        (b'a,"old\nb,x\n', b'a,"new"\nb,x\n'),
        (b"b,x // no line end", b"b,x // no line end\na,new\n"),
        (b"b,x\r\nc,\r\n", b"a,new\r\nb,x\r\nc,\r\n"),
        (b"\xef\xbb\xbf// mine\nc,", b"\xef\xbb\xbfa,new\n// mine\nc,"),
        (b"b,x\n/* open", b"a,new\nb,x\n/* open"),
        (b"bb,x\n\0\0", b"a,new\nbb,x\n\0\0"),
    ],
)
def test_setting_one_entry_changes_nothing_else(before, after):
    assert skin_text({}, "mds", before) == before
    assert skin_text({"a": "new"}, "mds", before) == after
    assert as_the_game_reads(after)[b"a"] == b"new"


def test_latin_1_is_written_as_its_bytes_in_quotes():
    text = skin_text({"k\\xe4se": "models/gr\\xfcn"}, "mds")
    assert as_the_game_reads(text) == {b"k\xe4se": b"models/gr\xfcn"}
    assert skin_text({"k\\xe4se": "models/gr\\xfcn"}, "mds", text) == text


def test_backslashes_between_folders_spell_no_byte():
    assert skin_text({"a": "models\\players\\xaero\\red"}, "mds") == b"a,models\\players\\xaero\\red\n"


def test_latin_1_without_quotes_is_reported(tmp_path):
    with Game.open(sample_game(tmp_path, changes={f"{SOLDIER}/body_default.skin": b"l_legs,gr\xfcn\n"})) as game:
        assert has_warning(game.assemble(SOLDIER), "body_default.skin:1: the game misreads gr\\xfcn", "quotation")


def test_a_path_that_the_game_cannot_hold_is_refused():
    assert skin_text({"a": "m" * 63}, "mds")
    with pytest.raises(ModelError, match="64 bytes"):
        skin_text({"a": "m" * 64}, "mds")


def skins_in_openarena():
    for path in sorted(openarena().glob("*.pk3")):
        with zipfile.ZipFile(path) as archive:
            yield from (archive.read(name) for name in archive.namelist() if name.lower().endswith(".skin"))


def skins_in_shared_folder():
    return (path.read_bytes() for path in sorted(shared("").rglob("*")) if path.suffix.lower() == ".skin")


@pytest.mark.parametrize("source", [skins_in_openarena, skins_in_shared_folder])
def test_real_skins_come_back_whole_and_change_in_one_place(source):
    texts = set(source())
    assert texts
    for text in texts:
        assert skin_text({}, "mds", text) == text
        entries = as_the_game_reads(text)
        # Only lines that plainly have a value are changed, since the game misreads those after one that has none.
        for key, value in re.findall(rb'(?m)^(\w+),[ \t]*"?([\w/.-]+)"?\s*$', text):
            if entries.get(key.lower()) != value:
                continue
            assert skin_text({key.decode(): value.decode()}, "mds", text) == text
            edited = skin_text({key.decode(): "models/edited"}, "mds", text)
            assert edited.replace(b"models/edited", value) == text
            assert as_the_game_reads(edited) == entries | {key.lower(): b"models/edited"}
        assert as_the_game_reads(skin_text({"added": "x"}, "mds", text)) == entries | {b"added": b"x"}
