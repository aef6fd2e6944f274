"""One result as a plain-text report, in the order of Weka's."""

from collections.abc import Sequence

from workbench.core.wording import amount, counted, duration, percent, shortened
from workbench.data.stakes import Stakes
from workbench.evaluation.comparison import Comparison, Result
from workbench.evaluation.measures import TextTable, class_table, measures_table
from workbench.evaluation.scores import Scores
from workbench.export.text import indented
from workbench.trees.model import Model

_MOST_CLASSES = 100


def text_report(result: Result, comparison: Comparison, most_lines: int | None = None) -> str:
    """`most_lines` is for the tree."""
    model, scores, plan = result.model, result.scores, comparison.plan
    assert model and scores
    plain = (item for item in model.settings.items() if isinstance(item[1], str | int | float))
    settings = [f"{name}={value!r}" for name, value in plain]
    facts = {
        "Result": result.name,
        "Scheme": f"{model.learner} {' '.join(settings)}",
        "Relation": model.source_name,
        "Steps": "; ".join(model.steps),
        "Instances": f"{plan.dataset.n_rows:,}",
        "Target": ", ".join(model.per_target),
        "Attributes": f"{len(model.predictors):,}: {', '.join(x.name for x in model.predictors)}",
        "Grown with": str(model.stakes),
        "Judged by": str(Stakes(costs=scores.judge.stakes.costs)),
        "Threshold": model.threshold_words,
        "Test mode": f"by {plan}",
    }
    grown_on = counted(len(plan.drawn_rows if result.rows is None else result.rows), "row")
    named = {"Model": scores, comparison.baseline_name: comparison.baseline}
    sections = {
        "Run information": [
            *(f"{name + ':':13}{shortened(text, 2000)}" for name, text in facts.items() if text),
            *(f"{'Note:':13}{shortened(str(notice), 2000)}" for notice in scores.notices),
        ],
        f"Model (grown on {grown_on} in {duration(result.seconds)})": _body(model, most_lines),
        f"Summary ({counted(plan.n_tested, 'tested row')})": _aligned(measures_table(named)),
    }
    if scores.target.classes:
        table = class_table({"": scores})
        by_class = TextTable(
            table.headings[:1] + table.headings[2:], [r[:1] + r[2:] for r in table.rows]
        )
        sections |= {
            "Detailed Accuracy By Class": _aligned(by_class),
            "Confusion Matrix": _matrix(scores),
        }
    return "\n".join(
        "\n".join([f"=== {name} ===", "", *lines, ""]) for name, lines in sections.items()
    )


def _body(model: Model, most_lines: int | None) -> list[str]:
    if not model.committee:
        return [indented(model, most_lines).rstrip()]
    rows = [[name, percent(share, 1)] for name, share in model.importances.items()]
    table = TextTable([("Column", ""), ("Importance", "")], rows[:most_lines])
    return [
        f"{model.size_words} with {counted(model.n_leaves, 'leaf', 'leaves')} in all",
        "",
        *_aligned(table),
    ]


def _aligned(table: TextTable) -> list[str]:
    rows = [[label for label, _ in table.headings], *table.rows]
    rows = [[shortened(cell, 80) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["   ".join([row[0].ljust(widths[0]), *_right(row[1:], widths[1:])]) for row in rows]


def _right(cells: Sequence[str], widths: Sequence[int]) -> list[str]:
    return [cell.rjust(width) for cell, width in zip(cells, widths, strict=True)]


def _matrix(scores: Scores) -> list[str]:
    names = scores.target.class_names
    if len(names) > _MOST_CLASSES:
        return [f"Left out: it would have {len(names):,} columns."]
    keys = [
        chr(96 + label // 26) * (label >= 26) + chr(97 + label % 26) for label in range(len(names))
    ]
    cells = [[amount(cell) for cell in row] for row in scores.confusion.tolist()]
    widths = [max(len(cell) for row in (keys, *cells) for cell in row) + 1] * len(names)
    return [
        " ".join([*_right(keys, widths), "  <-- classified as"]),
        *(
            " ".join([*_right(row, widths), f"| {key} = {shortened(name, 80)}"])
            for row, key, name in zip(cells, keys, names, strict=True)
        ),
    ]
