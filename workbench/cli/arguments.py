"""What the commands accept."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from workbench import __version__
from workbench.core.errors import InputError
from workbench.core.options import Configurable
from workbench.core.wording import listed
from workbench.data.reading_options import ReadingOptions
from workbench.drawing.picture import PictureOptions
from workbench.evaluation.plan_options import PlanOptions
from workbench.learners.options import POSITIVE, THRESHOLD, PruningOptions

_COMMANDS = {
    "inspect": "Show how a file is read.",
    "compare": "Grow ID3, C4.5 and CART; print their scores and a verdict.",
    "train": "Grow one model, and save it.",
    "predict": "Score a file with a saved model.",
    "export": "Save a model as a picture, as code or as a report.",
}
# Named here as well as in the catalogue, which is slow to import.
_TREES = ("id3", "c45", "cart", "chaid", "ctree", "list", "optimal")
_ENSEMBLES = ("forest", "boosting", "adaboost", "bagging", "vote")


class _Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message} (see “{self.prog} --help”).")


def parse(arguments: Sequence[str]) -> Namespace:
    """The first word is a command, or else the file that the window opens."""
    if not arguments or arguments[0] not in (*_COMMANDS, "-h", "--help", "--version"):
        if len(arguments) > 1 and not arguments[0].startswith("-"):
            raise InputError(
                f"There is no command “{arguments[0]}”; there are {listed(list(_COMMANDS))}."
            )
        window = _Parser(prog="tree-workbench")
        window.add_argument("file", nargs="?", type=Path)
        return window.parse_args(arguments, Namespace(command=None))
    parser = _Parser(
        prog="tree-workbench",
        usage="tree-workbench [FILE]\n       tree-workbench COMMAND FILE [options]",
        description="Decision trees from a spreadsheet. With no command, opens the window.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    choices = parser.add_subparsers(dest="command", title="commands", prog="tree-workbench")
    commands = {
        n: choices.add_parser(n, help=text, description=text) for n, text in _COMMANDS.items()
    }
    if add_arguments := _ARGUMENTS.get(arguments[0]):
        add_arguments(commands[arguments[0]], arguments[1:])
        commands[arguments[0]].add_argument("--json", action="store_true", help="print JSON")
    return parser.parse_args(arguments)


def _add_inspect(command: ArgumentParser, _: Sequence[str]) -> None:
    _add_file(command)
    command.add_argument(
        "--target",
        action="append",
        help="the column to predict; by default the last fit one; may be repeated",
    )
    command.add_argument("--task", choices=["classify", "regress"], help="classes or a number")
    command.add_argument("--weight", help="a column of row weights")
    for flag, text in (("--keep", "use even if it was left out"), ("--ignore", "leave out")):
        command.add_argument(
            flag, action="append", default=[], metavar="COLUMN", help=f"a column to {text}"
        )


def _add_learning(command: ArgumentParser, words: Sequence[str]) -> None:
    _add_inspect(command, words)
    command.add_argument("--bands", type=int, help="cut a numeric target into this many classes")
    command.add_argument("--tune", action="store_true", help="search for good settings")
    _add_stakes(command)


def _add_compare(command: ArgumentParser, words: Sequence[str]) -> None:
    _add_learning(command, words)
    command.add_argument(
        "--image", type=Path, metavar="OUT", help="save the trees as png, svg, pdf, txt or dot"
    )
    command.add_argument("--tree", metavar="LEARNER", help="save only one, such as c45")
    command.add_argument(
        "--with",
        dest="others",
        action="append",
        default=[],
        choices=(*_TREES[3:], *_ENSEMBLES),
        help="another learner to compare too; may be repeated",
    )
    command.add_argument("--report", action="store_true", help="print each tree and all its scores")
    command.add_argument("--save-report", type=Path, metavar="OUT", help="as html or pdf")
    for flag, option in (("--threshold", THRESHOLD), ("--positive", POSITIVE)):
        command.add_argument(
            flag, type=option.kind, help=f"{option.help} Default: {option.none_means}."
        )
    add_flags(command, PlanOptions, "testing")
    add_flags(command, PruningOptions, "pruning, for every learner in place of its own")
    add_flags(command, PictureOptions, "the image")


def _add_train(command: ArgumentParser, words: Sequence[str]) -> None:
    """The flags are those of the learner that is named."""
    from workbench.learners.catalogue import by_command

    learner_first = _Parser(prog=command.prog, add_help=False, allow_abbrev=False)
    for parser in (learner_first, command):
        parser.add_argument(
            "--learner",
            default="cart",
            choices=(*_TREES, *_ENSEMBLES),
            help="with --help, lists its options; by default cart",
        )
    _add_learning(command, words)
    command.add_argument("--out", type=Path, required=True, metavar="MODEL.twm", help="the model")
    kind = by_command(learner_first.parse_known_args(words)[0].learner)
    group = add_flags(command, kind, f"{kind.name}. {kind.summary}")
    if hasattr(kind, "base"):
        group.add_argument("--base", choices=_TREES, help="The learner of each tree.")
    if hasattr(kind, "voters"):
        group.add_argument(
            "--voter", action="append", default=[], choices=_TREES, help="May be repeated."
        )


def _add_predict(command: ArgumentParser, _: Sequence[str]) -> None:
    command.add_argument("model", type=Path, help="a .twm file")
    _add_file(command)
    command.add_argument("--out", type=Path, required=True, help="the scored csv or xlsx file")
    command.add_argument(
        "--column",
        action="append",
        default=[],
        nargs=2,
        metavar=("NEEDED", "GIVEN"),
        help="use a column of the file for one that the model needs",
    )
    command.add_argument(
        "--unknown", action="append", default=[], metavar="COLUMN", help="one to treat as missing"
    )


def _add_export(command: ArgumentParser, _: Sequence[str]) -> None:
    command.add_argument("model", type=Path, help="a .twm file")
    command.add_argument("out", type=Path, help="png, svg, pdf, txt, dot, sql, py, xlsx or html")
    command.add_argument("--report", action="store_true", help="a PDF report, not a picture")
    command.add_argument("--table", default="data", help="the table that SQL selects from")
    command.add_argument("--data", type=Path, help="rows for histograms, or for the workbook")
    add_flags(command, PictureOptions, "the image")


_ARGUMENTS = {
    "inspect": _add_inspect,
    "compare": _add_compare,
    "train": _add_train,
    "predict": _add_predict,
    "export": _add_export,
}


def _add_file(command: ArgumentParser) -> None:
    command.add_argument("file", type=Path, help="a CSV, TSV, xlsx, xls, ods, ARFF or Parquet file")
    add_flags(command, ReadingOptions, "reading the file").add_argument(
        "--kind",
        action="append",
        default=[],
        type=_column_and_kind,
        metavar="COLUMN=KIND",
        help="Read a column as numeric, nominal, date or text.",
    )


def _add_stakes(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("weights and costs")
    for flag, parts, text in (
        ("--class-weight", ("CLASS", "WEIGHT"), "How much a class’s rows count in learning."),
        ("--mistake", ("ACTUAL", "ANSWERED", "COST"), "What one kind of mistake costs."),
    ):
        group.add_argument(
            flag,
            action="append",
            default=[],
            nargs=len(parts),
            metavar=parts,
            help=f"{text} Default: 1.",
        )


def add_flags(parser: ArgumentParser, options: type[Configurable], title: str) -> Any:
    group = parser.add_argument_group(title)
    usual = options()
    for name, option in options.options().items():
        kind: dict[str, Any] = {"type": option.kind, "choices": list(option.choices) or None}
        text = f"{option.label}. {option.help} Default: {option.describe(getattr(usual, name))}."
        group.add_argument(
            "--" + name.replace("_", "-"),
            default=SUPPRESS,
            help=text.replace("%", "%%"),
            **({"action": BooleanOptionalAction} if option.kind is bool else kind),
        )
    return group


def _column_and_kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name:
        raise ArgumentTypeError(f"expected COLUMN=KIND, not {text!r}")
    return name, kind


def options_from[Options: Configurable](chosen: Namespace, options: type[Options]) -> Options:
    return options(**given_for(chosen, options))


def given_for(chosen: Namespace, options: type[Configurable]) -> dict[str, Any]:
    return {name: getattr(chosen, name) for name in options.options() if name in chosen}
