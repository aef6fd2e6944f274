"""Where each pair of trees answers differently, and which is right there."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView

from workbench.core.wording import counted, percent
from workbench.evaluation.disagreements import APART, Segment, disagreements
from workbench.state.workspace import Workspace
from workbench.ui.results.page import Page
from workbench.ui.results.rows_dialog import show_rows
from workbench.ui.widgets.parts import button, column, label, tip
from workbench.ui.widgets.tables import ListModel, stretch_column, table_view


class DisagreementsPage(Page):
    title = "Disagreements"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.segments: list[Segment] = []
        self.model = ListModel(numbers_from=1)
        self._nothing = label("It takes two tested trees or more.", "muted")
        self._nothing.setContentsMargins(10, 0, 0, 0)
        self.view = table_view(self.model, "Disagreements")
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setTextElideMode(Qt.TextElideMode.ElideLeft)  # Rules differ at their ends.
        stretch_column(self.view, 0)
        self.setLayout(column(self.view, self._nothing))
        self.rows_button = button("Show rows", self._show_rows, "link")
        self.tool_row.addWidget(self.rows_button)
        self.view.selectionModel().selectionChanged.connect(self._light)
        self.view.activated.connect(self._show_rows)

    def refresh(self) -> None:
        results = self.board.shown
        self._show([])
        self.board.ask(
            self,
            lambda progress: disagreements(results, progress),
            self._show,
            "Comparing the trees",
        )

    @property
    def _chosen(self) -> Segment | None:
        chosen = [self.segments[index.row()] for index in self.view.selectionModel().selectedRows()]
        return next((each for each in chosen if len(each.differing)), None)

    def _show(self, segments: list[Segment]) -> None:
        has_classes = bool(self.board.dataset.target.classes)
        differing = (
            "other classes" if has_classes else f"numbers over {APART} standard deviations apart"
        )
        headings = (
            (
                "Trees, and where they differ most",
                "Click a line to light its differing rows in the trees.",
            ),
            ("Rows", "All rows there."),
            ("As drawn", f"The share on which the two trees above answer with {differing}."),
            ("Held out", "The same for the trees of the test, each grown without the row."),
            (
                "Right there" if has_classes else "Nearer there",
                "On how many of the rows that differ when held out each does better.",
            ),
        )
        self.segments = segments
        self.model.show(
            headings, [_cells(each) for each in segments], bold=[not each.rule for each in segments]
        )
        self.view.setVisible(bool(segments))
        self._nothing.setVisible(sum(bool(each.scores) for each in self.board.shown) < 2)
        self._enable()

    def _enable(self) -> None:
        self.rows_button.setEnabled(self._chosen is not None)
        self.rows_button.setToolTip(
            tip("List the differing rows." if self._chosen else "Click a line first.")
        )

    def _light(self) -> None:
        self._enable()
        if segment := self._chosen:
            self.workspace.highlights.light_rows(segment.differing)

    def _show_rows(self) -> None:
        if segment := self._chosen:
            first, second = segment.pair
            where = f", where {segment.rule}" if segment.rule else ""
            rows = counted(len(segment.differing), "row")
            title = f"Held out, {first.name} and {second.name} differ on {rows}{where}"
            tested = self.board.comparison.plan.tested
            show_rows(
                self.workspace, title, tested, lambda: (segment.differing, 1.0), segment.pair, self
            )


def _cells(segment: Segment) -> list[str]:
    names = [result.name for result in segment.pair]
    wins = sorted(zip(segment.wins, names, strict=True), key=lambda each: -each[0])
    return [
        f"    {segment.rule}" if segment.rule else " and ".join(names),
        f"{segment.n_rows:,}",
        percent(segment.n_as_drawn / segment.n_rows),
        percent(len(segment.differing) / segment.n_rows),
        ", ".join(f"{name} {count:,}" for count, name in wins) if len(segment.differing) else "",
    ]
