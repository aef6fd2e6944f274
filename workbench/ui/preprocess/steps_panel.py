"""The recipe as a list, with undo and redo."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtWidgets import (
    QFrame,
    QListWidget,
    QListWidgetItem,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from workbench.core.wording import shortened
from workbench.state.data import DataState
from workbench.state.edits import remove_step
from workbench.ui.widgets.parts import column, label, named, row, tip, tool_button
from workbench.ui.widgets.tables import Index

_PADDING = QSize(20, 8)
_HINT = (
    "No steps yet. Select columns, then choose “Add step”. Steps travel with each tree, and "
    "those that learn from the data are redone inside every test."
)


class _Wrapped(QStyledItemDelegate):
    """Qt wraps as if the style sheet gave no padding, and so cuts off a line that nearly fits."""

    def __init__(self, view: QListWidget) -> None:
        super().__init__(view)
        self._view = view

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        room = QRect(0, 0, self._view.viewport().width() - _PADDING.width(), 0)
        text = self._view.fontMetrics().boundingRect(room, Qt.TextFlag.TextWordWrap, index.data())
        return QSize(0, text.height() + _PADDING.height())


class StepsPanel(QFrame):
    edit_requested = Signal(int)

    def __init__(self, data: DataState) -> None:
        super().__init__()
        self.setProperty("role", "panel")
        self._data, history = data, data.history
        self.list = named(QListWidget(), "Steps")
        self.list.setWordWrap(True)
        self.list.setItemDelegate(_Wrapped(self.list))
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self._hint = label(_HINT, "muted", wrap=True)
        self._hint.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._hint.setContentsMargins(8, 4, 8, 0)
        self.undo_button = tool_button("Undo the last change", history.undo, text="Undo")
        self.redo_button = tool_button("Redo what was undone", history.redo, text="Redo")
        self.remove_button = tool_button("Remove the selected step", self._remove, text="Remove")
        buttons = (self.undo_button, self.redo_button, self.remove_button)
        top = row(label("Steps", "strong"), None, *buttons, margins=(8, 2, 2, 0), gap=0)
        layout = column(top, self._hint, self.list, margins=(4, 3, 4, 3), gap=2, grow=self.list)
        layout.setStretchFactor(self._hint, 1)
        self.setLayout(layout)

        self.list.itemActivated.connect(lambda item: self.edit_requested.emit(self.list.row(item)))
        for signal in (self.list.currentRowChanged, history.canUndoChanged, history.canRedoChanged):
            signal.connect(self._enable)
        data.changed.connect(self._refresh)

    def _remove(self) -> None:
        assert self._data.current
        self._data.edit(remove_step(self._data.current.table.recipe[self.list.currentRow()]))

    def _refresh(self) -> None:
        assert self._data.current
        stages = self._data.current.table.stages
        self.list.clear()
        for number, stage in enumerate(stages, 1):
            text = f"{number}. {stage.step}" + (f" ({stage.effect})" if stage.effect else "")
            item = QListWidgetItem(shortened(text, 200), self.list)
            item.setToolTip(
                tip(text + ("\nRedone inside every test." if stage.step.learns else ""))
            )
        self.list.setCurrentRow(len(stages) - 1)
        self.list.setVisible(bool(stages))
        self._hint.setVisible(not stages)
        self._enable()

    def _enable(self) -> None:
        self.undo_button.setEnabled(self._data.history.canUndo())
        self.redo_button.setEnabled(self._data.history.canRedo())
        self.remove_button.setEnabled(self.list.currentRow() >= 0)
