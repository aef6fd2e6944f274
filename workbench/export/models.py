"""Exporting models, in the format that a file's name ends in."""

import warnings
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import distinct_names, listed, quoted
from workbench.data.frames import as_table
from workbench.data.table import Table
from workbench.drawing.panel import Panel
from workbench.drawing.picture import PictureOptions
from workbench.export.code.save import save_code
from workbench.export.files import check_export_path
from workbench.export.formats import (
    CODE_FORMATS,
    FORMATS,
    REPORT_FORMATS,
)
from workbench.export.panels import save_panels
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model


def export(
    models: Model | Sequence[Model],
    path: str | PathLike[str],
    *,
    data: Table | pd.DataFrame | None = None,
    test: Table | pd.DataFrame | None = None,
    report: bool = False,
    table: str = "data",
    progress: Progress | None = None,
    **options: Any,
) -> Path:
    """Save one model's tree, or several side by side.

    Histograms need the training `data`, and colouring by error needs `test` rows. A PDF is a
    picture unless `report` is set. `table` is the name that SQL selects from.
    """
    chosen = list(models) if isinstance(models, Sequence) else [models]
    if not chosen or not all(isinstance(model, Model) for model in chosen):
        raise InputError("Export needs a fitted model, or a list of them.")
    destination = Path(path).expanduser()
    progress = progress or Progress()
    suffix = destination.suffix.lower()
    formats = REPORT_FORMATS if report else FORMATS | CODE_FORMATS | REPORT_FORMATS
    sources = [file for each in (data, test) if isinstance(each, Table) for file in each.files]
    check_export_path(destination, formats, sources)
    warning = None
    if suffix in FORMATS and not report:
        warning = _save_picture(chosen, destination, data, test, options, progress)
    elif options:
        name = quoted(next(iter(options)))
        raise InputError(f"{name} is an option of pictures, not of a {suffix} file.")
    elif suffix in REPORT_FORMATS:
        from workbench.export.document.save import save_report

        warning = save_report(chosen, destination, progress)
    elif len(chosen) > 1:
        raise InputError(f"A {suffix} file holds one tree, not {len(chosen)}.")
    else:
        save_code(chosen[0], destination, None if data is None else as_table(data), table)
    if warning:
        warnings.warn(warning, stacklevel=3)
    return destination


def _save_picture(
    models: Sequence[Model],
    path: Path,
    data: Table | pd.DataFrame | None,
    test: Table | pd.DataFrame | None,
    options: Mapping[str, Any],
    progress: Progress,
) -> str | None:
    _require_drawable(models)
    if unknown := sorted(set(options) - set(PictureOptions.options())):
        known = listed(list(PictureOptions.options()))
        raise InputError(f"There is no picture option {quoted(unknown[0])}; there are {known}.")
    names = distinct_names([model.learner for model in models])
    panels = [
        Panel(
            model,
            name,
            training=None if data is None else Evidence.of(model, data),
            test=None if test is None else Evidence.of(model, test),
        )
        for model, name in zip(models, names, strict=True)
    ]
    picture = PictureOptions(**options).implied(has_test=test is not None)
    return save_panels(panels, picture, "", path, progress)


def _require_drawable(models: Sequence[Model]) -> None:
    for model in models:
        if model.committee:
            raise InputError(
                f"{model.learner} has {model.size_words}, too many for a picture. Save a report as "
                "html, or in Python draw model.member(0) or the tree of wb.explain_with_tree."
            )
    if len({model.target for model in models}) > 1:
        raise InputError(
            "Trees in one picture must predict the same target, with the same classes."
        )
