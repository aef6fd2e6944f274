"""What the user decides instead of the reader."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from workbench.core.errors import InputError
from workbench.core.wording import listed, quoted
from workbench.data.columns import Kind

DECIMAL_MARKS = (".", ",")
DATE_ORDERS = ("dmy", "mdy")


@dataclass(frozen=True, kw_only=True)
class Overrides:
    """`None` leaves a choice to the reader."""

    sheet: str | None = None
    header_row: int | None = None
    delimiter: str | None = None
    decimal: str | None = None
    date_order: str | None = None
    encoding: str | None = None
    missing: tuple[str, ...] | None = None
    kinds: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def given(
        cls,
        *,
        delimiter: str | None = None,
        missing: Sequence[str] | None = None,
        kinds: Mapping[str, str] | None = None,
        **others: Any,
    ) -> Self:
        """From the arguments of `read_table`."""
        markers = [missing] if isinstance(missing, str) else missing
        return cls(
            delimiter="\t" if delimiter in ("tab", r"\t") else delimiter,
            missing=None if markers is None else tuple(str(marker).strip() for marker in markers),
            kinds=kinds or {},
            **others,
        )

    def __post_init__(self) -> None:
        _check_choice("decimal mark", self.decimal, DECIMAL_MARKS)
        _check_choice("date order", self.date_order, DATE_ORDERS)
        for name, kind in self.kinds.items():
            _check_choice(f"kind of {quoted(name)}", kind or "", tuple(Kind))
        row, mark = self.header_row, self.delimiter
        if row is not None and (not isinstance(row, int) or row < 0):
            raise InputError(f"The header row must be a row number, or 0 for none, not {row!r}.")
        if mark is not None and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise InputError(f"The delimiter must be one character such as ; or tab, not {mark!r}.")
        if self.encoding is not None:
            try:
                "a".encode(self.encoding)
            except LookupError, ValueError:
                raise InputError(f"{quoted(self.encoding)} is not a known encoding.") from None

    def check_columns(self, names: Iterable[str]) -> None:
        if unknown := sorted(map(quoted, self.kinds.keys() - set(names))):
            raise InputError(f"A kind was given for {listed(unknown, 4)}: there is no such column.")


def _check_choice(subject: str, given: str | None, choices: tuple[str, ...]) -> None:
    if given is not None and given not in choices:
        allowed = listed([quoted(choice) for choice in choices], last="or")
        raise InputError(f"The {subject} must be {allowed}, not {quoted(given)}.")
