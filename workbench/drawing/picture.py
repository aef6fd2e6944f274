"""The choices that shape an exported picture."""

from dataclasses import dataclass

from workbench.core.options import Configurable, Option

SHOW = Option(
    "Show",
    "Best fit draws a small tree whole, and folds a large one to fit a slide.",
    str,
    choices={
        "auto": "best fit",
        "whole": "the whole tree",
        "shown": "as unfolded on screen",
        "slide": "what fits a 16:9 slide",
        "a4": "what fits an A4 page",
        "letter": "what fits a Letter page",
    },
)
DIRECTION = Option(
    "Direction",
    "Which way the tree runs.",
    str,
    choices={"auto": "whichever fits best", "down": "top down", "across": "left to right"},
)
TITLE = Option("Title", "The heading of the picture.", str, none_means="from the target")
LEGEND = Option("Legend", "Says which colour is which class, and how to read the cards.", bool)
BACKGROUND = Option(
    "Background",
    "Transparent keeps the dark text of the white picture.",
    str,
    choices={"white": "white", "dark": "dark", "transparent": "transparent"},
)
WIDTH = Option("Width in inches", "The height follows.", float, (1, 200), none_means="natural size")
DPI = Option("Dots per inch", "How sharp a PNG or a copied picture is.", int, (36, 1200))


@dataclass(frozen=True, kw_only=True)
class PictureOptions(Configurable):
    title: str | None = TITLE.default(None)
    show: str = SHOW.default("auto")
    direction: str = DIRECTION.default("auto")
    background: str = BACKGROUND.default("white")
    legend: bool = LEGEND.default(True)
    width: float | None = WIDTH.default(None)
    dpi: int = DPI.default(192)
