"""Scoring a file with a saved model."""

from argparse import Namespace

from workbench.cli.output import print_json, say, terminal_progress
from workbench.cli.tables import reading_from
from workbench.export.saved.models import load_model
from workbench.export.scored import score_file


def run(chosen: Namespace) -> None:

    with terminal_progress() as progress:
        summary = score_file(
            load_model(chosen.model, progress=progress),
            chosen.file,
            chosen.out,
            columns=dict(chosen.column),
            unknown=chosen.unknown,
            progress=progress,
            **reading_from(chosen).arguments(),
        )
    if chosen.json:
        print_json(summary.as_dict() | {"saved": str(chosen.out)})
        return
    for line in summary.lines:
        say(line)
