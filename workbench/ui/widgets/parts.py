"""Small builders. Text given to them is shown as it is, never as markup or a mnemonic."""

from collections.abc import Callable, Sequence
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCursor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QComboBox,
    QCompleter,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QScrollArea,
    QSplitter,
    QStyledItemDelegate,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from workbench.core.wording import shortened
from workbench.ui.style import icon

Part = QWidget | QLayout | None
"""None is a stretch."""
Margins = tuple[int, int, int, int]
GAP = 8


def tip(text: str) -> str:
    """Tooltips are always read as HTML."""
    return f"<p style='white-space:pre-wrap'>{escape(text)}</p>" if text else ""


def literal(text: str) -> str:
    """For buttons and menus, where an ampersand marks a shortcut."""
    return text.replace("&", "&&")


def named[Widget: QWidget](widget: Widget, name: str, help: str = "") -> Widget:
    """With a name for screen readers, and a tooltip."""
    widget.setAccessibleName(name)
    widget.setToolTip(tip(help))
    return widget


def set_role(widget: QWidget, role: str) -> None:
    """The style sheet knows the roles."""
    if (widget.property("role") or "") != role:
        widget.setProperty("role", role)
        for each in (widget, *widget.findChildren(QWidget)):
            each.style().unpolish(each)
            each.style().polish(each)


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


class ElidedLabel(QLabel):
    """One line that gives way when there is no room, and then tells all in its tooltip."""

    def __init__(self, text: str = "", role: str = "", *, is_name: bool = False) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self._is_name = is_name
        self.setProperty("role", role)
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(" ".join(text.splitlines()))
        self.setToolTip(tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.contentsRect()
        # Names differ at their ends; sentences start with what matters.
        is_name = self._is_name or self.property("role") in ("heading", "strong")
        mode = Qt.TextElideMode.ElideMiddle if is_name else Qt.TextElideMode.ElideRight
        text = self.fontMetrics().elidedText(self.text(), mode, room.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(room, self.alignment() | Qt.TextFlag.TextDontClip, text)


def on_click(control: QAbstractButton, action: Callable[[], object]) -> None:
    control.clicked.connect(lambda _checked=False: action())


def button(
    text: str, action: Callable[[], object] | None = None, role: str = "", help: str = ""
) -> QPushButton:
    made = QPushButton(literal(text), autoDefault=False)
    made.setToolTip(tip(help))
    made.setProperty("role", role)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if action:
        on_click(made, action)
    return made


def tool_button(
    name: str, action: Callable[[], object] | None = None, *, picture: str = "", text: str = ""
) -> QToolButton:
    made = named(QToolButton(), name, name)
    made.setText(literal(text))
    if picture:
        made.setIcon(icon(picture))
    if action:
        on_click(made, action)
    return made


def combo(name: str, help: str = "") -> QComboBox:
    made = named(QComboBox(maxVisibleItems=20), name, help)
    made.setItemDelegate(QStyledItemDelegate(made))  # The default one ignores the style sheet.
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def offer(box: QComboBox, names: Sequence[str], current: str | None) -> None:
    """Fill a list with names, each of which is its item's data."""
    if names != box.property("names"):
        box.setProperty("names", list(names))
        box.clear()
        for name in names:
            box.addItem(shortened(name, 60), name)
        box.view().setMinimumWidth(
            box.fontMetrics().horizontalAdvance(max(names, key=len, default="")[:60]) + 40
        )
    box.setCurrentIndex(box.findData(current))


def complete_from(field: QLineEdit, texts: Sequence[str]) -> None:
    """Suggest those that hold what is typed."""
    if old := field.completer():
        old.deleteLater()
    completer = QCompleter(list(texts), field, caseSensitivity=Qt.CaseSensitivity.CaseInsensitive)
    completer.setFilterMode(Qt.MatchFlag.MatchContains)
    field.setCompleter(completer)


def empty(layout: QLayout) -> None:
    while (item := layout.takeAt(0)) and (widget := item.widget()):
        widget.hide()
        widget.deleteLater()


def on_right_click(widget: QWidget, menu: QMenu) -> None:
    widget.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    widget.customContextMenuRequested.connect(lambda _: menu.popup(QCursor.pos()))


def _filled[Box: QBoxLayout](
    box: Box, parts: tuple[Part, ...], margins: Margins, gap: int, grow: Part
) -> Box:
    box.setContentsMargins(*margins)
    box.setSpacing(gap)
    for part in parts:
        if part is None:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part, int(part is grow))
        else:
            box.addLayout(part, int(part is grow))
    return box


def row(
    *parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = GAP, grow: Part = None
) -> QHBoxLayout:
    return _filled(QHBoxLayout(), parts, margins, gap, grow)


def column(
    *parts: Part, margins: Margins = (0, 0, 0, 0), gap: int = GAP, grow: Part = None
) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, margins, gap, grow)


def framed(layout: QLayout, role: str = "panel") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def scrolling(layout: QLayout) -> QScrollArea:
    page = QWidget()
    made = QScrollArea(widgetResizable=True)
    page.setLayout(layout)
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    made.setWidget(page)
    return made


def splitter(direction: Qt.Orientation, *parts: tuple[QWidget, int]) -> QSplitter:
    """Each part comes with its share of the room."""
    made = QSplitter(direction, handleWidth=GAP)
    for widget, _ in parts:
        made.addWidget(widget)
    made.setSizes([share * 1000 for _, share in parts])
    return made
