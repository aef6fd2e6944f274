"""The learners as chips: click one to switch it, or open its options."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from workbench.learners.base import Learner
from workbench.learners.catalogue import CLASSICS, LEARNERS
from workbench.state.lineup import MOST_ENTRIES, Lineup
from workbench.state.reports import MOST_COMPARED
from workbench.state.workspace import Workspace
from workbench.ui.menus import add_action
from workbench.ui.style import icon
from workbench.ui.widgets.option_form import OptionForm
from workbench.ui.widgets.parts import (
    button,
    literal,
    named,
    row,
    set_role,
    tip,
    tool_button,
)
from workbench.ui.widgets.popup import Popup


class OptionsPopup(Popup):
    """Changes apply as they are made."""

    def __init__(
        self, lineup: Lineup, index: int, parent: QWidget, search: Callable[[], None]
    ) -> None:
        super().__init__(parent)
        self._lineup, self._index = lineup, index
        learner = lineup.entries[index].learner
        # The threshold has its slider beside the confusion matrix, and shows here once it is set.
        hidden = ["positive", *["threshold"] * (learner.threshold is None)]
        self.form = OptionForm(learner, hidden + ["target_scale"] * (not lineup.has_other_targets))
        self.form.changed.connect(partial(lineup.configure, index))
        buttons = [
            button("Defaults", self._restore),
            button("Remove", self.closing(partial(lineup.remove, index))),
            button("Find good settings", self.closing(search)),
        ]
        self.fill(lineup.names[index], learner.summary, self.form, buttons)

    def _restore(self) -> None:
        usual = type(self.form.value)()
        self.form.show_value(usual)
        self._lineup.configure(self._index, usual)


class Chip(QFrame):
    search_requested = Signal(str)

    def __init__(self, lineup: Lineup, index: int) -> None:
        super().__init__()
        self._lineup, self._index = lineup, index
        self.switch = tool_button("", lambda: lineup.switch(index, self.switch.isChecked()))
        self.switch.setCheckable(True)
        self.switch.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.options_button = tool_button("Options", self.open_options, picture="options")
        self.setLayout(row(self.switch, self.options_button, margins=(3, 1, 3, 1), gap=0))

    def refresh(self, refusal: str | None) -> None:
        entry, name = self._lineup.entries[self._index], self._lineup.names[self._index]
        is_used = entry.is_on and not refusal
        changes = entry.learner.changes()
        if self._lineup.is_full and not entry.is_on:
            refusal = f"At most {MOST_COMPARED} trees fit side by side. Switch another off first."
        self.switch.setChecked(entry.is_on)
        is_crowded = len(self._lineup.entries) > len(CLASSICS)
        short = name.replace(" tree", "").replace("Decision list", "List") if is_crowded else name
        self.switch.setText(literal(short + " •" * bool(changes)))
        is_full = len(self._lineup.entries) >= MOST_ENTRIES
        self.switch.setIcon(QIcon() if is_full else icon("check" if is_used else "minus"))
        self.switch.setAccessibleName(f"Compare {name}")
        self.switch.setToolTip(tip("\n".join([refusal or entry.learner.summary, *changes])))
        self.options_button.setAccessibleName(f"Options of {name}")
        set_role(self, "chip-on" if is_used else "chip")

    def open_options(self) -> None:
        search = partial(self.search_requested.emit, self._lineup.names[self._index])
        OptionsPopup(self._lineup, self._index, self.window(), search).show_below(self)


class ChipBar(QWidget):
    search_requested = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._lineup = workspace, workspace.lineup
        self.chips: list[Chip] = []
        self.add_button = named(
            button("", role="menu"),
            "Add learner",
            f"Beyond {MOST_ENTRIES}, one that is off gives way.",
        )
        menu = QMenu(self)
        for learner in LEARNERS:
            add_action(
                menu, literal(f"{learner.name}\t{learner.summary}"), partial(self._add, learner)
            )
        self.add_button.setMenu(menu)
        self._row = row(self.add_button, gap=6)
        self.setLayout(self._row)
        self._lineup.changed.connect(self._refresh)
        workspace.data.changed.connect(self._refresh)
        self._refresh()

    def _add(self, learner: type[Learner]) -> None:
        self._lineup.add(learner())
        self._row.activate()
        self.chips[-1].open_options()

    def _refresh(self) -> None:
        entries, prepared = self._lineup.entries, self._workspace.data.current
        while len(self.chips) > len(entries):
            self.chips[-1].hide()
            self.chips.pop().deleteLater()
        while len(self.chips) < len(entries):
            self.chips.append(Chip(self._lineup, len(self.chips)))
            self._row.insertWidget(self._row.count() - 1, self.chips[-1])
            self.chips[-1].search_requested.connect(self.search_requested)
            self.chips[-1].show()
        for chip, entry in zip(self.chips, entries, strict=True):
            asked = prepared.question if prepared else None
            chip.refresh(entry.learner.cannot_predict(asked.goal) if asked else None)
        self.add_button.setText("Add learner" if len(entries) <= len(CLASSICS) else "Add")
