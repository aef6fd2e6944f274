"""Panels of trees as a file: a picture, or the same trees as text."""

from collections.abc import Sequence
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import listed, shortened
from workbench.drawing.panel import Panel
from workbench.drawing.picture import PictureOptions
from workbench.export.files import check_export_path, whole_file
from workbench.export.formats import FORMATS, TEXT_FORMATS
from workbench.export.text import dot, indented
from workbench.trees.words import rule


def as_text(panels: Sequence[Panel], suffix: str, most_lines: int | None = None) -> str:
    """Each tree from its panel's root down, with nothing folded."""
    if suffix == ".dot":
        return "\n".join(dot(panel.model, panel.name, panel.root, most_lines) for panel in panels)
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
    check_export_path(path, FORMATS)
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
