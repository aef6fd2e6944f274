"""Expressions as spreadsheet formulas. A gap is empty text.

What is too long or too deep for one cell goes on in a working column.
"""

import re
from collections.abc import Mapping, Sequence
from typing import ClassVar

from workbench.core.errors import InputError
from workbench.data.columns import Kind
from workbench.data.schema import DAY, write_number
from workbench.export.code.expressions import Expr, Input, Op
from workbench.export.code.rendering import WHOLE, Code, Renderer
from workbench.export.xlsx import MOST_COLUMNS, SERIAL_OF_1970

ROW = "\0" * 7
"""Stands for the row's number, and is as long as the longest."""

_LONGEST = 4_000  # Excel takes 8,192 characters, but only 16,384 bytes once it has parsed them.
_DEEPEST = 48  # Of Excel's 64 levels; one template can add several.
_MOST_LISTED = 20
_DAYS_IN_2000_YEARS = 730_485
_UNWRITABLE = r"\x00-\x1f\ud800-\udfff\ufffe\uffff"
# Text in a formula holds 255 UTF-16 units. A piece also ends where the file format would see an
# escape (_x0041_), or XlsxWriter a function to rename (SORT( and the like).
_PIECE = re.compile(rf"[{_UNWRITABLE}]|.(?:(?!(?<=[A-Z])\(|(?<=_)x)[^{_UNWRITABLE}]){{0,119}}")


def letters(column: int) -> str:
    from xlsxwriter.utility import xl_col_to_name

    return str(xl_col_to_name(column))


