"""Which tree is pruned, how, and on what rows it is tested."""

from PySide6.QtGui import QStandardItemModel
from PySide6.QtWidgets import QCheckBox, QWidget

from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.options import MERGE
from workbench.state.pruner import NO_TEST
from workbench.state.workspace import Workspace
from workbench.ui.widgets.parts import combo, label, named, offer, on_click, row, tip

_METHODS = {
    "cost-complexity": (
        "Cost-complexity",
        "Cuts the weakest link again and again; cross-validation says when to stop.",
    ),
    "reduced-error": (
        "Reduced error",
        "Sets validation rows aside, and cuts each split that they do as well without.",
    ),
    "pessimistic": (
        "Pessimistic",
        "C4.5’s way, for classes: cuts by a cautious estimate from the training rows.",
    ),
    "depth": ("Limit the depth", "The most questions on the way to a leaf."),
    "leaf-size": ("Limit the leaf size", "Cuts each split that has a smaller branch."),
    "leaves": ("Limit the leaves", "Keeps the strongest splits that fit."),
}
_PERCENTS = (10, 20, 30, 50)


class Controls(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        pruner = self._pruner = workspace.pruner
        self.source = combo("Tree", "Its learner grows it again in full, without the test rows.")
        self.method = combo("Method")
        self.test = combo("Test on", "These rows are held out from the start, and choose nothing.")
        self.merge = named(QCheckBox(MERGE.label), MERGE.label, MERGE.help)
        self._tests: dict[str, PlanOptions] = {}
        for value, (words, _) in _METHODS.items():
            self.method.addItem(words, value)
        for box, width in ((self.source, 170), (self.test, 190)):
            box.setFixedWidth(width)
        pairs = (("Tree", self.source), ("Test on", self.test), ("Prune by", self.method))
        self.setLayout(
            row(
                *(row(label(name, "muted"), box) for name, box in pairs),
                self.merge,
                margins=(2, 0, 0, 0),
                gap=16,
            )
        )
        self.source.activated.connect(lambda: pruner.begin(self.source.currentData()))
        self.test.activated.connect(
            lambda: pruner.begin(testing=self._tests[self.test.currentData()])
        )
        self.method.activated.connect(lambda: pruner.configure(prune=self.method.currentData()))
        on_click(self.merge, lambda: pruner.set_merging(self.merge.isChecked()))
        pruner.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        pruner, bench = self._pruner, self._pruner.bench
        self.setEnabled(not pruner.obstacle)
        self.method.setEnabled(bench is not None)
        self.merge.setEnabled(bench is not None)
        if pruner.is_busy:
            return
        usual = pruner.usual_test
        names = [*pruner.sources, *([bench.source] if bench else [])]
        offer(self.source, list(dict.fromkeys(names)), bench.source if bench else None)
        current = bench.setup.testing if bench else usual
        split = PlanOptions(plan="split", group=usual.group)
        tests = [
            usual,
            *(split.with_options(test_percent=each) for each in _PERCENTS),
            NO_TEST,
            current,
        ]
        self._tests = {_words(each): each for each in tests}
        offer(self.test, sorted(self._tests), _words(current))
        if bench:
            learner = bench.shaping.learner
            items = self.method.model()
            assert isinstance(items, QStandardItemModel)
            items.item(self.method.findData("pessimistic")).setEnabled(
                not bench.shaping.tree.is_regression
            )
            self.method.setCurrentIndex(self.method.findData(learner.prune))
            self.method.setToolTip(tip(_METHODS[learner.prune][1]))
            self.merge.setChecked(bench.shaping.merges)


def _words(testing: PlanOptions) -> str:
    return {
        "split": f"{testing.test_percent:g}% of the {'groups' if testing.group else 'rows'}",
        "time": f"The latest {testing.test_percent:g}%",
        "file": "Classify’s test file",
        "training": "No rows",
    }[testing.plan]
