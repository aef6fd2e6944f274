"""Asking for a file, without blocking the window."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

if TYPE_CHECKING:
    from workbench.state.exporter import TableSource
    from workbench.state.workspace import Workspace

_TABLES = ("Tables (*.xlsx *.xlsm *.xls *.ods *.csv *.tsv *.txt *.arff *.parquet)", "All files (*)")


def ask_for_table(
    parent: QWidget, title: str, folder: Path, on_chosen: Callable[[Path], None]
) -> None:
    ask_for_file(parent, title, folder, _TABLES, on_chosen)


def ask_to_open(parent: QWidget, folder: Path, on_chosen: Callable[[Path], None]) -> None:
    everything = _TABLES[0].replace("Tables (", "Tables, projects and models (*.twp *.twm ")
    ask_for_file(parent, "Open a spreadsheet", folder, (everything, *_TABLES), on_chosen)


def ask_for_file(
    parent: QWidget,
    title: str,
    folder: Path,
    filters: Sequence[str],
    on_chosen: Callable[[Path], None],
) -> None:
    dialog = _dialog(parent, title, folder)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters(filters)
    dialog.fileSelected.connect(lambda name: on_chosen(Path(name)))
    dialog.open()


def ask_to_save(
    parent: QWidget,
    title: str,
    folder: Path,
    name: str,
    formats: Mapping[str, str],
    on_chosen: Callable[[Path], None],
) -> None:
    """`formats` maps endings to their names, the suggested one first."""
    dialog = _dialog(parent, title, folder)
    suffixes = {f"{words} (*{suffix})": suffix for suffix, words in formats.items()}
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setNameFilters(list(suffixes))
    dialog.setDefaultSuffix(next(iter(formats))[1:])
    dialog.selectFile(
        (re.sub(r"[^\w() .-]", "", name).strip()[:80] or "untitled") + next(iter(formats))
    )
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen][1:]))

    def finish(chosen: str) -> None:
        # A name such as "C4.5" has a dot, so the dialog adds no ending.
        completed = Path(f"{chosen}.{dialog.defaultSuffix()}")
        is_complete = Path(chosen).suffix.lower() in formats or completed.exists()
        on_chosen(Path(chosen) if is_complete else completed)

    dialog.fileSelected.connect(finish)
    dialog.open()


def ask_to_save_table(
    parent: QWidget, workspace: Workspace, name: str, source: TableSource
) -> None:
    formats = {".xlsx": "Excel workbook", ".csv": "CSV", ".arff": "ARFF", ".parquet": "Parquet"}
    save = partial(workspace.exporter.save_table, source)
    ask_to_save(parent, "Save the table", workspace.preferences.last_folder, name, formats, save)


def _dialog(parent: QWidget, title: str, folder: Path) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return dialog
