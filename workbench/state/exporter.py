"""Making pictures in jobs: previews, files and the clipboard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QSizeF, Signal
from PySide6.QtGui import QGuiApplication, QImage

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.data.table import Table
from workbench.drawing.figure import Figure, Panel
from workbench.drawing.picture import PictureOptions
from workbench.export.images import (
    IMAGE_FORMATS,
    missing_glyphs_warning,
    render,
    save_image,
    save_png,
)
from workbench.export.tables import save_table
from workbench.state.jobs import Failure, Jobs
from workbench.state.preferences import Preferences

_PREVIEWING = "previewing"


@dataclass(frozen=True)
class Preview:
    image: QImage
    inches: QSizeF
    warning: str | None


class Exporter(QObject):
    finished = Signal(str)

    def __init__(self, jobs: Jobs, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._preferences = jobs, preferences

    @property
    def options(self) -> PictureOptions:
        """As last used, but for the title, which belongs to one picture."""
        try:
            return PictureOptions(**self._preferences.export_choices.get("options", {}))
        except (InputError, TypeError):
            return PictureOptions()

    @property
    def last_path(self) -> Path:
        path = Path(str(self._preferences.export_choices.get("path", "")))
        return (
            path
            if path.suffix.lower() in IMAGE_FORMATS
            else self._preferences.last_folder / "tree.png"
        )

    def preview(
        self,
        panels: Sequence[Panel],
        remark: str,
        options: PictureOptions,
        pixels: QSizeF,
        on_preview: Callable[[Preview], None],
        on_failure: Callable[[Failure], None],
    ) -> None:
        def work(progress: Progress) -> Preview:
            figure = Figure(panels, options, remark, progress)
            inches = figure.inches
            dpi = min(pixels.width() / inches.width(), pixels.height() / inches.height())
            return Preview(render(figure, dpi), inches, missing_glyphs_warning(figure))

        self._jobs.run(_PREVIEWING, "", work, on_preview, on_failure)

    def stop_previewing(self) -> None:
        self._jobs.cancel(_PREVIEWING)

    def save(
        self, panels: Sequence[Panel], remark: str, options: PictureOptions, path: Path
    ) -> None:
        self._remember(options, path)
        self._save(
            path, lambda p: save_image(Figure(panels, options, remark, p), path, options.dpi)
        )

    def copy(self, panels: Sequence[Panel], remark: str, options: PictureOptions) -> None:
        def work(progress: Progress) -> QImage:
            return render(Figure(panels, options, remark, progress), options.dpi)

        self._remember(options, self.last_path)
        self._jobs.run("copying", "Copying the picture", work, self.copy_image)

    def save_image(self, image: QImage, path: Path) -> None:
        self._save(path, lambda _: save_png(image, path))

    def save_table(self, table: Table, path: Path) -> None:
        self._save(path, lambda progress: save_table(table, path, progress=progress))

    def _save(self, path: Path, write: Callable[[Progress], object]) -> None:
        self._jobs.run(
            path, f"Saving {path.name}", write, lambda _: self.finished.emit(f"Saved {path}")
        )

    def copy_image(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.finished.emit("Copied the picture. Paste it into a slide or a document.")

    def _remember(self, options: PictureOptions, path: Path) -> None:
        settings = options.settings() | {"title": None}
        self._preferences.set_export_choices({"options": settings, "path": str(path)})
