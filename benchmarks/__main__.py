"""Every benchmark, each in a process of its own: python benchmarks [part [word ...]]

With no part, it runs the table beside the peers; with `all`, every part. Words choose among a
part's jobs or tables. The parts that open a window need a display, or xvfb-run.
"""

import subprocess
import sys
from pathlib import Path

BESIDE_PEERS = ["learners", "ensembles", "reading"]
PARTS = [*BESIDE_PEERS, "features", "growth", "commands", "window", "canvas", "pruning", "verdict"]


def main(first: str = "", *words: str) -> int:
    parts = {"": BESIDE_PEERS, "all": PARTS}.get(first, [first])
    if parts[0] not in PARTS:
        sys.exit(f"{__doc__}\nThe parts are {', '.join(PARTS)}.")
    statuses = []
    for part in parts:
        print(f"\n## {part.capitalize()}\n", flush=True)
        script = Path(__file__).with_name(f"{part}.py")
        statuses.append(subprocess.run([sys.executable, script, *words]).returncode)
    return any(statuses)


sys.exit(main(*sys.argv[1:]))
