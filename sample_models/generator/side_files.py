"""The text files that tie a character together."""

from collections.abc import Mapping

from .head import JAW_OPENINGS
from .motion import Clip

SCRIPT = """\
// Which clip plays in which state.
DEFINES

ANIMATIONS

STATE COMBAT
{
	idle
	{
		default
		{
			both idle
		}
	}
	walk
	{
		default
		{
			both walk
		}
	}
}

EVENTS
"""

RTCW_SHADERS = """\
// The helmet's net: cut out by its alpha, and seen from both sides.
models/players/soldier/acc/net
{
	cull none
	{
		map models/players/soldier/acc/net.tga
		alphaFunc GE128
		depthWrite
		rgbGen lightingDiffuse
	}
}

// A shader whose name is not that of its image.
models/weapons2/rifle/wood_and_steel
{
	{
		map models/weapons2/rifle/rifle.tga
		rgbGen lightingDiffuse
	}
}
"""

ET_SHADERS = """\
// The helmet's net: cut out by its alpha, and seen from both sides.
models/players/soldier/acc/net
{
	implicitMask -
}
"""

CHARACTER = """\
characterDef
{
	mesh		"models/players/soldier/body.mdm"
	skin		"default"

	animationGroup	"animations/soldier.anim"
	animationScript	"animations/soldier.script"

	hudhead		"models/players/soldier/head.md3"
	hudheadskin	"models/players/soldier/head_default.skin"
	hudheadanims	"animations/soldier/head.anim"
}
"""


def skin(shaders: Mapping[str, str], **attached: str) -> str:
    lines = [f'md3_{key}, "{model}"\n' for key, model in attached.items()]
    return "".join(lines + [f"{surface},{shader}\n" for surface, shader in shaders.items()])


def clip_rows(*clips: Clip, ending: str = "") -> str:
    rows, first = "", 0
    for clip in clips:
        rows += f"{clip.name}\t{first}\t{clip.length}\t{clip.length}\t{clip.fps}\t{clip.move_speed}{ending}\n"
        first += clip.length
    return rows


def wolfanim(*clips: Clip) -> str:
    heading = "// name\tfirst\tlength\tlooping\tfps\tmove speed"
    return f"VERSION 2\nSKELETAL\n\nSTARTANIMS\n{heading}\n{clip_rows(*clips)}ENDANIMS\n"


def et_rows(*clips: Clip) -> str:
    return clip_rows(*clips, ending="\t0\t0")


def aninc(*clips: Clip) -> str:
    return "// name\tfirst\tlength\tlooping\tfps\tmove speed\ttransition\treversed\n" + et_rows(*clips)


def animation_group(wave: Clip) -> str:
    return f"""\
animgroup
{{
	animfile "animations/soldier/body.mdx"
	{{
		#include "animations/soldier/body.aninc"
	}}
	animfile "animations/soldier/wave.mdx"
	{{
		{et_rows(wave).strip()}
	}}
}}
"""


def head_clips() -> str:
    """The game wants 16 rows. The first holds still, and he talks through the rest."""
    names = [f"IDLE{n}" for n in range(2, 9)] + [f"DAMAGED_IDLE{n}" for n in range(1, 4)]
    names += ["LEFT", "RIGHT", "ATTACK", "ATTACK_END", "PAIN"]
    rows = "".join(f"0\t{len(JAW_OPENINGS)}\t12\t0\t// HD_{name}\n" for name in names)
    return "// first\tlength\tfps\tlooping\n0\t1\t12\t1\t// HD_IDLE1\n" + rows
