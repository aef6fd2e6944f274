"""Scoring a file by point-and-click: how its columns match, what came out, and saving it."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QProgressBar,
    QStackedWidget,
    QWidget,
)

from workbench.core.wording import shortened
from workbench.data.reading.formats import inapplicable_overrides
from workbench.state.scorer import Scorer
from workbench.state.workspace import Workspace
from workbench.trees.model import Model
from workbench.ui.results.score_outcome import Outcome
from workbench.ui.results.score_pickers import UNKNOWN, Pickers
from workbench.ui.widgets.banner import Banner
from workbench.ui.widgets.files import ask_for_table, ask_to_save
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import (
    ElidedLabel,
    button,
    column,
    combo,
    framed,
    label,
    named,
    offer,
    row,
)
from workbench.ui.widgets.popup import Popup

_FORMATS = {".xlsx": "Excel workbook", ".csv": "CSV"}
_STEPS = 1000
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
        self._room = parent.window().size() * 0.88
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._preferences, self._models = workspace.jobs, workspace.preferences, models
        name = chosen if chosen is not None and chosen in models else next(iter(models))
        self.scorer = Scorer(workspace.jobs, models[name], workspace.exporter.finished.emit)
        self.which = combo("Model")
        offer(self.which, list(models), name)
        self.file_name = label(role="strong")
        self.file_button = button("Choose another…", self._ask_for_file)
        self.reading_button = button(
            "How to read…", self._ask_how_to_read, help="The sheet, the decimal mark and so on."
        )
        self.banner = Banner(closable=False)
        self.pickers = Pickers()
        self.outcome = Outcome()
        self.placeholder = label(role="muted", wrap=True)
        self.next_button = button("", self._go_on, "primary")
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
        waiting = column(
            None,
            self.placeholder,
            row(None, self.next_button, None),
            None,
            margins=(200, 0, 200, 0),
            gap=14,
        )
        self._pages.addWidget(framed(waiting))
        self._pages.addWidget(self.outcome)
        model = row(label("Model", "muted"), self.which)
        file = row(label("File", "muted"), self.file_name)
        head = row(model, file, row(self.file_button, self.reading_button), None, gap=20)
        body = row(self.pickers, self._pages, grow=self._pages)
        status = row(self.bar, self.activity, self.cancel_button, None)
        foot = row(status, button("Close", self.reject), self.save_button, grow=status)
        self.setLayout(column(head, self.banner, body, foot, margins=(16,) * 4, gap=10, grow=body))
        self.resize(self._room)

    def _refresh(self) -> None:
        scorer = self.scorer
        self.file_name.setText(shortened(scorer.path.name, 36) if scorer.path else "None chosen")
        self.file_button.setVisible(scorer.path is not None)
        self.next_button.setText(UNKNOWN if scorer.path else "Choose a file…")
        self.next_button.setVisible(
            not scorer.path or bool(scorer.matching and scorer.matching.lacking)
        )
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
            return "Pick the file’s column for each red name on the left, or score without them."
        return "Scoring…" if self.scorer.is_busy else "Nothing has been scored."

    def _advise(self) -> None:
        scorer, matching = self.scorer, self.scorer.matching
        if scorer.failure:
            self.banner.say(scorer.failure.message, "error")
        elif scorer.saved:
            self.banner.say(f"Saved {scorer.saved}", "note")
        elif matching and matching.lacking:
            self.banner.say(matching.complaint, "warning")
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
        has_ended = self._was_busy and not is_busy
        self._was_busy = is_busy
        if has_ended:
            self._refresh()

    def _go_on(self) -> None:
        if self.scorer.matching:
            self.scorer.choose(self.scorer.matching.lacking, None)
        else:
            self._ask_for_file()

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
        popup = Popup(self)
        form = OptionForm(scorer.reading, inapplicable_overrides(path))
        form.suggest("sheet", scorer.file.table.sheets if scorer.file else ())
        popup.fill("How to read the file", "What is left automatic is worked out.", form, [])
        form.changed.connect(lambda reading: scorer.open(path, reading))
        popup.show_below(self.reading_button)

    def _ask_where(self) -> None:
        path = self._source
        first = ".csv" if path.suffix.lower() in (".csv", ".tsv", ".txt") else ".xlsx"
        formats = {first: _FORMATS[first]} | _FORMATS
        name = f"{path.stem} scored"
        ask_to_save(self, "Save the scored rows", path.parent, name, formats, self.scorer.save)

    @property
    def _source(self) -> Path:
        assert self.scorer.path is not None  # Until then, the buttons that need it are off.
        return self.scorer.path
