"""The reader's overrides, declared for the import dialog and the commands."""

from dataclasses import dataclass
from typing import Any

from workbench.core.limits import MAX_ROWS
from workbench.core.options import Configurable, Option

_AUTOMATIC = "automatic"

SHEET = Option("Sheet", "The sheet of a workbook.", str, suggestions={}, none_means=_AUTOMATIC)
HEADER_ROW = Option(
    "Header row",
    "The row that names the columns, from 1; 0 for none.",
    int,
    (0, MAX_ROWS),
    none_means=_AUTOMATIC,
)
DELIMITER = Option(
    "Delimiter",
    "What separates the fields of a text file.",
    str,
    suggestions={",": "comma", ";": "semicolon", "tab": "tab", "|": "bar |", " ": "space"},
    none_means=_AUTOMATIC,
)
DECIMAL = Option(
    "Decimal mark",
    "The other one is taken to group thousands.",
    str,
    choices={".": "point: 1,234.5", ",": "comma: 1.234,5"},
    none_means=_AUTOMATIC,
)
DATE_ORDER = Option(
    "Date order",
    "For dates such as 03/04/2024.",
    str,
    choices={"dmy": "day first", "mdy": "month first"},
    none_means=_AUTOMATIC,
)
ENCODING = Option(
    "Encoding",
    "How a text file stores its letters; change it if they look wrong.",
    str,
    suggestions={
        "utf-8": "Unicode (UTF-8)",
        "utf-16": "Unicode (UTF-16)",
        "cp1252": "Western European",
        "mac_roman": "Western European (Mac)",
        "cp850": "Western European (DOS)",
        "cp1250": "Central European",
        "cp1257": "Baltic",
        "cp1251": "Cyrillic",
        "cp1253": "Greek",
        "cp1254": "Turkish",
        "cp1255": "Hebrew",
        "cp1256": "Arabic",
        "cp874": "Thai",
        "cp932": "Japanese",
        "cp949": "Korean",
        "gb18030": "Chinese, simplified",
        "cp950": "Chinese, traditional",
    },
    none_means=_AUTOMATIC,
)
MISSING = Option(
    "Missing markers",
    "What stands for a gap, separated by commas, instead of the usual ones. A lone comma means "
    "only blanks.",
    str,
    none_means="the usual ones",
)


@dataclass(frozen=True, kw_only=True)
class ReadingOptions(Configurable):
    sheet: str | None = SHEET.default(None)
    header_row: int | None = HEADER_ROW.default(None)
    delimiter: str | None = DELIMITER.default(None)
    decimal: str | None = DECIMAL.default(None)
    date_order: str | None = DATE_ORDER.default(None)
    encoding: str | None = ENCODING.default(None)
    missing: str | None = MISSING.default(None)
    kinds: tuple[tuple[str, str], ...] = ()

    def arguments(self) -> dict[str, Any]:
        """For `read_table`."""
        markers = self.missing and [each for each in self.missing.split(",") if each.strip()]
        return self.settings() | {"missing": markers, "kinds": dict(self.kinds)}
