"""Saving code from the window. A large tree's is written by another process.

It takes millions of objects and texts of many megabytes. Joining or freeing those holds the GIL.
"""

import gc
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from time import sleep

from workbench.core.children import start_child
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import quoted
from workbench.data.table import Table
from workbench.export.code.save import save_code
from workbench.export.code.workbook import MOST_EXAMPLES
from workbench.export.files import check_export_path, whole_file
from workbench.export.formats import CODE_FORMATS
from workbench.export.saved.archive import reading, writing
from workbench.export.saved.models import read_model, write_model
from workbench.export.saved.tables import read_table, write_table
from workbench.trees.model import Model

_MOST_NODES, _MOST_SHARES = 15_000, 200_000  # Blending takes a term for each node and class.
_ORDER, _REFUSAL = "order", "refusal"
_POLL_SECONDS = 0.02


def save_code_apart(model: Model, path: Path, data: Table, progress: Progress) -> None:
    """As `save_code`."""
    tree = model.trees[0]
    if model.committee or (len(tree) <= _MOST_NODES and tree.arrays.values.size <= _MOST_SHARES):
        save_code(model, path, data)
        return
    check_export_path(path, CODE_FORMATS, data.files)
    with whole_file(path) as draft, TemporaryDirectory() as name:
        folder = Path(name)
        with writing(folder / _ORDER, "model", progress) as writer:
            writer.index["model"] = write_model(writer, model)
            writer.index["table"] = write_table(writer, Table(data.source.head(MOST_EXAMPLES)))
        code = folder / f"code{path.suffix}"
        child = start_child(__name__, fill_order.__name__, [str(code)])
        try:
            while child.poll() is None:
                progress.check()
                sleep(_POLL_SECONDS)
        finally:
            child.kill()
            child.wait()
        if (folder / _REFUSAL).exists():
            raise InputError((folder / _REFUSAL).read_text("utf-8"))
        if not code.exists():
            raise InputError(
                f"Cannot save {quoted(path)}: the work was stopped, perhaps for lack of memory."
            )
        shutil.copyfile(code, draft)


def fill_order(arguments: list[str]) -> None:
    """The work of the other process."""
    gc.disable()  # It makes millions of objects, and is short-lived.
    code = Path(arguments[0])
    try:
        with reading(code.with_name(_ORDER), "model", Progress()) as reader:
            model = read_model(reader, reader.index["model"])
            data = read_table(reader, reader.index["table"])
        code.with_name(_ORDER).unlink()  # Its rows must not outlast a window that was killed.
        save_code(model, code, data)
    except InputError as error:
        code.with_name(_REFUSAL).write_text(str(error), "utf-8")
