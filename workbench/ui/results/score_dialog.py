"""Scoring a file by point-and-click: how its columns match, what came out, and saving it."""

from collections.abc import Mapping, Sequence
from functools import partial
from html import escape
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QProgressBar,
    QStackedWidget,
    QWidget,
)

from workbench.core.wording import counted, shortened
from workbench.data.reading.formats import inapplicable_overrides
from workbench.export.scored import Scored, Summary
from workbench.export.scored_cells import Numbers, Output
from workbench.export.scored_inputs import Matching
from workbench.state.scorer import Scorer
from workbench.state.workspace import Workspace
from workbench.trees.model import Model
from workbench.ui.widgets.banner import Banner
from workbench.ui.widgets.files import ask_for_table, ask_to_save
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    combo,
    empty,
    framed,
    label,
    named,
    offer,
    row,
    scrolling,
    set_role,
)
from workbench.ui.widgets.popup import Popup
from workbench.ui.widgets.tables import (
    DISPLAY,
    ListModel,
    TextModel,
    fit_columns,
    stretch_column,
    table_view,
)

_FORMATS = {".xlsx": "Excel workbook", ".csv": "CSV"}
_UNKNOWN = "Treat as unknown"
_MOST_PICKERS = 40
_LONGEST_NOTE = 600
_STEPS = 1000
_PADDING = (12, 10, 12, 10)
_INVITATION = (
    "Choose a file of new rows. Its columns are matched to the model’s by name, and you get a copy "
    "with a prediction beside each row."
)