class Cells(Renderer):
    space = ""
    signs: ClassVar = {Op.EQUAL: "=", Op.JOIN: "&"}
    conditions: ClassVar = {Op.IS_GAP: '{}=""', Op.IS_KNOWN: '{}<>""'}
    templates: ClassVar = {
        # Text counts as above any number.
        Op.ABOVE: "AND(ISNUMBER({0}),{0}>{1})",
        Op.NOT: "NOT({})",
        Op.POWER: "POWER({},{})",
        Op.REMAINDER: "(SIGN({0})*MOD(ABS({0}),ABS({1})))",
        Op.ABS: "ABS({})",
        Op.FLOOR: "INT({})",
        Op.SQRT: "SQRT({})",
        Op.LN: "LN({})",
        Op.LOG: "LOG10({})",
        Op.EXP: "EXP({})",
        Op.FINITE: 'IFERROR({},"")',
        Op.WRITTEN: 'SUBSTITUTE({}&"",",",".")',
        Op.FOLD: "TRIM(LOWER({}))",
        Op.LOWER: "LOWER({})",
        # TRIM alone would also close up the spaces within.
        Op.TRIM: 'IF(TRIM({0})="","",MID({0},FIND(LEFT(TRIM({0})),{0}),'
        "FIND(CHAR(1),SUBSTITUTE({0},RIGHT(TRIM({0})),CHAR(1),"
        'LEN({0})-LEN(SUBSTITUTE({0},RIGHT(TRIM({0})),""))))-FIND(LEFT(TRIM({0})),{0})+1))',
        Op.CONTAINS: "ISNUMBER(FIND({1},{0}))",
        Op.LEFT: "LEFT({},{})",
        Op.LENGTH: "LEN({})",
    }
    replacing = "SUBSTITUTE({},{},{})"

    def __init__(self, places: Mapping[str, int], first_free: int) -> None:
        super().__init__()
        self._places, self._first_free = places, first_free
        self.working: list[tuple[str, str]] = []
        """Each working column's heading and formula."""

    def formula(self, answer: Expr) -> str:
        self.define_parts(answer)
        return self.render(answer).text

    def define(self, name: str, value: Expr) -> Code:
        return self._column(f"{name} as read" if value.op is Op.READ else name, self.render(value))

    def _column(self, heading: str, code: Code) -> Code:
        place = self._first_free + len(self.working)
        if place >= MOST_COLUMNS:
            raise InputError(
                f"The formulas of this tree need over a sheet’s {MOST_COLUMNS:,} columns, at "
                "8,192 characters each. Prune it, or export it as Python."
            )
        self.working.append((heading, code.text))
        return Code(f"${letters(place)}{ROW}")

    def filled(self, template: str, operands: Sequence[Code], tightness: int = WHOLE) -> Code:
        parts = [x if x.depth < _DEEPEST else self._column("continued", x) for x in operands]
        while len((code := super().filled(template, parts, tightness)).text) > _LONGEST:
            longest = max(range(len(parts)), key=lambda place: len(parts[place].text))
            parts[longest] = self._column("continued", parts[longest])
        return code

    def operation(self, op: Op, operands: Sequence[Code]) -> Code:
        if op in (Op.AND, Op.OR):
            return self.filled(f"{op.name}({','.join(['{}'] * len(operands))})", operands)
        return super().operation(op, operands)

    def literal(self, expr: Expr) -> Code:
        value = expr.detail
        if expr.op is Op.LIMIT and float(f"{value:.15g}") != value:
            raise InputError(
                f"This tree cuts at {write_number(value)}, and a spreadsheet compares only "
                "15 digits. Export it as SQL or Python."
            )
        if isinstance(value, str):
            return self._text(value)
        if value is None:
            return Code('""')
        return Code((write_number(value) if isinstance(value, float) else str(value)).upper())

    def _text(self, text: str) -> Code:
        pieces = [Code(_piece(each)) for each in _PIECE.findall(text)] or [Code('""')]
        return self._chained(Op.JOIN, pieces)

    def _chained(self, op: Op, parts: list[Code]) -> Code:
        while len(parts) > 1:
            groups = (parts[at : at + _MOST_LISTED] for at in range(0, len(parts), _MOST_LISTED))
            parts = [self.operation(op, group) for group in groups]
        return parts[0]

    def read(self, source: Input) -> Code:
        cell = f"${letters(self._places[source.name])}{ROW}"
        if source.kind is Kind.NUMERIC:
            return Code(f'IF(ISNUMBER({cell}),{cell},IFERROR(VALUE(TRIM({cell})),""))', 4)
        if source.kind is not Kind.DATE:
            return Code(f'IFERROR({cell}&"","")', 1)
        # Dates before 1900 can only be text. The calendar repeats every 400 years.
        day = f"DATE(LEFT({cell},4)+2000,MID({cell},6,2),MID({cell},9,2))-{_DAYS_IN_2000_YEARS}"
        time = f"IF(LEN({cell})>10,TIMEVALUE(MID({cell},12,8)),0)"
        serial = f"IF(ISNUMBER({cell}),{cell},{day}+{time})"
        return Code(f'IFERROR(ROUND(({serial}-{SERIAL_OF_1970})*{DAY},3),"")', 6)

    def case(self, operands: Sequence[Code]) -> Code:
        code = operands[-1]
        for at in reversed(range(0, len(operands) - 1, 2)):
            code = self.filled("IF({},{},{})", [operands[at], operands[at + 1], code])
        return code

    def lookup(self, expr: Expr) -> Code:
        text, otherwise = map(self.render, expr.operands)
        pairs = ((self.among(text, [old]), self.value(new)) for old, new in expr.detail.items())
        return self.case([*(each for pair in pairs for each in pair), otherwise])

    def among(self, text: Code, texts: Sequence[str]) -> Code:
        """By EXACT, since = ignores case, and MATCH and COUNTIF read wildcards."""
        tests = [self.filled("EXACT({},{})", [text, self.value(each)]) for each in texts]
        return self._chained(Op.OR, tests)


def _piece(text: str) -> str:
    if re.match(f"[{_UNWRITABLE}]", text):
        if not "\x01" <= text <= "\x1f":
            raise InputError(f"A workbook cannot hold the character U+{ord(text):04X} of a label.")
        return f"CHAR({ord(text)})"
    return '"' + text.replace('"', '""') + '"'
