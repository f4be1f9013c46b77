"""The sample models laid out in the odd ways that the games still load. No code is shared with the library."""

import random
import struct
from dataclasses import dataclass, field

from support.places import BODY, HEAD, RIFLE, SAMPLES

ORIGINALS = {
    "md3": RIFLE,
    "mdc": HEAD,
    "mds": BODY,
    "mdm": SAMPLES / "etmain/models/players/soldier/body.mdm",
    "mdx": SAMPLES / "etmain/animations/soldier/body.mdx",
    "tag": SAMPLES / "etmain/models/rifle.tag",
}


@dataclass(frozen=True)
class Header:
    """Where a header has its fields. The last one is always the size, or the way to the next header of its chain."""

    size: int
    offsets: tuple = ()
    chains: tuple = ()  # Each is the place of a count, the place of an offset, and the header that they lead to.


MD3_SURFACE = Header(108, (88, 92, 96, 100))
MDC_SURFACE = Header(124, (92, 96, 100, 104, 108, 112, 116))
SKINNED_SURFACE = Header(176, (148, 156, 160, 168))
MDM_TAG = Header(128, (120,))
FILES = {
    "md3": Header(108, (92, 96), ((84, 100, MD3_SURFACE),)),
    "mdc": Header(112, (92, 96, 100), ((84, 104, MDC_SURFACE),)),
    "mds": Header(120, (88, 92, 112), ((100, 104, SKINNED_SURFACE),)),
    "mdm": Header(100, (), ((80, 84, SKINNED_SURFACE), (88, 92, MDM_TAG))),
    "mdx": Header(96, (80, 84)),
    "tag": Header(16),
}


def number(data, at):
    return struct.unpack_from("<i", data, at)[0]


def put(data, at, value):
    struct.pack_into("<f" if isinstance(value, float) else "<i", data, at, value)


@dataclass(eq=False)
class Section:
    kind: Header
    header: bytearray
    blocks: dict = field(default_factory=dict)  # These and the chains go by the place of their offset.
    chains: dict = field(default_factory=dict)


def take_apart(data, kind, start=0):
    """The samples are packed, so each block ends where the next one starts."""
    section = Section(kind, bytearray(data[start : start + kind.size]))
    places = [*kind.offsets, *(place for _, place, _ in kind.chains), kind.size - 4]
    order = sorted(places, key=lambda place: (number(section.header, place), place))
    for place in kind.offsets:
        end = number(section.header, order[order.index(place) + 1])
        section.blocks[place] = bytearray(data[start + number(section.header, place) : start + end])
    for count_place, place, link_kind in kind.chains:
        at = number(section.header, place)
        section.chains[place] = []
        for _ in range(number(section.header, count_place)):
            section.chains[place].append(take_apart(data, link_kind, at))
            at += number(data, at + link_kind.size - 4)
    if kind is FILES["tag"]:
        section.header += data[kind.size :]
    return section


def surfaces_of(file):
    return next(iter(file.chains.values()), [])


def put_together(file, chance, ways):
    """Lays every header and block out again, in each of the `ways` named."""
    sections = [file, *(link for chain in file.chains.values() for link in chain)]
    pieces = [(section, place) for section in sections for place in (None, *section.blocks)][1:]
    if "shuffled" in ways:
        chance.shuffle(pieces)
    data, starts, known = bytearray(file.header), {(file, None): 0}, {}
    for section, place in pieces:
        content = bytes(section.header if place is None else section.blocks[place])
        if "gaps" in ways and chance.random() < 0.6:
            data += chance.randbytes(4 * chance.randint(1, 20))
        if "shared" in ways and place is not None and content in known:
            starts[section, place] = known[content]
            continue
        starts[section, place] = known[content] = len(data)
        data += content
    for section in sections:
        start = starts[section, None]
        for place, block in section.blocks.items():
            is_zeroed = "zero offsets" in ways and not block
            put(data, start + place, 0 if is_zeroed else starts[section, place] - start)
        if section.kind is SKINNED_SURFACE:
            put(data, start + 140, -start)
    for place, chain in file.chains.items():
        links = [starts[link, None] for link in chain]
        put(data, place, links[0] if links else 0)
        for link, start, following in zip(chain, links, [*links[1:], len(data)], strict=False):
            put(data, start + link.kind.size - 4, following - start)
        if chain and "wrong last size" in ways:
            put(data, links[-1] + chain[-1].kind.size - 4, chance.choice([0, -4, 12, 1 << 30]))
    if "padded" in ways:
        data += chance.randbytes(chance.randint(1, 70))
    put(data, file.kind.size - 4, len(data) + ("long end" in ways))
    if "trailing" in ways:
        data += chance.randbytes(chance.choice([1, 2, 176]))
    return bytes(data)


def _add_surface(file, surface, count_place):
    surfaces_of(file).append(surface)
    put(file.header, count_place, len(surfaces_of(file)))


def twin_surfaces(file, chance):
    """Their blocks are equal, so they can be shared."""
    first = surfaces_of(file)[0]
    for _ in range(3):
        _add_surface(file, Section(first.kind, bytearray(first.header), dict(first.blocks)), file.kind.chains[0][0])


