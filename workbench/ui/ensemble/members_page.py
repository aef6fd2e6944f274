"""The ensemble's trees one by one, with their weights, and how each answers one row."""

import numpy as np
from PySide6.QtWidgets import QLineEdit, QTableView

from workbench.core.wording import rounded
from workbench.drawing.dress import Dress
from workbench.drawing.panel import Panel
from workbench.evaluation.comparison import name_for
from workbench.evaluation.votes import Votes
from workbench.learners.base import Learner
from workbench.learners.ensembles.vote import Vote
from workbench.state.workspace import Workspace
from workbench.trees.model import Model
from workbench.trees.paths import path_of
from workbench.ui.ensemble.page import EnsemblePage
from workbench.ui.ensemble.tree_box import TreeBox
from workbench.ui.widgets.parts import column, label, named, row, set_role
from workbench.ui.widgets.tables import TextModel, fit_columns, table_view

_NARROW, _WITH_ANSWERS = 200, 310
_HEADINGS = (
    ("Tree", "In the order grown."),
    ("Weight", "How much its answer counts."),
    ("Leaves", "Its number of rules."),
    ("Answer", "For the row whose number is typed above."),
)


class MembersModel(TextModel):
    def __init__(self) -> None:
        super().__init__()
        self.votes: Votes | None = None

    def show(self, model: Model, votes: Votes | None) -> None:
        self.beginResetModel()
        self._model, self.votes = model, votes
        self.headings = _HEADINGS[: 3 + bool(votes)]
        self.n_rows = len(model.trees)
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        committee = self._model.committee
        assert committee
        if column == 3 and self.votes:
            return self.votes.each[row]
        cells = (
            f"{row + 1:,}",
            rounded(committee.weights[row], beside=1),
            f"{committee.members[row].n_leaves:,}",
        )
        return cells[column]

    def is_number(self, column: int) -> bool:
        return 0 < column < 3


class MembersPage(EnsemblePage):
    title = "Members"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.model = MembersModel()
        self.box = TreeBox(workspace)
        self.verdict = label(wrap=True)
        self.view = table_view(self.model, "Members")
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.setFixedWidth(_NARROW)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.model.modelReset.connect(lambda: fit_columns(self.view))
        self.row_field = named(
            QLineEdit(placeholderText="Row number"), "Row number", "Shows how each tree answers it."
        )
        self.row_field.setFixedWidth(112)
        self.tool_row.addWidget(label("Votes for", "muted"))
        self.tool_row.addWidget(self.row_field)
        sides = row(self.view, self.box, gap=12, grow=self.box)
        self.setLayout(column(self.verdict, sides, margins=(8, 6, 4, 4), gap=4, grow=sides))
        self.view.selectionModel().selectionChanged.connect(self._show_member)
        self.row_field.textEdited.connect(self.refresh)

    def refresh(self) -> None:
        result = self.result
        dataset = self.board.dataset
        text = self.row_field.text()
        model = result.model
        assert model
        place = dataset.row_numbered(text)
        set_role(self.row_field, "invalid" if text.strip() and place is None else "")
        self.board.ask(
            self,
            lambda _: None if place is None else Votes.of(result, dataset, place),
            lambda votes: self._list(model, result.learner, votes),
        )

    def _list(self, model: Model, learner: Learner, votes: Votes | None) -> None:
        chosen = max(self.view.currentIndex().row(), 0)
        self._listed = model
        self._voters = learner.voters if isinstance(learner, Vote) else ()
        self.model.show(model, votes)
        self.view.setFixedWidth(_WITH_ANSWERS if votes else _NARROW)
        self.verdict.setText(votes.words if votes else "")
        self.verdict.setVisible(votes is not None)
        self.view.selectRow(min(chosen, self.model.n_rows - 1))

    def _show_member(self) -> None:
        for index in self.view.selectionModel().selectedRows():
            member = self._listed.member(index.row())
            votes = self.model.votes
            name = f"Tree {index.row() + 1:,} of {self.model.n_rows:,}"
            path = path_of(member, np.array(votes.values)) if votes else None
            is_step = member.target is not self._listed.target
            words = name + f": a {member.target.name}" * is_step
            if self._voters:
                words += f": {name_for(self._voters[index.row()])}"
            self.box.show_tree(
                Panel(member, f"{member.learner} ({name.lower()})"),
                words,
                Dress(glow=path.shares if path else None),
                path.node if path else 0,
            )