class ScoreDialog(QDialog):
    def __init__(
        self,
        workspace: Workspace,
        models: Mapping[str, Model],
        parent: QWidget,
        chosen: str | None = None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Score a file")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._preferences, self._models = workspace.jobs, workspace.preferences, models
        name = chosen if chosen is not None and chosen in models else next(iter(models))
        self.scorer = Scorer(workspace.jobs, models[name], workspace.exporter.finished.emit)
        self.which = combo("Model")
        offer(self.which, list(models), name)
        self.file_name = label(role="strong")
        self.file_button = button("Choose a file…", self._ask_for_file)
        self.reading_button = button(
            "How to read…", self._ask_how_to_read, help="The sheet, the decimal mark and so on."
        )
        self.banner, self.pickers, self.outcome = Banner(closable=False), _Pickers(), _Outcome()
        self.placeholder = label(role="muted", wrap=True)
        self.activity = ElidedLabel(role="muted")
        self.bar = named(QProgressBar(maximum=_STEPS, textVisible=False), "Progress")
        self.cancel_button = button("Cancel", self.scorer.cancel, "link", "Stop the running work")
        self.save_button = button("Save…", self._ask_where, "primary")
        self.save_button.setDefault(True)
        self._was_busy = False
        self._lay_out()

        self.which.activated.connect(self._change_model)
        self.pickers.picked.connect(self._pick)
        self.scorer.changed.connect(self._refresh)
        self._jobs.changed.connect(self._show_progress)
        self.finished.connect(self.scorer.leave)
        self._refresh()

    def open(self) -> None:
        super().open()
        self._ask_for_file()

    def _lay_out(self) -> None:
        self.placeholder.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.bar.setFixedWidth(160)
        self.which.setMinimumWidth(160)
        self._pages = QStackedWidget()
        self._pages.addWidget(framed(column(self.placeholder, margins=(120, 0, 120, 0))))
        self._pages.addWidget(self.outcome)
        model = row(label("Model", "muted"), self.which)
        file = row(label("File", "muted"), self.file_name)
        head = row(model, file, row(self.file_button, self.reading_button), None, gap=20)
        body = row(self.pickers, self._pages, grow=self._pages)
        status = row(self.bar, self.activity, self.cancel_button, None)
        foot = row(status, button("Close", self.reject), self.save_button, grow=status)
        self.setLayout(column(head, self.banner, body, foot, margins=(16,) * 4, gap=10, grow=body))
        self.resize(1100, 620)

    def _refresh(self) -> None:
        scorer = self.scorer
        self.file_name.setText(shortened(scorer.path.name, 36) if scorer.path else "None chosen")
        set_role(self.file_button, "" if scorer.path else "primary")
        self.reading_button.setVisible(scorer.path is not None)
        self.pickers.show_matching(scorer.matching, list(scorer.file.cells) if scorer.file else [])
        self.outcome.show_scored(scorer.scored)
        self._pages.setCurrentIndex(scorer.scored is not None)
        self.placeholder.setText(self._waiting_words())
        for control in (self.which, self.file_button, self.reading_button, self.pickers):
            control.setEnabled(not scorer.is_saving)
        self.save_button.setEnabled(scorer.scored is not None and not scorer.is_saving)
        self._advise()

    def _waiting_words(self) -> str:
        if self.scorer.path is None:
            return _INVITATION
        if self.scorer.matching and self.scorer.matching.lacking:
            return "The predictions appear here once every column on the left is settled."
        return "Scoring…" if self.scorer.is_busy else "Nothing has been scored."

    def _advise(self) -> None:
        scorer, matching = self.scorer, self.scorer.matching
        if scorer.failure:
            self.banner.say(scorer.failure.message, "error")
        elif scorer.saved:
            self.banner.say(f"Saved {scorer.saved}", "note")
        elif matching and matching.lacking:
            settle = partial(scorer.choose, matching.lacking, None)
            self.banner.say(matching.complaint, "warning", _UNKNOWN, settle)
        elif scorer.path and not (scorer.scored or scorer.is_busy):
            self.banner.say("Scoring was cancelled.", "note", "Start again", scorer.run)
        else:
            self.banner.hide()
        self._show_progress()

    def _show_progress(self) -> None:
        is_busy = self.scorer.is_busy
        if is_busy and (job := self._jobs.current):
            self.activity.setText(f"{job.label}…")
            self.bar.setValue(round(job.fraction * _STEPS))
        for part in (self.bar, self.activity, self.cancel_button):
            part.setVisible(is_busy)
        has_ended, self._was_busy = self._was_busy and not is_busy, is_busy
        if has_ended:
            self._refresh()

    def _change_model(self) -> None:
        if (model := self._models[self.which.currentData()]) is not self.scorer.model:
            self.scorer.use(model)

    def _pick(self, name: str, found: str | None) -> None:
        self.scorer.choose([name], found)

    def _ask_for_file(self) -> None:
        folder = self.scorer.path.parent if self.scorer.path else self._preferences.last_folder
        ask_for_table(self, "Choose a file to score", folder, self.scorer.open)

    def _ask_how_to_read(self) -> None:
        scorer, path = self.scorer, self._source
        popup, form = Popup(self), OptionForm(scorer.reading, inapplicable_overrides(path))
        form.suggest("sheet", scorer.file.table.sheets if scorer.file else ())
        popup.fill("How to read the file", "What is left automatic is worked out.", form, [])
        form.changed.connect(lambda reading: scorer.open(path, reading))
        popup.show_below(self.reading_button)

    def _ask_where(self) -> None:
        path = self._source
        first = ".csv" if path.suffix.lower() in (".csv", ".tsv", ".txt") else ".xlsx"
        formats, name = {first: _FORMATS[first]} | _FORMATS, f"{path.stem} scored"
        ask_to_save(self, "Save the scored rows", path.parent, name, formats, self.scorer.save)

    @property
    def _source(self) -> Path:
        assert self.scorer.path is not None  # Until then, the buttons that need it are off.
        return self.scorer.path


class _Pickers(QWidget):
    """For each column that the model needs, the file's column that holds it."""

    picked = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QComboBox] = {}
        self._captions: dict[str, ElidedLabel] = {}
        self._shown: tuple[Sequence[str], Sequence[str]] | None = None
        self._list, self._note = column(gap=0), label(role="muted", wrap=True)
        heading = label("Columns that the model needs", "strong")
        page = scrolling(column(heading, self._note, self._list, None, margins=_PADDING, gap=4))
        self.setLayout(column(framed(column(page))))
        self.setFixedWidth(260)
        self.setProperty("role", "small")

    def show_matching(self, matching: Matching | None, names: Sequence[str]) -> None:
        self.setVisible(matching is not None)
        if matching is None:
            self._shown = None
            return
        required, lacking = matching.needs.required, matching.lacking
        # Rebuilt only for a new file or model, so that nothing moves under the pointer.
        if self._shown != (required, names):
            self._shown = required, names
            self._build(list(dict.fromkeys([*lacking, *required]))[:_MOST_PICKERS], names)
        for name, box in self.boxes.items():
            box.setCurrentIndex(
                -1 if name in lacking else box.findData(matching.found.get(name, ""))
            )
            set_role(self._captions[name], "danger" if name in lacking else "")
        n_found = sum(name in matching.found for name in required)
        note = (
            f"{n_found:,} of {len(required):,} found in the file." if required else "None at all."
        )
        self._note.setText(
            note + f" The first {_MOST_PICKERS} are shown." * (len(required) > _MOST_PICKERS)
        )

    def _build(self, needed: Sequence[str], names: Sequence[str]) -> None:
        empty(self._list)
        self.boxes = {name: self._box(name, names) for name in needed}
        self._captions = {name: ElidedLabel(name, is_name=True) for name in needed}
        for name, box in self.boxes.items():
            pair = QWidget()
            pair.setLayout(column(self._captions[name], box, margins=(0, 6, 0, 0), gap=2))
            self._list.addWidget(pair)

    def _box(self, name: str, names: Sequence[str]) -> QComboBox:
        box = combo(name, "The file’s column that holds it.")
        box.setPlaceholderText("Not found: choose a column")
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        offer(box, names, None)
        box.insertItem(0, _UNKNOWN, "")
        box.activated.connect(lambda index: self.picked.emit(name, box.itemData(index) or None))
        return box


