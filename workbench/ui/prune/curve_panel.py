"""The curve, its slider, and the options of the method in use."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QSlider

from workbench.core.wording import shortened
from workbench.evaluation.shaping import Shaping
from workbench.evaluation.shaping_words import curve_note, readout
from workbench.learners.c45 import RAISING
from workbench.learners.options import COST
from workbench.learners.pruning import LIMITS
from workbench.state.workspace import Workspace
from workbench.ui.prune.curve import PruningCurve
from workbench.ui.widgets.files import ask_for_table
from workbench.ui.widgets.image_button import image_button
from workbench.ui.widgets.legend import LegendStrip
from workbench.ui.widgets.parts import (
    button,
    column,
    combo,
    label,
    named,
    offer,
    on_click,
    row,
    tip,
)

_PERCENTS = (20, 33, 50)
_A_FILE = "Validate on a file…"
_MARK_HELP = {
    "minimum": "The subtree with the least held-out error.",
    "1 SE": "The smallest subtree within a standard error of the minimum.",
    "all cuts": "Make every cut that does not raise the validation error.",
}


def has_cost(shaping: Shaping) -> bool:
    """Whether there is a choice between judging by errors and by impurity."""
    return shaping.learner.prune in ("cost-complexity", *LIMITS) and not shaping.tree.is_regression


class CurvePanel(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._workspace, self._pruner = workspace, workspace.pruner
        self.curve = PruningCurve()
        self.legend = LegendStrip()
        self.readout = label(wrap=True)
        self.slider = named(QSlider(Qt.Orientation.Horizontal), "Pruning", "Left prunes more.")
        self.slider.setInvertedAppearance(True)
        self.slider.setInvertedControls(True)
        self.cost, self.validation = combo(COST.label, COST.help), combo("Validation rows")
        for value in COST.choices:
            self.cost.addItem(f"By {value}", value)
        self.raising = named(QCheckBox(RAISING.label), RAISING.label)
        self.more_button = button(
            "Cut more", partial(self._step, 1), help="One step along the curve."
        )
        self.less_button = button("Cut less", partial(self._step, -1), help="One step back.")
        self.marks = {
            name: button(name[0].upper() + name[1:], partial(self._go_to_mark, name), "link", help)
            for name, help in _MARK_HELP.items()
        }
        self.save_button = image_button(workspace.exporter, self._picture, lambda: self.curve.title)
        self.validation.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        top = row(
            self.cost,
            self.validation,
            self.raising,
            *self.marks.values(),
            None,
            self.save_button,
            gap=2,
        )
        steps = row(self.more_button, self.slider, self.less_button, gap=6, grow=self.slider)
        # Two lines, whatever they say, so that nothing moves under the pointer.
        self.readout.setFixedHeight(2 * self.readout.fontMetrics().lineSpacing() + 4)
        page = QFrame()
        page.setProperty("role", "small")
        page.setLayout(
            column(top, self.legend, self.curve, steps, self.readout, gap=3, grow=self.curve)
        )
        self.setLayout(column(page, margins=(10, 5, 6, 6)))

        self.slider.valueChanged.connect(
            lambda x: self._pruner.move_to(x, is_dragging=self.slider.isSliderDown())
        )
        self.curve.dragged_to.connect(partial(self._pruner.move_to, is_dragging=True))
        for signal in (self.slider.sliderReleased, self.curve.released):
            signal.connect(self._pruner.end_drag)
        self.cost.activated.connect(lambda: self._pruner.configure(cost=self.cost.currentData()))
        self.validation.activated.connect(self._choose_validation)
        on_click(self.raising, lambda: self._pruner.configure(raising=self.raising.isChecked()))

    def show_shaping(self, shaping: Shaping) -> None:
        path, learner = shaping.path, shaping.learner
        if path is not self.curve.path:
            self.curve.show_path(path)
            self.legend.show_key(self.curve.key)
        self.curve.point_at(shaping.n_leaves)
        with QSignalBlocker(self.slider):
            self.slider.setRange(0, len(path) - 1)
            self.slider.setValue(shaping.stop)
        self.readout.setText(readout(shaping))
        self.more_button.setText("Next cut" if path.duels else "Cut more")
        self.more_button.setEnabled(shaping.stop < len(path) - 1)
        self.less_button.setEnabled(shaping.stop > 0)
        for name, each in self.marks.items():
            each.setVisible(name in path.marks)
        self.cost.setVisible(has_cost(shaping))
        self.cost.setCurrentIndex(self.cost.findData(learner.cost))
        self.validation.setVisible(bool(path.duels))
        name = shortened(Path(learner.validation or "").name, 20)
        own = f"Validate on {name or f'{learner.validation_percent:g}%'}"
        offer(
            self.validation,
            list(dict.fromkeys([*(f"Validate on {x}%" for x in _PERCENTS), own, _A_FILE])),
            own,
        )
        self.raising.setVisible(learner.prune == "pessimistic" and "raising" in learner.options())
        self.raising.setChecked(learner.raises_subtrees)
        self.raising.setEnabled(not shaping.is_by_hand)
        self.raising.setToolTip(
            tip("Not for a tree changed by hand." if shaping.is_by_hand else RAISING.help)
        )

    @property
    def _shaping(self) -> Shaping:
        assert self._pruner.bench
        return self._pruner.bench.shaping

    def _step(self, way: int) -> None:
        self._pruner.move_to(self._shaping.stop + way)

    def _go_to_mark(self, name: str) -> None:
        self._pruner.move_to(self._shaping.path.marks[name])

    def _choose_validation(self, index: int) -> None:
        wants_file = self.validation.currentData() == _A_FILE
        self.show_shaping(self._shaping)
        if index < len(_PERCENTS):
            self._pruner.configure(validation=None, validation_percent=_PERCENTS[index])
        elif wants_file:
            folder = self._workspace.preferences.last_folder
            ask_for_table(
                self.window(),
                "Rows to judge the pruning",
                folder,
                lambda path: self._pruner.configure(validation=str(path), validation_rows=None),
            )

    def _picture(self) -> QImage:
        return self.curve.picture(self.curve.key, curve_note(self._shaping))
