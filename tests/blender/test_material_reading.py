"""A material is read by following its links, whatever the order of its nodes."""

import bpy
import pytest
from support.materials import BLUE, add_node, feed, md3_shaders, new_image, new_material, node_of, notes, texture
from support.scene import add, export_model

FACTOR, A, B, RESULT = 0, 6, 7, 2  # These are the Mix node's sockets for colours.


def mix(material, factor, first, second, **settings):
    return add_node(material, "Mix", {FACTOR: factor, A: first, B: second}, data_type="RGBA", **settings)


def group_of(material, fill, inputs=None):
    """`fill` is given the group and its input, and returns its output."""
    tree = bpy.data.node_groups.new("group", "ShaderNodeTree")
    tree.interface.new_socket("Out", in_out="OUTPUT", socket_type="NodeSocketColor")
    tree.interface.new_socket("In", in_out="INPUT", socket_type="NodeSocketColor")
    add_node(tree, "NodeGroupOutput", {0: fill(tree, add_node(tree, "NodeGroupInput").outputs[0])})
    return add_node(material, "Group", inputs, node_tree=tree)


def old_node_left_behind(material, wanted, _other):
    feed(material, wanted)


def roughness_and_normal_maps(material, wanted, other):
    feed(material, other, "Roughness")
    feed(material, add_node(material, "NormalMap", {"Color": other}).outputs[0], "Normal")
    feed(material, wanted)


def reroutes(material, wanted, _other):
    for _ in range(3):
        wanted = add_node(material, "NodeReroute", {0: wanted}).outputs[0]
    feed(material, wanted)


def image_in_nested_groups(material, wanted, other):
    def inner(tree, _given):
        return texture(tree, wanted.node.image)

    feed(material, group_of(material, lambda tree, _: group_of(tree, inner).outputs[0], {0: other}).outputs[0])


def one_group_used_twice(material, wanted, other):
    first = group_of(material, lambda _tree, given: given, {0: other})
    second = add_node(material, "Group", {0: wanted}, node_tree=first.node_tree)
    feed(material, mix(material, 1, first.outputs[0], second.outputs[0]).outputs[RESULT])


def muted_mix(material, wanted, other):
    feed(material, mix(material, 1, wanted, other, mute=True).outputs[RESULT])


def muted_group(material, wanted, other):
    group = group_of(material, lambda tree, _: texture(tree, other.node.image), {0: wanted})
    group.mute = True
    feed(material, group.outputs[0])


def muted_link_to_a_factor(material, wanted, other):
    node = mix(material, 1, other, wanted)
    material.node_tree.links.new(other, node.inputs[FACTOR]).is_muted = True
    feed(material, node.outputs[RESULT])


def factor_from_a_value_node(material, wanted, other):
    value = add_node(material, "Value").outputs[0]
    value.default_value = 1
    feed(material, add_node(material, "MixRGB", {0: value, 1: other, 2: wanted}).outputs[0])


def colour_nodes_that_change_nothing(material, wanted, _other):
    wanted = add_node(material, "HueSaturation", {"Color": wanted}).outputs[0]
    wanted = add_node(material, "BrightContrast", {0: wanted}).outputs[0]
    wanted = add_node(material, "Gamma", {0: wanted}).outputs[0]
    wanted = add_node(material, "Invert", {0: 0, "Color": wanted}).outputs[0]
    feed(material, mix(material, 1, wanted, (1, 1, 1, 1), blend_type="MULTIPLY").outputs[RESULT])


def mapping_that_moves_nothing(material, wanted, _other):
    mapping = add_node(material, "Mapping", {"Vector": add_node(material, "TexCoord").outputs["UV"]})
    material.node_tree.links.new(mapping.outputs[0], wanted.node.inputs["Vector"])
    feed(material, wanted)


def second_output_made_active(material, wanted, other):
    feed(material, other)
    add_node(material, "OutputMaterial", {"Surface": wanted}).is_active_output = True


def output_for_cycles_only(material, wanted, other):
    node_of(material, "OUTPUT_MATERIAL").target = "EEVEE"
    add_node(material, "OutputMaterial", {"Surface": other}, target="CYCLES").is_active_output = True
    feed(material, wanted)


def mix_of_shaders(material, wanted, other):
    first, second = (add_node(material, "BsdfDiffuse", {"Color": each}).outputs[0] for each in (other, wanted))
    both = add_node(material, "MixShader", {0: 1, 1: first, 2: second})
    material.node_tree.links.new(both.outputs[0], node_of(material, "OUTPUT_MATERIAL").inputs[0])


