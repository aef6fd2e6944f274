"""Exporting in jobs: previews, files and the clipboard."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from PySide6.QtCore import QObject, QSizeF, Signal
from PySide6.QtGui import QGuiApplication, QImage

from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted
from workbench.data.table import Table
from workbench.drawing.pages import compose
from workbench.drawing.panel import Panel
from workbench.drawing.picture import Look, PictureOptions
from workbench.export.formats import FORMATS, TEXT_FORMATS
from workbench.export.images import render, save_png, warning_about
from workbench.export.panels import as_text, save_panels
from workbench.export.tables import save_table
from workbench.state.jobs import Failure, Jobs
from workbench.state.preferences import Preferences

TableSource = Table | Callable[[Progress], pd.DataFrame]
_PREVIEWING = "previewing"
_PREVIEW_LINES = 300


@dataclass(frozen=True)
class Order:
    panels: Sequence[Panel]
    options: PictureOptions
    remark: str = ""
    suffix: str = ".png"


@dataclass(frozen=True)
class Preview:
    image: QImage = field(default_factory=QImage)
    text: str = ""
    size: str = ""
    warning: str | None = None


class Exporter(QObject):
    finished = Signal(str)

    def __init__(self, jobs: Jobs, preferences: Preferences, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs, self._preferences = jobs, preferences

    def options_for(self, look: Look) -> PictureOptions:
        """As last used, but for the title, and with the cards as they are on screen."""
        try:
            return PictureOptions(
                **self._preferences.export_choices.get("options", {}) | look.settings()
            )
        except InputError, TypeError:
            return PictureOptions(**look.settings())

    @property
    def last_path(self) -> Path:
        path = Path(str(self._preferences.export_choices.get("path", "")))
        return (
            path if path.suffix.lower() in FORMATS else self._preferences.last_folder / "tree.png"
        )

    def preview(
        self,
        order: Order,
        pixels: QSizeF,
        on_preview: Callable[[Preview], None],
        on_failure: Callable[[Failure], None],
    ) -> None:
        self._jobs.run(
            _PREVIEWING, "", lambda p: _preview(order, pixels, p), on_preview, on_failure
        )

    def stop_previewing(self) -> None:
        self._jobs.cancel(_PREVIEWING)

    def save(self, order: Order, path: Path) -> None:
        self._remember(order.options, path)
        self.save_file(
            path,
            lambda progress: save_panels(order.panels, order.options, order.remark, path, progress),
        )

    def save_image(self, image: QImage, path: Path) -> None:
        self.save_file(path, lambda _: save_png(image, path))

    def save_table(self, source: TableSource, path: Path) -> None:
        self.save_file(
            path,
            lambda p: save_table(
                source if isinstance(source, Table) else source(p), path, progress=p
            ),
        )

    def copy(self, order: Order) -> None:
        def draw(progress: Progress) -> QImage:
            options = order.options.with_options(pages=False)
            return render(compose(order.panels, options, order.remark, progress)[0], options.dpi)

        self._remember(order.options, self.last_path)
        if order.suffix in TEXT_FORMATS:
            self.copy_text(lambda: as_text(order.panels, order.suffix))
        else:
            self._jobs.run("copying", "Copying the picture", draw, self.copy_image)

    def copy_image(self, image: QImage) -> None:
        QGuiApplication.clipboard().setImage(image)
        self.finished.emit("Copied the picture. Paste it into a slide or a document.")

    def copy_text(self, write: Callable[[], str]) -> None:
        self._jobs.run("copying", "Copying", lambda _: write(), self._copy_text)

    def _copy_text(self, text: str) -> None:
        QGuiApplication.clipboard().setText(text)
        self.finished.emit("Copied the text.")

    def save_file(self, path: Path, write: Callable[[Progress], object]) -> None:
        """If `write` returns text, it is a warning."""

        def announce(outcome: object) -> None:
            self.finished.emit(f"Saved {path}" + f". {outcome}" * isinstance(outcome, str))

        self._jobs.run(path, f"Saving {path.name}", write, announce)

    def _remember(self, options: PictureOptions, path: Path) -> None:
        self._preferences.set_export_choices(
            {"options": options.settings() | {"title": None}, "path": str(path)}
        )


def _preview(order: Order, pixels: QSizeF, progress: Progress) -> Preview:
    if order.suffix in TEXT_FORMATS:
        lines = as_text(order.panels, order.suffix, _PREVIEW_LINES).splitlines()
        return Preview(text="\n".join(lines[: 4 * _PREVIEW_LINES]), size="Nothing is folded")
    figures = compose(order.panels, order.options, order.remark, progress)
    inches = figures[0].inches
    dots = (figures[0].inches * order.options.dpi).toSize()
    sizes = [f"{inches.width():.1f} × {inches.height():.1f} inches"]
    sizes += [f"{dots.width():,} × {dots.height():,} pixels"] * (order.suffix == ".png")
    sizes += [counted(len(figures), "page")] * (order.suffix == ".pdf")
    dpi = min(pixels.width() / inches.width(), pixels.height() / inches.height())
    return Preview(render(figures[0], dpi), "", "  ·  ".join(sizes), warning_about(figures))
