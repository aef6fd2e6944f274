"""The manual in a window of its own, so that it needs no browser and no network."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import (
    QColor,
    QImage,
    QPaintEvent,
    QTextBlock,
    QTextBlockFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextLength,
    QTextTable,
)
from PySide6.QtWidgets import QDialog, QLineEdit, QListWidget, QTextBrowser, QWidget

from workbench.core.resources import MANUAL
from workbench.ui.style import current_theme
from workbench.ui.widgets.parts import column, framed, label, named, row

_CONTENTS = re.compile(r"^\| \[(.+?)\]\((.+?\.md)\)", re.MULTILINE)
_PICTURE_WIDTH = 700


def anchor_of(heading: str) -> str:
    """As a link to it is written in Markdown."""
    return re.sub(r"[^\w -]", "", heading.lower()).strip().replace(" ", "-")


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Manual")
        self._files = dict(_CONTENTS.findall((MANUAL / "README.md").read_text("utf-8")))
        self.contents, self.page = named(QListWidget(), "Contents"), named(_Page(), "Page")
        self.contents.addItems(list(self._files))
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True)
        named(
            self.search, "Search", "Lists the pages with these words. Enter finds the next place."
        )
        self._none_found = label("No page has that.", "muted")
        self._none_found.hide()
        side = framed(column(self.search, self._none_found, self.contents, margins=(6,) * 4))
        side.setFixedWidth(210)
        page = framed(column(self.page, margins=(3,) * 4))
        self.setLayout(row(side, page, margins=(12,) * 4, grow=page))
        self.resize(1040, parent.height() * 9 // 10)
        self.contents.currentTextChanged.connect(self._open)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(lambda: self.page.find_next(self.search.text()))
        self.page.anchorClicked.connect(lambda url: self.turn_to(url.path(), url.fragment()))

    def turn_to(self, file: str, anchor: str = "") -> None:
        self.search.clear()
        if file in (files := list(self._files.values())):
            self.contents.setCurrentRow(files.index(file))
        self.page.scroll_to(anchor)

    def _open(self, title: str) -> None:
        self.page.open(self._files[title])
        self.page.find_next(self.search.text())

    def _narrow(self, words: str) -> None:
        has = [words.lower() in _plain_text(file) for file in self._files.values()]
        for place, is_found in enumerate(has):
            self.contents.setRowHidden(place, not is_found)
        self._none_found.setVisible(not any(has))
        if any(has) and not has[self.contents.currentRow()]:
            self.contents.setCurrentRow(has.index(True))
        elif words:
            self.page.moveCursor(QTextCursor.MoveOperation.Start)
            self.page.find_next(words)


@cache
def _plain_text(file: str) -> str:
    document = QTextDocument()
    document.setMarkdown((MANUAL / file).read_text("utf-8"))
    return document.toPlainText().lower()


class _Page(QTextBrowser):
    def __init__(self) -> None:
        super().__init__(openLinks=False)
        self._file = ""
        self._theme = current_theme()
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.document().setDocumentMargin(20)

    def open(self, file: str) -> None:
        self._file = file
        self._theme = current_theme()
        self.setMarkdown((MANUAL / file).read_text("utf-8"))
        for block in self._blocks():
            own = block.blockFormat()
            change = QTextBlockFormat()
            if own.nonBreakableLines():  # Code.
                change.setBackground(QColor(current_theme().window))
                change.setNonBreakableLines(False)
            elif not QTextCursor(block).currentTable():
                change.setTopMargin(20 if own.headingLevel() else 8)
                change.setBottomMargin(8)
            QTextCursor(block).mergeBlockFormat(change)
        for frame in self.document().rootFrame().childFrames():
            if isinstance(frame, QTextTable):
                _dress(frame)

    def find_next(self, words: str) -> None:
        if words and not self.find(words):
            self.moveCursor(QTextCursor.MoveOperation.Start)
            self.find(words)

    def paintEvent(self, event: QPaintEvent) -> None:
        """Links, code and tables carry their colours, so a new theme needs the text anew."""
        if self._file and self._theme != current_theme():
            place = self.verticalScrollBar().value()
            self.open(self._file)
            self.verticalScrollBar().setValue(place)
        super().paintEvent(event)

    def scroll_to(self, anchor: str) -> None:
        headings = (each for each in self._blocks() if each.blockFormat().headingLevel())
        found = next((each for each in headings if anchor_of(each.text()) == anchor), None)
        top = self.document().documentLayout().blockBoundingRect(found).top() if found else 0
        self.verticalScrollBar().setValue(round(top))

    def loadResource(self, kind: int, url: QUrl | str) -> Any:
        picture = QImage(str(MANUAL / Path(QUrl(url).path())))
        width = round(_PICTURE_WIDTH * self.devicePixelRatio())
        picture = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        picture.setDevicePixelRatio(self.devicePixelRatio())
        return picture

    def _blocks(self) -> list[QTextBlock]:
        document = self.document()
        return [document.findBlockByNumber(number) for number in range(document.blockCount())]


def _dress(table: QTextTable) -> None:
    style = table.format()
    style.setWidth(QTextLength(QTextLength.Type.PercentageLength, 100))
    style.setCellPadding(5)
    style.setBorder(1)
    style.setBorderCollapse(True)
    style.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    style.setBorderBrush(QColor(current_theme().line))
    style.setTopMargin(6)
    style.setBottomMargin(6)
    table.setFormat(style)
