"""The export options, which the dialog shows and a model's collection remembers."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..compat import RELATIVE_PATH

Choice = tuple[str, str, str, int]

FORMATS: tuple[Choice, ...] = (
    ("AUTO", "By Extension", "The format that the file name ends in", 0),
    ("MD3", "MD3", "Vertex animation, for every engine", 1),
    ("MDC", "MDC", "Compressed vertex animation, for RTCW and ET", 2),
    ("MDS", "MDS", "A mesh and its skeleton, for RTCW", 3),
    ("MDM", "MDM", "A mesh for an MDX skeleton, for ET", 4),
    ("MDX", "MDX", "A skeleton and its animation, for ET", 5),
    ("TAG", "TAG", "Tags alone, for ET's server", 6),
)
ENGINES: tuple[Choice, ...] = (
    ("ANY", "Any", "Split new geometry to fit every engine; imported surfaces stay whole", 0),
    ("Q3", "Quake 3", "Quake 3 and ioquake3", 1),
    ("RTCW_SP", "RTCW SP", "Return to Castle Wolfenstein, single player", 2),
    ("RTCW_MP", "RTCW MP", "Return to Castle Wolfenstein, multiplayer, and iortcw", 3),
    ("ET", "ET", "Enemy Territory", 4),
    ("ETLEGACY", "ET: Legacy", "ET: Legacy, which draws large surfaces whole", 5),
)
MDC_MODES: tuple[Choice, ...] = (
    ("AUTO", "As Imported", "Frames that came from an MDC stay as they are; the rest are Standard", 0),
    ("STANDARD", "Standard", "Every tool reads it", 1),
    ("COMPACT", "Compact", "The smallest file. Every engine reads it; the older RtCW/ET add-on does not", 2),
    ("EXACT", "Exact", "No compression: the positions and normals of an MD3", 3),
)
_SCOPES: tuple[Choice, ...] = (
    ("COLLECTION", "Active Collection", "Everything in the active collection, hidden or not", 0),
    ("SELECTED", "Selection", "The selected objects", 1),
    ("VISIBLE", "Visible Objects", "Everything that the viewport shows", 2),
)
_RANGES: tuple[Choice, ...] = (
    ("AUTO", "Model's Range", "The range that the model remembers; else the scene's, or one frame if nothing moves", 0),
    ("SCENE", "Scene's Range", "Every frame of the scene", 1),
    ("CUSTOM", "Custom Range", "The frames named below", 2),
)
_AXES = tuple((axis, axis, "", number) for number, axis in enumerate(("X", "Y", "Z", "-X", "-Y", "-Z")))


def command_word(identifier: str) -> str:
    """RTCW_SP is rtcw-sp to the command and the library, and they have no word for the default."""
    return "" if identifier in {"AUTO", "ANY"} else identifier.lower().replace("_", "-")


def _either_spelling(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    return (*choices, *((command_word(word), name, text, number) for word, name, text, number in choices[1:]))


class ExportSettings:
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_PRESET", *RELATIVE_PATH})
    format: EnumProperty(name="Format", items=_either_spelling(FORMATS))
    engine: EnumProperty(name="Engine", items=_either_spelling(ENGINES))
    mdc_mode: EnumProperty(name="Compression", items=_either_spelling(MDC_MODES))
    write_mdx: BoolProperty(name="Write MDX Too", description="Write the skeleton beside the MDM", default=True)
    scope: EnumProperty(name="Include", items=_SCOPES)
    frames: EnumProperty(name="Frames", items=_RANGES)
    frame_start: IntProperty(name="First", description="The first frame of a custom range")
    frame_end: IntProperty(name="Last", description="The last frame of a custom range")
    scale: FloatProperty(name="Scale", description="Game units for each Blender unit", default=1, min=1e-4, max=1e4)
    axis_forward: EnumProperty(name="Forward", description="The way the model faces in the scene", items=_AXES)
    axis_up: EnumProperty(name="Up", description="The way that is up in the scene", items=_AXES, default="Z")


def copy_settings(source: ExportSettings, target: ExportSettings) -> None:
    for name in ExportSettings.__annotations__:
        setattr(target, name, getattr(source, name))
