"""Writing the .skin files of a character, where several parts may use the same one."""

import bpy

from ..ffi.game import skin_text
from ..ffi.model import Model
from .parts import PartFiles
from .skins import edited_skin, skin_changes


class SkinFiles:
    """Adds each part's skin to an export. A skin that parts share gets the changes of all of them."""

    def __init__(self, export: PartFiles) -> None:
        self._export = export
        self._originals: dict[str, str] = {}  # The text that each skin was imported with, by game path.
        self._changes: dict[str, dict[str, str]] = {}
        self._shown: dict[tuple[str, str], tuple[str, str]] = {}  # A skin and a surface give a part and its shader.

    def _warn_of_clashes(self, part: bpy.types.Collection, model: Model, changes: dict[str, str]) -> None:
        path = part.wolfmodel_part.skin_path
        imported = {each.name: each.shader for each in part.wolfmodel_part.surfaces if each.name in model.surface_names}
        for surface, shader in (imported | changes).items():
            other, other_shader = self._shown.setdefault((path, surface.lower()), (part.name, shader))
            if other != part.name and other_shader != shader:
                self._export.warnings.append(
                    f'{other} and {part.name} both have a surface "{surface}" and show different textures on it, but '
                    f"they share {path}, which gives it one; rename one of the objects"
                )

    def add(self, part: bpy.types.Collection, model: Model) -> None:
        stored = part.wolfmodel_part
        path = stored.skin_path
        if not path:
            return
        export = self._export
        edited = edited_skin(part, model, export.warnings, export.textures)
        changes = skin_changes(part, model, [], export.textures)
        self._warn_of_clashes(part, model, changes)
        original = self._originals.get(path, "")
        earlier = self._changes.setdefault(path, {})
        if original and stored.skin_text not in {original, ""}:
            export.add(path, edited)  # Two different skins cannot be merged, so this refuses them.
        elif original:
            export.files[path] = skin_text(changes, model.format, export.files[path])
        else:
            self._originals[path] = stored.skin_text
            export.files[path] = skin_text(earlier | changes, model.format, edited) if earlier else edited
        earlier.update(changes)
