"""A formula's text as a flat program: operands first, then what to do with them."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from workbench.core.errors import InputError
from workbench.core.wording import quoted, shortened

LONGEST, DEEPEST = 2_000, 40

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)
    |\[(?P<column>(?:[^\]]|\]\])*)\]
    |"(?P<text>(?:[^"]|"")*)"|“(?P<curly>[^”]*)”
    |(?P<word>[^\W\d][\w.]*)
    |(?P<sign><=|>=|<>|!=|==|[-+*/^&<>=(),;≤≥≠×÷−])|(?P<stray>\S))""",
    re.VERBOSE,
)
_SPELLINGS = {
    "!=": "<>",
    "≠": "<>",
    "==": "=",
    "≤": "<=",
    "≥": ">=",
    "×": "*",
    "÷": "/",
    "−": "-",
    ";": ",",
}
_LEVELS = (
    ("or",),
    ("and",),
    ("not",),
    ("=", "<>", "<", "<=", ">", ">="),
    ("&",),
    ("+", "-"),
    ("*", "/"),
    ("negative",),
    ("^",),
)
_BINDING = {sign: level for level, signs in enumerate(_LEVELS) for sign in signs}


class Op(Enum):
    NUMBER = auto()
    TEXT = auto()
    COLUMN = auto()
    CALL = auto()


@dataclass(frozen=True)
class Instruction:
    op: Op
    text: str
    n_operands: int = 0


@dataclass(frozen=True)
class Formula:
    program: tuple[Instruction, ...]

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(each.text for each in self.program if each.op is Op.COLUMN))


def reference(column: str) -> str:
    """How a formula names a column."""
    return f"[{column.replace(']', ']]')}]"


def parse(text: str) -> Formula:
    text = text.strip().removeprefix("=")
    if not text.strip():
        raise InputError("Type a formula.")
    if len(text) > LONGEST:
        raise InputError(f"The formula has {len(text):,} characters; the limit is {LONGEST:,}.")
    parser = _Parser(text)
    parser.expression(0, 0)
    parser.expect("end")
    return Formula(tuple(parser.program))


class _Parser:
    def __init__(self, text: str) -> None:
        found = [
            (str(match.lastgroup), match[str(match.lastgroup)]) for match in _TOKEN.finditer(text)
        ]
        self._tokens = [
            ("sign", "end"),
            *((k, _SPELLINGS.get(t, t) if k == "sign" else t) for k, t in reversed(found)),
        ]
        self.program: list[Instruction] = []

    def expression(self, least: int, depth: int) -> None:
        """Everything up to an operator that binds less tightly than `least`."""
        if depth > DEEPEST:
            raise InputError(f"The formula is nested over {DEEPEST} deep.")
        self._operand(depth)
        while (sign := self._sign()) not in ("not", "negative") and _BINDING.get(sign, -1) >= least:
            self._tokens.pop()
            self.expression(_BINDING[sign] + 1, depth + 1)
            if _BINDING[sign] == _BINDING["<"] == _BINDING.get(self._sign()):
                raise InputError("Comparisons cannot be chained; write 1 < x and x < 2.")
            self.program.append(Instruction(Op.CALL, sign, 2))

    def expect(self, sign: str) -> None:
        if self._tokens[-1] != ("sign", sign):
            raise self._surprise()
        self._tokens.pop()

    def _sign(self) -> str:
        kind, text = self._tokens[-1]
        return text.lower() if kind in ("sign", "word") else ""

    def _operand(self, depth: int) -> None:
        kind, text = self._tokens[-1]
        sign = self._sign()
        if kind == "stray" or (kind == "sign" and sign not in ("(", "-", "+")):
            raise self._surprise()
        self._tokens.pop()
        if sign == "(":
            self.expression(0, depth + 1)
            self.expect(")")
        elif kind == "word" and self._sign() == "(":
            self._call(sign, depth)
        elif sign in ("-", "+", "not"):
            self.expression(_BINDING["not" if sign == "not" else "negative"], depth + 1)
            if sign != "+":
                self.program.append(Instruction(Op.CALL, "negative" if sign == "-" else sign, 1))
        elif kind in ("text", "curly"):
            self.program.append(Instruction(Op.TEXT, text.replace('""', '"')))
        else:
            self.program.append(
                Instruction(Op.NUMBER if kind == "number" else Op.COLUMN, text.replace("]]", "]"))
            )

    def _call(self, name: str, depth: int) -> None:
        count = 0
        while count == 0 or self._sign() == ",":
            self._tokens.pop()
            self.expression(0, depth + 1)
            count += 1
        self.expect(")")
        self.program.append(Instruction(Op.CALL, name, count))

    def _surprise(self) -> InputError:
        kind, text = self._tokens[-1]
        if (kind, text) == ("sign", "end"):
            return InputError("The formula stops short; a value or a closing bracket is missing.")
        if kind == "stray" and text in '["':
            return InputError(f"The {text} in the formula is never closed.")
        hint = " A name with spaces goes in square brackets." if kind == "word" else ""
        return InputError(f"{quoted(shortened(text, 40))} is out of place in the formula.{hint}")
