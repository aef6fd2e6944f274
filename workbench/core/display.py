"""How a notebook shows a model. Drawing lies above the models, so `workbench` fills this in."""

from collections.abc import Callable
from typing import Any

svg_of: Callable[[Any], str | None]