def glow_on_black(material, wanted, _other):
    inputs = node_of(material, "BSDF_PRINCIPLED").inputs
    inputs["Base Color"].default_value = (0, 0, 0, 1)
    inputs["Emission Strength"].default_value = 1
    feed(material, wanted, "Emission Color")


def mostly_one_image(material, wanted, other):
    feed(material, mix(material, 0.8, other, wanted, label="Blend").outputs[RESULT])
    return 'the node "Blend"'


def multiplied_by_shadows(material, wanted, other):
    feed(material, mix(material, 1, wanted, other, blend_type="MULTIPLY", label="Shadows").outputs[RESULT])
    return 'the node "Shadows"'


def hue_turned(material, wanted, _other):
    feed(material, add_node(material, "HueSaturation", {"Hue": 0.2, "Color": wanted}).outputs[0])
    return 'the node "Hue/Saturation/Value"'


def many_paths_to_one_image(material, wanted, _other):
    for _ in range(40):
        wanted = mix(material, 0.5, wanted, wanted, blend_type="OVERLAY", label="Overlay").outputs[RESULT]
    feed(material, wanted)
    return 'the node "Overlay"'


def tiled_by_a_mapping_node(material, wanted, other):
    mapping_that_moves_nothing(material, wanted, other)
    node_of(material, "MAPPING").inputs["Scale"].default_value = (4, 4, 1)
    return "edit the UVs instead"


def another_uv_map(material, wanted, _other):
    bpy.context.object.data.uv_layers.new(name="Second")
    material.node_tree.links.new(add_node(material, "UVMap", uv_map="Second").outputs[0], wanted.node.inputs[0])
    feed(material, wanted)
    return 'the UV map "Second"'


def cut_out_by_alpha(material, wanted, _other):
    feed(material, wanted)
    feed(material, wanted.node.outputs["Alpha"], "Alpha")
    return "is see-through, but the game draws"


def painted_and_not_saved(material, wanted, _other):
    wanted.node.image.pixels[0] = 0.5
    feed(material, wanted)
    return "not saved"


@pytest.fixture
def exported(tmp_path):
    """Returns the shader that a cube gets, once `build` has linked up two images."""

    def export(build, order=("other", "wanted")):
        material = add().active_material = new_material()
        files = {"wanted": new_image(tmp_path / "main/models/wanted.tga")}
        files["other"] = new_image(tmp_path / "main/models/other.tga", BLUE)
        outputs = {name: texture(material, files[name]) for name in order}
        warning = build(material, outputs["wanted"], outputs["other"])
        return md3_shaders(export_model(tmp_path / "cube.md3").read_bytes())[b"Cube"], warning

    return export


@pytest.mark.parametrize("order", [("other", "wanted"), ("wanted", "other")], ids="-".join)
@pytest.mark.parametrize(
    "build",
    [
        old_node_left_behind,
        roughness_and_normal_maps,
        reroutes,
        image_in_nested_groups,
        one_group_used_twice,
        muted_mix,
        muted_group,
        muted_link_to_a_factor,
        factor_from_a_value_node,
        colour_nodes_that_change_nothing,
        mapping_that_moves_nothing,
        second_output_made_active,
        output_for_cycles_only,
        mix_of_shaders,
        glow_on_black,
    ],
)
def test_the_image_that_feeds_the_colour_is_exported(exported, build, order):
    assert exported(build, order)[0] == b"models/wanted.tga"
    assert notes() == []


@pytest.mark.parametrize(
    "build",
    [
        mostly_one_image,
        multiplied_by_shadows,
        hue_turned,
        many_paths_to_one_image,
        tiled_by_a_mapping_node,
        another_uv_map,
        cut_out_by_alpha,
        painted_and_not_saved,
    ],
)
def test_what_the_game_cannot_draw_is_named_and_the_main_image_is_exported(exported, build):
    shader, warning = exported(build)
    (note,) = notes()
    assert shader == b"models/wanted.tga"
    assert warning in note


@pytest.mark.parametrize("muted", ["link", "node"])
def test_a_muted_image_is_not_exported(exported, muted):
    def build(material, wanted, _other):
        feed(material, wanted).is_muted = muted == "link"
        wanted.node.mute = muted == "node"

    assert exported(build)[0] == b"Paint"
    assert "Paint has no image" in notes()[0]


def test_a_loop_of_links_is_not_followed_for_ever(exported):
    def build(material, wanted, _other):
        first = mix(material, 0.5, wanted, wanted)
        second = mix(material, 0.5, first.outputs[RESULT], wanted)
        material.node_tree.links.new(second.outputs[RESULT], first.inputs[A])
        feed(material, second.outputs[RESULT])

    assert exported(build)[0] == b"models/wanted.tga"
