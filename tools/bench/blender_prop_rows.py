"""Importing many small models at once, with their textures, against the bare calls that any add-on must make."""

import zipfile
from itertools import cycle

import bpy
import numpy as np
from harness import compare, row
from support.blender import addon, empty_scene
from support.places import made_once, openarena

PROP_COUNT = 200
FOLDER = "baseoa/models/props"


def fill_game(place):
    """The props are OpenArena's still models, loose in a game that has all of its archives."""
    (place / FOLDER).mkdir(parents=True)
    models = []
    for path in sorted(openarena().glob("*.pk3")):
        (place / "baseoa" / path.name).symlink_to(path)
        with zipfile.ZipFile(path) as archive:
            models += (archive.read(name) for name in archive.namelist() if name.endswith(".md3"))
    still = [data for data in models if int.from_bytes(data[76:80], "little") == 1]
    for number, data in zip(range(PROP_COUNT), cycle(still)):
        (place / FOLDER / f"prop{number:03}.md3").write_bytes(data)


def nodes_of(material):
    """Returns each node's type and image, and each link as two pairs of a node's number and a socket's name."""
    tree = material.node_tree
    nodes = list(tree.nodes) if tree and any(node.type == "TEX_IMAGE" for node in tree.nodes) else []
    images = [getattr(node, "image", None) for node in nodes]
    described = [
        (node.bl_idname, image and (image.name, image.packed_file.data))
        for node, image in zip(nodes, images, strict=True)
    ]
    ends = (
        (((link.from_node, link.from_socket), (link.to_node, link.to_socket)) for link in tree.links) if nodes else ()
    )
    return described, [[(nodes.index(node), socket.name) for node, socket in pair] for pair in ends]


def read_prop(file):
    """Returns an imported prop's number of tags, and for each surface its mesh, its material's name and its nodes."""
    items = (item for item in bpy.data.collections[file.stem].objects if item.type == "MESH")
    materials = [item.material_slots[0].material for item in items]
    with addon("ffi.model").Model.load(file) as model, addon("ffi.editing").Import(model, False) as source:
        surfaces = [(source.mesh(index), each.name, nodes_of(each)) for index, each in enumerate(materials)]
        return len(model.tag_names), surfaces


def bare_mesh(rest):
    mesh = bpy.data.meshes.new("surface")
    corner_count = len(rest.corner_vertices)
    mesh.vertices.add(len(rest.positions))
    mesh.loops.add(corner_count)
    mesh.polygons.add(corner_count // 3)
    mesh.vertices.foreach_set("co", rest.positions.ravel())
    mesh.loops.foreach_set("vertex_index", rest.corner_vertices)
    mesh.polygons.foreach_set("loop_start", np.arange(0, corner_count, 3, dtype=np.uint32))
    mesh.update(calc_edges=True)
    mesh.uv_layers.new(do_init=False).uv.foreach_set("vector", rest.corner_uvs.ravel())
    mesh.normals_split_custom_set(rest.corner_normals.tolist())
    return mesh


def bare_image(path, data):
    image = bpy.data.images.new(path, 1, 1)
    image.pack(data=data, data_len=len(data))
    image.source = "FILE"
    assert image.size[0]  # This decodes it, as showing it would.
    return image


def bare_material(nodes, links, images):
    material = bpy.data.materials.new("material")
    material.use_backface_culling = True
    if not nodes:
        return material
    tree = addon("compat").node_tree(material)
    tree.nodes.clear()
    made = [tree.nodes.new(kind) for kind, _ in nodes]
    for number, (node, (_, image)) in enumerate(zip(made, nodes, strict=True)):
        node.location.x = 300 * number
        if node.type == "BSDF_PRINCIPLED":
            node.inputs["Roughness"].default_value = 1
            node.inputs["Specular IOR Level"].default_value = 0
        if image:
            node.image = images[image[0]] = images.get(image[0]) or bare_image(*image)
    for (start, output), (end, socket) in links:
        tree.links.new(made[start].outputs[output], made[end].inputs[socket])
    return material


def bare_props(props):
    images, materials = {}, {}
    for tag_count, surfaces in props:
        collection = bpy.data.collections.new("prop")
        for rest, name, nodes in surfaces:
            if name not in materials:
                materials[name] = bare_material(*nodes, images)
            mesh = bare_mesh(rest)
            mesh.materials.append(materials[name])
            collection.objects.link(bpy.data.objects.new("surface", mesh))
        for _ in range(tag_count):
            collection.objects.link(bpy.data.objects.new("tag", None))
        bpy.context.scene.collection.children.link(collection)
    bpy.context.view_layer.update()  # Blender does this after any operator.


@row("Import 200 props in Blender", "their meshes, materials and images with bare `bpy` calls", target=2)
def import_props():
    folder = made_once("bench-props", fill_game) / FOLDER
    files = sorted(folder.iterdir())

    def import_all():
        bpy.ops.import_scene.wolfmodel(directory=str(folder), files=[{"name": file.name} for file in files])

    empty_scene()
    import_all()
    props = list(map(read_prop, files))
    return compare(import_all, lambda: bare_props(props), repeats=3, before=empty_scene)
