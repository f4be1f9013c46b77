"""Twice the bones may cost three times the time."""

from harness import compare, row
from support.blender import empty_scene
from support.scene import add_armature


def weigher(count):
    """Returns an action that works out the default torso weights of a chain of this many spine bones."""
    names = [f"spine{number}" for number in range(count)]
    parents = [None, *names]
    chain = {name: ((0, 0, number), (0, 0, number + 1), parents[number]) for number, name in enumerate(names)}
    bone = add_armature("chain", chain).data.bones[-1]
    return lambda: bone.wolfmodel_torso_weight


@row("Default torso weights of 240 spine bones", "120 bones", target=3)
def torso_weights():
    empty_scene()
    return compare(weigher(240), weigher(120))
