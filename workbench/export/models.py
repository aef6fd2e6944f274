"""Exporting models from Python."""

import warnings
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from workbench.core.errors import InputError
from workbench.core.wording import distinct_names, listed, quoted
from workbench.drawing.figure import Figure, Panel
from workbench.drawing.picture import PictureOptions
from workbench.export.images import check_image_path, missing_glyphs_warning, save_image
from workbench.trees.model import Model


def export(models: Model | Sequence[Model], path: str | PathLike[str], **options: Any) -> Path:
    """Save one model's tree, or several side by side, in the format that `path` ends in."""
    chosen = list(models) if isinstance(models, Sequence) else [models]
    if not chosen or not all(isinstance(model, Model) for model in chosen):
        raise InputError("Export needs a fitted model, or a list of them.")
    if len({model.target for model in chosen}) > 1:
        raise InputError(
            "Trees in one picture must predict the same target, with the same classes."
        )
    if unknown := sorted(set(options) - set(PictureOptions.options())):
        known = listed(list(PictureOptions.options()))
        raise InputError(f"There is no picture option {quoted(unknown[0])}; there are {known}.")
    picture, destination = PictureOptions(**options), Path(path).expanduser()
    check_image_path(destination)
    names = distinct_names([model.learner for model in chosen])
    figure = Figure([Panel(*pair) for pair in zip(chosen, names, strict=True)], picture)
    save_image(figure, destination, picture.dpi)
    if warning := missing_glyphs_warning(figure):
        warnings.warn(warning, stacklevel=3)
    return destination
