"""Tables of text."""

from collections.abc import Callable, Collection, Sequence
from functools import reduce
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableView

from workbench.core.wording import shortened
from workbench.drawing.theme import font
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import named, tip

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_HEIGHT = 24
_LONGEST_SHOWN = 300
_COLUMNS_FITTED, _ROWS_FITTED, _LONGEST_FITTED = 30, 30, 40

# Looked up once: Qt asks for every role of every cell, and comparing enums is slow.
DISPLAY, TOOLTIP = Qt.ItemDataRole.DisplayRole.value, Qt.ItemDataRole.ToolTipRole.value
FOREGROUND, CHECKED = Qt.ItemDataRole.ForegroundRole.value, Qt.ItemDataRole.CheckStateRole.value
EDIT, _FONT = Qt.ItemDataRole.EditRole.value, Qt.ItemDataRole.FontRole.value
ALIGNMENT = Qt.ItemDataRole.TextAlignmentRole.value
LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class TextModel(QAbstractTableModel):
    """Subclasses say what each cell reads; this answers Qt's many questions about it."""

    def __init__(self) -> None:
        super().__init__()
        self.headings: Sequence[tuple[str, str]] = ()
        """Each column's label and help."""
        self.n_rows = 0

    def text(self, row: int, column: int) -> str:
        raise NotImplementedError

    def explanation(self, row: int, column: int) -> str:
        return self.text(row, column)

    def is_number(self, column: int) -> bool:
        return False

    def is_muted(self, row: int, column: int) -> bool:
        return False

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.n_rows

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == DISPLAY:
            return shortened(self.text(index.row(), index.column()), _LONGEST_SHOWN)
        if role == ALIGNMENT:
            return RIGHT if self.is_number(index.column()) else LEFT
        if role == FOREGROUND and self.is_muted(index.row(), index.column()):
            return QColor(current_theme().muted)
        if role == TOOLTIP:
            return tip(self.explanation(index.row(), index.column())[:1000])
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = DISPLAY) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return RIGHT if role == ALIGNMENT else None
        if section >= len(self.headings):
            return None
        if role == ALIGNMENT:
            return RIGHT if self.is_number(section) else LEFT
        text, help = self.headings[section]
        return text if role == DISPLAY else tip(help) if role == TOOLTIP else None


class ListModel(TextModel):
    """Cells that are text already."""

    def __init__(
        self, numbers_from: int | None = None, muted_columns: Collection[int] = ()
    ) -> None:
        super().__init__()
        self._numbers_from, self._muted_columns = numbers_from, muted_columns
        self._cells: Sequence[Sequence[str]] = ()
        self._bold: Sequence[bool] = ()

    def show(
        self,
        headings: Sequence[tuple[str, str]],
        cells: Sequence[Sequence[str]],
        bold: Sequence[bool] = (),
    ) -> None:
        self.beginResetModel()
        self.headings = headings
        self._cells = cells
        self.n_rows = len(cells)
        self._bold = bold
        self.endResetModel()

    def text(self, row: int, column: int) -> str:
        return self._cells[row][column]

    def is_number(self, column: int) -> bool:
        return self._numbers_from is not None and column >= self._numbers_from

    def is_muted(self, row: int, column: int) -> bool:
        return column in self._muted_columns

    def data(self, index: Index, role: int = DISPLAY) -> Any:
        if role == _FONT and self._bold and self._bold[index.row()] and index.column() == 0:
            return font(13, bold=True)
        return super().data(index, role)


class _Headings(QHeaderView):
    def sizeHint(self) -> QSize:
        """From a few: Qt's own way asks Python about two hundred, after every change."""
        sizes = map(self.sectionSizeFromContents, range(min(self.count(), _COLUMNS_FITTED)))
        return reduce(QSize.expandedTo, sizes, QSize(0, 0))


def table_view(model: TextModel, name: str) -> QTableView:
    view = named(QTableView(showGrid=False, wordWrap=False), name)
    view.setTabKeyNavigation(False)
    view.setHorizontalHeader(headings := _Headings(Qt.Orientation.Horizontal, view))
    headings.setSectionsClickable(True)
    model.setParent(view)
    view.setModel(model)
    view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    view.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    view.horizontalHeader().setHighlightSections(False)
    view.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideMiddle)
    rows = view.verticalHeader()
    rows.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    rows.setMinimumSectionSize(ROW_HEIGHT)
    rows.setDefaultSectionSize(ROW_HEIGHT)
    rows.hide()
    return view


def fit_columns(view: QTableView, least: int = 0, most: int = 1000) -> None:
    """From the first few rows, and for the first few columns: Qt's own way reads them all."""
    model = view.model()
    metrics = view.fontMetrics()
    assert isinstance(model, TextModel)
    for column, (heading, _) in enumerate(model.headings[:_COLUMNS_FITTED]):
        cells = (model.text(row, column) for row in range(min(model.n_rows, _ROWS_FITTED)))
        texts = [*heading.splitlines(), *sorted(cells, key=len)[-3:], ""]
        widest = max(metrics.horizontalAdvance(text[:_LONGEST_FITTED]) for text in texts)
        view.setColumnWidth(column, min(max(widest + 22, least), most))


def sortable(view: QTableView, on_sort: Callable[[int, bool], None]) -> None:
    """Clicks on a heading sort one way, the other way, then not at all (column -1)."""
    header = view.horizontalHeader()
    header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
    header.setSortIndicatorClearable(True)
    header.setSortIndicatorShown(True)

    def sort() -> None:
        on_sort(
            header.sortIndicatorSection(),
            header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder,
        )

    header.sectionClicked.connect(lambda _: sort())


def stretch_column(view: QTableView, column: int, least: int = 0, most: int = 1000) -> None:
    """Whenever the table is filled, fit the other columns and give this one the rest."""

    def share_width() -> None:
        if view.model().columnCount():
            fit_columns(view, least, most)
            view.horizontalHeader().setSectionResizeMode(column, QHeaderView.ResizeMode.Stretch)

    view.model().modelReset.connect(share_width)
