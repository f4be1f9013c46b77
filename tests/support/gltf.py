"""A reader for glTF that follows the specification, and shares nothing with the add-on or with Blender."""

import base64
import json
import struct

import numpy as np

METRES_A_UNIT = 0.0254
_COMPONENTS = {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
_DEFAULTS = {"translation": (0, 0, 0), "rotation": (0, 0, 0, 1), "scale": (1, 1, 1)}


def in_game_space(points):
    return points[..., (0, 2, 1)] * (1, -1, 1) / METRES_A_UNIT


def _matrix(translation, rotation, scale):
    x, y, z, w = np.array(rotation, float) / np.linalg.norm(rotation)
    cross = np.array(((0, -z, y), (z, 0, -x), (-y, x, 0)))
    matrix = np.identity(4)
    matrix[:3, :3] = (np.identity(3) + 2 * w * cross + 2 * cross @ cross) * scale
    matrix[:3, 3] = translation
    return matrix


class Gltf:
    def __init__(self, path):
        data = path.read_bytes()
        if data[:4] == b"glTF":
            whole, size = struct.unpack_from("<2I", data, 8)
            assert whole == len(data)
            self.json = json.loads(data[20 : 20 + size])
            self.buffer = data[28 + size :]
        else:
            self.json = json.loads(data)
            self.buffer = base64.b64decode(self.json["buffers"][0]["uri"].partition(",")[2])
        self.nodes = self.json["nodes"]
        self.names = [node["name"] for node in self.nodes]
        self.animations = {animation["name"]: animation for animation in self.json.get("animations", ())}

    def array(self, number):
        accessor = self.json["accessors"][number]
        view = self.json["bufferViews"][accessor["bufferView"]]
        data = self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]
        width = _WIDTHS[accessor["type"]]
        kind = _COMPONENTS[accessor["componentType"]]
        return np.frombuffer(data, kind, accessor["count"] * width, accessor.get("byteOffset", 0)).reshape(-1, width)

    def duration(self, name):
        return max(self.json["accessors"][each["input"]]["max"][0] for each in self.animations[name]["samplers"])

    def pose(self, seconds, *names):
        """Plays these animations at once. Between keys it blends linearly, which is near enough for rotations."""
        values = [{path: node.get(path, default) for path, default in _DEFAULTS.items()} for node in self.nodes]
        for animation in map(self.animations.get, names):
            for channel in animation["channels"]:
                sampler = animation["samplers"][channel["sampler"]]
                times = self.array(sampler["input"])[:, 0]
                keys = self.array(sampler["output"]).reshape(len(times), -1)
                value = [np.interp(seconds, times, column) for column in keys.T]
                values[channel["target"]["node"]][channel["target"]["path"]] = value
        return Pose(self, values)


class Pose:
    def __init__(self, file, values):
        self.file = file
        self.values = values
        self.world = {}
        [scene] = file.json["scenes"]
        waiting = [(number, np.identity(4)) for number in scene["nodes"]]
        for number, above in waiting:
            self.world[number] = above @ _matrix(*(values[number][path] for path in _DEFAULTS))
            waiting += [(child, self.world[number]) for child in file.nodes[number].get("children", ())]

    def tag(self, name):
        """Returns the origin, and then the forward, left and up axes, as the game has them."""
        x, y, z, origin = in_game_space(self.world[self.file.names.index(name)][:3].T)
        return np.array((origin, *np.array((x, -z, y)) * METRES_A_UNIT))

    def _skin(self, node, attributes):
        """Returns a matrix for each vertex."""
        array = self.file.array
        skin = self.file.json["skins"][node["skin"]]
        inverses = array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
        joints = np.array([self.world[joint] for joint in skin["joints"]]) @ inverses
        sets = [name[-1] for name in attributes if name.startswith("JOINTS_")]
        pairs = ((array(attributes[f"JOINTS_{n}"]), array(attributes[f"WEIGHTS_{n}"])) for n in sets)
        return sum((joints[bones] * weights[..., None, None]).sum(axis=1) for bones, weights in pairs)

    def _corners(self, number, primitive):
        array = self.file.array
        node = self.file.nodes[number]
        points = array(primitive["attributes"]["POSITION"]).astype(float)
        unanimated = self.file.json["meshes"][node["mesh"]].get("weights", ())
        weights = self.values[number].get("weights", unanimated)
        for weight, target in zip(weights, primitive.get("targets", ()), strict=True):
            if weight:
                points += weight * array(target["POSITION"])
        matrices = self._skin(node, primitive["attributes"]) if "skin" in node else self.world[number]
        points = (matrices @ np.append(points, np.ones((len(points), 1)), axis=1)[..., None])[:, :3, 0]
        return points[array(primitive["indices"])[:, 0]]

    def corners_of(self, number):
        """Returns the corners of a node's triangles, in the game's space."""
        primitives = self.file.json["meshes"][self.file.nodes[number]["mesh"]]["primitives"]
        return in_game_space(np.concatenate([self._corners(number, primitive) for primitive in primitives]))

    def corners(self):
        """A mesh that is scaled to nothing has none."""
        meshes = (number for number in self.world if "mesh" in self.file.nodes[number])
        return np.concatenate([self.corners_of(number) for number in meshes if self.world[number][:3, :3].any()])