def empty_surface(file, chance):
    first = surfaces_of(file)[0]
    header = first.header[:4] + b"empty".ljust(first.kind.size - 4, b"\0")
    blocks = {place: bytearray() for place in first.blocks}
    if first.kind is MDC_SURFACE:  # The game reads the frame tables even of an empty surface.
        blocks[112] = blocks[116] = bytearray(len(first.blocks[112]))
    _add_surface(file, Section(first.kind, header, blocks), file.kind.chains[0][0])


def unused_shader_slot(file, chance):
    put(chance.choice(surfaces_of(file)).header, 76 if file.kind is FILES["md3"] else 80, chance.choice([0, -1]))


def wrong_surface_frame_count(file, chance):
    """An MD3 counts its frames here, and an MDC its base frames. The game needs neither."""
    put(chance.choice(surfaces_of(file)).header, 72 if file.kind is FILES["md3"] else 76, chance.choice([0, -1]))


def too_few_compressed_frames(file, chance):
    for surface in surfaces_of(file):
        put(surface.header, 72, min(number(surface.header, 72), 1))


def junk_after_names(file, chance):
    for header, start in [(file.header, 8), *((surface.header, 4) for surface in surfaces_of(file))]:
        header[start + 56 : start + 64] = chance.randbytes(8)


def nonfinite_tag(file, chance):
    value = chance.choice([float("nan"), float("inf"), -float("inf"), 1e30])
    if file.kind is FILES["mdm"]:
        put(chance.choice(file.chains[92]).header, chance.choice([64, 80, 104, 112]), value)
    elif file.kind is FILES["tag"]:
        put(file.header, 16 + 64 + 4 * chance.randrange(12), value)
    else:
        tags = file.blocks[96]
        put(tags, 112 * chance.randrange(len(tags) // 112) + 64 + 4 * chance.randrange(12), value)


def tags_differ_by_frame(file, chance):
    """The second frame lists its tags in another order, and the third has another name for one."""
    tags = file.blocks[96]
    tags[224:448] = tags[336:448] + tags[224:336]
    tags[448:454] = b"other\0"


def nonfinite_bounds(file, chance):
    put(file.blocks[file.kind.offsets[0]], 4 * chance.randrange(9), float("nan"))


def nonfinite_uv(file, chance):
    surface = chance.choice(surfaces_of(file))
    place, at = {MD3_SURFACE: (96, 0), MDC_SURFACE: (100, 0), SKINNED_SURFACE: (148, 12)}[surface.kind]
    surface.blocks[place] = bytearray(surface.blocks[place])
    put(surface.blocks[place], at, float("nan"))


def nonfinite_weight(file, chance):
    first_weight = 32 if file.kind is FILES["mds"] else 24
    put(surfaces_of(file)[0].blocks[148], first_weight + chance.choice([4, 8]), float("nan"))


def no_torso_parent(file, chance):
    put(file.header, 96 if file.kind is FILES["mds"] else 88, -1)


def junk_collapse_map(file, chance):
    collapse_map = chance.choice(surfaces_of(file)).blocks[160]
    put(collapse_map, len(collapse_map) - 4, -1)


def negative_tag_count(file, chance):
    put(file.header, 108 if file.kind is FILES["mds"] else 80, -1)


MESHES = ("md3", "mdc", "mds", "mdm")
CONTENTS = {
    twin_surfaces: MESHES,
    unused_shader_slot: ("md3", "mdc"),
    wrong_surface_frame_count: ("md3", "mdc"),
    too_few_compressed_frames: ("mdc",),
    junk_after_names: (*MESHES, "mdx"),
    nonfinite_tag: ("md3", "mdm", "tag"),
    tags_differ_by_frame: ("md3",),
    nonfinite_bounds: ("md3", "mdc", "mds", "mdx"),
    nonfinite_uv: MESHES,
    nonfinite_weight: ("mds", "mdm"),
    no_torso_parent: ("mds", "mdx"),
    junk_collapse_map: ("mds", "mdm"),
    negative_tag_count: ("md3", "mdc", "mds"),
    empty_surface: MESHES,
}
LAYOUTS = ("gaps", "shuffled", "shared", "zero offsets", "wrong last size", "padded", "long end", "trailing")


def laid_out(file_format, ways, changes=(), seed=0):
    chance = random.Random(seed)
    file = take_apart(ORIGINALS[file_format].read_bytes(), FILES[file_format])
    for change in changes:
        change(file, chance)
    return put_together(file, chance, ways)


def odd_file(file_format, seed):
    """The bytes of one variant, and what is odd about it."""
    chance = random.Random(f"{file_format} {seed}")
    changes = [change for change, formats in CONTENTS.items() if file_format in formats and chance.random() < 0.25]
    ways = [way for way in LAYOUTS if chance.random() < 0.35]
    return laid_out(file_format, ways, changes, seed), [*ways, *(change.__name__ for change in changes)]
