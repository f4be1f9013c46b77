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


def read_props(files):
    """Returns each prop's number of tags and its surfaces. A surface is a mesh, a shader, and an image or None."""
    props = []
    with addon("ffi.game").Game.open(file=files[0]) as game:
        for file in files:
            with addon("ffi.model").Model.load(file) as model, addon("ffi.editing").Import(model, False) as source:
                meshes = map(source.mesh, range(len(model.shaders)))
                images = (game.material(shader).image if shader else None for shader in model.shaders)
                images = [image and (image, game.read(image)) for image in images]
                props.append((len(model.tag_names), list(zip(meshes, model.shaders, images, strict=True))))
    return props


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


def bare_material(image):
    material = bpy.data.materials.new("material")
    if image:
        tree = addon("compat").node_tree(material)
        texture = tree.nodes.new("ShaderNodeTexImage")
        texture.image = image
        tree.links.new(texture.outputs[0], tree.nodes["Principled BSDF"].inputs[0])
    return material


def bare_props(props):
    images = {None: None}
    for tag_count, surfaces in props:
        collection = bpy.data.collections.new("prop")
        materials = {}
        for rest, shader, image in surfaces:
            if image not in images:
                images[image] = bare_image(*image)
            if shader not in materials:
                materials[shader] = bare_material(images[image])
            mesh = bare_mesh(rest)
            mesh.materials.append(materials[shader])
            collection.objects.link(bpy.data.objects.new("surface", mesh))
        for _ in range(tag_count):
            collection.objects.link(bpy.data.objects.new("tag", None))
        bpy.context.scene.collection.children.link(collection)
    bpy.context.view_layer.update()  # Blender does this after any operator.


@row("Import 200 props in Blender", "their meshes, materials and images with bare `bpy` calls", target=2)
def import_props():
    folder = made_once("bench-props", fill_game) / FOLDER
    files = sorted(folder.iterdir())
    props = read_props(files)

    def import_all():
        bpy.ops.import_scene.wolfmodel(directory=str(folder), files=[{"name": file.name} for file in files])

    return compare(import_all, lambda: bare_props(props), repeats=3, before=empty_scene)
