"""The skeletal characters that tests run on: the samples', and the corpus's where there is one."""

from ffi.model import Model

from support.places import BODY, SAMPLES, corpus

RTCW = ["sample", "director", "doc", "multi"]
ENEMY_TERRITORY = ["sample-et", "soldier-et"]


def files(name):
    """The MDS alone, or the MDM and its MDX."""
    if name == "sample":
        return [BODY]
    if name == "sample-et":
        return [SAMPLES / "etmain/models/players/soldier/body.mdm", SAMPLES / "etmain/animations/soldier/body.mdx"]
    if name == "soldier-et":
        game = corpus("et/etmain")
        return [game / "models/players/temperate/allied/soldier/body.mdm", game / "animations/human/base/body.mdx"]
    return [corpus(f"rtcw/main/models/players/{name}/body.mds")]


def posed(mesh, skeleton=None):
    model = Model.load(mesh)
    if skeleton:
        with Model.load(skeleton) as mdx:
            model.set_skeleton(mdx)
    return model
