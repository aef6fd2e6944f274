"""Growing one model, and saving it."""

from argparse import Namespace
from contextlib import closing

from workbench.cli.arguments import given_for
from workbench.cli.output import print_json, say, terminal_progress
from workbench.cli.tables import dataset_from, read
from workbench.core.wording import counted, listed, quoted
from workbench.export.files import check_export_path
from workbench.export.saved.models import MODEL_SUFFIX, save_model
from workbench.learners.base import Learner
from workbench.learners.catalogue import by_command


def run(chosen: Namespace) -> None:
    from workbench.evaluation.search import Tuned
    from workbench.state.compiler import Compiler
    from workbench.state.warmup import load_first_ready

    learner = _learner(chosen)
    check_export_path(chosen.out, [MODEL_SUFFIX], [chosen.file])
    with terminal_progress() as progress:
        chosen.task = chosen.task or learner.implied_task
        dataset = dataset_from(table := read(chosen, progress), chosen, progress)
        learner.require_able(dataset)
        with closing(Compiler([learner.command])) as compiler:
            load_first_ready(compiler, [learner], progress)
        if chosen.tune:
            learner = Tuned(
                learner.undecided, threshold=learner.threshold, positive=learner.positive
            )
        progress.report(0, f"Growing {learner.origin.name}")
        model = learner.fit_rows(dataset, dataset.all_rows, progress)
        save_model(model, chosen.out, progress=progress)
    notices = list(map(str, (*table.notices, *model.notices)))
    if chosen.json:
        facts = {
            "learner": model.learner,
            "settings": model.settings,
            "targets": [*model.per_target],
        }
        sizes = {"rows": dataset.n_rows, "trees": len(model.trees), "leaves": model.n_leaves}
        print_json({**facts, **sizes, "notices": notices, "saved": str(chosen.out)})
        return
    for notice in notices:
        say(notice)
    targets = listed([*map(quoted, model.per_target)])
    rows = counted(dataset.n_rows, "row")
    say(f"{model.learner} learnt {targets} from {rows}: {model.size_words}. Saved {chosen.out}.")


def _learner(chosen: Namespace) -> Learner:
    kind = by_command(chosen.learner)
    given = given_for(chosen, kind)
    parts = {"base": by_command(chosen.base)()} if getattr(chosen, "base", None) else {}
    voters = [by_command(command)() for command in getattr(chosen, "voter", ())]
    learner = kind().with_options(**given, **parts, **({"voters": voters} if voters else {}))
    learner.require_effect(set(given) - {"seed"})
    return learner
