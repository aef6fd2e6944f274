"""Tree Workbench: read a spreadsheet, grow decision trees, score them and draw them.

Names load on first use, so importing the package is quick and brings in no Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from workbench.core import display as _display

if TYPE_CHECKING:
    from workbench.core.errors import InputError as InputError
    from workbench.data.reading import read_table as read_table
    from workbench.data.table import Table as Table
    from workbench.evaluation.dependence import partial_dependence as partial_dependence
    from workbench.evaluation.ensemble_run import out_of_bag as out_of_bag
    from workbench.evaluation.importance import permutation_importance as permutation_importance
    from workbench.evaluation.mimic import explain_with_tree as explain_with_tree
    from workbench.evaluation.pruning_path import pruning_path as pruning_path
    from workbench.evaluation.scoring import evaluate as evaluate
    from workbench.evaluation.search import Tuned as Tuned
    from workbench.export.saved.models import load_model as load_model
    from workbench.export.saved.models import save_model as save_model
    from workbench.export.scored import score_file as score_file
    from workbench.export.tables import save_table as save_table
    from workbench.learners.c45 import C45 as C45
    from workbench.learners.cart import CART as CART
    from workbench.learners.chaid import CHAID as CHAID
    from workbench.learners.conditional import ConditionalTree as ConditionalTree
    from workbench.learners.decision_list import DecisionList as DecisionList
    from workbench.learners.ensembles.adaboost import AdaBoost as AdaBoost
    from workbench.learners.ensembles.bagging import Bagging as Bagging
    from workbench.learners.ensembles.boosting import GradientBoosting as GradientBoosting
    from workbench.learners.ensembles.forest import RandomForest as RandomForest
    from workbench.learners.ensembles.vote import Vote as Vote
    from workbench.learners.estimators import TreeClassifier as TreeClassifier
    from workbench.learners.estimators import TreeRegressor as TreeRegressor
    from workbench.learners.id3 import ID3 as ID3
    from workbench.learners.optimal import OptimalTree as OptimalTree
    from workbench.trees.model import DataWarning as DataWarning
    from workbench.trees.model import Model as Model

__version__ = "0.1.0"

_HOMES = {
    "AdaBoost": "learners.ensembles.adaboost",
    "Bagging": "learners.ensembles.bagging",
    "C45": "learners.c45",
    "CART": "learners.cart",
    "CHAID": "learners.chaid",
    "ConditionalTree": "learners.conditional",
    "DataWarning": "trees.model",
    "DecisionList": "learners.decision_list",
    "GradientBoosting": "learners.ensembles.boosting",
    "ID3": "learners.id3",
    "InputError": "core.errors",
    "Model": "trees.model",
    "OptimalTree": "learners.optimal",
    "RandomForest": "learners.ensembles.forest",
    "Table": "data.table",
    "TreeClassifier": "learners.estimators",
    "TreeRegressor": "learners.estimators",
    "Tuned": "evaluation.search",
    "Vote": "learners.ensembles.vote",
    "evaluate": "evaluation.scoring",
    "explain_with_tree": "evaluation.mimic",
    "load_model": "export.saved.models",
    "out_of_bag": "evaluation.ensemble_run",
    "partial_dependence": "evaluation.dependence",
    "permutation_importance": "evaluation.importance",
    "pruning_path": "evaluation.pruning_path",
    "read_table": "data.reading",
    "save_model": "export.saved.models",
    "save_table": "export.tables",
    "score_file": "export.scored",
}
_PACKAGES = {"export": "export", "steps": "data.steps"}
__all__ = sorted([*_HOMES, *_PACKAGES])


def __getattr__(name: str) -> Any:
    if name in _PACKAGES:
        return import_module(f"workbench.{_PACKAGES[name]}")
    if name not in _HOMES:
        raise AttributeError(f"module 'workbench' has no attribute {name!r}")
    return getattr(import_module(f"workbench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def _svg_of(model: Model) -> str | None:
    from workbench.export.notebook import svg_of

    return svg_of(model)


_display.svg_of = _svg_of
