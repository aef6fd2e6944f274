"""Tables, steps and the single values in them."""

import math
from collections.abc import Iterable
from dataclasses import asdict, fields
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from workbench.data import steps
from workbench.data.frames import as_table
from workbench.data.habits import Habits
from workbench.data.notices import Notice
from workbench.data.recipe import Step
from workbench.data.steps.gaps import FillWith
from workbench.data.table import Table
from workbench.export.saved.archive import Reader, Record, Writer

_OFFERED = (getattr(steps, name) for name in steps.__all__)
_STEPS: dict[str, type[Step]] = {
    each.__name__: each for each in (*_OFFERED, FillWith) if isinstance(each, type)
}


def write_value(writer: Writer, value: Any) -> Any:
    """What JSON cannot hold becomes an object with one key, which names its kind."""
    if isinstance(value, np.datetime64 | datetime) or value is pd.NaT:
        return {"date": str(pd.Timestamp(value))}
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, float) and not math.isfinite(value):
        return {"number": repr(value)}
    if isinstance(value, tuple | list):
        return [write_value(writer, each) for each in value]
    if isinstance(value, dict):
        return {"named": {name: write_value(writer, each) for name, each in value.items()}}
    if isinstance(value, Table):
        return {"table": write_table(writer, value)}
    if isinstance(value, Habits | Notice):
        return {type(value).__name__.lower(): asdict(value)}
    return value if isinstance(value, str | int | float | None) else str(value)


def read_value(reader: Reader, written: Any) -> Any:
    if isinstance(written, list):
        return tuple(read_value(reader, each) for each in written)
    if not isinstance(written, dict):
        return written
    ((kind, content),) = written.items()
    if kind == "named":
        return {name: read_value(reader, each) for name, each in content.items()}
    if kind == "table":
        return read_table(reader, content)
    if kind in ("habits", "notice"):
        return (Habits if kind == "habits" else Notice)(**content)
    return {"date": pd.Timestamp, "number": float}[kind](content)


def write_steps(writer: Writer, recipe: Iterable[Step]) -> list[Record]:
    return [
        {"step": type(step).__name__}
        | {each.name: write_value(writer, getattr(step, each.name)) for each in fields(step)}
        for step in recipe
    ]


def read_steps(reader: Reader, records: Iterable[Record]) -> tuple[Step, ...]:
    return tuple(
        _STEPS[record["step"]](
            **{n: read_value(reader, x) for n, x in record.items() if n != "step"}
        )
        for record in records
    )


def write_table(writer: Writer, table: Table) -> Record:
    """As it was read, without its steps."""
    return {
        "cells": writer.frame(table.source),
        "path": table.path and str(table.path),
        "declared_numeric": sorted(table.declared_numeric),
        **{name: write_value(writer, getattr(table, name)) for name in _FACTS},
    }


def read_table(reader: Reader, record: Record) -> Table:
    return Table(
        as_table(reader.frame(record["cells"])).source,
        path=record["path"] and Path(record["path"]),
        declared_numeric=frozenset(record["declared_numeric"]),
        **{name: read_value(reader, record[name]) for name in _FACTS},
    )


_FACTS = ("notices", "sheet", "sheets", "habits", "markers", "modified")
