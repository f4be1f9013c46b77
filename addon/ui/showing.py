"""What an import from the menu does for the user's window. An import from a script leaves the window alone."""

from collections.abc import Sequence
from typing import Any

import bpy
from bpy.props import BoolProperty

from ..importer.job import ImportedModel
from ..scene.free_tags import put_away
from .views import frame_selection


class Showing:
    """A base class for an import operator."""

    properties: Any
    show: BoolProperty(
        name="Show in View",
        description="Frame the model with its textures, open the wolfmodel tab, and put away tags that carry nothing",
    )

    def show_by_default(self) -> None:
        """Call this from `invoke`."""
        self.show = self.show or not self.properties.is_property_set("show")

    def show_imported(self, context: bpy.types.Context, imported: Sequence[ImportedModel]) -> None:
        if self.show:
            put_away(context, [item for made in imported if made.tags for item in made.collection.objects])
            frame_selection(context)
