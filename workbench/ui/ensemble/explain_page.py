"""“Explain with one tree”."""

from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.drawing.dress import PLAIN
from workbench.drawing.panel import Panel
from workbench.evaluation.mimic import USUAL_LEAVES, Mimic
from workbench.state.workspace import Workspace
from workbench.ui.ensemble.page import EnsemblePage
from workbench.ui.ensemble.tree_box import TreeBox
from workbench.ui.widgets.parts import column, combo

_SIZES = (2, 4, 6, USUAL_LEAVES, 12, 16, 32)


class ExplainPage(EnsemblePage):
    title = "Explain with one tree"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.box = TreeBox(workspace)
        self.size_box = combo("Most leaves")
        for size in _SIZES:
            self.size_box.addItem(f"Up to {counted(size, 'leaf', 'leaves')}", size)
        self.size_box.setCurrentIndex(_SIZES.index(USUAL_LEAVES))
        self.tool_row.addWidget(self.size_box)
        self.setLayout(column(self.box, margins=(10, 6, 4, 4)))
        self.size_box.activated.connect(self.refresh)

    def refresh(self) -> None:
        result = self.result
        size = self.size_box.currentData()

        def work(progress: Progress) -> tuple[Mimic, str]:
            mimic = Mimic.of(result, size, progress)
            return mimic, mimic.words(result.name)

        self.box.hide()
        self.board.ask(self, work, self._show, "Growing one tree on its answers")

    def _show(self, found: tuple[Mimic, str]) -> None:
        self.box.show()
        self.box.show_tree(Panel(found[0].model, "One tree"), found[1], PLAIN)
