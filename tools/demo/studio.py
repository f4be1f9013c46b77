"""One room, light and camera, set up twice: in Blender, and in Return to Castle Wolfenstein."""

import math

import bpy
import numpy as np
from judge import games, studio_map
from mathutils import Color

GROUND = -24  # The floor is this far from a player's origin.
BACKDROP = (0.80, 0.82, 0.86)
TILES = ((0.66, 0.68, 0.73), (0.74, 0.76, 0.80))
TILE_REPEATS = 24  # Each repeat across the floor is two tiles wide.
LIGHT_BEARING = 246  # This is in 256ths of a turn, as a map stores it.

# The game's third-person camera circles the player at the height of his helmet, and looks almost level.
CAMERA_ANGLE = 148
CAMERA_RANGE = 220
FIELD_OF_VIEW = 42
SCREEN = 2048
# He is therefore in the lower half of the screen, and this part of it is kept.
ROWS = slice(900, 2000)
COLUMNS = slice(524, 1524)
SHRINK = 2  # Both pictures are made at this multiple of their size, because the game does not smooth edges.

SHADERS = f"""
textures/studio/wall
{{
    cull none
    {{
        map $whiteimage
        rgbGen const ( {" ".join(map(str, BACKDROP))} )
    }}
}}
textures/studio/floor
{{
    cull none
    {{
        map textures/studio/tiles.png
        tcMod scale {TILE_REPEATS} {TILE_REPEATS}
    }}
    {{
        map textures/studio/haze.png
        blendFunc blend
    }}
}}
markShadowFoot
{{
    polygonOffset
    {{
        clampMap textures/studio/shadow.png
        blendFunc blend
    }}
}}
markShadowTorso
{{
    polygonOffset
    {{
        clampMap textures/studio/shadow.png
        blendFunc blend
    }}
}}
"""


def save_picture(path, pixels):
    """Saves (rows, columns, 3 or 4) values from 0 to 1, top row first, as a PNG file."""
    rows, columns, channels = pixels.shape
    rgba = np.ones((rows, columns, 4), np.float32)
    rgba[..., :channels] = pixels[::-1]
    image = bpy.data.images.new(path.name, columns, rows, alpha=channels == 4)
    image.pixels.foreach_set(rgba.ravel())
    image.file_format = "PNG"
    path.parent.mkdir(parents=True, exist_ok=True)
    image.save(filepath=str(path))
    bpy.data.images.remove(image)


def _load_picture(path):
    image = bpy.data.images.load(str(path))
    columns, rows = image.size
    return np.array(image.pixels).reshape(rows, columns, 4)[::-1]


def _disc(colour, inner, outer):
    """Returns a square of one colour, whose alpha rises smoothly from 0 at radius `inner` to 1 at radius `outer`."""
    across = np.linspace(-1, 1, 256)
    ramp = np.clip((np.hypot(across, across[:, None]) - inner) / (outer - inner), 0, 1)
    alpha = ramp * ramp * (3 - 2 * ramp)
    return np.dstack([np.broadcast_to(colour, (*alpha.shape, 3)), alpha])


def write_room(folder):
    """Writes the room as a mod. Blender uses its images too."""
    studio_map.write(folder, version=47, ambient=64, directed=60, bearing=LIGHT_BEARING)
    (folder / "scripts/studio.shader").write_text(SHADERS)
    is_second_half = np.arange(256) >= 128
    tiles = np.array(TILES)[(is_second_half != is_second_half[:, None]).astype(int)]
    save_picture(folder / "textures/studio/tiles.png", tiles)
    save_picture(folder / "textures/studio/haze.png", _disc(BACKDROP, 0.05, 0.7))
    save_picture(folder / "textures/studio/shadow.png", _disc((0, 0, 0), 1, 0) * (1, 1, 1, 0.55))


