"""Making pictures in jobs: previews, files and the clipboard."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QObject, QSizeF, Signal
from PySide6.QtGui import QGuiApplication, QImage

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.drawing.figure import Figure, Panel
from workbench.drawing.picture import PictureOptions
from workbench.export.images import IMAGE_FORMATS, missing_glyphs_warning, render, save_image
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
        return path if path.suffix.lower() in IMAGE_FORMATS else Path.home() / "tree.png"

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
        def work(progress: Progress) -> str:
            save_image(Figure(panels, options, remark, progress), path, options.dpi)
            return f"Saved {path}"

        self._remember(options, path)
        self._jobs.run(path, f"Saving {path.name}", work, self.finished.emit)

    def copy(self, panels: Sequence[Panel], remark: str, options: PictureOptions) -> None:
        def work(progress: Progress) -> QImage:
            return render(Figure(panels, options, remark, progress), options.dpi)

        self._remember(options, self.last_path)
        self._jobs.run("copying", "Copying the picture", work, self._put_on_clipboard)

    def _put_on_clipboard(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.finished.emit("Copied the picture. Paste it into a slide or a document.")

    def _remember(self, options: PictureOptions, path: Path) -> None:
        settings = options.settings() | {"title": None}
        self._preferences.set_export_choices({"options": settings, "path": str(path)})
