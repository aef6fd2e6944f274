"""The steps of a recipe."""

from workbench.data.recipe import Step
from workbench.data.steps.append import AppendRows
from workbench.data.steps.balance import Balance
from workbench.data.steps.bins import Bin, CutIntoBands
from workbench.data.steps.cells import EditCell, with_cell
from workbench.data.steps.columns import Remove, Rename, Retype
from workbench.data.steps.derived import Compute, DateParts
from workbench.data.steps.gaps import FillGaps
from workbench.data.steps.levels import EditLevels, GroupRare
from workbench.data.steps.rows import DropDuplicates, Filter, Sample

__all__ = [
    "AppendRows",
    "Balance",
    "Bin",
    "Compute",
    "CutIntoBands",
    "DateParts",
    "DropDuplicates",
    "EditCell",
    "EditLevels",
    "FillGaps",
    "Filter",
    "GroupRare",
    "Remove",
    "Rename",
    "Retype",
    "Sample",
    "Step",
    "with_cell",
]

OFFERED: tuple[tuple[type[Step], ...], ...] = (
    (Remove, Rename, Retype),
    (EditLevels, GroupRare, FillGaps, Bin),
    (DateParts, Compute),
    (Filter, DropDuplicates, Sample, Balance),
)
"""Those that a form can make, in the groups of the menu."""
