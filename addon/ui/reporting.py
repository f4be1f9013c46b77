"""How this package's operators tell the user what went wrong."""

from collections.abc import Callable

import bpy

from ..ffi.library import ModelError
from ..scene.images import printable
from ..scene.migration import migrate


class Reporting:
    """A base class for an operator. The operator supplies `run`."""

    report: Callable[[set[str], str], None]

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        raise NotImplementedError

    def attempt(self, work: Callable[[list[str]], object]) -> set[str]:
        warnings: list[str] = []
        try:
            work(warnings)
        except ModelError as error:
            self.report({"ERROR"}, printable(str(error)))
            return {"CANCELLED"}
        for warning in dict.fromkeys(warnings):
            self.report({"WARNING"}, printable(warning))
        return {"FINISHED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        migrate()
        return self.attempt(lambda warnings: self.run(context, warnings))
