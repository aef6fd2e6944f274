"""The wider test sets, which live outside the project. Without them those tests skip."""

import os
from pathlib import Path

import pytest

_folder = os.environ.get("TREE_WORKBENCH_SHARED")
SHARED = Path(_folder) if _folder else None

needs_shared = pytest.mark.skipif(SHARED is None, reason="TREE_WORKBENCH_SHARED is not set")
