"""How each tree of an ensemble answers one row."""

from collections import Counter
from dataclasses import dataclass
from itertools import cycle

import numpy as np

from workbench.core.arrays import Floats
from workbench.core.wording import listed, percent, quoted, rounded, shortened
from workbench.data.dataset import Dataset
from workbench.data.schema import label_text
from workbench.evaluation.comparison import Result
from workbench.trees.committee import Committee, Rule
from workbench.trees.members import Batch

_MOST_CLASSES = 3


@dataclass(frozen=True, eq=False)
class Votes:
    values: Floats
    """The row's, for each predictor."""
    each: list[str]
    words: str

    @classmethod
    def of(cls, result: Result, dataset: Dataset, row: int) -> Votes:
        model = result.model
        rows = np.array([row], np.uint32)
        assert model and model.committee and result.scores
        committee = model.committee
        batch = Batch(dataset.columns, rows)
        names = [shortened(name, 30) for name in model.target.class_names]
        if names and committee.rule is not Rule.SUM:
            each = [
                names[int(member.policy.choose(member.answers(batch))[0])]
                for member in committee.members
            ]
            counts = Counter(each).most_common()
            parts = [f"{count:,} for {quoted(name)}" for name, count in counts[:_MOST_CLASSES]]
            if rest := sum(count for _, count in counts[_MOST_CLASSES:]):
                parts.append(f"{rest:,} for others")
            tally = f"Trees: {listed(parts)}."
        else:
            each, tally = _numbers(committee, batch, names)
        (answer,) = model.answers_for(dataset.columns, rows)
        if names:
            choice = int(model.policy.choose(answer))
            said = f"{quoted(names[choice])} ({percent(answer[choice])})"
            actual = quoted(names[dataset.targets.classes[row]])
        else:
            said, actual = rounded(answer[0]), rounded(dataset.targets.numbers[row])
        words = f"The row is {actual}. Having trained on it, the ensemble answers {said}"
        held_out = result.scores.predictions_for(dataset, rows)
        if held_out is not None and not result.scores.plan.is_optimistic:
            unseen = quoted(label_text(held_out[0])) if names else rounded(held_out[0])
            words += f"; when it was held out, {unseen}"
        values = dataset.columns.values[
            np.arange(len(dataset.predictors)), dataset.columns.codes[:, row]
        ]
        return cls(values, each, f"{words}. {tally}".strip())


def _numbers(committee: Committee, batch: Batch, names: list[str]) -> tuple[list[str], str]:
    numbers = [member.answers(batch)[0, 0] for member in committee.members]
    scale = float(np.abs(numbers).max())
    if committee.rule is not Rule.SUM:
        return [rounded(x, beside=scale) for x in numbers], ""
    steps = ["+" * bool(x > 0) + rounded(x, beside=scale) for x in numbers]
    if len(names) > 2:
        return [f"{x} {name}" for x, name in zip(steps, cycle(names))], "Steps are in log-odds."
    unit = f", in log-odds of {quoted(names[1])}" if names else ""
    return steps, f"The steps start from {rounded(committee.start[0], beside=scale)}{unit}."
