"""Applying a theme to the whole application."""

from dataclasses import asdict
from string import Template

from PySide6.QtGui import QColor, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from workbench.core.resources import RESOURCES
from workbench.drawing.theme import Theme, font, load_theme

_ICONS = RESOURCES / "icons"
_PROPERTY = "theme"


def apply_theme(name: str) -> None:
    theme = load_theme(name)
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    if application.property(_PROPERTY) == name:
        return
    if application.property(_PROPERTY) is None:
        application.setStyle("Fusion")
        application.setFont(font(13))
    application.setProperty(_PROPERTY, name)
    palette = QPalette(QColor(theme.surface), QColor(theme.window))
    role = QPalette.ColorRole
    for colour, roles in (
        (theme.text, (role.WindowText, role.Text, role.ButtonText, role.HighlightedText)),
        (theme.surface, (role.Base, role.AlternateBase)),
        (theme.faint, (role.PlaceholderText,)),
        (theme.accent_line, (role.Highlight,)),
        (theme.accent, (role.Link, role.Accent)),
    ):
        for each in roles:
            palette.setColor(each, QColor(colour))
    application.setStyleSheet("")  # Replacing one restyles each widget again for every parent.
    application.setPalette(palette)
    sheet = Template((RESOURCES / "themes" / "style.qss").read_text("utf-8"))
    application.setStyleSheet(sheet.substitute(asdict(theme), icons=_ICONS.as_posix()))


def current_theme() -> Theme:
    application = QApplication.instance()
    return load_theme((application and application.property(_PROPERTY)) or "light")


def icon(name: str) -> QIcon:
    """The icons are one grey that reads on both themes."""
    return QIcon(str(_ICONS / f"{name}.svg"))
