"""Work in another process, where nothing that it does can stall the window."""

import os
import subprocess
import sys
from pathlib import Path

from workbench.core.kernel_cache import cache_folder

_OPENING = (
    "import os, sys; sys.path.insert(0, sys.argv[1]);"
    "hasattr(os, 'nice') and os.nice(10);"  # The window comes first, from the first import.
)


def start_child(module: str, function: str, arguments: list[str]) -> subprocess.Popen[bytes]:
    """It calls one of our functions with the list of `arguments`."""
    home = Path(__file__).resolve().parents[2]
    program = f"{_OPENING} from {module} import {function}; {function}(sys.argv[2:])"
    return subprocess.Popen(
        [sys.executable, "-P", "-c", program, str(home), *arguments],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env=os.environ | {"TREE_WORKBENCH_CACHE": str(cache_folder().parent)},
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
