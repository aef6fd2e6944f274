"""From a file to a `Table`: a reader per format, then shared steps for layout and kinds."""

from workbench.data.reading.formats import SUFFIXES
from workbench.data.reading.read import read_table

__all__ = ["SUFFIXES", "read_table"]
