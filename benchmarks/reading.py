"""`read_table` beside pandas, which reads workbooks with openpyxl. A result is the rows."""

import csv
import tempfile
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from timing import BESIDE, is_chosen, measure, print_beside, print_head

from workbench.data.reading import read_table

CASES = [
    ("csv", "mixed", 150, 5),
    ("csv", "labels", 1000, 20),
    ("csv", "labels", 10_000, 5),
    ("csv", "mixed", 10_000, 20),
    ("csv", "decimals", 100_000, 20),
    ("csv", "small integers", 100_000, 20),
    ("csv", "labels", 100_000, 20),
    ("csv", "mixed", 100_000, 20),
    ("csv", "mixed, from Excel", 100_000, 20),
    ("csv", "mixed, quoted", 150, 5),
    ("csv", "mixed, quoted", 100_000, 20),
    ("csv", "gaps, as NA", 1000, 12),
    ("csv", "gaps, as NA", 100_000, 20),
    ("csv", "own labels", 150, 20),
    ("csv", "own labels", 10_000, 20),
    ("csv", "own labels", 100_000, 20),
    ("csv", "own labels", 2000, 300),
    ("csv", "gappy labels, as NA", 1000, 12),
    ("csv", "gappy labels, as NA", 150, 1000),
    ("csv", "accents", 150, 5),
    ("csv", "accents", 100_000, 20),
    ("csv", "amounts", 100_000, 5),
    ("csv", "records", 150, 14),
    ("csv", "records", 1500, 14),
    ("csv", "records", 100_000, 14),
    ("csv", "identifiers", 250, 50),
    ("csv", "decimals", 200, 1000),
    ("csv", "mixed", 5000, 1000),
    ("csv", "mixed", 1_000_000, 20),
    ("xlsx", "mixed", 150, 5),
    ("xlsx", "labels", 150, 5),
    ("xlsx", "records", 150, 14),
    ("xlsx", "mixed", 1000, 12),
    ("xlsx", "mixed", 20_000, 20),
    ("xlsx", "decimals", 200, 1000),
]
GOALS = {"csv": (0.4, 1), "xlsx": (4, 8)}
MANNERS = {
    "from Excel": {"encoding": "utf-8-sig", "lineterminator": "\r\n"},
    "quoted": {"quoting": csv.QUOTE_NONNUMERIC},
    "as NA": {"na_rep": "NA"},
}
SLOW_TO_TYPE = ("records", "identifiers")
PEERS = {"csv": pd.read_csv, "xlsx": partial(pd.read_excel, engine="openpyxl")}


def make_frame(content: str, rows: int, columns: int) -> pd.DataFrame:
    rng = np.random.default_rng(0)
    makers = {
        "decimals": lambda: rng.normal(size=rows).round(6),
        "small integers": lambda: rng.integers(0, 10, rows),
        "labels": lambda: rng.choice(["North", "South", "East", "West", "Central"], rows),
        "gaps": lambda: np.where(rng.random(rows) < 0.1, np.nan, rng.gamma(2, 50, rows).round(2)),
        "dates": lambda: np.datetime64("2020-01-01") + rng.integers(0, 1500, rows),
    }
    chosen = list(makers.values())

    def words(count: int) -> list[str]:
        return ["".join(rng.choice(list("bcdefghik"), rng.integers(3, 12))) for _ in range(count)]

    makers["own labels"] = lambda: rng.choice(words(rng.integers(2, 11)), rows)
    makers["gappy labels"] = lambda: np.where(rng.random(rows) < 0.1, None, makers["own labels"]())
    makers["accents"] = lambda: rng.choice(["Zürich", "Genève", "Bern", "Neuchâtel"], rows)
    makers["amounts"] = lambda: [f"${amount:,.2f}" for amount in rng.gamma(2, 900, rows)]
    makers["identifiers"] = lambda: [f"{n}-{word}" for n, word in enumerate(words(rows))]
    if content == "records":
        chosen[-1] = lambda: pd.DatetimeIndex(makers["dates"]()).strftime("%m/%d/%Y")
        chosen = [makers["identifiers"], *chosen, *[makers["own labels"], makers["gaps"]] * 4]
    elif not content.startswith("mixed"):
        chosen = [makers[content.partition(",")[0]]]
    return pd.DataFrame({f"column {i}": chosen[i % len(chosen)]() for i in range(columns)})


def compare(job: str, path: Path, frame: pd.DataFrame) -> None:
    suffix = path.suffix[1:]
    manner = MANNERS.get(job.rpartition(", ")[2], {})
    (frame.to_csv if suffix == "csv" else frame.to_excel)(path, index=False, **manner)
    ours = measure(lambda: f"{len(read_table(path).frame):,}")
    has_peer = suffix == "csv" or find_spec("openpyxl")
    theirs = measure(lambda: f"{len(PEERS[suffix](path)):,}") if has_peer else None
    print_beside(job, "pandas", GOALS[suffix], ours, theirs)
    if suffix == "csv" and job.endswith(SLOW_TO_TYPE):
        typed = read_table(path).frame
        kinds = dict.fromkeys(typed.select_dtypes("category"), "category")
        same = partial(pd.read_csv, path, dtype=kinds, parse_dates=list(typed.select_dtypes("M8")))
        print_beside(
            job, "pandas, typing", GOALS[suffix], ours, measure(lambda: f"{len(same()):,}")
        )


def main() -> None:
    print_head(BESIDE)
    with tempfile.TemporaryDirectory() as folder:
        for suffix, content, rows, columns in CASES:
            if is_chosen(job := f"Read {suffix}, {rows:,} × {columns:,}, {content}"):
                compare(job, Path(folder) / f"table.{suffix}", make_frame(content, rows, columns))


if __name__ == "__main__":
    main()
