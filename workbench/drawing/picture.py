"""The choices that shape how trees look, on screen and in an exported picture."""

from dataclasses import dataclass
from typing import Self

from workbench.core.options import Configurable, Option

DETAIL = Option(
    "Cards",
    "A histogram shows the column that a card is split by, and where it is cut.",
    str,
    choices={"compact": "compact", "standard": "standard", "histogram": "with a histogram"},
)
COLOUR = Option(
    "Colour by",
    "Error needs rows that the tree has not seen.",
    str,
    choices={"prediction": "prediction", "rate": "one class’s rate", "error": "error on test rows"},
)
RATE_OF = Option(
    "Class",
    "Whose rate is shown.",
    str,
    suggestions={},
    none_means="automatic",
    only_when=("colour", "rate"),
)
DIFFERENCES = Option(
    "Mark differences", "Shows where trees ask the same question, and where they part.", bool
)

_PAPERS = ("show", "auto", "slide", "a4", "letter")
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
LEAST_FONT = Option(
    "Smallest text, pt",
    "Trees are folded until their text is at least this large.",
    float,
    (4, 24),
    only_when=_PAPERS,
)
PAGES = Option(
    "Continue on pages",
    "In a PDF, each folded card names the page that continues it.",
    bool,
    only_when=_PAPERS,
)
BRANCH = Option(
    "Branch",
    "Draws only a subtree: 2.1 is the second branch, then its first.",
    str,
    none_means="from the top",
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
WIDTH = Option(
    "Width in inches",
    "The height follows. A narrower picture is folded further.",
    float,
    (1, 200),
    none_means="natural size",
)
DPI = Option("Dots per inch", "How sharp a PNG or a copied picture is.", int, (36, 1200))


@dataclass(frozen=True, kw_only=True)
class Look(Configurable):
    detail: str = DETAIL.default("standard")
    colour: str = COLOUR.default("prediction")
    rate_of: str | None = RATE_OF.default(None)
    differences: bool = DIFFERENCES.default(False)


@dataclass(frozen=True, kw_only=True)
class _Page(Configurable):
    title: str | None = TITLE.default(None)
    show: str = SHOW.default("auto")
    least_font: float = LEAST_FONT.default(8)
    pages: bool = PAGES.default(False)
    branch: str | None = BRANCH.default(None)
    direction: str = DIRECTION.default("auto")
    background: str = BACKGROUND.default("white")
    legend: bool = LEGEND.default(True)
    width: float | None = WIDTH.default(None)
    dpi: int = DPI.default(192)


@dataclass(frozen=True, kw_only=True)
class PictureOptions(Look, _Page):
    def implied(self, *, has_test: bool) -> Self:
        """To name a class, or to give test rows, is to ask for their colouring."""
        if self.colour != "prediction" or (self.rate_of is None and not has_test):
            return self
        return self.with_options(colour="error" if self.rate_of is None else "rate")
