"""How much worse a model does when one column is shuffled among rows that it has not seen."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, Rows
from workbench.data.kernels.layout import Columns
from workbench.data.table import Table
from workbench.evaluation.comparison import Result
from workbench.evaluation.scoring import score_answers
from workbench.trees.evidence import Evidence
from workbench.trees.model import Model

SHUFFLES, MOST_COLUMNS, _ENOUGH_ROWS = 5, 20, 2_000


@dataclass(frozen=True, eq=False)
class Permutations:
    names: Sequence[str]
    rises: Floats
    """(column, shuffle): by how much the loss rose."""
    n_rows: int

    @classmethod
    def of(cls, result: Result, judge: Dataset, progress: Progress) -> Permutations:
        """For the columns that lead by impurity, by the measure that leads for `judge`."""
        assert result.model
        names = list(result.model.importances)[:MOST_COLUMNS]
        parts = []
        sizes = []
        for model, dataset, tested in _held_out(result, progress):
            rows = np.sort(np.random.default_rng(0).permutation(tested)[:_ENOUGH_ROWS])

            def loss(
                answers: Floats, model: Model = model, dataset: Dataset = dataset, rows: Rows = rows
            ) -> float:
                wide = np.pad(
                    answers, ((0, 0), (0, max(len(dataset.target.classes) - answers.shape[1], 0)))
                )
                return score_answers(wide, model.policy, dataset, rows, judge).loss

            parts.append(_rises(model, dataset.columns, rows, names, loss, progress))
            sizes.append(len(rows) * bool(np.isfinite(parts[-1]).all()))
            if sum(sizes) >= _ENOUGH_ROWS:
                break
        rises = np.tensordot(sizes, np.nan_to_num(parts), 1) / max(sum(sizes), 1)
        return cls(names, rises, sum(sizes))

    def as_frame(self) -> pd.DataFrame:
        figures = {"rise": self.rises.mean(axis=1), "spread": self.rises.std(axis=1, ddof=1)}
        return pd.DataFrame(figures, pd.Index(self.names)).sort_values("rise", ascending=False)


def permutation_importance(model: Model, data: Table | pd.DataFrame) -> pd.DataFrame:
    """The rise in error rate or RMSE for each used column. Give it rows that it has not seen."""
    evidence = Evidence.of(model, data)
    names = list(model.importances)
    classes, numbers, _ = evidence.targets

    def loss(answers: Floats) -> float:
        if model.classes:
            return float(np.mean(model.policy.choose(answers) != classes))
        return float(np.sqrt(np.mean((answers[:, 0] - numbers) ** 2)))

    rows = np.arange(len(classes), dtype=np.uint32)
    return Permutations(
        names, _rises(model, evidence.columns, rows, names, loss, Progress()), len(rows)
    ).as_frame()


def _held_out(result: Result, progress: Progress) -> Iterator[tuple[Model, Dataset, Rows]]:
    """The test's models are not kept, so they are grown again, as many as are asked for."""
    assert result.model and result.scores
    plan = result.scores.plan
    if plan.has_test_set:
        yield result.model, plan.tested, plan.rows
        return
    plan = plan.resampled
    for trial in range(plan.n_trials):
        progress.report(trial / plan.n_trials, "Shuffling each column among held-out rows")
        rows = plan.training_rows(trial)
        dataset = plan.dataset.refitted(rows, progress)
        yield (
            result.learner.fit_rows(dataset, rows, progress),
            dataset,
            plan.rows[plan.trials == trial],
        )


def _rises(
    model: Model,
    columns: Columns,
    rows: Rows,
    names: Sequence[str],
    loss: Callable[[Floats], float],
    progress: Progress,
) -> Floats:
    places = {each.name: place for place, each in enumerate(model.predictors)}
    before = loss(model.answers_for(columns, rows, progress))
    lots = np.random.default_rng(0)
    copies = columns._replace(codes=columns.codes.take(np.tile(rows, SHUFFLES), axis=1))
    everyone = np.arange(len(rows) * SHUFFLES, dtype=np.uint32)
    rises = np.empty((len(names), SHUFFLES))
    for line, name in enumerate(names):
        codes = copies.codes[places[name]]
        own = codes.copy()
        codes[:] = lots.permuted(own.reshape(SHUFFLES, -1), axis=1).ravel()
        answers = np.split(model.answers_for(copies, everyone, progress), SHUFFLES)
        rises[line] = [loss(each) - before for each in answers]
        codes[:] = own
    return rises
