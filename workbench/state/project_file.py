"""Writing a snapshot to a project file (.twp), and reading it back."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from workbench.core.progress import Progress
from workbench.data.dataset import Dataset, encode
from workbench.data.question import Question
from workbench.data.reading_options import ReadingOptions
from workbench.data.schema import Task
from workbench.data.screening import Reason
from workbench.data.table import Table
from workbench.drawing.cards import NARROW, SLIM, WIDE
from workbench.drawing.layout import Direction, View
from workbench.drawing.picture import Look
from workbench.evaluation.plan_options import PlanOptions
from workbench.evaluation.shaping import Shaping
from workbench.export.saved import results
from workbench.export.saved.archive import Reader, Record, Writer, reading, require, writing
from workbench.export.saved.models import read_stakes, write_model, write_stakes
from workbench.export.saved.tables import read_steps, read_table, write_steps, write_table
from workbench.learners.ensembles.base import Ensemble
from workbench.learners.greedy import TreeLearner
from workbench.state.choices import Choices
from workbench.state.lineup import Entry
from workbench.state.prepared import Prepared, prepare
from workbench.state.pruner import Bench
from workbench.state.reports import Report, Setup
from workbench.state.runs import measure
from workbench.state.snapshot import Sight, Snapshot

_CUTS = {"wide": WIDE, "narrow": NARROW, "slim": SLIM}


def save_project(snapshot: Snapshot, path: Path, progress: Progress) -> None:
    with writing(path, "project", progress) as writer:
        _ProjectWriter(writer).write(snapshot)


def load_project(path: Path, progress: Progress) -> Snapshot:
    with reading(path, "project", progress) as reader:
        snapshot = _ProjectReader(reader).read()
        if snapshot.report:
            measure(snapshot.report.comparison)  # Here, to spare the window's thread.
        return snapshot


class _ProjectWriter:
    """A table that several results share is written once."""

    def __init__(self, writer: Writer) -> None:
        self._writer, self._index = writer, writer.index
        self._index |= {"tables": [], "questions": []}
        self._tables: dict[int, int] = {}
        self._questions: dict[Prepared, int] = {}

    def write(self, snapshot: Snapshot) -> None:
        writer, sight = self._writer, snapshot.sight
        history = [each for each in snapshot.history if any(r.scores for r in each.results)]
        self._index |= {
            "open": self._question(snapshot.prepared),
            "history": [self._report(each) for each in history],
            "in_sight": history.index(snapshot.report) if snapshot.report in history else None,
            "learners": [
                [results.write_learner(writer, x.learner), x.is_on] for x in snapshot.entries
            ],
            "testing": snapshot.testing.settings(),
            "stakes": [[target, write_stakes(each)] for target, each in snapshot.stakes.items()],
            "ensembles": [results.write_learner(writer, each) for each in snapshot.ensembles],
            "pruning": snapshot.bench and self._bench(snapshot.bench),
            "tab": sight.tab,
            "look": sight.look.settings(),
            "unfolded": {name: self._view(view) for name, view in sight.unfolded.items()},
        }

    def _question(self, prepared: Prepared) -> int:
        if prepared not in self._questions:
            table, choices, question = prepared.table, prepared.choices, prepared.question
            if id(table.source) not in self._tables:
                self._tables[id(table.source)] = len(self._tables)
                self._index["tables"].append(write_table(self._writer, table))
            self._questions[prepared] = len(self._questions)
            self._index["questions"].append(
                {
                    "table": self._tables[id(table.source)],
                    "recipe": write_steps(self._writer, table.recipe),
                    "reading": choices.reading.settings() | {"kinds": choices.reading.kinds},
                    "chosen": {
                        "target": choices.target,
                        "task": choices.task,
                        "keep": sorted(choices.keep),
                        "ignore": sorted(choices.ignore),
                    },
                    "targets": [(question.target, question.task), *question.others],
                    "predictors": question.predictors,
                    "weight": question.weight,
                    "left_out": {name: why.name for name, why in question.left_out.items()},
                }
            )
        return self._questions[prepared]

    def _setup(self, setup: Setup) -> Record:
        question = self._question(setup.prepared)
        testing = setup.testing.settings()
        return {"question": question, "testing": testing, "test_written": setup.test_written}

    def _report(self, report: Report) -> Record:
        comparison = results.write_comparison(self._writer, report.comparison)
        return self._setup(report.setup) | comparison | {"ticked": report.shown}

    def _bench(self, bench: Bench) -> Record:
        writer, shaping = self._writer, bench.shaping
        return self._setup(bench.setup) | {
            "source": bench.source,
            "plan": results.write_plan(writer, shaping.plan),
            "learner": results.write_learner(writer, shaping.learner),
            "grown_by": results.write_learner(writer, shaping.grown_by),
            "full": write_model(writer, shaping.full),
            "is_reshaped": shaping.is_reshaped,
            "stop": shaping.stop,
            "pins": writer.array(shaping.pins, "i4"),
            "merges": shaping.merges,
        }

    def _view(self, view: View) -> Record:
        cut = next(name for name, each in _CUTS.items() if each == view.cut)
        shown = self._writer.array(view.shown, "i4")
        return {"shown": shown, "direction": view.direction, "cards": cut, "root": int(view.root)}


class _ProjectReader:
    def __init__(self, reader: Reader) -> None:
        self._reader, self._index = reader, reader.index
        tables = [read_table(reader, each) for each in self._index["tables"]]
        self._prepared = [self._question(x, tables[x["table"]]) for x in self._index["questions"]]
        self._encoded: dict[Prepared, Dataset] = {}

    def read(self) -> Snapshot:
        reader, index = self._reader, self._index
        history = tuple(self._report(each) for each in index["history"])
        report = None if index["in_sight"] is None else history[index["in_sight"]]
        ensembles = [results.read_learner(reader, each) for each in index["ensembles"]]
        views = {name: self._view(each, report, name) for name, each in index["unfolded"].items()}
        return Snapshot(
            self._prepared[index["open"]],
            history,
            report,
            tuple(Entry(results.read_learner(reader, x), bool(on)) for x, on in index["learners"]),
            PlanOptions(**index["testing"]),
            {tuple(target): read_stakes(each) for target, each in index["stakes"]},
            tuple(each for each in ensembles if isinstance(each, Ensemble)),
            index["pruning"] and self._bench(index["pruning"]),
            Sight(str(index["tab"]), Look(**index["look"]), views),
        )

    def _question(self, record: Record, source: Table) -> Prepared:
        """The columns stay as they were chosen then, whatever screening would choose today."""
        table = source.with_recipe(*read_steps(self._reader, record["recipe"]))
        (target, task), *others = ((name, Task(task)) for name, task in record["targets"])
        left_out = {name: Reason[why] for name, why in record["left_out"].items()}
        weight, chosen = record["weight"], record["chosen"]
        kinds = tuple(map(tuple, record["reading"]["kinds"]))
        choices = Choices(
            ReadingOptions(**record["reading"] | {"kinds": kinds}),
            chosen["target"],
            chosen["task"],
            weight,
            frozenset(chosen["keep"]),
            frozenset(chosen["ignore"]),
            tuple(name for name, _ in others),
        )
        question = Question(
            target, task, tuple(record["predictors"]), weight, left_out, tuple(others)
        )
        return prepare(table, choices, self._reader.progress, question)

    def _setup(self, record: Record) -> tuple[Setup, Dataset]:
        prepared = self._prepared[record["question"]]
        if prepared not in self._encoded:
            self._encoded[prepared] = encode(
                prepared.table, prepared.question, self._reader.progress
            )
        setup = Setup(prepared, PlanOptions(**record["testing"]), int(record["test_written"]))
        return setup, self._encoded[prepared]

    def _report(self, record: Record) -> Report:
        setup, dataset = self._setup(record)
        report = Report(setup, results.read_comparison(self._reader, record, dataset), ())
        report = report.holding(report.results, record["ticked"])
        _ = report.table, report.verdict  # Worked out here, to spare the window.
        return report

    def _bench(self, record: Record) -> Bench:
        reader = self._reader
        setup, dataset = self._setup(record)
        plan = results.read_plan(reader, record["plan"], dataset)
        learner, grown_by = (
            results.read_learner(reader, record[x]) for x in ("learner", "grown_by")
        )
        assert isinstance(learner, TreeLearner) and isinstance(grown_by, TreeLearner)
        full = results.read_model_of(reader, record["full"], plan.drawn).tree
        shaping = Shaping.begin(grown_by, plan, reader.progress)
        shaping = shaping.resumed(learner, full, bool(record["is_reshaped"]), reader.progress)
        pins = reader.array(record["pins"], "i4").astype(np.int8)
        stop = int(record["stop"])
        require(
            len(pins) == len(full) and 0 <= stop < len(shaping.path), "its pruning is impossible"
        )
        shaping = replace(shaping, stop=stop, pins=pins, merges=bool(record["merges"]))
        return Bench(setup, str(record["source"]), shaping)

    def _view(self, record: Record, report: Report | None, name: str) -> View:
        result = report.named(name) if report else None
        assert result and result.model
        nodes = result.model.tree.nodes
        shown = self._reader.array(record["shown"], "i4")
        is_sound = len(shown) == len(nodes) and 0 <= record["root"] < len(nodes)
        require(
            is_sound and ((shown >= 0) & (shown <= nodes["n_children"])).all(),
            "a view is impossible",
        )
        return View(
            shown, Direction(record["direction"]), _CUTS[record["cards"]], int(record["root"])
        )
