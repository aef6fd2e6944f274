"""What the formats share in writing expressions out."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import ClassVar

from workbench.core.progress import watched
from workbench.export.code.expressions import Expr, Input, Op, constant, parts_of
from workbench.export.code.folding import replacements

_SIGNS = {
    Op.AT_MOST: "<=",
    Op.ABOVE: ">",
    Op.AT_LEAST: ">=",
    Op.ADD: "+",
    Op.SUBTRACT: "-",
    Op.MULTIPLY: "*",
    Op.DIVIDE: "/",
}
_TIGHTNESS = {
    Op.OR: 1,
    Op.AND: 2,
    Op.ADD: 4,
    Op.SUBTRACT: 4,
    Op.JOIN: 4,
    Op.MULTIPLY: 5,
    Op.DIVIDE: 5,
}
LOOSE, COMPARISON, WHOLE = 0, 3, 9


@dataclass(frozen=True)
class Code:
    text: str
    depth: int = 0
    """Of nesting, as its format counts that."""
    stage: int = 0
    """The longest chain of named values that it rests on."""
    tightness: int = WHOLE
    """Decides whether it needs brackets as an operand."""


class Renderer(ABC):
    signs: ClassVar[Mapping[Op, str]] = {}
    """Operators of its own."""
    templates: ClassVar[Mapping[Op, str]]
    conditions: ClassVar[Mapping[Op, str]]
    """Templates that bind like a comparison."""
    replacing: ClassVar[str] = ""
    space: ClassVar[str] = " "

    def __init__(self) -> None:
        self.references: dict[Expr, Code] = {}
        self._seen: set[Expr] = set()
        self._turns = iter(watched(count()))  # Rendering is no loop, but can be cancelled like one.

    def forget(self) -> None:
        """Start a scope in which nothing is defined."""
        self._seen.clear()

    def define_parts(self, root: Expr) -> None:
        """Define the named values that it needs, each after those that it rests on."""
        for part in watched(parts_of(root, seen=self._seen)):
            if part.op is Op.NAMED:
                self.references[part] = self.define(part.detail, part.operands[0])

    def render(self, expr: Expr) -> Code:
        next(self._turns)
        match expr.op:
            case Op.NAMED:
                return self.references[expr]
            case Op.CONSTANT | Op.LIMIT | Op.MOMENT:
                return self.literal(expr)
            case Op.READ:
                return self.read(expr.detail)
            case Op.CASE:
                return self.case([self.render(each) for each in expr.operands])
            case Op.LOOKUP:
                return self.lookup(expr)
            case Op.AMONG:
                return self.among(self.render(expr.operands[0]), expr.detail)
            case Op.FOLD | Op.LOWER:
                return self.folded(expr)
        return self.operation(expr.op, [self.render(each) for each in expr.operands])

    def operation(self, op: Op, operands: Sequence[Code]) -> Code:
        if op in self.templates:
            return self.filled(self.templates[op], operands)
        if op in self.conditions:
            operands = [bracketed(each, COMPARISON + 1) for each in operands]
            return self.filled(self.conditions[op], operands, COMPARISON)
        sign = self.signs.get(op) or _SIGNS[op]
        tightness = _TIGHTNESS.get(op, COMPARISON)
        # Only the first may be as loose as the operator: regrouping would change the rounding.
        operands = [bracketed(each, tightness + (at > 0)) for at, each in enumerate(operands)]
        template = f"{self.space}{sign}{self.space}".join(["{}"] * len(operands))
        return self.filled(template, operands, tightness)

    def filled(self, template: str, operands: Sequence[Code], tightness: int = WHOLE) -> Code:
        depth = max(each.depth for each in operands) + 1
        text = template.format(*(each.text for each in operands))
        return Code(text, depth, max(each.stage for each in operands), tightness)

    def folded(self, expr: Expr) -> Code:
        code = self.render(expr.operands[0])
        for old, new in replacements(expr.detail, is_loose=expr.op is Op.FOLD):
            code = self.filled(self.replacing, [code, self.value(old), self.value(new)])
        return self.operation(expr.op, [code])

    def value(self, value: str | float | None) -> Code:
        return self.literal(constant(value))

    @abstractmethod
    def define(self, name: str, value: Expr) -> Code:
        """Work the value out under a name, and give what refers to it."""

    @abstractmethod
    def literal(self, expr: Expr) -> Code: ...

    @abstractmethod
    def read(self, source: Input) -> Code: ...

    @abstractmethod
    def case(self, operands: Sequence[Code]) -> Code: ...

    @abstractmethod
    def lookup(self, expr: Expr) -> Code: ...

    @abstractmethod
    def among(self, text: Code, texts: Sequence[str]) -> Code: ...


def bracketed(code: Code, tightness: int) -> Code:
    return code if code.tightness >= tightness else Code(f"({code.text})", code.depth, code.stage)


class Names:
    """Distinct identifiers, made from any words."""

    def __init__(self, reserved: Collection[str]) -> None:
        self._taken = set(reserved)
        self._counts: dict[str, int] = {}

    def new(self, words: str) -> str:
        plain = unicodedata.normalize("NFKC", words.lower())
        letters = "".join(each if f"x{each}".isidentifier() else "_" for each in plain)
        stem = unicodedata.normalize("NFKC", re.sub("_+", "_", letters))[:40].strip("_").lower()
        name = stem = stem if stem.isidentifier() else f"value_{stem}".rstrip("_")
        while name in self._taken:
            self._counts[stem] = self._counts.get(stem, 1) + 1
            name = f"{stem}_{self._counts[stem]}"
        self._taken.add(name)
        return name
