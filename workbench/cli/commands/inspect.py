"""Showing how a file is read."""

from argparse import Namespace

from workbench.cli.output import print_json, print_table, say, terminal_progress
from workbench.cli.tables import question_from, read, warnings_about
from workbench.core.wording import counted, quoted
from workbench.data.columns import Kind
from workbench.data.profile import profile_columns
from workbench.data.schema import Task


def run(chosen: Namespace) -> None:
    with terminal_progress() as progress:
        table = read(chosen, progress)
        question = question_from(table, chosen)
        profiles = profile_columns(table, progress)
    notices = [*map(str, (*table.notices, *question.notices, *warnings_about(table, question)))]
    if chosen.json:
        columns = [
            {
                "name": x.name,
                "kind": x.kind,
                "role": question.role_of(x.name),
                "missing": x.missing,
                "distinct": x.distinct,
            }
            for x in profiles
        ]
        facts = {"rows": len(table.frame), "sheet": table.sheet, "task": question.task}
        print_json({**facts, "targets": question.targets, "columns": columns, "notices": notices})
        return
    sheet = f", sheet {quoted(table.sheet)}" if table.sheet else ""
    size = f"{counted(len(table.frame), 'row')}, {counted(len(profiles), 'column')}"
    say(f"{table.name}{sheet}: {size}")
    say()
    rows = [
        [
            each.name,
            each.kind,
            question.role_of(each.name),
            f"{each.missing:,}",
            f"{each.distinct:,}",
            "; ".join(
                f"{label.lower()} {value}"
                for label, value in each.statistics[:3]
                if each.kind is not Kind.TEXT
            ),
        ]
        for each in profiles
    ]
    print_table(["Column", "Kind", "Role", "Missing", "Distinct", "Values"], rows, numbers=(3, 4))
    say()
    for notice in notices:
        say(notice)
    for name, task in ((question.target, question.task), *question.others):
        say(f"Predicts {quoted(name)} as {'classes' if task is Task.CLASSIFY else 'a number'}.")
