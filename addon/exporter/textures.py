"""The images and materials that a mod takes from the scene."""

from ..ffi.mod import Look, Mod


class Textures:
    """Collects them as bytes and words, while the models are sampled."""

    def __init__(self, engine: str) -> None:
        self.engine = engine
        self._images: dict[str, tuple[str, bytes, bool]] = {}
        self._materials: dict[str, tuple[str, str, Look]] = {}

    def add_to(self, mod: Mod) -> None:
        for key, image in self._images.items():
            mod.add_image(key, *image)
        for shader, material in self._materials.items():
            mod.add_material(shader, *material)
