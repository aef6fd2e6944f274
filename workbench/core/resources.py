"""Where the themes, fonts, icon, samples and manual are."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel carries these folders inside the package; a checkout has them beside it.
_HOME = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _HOME / "resources"
SAMPLES = _HOME / "sample_datasets"
MANUAL = _HOME / "docs"
