"""What there is to say about an exported model."""

from pathlib import Path
from typing import NamedTuple

from ..ffi.library import ModelError
from ..ffi.model import Model
from ..ffi.reports import check
from .job import ExportJob
from .material_warnings import warn_of_materials


class Note(NamedTuple):
    text: str
    fails_in_game: bool = False


def review(model: Model, path: Path, job: ExportJob) -> list[Note]:
    """`path` is the model's file or game path, whose skins, clip list and other neighbours are checked with it."""
    warn_of_materials(job, model)
    notes = [Note(warning) for warning in job.warnings]
    try:
        findings = check(model, path, job.engine)
    except ModelError as error:
        return [*notes, Note(f"{path.name} could not be checked: {error}")]
    return notes + [
        Note(each.message, each.severity == "error") for each in findings if each.message not in job.warnings
    ]


def summarise(model: Model, path: Path) -> str:
    size = path.stat().st_size
    summary = f"Wrote {path.name}: {size:,} bytes"
    if model.format == "mdc":
        summary += f", {size / model.size_as_md3:.3f} of its size as MD3"
    if model.surface_names and model.format in {"md3", "mdc"}:
        summary += f"; largest error {model.encoding_error:.4f} units"
    return summary
