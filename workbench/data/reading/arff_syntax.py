"""The words of an ARFF file: attribute declarations and lists of values."""

import re
from dataclasses import dataclass

import pyarrow.compute as pc

from workbench.core.errors import InputError
from workbench.data.columns import Kind
from workbench.data.reading.findings import excerpt
from workbench.data.reading.records import regular_batch, simple_batch
from workbench.data.texts import NO_TEXT, TEXT, Texts, among, matches, one_cell

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"(?i)@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.+)")
_BEFORE_COMMENT = re.compile(rf"""(?:(?<![^\s,{{])(?:{_QUOTED})|[^%])*""")
_AT_COMMAS = re.compile(rf"""\s*({_QUOTED}|(?!['"\s])[^,]*?|)\s*,""")
_AT_SPACES = re.compile(rf"""\s*({_QUOTED}|[^'"\s]\S*)\s""")
_SPARSE_ENTRY = re.compile(rf"""\s*(\d{{1,9}})\s+({_QUOTED}|[^,'"\s][^,]*?)\s*,""")
_WEIGHT = re.compile(r"(?<=[\s,}])\{([^{}'\"]*)\}$")
_EDGE, _INSIDE = (
    r"""[^\x00-\x20\x7f-\xa0\x{1680}\x{2000}-\x{205f}\x{3000}\x{feff},'"%{}\\?]""",
    r"""[^\n,'"%{}\\]""",
)
_BARE = rf"{_EDGE}(?:{_INSIDE}*{_EDGE})?"
_PLAIN_LINES = rf"^(?:(?:'{_BARE}'| *(?:{_BARE}|\?) *)[,\n])*$"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_KINDS = {
    "numeric": Kind.NUMERIC,
    "real": Kind.NUMERIC,
    "integer": Kind.NUMERIC,
    "string": Kind.TEXT,
    "date": Kind.DATE,
}


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: Kind
    levels: tuple[str, ...] = ()
    date_format: str = ""

    @property
    def omitted(self) -> str | None:
        """What a sparse row means by leaving this attribute out."""
        return "0" if self.kind == Kind.NUMERIC else next(iter(self.levels), None)


def without_comment(line: str) -> str:
    kept = _BEFORE_COMMENT.match(line) if "%" in line else None
    return (kept[0] if kept else line).strip()


def parse_attribute(line: str) -> Attribute:
    found = _ATTRIBUTE.fullmatch(line)
    if not found:
        raise InputError(f"{excerpt(line)} is not an attribute with a name and a type")
    name = _unquoted(found[1])
    declaration = found[2]
    if declaration.startswith("{") and declaration.endswith("}"):
        levels = dict.fromkeys(_unquoted(word) for word in _words(declaration[1:-1]) if word)
        return Attribute(name, Kind.NOMINAL, tuple(levels))
    word, *rest = declaration.split(maxsplit=1)
    if word.lower() not in _KINDS:
        raise InputError(f"attributes of the type {excerpt(word)} are not supported")
    return Attribute(name, _KINDS[word.lower()], date_format=_unquoted("".join(rest)))


def parse_row(line: str, omitted: list[str | None]) -> tuple[list[str | None], str | None]:
    """The values of a dense or sparse row, and its weight if it has one."""
    weight = _WEIGHT.search(line) if line.endswith("}") else None
    if weight:
        line = line[: weight.start()].rstrip().removesuffix(",").rstrip()
    if line.startswith("{") and line.endswith("}"):
        values = _sparse_values(line[1:-1], omitted)
    else:
        words = _words(line)
        if len(words) == len(omitted) + 1 and not words[-1]:
            words.pop()
        values = [_value(word) for word in words]
    if len(values) != len(omitted):
        raise InputError(f"expected {len(omitted):,} values but found {len(values):,}")
    return values, weight and weight[1].strip()


def plain_columns(lines: bytes, width: int) -> list[Texts] | None:
    """The quick way, for dense rows that are CSV but for their gaps and needless quotes."""
    if width < 2 or not matches(one_cell(lines, TEXT), _PLAIN_LINES)[0]:
        return None
    block = memoryview(lines.replace(b"'", b""))
    batch = simple_batch(block, ",", has_quotes=False)
    batch = batch or regular_batch(block, ",", width, has_quotes=False)
    if not batch or len(batch.columns) != width:
        return None
    return [pc.if_else(among(x, ["?"]), NO_TEXT, x) if b"?" in lines else x for x in batch.columns]


def _sparse_values(entries: str, omitted: list[str | None]) -> list[str | None]:
    values = omitted.copy()
    found = _scan(_SPARSE_ENTRY, entries + ",") if entries.strip() else []
    if found is None:
        raise InputError("each entry of a sparse row needs a position and a value")
    for entry in found:
        if int(entry[1]) >= len(values):
            raise InputError(f"there is no attribute at position {entry[1]}")
        values[int(entry[1])] = _value(entry[2])
    return values


def _words(line: str) -> list[str]:
    """Values are separated by commas, or else by spaces or tabs."""
    if "'" not in line and '"' not in line:
        return [word.strip() for word in line.split(",")] if "," in line else line.split()
    found = _scan(_AT_COMMAS, line + ",") or []
    if len(found) == 1 or (not found and "," not in re.sub(_QUOTED, "", line)):
        found = _scan(_AT_SPACES, line.strip() + " ") or found
    if not found:
        raise InputError("a quote is never closed, or is not followed by a comma")
    return [word[1] for word in found]


def _scan(pattern: re.Pattern[str], text: str) -> list[re.Match[str]] | None:
    """Matches that follow each other and cover all of `text`."""
    found, position = [], 0
    while match := pattern.match(text, position):
        found.append(match)
        position = match.end()
    return found if position == len(text) else None


def _value(word: str) -> str | None:
    return None if word in ("?", "") else _unquoted(word)


def _unquoted(word: str) -> str:
    if not word.startswith(("'", '"')):
        return word
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), word[1:-1])
