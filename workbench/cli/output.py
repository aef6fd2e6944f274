"""Text and progress on a terminal."""

import json
import sys
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TextColumn
from rich.progress import Progress as ProgressBar
from rich.table import Table
from rich.text import Text

from workbench.core.progress import Progress
from workbench.core.wording import shortened

_WIDTH_OF_A_FILE = 400


def say(text: object = "") -> None:
    """Without control characters, which a terminal would obey."""
    print(shortened(str(text), 2000))


def print_json(data: Mapping[str, object]) -> None:
    """A figure that cannot be told is null, as JSON has no NaN."""
    plain = json.loads(
        json.dumps(data, default=lambda number: number.item()), parse_constant=lambda _: None
    )
    print(json.dumps(plain, indent=2))


def print_table(
    headings: Sequence[str], rows: Sequence[Sequence[str]], numbers: Collection[int]
) -> None:
    table = Table(box=None, pad_edge=False)
    for index, heading in enumerate(headings):
        table.add_column(heading, justify="right" if index in numbers else "left", overflow="fold")
    for row in rows:
        table.add_row(*(Text(shortened(cell, 100)) for cell in row))
    console = Console(width=None if sys.stdout.isatty() else _WIDTH_OF_A_FILE)
    with console.capture() as captured:
        console.print(table)
    print("\n".join(line.rstrip() for line in captured.get().splitlines()))


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """A bar while the work runs, if anyone is watching. Ctrl+C cancels the kernels too."""
    columns = TextColumn("{task.description}", markup=False), BarColumn()
    console = Console(stderr=True)
    with ProgressBar(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("Starting", total=1)
        progress = Progress(lambda done, text: bar.update(task, completed=done, description=text))
        try:
            yield progress
        finally:
            progress.cancel()
