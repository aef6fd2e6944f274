"""The way from the top of a tree to the subtree that is shown."""

from functools import partial

from PySide6.QtWidgets import QPushButton, QWidget

from workbench.core.wording import shortened
from workbench.state.tree_view import TreeView
from workbench.ui.widgets.parts import ElidedLabel, button, empty, label, row

_MOST_CRUMBS = 2  # Besides the top. The others are reached one step at a time.


class Breadcrumb(QWidget):
    def __init__(self, tree_view: TreeView) -> None:
        super().__init__()
        self._view, self._root = tree_view, 0
        self.crumbs: list[QPushButton] = []
        self._row = row(margins=(4, 0, 4, 0), gap=0)
        self.setLayout(self._row)
        self.setMinimumWidth(1)  # Long crumbs must not widen the pane.
        self.hide()
        tree_view.laid_out.connect(self._refresh)

    def _refresh(self) -> None:
        if self._view.root == self._root:
            return
        self._root, self.crumbs = self._view.root, []
        empty(self._row)
        *above, here = self._view.model.tree.path(self._root)
        title = self._view.layout.drafter.content.title
        shown = [*above[:1], *above[1:][1 - _MOST_CRUMBS :]]
        for node in shown:
            self.crumbs.append(
                button(
                    shortened(title(node), 22), partial(self._view.focus, node), "link", title(node)
                )
            )
            self._row.addWidget(self.crumbs[-1])
            self._row.addWidget(
                label("› … ›" if node == 0 and len(shown) < len(above) else "›", "muted")
            )
        self._row.addWidget(ElidedLabel(f"  {title(here)}", "muted"), 1)
        self.setVisible(bool(self._root))
