"""A tree as a Python module that needs only the standard library."""

import keyword
import re
from collections.abc import Iterator, Sequence
from typing import ClassVar

from workbench.core.progress import watched
from workbench.data.columns import KIND_WORDS, Kind
from workbench.data.schema import Predictor
from workbench.export.code.expressions import Expr, Input, Op
from workbench.export.code.lowering import Program, lower
from workbench.export.code.python_helpers import HELPERS
from workbench.export.code.rendering import COMPARISON, LOOSE, Code, Names, Renderer, bracketed
from workbench.trees.model import Model

_RESERVED = (*keyword.kwlist, "row", "math", "abs", "len", "float")
_READERS = {Kind.NUMERIC: "_number", Kind.DATE: "_seconds"}
_MOST_INLINE = 2
_INDENT = "    "


def python_for(model: Model) -> str:
    """With several targets, `predict` gives a dict by their names."""
    program = lower(model, "Python")
    module = _Python(program)
    names = Names(())
    if len(program.answers) == 1:
        functions = [module.function("predict", *program.answers.values())]
    else:
        own = {target: f"predict_{names.new(target)}" for target in program.answers}
        entries = [f"{_INDENT * 2}{target!r}: {name}(row)," for target, name in own.items()]
        functions = [
            "\n".join(["def predict(row: dict):", "    return {", *entries, "    }"]),
            *(module.function(own[target], each) for target, each in program.answers.items()),
        ]
    body = "\n\n\n".join([*functions, *module.blocks])
    helpers = [text.strip() for name, text in HELPERS.items() if f"{name}(" in body]
    return "\n\n\n".join([_head(program, "_seconds(" in body), body, *helpers]) + "\n"


def _head(program: Program, has_dates: bool) -> str:
    columns = [
        f"#     {name!r}: {KIND_WORDS[source.kind]}" + ", optional" * (name not in program.required)
        for name, source in program.inputs.items()
    ]
    lines = [
        f"# {program.title}. Made by Tree Workbench.",
        "#",
        "# predict(row) takes a dict of cells by column name; None is a missing value.",
        *columns,
        "",
        *(["import datetime"] * has_dates),
        "import math",
        "",
        "GAP = math.nan  # A missing value, which fails every comparison.",
    ]
    # Python would take a target named “coding: …” for the file's encoding.
    lines[0] = re.sub("coding(?=[:=])", "coding ", lines[0])
    return "\n".join(lines)


