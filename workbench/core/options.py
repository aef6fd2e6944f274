"""Options are declared once; forms, flags, validation and the reference page derive from them."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache
from numbers import Integral, Real
from typing import Any, Self

from workbench.core.errors import InputError
from workbench.core.wording import listed


@dataclass(frozen=True)
class Option:
    label: str
    help: str
    kind: type
    """`int`, `float`, `bool`, or `str`: one of `choices`, or any text if there are none."""
    span: tuple[float, float] = (0, 0)
    choices: Mapping[str, str] = field(default_factory=dict)
    """Each value, with the words that the user sees."""
    suggestions: Mapping[str, str] | None = None
    """Like `choices` in a form, but code and flags may give any other text."""
    none_means: str | None = None
    """What leaving the option empty does, if it may be left empty."""
    only_when: tuple[str, ...] = ()
    """Another option, then its values without one of which this one has no effect."""
    brief: str = ""
    """For a result's name, with {} for the value; by default the label and the value."""

    def when(self, other: str, *values: str) -> Option:
        return replace(self, only_when=(other, *values))

    def default(self, value: object) -> Any:
        """A dataclass field for this option."""
        return field(default=value, metadata={"option": self})

    def check(self, name: str, value: object) -> None:
        if not (self._accepts(value) or (value is None and self.none_means)):
            raise InputError(f"{self.label} ({name}) must be {self.allowed}, not {value!r}.")

    @property
    def allowed(self) -> str:
        if self.kind is str:
            return listed([f'"{choice}"' for choice in self.choices], last="or") or "text"
        if self.kind is bool:
            return "True or False"
        number = "a whole number" if self.kind is int else "a number"
        low, high = self.span
        return f"{number} from {low:,}" + (f" to {high:,}" if high < math.inf else " up")

    def parse(self, text: str) -> object:
        """What was typed, as a value. Text that is no number comes back as it is, for `check`."""
        if not text.strip():
            return None
        try:
            return self.kind(text.replace(",", ".") if self.kind is float else text)
        except ValueError:
            return text

    def describe(self, value: object) -> str:
        """The value in the words of the form."""
        if value is None:
            return str(self.none_means)
        if self.kind is bool:
            return "yes" if value else "no"
        return self.choices.get(str(value), str(value))

    def _accepts(self, value: Any) -> bool:
        if self.kind is str:
            return isinstance(value, str) and (value in self.choices or not self.choices)
        if self.kind is bool or isinstance(value, bool):
            return self.kind is bool and value in (True, False)
        is_number = isinstance(value, Integral if self.kind is int else Real)
        return is_number and bool(self.span[0] <= value <= self.span[1])


@dataclass(frozen=True, kw_only=True)
class Configurable:
    """A frozen dataclass whose settable fields are options."""

    def __post_init__(self) -> None:
        for name, option in self.options().items():
            option.check(name, getattr(self, name))

    @classmethod
    @cache
    def options(cls) -> Mapping[str, Option]:
        return {spec.name: spec.metadata["option"] for spec in fields(cls) if spec.metadata}

    @classmethod
    @cache
    def _usual(cls) -> Mapping[str, Any]:
        return cls().settings()

    def settings(self) -> dict[str, Any]:
        """Every option's value, as plain data."""
        values = {name: (getattr(self, name), option) for name, option in self.options().items()}
        return {name: v if v is None else option.kind(v) for name, (v, option) in values.items()}

    def with_options(self, **changes: Any) -> Self:
        if unknown := sorted(set(changes) - {spec.name for spec in fields(self) if spec.init}):
            raise InputError(
                f"There is no option “{unknown[0]}”; there are {listed([*self.options()])}."
            )
        return replace(self, **changes)

    def require_effect(self, names: Collection[str]) -> None:
        """Refuse options that were given although they would be passed over."""
        for name in sorted(name for name in names if not self.applies(name)):
            other, *values = self.options()[name].only_when
            wanted = listed([f'"{value}"' for value in values], last="or")
            raise InputError(f"“{name}” has an effect only when “{other}” is {wanted}.")

    def applies(self, name: str) -> bool:
        condition = self.options()[name].only_when
        return not condition or getattr(self, condition[0]) in condition[1:]

    def changed(self) -> dict[str, Any]:
        """The options that differ from their defaults and have an effect."""
        usual = self._usual()
        return {n: v for n, v in self.settings().items() if v != usual[n] and self.applies(n)}

    def changes(self) -> list[str]:
        """The same, in words."""
        options = self.options()
        return [
            f"{options[name].label.lower()}: {options[name].describe(value)}"
            for name, value in self.changed().items()
        ]
