"""How much each class counts in learning, and what each kind of mistake costs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from workbench.core.errors import InputError
from workbench.core.options import Option
from workbench.core.wording import listed, quoted
from workbench.data.labels import respelt
from workbench.data.schema import Target, label_text

ClassWeights = Mapping[Any, float]
Costs = Mapping[tuple[Any, Any], float] | ArrayLike
"""By (actual, answered) class, or a matrix with a row for each actual class."""

_LEAST = 1e-6
_MOST = 1e9
_MOST_NAMED = 2
_AMOUNT = Option("", "", float)


@dataclass(frozen=True)
class Stakes:
    """By the classes' names. Whatever is not listed is 1, and right answers cost nothing."""

    class_weights: Mapping[str, float] = field(default_factory=dict)
    costs: Mapping[tuple[str, str], float] = field(default_factory=dict)

    @classmethod
    def of(
        cls, target: Target, class_weights: ClassWeights | None = None, costs: Costs | None = None
    ) -> Stakes:
        """Raises `InputError`, naming the class or the amount that cannot be."""
        if not target.classes and (class_weights or costs is not None):
            raise InputError(f"{quoted(target.name)} is a number, so it has no classes to weigh.")
        stakes = cls(
            _checked_weights(target, class_weights or {}),
            {} if costs is None else _checked_costs(target, costs),
        )
        matrix = stakes.matrix_for(target)
        for label in () if matrix is None else np.flatnonzero(matrix.sum(axis=1) == 0):
            raise InputError(
                f"Every mistake about {quoted(target.class_names[label])} costs nothing, so no "
                "tree would ever answer it. Give one of them a cost above zero."
            )
        return stakes

    def __bool__(self) -> bool:
        return bool(self.class_weights or self.costs)

    def weights_for(self, target: Target) -> NDArray[np.float64]:
        """Only their ratios matter, so the lightest class keeps the weight of its rows."""
        weights = np.array([self.class_weights.get(name, 1.0) for name in target.class_names])
        return np.asarray(weights / weights.min())

    def matrix_for(self, target: Target) -> NDArray[np.float64] | None:
        if not self.costs:
            return None
        place = {name: index for index, name in enumerate(target.class_names)}
        matrix = 1 - np.eye(len(place))
        for (actual, answered), cost in self.costs.items():
            matrix[place[actual], place[answered]] = cost
        return matrix

    @property
    def briefs(self) -> list[str]:
        """For a result's name."""
        weights = [f"{name} × {weight:g}" for name, weight in self.class_weights.items()]
        costs = [f"{cost:g}" for cost in self.costs.values()]
        priced = f"cost {'/'.join(costs)}" if len(costs) <= _MOST_NAMED else "costs"
        weighed = weights if len(weights) <= _MOST_NAMED else ["class weights"]
        return [*weighed, *[priced] * bool(costs)]

    def __str__(self) -> str:
        weights = [f"{quoted(name)} weighs {each:g}" for name, each in self.class_weights.items()]
        costs = [
            f"answering {quoted(answered)} for {quoted(actual)} costs {cost:g}"
            for (actual, answered), cost in self.costs.items()
        ]
        return listed([*weights, *costs], 12)


def amount_from(text: str) -> Any:
    """A weight or cost as typed. What is no number stays text, for `Stakes.of` to name."""
    return _AMOUNT.parse(text) if text.strip() else text


def class_named(target: Target, label: object) -> str:
    """The class's own name, forgiving case and spaces."""
    (name,) = respelt([label_text(label)], target.class_names)
    if name not in target.class_names:
        known = listed([quoted(each) for each in target.class_names], 8)
        raise InputError(f"{quoted(target.name)} has no class {quoted(name)}; it has {known}.")
    return name


def _checked_weights(target: Target, given: ClassWeights) -> dict[str, float]:
    if not isinstance(given, Mapping):
        raise InputError('Give class weights by class, such as {"Yes": 5}, or use balance=True.')
    weights = {class_named(target, label): weight for label, weight in given.items()}
    for name, weight in weights.items():
        _check_amount(f"The weight of {quoted(name)}", weight, may_be_zero=False)
    return {name: float(weight) for name, weight in weights.items() if weight != 1}


def _checked_costs(target: Target, given: Costs) -> dict[tuple[str, str], float]:
    names = target.class_names
    if isinstance(given, Mapping) and all(isinstance(k, tuple) and len(k) == 2 for k in given):
        costs = {(class_named(target, a), class_named(target, b)): x for (a, b), x in given.items()}
    elif (matrix := np.array(given, object)).shape == (len(names), len(names)):
        costs = {(names[a], names[b]): cost for (a, b), cost in np.ndenumerate(matrix)}
    else:
        raise InputError(
            "Give costs by (actual, answered) class, or as a matrix with a row and a column for "
            f"each of the {len(names):,} classes."
        )
    for (actual, answered), cost in costs.items():
        subject = f"The cost of answering {quoted(answered)} for {quoted(actual)}"
        _check_amount(subject, cost, may_be_zero=True)
        if actual == answered and cost:
            raise InputError(f"{subject} must be 0, as that answer is right.")
    return {(a, b): float(cost) for (a, b), cost in costs.items() if a != b and cost != 1}


def _check_amount(subject: str, amount: Any, *, may_be_zero: bool) -> None:
    if not isinstance(amount, Real):
        raise InputError(f"{subject} must be a number, not {quoted(amount)}.")
    value = float(amount)
    if value < 0 or (value == 0 and not may_be_zero):
        floor = "cannot be negative" if may_be_zero else "must be above zero"
        raise InputError(f"{subject} {floor}; it is {value:g}.")
    if value and not _LEAST <= value <= _MOST:
        raise InputError(f"{subject} must be from {_LEAST:f} to {_MOST:,.0f}; it is {value:g}.")
