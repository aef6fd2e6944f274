"""The first screen: open a file, a recent one, or a sample."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from workbench.data.samples import SAMPLE_LIST
from workbench.state.preferences import Preferences
from workbench.ui.widgets.parts import GAP, ElidedLabel, button, column, empty, framed, label, row

_COLUMNS = 3
_WIDTH = 1040


class Welcome(QWidget):
    browse_requested = Signal()
    paste_requested = Signal()
    file_chosen = Signal(object)

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.open_button = button("Open a spreadsheet…", self.browse_requested.emit, "primary")
        drop = column(
            row(None, self.open_button, button("Paste cells", self.paste_requested.emit), None),
            row(
                None,
                label("or drop a file here: Excel, CSV, OpenDocument, ARFF or Parquet", "muted"),
                None,
            ),
            margins=(20, 22, 20, 20),
        )
        self._recent_heading = label("Recent", "strong")
        self._recent = QGridLayout()
        samples = QGridLayout()
        self._fill(samples, [(each.title, each.description, each.path) for each in SAMPLE_LIST])
        page = QWidget(maximumWidth=_WIDTH)
        page.setLayout(
            column(
                label("Tree Workbench", "title"),
                label(
                    "Open a table, grow decision trees side by side, and save the picture. "
                    "Help › Manual has a five-minute tutorial.",
                    "muted",
                ),
                column(framed(drop, "drop"), margins=(0, 8, 0, 8)),
                self._recent_heading,
                self._recent,
                column(label("Or try a sample", "strong"), margins=(0, 6, 0, 0)),
                samples,
            )
        )
        centred = row(None, page, None, margins=(24, 8, 24, 16))
        centred.setStretch(1, 100)
        self.setLayout(column(None, centred, None))
        preferences.recent_changed.connect(self._show_recent)
        self._show_recent()

    def _show_recent(self) -> None:
        empty(self._recent)
        paths = self._preferences.recent_files
        self._fill(self._recent, [(path.name, str(path.parent), path) for path in paths])
        self._recent_heading.setVisible(bool(paths))

    def _fill(self, grid: QGridLayout, files: list[tuple[str, str, Path]]) -> None:
        grid.setSpacing(GAP)
        for index in range(_COLUMNS):
            grid.setColumnStretch(index, 1)
        for index, file in enumerate(files):
            grid.addWidget(self._tile(*file), *divmod(index, _COLUMNS))

    def _tile(self, title: str, description: str, path: Path) -> QPushButton:
        tile = button("", lambda: self.file_chosen.emit(path), "tile", description)
        tile.setAccessibleName(title)
        tile.setCursor(Qt.CursorShape.PointingHandCursor)
        lines = ElidedLabel(title, "strong"), ElidedLabel(description, "muted")
        tile.setLayout(column(*lines, margins=(12, 9, 12, 9), gap=1))
        return tile
