"""The raw columns that a model goes by, and which columns of a file they are."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import numpy as np

from workbench.core.errors import InputError
from workbench.core.wording import listed, quoted
from workbench.data.columns import Kind
from workbench.data.matching import match_names
from workbench.data.recipe import Step
from workbench.data.schema import Predictor, Target
from workbench.data.steps import Compute, DateParts, EditLevels, Rename
from workbench.trees.model import Model

_MOST_NAMED = 8


@dataclass
class Input:
    kind: Kind | None
    """None if the model cannot tell."""
    labels: list[str] = field(default_factory=list)
    """Those that the model or its recipe has met."""


@dataclass(frozen=True, eq=False)
class Needs:
    inputs: dict[str, Input]
    """All that would be used: for splits, for their stand-ins, and for targets."""
    required: list[str]
    """Those of the splits themselves."""
    asked: list[int]
    """The predictors that the splits ask about."""
    sources: dict[str, list[str]]
    """The inputs that the recipe makes each predictor and target from."""

    @classmethod
    def of(cls, model: Model) -> Needs:
        asked, consulted = _columns_used(model)
        targets = [_as_column(each.target) for each in (model, *model.others)]
        inputs: dict[str, Input] = {}
        sources = {}
        read_by_steps = {name for step in model.recipe for name in step.reads}
        for column in (*(model.predictors[index] for index in consulted), *targets):
            sources[column.name], labels = _traced(column.name, model.recipe)
            for name in sources[column.name]:
                kind = model.source_kinds.get(name) if name in read_by_steps else column.kind
                inputs.setdefault(name, Input(kind)).labels += [*column.levels, *labels]
        required = (name for index in asked for name in sources[model.predictors[index].name])
        return cls(inputs, list(dict.fromkeys(required)), asked, sources)


def _columns_used(model: Model) -> tuple[list[int], list[int]]:
    """The predictors of the splits; and those together with any that may stand in for them."""
    if model.committee:
        asked = np.concatenate([member.asked for member in model.committee.members])
        return np.unique(asked).tolist(), list(range(len(model.predictors)))
    tree = model.tree
    consulted = np.unique(tree.arrays.tests["column"])
    return np.unique(tree.asked[tree.is_split]).tolist(), consulted.tolist()


def _as_column(target: Target) -> Predictor:
    is_numeric = all(type(label) in (int, float) for label in target.classes)
    kind = Kind.NUMERIC if is_numeric else Kind.NOMINAL
    return Predictor(target.name, kind, tuple(target.class_names))


def _traced(name: str, recipe: tuple[Step, ...]) -> tuple[list[str], list[str]]:
    """Back through the recipe: a column's raw columns, and the labels that steps rename."""
    names, labels = [name], []
    for step in reversed(recipe):
        if isinstance(step, EditLevels) and step.columns[0] in names:
            labels += [old for old, _ in step.names]
        names = list(dict.fromkeys(x for each in names for x in _made_from(each, step)))
    return names, labels


def _made_from(name: str, step: Step) -> Collection[str]:
    if isinstance(step, Rename | Compute) and name == step.name:
        return step.reads
    if isinstance(step, DateParts):
        for date in step.columns:
            if any(name == f"{date} ({part})" for part in step.parts):
                return [date]
    return [name]


@dataclass(frozen=True, eq=False)
class Matching:
    needs: Needs
    found: dict[str, str]
    """The file's column for each input that has one."""
    unknown: list[str]
    """The inputs to treat as missing in every row."""

    @classmethod
    def of(
        cls,
        model: Model,
        names: Collection[str],
        columns: Mapping[str, str],
        unknown: Collection[str],
    ) -> Matching:
        """Among a file's `names`. The rest is what the user said, and outranks a like name."""
        needs = Needs.of(model)
        # Naming a column that this model happens not to use is no mistake.
        known = dict.fromkeys([*needs.inputs, *model.source_kinds])
        known |= dict.fromkeys(each.name for each in model.predictors)
        own = _resolved([*columns, *unknown], known, "The model")
        theirs = _resolved(columns.values(), names, "The file")
        found = match_names(known, names) | {own[a]: theirs[b] for a, b in columns.items()}
        blank = {own[name] for name in unknown}
        return cls(
            needs,
            {name: found[name] for name in needs.inputs if name in found and name not in blank},
            [name for name in needs.inputs if name in blank],
        )

    @property
    def lacking(self) -> list[str]:
        settled = {*self.found, *self.unknown}
        return [name for name in self.needs.required if name not in settled]

    @property
    def complaint(self) -> str:
        """Empty if the file can be scored."""
        if not (lacking := self.lacking):
            return ""
        names = listed([quoted(name) for name in lacking], _MOST_NAMED)
        which, it = ("column holds", "it") if len(lacking) == 1 else ("columns hold", "them")
        return (
            f"The model needs {names}, which the file lacks. "
            f"Say which {which} {it}, or treat {it} as unknown."
        )


def _resolved(given: Collection[str], names: Collection[str], owner: str) -> dict[str, str]:
    matched = match_names(dict.fromkeys(given), names)
    for name in given:
        if name not in matched:
            others = listed([quoted(each) for each in names], _MOST_NAMED)
            raise InputError(f"{owner} has no column {quoted(name)}; it has {others}.")
    return matched
