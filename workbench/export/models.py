"""Exporting models, in the format that a file's name ends in."""

import warnings
from collections.abc import Collection, Iterable, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import distinct_names, listed, quoted, shortened
from workbench.data.frames import as_table
from workbench.data.table import Table
from workbench.drawing.panel import Panel
from workbench.drawing.picture import PictureOptions
from workbench.export.files import check_destination, whole_file
from workbench.export.text import dot, indented
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model
from workbench.trees.words import rule

IMAGE_FORMATS = {".png": "PNG image", ".svg": "SVG drawing", ".pdf": "PDF document"}
TEXT_FORMATS = {".txt": "Indented text", ".dot": "Graphviz DOT"}
FORMATS = IMAGE_FORMATS | TEXT_FORMATS
CODE_FORMATS = {
    ".sql": "an SQL query",
    ".xlsx": "a workbook with a formula",
    ".py": "a Python function",
}
REPORT_FORMATS = {".html": "Web page", ".pdf": "PDF document"}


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
    destination, progress = Path(path).expanduser(), progress or Progress()
    suffix = destination.suffix.lower()
    formats = REPORT_FORMATS if report else FORMATS | CODE_FORMATS | REPORT_FORMATS
    sources = [file for each in (data, test) if isinstance(each, Table) for file in each.files]
    check_export_path(destination, formats, sources)
    if report or suffix not in FORMATS:
        for name in options:
            raise InputError(f"{quoted(name)} is an option of pictures, not of a {suffix} file.")
        if suffix in REPORT_FORMATS:
            from workbench.export.document.save import save_report

            if warning := save_report(chosen, destination, progress):
                warnings.warn(warning, stacklevel=3)
        elif len(chosen) > 1:
            raise InputError(f"A {suffix} file holds one tree, not {len(chosen)}.")
        else:
            save_code(chosen[0], destination, None if data is None else as_table(data), table)
        return destination
    for model in (each for each in chosen if each.committee):
        raise InputError(
            f"{model.learner} has {model.size_words}, too many for a picture. Save a report as "
            "html, or in Python draw model.member(0) or the tree of wb.explain_with_tree."
        )
    if len({model.target for model in chosen}) > 1:
        raise InputError(
            "Trees in one picture must predict the same target, with the same classes."
        )
    if unknown := sorted(set(options) - set(PictureOptions.options())):
        known = listed(list(PictureOptions.options()))
        raise InputError(f"There is no picture option {quoted(unknown[0])}; there are {known}.")
    panels = [
        Panel(
            model,
            name,
            training=None if data is None else Evidence.of(model, data),
            test=None if test is None else Evidence.of(model, test),
        )
        for model, name in zip(
            chosen, distinct_names([model.learner for model in chosen]), strict=True
        )
    ]
    picture = PictureOptions(**options).implied(has_test=test is not None)
    if warning := save_panels(panels, picture, "", destination, progress):
        warnings.warn(warning, stacklevel=3)
    return destination


def save_code(model: Model, path: Path, data: Table | None = None, table: str = "data") -> None:
    """A workbook takes its example rows from `data`."""
    from workbench.export.code.python import python_for
    from workbench.export.code.sql import sql_for
    from workbench.export.code.workbook import write_workbook

    check_export_path(path, CODE_FORMATS, data.files if data else ())
    with whole_file(path) as draft:
        if path.suffix.lower() == ".xlsx":
            write_workbook(model, draft, data)
        else:
            is_sql = path.suffix.lower() == ".sql"
            draft.write_text(
                sql_for(model, table) if is_sql else python_for(model), "utf-8", newline=""
            )


def check_export_path(
    path: Path, formats: Collection[str] = FORMATS, sources: Iterable[Path] = ()
) -> None:
    if path.suffix.lower() not in formats:
        raise InputError(
            f"Cannot save {quoted(path)}: the name must end in {listed(list(formats), last='or')}."
        )
    check_destination(path, sources)


def as_text(panels: Sequence[Panel], suffix: str, most_lines: int | None = None) -> str:
    """Each tree from its panel's root down, with nothing folded."""
    if suffix == ".dot":
        return "\n".join(dot(panel.model, panel.name, panel.root) for panel in panels)
    headings = [
        shortened(f"{_as_tree(panel.name)} for {listed(list(panel.model.per_target))}", 200)
        + (f", where {shortened(rule(panel.model, panel.root), 2000)}" if panel.root else "")
        for panel in panels
    ]
    trees = [indented(panel.model, most_lines, panel.root) for panel in panels]
    return "\n".join(
        f"{head}\n{'-' * len(head)}\n\n{tree}" for head, tree in zip(headings, trees, strict=True)
    )


def save_panels(
    panels: Sequence[Panel], options: PictureOptions, remark: str, path: Path, progress: Progress
) -> str | None:
    """Returns a warning, if the picture needs one."""
    check_export_path(path)
    if path.suffix.lower() in TEXT_FORMATS:
        text = as_text([panel.at_branch(options.branch) for panel in panels], path.suffix.lower())
        with whole_file(path) as draft:
            draft.write_text(text, "utf-8")
        return None
    from workbench.drawing.pages import compose
    from workbench.export.images import save_figures, warning_about

    if options.pages and path.suffix.lower() != ".pdf":
        raise InputError("Only a PDF can continue on more pages.")
    figures = compose(panels, options, remark, progress)
    save_figures(figures, path, options.dpi)
    return warning_about(figures)


def _as_tree(name: str) -> str:
    return name if " tree" in name or " list" in name else f"{name} tree"
