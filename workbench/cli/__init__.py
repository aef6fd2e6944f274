"""The commands. With none, the window opens."""

import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from workbench.cli.arguments import parse
from workbench.core.errors import InputError

BAD_INPUT, INTERRUPTED = 2, 130


def main(arguments: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A code page may lack a user's letters.
    try:
        chosen = parse(sys.argv[1:] if arguments is None else arguments)
        if chosen.command is None:
            return _open_window(chosen.file)
        gc.set_threshold(100_000)  # Importing makes many objects, and little garbage.
        import_module(f"workbench.cli.commands.{chosen.command}").run(chosen)
    except InputError as error:
        print("tree-workbench:", " ".join(str(error).splitlines()), file=sys.stderr)
        return BAD_INPUT
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


def _open_window(file: Path | None) -> int:
    displays = ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
    if sys.platform not in ("win32", "darwin") and not any(map(os.environ.get, displays)):
        raise InputError(
            "There is no display to open the window on. "
            "Commands such as “compare” need none; see --help."
        )
    from workbench.ui.app import run

    return run(file)
