"""Matching a file's columns to a model's by hand."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtWidgets import (
    QComboBox,
    QWidget,
)

from workbench.export.scored.inputs import Matching
from workbench.ui.widgets.parts import (
    ElidedLabel,
    column,
    combo,
    empty,
    framed,
    label,
    offer,
    scrolling,
    set_role,
)

UNKNOWN = "Treat as unknown"
PADDING = (12, 10, 12, 10)
_MOST_PICKERS = 40


class Pickers(QWidget):
    """For each column that the model needs, the file's column that holds it."""

    picked = Signal(str, object)

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[str, QComboBox] = {}
        self._captions: dict[str, ElidedLabel] = {}
        self._shown: tuple[Sequence[str], Sequence[str]] | None = None
        self._list = column(gap=0)
        self._note = label(role="muted", wrap=True)
        heading = label("Columns that the model needs", "strong")
        page = scrolling(column(heading, self._note, self._list, None, margins=PADDING, gap=4))
        self.setLayout(column(framed(column(page))))
        self.setFixedWidth(260)
        self.setProperty("role", "small")

    def show_matching(self, matching: Matching | None, names: Sequence[str]) -> None:
        self.setVisible(matching is not None)
        if matching is None:
            self._shown = None
            return
        required, lacking = matching.needs.required, matching.lacking
        # Rebuilt only for a new file or model, so that nothing moves under the pointer.
        if self._shown != (required, names):
            self._shown = required, names
            self._build(list(dict.fromkeys([*lacking, *required]))[:_MOST_PICKERS], names)
        for name, box in self.boxes.items():
            box.setCurrentIndex(
                -1 if name in lacking else box.findData(matching.found.get(name, ""))
            )
            set_role(self._captions[name], "danger" if name in lacking else "")
        n_found = sum(name in matching.found for name in required)
        note = (
            f"{n_found:,} of {len(required):,} found in the file." if required else "None at all."
        )
        self._note.setText(
            note + f" The first {_MOST_PICKERS} are shown." * (len(required) > _MOST_PICKERS)
        )

    def _build(self, needed: Sequence[str], names: Sequence[str]) -> None:
        empty(self._list)
        self.boxes = {name: self._box(name, names) for name in needed}
        self._captions = {name: ElidedLabel(name, is_name=True) for name in needed}
        for name, box in self.boxes.items():
            pair = QWidget()
            pair.setLayout(column(self._captions[name], box, margins=(0, 6, 0, 0), gap=2))
            self._list.addWidget(pair)

    def _box(self, name: str, names: Sequence[str]) -> QComboBox:
        box = combo(name, "The file’s column that holds it.")
        box.setPlaceholderText("Not found: choose a column")
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        offer(box, names, None)
        box.insertItem(0, UNKNOWN, "")
        box.activated.connect(lambda index: self.picked.emit(name, box.itemData(index) or None))
        return box
