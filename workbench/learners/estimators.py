"""Any learner as a scikit-learn estimator."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_array,
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from workbench.core.errors import InputError
from workbench.core.wording import counted
from workbench.data.schema import Goal, Task
from workbench.learners.base import Learner
from workbench.learners.cart import CART

_NESTING = "__"


class _Estimator(BaseEstimator):  # type: ignore[misc]
    def __init__(self, learner: Learner | None = None) -> None:
        self.learner = learner

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params: dict[str, Any] = super().get_params(deep=False)
        if deep and isinstance(self.learner, Learner | None):
            params |= _nested("learner", _params_of(self._learner()))
        return params

    def set_params(self, **params: Any) -> Self:
        """Learners are frozen, so a nested parameter puts a changed copy in the learner's place."""
        options, others = _taken_from("learner", params)
        super().set_params(**others)
        if options:
            self.learner = _with_params(self._learner(), options)
        return self

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        check_is_fitted(self)
        shares = self.model_.importances
        return np.array([shares.get(each.name, 0.0) for each in self.model_.predictors])

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "model_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _learner(self) -> Learner:
        if not isinstance(self.learner, Learner | None):
            raise InputError(f"The learner must be one such as wb.C45(), not {self.learner!r}.")
        return self.learner or CART()

    def _fit(self, frame: pd.DataFrame, answers: Any, name: str, weights: Any, task: Task) -> None:
        learner = self._learner()
        predictors = list(frame.columns)
        if reason := learner.cannot_predict(Goal(name, task)):
            raise InputError(reason)
        check_consistent_length(frame, answers, weights)
        target = _unused(name, frame)
        weight = None
        frame[target] = answers
        if weights is not None:
            weight = _unused("sample_weight", frame)
            frame[weight] = weights
        self.model_ = learner.fit(frame, target, task=task, weight=weight, predictors=predictors)

    def _frame(self, X: Any, *, reset: bool) -> pd.DataFrame:
        """Under the model's column names. A DataFrame keeps its kinds, as an array could not."""
        if not reset:
            check_is_fitted(self)
        if isinstance(X, list | tuple):
            X = np.array(X, object)  # Beside words, numpy would turn numbers into words too.
        if not isinstance(X, pd.DataFrame):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self, input_name="X")
        validate_data(self, X, reset=reset, skip_check_array=True)
        names = getattr(self, "feature_names_in_", [f"x{index}" for index in range(X.shape[1])])
        return pd.DataFrame(X).set_axis(list(names), axis="columns").reset_index(drop=True)


class TreeClassifier(ClassifierMixin, _Estimator):  # type: ignore[misc]
    """Predicts classes with `learner`, CART by default, from every column that it is given."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame = self._frame(X, reset=True)
        labels = _checked_target(y, None)
        check_classification_targets(labels)
        classes, codes = np.unique(labels, return_inverse=True)
        weights = _checked_weights(sample_weight, labels)
        if len(np.unique(codes if weights is None else codes[weights > 0])) < 2:
            raise InputError("The rows have only one class, so there is nothing to predict.")
        answers = pd.Categorical.from_codes(codes, pd.Index(classes))
        self._fit(frame, answers, _name_of(y), weights, Task.CLASSIFY)
        self.classes_: NDArray[Any] = classes
        return self

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        frame = self._frame(X, reset=False)
        return np.asarray(self.model_.predict_proba(frame))

    def predict(self, X: Any) -> NDArray[Any]:
        """By the learner's threshold, if it has one."""
        probabilities = self.predict_proba(X)
        return self.classes_[self.model_.policy.choose(probabilities)]


class TreeRegressor(RegressorMixin, _Estimator):  # type: ignore[misc]
    """Predicts a number with `learner`, CART by default, from every column that it is given."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        frame = self._frame(X, reset=True)
        numbers = _checked_target(y, np.float64)
        if len(numbers) == 1:
            raise InputError("A tree cannot learn from 1 sample.")
        weights = _checked_weights(sample_weight, numbers)
        self._fit(frame, numbers, _name_of(y), weights, Task.REGRESS)
        return self

    def predict(self, X: Any) -> NDArray[np.float64]:
        frame = self._frame(X, reset=False)
        return self.model_.predict(frame)


def _checked_target(y: Any, dtype: type | None) -> NDArray[Any]:
    column = column_or_1d(y, warn=True)
    if n_gaps := int(pd.isna(column).sum()):
        raise InputError(f"Input y contains NaN in {counted(n_gaps, 'row')}; leave such rows out.")
    return np.asarray(check_array(column, dtype=dtype, ensure_2d=False, input_name="y"))


def _checked_weights(sample_weight: Any, answers: NDArray[Any]) -> NDArray[np.float64] | None:
    if sample_weight is None:
        return None
    weights = check_array(
        sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight"
    )
    if weights.shape != answers.shape:
        raise InputError(f"sample_weight has shape {weights.shape}, but y has {answers.shape}.")
    if (weights < 0).any() or not weights.any():
        raise InputError("No sample_weight may be negative, and not all may be zero.")
    return np.asarray(weights)


def _name_of(y: Any) -> str:
    return y.name if isinstance(y, pd.Series) and isinstance(y.name, str) else "y"


def _unused(name: str, frame: pd.DataFrame) -> str:
    while name in frame:
        name += "_"
    return name


def _params_of(learner: Learner) -> dict[str, Any]:
    params = {spec.name: getattr(learner, spec.name) for spec in fields(learner) if spec.init}
    if base := _base_of(learner):
        params |= _nested("base", _params_of(base))
    return params


def _with_params(learner: Learner, params: Mapping[str, Any]) -> Learner:
    of_base, own = _taken_from("base", params)
    learner = learner.with_options(**own)
    if not of_base:
        return learner
    if not (base := _base_of(learner)):
        raise InputError(f"This {learner.name} was given no base learner to set options of.")
    return learner.with_options(base=_with_params(base, of_base))


def _base_of(learner: Learner) -> Learner | None:
    """The one that it was given to repeat or to tune."""
    return getattr(learner, "base", None)


def _nested(owner: str, params: Mapping[str, Any]) -> dict[str, Any]:
    return {owner + _NESTING + name: value for name, value in params.items()}


def _taken_from(owner: str, params: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """The parameters that are nested in `owner`, by their own names, and the rest."""
    prefix = owner + _NESTING
    inner = {name.removeprefix(prefix): x for name, x in params.items() if name.startswith(prefix)}
    return inner, {name: x for name, x in params.items() if not name.startswith(prefix)}
