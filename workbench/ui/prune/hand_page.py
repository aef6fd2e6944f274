"""The selected node, and what can be done to it by hand."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.wording import shortened
from workbench.evaluation.shaping_words import status_of
from workbench.learners.by_hand import Site
from workbench.state.workspace import Workspace
from workbench.trees.words import rule, tally
from workbench.ui.menus import add_action
from workbench.ui.prune.split_dialog import SplitDialog
from workbench.ui.widgets.parts import button, column, label, row, scrolling, tip

_HINT = "Click a card to cut it, restore it, split it your way, or regrow it."


class HandPage(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setProperty("role", "small")
        self._workspace = workspace
        self._pruner = workspace.pruner
        self._views = workspace.pruned_views
        pruner = self._pruner
        self.rule, self.counts = label(role="strong", wrap=True), label(role="muted", wrap=True)
        self.status = label(wrap=True)
        self._acts: dict[str, tuple[Callable[[int], None], str]] = {
            "Cut": (pruner.cut, "Make it a leaf."),
            "Restore": (pruner.restore, "Bring it back, with the way to it."),
            "Best split": (
                lambda node: pruner.graft("split a leaf", node, Site.best_split),
                "Split it once, as the learner would.",
            ),
            "Split…": (self._ask_how, "Choose the column, and the value or the levels."),
            "Regrow": (
                lambda node: pruner.graft("regrow a branch", node, Site.regrown),
                "Let the learner grow everything below it anew.",
            ),
        }
        self.buttons = {
            name: button(name, self._on_node(act)) for name, (act, _) in self._acts.items()
        }
        words = scrolling(
            column(self.rule, self.counts, self.status, None, margins=(0, 0, 6, 0), gap=4)
        )
        self.rule.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(
            column(
                words, row(*self.buttons.values(), None, gap=4), margins=(8, 8, 4, 6), grow=words
            )
        )
        for signal in (self._views.selection.changed, self._views.arrived, pruner.changed):
            signal.connect(self._refresh)

    def extend(self, menu: QMenu) -> None:
        """With the same things to do, above its own."""
        first = menu.actions()[0]
        made = {add_action(menu, name, each.click): each for name, each in self.buttons.items()}
        menu.insertActions(first, list(made))
        menu.insertSeparator(first)

        def enable() -> None:
            for action, each in made.items():
                action.setEnabled(each.isEnabled())

        menu.aboutToShow.connect(enable)

    def _on_node(self, act: Callable[[int], None]) -> Callable[[], None]:
        return lambda: None if (node := self._views.node) is None else act(node)

    def _ask_how(self, node: int) -> None:
        self._pruner.examine(
            node, lambda site: SplitDialog(self._workspace, node, site, self.window()).open()
        )

    def _refresh(self) -> None:
        bench, node = self._pruner.bench, self._views.node
        obstacles = dict.fromkeys(self.buttons, "Click a card first.")
        self.rule.setVisible(node is not None)
        if bench and node is not None:
            shaping = bench.shaping
            self.rule.setText(shortened(rule(shaping.full, node), 1000))
            self.counts.setText(tally(shaping.full, node))
            self.status.setText(status_of(shaping, node))
            is_ghost, is_split = shaping.ghosts[node], shaping.standing[node]
            is_pure = not shaping.tree.nodes["impurity"][node]
            to_grow = "Restore it first." if is_ghost else "All its rows have one answer." * is_pure
            obstacles = dict.fromkeys(self.buttons, to_grow) | {
                "Cut": "" if is_split else "It is not split.",
                "Restore": ""
                if is_ghost or shaping.tree.is_split[node] > is_split
                else "Nothing is cut here.",
            }
        else:
            self.counts.setText(_HINT)
            self.status.setText("\n".join(map(str, bench.shaping.notices)) if bench else "")
        for name, each in self.buttons.items():
            each.setEnabled(not obstacles[name] and not self._pruner.is_busy)
            each.setToolTip(tip(obstacles[name] or self._acts[name][1]))
