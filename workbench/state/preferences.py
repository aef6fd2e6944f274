"""What is remembered between launches."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from platformdirs import user_state_path
from PySide6.QtCore import QByteArray, QObject, QSettings, Signal

_MOST_RECENT = 6


class Preferences(QObject):
    recent_changed = Signal()
    theme_changed = Signal()

    def __init__(self, settings: QSettings, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._settings = settings

    @property
    def recent_files(self) -> list[Path]:
        return [Path(name) for name in self._read("recent", []) if isinstance(name, str)]

    @property
    def recovery_folder(self) -> Path:
        """For autosaves. Settings in a file of their own have one of their own."""
        if self._settings.format() == QSettings.Format.IniFormat:
            return Path(f"{self._settings.fileName()}.recovery")
        return user_state_path("tree-workbench") / "recovery"

    @property
    def last_folder(self) -> Path:
        return next((path.parent for path in self.recent_files), Path.home())

    def add_recent(self, path: Path) -> None:
        paths = [path, *(other for other in self.recent_files if other != path)]
        self._write("recent", [str(each) for each in paths[:_MOST_RECENT]])
        self.recent_changed.emit()

    @property
    def theme(self) -> str:
        return "dark" if self._read("dark", False) else "light"

    def set_dark(self, is_dark: bool) -> None:
        self._write("dark", is_dark)
        self.theme_changed.emit()

    @property
    def geometry(self) -> QByteArray:
        return QByteArray.fromHex(self._read("geometry", "").encode())

    def set_geometry(self, geometry: QByteArray) -> None:
        self._write("geometry", bytes(geometry.data()).hex())

    @property
    def export_choices(self) -> dict[str, Any]:
        return dict(self._read("export", {}))

    def set_export_choices(self, choices: Mapping[str, Any]) -> None:
        self._write("export", choices)

    def _read(self, key: str, default: Any) -> Any:
        # As JSON, since QSettings forgets the types of what it stores.
        try:
            value = json.loads(str(self._settings.value(key, "")))
        except ValueError:
            return default
        return value if isinstance(value, type(default)) else default

    def _write(self, key: str, value: object) -> None:
        self._settings.setValue(key, json.dumps(value))
