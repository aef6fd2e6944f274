"""What came of scoring a file."""

from html import escape
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QWidget,
)

from workbench.core.wording import counted, shortened
from workbench.export.scored import Scored, Summary
from workbench.export.scored.columns import Numbers, Output
from workbench.ui.results.score_pickers import PADDING
from workbench.ui.widgets.parts import (
    ElidedLabel,
    column,
    framed,
    label,
    row,
    scrolling,
)
from workbench.ui.widgets.tables import (
    DISPLAY,
    ListModel,
    TextModel,
    fit_columns,
    stretch_column,
    table_view,
)

_LONGEST_NOTE = 600
_BRIEF_HEIGHT, _FULL_HEIGHT = 84, 186


class Outcome(QWidget):
    """The summary, the scores, and the rows as they will be saved."""

    def __init__(self) -> None:
        super().__init__()
        self._scored: Scored | None = None
        self.headline, self.notes = label(role="heading", wrap=True), label(wrap=True)
        self.notes.setTextFormat(Qt.TextFormat.RichText)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._figures = ListModel(numbers_from=1)
        self._rows = _Rows()
        self.scores = table_view(self._figures, "Scores")
        self.preview = table_view(self._rows, "Scored rows")
        self.preview.verticalHeader().show()
        self.scores.horizontalHeader().hide()
        stretch_column(self.scores, 0)
        self.only_flagged = QCheckBox("Only flagged rows")
        self.only_flagged.toggled.connect(self._show_rows)
        words = scrolling(column(self.headline, self.notes, None, margins=PADDING, gap=6))
        self._scores_panel = framed(column(self.scores, margins=(4, 4, 4, 4)))
        self._scores_panel.setFixedWidth(270)
        self._top = QWidget()
        summary = framed(column(words))
        self._top.setLayout(row(summary, self._scores_panel, grow=summary))
        hint = ElidedLabel("In the saved file, the added columns come last.", "muted")
        bar = row(
            label("Preview", "strong"), hint, self.only_flagged, margins=(8, 4, 8, 0), grow=hint
        )
        rows = framed(column(bar, self.preview, margins=(4, 4, 4, 4), gap=4))
        self.setLayout(column(self._top, rows, grow=rows))

    def show_scored(self, scored: Scored | None) -> None:
        if scored is self._scored:
            return
        self._scored = scored
        if scored:
            summary = scored.summary
            self.headline.setText(summary.headline)
            lines = [*summary.outcomes, *summary.notices]
            self.notes.setText("".join(map(_paragraph, lines)))
            self._show_scores(summary)
            is_brief = len(lines) == 1 and not summary.scores
            self._top.setFixedHeight(_BRIEF_HEIGHT if is_brief else _FULL_HEIGHT)
            self.only_flagged.setVisible(0 < summary.n_flagged < summary.n_rows)
        self.only_flagged.setChecked(False)
        self._show_rows()
        fit_columns(self.preview, most=220)

    def _show_scores(self, summary: Summary) -> None:
        self._scores_panel.setVisible(bool(summary.scores))
        cells, is_bold = [], []
        for name, marks in summary.scores.items():
            cells.append([f"Scores on {name}", counted(marks.n_rows, "row")])
            cells += [[each.label, each.text] for each in marks.figures]
            is_bold += [True, *[False] * len(marks.figures)]
        self._figures.show([("Measure", ""), ("Score", "")], cells, is_bold)

    def _show_rows(self) -> None:
        self._rows.show(self._scored, only_flagged=self.only_flagged.isChecked())


def _paragraph(line: str) -> str:
    return f"<p style='margin:0 0 4px'>{escape(shortened(line, _LONGEST_NOTE), quote=False)}</p>"


class _Rows(TextModel):
    """The added columns follow the first, which tends to name the row, so that they show."""

    def __init__(self) -> None:
        super().__init__()
        self._columns: list[Output] = []
        self._positions: Any = ()

    def show(self, scored: Scored | None, *, only_flagged: bool) -> None:
        self.beginResetModel()
        self.headings = []
        self._columns = []
        self._positions = ()
        if scored:
            first, *rest = scored.sheet.columns
            *answers, flag = scored.summary.added
            brief = [name for name in answers if not name.startswith("rule")]
            names = list(dict.fromkeys([first, *brief, flag, *answers, *rest]))
            self.headings = [(shortened(name, 60), name) for name in names]
            self._columns = [scored.sheet.columns[name] for name in names]
            self._positions = scored.flagged if only_flagged else range(scored.sheet.n_rows)
        self.n_rows = len(self._positions)
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        if isinstance(cells := self._columns[column], Numbers):
            return cells.brief(self._positions[row])
        return self.explanation(row, column)

    def explanation(self, row: int, column: int) -> str:
        position = self._positions[row]
        return self._columns[column].text(slice(position, position + 1))[0].as_py() or ""

    def is_number(self, column: int) -> bool:
        return self._columns[column].is_number

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if role == DISPLAY and orientation == Qt.Orientation.Vertical and section < self.n_rows:
            return f"{self._positions[section] + 1:,}"
        return super().headerData(section, orientation, role)