class _Outcome(QWidget):
    """The summary, the scores, and the rows as they will be saved."""

    def __init__(self) -> None:
        super().__init__()
        self._scored: Scored | None = None
        self.headline, self.notes = label(role="heading", wrap=True), label(wrap=True)
        self.notes.setTextFormat(Qt.TextFormat.RichText)
        self.notes.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._figures, self._rows = ListModel(numbers_from=1), _Rows()
        self.scores = table_view(self._figures, "Scores")
        self.preview = table_view(self._rows, "Scored rows")
        self.preview.verticalHeader().show()
        self.scores.horizontalHeader().hide()
        stretch_column(self.scores, 0)
        self.only_flagged = QCheckBox("Only flagged rows")
        self.only_flagged.toggled.connect(self._show_rows)
        words = scrolling(column(self.headline, self.notes, None, margins=_PADDING, gap=6))
        self._scores_panel = framed(column(self.scores, margins=(4, 4, 4, 4)))
        self._scores_panel.setFixedWidth(270)
        top, summary = QWidget(), framed(column(words))
        top.setLayout(row(summary, self._scores_panel, grow=summary))
        top.setFixedHeight(186)
        hint = ElidedLabel("In the saved file, the added columns come last.", "muted")
        bar = row(
            label("Preview", "strong"), hint, self.only_flagged, margins=(8, 4, 8, 0), grow=hint
        )
        rows = framed(column(bar, self.preview, margins=(4, 4, 4, 4), gap=4))
        self.setLayout(column(top, rows, grow=rows))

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
        self.headings, self._columns, self._positions = [], [], ()
        if scored:
            first, *rest = scored.sheet.columns
            names = list(dict.fromkeys([first, *scored.summary.added, *rest]))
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
