"""One model: its picture or its importances, and its settings."""

from collections.abc import Iterator
from itertools import islice

from PySide6.QtCore import QMarginsF, QPointF, QRectF

from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, percent
from workbench.drawing.figure import MARGIN, NOTE
from workbench.drawing.pages import compose
from workbench.drawing.panel import Panel
from workbench.drawing.picture import PictureOptions
from workbench.evaluation.comparison import name_for
from workbench.export.document.about_leaves import leaves_of
from workbench.export.document.blocks import (
    TEXT_WIDTH,
    Blocks,
    Cell,
    Column,
    Grid,
    Picture,
    Role,
    Text,
    short_name,
)
from workbench.learners.base import DECISION_OPTIONS
from workbench.learners.catalogue import learner_of
from workbench.learners.ensembles.base import Ensemble
from workbench.trees.model import Model

MOST_IMPORTANCES = 20

# With its margins hung outside the text, a figure of this width is as wide as the text.
_PICTURE = PictureOptions(title="", width=7.8, least_font=7, background="transparent")
_LARGEST_SCALE, _TALLEST_PICTURE = 0.8, 900
_OVERHANG = 10  # For the badges of the outermost cards.


def structure(panel: Panel, progress: Progress) -> Blocks:
    if panel.model.committee:
        yield from _importances(panel)
    else:
        yield _picture(panel, progress)
        yield from leaves_of(panel.model)


def _picture(panel: Panel, progress: Progress) -> Picture:
    (figure,) = compose([panel], _PICTURE, "", progress)
    # A long note wraps into the bottom margin.
    unused = QMarginsF(MARGIN, MARGIN - 4, MARGIN - _OVERHANG, MARGIN - NOTE.line_height)
    area = QRectF(QPointF(), figure.size).marginsRemoved(unused)
    scale = min(_LARGEST_SCALE, TEXT_WIDTH / area.width(), _TALLEST_PICTURE / area.height())
    return Picture(figure, area, scale)


def _importances(panel: Panel) -> Blocks:
    model, shares = panel.model, panel.model.importances
    size = f"{model.size_words} with {counted(model.n_leaves, 'leaf', 'leaves')} in all"
    yield Text(Role.SUBTITLE, " · ".join(filter(None, [panel.score, size, *model.remarks])))
    if not shares:
        yield Text(Role.BODY, "None of its trees splits, so no column matters to it.")
        return
    cut = f" These are the first {MOST_IMPORTANCES} of {len(shares):,}."
    yield Text(Role.HEADING, "Importance of the columns")
    yield Text(
        Role.CAPTION,
        "Each column’s share of the impurity that the splits remove."
        + cut * (len(shares) > MOST_IMPORTANCES),
    )
    largest = max(shares.values())
    yield Grid(
        [Column("Column"), Column("Share", is_number=True), Column(is_wide=True)],
        [
            [Cell(short_name(name)), Cell(percent(share, 1)), Cell("", bar=share / largest)]
            for name, share in islice(shares.items(), MOST_IMPORTANCES)
        ],
    )


def settings(model: Model) -> Blocks:
    """Two to a line."""
    pairs = list(_settings_of(model))
    yield Text(Role.HEADING, "Settings")
    if any(value.is_bold for _, value in pairs):
        yield Text(Role.CAPTION, "Those in bold are not the defaults.")
    pairs += [(Cell(""), Cell(""))] * (len(pairs) % 2)
    half = len(pairs) // 2
    rows = [[*left, *right] for left, right in zip(pairs[:half], pairs[half:], strict=True)]
    yield Grid([Column()] * 4, rows)


def _settings_of(model: Model) -> Iterator[tuple[Cell, Cell]]:
    learner = learner_of(model)
    values = learner.settings()
    changed = learner.changed()
    if isinstance(learner, Ensemble) and learner.parts:
        names = listed([name_for(part) for part in learner.parts], 6)
        yield Cell("Trees grown by", is_muted=True), Cell(names)
    if not model.classes:
        values["criterion"] = "squared error"  # Whichever was set for classes.
    for name, option in learner.options().items():
        if learner.applies(name) and (name in changed or name not in _unremarkable(model)):
            value = Cell(option.describe(values[name]), is_bold=name in changed)
            yield Cell(option.label, is_muted=True), value
    if model.stakes:
        yield Cell("Grown with", is_muted=True), Cell(str(model.stakes), is_bold=True)


def _unremarkable(model: Model) -> list[str]:
    """The options whose defaults say nothing about this model."""
    for_other_task = "loss" if model.classes else "balance"
    return [*DECISION_OPTIONS, for_other_task, *["target_scale"] * (not model.others)]
