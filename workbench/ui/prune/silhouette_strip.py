"""The whole tree in a strip, so that pruning shows even where its cards are folded away."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from workbench.drawing.overview import node_colours
from workbench.drawing.silhouette import Silhouette
from workbench.state.tree_view import TreeView
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import named

_HEIGHT = 52
_HELP = (
    "The whole tree, its root on top. A block is a node, as wide as its rows and coloured by its "
    "answer; pale ones are cut away. Click one to go to it."
)


class SilhouetteStrip(QWidget):
    node_clicked = Signal(int)

    def __init__(self, tree_view: TreeView) -> None:
        super().__init__()
        named(self, "The whole tree", _HELP).setFixedHeight(_HEIGHT)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._view = tree_view
        self._shape: Silhouette | None = None
        tree_view.dressed.connect(self.update)
        tree_view.laid_out.connect(lambda _: self.update())

    @property
    def shape(self) -> Silhouette:
        tree = self._view.model.tree
        size = self.size() * self.devicePixelRatio()
        if not self._shape or self._shape.tree is not tree or self._shape.size != size:
            self._shape = Silhouette(tree, size)
        return self._shape

    def paintEvent(self, event: QPaintEvent) -> None:
        content, dress = self._view.layout.drafter.content, self._view.dress
        colours = node_colours(content, current_theme(), dress, self.shape.seen)
        with QPainter(self) as painter:
            painter.drawImage(QRectF(self.rect()), self.shape.image(colours))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at: QPointF = event.position() * self.devicePixelRatio()
        is_inside = self.rect().contains(event.position().toPoint(), proper=True)
        if is_inside and (node := int(self.shape.nodes[int(at.y()), int(at.x())])) >= 0:
            self.node_clicked.emit(node)
