"""A canvas for one tree after another, with its buttons and its export."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from workbench.drawing.dress import Dress
from workbench.drawing.legend import Key
from workbench.drawing.panel import Panel
from workbench.state.tree_view import Selection, TreeView
from workbench.state.workspace import Workspace
from workbench.ui.canvas.controls import CanvasControls
from workbench.ui.canvas.tree_canvas import TreeCanvas
from workbench.ui.results.export_dialog import ExportDialog
from workbench.ui.widgets.parts import button, column, label, row


class TreeBox(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._selection = Selection(self)
        self.canvas: TreeCanvas | None = None
        self.heading = label(wrap=True)
        self._sought = 0
        self.export_button = button("Export…", self._export, "link")
        self._top = row(self.heading, self.export_button, gap=2, grow=self.heading)
        self._body = column(self._top, None, gap=2)
        self.setLayout(self._body)

    @property
    def legend_key(self) -> Key | None:
        return Key.of(self.canvas.tree_layout.drafter.content) if self.canvas else None

    def show_tree(self, panel: Panel, words: str, dress: Dress, sought: int = 0) -> None:
        """The `sought` node is brought into sight."""
        self.heading.setText(words)
        self._panel, self._sought = panel, sought
        self._selection.select(None)
        if self.canvas:
            self.canvas.tree_view.replace_tree(panel, dress, refit=True)
            return
        view = TreeView(panel, self._workspace.jobs)
        view.wear(glow=dress.glow)
        self.canvas = TreeCanvas(view, self._selection)
        controls = self._controls = CanvasControls(self.canvas, self._selection)
        self._top.addLayout(row(*controls.buttons.values(), gap=0))
        self._body.takeAt(1)
        self._body.addWidget(controls.breadcrumb)
        self._body.addWidget(self.canvas, 1)
        view.laid_out.connect(self._seek)
        view.laid_out.connect(self._workspace.board.look_changed)

    def _seek(self) -> None:
        assert self.canvas
        node, self._sought = self._sought, 0
        if node and self.canvas.tree_layout.place_of(node) is None:
            self.canvas.tree_view.reveal(node)

    def _export(self) -> None:
        is_drawn = self.canvas and self.canvas.tree_view.model is self._panel.model
        panel = (
            replace(self._panel, view=self.canvas.tree_layout.view)
            if self.canvas and is_drawn
            else self._panel
        )
        # A member's heading only repeats its name.
        remark = self.heading.text() * self.heading.text().endswith(".")
        ExportDialog(self._workspace, {panel.name: [panel]}, remark, self.window()).open()
