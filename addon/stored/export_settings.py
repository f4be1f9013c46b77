"""The export options, which the dialog shows and a model's collection remembers."""

from bpy.props import BoolProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ..compat import RELATIVE_PATH
from ..ffi import library
from ..ffi.model import Engine, engines

Choice = tuple[str, str, str, int]


def _engine_choices() -> tuple[Choice, ...]:
    """The add-on can be enabled without its library. The first import or export then says what is wrong."""
    try:
        known = engines()
    except library.ModelError:
        known = [Engine("", "Any", "")]
    library.unload()
    return tuple(
        (engine.name.upper().replace("-", "_") or "ANY", engine.label, engine.description, number)
        for number, engine in enumerate(known)
    )


ENGINES = _engine_choices()
FORMATS: tuple[Choice, ...] = (
    ("AUTO", "By Extension", "Use the format that the file name ends in", 0),
    ("MD3", "MD3", "Vertex animation, for every engine", 1),
    ("MDC", "MDC", "Compressed vertex animation, for RTCW and ET", 2),
    ("MDS", "MDS", "A mesh and its skeleton, for RTCW", 3),
    ("MDM", "MDM", "A mesh for an MDX skeleton, for ET", 4),
    ("MDX", "MDX", "A skeleton and its animation, for ET", 5),
    ("TAG", "TAG", "Tags alone, for ET's server", 6),
)
MDC_MODES: tuple[Choice, ...] = (
    ("AUTO", "As Imported", "Frames that came from an MDC stay as they are, and all others are Standard", 0),
    ("STANDARD", "Standard", "Every tool can read it", 1),
    ("COMPACT", "Compact", "The smallest file. Every engine can read it, but the older RtCW/ET add-on cannot", 2),
    ("EXACT", "Exact", "No compression. Positions and normals are as precise as in an MD3", 3),
)
_SCOPES: tuple[Choice, ...] = (
    ("COLLECTION", "Active Collection", "Everything in the active collection, hidden or not", 0),
    ("SELECTED", "Selection", "The selected objects", 1),
    ("VISIBLE", "Visible Objects", "Everything that the viewport shows", 2),
)
_RANGES: tuple[Choice, ...] = (
    (
        "AUTO",
        "Model's Range",
        "The model's own range. Without one, the scene's range, or one frame if nothing moves",
        0,
    ),
    ("SCENE", "Scene's Range", "Every frame of the scene", 1),
    ("CUSTOM", "Custom Range", "The frames that you enter below", 2),
)
_AXES = tuple((axis, axis, "", number) for number, axis in enumerate(("X", "Y", "Z", "-X", "-Y", "-Z")))


def command_word(identifier: str) -> str:
    """Turns RTCW_SP into rtcw-sp, as the command and the library spell it. They have no word for the default."""
    return "" if identifier in {"AUTO", "ANY"} else identifier.lower().replace("_", "-")


def _either_spelling(choices: tuple[Choice, ...]) -> tuple[Choice, ...]:
    return (*choices, *((command_word(word), name, text, number) for word, name, text, number in choices[1:]))


class ExportSettings:
    filepath: StringProperty(subtype="FILE_PATH", options={"HIDDEN", "SKIP_PRESET", *RELATIVE_PATH})
    format: EnumProperty(name="Format", items=_either_spelling(FORMATS))
    engine: EnumProperty(name="Engine", items=_either_spelling(ENGINES))
    mdc_mode: EnumProperty(name="Compression", items=_either_spelling(MDC_MODES))
    write_mdx: BoolProperty(
        name="Write MDX Too", description="Write the skeleton as an MDX file beside the MDM", default=True
    )
    scope: EnumProperty(name="Include", items=_SCOPES)
    in_tag_space: BoolProperty(
        name="Relative to Tag",
        description="Write the objects in the space of the tag that they are parented to, if that is not exported",
    )
    frames: EnumProperty(name="Frames", items=_RANGES)
    frame_start: IntProperty(name="First", description="The first frame of a custom range")
    frame_end: IntProperty(name="Last", description="The last frame of a custom range")
    scale: FloatProperty(
        name="Scale", description="How many game units one Blender unit becomes", default=1, min=1e-4, max=1e4
    )
    axis_forward: EnumProperty(
        name="Forward", description="The direction that the model faces in the scene", items=_AXES
    )
    axis_up: EnumProperty(name="Up", description="The direction that is up in the scene", items=_AXES, default="Z")


def copy_settings(source: ExportSettings, target: ExportSettings) -> None:
    for name in ExportSettings.__annotations__:
        setattr(target, name, getattr(source, name))
