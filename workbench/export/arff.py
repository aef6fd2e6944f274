"""Writing ARFF."""

from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from workbench.core.progress import Progress
from workbench.data.columns import Kind, Series, kind_of
from workbench.data.labels import coded
from workbench.data.schema import as_floats
from workbench.data.table import Table
from workbench.data.texts import TEXT
from workbench.export.rows import batches, written

_ESCAPES = (
    ("\\", "\\\\"),
    ("'", "\\'"),
    ('"', '\\"'),
    ("%", "\\%"),
    ("\n", "\\n"),
    ("\r", "\\r"),
    ("\t", "\\t"),
)
# Java's pattern, and the length of the ISO text that it stands for, from coarse to fine.
_DATE_FORMS = (
    (86_400, "yyyy-MM-dd", 10),
    (1, "yyyy-MM-dd HH:mm:ss", 19),
    (0, "yyyy-MM-dd HH:mm:ss.SSS", 23),
)


def write_arff(table: Table, path: Path, progress: Progress) -> None:
    forms = {name: _date_form(c) for name, c in table.columns.items() if kind_of(c) is Kind.DATE}
    relation, *names = _quoted([Path(table.name).stem or "table", *table.columns]).to_pylist()
    lines = [f"@relation {relation}", ""]
    for quoted_name, (name, column) in zip(names, table.columns.items(), strict=True):
        lines.append(f"@attribute {quoted_name} {_declaration(column, forms.get(name))}")
    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write("\n".join([*lines, "", "@data", ""]))
        for frame in batches(table, progress, 200_000):
            cells = [
                _cells(column, forms.get(str(name))).fill_null("?")
                for name, column in frame.items()
            ]
            rows = pc.binary_join_element_wise(*cells, pa.scalar(",", TEXT)).to_pylist()
            file.writelines(f"{row}\n" for row in rows)


def _date_form(column: Series) -> tuple[str, int]:
    seconds = as_floats(column.dropna())
    return next(
        (form, size) for unit, form, size in _DATE_FORMS if not unit or not (seconds % unit).any()
    )


def _declaration(column: Series, date_form: tuple[str, int] | None) -> str:
    if date_form:
        return f"date '{date_form[0]}'"
    if kind_of(column) is Kind.NOMINAL and (levels := coded(column)[1]):
        return "{" + ",".join(_quoted(levels).to_pylist()) + "}"
    return "numeric" if kind_of(column) is Kind.NUMERIC else "string"


def _cells(column: Series, date_form: tuple[str, int] | None) -> Any:
    if date_form:
        text = pa.array(column.astype("datetime64[us]")).cast(TEXT)
        return _quoted(pc.utf8_slice_codeunits(text, 0, date_form[1]))
    if kind_of(column) is Kind.NOMINAL:
        codes, levels = coded(column)
        return _quoted(levels).take(pa.array(codes, mask=codes < 0))
    return written(column) if kind_of(column) is Kind.NUMERIC else _quoted(written(column))


def _quoted(texts: Any) -> Any:
    """In quotes unless plain, so that a label such as ? or {a} stays a label."""
    texts = escaped = pa.array(texts, TEXT)
    for character, escape in _ESCAPES:
        escaped = pc.replace_substring(escaped, character, escape)
    mark, nothing = pa.scalar("'", TEXT), pa.scalar("", TEXT)
    is_plain = pc.match_substring_regex(texts, r"^[\w.-]+$")
    return pc.if_else(is_plain, texts, pc.binary_join_element_wise(mark, escaped, mark, nothing))
