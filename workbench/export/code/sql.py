"""A tree as one SELECT that both SQLite and DuckDB run.

The working is in a subquery for each prediction, since SQLite cannot select “all but” some columns.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import ClassVar

from workbench.core.errors import InputError
from workbench.core.wording import quoted, shortened
from workbench.data.columns import Kind
from workbench.data.schema import DAY, Predictor, write_number
from workbench.export.code.dates import days_since_1970
from workbench.export.code.expressions import Expr, Input, Op, call
from workbench.export.code.lowering import Program, lower
from workbench.export.code.rendering import COMPARISON, WHOLE, Code, Names, Renderer
from workbench.trees.model import Model

_MOST_COLUMNS = 2_000  # SQLite's default.
_MOST_STAGES = 60  # DuckDB's planner gives up on a much longer chain.
_DEEPEST = 10  # Before 3.46, SQLite's parser has a stack of 100, and a CASE takes up to 6.
_WIDTH = 90
_BREAK = "\0"  # A line break of ours, which can be indented, unlike one in a user's text.
_ISO_DATE = "[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]*"
_ISO_FIELDS = {
    "year": (1, 4),
    "month": (6, 2),
    "day": (9, 2),
    "hour": (12, 2),
    "minute": (15, 2),
    "second": (18, 9),
}


def sql_for(model: Model, table: str = "data") -> str:
    """Line breaks within labels are part of the text, so save it with `newline=""`."""
    program = lower(model, "SQL", _MOST_COLUMNS)
    _check_names(program, table)
    headings = program.headings(list(program.inputs))
    columns = [
        f"{_Sql().subquery(answer)} AS {_identifier(heading)}"
        for heading, answer in zip(headings, program.answers.values(), strict=True)
    ]
    selected = _indented(_BREAK + f",{_BREAK}".join(["given.*", *columns]))
    source = ".".join(map(_identifier, table.split(".")))
    text = f"SELECT{selected}\nFROM {source} AS given;\n"
    return f"-- {program.title}. Made by Tree Workbench.\n{text}".replace(_BREAK, "\n")


def _check_names(program: Program, table: str) -> None:
    if not table.strip():
        raise InputError("Type the name of the table.")
    seen: dict[bytes, str] = {}
    for name in program.inputs:
        if (other := seen.setdefault(name.encode().lower(), name)) != name:
            raise InputError(
                f"SQL cannot tell the column {quoted(name)} from {quoted(other)}. "
                "Rename one of them in the file."
            )


class _Sql(Renderer):
    signs: ClassVar = {Op.EQUAL: "=", Op.AND: "AND", Op.OR: "OR", Op.JOIN: "||"}
    conditions: ClassVar = {
        Op.IS_GAP: "{} IS NULL",
        Op.IS_KNOWN: "{} IS NOT NULL",
        Op.CONTAINS: "instr({}, {}) > 0",
    }
    templates: ClassVar = {
        Op.NOT: "(NOT ({}))",
        Op.POWER: "pow({}, {})",
        Op.REMAINDER: "mod({}, {})",
        Op.ABS: "abs({})",
        Op.FLOOR: "floor({})",
        Op.SQRT: "sqrt({})",
        Op.LN: "ln({})",
        Op.LOG: "log10({})",
        Op.EXP: "exp({})",
        Op.FINITE: "CASE WHEN abs({0}) < 1.797693134862315e308 THEN {0} END",
        Op.WRITTEN: "CASE WHEN {0} = floor({0}) AND abs({0}) < 1e16 "
        "THEN CAST(CAST({0} AS BIGINT) AS TEXT) ELSE CAST({0} AS TEXT) END",
        Op.FOLD: "trim(lower({}), ' ')",
        Op.LOWER: "lower({})",
        Op.TRIM: "trim({})",
        Op.LEFT: "substr({}, 1, {})",
        Op.LENGTH: "CAST(length({}) AS DOUBLE)",
    }
    replacing = "replace({}, {}, {})"

    def __init__(self) -> None:
        super().__init__()
        self._names = Names(["given"])
        self._stages: dict[int, list[str]] = {}

    def subquery(self, answer: Expr) -> str:
        self.define_parts(answer)
        result = self.render(answer).text
        if not self._stages:
            return result
        self._check_size()
        stages = f",{_BREAK}".join(map(self._stage, sorted(self._stages)))
        lines = ["", f"WITH {stages}", f"SELECT {result}", f"FROM step_{len(self._stages)}"]
        return f"({_indented(_BREAK.join(lines))}{_BREAK})"

    def _stage(self, number: int) -> str:
        columns = _indented(_BREAK + f",{_BREAK}".join(self._stages[number]))
        # DISTINCT keeps SQLite from pasting each expression into every place that uses it.
        body = (
            f"SELECT DISTINCT *,{columns}{_BREAK}FROM step_{number - 1}"
            if number > 1
            else f"SELECT{columns}"
        )
        return f"step_{number} AS ({_indented(_BREAK + body)}{_BREAK})"

    def _check_size(self) -> None:
        sizes = (
            (sum(map(len, self._stages.values())), _MOST_COLUMNS, "working columns"),
            (len(self._stages), _MOST_STAGES, "nested queries"),
        )
        for size, most, what in sizes:
            if size > most:
                raise InputError(
                    f"As SQL this tree needs {size:,} {what}, and the limit is {most:,}. "
                    "Prune it, or export it as Python."
                )

    def define(self, name: str, value: Expr) -> Code:
        return self._column(name, self.render(value))

    def _column(self, name: str, code: Code) -> Code:
        reference = Code(_identifier(self._names.new(name)), stage=code.stage + 1)
        self._stages.setdefault(reference.stage, []).append(f"{code.text} AS {reference.text}")
        return reference

    def filled(self, template: str, operands: Sequence[Code], tightness: int = WHOLE) -> Code:
        shallow = [x if x.depth < _DEEPEST else self._column("part", x) for x in operands]
        return super().filled(template, shallow, tightness)

    def literal(self, expr: Expr) -> Code:
        value = expr.detail
        if expr.op is Op.MOMENT:
            return Code(f"{_double(value)} /* {Predictor('', Kind.DATE).write(value)} */")
        if isinstance(value, float):
            text = _double(value)
            # DuckDB reads a number with no exponent as a decimal, which is exact when short.
            return Code(text.removesuffix("e0") if expr.op is Op.LIMIT and len(text) < 16 else text)
        if isinstance(value, str):
            return Code(_in_quotes(value, "'"))
        return Code("NULL" if value is None else str(value).upper())

    def read(self, source: Input) -> Code:
        column = f"given.{_identifier(source.name)}"
        text = f"CAST({column} AS TEXT)"
        if source.kind is Kind.NUMERIC:
            # Not infinities, NaN, or text such as “1,500”, which SQLite would read as 1.
            is_number = f"{text} GLOB '*[0-9]*' AND trim({text}, '0123456789.eE+- ') = ''"
            return Code(f"CASE WHEN {is_number} THEN CAST({column} AS DOUBLE) END", 3)
        if source.kind is Kind.DATE:
            return self._seconds(source.name, text)
        if source.levels and {x.lower() for x in source.levels} <= {"true", "false"}:
            # SQLite keeps these as 1 and 0.
            cases = "WHEN '1' THEN 'True' WHEN '0' THEN 'False'"
            return Code(f"CASE {text} {cases} ELSE NULLIF({text}, '') END", 3)
        if any(re.fullmatch("-?[0-9]+", level) for level in source.levels):
            is_whole = f"typeof({column}) IN ('real', 'DOUBLE', 'FLOAT') AND {text} LIKE '%.0'"
            text = f"CASE WHEN {is_whole} THEN replace({text}, '.0', '') ELSE {text} END"
        return Code(f"NULLIF({text}, '')", 4)

    def _seconds(self, name: str, text: str) -> Code:
        """A DATE or TIMESTAMP is ISO text once it is cast."""
        iso = self._column(
            f"{name} text", Code(f"CASE WHEN {text} GLOB '{_ISO_DATE}' THEN {text} END")
        )
        fields = []
        for field, (start, length) in _ISO_FIELDS.items():
            digits = f"CAST('0' || substr({iso.text}, {start}, {length}) AS DOUBLE)"
            fields.append(Expr(Op.NAMED))
            self.references[fields[-1]] = self._column(
                f"{name} {field} field", replace(iso, text=digits)
            )
        year, month, day, hour, minute, second = fields
        whole = days_since_1970(year, month, day) * DAY + hour * 3_600 + minute * 60
        return self.render((whole * 1_000_000 + call(Op.FLOOR, second * 1e6 + 0.5)) / 1_000_000)

    def case(self, operands: Sequence[Code]) -> Code:
        lines = ["WHEN {} THEN {}"] * (len(operands) // 2)
        if operands[-1].text == "NULL":
            return self._cases("CASE", lines, operands[:-1])
        return self._cases("CASE", [*lines, "ELSE {}"], operands)

    def lookup(self, expr: Expr) -> Code:
        text, otherwise = map(self.render, expr.operands)
        pairs = [self.value(each) for pair in expr.detail.items() for each in pair]
        lines = ["WHEN {} THEN {}"] * len(expr.detail) + ["ELSE {}"]
        return self._cases("CASE {}", lines, [text, *pairs, otherwise])

    def _cases(self, head: str, lines: list[str], operands: Sequence[Code]) -> Code:
        if sum(len(each.text) + 6 for each in operands) < _WIDTH:
            return self.filled(" ".join([head, *lines, "END"]), operands)
        operands = [replace(each, text=_indented(each.text)) for each in operands]
        return self.filled(f"{_indented(_BREAK.join([head, *lines]))}{_BREAK}END", operands)

    def among(self, text: Code, texts: Sequence[str]) -> Code:
        listed = Code(", ".join(self.value(each).text for each in texts))
        return self.filled("{} IN ({})" if texts[1:] else "{} = {}", [text, listed], COMPARISON)


def _indented(text: str) -> str:
    return text.replace(_BREAK, f"{_BREAK}  ")


def _identifier(name: str) -> str:
    return _in_quotes(name, '"')


def _in_quotes(text: str, mark: str) -> str:
    if "\0" in text:
        raise InputError(f"SQL cannot hold the null character in {quoted(shortened(text, 40))}.")
    return mark + text.replace(mark, mark * 2) + mark


def _double(value: float) -> str:
    text = write_number(value)
    # SQLite rounds twice in reading, which can miss where the digits lie halfway to a neighbour.
    if abs(Fraction(text) - Fraction(value)) > Fraction(math.ulp(value)) * Fraction(498, 1000):
        return f"{value:.17e}"
    return text if "e" in text else f"{text}e0"
