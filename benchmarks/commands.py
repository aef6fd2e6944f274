"""Seconds for each command, from starting the process to its end, with the kernels cached."""

import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from shapes import SHAPES
from timing import is_chosen, measure, print_head, print_row

import workbench as wb

SHAPES_TRIED = ("150 rows", "plain")
COMMANDS = (
    "--help",
    "inspect rows.csv",
    "compare rows.csv",
    "compare rows.csv --image trees.png",
    "train rows.csv --learner forest --out forest.twm",
    "train rows.csv --learner c45 --out tree.twm",
    "predict tree.twm rows.csv --out scored.csv",
    "export tree.twm tree.svg",
    "export tree.twm tree.sql",
)


def seconds_for(command: str, folder: Path) -> str:
    whole = [sys.executable, "-m", "workbench", *command.split()]
    run = measure(partial(subprocess.run, whole, cwd=folder, capture_output=True), 1)
    return "–" if run.result.returncode else f"{run.seconds:.2f}"


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folders = [Path(scratch) / shape for shape in SHAPES_TRIED]
        for folder in folders:
            folder.mkdir()
            make, rows = SHAPES[folder.name]
            wb.save_table(frame := make(rows), folder / "rows.csv")
            wb.save_model(wb.C45().fit(frame), folder / "tree.twm")
        print_head(["Command", *SHAPES_TRIED])
        for command in filter(is_chosen, COMMANDS):
            print_row(f"`{command}`", *(seconds_for(command, folder) for folder in folders))


if __name__ == "__main__":
    main()
