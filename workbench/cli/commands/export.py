"""Saving a saved model as a picture, as code or as a report."""

from argparse import Namespace

from workbench.cli.arguments import given_for, options_from
from workbench.cli.output import print_json, say, terminal_progress
from workbench.data.reading import read_table
from workbench.drawing.picture import PictureOptions
from workbench.export.models import export
from workbench.export.saved.models import load_model


def run(chosen: Namespace) -> None:

    options_from(chosen, PictureOptions)  # Refuses bad flags before the model loads.
    with terminal_progress() as progress:
        export(
            load_model(chosen.model, progress=progress),
            chosen.out,
            data=chosen.data and read_table(chosen.data, progress=progress),
            report=chosen.report,
            table=chosen.table,
            progress=progress,
            **given_for(chosen, PictureOptions),
        )
    if chosen.json:
        print_json({"saved": str(chosen.out)})
    else:
        say(f"Saved {chosen.out}.")
