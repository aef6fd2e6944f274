"""Where compiled kernels are kept between runs."""

import hashlib
import os
import shutil
import sys
import tempfile
import time
from functools import cache
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).resolve().parent.parent
_UNUSED_SECONDS = 30 * 24 * 3600


@cache
def cache_folder() -> Path:
    """A writable folder that belongs to this exact copy of the kernels."""
    chosen = os.environ.get("TREE_WORKBENCH_CACHE")
    folder = Path(chosen or user_cache_path("tree-workbench", appauthor=False)) / _fingerprint()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        # Through the environment, so that compiling child processes use the same place.
        os.environ["TREE_WORKBENCH_CACHE"] = tempfile.mkdtemp(prefix="tree-workbench-")
        return cache_folder()
    return folder


def remove_unused_caches() -> None:
    """Delete what other versions compiled and have not touched for a month."""
    for folder in cache_folder().parent.glob("kernels-*"):
        if folder != cache_folder() and time.time() - folder.stat().st_mtime > _UNUSED_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


def _fingerprint() -> str:
    # numba notices an edit to a kernel's own file, but not to the files that it calls into.
    sources = [_PACKAGE / "core" / name for name in ("jit.py", "linking.py", "bundles.py")]
    sources += sorted(_PACKAGE.glob("*/kernels/*.py"))
    stamps = [(str(path), path.stat().st_mtime_ns, path.stat().st_size) for path in sources]
    identity = repr((stamps, version("numba"), sys.version))
    return "kernels-" + hashlib.sha256(identity.encode()).hexdigest()[:16]
