"""How this package's operators tell the user what went wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import bpy

from ..ffi.library import ModelError
from ..scene.images import printable
from ..scene.migration import migrate


class Reporting:
    """A base class for an operator. The operator supplies `run`."""

    report: Callable[[set[str], str], None]

    def run(self, context: bpy.types.Context, warnings: list[str]) -> None:
        raise NotImplementedError

    @contextmanager
    def reporting(self, warnings: list[str]) -> Iterator[None]:
        """Reports the error that ends the block, or else the warnings that it has added."""
        try:
            yield
        except ModelError as error:
            self.report({"ERROR"}, printable(str(error)))
            return
        for warning in dict.fromkeys(warnings):
            self.report({"WARNING"}, printable(warning))

    def attempt(self, work: Callable[[list[str]], object]) -> set[str]:
        warnings: list[str] = []
        with self.reporting(warnings):
            work(warnings)
            return {"FINISHED"}
        return {"CANCELLED"}

    def execute(self, context: bpy.types.Context) -> set[str]:
        migrate()
        return self.attempt(lambda warnings: self.run(context, warnings))
