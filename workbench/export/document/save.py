"""Saving a report, in the format that the file's name ends in."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.evaluation.comparison import Comparison
from workbench.export.files import check_export_path, whole_file
from workbench.export.formats import REPORT_FORMATS
from workbench.trees.model import Model


def save_report(
    subject: Comparison | Sequence[Model], path: Path, progress: Progress
) -> str | None:
    """Models alone have no scores. Returns a warning, if the report needs one."""
    check_export_path(path, REPORT_FORMATS)
    if not (subject.grown if isinstance(subject, Comparison) else subject):
        raise InputError("A report needs at least one model.")
    content, warning = _render(subject, path.suffix.lower(), progress)
    progress.check()
    with whole_file(path) as draft:
        draft.write_bytes(content)
    return warning


def _render(
    subject: Comparison | Sequence[Model], suffix: str, progress: Progress
) -> tuple[bytes, str | None]:
    # Late, so that a bad path is refused before Qt loads.
    from workbench.export.document import outline, paper, web
    from workbench.export.images import encoded, warning_about_glyphs

    if isinstance(subject, Comparison):
        document = outline.of_comparison(subject, progress)
    else:
        document = outline.of_models(subject, progress)
    if suffix == ".html":
        return web.as_html(document, progress).encode(), None
    pages = paper.paginate(document)
    lacking = paper.undrawable(pages)
    content = encoded(partial(paper.write_pdf, pages, document.title, progress))
    return content, warning_about_glyphs(lacking) if lacking else None
