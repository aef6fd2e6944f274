"""Comparing learners on a table. What is slow to load waits until the flags are checked."""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.cli.arguments import given_for, options_from
from workbench.cli.output import print_json, print_table, say, terminal_progress
from workbench.cli.tables import dataset_from, question_from, read, warnings_about
from workbench.core.errors import InputError
from workbench.core.progress import Progress
from workbench.core.wording import counted, listed, quoted
from workbench.data.schema import Task
from workbench.data.table import Table
from workbench.drawing.picture import PictureOptions
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.options import PruningOptions

if TYPE_CHECKING:
    from workbench.evaluation.comparison import Comparison
    from workbench.evaluation.scores import Scores
    from workbench.learners.base import Learner


def run(chosen: Namespace) -> None:
    from workbench.evaluation.verdict import verdict

    picture = options_from(chosen, PictureOptions).implied(has_test=False)
    testing = PlanOptions.implied(**given_for(chosen, PlanOptions))
    if chosen.image or chosen.save_report:
        from workbench.export.files import check_export_path
        from workbench.export.formats import FORMATS, REPORT_FORMATS

        for path, formats in ((chosen.image, FORMATS), (chosen.save_report, REPORT_FORMATS)):
            if path:
                check_export_path(
                    path, formats, [chosen.file, *map(Path, filter(None, [testing.test]))]
                )
    with terminal_progress() as progress:
        comparison = _run_comparison(read(chosen, progress), chosen, testing, progress)
    if not comparison.grown:
        raise InputError(str(comparison.results[-1].refusal))
    table = comparison.dataset.table
    conclusion = verdict(comparison)
    names = list(comparison.baseline.per_target)
    warnings = warnings_about(table, question_from(table, chosen, names))
    notices = [*map(str, (*table.notices, *table.recipe, *comparison.baseline.notices, *warnings))]
    if not chosen.json:
        _print_comparison(comparison, notices, conclusion, has_reports=chosen.report)
    saved = [_save_picture(comparison, conclusion, picture, chosen)] if chosen.image else []
    if chosen.save_report:
        from workbench.export.document.save import save_report

        with terminal_progress() as progress:
            warning = save_report(comparison, chosen.save_report, progress)
        saved.append(f"Saved {chosen.save_report}. {warning or ''}".strip())
    if chosen.json:
        notices += [*_remarks(comparison), *saved]
        print_json(_as_data(comparison) | {"verdict": conclusion, "notices": notices})
    else:
        for line in saved:
            say(line)


def _print_comparison(
    comparison: Comparison, notices: Sequence[str], conclusion: str, *, has_reports: bool
) -> None:
    from workbench.evaluation.measures import results_table
    from workbench.export.text_report import text_report

    dataset = comparison.dataset
    scores = results_table(comparison)
    sizes = f"{counted(len(dataset.predictors), 'column')} and {counted(dataset.n_rows, 'row')}"
    targets = listed([*map(quoted, comparison.baseline.per_target)])
    say(f"Predicting {targets} from {sizes} of {dataset.table.name}, by {comparison.plan}.")
    for line in (*notices, ""):
        say(line)
    for result in comparison.grown * has_reports:
        print(text_report(result, comparison))
    print_table(
        [label for label, _ in scores.headings], scores.rows, range(1, len(scores.headings))
    )
    for line in ("", *_remarks(comparison), conclusion):
        say(line)


def _as_data(comparison: Comparison) -> dict[str, object]:
    from workbench.evaluation.measures import measures_for

    def measured(scores: Scores) -> dict[str, dict[str, float]]:
        return {
            name: {each.name: getattr(own, each.name) for each in measures_for(own.lead)}
            for name, own in scores.per_target.items()
        }

    results = [
        {
            "name": r.name,
            "settings": r.model.settings,
            "leaves": r.model.n_leaves,
            "scores": measured(r.scores),
        }
        for r in comparison.results
        if r.model and r.scores
    ]
    facts = {"rows": comparison.dataset.n_rows, "test": str(comparison.plan)}
    return {**facts, "results": results, "baseline": measured(comparison.baseline)}


def _learners(chosen: Namespace, task: Task, seed: int) -> list[Learner]:
    from workbench.learners.catalogue import CLASSICS, ENSEMBLES, LEARNERS

    pruning = given_for(chosen, PruningOptions)
    kinds = [kind for kind in LEARNERS if kind in CLASSICS or kind.command in chosen.others]
    learners = [kind().with_options(**pruning) for kind in kinds]
    for name in pruning:
        max(learners, key=lambda each: each.applies(name)).require_effect([name])
    ensembles = (kind(seed=seed) for kind in ENSEMBLES if kind.command in chosen.others)
    return [*learners, *(each.suited_to(task) for each in ensembles)]


def _run_comparison(
    table: Table, chosen: Namespace, testing: PlanOptions, progress: Progress
) -> Comparison:
    from workbench.evaluation.comparison import compare, name_for
    from workbench.evaluation.planning import make_plan
    from workbench.evaluation.search import Tuned
    from workbench.state.compiler import Compiler
    from workbench.state.warmup import load_first_ready

    dataset = dataset_from(table, chosen, progress)
    plan = make_plan(dataset, testing, progress)
    decision = {"threshold": chosen.threshold, "positive": chosen.positive}
    learners = {
        name_for(each): each
        for base in _learners(chosen, dataset.target.task, testing.seed)
        for each in [(Tuned(base) if chosen.tune else base).with_options(**decision)]
    }
    commands = [each.origin.command for each in learners.values()]
    with closing(Compiler(commands)) as compiler:
        *_, finished = compare(learners, plan, progress, partial(load_first_ready, compiler))
    return finished


def _remarks(comparison: Comparison) -> list[str]:
    from workbench.evaluation.remarks import about_results
    from workbench.trees.words import why_single_leaf

    remarks = [
        r.refusal + " Add --bands 3 to cut it into classes." * (not comparison.dataset.others)
        for r in comparison.results
        if r.refusal
    ]
    reasons = {r.name: why_single_leaf(r.model) for r in comparison.results if r.model}
    remarks += [
        f"{r.name} chose {listed(r.model.changes) or 'its defaults'}."
        for r in comparison.results
        if r.model and r.learner.origin is not r.learner
    ]
    remarks += about_results(comparison)
    return remarks + [f"{name}: {reason}" for name, reason in reasons.items() if reason]


def _save_picture(
    comparison: Comparison, conclusion: str, options: PictureOptions, chosen: Namespace
) -> str:
    from workbench.drawing.panel import Panel
    from workbench.export.panels import save_panels

    panels = [
        Panel.of(result, comparison)
        for result in comparison.trees
        if chosen.tree in (None, result.learner.origin.command)
    ]
    if not panels:
        for result in comparison.results:
            if result.refusal and result.learner.origin.command == chosen.tree:
                raise InputError(result.refusal)
        commands = listed([result.learner.origin.command for result in comparison.trees])
        raise InputError(f"There is no tree {quoted(chosen.tree)}; there are {commands}.")
    warning = save_panels(
        panels, options, "" if chosen.tree else conclusion, chosen.image, Progress()
    )
    return f"Saved {chosen.image}. {warning or ''}".strip()