class _Python(Renderer):
    signs: ClassVar = {Op.EQUAL: "==", Op.AND: "and", Op.OR: "or", Op.JOIN: "+"}
    conditions: ClassVar = {
        Op.IS_GAP: "{} is GAP",
        Op.IS_KNOWN: "{} is not GAP",
        Op.CONTAINS: "{1} in {0}",
    }
    templates: ClassVar = {
        Op.NOT: "(not ({}))",
        Op.POWER: "math.pow({}, {})",
        Op.REMAINDER: "math.fmod({}, {})",
        Op.ABS: "abs({})",
        Op.FLOOR: "float(math.floor({}))",
        Op.SQRT: "math.sqrt({})",
        Op.LN: "math.log({})",
        Op.LOG: "math.log10({})",
        Op.EXP: "math.exp({})",
        Op.FINITE: "_finite(lambda: {})",
        Op.WRITTEN: "_text({})",
        Op.FOLD: "_loosely({})",
        Op.LOWER: "{}.lower()",
        Op.TRIM: "{}.strip()",
        Op.LEFT: "{}[:{}]",
        Op.LENGTH: "float(len({}))",
    }

    def __init__(self, program: Program) -> None:
        super().__init__()
        self.blocks: list[str] = []
        """The functions and tables that predicting calls on."""
        self._required = program.required
        self._names = Names(_RESERVED)
        self._lines = list[str]()

    def function(self, name: str, answer: Expr) -> str:
        """A row that reaches one leaf is answered before any blending is worked out."""
        self.forget()
        self._lines = []
        if answer.op is Op.CASE and answer.operands[1].op is Op.NAMED:
            is_unblended, leaf, *rest = answer.operands
            self.define_parts(leaf)
            self._lines += self._branch(is_unblended, leaf)
            answer = Expr(Op.CASE, tuple(rest))
        self.define_parts(answer)
        self._lines += self._returning(answer)
        return _block(f"def {name}(row: dict):", self._lines)

    def define(self, name: str, value: Expr) -> Code:
        variable = self._names.new(name)
        if value.op is Op.CASE and _is_long(value):
            arguments = ", ".join(self._variables_in(value))
            text = f"_find_{variable}({arguments})"
            self.blocks.append(_block(f"def {text}:", list(self._returning(value))))
        else:
            text = self.render(value).text
        self._lines.append(f"{variable} = {text}")
        return Code(variable)

    def _variables_in(self, value: Expr) -> list[str]:
        parts = [value]
        for part in watched(parts):
            parts += part.operands if part.op is not Op.NAMED else ()
        return list(dict.fromkeys(self.references[x].text for x in parts if x.op is Op.NAMED))

    def _returning(self, value: Expr) -> Iterator[str]:
        if value.op is Op.CASE:
            for condition, result in value.branches:
                yield from self._branch(condition, result)
            value = value.operands[-1]
        yield f"return {self.render(value).text}"

    def _branch(self, condition: Expr, result: Expr) -> Iterator[str]:
        if condition.op is Op.CASE:
            # A line for the split, and one for each surrogate.
            texts = [bracketed(self.render(each), LOOSE + 1).text for each in condition.operands]
            pairs = zip(texts[:-1:2], texts[1::2], strict=True)
            lines = [*(f"{then} if {test} else" for test, then in pairs), texts[-1]]
            yield from ["if (", *(_INDENT + line for line in lines), "):"]
        else:
            yield f"if {self.render(condition).text}:"
        yield from (_INDENT + line for line in self._returning(result))

    def literal(self, expr: Expr) -> Code:
        if expr.op is Op.MOMENT:
            return Code(f"_seconds({Predictor('', Kind.DATE).write(expr.detail)!r})")
        return Code("GAP" if expr.detail is None else repr(expr.detail))

    def read(self, source: Input) -> Code:
        name = source.name
        cell = f"row[{name!r}]" if name in self._required else f"row.get({name!r})"
        return Code(f"{_READERS.get(source.kind, '_text')}({cell})")

    def case(self, operands: Sequence[Code]) -> Code:
        arms = [f"{{{at + 1}}} if {{{at}}} else " for at in range(0, len(operands) - 1, 2)]
        operands = [bracketed(each, LOOSE + 1) for each in operands]
        return self.filled(f"{''.join(arms)}{{{len(operands) - 1}}}", operands, LOOSE)

    def lookup(self, expr: Expr) -> Code:
        text, otherwise = map(self.render, expr.operands)
        name = f"_{self._names.new(f'by {text.text}')}"
        entries = [f"{old!r}: {self.value(new).text}," for old, new in expr.detail.items()]
        self.blocks.append(_block(f"{name} = {{", entries) + "\n}")
        return self.filled("{}.get({}, {})", [Code(name), text, otherwise])

    def among(self, text: Code, texts: Sequence[str]) -> Code:
        listed = Code(", ".join(map(repr, texts)))
        return self.filled("{} in {{{}}}" if texts[1:] else "{} == {}", [text, listed], COMPARISON)

    def folded(self, expr: Expr) -> Code:
        return self.operation(expr.op, [self.render(expr.operands[0])])


def _is_long(case: Expr) -> bool:
    return len(case.branches) > _MOST_INLINE or any(x.op is Op.CASE for x in case.operands)


def _block(head: str, lines: Sequence[str]) -> str:
    return "\n".join([head, *(_INDENT + line for line in lines)])
