"""Every result so far, whatever its data, beside the text report of the one selected."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase, QKeySequence, QShortcut
from PySide6.QtWidgets import QPlainTextEdit, QTableView

from workbench.evaluation.comparison import Result
from workbench.export.text_report import text_report
from workbench.state.reports import Report
from workbench.state.workspace import Workspace
from workbench.ui.results.page import Page
from workbench.ui.widgets.parts import button, column, named, splitter, tip
from workbench.ui.widgets.tables import DISPLAY, EDIT, Index, ListModel, stretch_column, table_view

_MOST_TREE_LINES = 200
_HEADINGS = (
    ("Result", "Named by its settings, until you rename it."),
    ("File", "What it was grown on."),
    ("Data", "Whether the table, the target or the test file has changed since."),
    ("Test", "How it was tested."),
    ("Score", "By the measure that led."),
    ("Leaves", "The number of rules in the tree."),
    ("Run", "At what time."),
)
Line = tuple[Report, Result]


class HistoryModel(ListModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(numbers_from=4)
        self._results, self._data = workspace.results, workspace.data
        self.lines = list[Line]()
        self._outdated = list[bool]()

    def refresh(self) -> None:
        self.lines = [(x, result) for x in self._results.history for result in x.comparison.grown]
        self._outdated = [self._results.is_outdated(report) for report, _ in self.lines]
        cells = [
            _cells(*line, self._standing(line[0], old))
            for line, old in zip(self.lines, self._outdated, strict=True)
        ]
        self.show(_HEADINGS, cells)

    def _standing(self, report: Report, is_outdated: bool) -> str:
        current = self._data.current
        if current and current.table.name != report.setup.prepared.table.name:
            return "not open"
        return "⚠ changed" if is_outdated else "current"

    def explanation(self, row: int, column: int) -> str:
        report, result = self.lines[row]
        return f"{result.name}\n{report.comparison.caption}"

    def is_muted(self, row: int, column: int) -> bool:
        return self._outdated[row]

    def flags(self, index: Index) -> Qt.ItemFlag:
        can_rename = index.column() == 0 and self.lines[index.row()][1].scores is not None
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if can_rename else Qt.ItemFlag(0))

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        return super().data(index, DISPLAY if role == EDIT else role)

    def setData(self, index: Index, value: Any, role: int = EDIT) -> bool:
        self._results.rename(*self.lines[index.row()], str(value))
        return True


def _cells(report: Report, result: Result, data: str) -> list[str]:
    assert result.model
    score = result.scores.headline if result.scores else "not tested"
    test = str(report.setup.testing)
    leaves = f"{result.model.n_leaves:,}"
    return [
        result.name,
        result.model.source_name,
        data,
        test,
        score,
        leaves,
        f"{result.begun:%H:%M}",
    ]


class HistoryPage(Page):
    title = "History"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        results = self._results = workspace.results
        self.model = HistoryModel(workspace)
        self.view = table_view(self.model, "History")
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setEditTriggers(QTableView.EditTrigger.EditKeyPressed)
        stretch_column(self.view, 0, most=150)
        self.text = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Report")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        actions: dict[str, tuple[Callable[[Report, Result], None], str]] = {
            "Show": (
                lambda x, result: results.bring_up(x, [result.name]),
                "Tick it, among the results of its own data and test.",
            ),
            "Rename": (lambda *_: self.view.edit(self.view.selectedIndexes()[0]), "F2"),
            "Run again": (results.run_again, "With its settings, on the data as it is now."),
            "Restore settings": (results.restore, "Put its options, test and costs back."),
            "Delete": (results.delete, "Del"),
            "Copy report": (self._copy, "Copy the text, with the whole tree."),
        }
        self.buttons = {
            name: button(name, self._on_line(act), "link", help)
            for name, (act, help) in actions.items()
        }
        self._help = {name: help for name, (_, help) in actions.items()}
        for each in self.buttons.values():
            self.tool_row.addWidget(each)
        sides = splitter(Qt.Orientation.Horizontal, (self.view, 5), (self.text, 3))
        self.setLayout(column(sides, margins=(4, 6, 4, 4)))
        self.view.selectionModel().selectionChanged.connect(self._follow_selection)
        self.view.itemDelegate().closeEditor.connect(
            self.refresh, Qt.ConnectionType.QueuedConnection
        )
        self.view.doubleClicked.connect(self.buttons["Show"].click)
        context = Qt.ShortcutContext.WidgetShortcut
        QShortcut(
            QKeySequence.StandardKey.Delete,
            self.view,
            self.buttons["Delete"].click,
            context=context,
        )

    @property
    def is_possible(self) -> bool:
        return self.workspace.results.report is not None

    @property
    def subject(self) -> object:
        return [(each, self._results.is_outdated(each)) for each in self._results.history]

    @property
    def line(self) -> Line | None:
        chosen = self.view.selectionModel().selectedRows()
        return self.model.lines[chosen[0].row()] if chosen else None

    def refresh(self) -> None:
        """A new result takes the selection. A name that is being typed is left alone."""
        if self.view.state() == QTableView.State.EditingState:
            return
        place = max(self.view.currentIndex().row(), 0)
        known = {x.begun for _, x in self.model.lines}
        self.model.refresh()
        fresh = (at for at, (_, result) in enumerate(self.model.lines) if result.begun not in known)
        self.view.selectRow(min(next(fresh, place), self.model.n_rows - 1))

    def _on_line(self, action: Callable[[Report, Result], None]) -> Callable[[], object]:
        def act() -> None:
            self.view.setFocus()  # Ends the typing of a name.
            if self.line:
                action(*self.line)

        return act

    def _follow_selection(self) -> None:
        report, result = self.line or (None, None)
        is_scored = bool(result and result.scores)
        for name, each in self.buttons.items():
            each.setEnabled(
                is_scored or (result is not None and name not in ("Rename", "Copy report"))
            )
        is_same = bool(report and is_scored and not self._results.is_outdated(report))
        why_not = "The data is the same, so the result would be too." * is_same
        if result and not result.learner.can_relearn:
            why_not = "A tree made by hand cannot be grown again."
            self.buttons["Restore settings"].setEnabled(False)
        if why_not:
            self.buttons["Run again"].setEnabled(False)
        self.buttons["Run again"].setToolTip(tip(why_not or self._help["Run again"]))
        self.text.clear()
        self.workspace.jobs.cancel(self)
        if report and result and is_scored:
            self.workspace.jobs.run(
                self,
                "",
                lambda _: text_report(result, report.comparison, _MOST_TREE_LINES),
                self.text.setPlainText,
            )

    def _copy(self, report: Report, result: Result) -> None:
        self.workspace.exporter.copy_text(lambda: text_report(result, report.comparison))
