"""What was decided for the user, or left out."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Notice:
    """One plain sentence, and the column that it is about, if any."""

    text: str
    column: str | None = None
    is_guess: bool = False
    """Whether the file would have fitted another decimal mark or date order as well."""

    def __str__(self) -> str:
        return self.text
