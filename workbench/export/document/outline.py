"""The sections of a report, in their order: the verdict first, and the details after it."""

import math
from collections.abc import Sequence
from datetime import date

from workbench.core.progress import Progress
from workbench.core.wording import counted, distinct_names, listed
from workbench.drawing.panel import Panel
from workbench.evaluation.comparison import Comparison
from workbench.evaluation.verdict import verdict
from workbench.export.document.about_data import data_of_comparison, data_of_model
from workbench.export.document.about_models import settings, structure
from workbench.export.document.about_scores import by_class, glossary, scores_section
from workbench.export.document.blocks import Blocks, Document, Role, Text, bullets, short_name
from workbench.trees.model import Model


def of_comparison(comparison: Comparison, progress: Progress) -> Document:
    models = [result.model for result in comparison.results if result.model]
    return _document(models, _comparison_sections(comparison, progress))


def of_models(models: Sequence[Model], progress: Progress) -> Document:
    return _document(models, _model_sections(models, progress))


def _document(models: Sequence[Model], sections: Blocks) -> Document:
    targets = dict.fromkeys(short_name(x).rstrip("?") for each in models for x in each.per_target)
    sources = dict.fromkeys(short_name(each.source_name) for each in models if each.source_name)
    title = f"What predicts {listed(list(targets), 3)}?"
    today = date.today()
    parts = [listed(list(sources), 3), counted(len(models), "model"), f"{today.day} {today:%B %Y}"]
    subtitle = " · ".join(filter(None, parts))
    return Document(title, [Text(Role.TITLE, title), Text(Role.SUBTITLE, subtitle), *sections])


def _comparison_sections(comparison: Comparison, progress: Progress) -> Blocks:
    progress.report(0, "Describing the scores")
    if text := verdict(comparison):
        yield Text(Role.VERDICT, text)
    yield from scores_section(comparison)
    yield Text(Role.SECTION, "The data")
    yield from data_of_comparison(comparison, progress)
    # Readers stop early, so the best come first.
    best_first = sorted(comparison.grown, key=lambda x: x.scores.loss if x.scores else math.inf)
    for done, result in enumerate(best_first):
        progress.report(done / len(comparison.grown), f"Describing {result.name}")
        panel = Panel.of(result, comparison)
        yield Text(Role.SECTION, result.name)
        yield from structure(panel, progress)
        if result.scores:
            yield from by_class(result.scores)
        yield from settings(panel.model)
    yield from glossary(comparison)


def _model_sections(models: Sequence[Model], progress: Progress) -> Blocks:
    yield Text(Role.BODY, "Nothing here was tested: every figure is from the training rows.")
    shared = [notice for notice in models[0].notices if all(notice in x.notices for x in models)]
    data = [list(data_of_model(model, shared)) for model in models]
    is_same_data = all(each == data[0] for each in data)
    if is_same_data:
        yield Text(Role.SECTION, "The data")
        yield from data[0]
    names = distinct_names([model.learner for model in models])
    for done, (model, name) in enumerate(zip(models, names, strict=True)):
        progress.report(done / len(models), f"Describing {name}")
        yield Text(Role.SECTION, name)
        yield from bullets(notice for notice in model.notices if notice not in shared)
        yield from structure(Panel(model, name), progress)
        yield from settings(model)
        if not is_same_data:
            yield Text(Role.HEADING, "Its data")
            yield from data[done]
