"""The method, the trees that it is made of, and its options."""

from PySide6.QtWidgets import QFormLayout, QFrame

from workbench.core.wording import distinct_names
from workbench.data.schema import Task
from workbench.evaluation.comparison import name_for
from workbench.learners.base import DECISION_OPTIONS
from workbench.learners.catalogue import ENSEMBLES
from workbench.learners.ensembles.base import OnBase
from workbench.learners.ensembles.vote import Vote
from workbench.learners.greedy import TreeLearner
from workbench.state.workspace import Workspace
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import (
    button,
    column,
    combo,
    empty,
    label,
    offer,
    row,
    scrolling,
)
from workbench.ui.widgets.tables import ROW_HEIGHT
from workbench.ui.widgets.tick_list import TickList

_USUAL_BASE = {"AdaBoost": "Stumps, or small trees", "Bagging": "Full CART trees"}
_FIELD_WIDTH = 120


class SettingsPanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self.setFixedWidth(310)
        self._workspace, self._ensembler = workspace, workspace.ensembler
        self._trees: dict[str, TreeLearner] = {}
        self.method = combo("Method")
        self.summary = label(role="muted", wrap=True)
        self.base = combo("Made of", "Classify’s learners and results are listed.")
        self.voters = TickList("Voters")
        self.form: OptionForm | None = None
        self._slot = column()
        offer(self.method, [kind.name for kind in ENSEMBLES], None)
        defaults = button(
            "Defaults", lambda: self._ensembler.configure(type(self._ensembler.learner)()), "link"
        )
        parts = (
            self.method,
            self.summary,
            self.base,
            self.voters,
            self._slot,
            row(None, defaults),
            None,
        )
        self.setLayout(
            column(scrolling(column(*parts, margins=(12, 12, 12, 6), gap=10)), margins=(1, 1, 1, 1))
        )
        self.method.activated.connect(
            lambda: self._ensembler.choose_method(self.method.currentData())
        )
        self.base.activated.connect(
            lambda: self._set(base=self._trees.get(self.base.currentData()))
        )
        self.voters.changed.connect(self._read_voters)
        self._ensembler.changed.connect(self._refresh)
        self._refresh()

    def _set(self, **changes: object) -> None:
        self._ensembler.configure(self._ensembler.learner.with_options(**changes))

    def _read_voters(self) -> None:
        trees = list(self._trees.values())
        if ticked := [trees[place] for place in self.voters.ticked]:
            self._set(voters=ticked)
        self._list_voters()

    def _list_voters(self) -> None:
        voters = self._ensembler.learner.parts
        self.voters.show_lines((name, tree in voters) for name, tree in self._trees.items())
        self.voters.setFixedHeight(ROW_HEIGHT * min(len(self._trees), 8) + 2)

    def _refresh(self) -> None:
        learner, prepared = self._ensembler.learner, self._workspace.data.current
        sources = self._workspace.pruner.sources
        # A chosen tree may share its name with another, as a name tells only some settings.
        own = [each for each in learner.parts if each not in sources.values()]
        names = distinct_names([*sources, *map(name_for, own)])
        known = zip([*sources.values(), *own], names, strict=True)
        named_once = {each: name for each, name in known if isinstance(each, TreeLearner)}
        self._trees = {
            name: each for each, name in sorted(named_once.items(), key=lambda pair: pair[1])
        }
        self.method.setCurrentIndex(self.method.findData(learner.name))
        self.summary.setText(learner.summary)
        self.base.setVisible(isinstance(learner, OnBase))
        self.voters.setVisible(isinstance(learner, Vote))
        if isinstance(learner, OnBase):
            usual = _USUAL_BASE[learner.name]
            offer(
                self.base,
                [usual, *self._trees],
                named_once[learner.base] if learner.base else usual,
            )
        self._list_voters()
        if not self.form or self.form.value != learner:
            empty(self._slot)
            self.form = OptionForm(learner, DECISION_OPTIONS, _FIELD_WIDTH)
            self.form.form.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
            self.form.changed.connect(self._ensembler.configure)
            self._slot.addWidget(self.form)
        is_number = prepared is not None and prepared.question.task is Task.REGRESS
        is_several = prepared is not None and bool(prepared.question.others)
        self.form.hide_fields(["loss"] * (not is_number) + ["target_scale"] * (not is_several))
