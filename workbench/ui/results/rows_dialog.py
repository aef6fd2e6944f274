"""Some of the table's rows. It stays open beside the window; clicking a row lights its path."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QTableView, QWidget

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.core.wording import counted, shortened
from workbench.data.columns import Series
from workbench.data.dataset import Dataset, Rows
from workbench.evaluation.comparison import Result
from workbench.state.workspace import Workspace
from workbench.ui.widgets.files import ask_to_save_table
from workbench.ui.widgets.frame_model import FrameModel
from workbench.ui.widgets.parts import ElidedLabel, button, column, framed, label, row
from workbench.ui.widgets.tables import fit_columns, table_view


@dataclass(frozen=True)
class _Listing:
    dataset: Dataset
    rows: Rows
    frame: pd.DataFrame


def show_rows(
    workspace: Workspace,
    title: str,
    dataset: Dataset,
    find: Callable[[], tuple[Rows, Floats | float]],
    results: Sequence[Result],
    parent: QWidget,
) -> None:
    """`find` gives rows, and how much of each counts. The `results`' held-out answers lead."""

    def work(_: Progress) -> _Listing:
        rows, shares = find()
        frame = dataset.table.frame.take(dataset.positions[rows]).reset_index(drop=True)
        answers = {
            f"{r.name} ({'answer' if r.scores.plan.is_optimistic else 'held out'})": found
            for r in results
            if r.scores and (found := r.scores.predictions_for(dataset, rows)) is not None
        }
        first = pd.DataFrame({dataset.target.name: frame[dataset.target.name], **answers})
        first = first.astype(dict.fromkeys(answers if dataset.target.classes else (), "category"))
        if not np.allclose(shares, 1):
            first.insert(0, "(Share of the row)", np.round(shares, 3))
        return _Listing(
            dataset,
            rows,
            pd.concat([first, frame.drop(columns=list(first), errors="ignore")], axis=1),
        )

    workspace.board.ask(
        RowsDialog,
        work,
        lambda found: RowsDialog(workspace, title, found, parent).show(),
        "Finding the rows",
    )


class RowsDialog(QDialog):
    def __init__(
        self, workspace: Workspace, title: str, listing: _Listing, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(counted(len(listing.rows), "row"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._workspace, self._rows, self._run = workspace, listing.rows, workspace.board.run
        dataset = listing.dataset
        self.model = FrameModel()
        self._dataset = dataset
        columns: dict[str, Series] = {str(name): each for name, each in listing.frame.items()}
        numbers = dataset.table.row_numbers[dataset.positions[listing.rows]]
        self.model.show_rows(columns, np.arange(len(numbers)), numbers)
        self.view = table_view(self.model, "Rows")
        self.view.verticalHeader().show()
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        fit_columns(self.view)
        save = partial(
            ask_to_save_table,
            self,
            workspace,
            "rows",
            replace(dataset.table, source=listing.frame, stages=()),
        )
        buttons = row(
            label("Click a row to light its path in every tree.", "muted"),
            None,
            button("Save…", save),
            button("Close", self.close),
        )
        table = framed(column(self.view, margins=(4, 3, 4, 3)))
        self.setLayout(
            column(
                ElidedLabel(shortened(title, 600), "strong"),
                table,
                buttons,
                margins=(14, 12, 14, 12),
                grow=table,
            )
        )
        self.resize(900, 270)
        window = parent.window().frameGeometry()
        self.move(window.center().x() - 450, window.bottom() - 310)
        self.view.selectionModel().selectionChanged.connect(self._trace)
        workspace.board.changed.connect(self._close_if_outlived)

    def _trace(self) -> None:
        for index in self.view.selectionModel().selectedRows():
            self._workspace.highlights.trace_row(self._dataset, int(self._rows[index.row()]))

    def _close_if_outlived(self) -> None:
        if self._workspace.board.run is not self._run:
            self.close()
