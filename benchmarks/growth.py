"""By how much each feature's time and peak memory grow with ten times the rows.

From 10,000 rows, or with the word `million` from 100,000. Other words choose features.
"""

import sys

from features import run_all, warm_up
from shapes import mixed
from timing import print_head, print_row

SIZES = (100_000, 1_000_000) if "million" in sys.argv else (10_000, 100_000)
_LEAST_MEGABYTES = 1.0  # Less is lost in the allocator's own habits.


def is_chosen(name: str) -> bool:
    return all(word in name for word in sys.argv[1:] if word != "million")


def main() -> None:
    warm_up()
    small, large = (run_all(mixed(rows), is_chosen) for rows in SIZES)
    print_head(["Feature", "Seconds", "Time grows", "Peak MB", "Memory grows"])
    for name, after in large.items():
        if after and (before := small[name]):
            peaks = [max(run.megabytes or 0, _LEAST_MEGABYTES) for run in (before, after)]
            time = f"{after.seconds:.2g}", f"{after.seconds / before.seconds:.1f}×"
            print_row(name, *time, f"{peaks[1]:.0f}", f"{peaks[1] / peaks[0]:.1f}×")


if __name__ == "__main__":
    main()
