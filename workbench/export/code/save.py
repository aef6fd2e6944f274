"""Saving a tree as code, in the format that the file's name ends in."""

from pathlib import Path

from workbench.data.table import Table
from workbench.export.files import check_export_path, whole_file
from workbench.export.formats import CODE_FORMATS
from workbench.trees.model import Model


def save_code(model: Model, path: Path, data: Table | None = None, table: str = "data") -> None:
    """A workbook takes its example rows from `data`."""
    from workbench.export.code.python import python_for
    from workbench.export.code.sql import sql_for
    from workbench.export.code.workbook import write_workbook

    check_export_path(path, CODE_FORMATS, data.files if data else ())
    with whole_file(path) as draft:
        if path.suffix.lower() == ".xlsx":
            write_workbook(model, draft, data)
        else:
            is_sql = path.suffix.lower() == ".sql"
            draft.write_text(
                sql_for(model, table) if is_sql else python_for(model), "utf-8", newline=""
            )