def _shrunk(pixels):
    rows, columns = pixels.shape[:2]
    return pixels.reshape(rows // SHRINK, SHRINK, columns // SHRINK, SHRINK, -1).mean(axis=(1, 3))


def picture_in_game(out, mods):
    """Returns the game's picture of the soldier, and a mask of the pixels that he covers."""
    camera = f"cg_thirdperson 1; cg_thirdpersonangle {CAMERA_ANGLE}; cg_thirdpersonrange {CAMERA_RANGE}"
    shots = "cg_shadows 1; shot; cg_shadows 0; shot; r_drawentities 0; shot"
    commands = f"{camera}; cg_fov {FIELD_OF_VIEW}; wait 20; {shots}"
    quality = {"r_textureMode": "GL_LINEAR_MIPMAP_LINEAR", "r_ext_texture_filter_anisotropic": 1, "r_lodscale": 100}
    played = games.play(
        "rtcw", out, commands, mods, model="soldier", r_customwidth=SCREEN, r_customheight=SCREEN, **quality
    )
    if played.error:
        raise SystemExit(f"The game stopped: {played.error}. Its log is {out / 'log.txt'}")
    finished, with_him, without_him = (picture[ROWS, COLUMNS] / 255 for picture in played.pictures)
    return _shrunk(finished), _shrunk((with_him != without_him).any(axis=2))[..., 0] > 0.5


def _add_object(data):
    item = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(item)
    return item


def _node_tree(owner):
    if bpy.app.version < (5, 0):
        owner.use_nodes = True
    return owner.node_tree


def _add_camera():
    """Follows CG_OffsetThirdPersonView, which aims at the height of a point 512 units before the player's eyes."""
    eyes, raised, focus = 40, 8, 512
    angle = math.radians(CAMERA_ANGLE)
    lens = bpy.data.cameras.new("camera")
    lens.clip_end = 5000
    camera = _add_object(lens)
    camera.location = (-CAMERA_RANGE * math.cos(angle), CAMERA_RANGE * math.sin(angle), eyes + raised)
    pitch = math.atan2(raised, math.hypot(focus - camera.location.x, camera.location.y))
    camera.rotation_euler = (math.pi / 2 - pitch, 0, -angle - math.pi / 2)

    # Shifting and narrowing the lens gives the part of the game's screen that is kept.
    rows = ROWS.stop - ROWS.start
    lens.sensor_fit = "VERTICAL"
    lens.angle_y = 2 * math.atan(math.tan(math.radians(FIELD_OF_VIEW / 2)) * rows / SCREEN)
    lens.shift_y = (SCREEN - ROWS.start - ROWS.stop) / 2 / rows
    scene = bpy.context.scene
    scene.camera = camera
    scene.render.resolution_x = (COLUMNS.stop - COLUMNS.start) // SHRINK
    scene.render.resolution_y = rows // SHRINK


def _add_light():
    scene = bpy.context.scene
    scene.world = bpy.data.worlds.new("backdrop")
    background = _node_tree(scene.world).nodes["Background"]
    background.inputs["Color"].default_value = (*Color(BACKDROP).from_srgb_to_scene_linear(), 1)
    sun = bpy.data.lights.new("sun", "SUN")
    sun.energy = 2
    sun.angle = math.radians(20)
    step = math.tau / 256
    _add_object(sun).rotation_euler = (0, studio_map.LIGHT_FROM_ZENITH * step, LIGHT_BEARING * step)


def _add_floor(room):
    bpy.ops.mesh.primitive_plane_add(size=2 * studio_map.RADIUS, location=(0, 0, GROUND))
    material = bpy.data.materials.new("floor")
    bpy.context.object.data.materials.append(material)
    nodes = _node_tree(material).nodes
    link = material.node_tree.links.new

    def image_node(name):
        node = nodes.new("ShaderNodeTexImage")
        node.image = bpy.data.images.load(str(room / "textures/studio" / name))
        return node

    tiles = image_node("tiles.png")
    tiles.texture_mapping.scale = (TILE_REPEATS, TILE_REPEATS, 1)
    paint = nodes.new("ShaderNodeBsdfDiffuse")
    link(tiles.outputs["Color"], paint.inputs["Color"])
    mix = nodes.new("ShaderNodeMixShader")
    link(image_node("haze.png").outputs["Alpha"], mix.inputs[0])
    link(paint.outputs[0], mix.inputs[1])
    link(nodes.new("ShaderNodeBsdfTransparent").outputs[0], mix.inputs[2])
    link(mix.outputs[0], nodes["Material Output"].inputs["Surface"])


def _render(path, samples):
    """Renders with Cycles, which needs no graphics card."""
    scene = bpy.context.scene
    scene.render.engine = "CYCLES"
    scene.cycles.samples = samples
    scene.cycles.use_denoising = samples > 4
    scene.view_settings.view_transform = "Standard"
    scene.render.filepath = str(path)
    bpy.ops.render.render(write_still=True)
    return _load_picture(path)


def picture_in_blender(out, room):
    """Returns Blender's picture of the scene, and a mask of the pixels that the soldier covers."""
    _add_camera()
    _add_light()
    bpy.context.scene.render.film_transparent = True
    mask = _render(out / "blender.png", samples=4)[..., 3] > 0.5
    bpy.context.scene.render.film_transparent = False
    _add_floor(room)
    return _render(out / "blender.png", samples=24)[..., :3], mask
