"""The button that saves or copies a chart."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QMenu, QToolButton

from workbench.state.exporter import Exporter
from workbench.ui.menus import add_action
from workbench.ui.widgets.files import ask_to_save
from workbench.ui.widgets.parts import tool_button


def image_button(
    exporter: Exporter, picture: Callable[[], QImage], name: Callable[[], str]
) -> QToolButton:
    made = tool_button("Save or copy this chart", text="Save image")
    made.setMenu(menu := QMenu(made))
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)

    def ask_where() -> None:
        folder = exporter.last_path.parent
        image = picture()
        formats = {".png": "PNG image"}
        ask_to_save(
            made.window(),
            "Save the chart",
            folder,
            name(),
            formats,
            partial(exporter.save_image, image),
        )

    add_action(menu, "Save as PNG…", ask_where)
    add_action(menu, "Copy", lambda: exporter.copy_image(picture()))
    return made
