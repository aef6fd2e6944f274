"""A whole tree in a strip: a band for each level, and each node as wide as its rows."""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from workbench.trees.tree import Tree


class Silhouette:
    def __init__(self, tree: Tree, size: QSize) -> None:
        self.tree, self.size = tree, size
        rows, starts = tree.nodes["rows"], tree.line_places
        levels = np.arange(size.height()) * (tree.depth + 1) // size.height()
        pixels = (np.arange(size.width()) + 0.5) / size.width() + 2 * levels[:, None]
        found = np.searchsorted(starts, pixels) - 1
        self.nodes = np.where(pixels < starts[found] + rows[found] / rows[0], found, -1)
        """Under each pixel, or -1."""
        drawn = np.where(np.diff(self.nodes, prepend=self.nodes[:, :1]) != 0, -1, self.nodes)
        if size.height() >= 4 * (tree.depth + 1):
            drawn[np.diff(levels, prepend=0) != 0] = -1
        self.seen, self._places = np.unique(drawn, return_inverse=True)
        """The nodes that get a pixel, which in a large tree are few; and -1 for none."""

    def image(self, colours: NDArray[np.uint32]) -> QImage:
        """From a colour for each node that is `seen`."""
        pixels = (colours * (self.seen >= 0))[self._places]
        form = QImage.Format.Format_ARGB32_Premultiplied
        return QImage(pixels.data, self.size.width(), self.size.height(), form).copy()
