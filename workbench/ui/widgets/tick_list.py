"""A list of things to tick, by a click anywhere on their lines."""

from collections.abc import Iterable

from PySide6.QtCore import QAbstractItemModel, QEvent, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from workbench.ui.widgets.parts import named
from workbench.ui.widgets.tables import CHECKED, ROW_HEIGHT, Index

_ON, _OFF = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class TickList(QListWidget):
    changed = Signal()
    """By the user."""

    def __init__(self, name: str) -> None:
        super().__init__()
        named(self, name)
        self.setUniformItemSizes(True)
        self.setItemDelegate(_Line(self))
        self.itemChanged.connect(self.changed)

    @property
    def ticked(self) -> list[int]:
        return [place for place in range(self.count()) if self.item(place).checkState() == _ON]

    def show_lines(self, lines: Iterable[tuple[str, bool]]) -> None:
        """Lines that are there already stay, and so does the keyboard's place among them."""
        wanted = list(lines)
        with QSignalBlocker(self):
            while self.count() > len(wanted):
                self.takeItem(self.count() - 1)
            for place, (text, is_on) in enumerate(wanted):
                item = self.item(place) or QListWidgetItem(self)
                item.setText(text)
                item.setCheckState(_ON if is_on else _OFF)

    def tick_all(self, is_on: bool) -> None:
        self.show_lines((self.item(place).text(), is_on) for place in range(self.count()))
        self.changed.emit()


class _Line(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        """With no width of its own, a long line is elided rather than scrolled."""
        return QSize(0, ROW_HEIGHT)

    def editorEvent(
        self, event: QEvent, model: QAbstractItemModel, option: QStyleOptionViewItem, index: Index
    ) -> bool:
        if not isinstance(event, QMouseEvent):
            return super().editorEvent(event, model, option, index)
        is_release = event.type() == QEvent.Type.MouseButtonRelease
        if is_release and event.button() == Qt.MouseButton.LeftButton:
            was_on = Qt.CheckState(index.data(CHECKED)) == _ON
            return model.setData(index, (_OFF if was_on else _ON).value, CHECKED)
        return False
