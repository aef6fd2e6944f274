"""Putting a result to work: scoring a file, and saving it as a model, as code or in a report."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QWidget

from workbench.core.progress import Progress
from workbench.evaluation.comparison import Result
from workbench.evaluation.verdict import favourite
from workbench.export.formats import CODE_FORMATS, REPORT_FORMATS
from workbench.export.saved.models import MODEL_SUFFIX, load_model, save_model
from workbench.export.script import script_for
from workbench.state.reports import Report
from workbench.state.workspace import Workspace
from workbench.trees.model import Model
from workbench.ui.menus import add_action
from workbench.ui.widgets.files import ask_for_file, ask_to_save
from workbench.ui.widgets.parts import literal

_MODEL_FORMAT = {MODEL_SUFFIX: "Model"}


class Uses:
    def __init__(self, workspace: Workspace, parent: QWidget) -> None:
        self._workspace, self._parent = workspace, parent

    def fill(self, menu: QMenu) -> None:
        """The Model menu, as the results now stand."""
        for each in menu.findChildren(QMenu):
            each.deleteLater()
        menu.clear()
        report = self._workspace.results.report
        results = [each for each in report.results if each.scores] if report else []
        ticked = [each.name for each in results if report and each.name in report.shown]
        score = add_action(menu, "&Score a file…", partial(self._score, None))
        add_action(menu, "Score with a saved &model…", self._ask_for_model)
        save = add_action(menu, "Save a &report…", self._save_report)
        score.setEnabled(bool(results))
        save.setEnabled(bool(ticked))
        menu.addSeparator()
        for result in results:
            self.add_for(menu.addMenu(literal(result.name)), result.name)

    def add_for(self, menu: QMenu, name: str) -> None:
        add_action(menu, "Score a file…", partial(self._score, name))
        add_action(menu, "Save the model…", partial(self._save_model, name))
        menu.addSeparator()
        for suffix, words in CODE_FORMATS.items() if self._named(name)[1].is_tree else ():
            add_action(menu, f"Save as {words}…", partial(self._save_code, name, suffix))
        menu.addSeparator()
        add_action(
            menu, "Copy as Python (a script that grows it)", partial(self._copy_script, name)
        )

    def open_model(self, path: Path) -> None:
        def load(progress: Progress) -> Model:
            return load_model(path, progress=progress)

        def offer(model: Model) -> None:
            self._workspace.preferences.add_recent(path)
            self._open_scoring({path.stem: model}, path.stem)

        self._workspace.jobs.run("opening a model", f"Opening {path.name}", load, offer)

    def _named(self, name: str) -> tuple[Report, Result, Model]:
        report = self._workspace.results.report
        result = report.named(name) if report else None
        assert report and result and result.model
        return report, result, result.model

    def _ask_for_model(self) -> None:
        folder = self._workspace.preferences.last_folder
        filters = [f"Models (*{MODEL_SUFFIX})"]
        ask_for_file(self._parent.window(), "Open a model", folder, filters, self.open_model)

    def _score(self, name: str | None) -> None:
        report = self._workspace.results.report
        assert report
        models = {each.name: each.model for each in report.results if each.model}
        self._open_scoring(models, name or _likeliest_meant(report))

    def _open_scoring(self, models: Mapping[str, Model], name: str | None) -> None:
        from workbench.ui.results.score_dialog import ScoreDialog

        ScoreDialog(self._workspace, models, self._parent.window(), name).open()

    def _save_model(self, name: str) -> None:
        model = self._named(name)[2]
        self._save(
            "Save the model", name, _MODEL_FORMAT, lambda x, p: save_model(model, x, progress=p)
        )

    def _save_code(self, name: str, suffix: str) -> None:
        from workbench.export.code.apart import save_code_apart

        report, _, model = self._named(name)
        table = report.setup.prepared.table
        formats = {suffix: CODE_FORMATS[suffix].split(" ", 1)[-1]}
        self._save(
            f"Save as {CODE_FORMATS[suffix]}",
            name,
            formats,
            lambda x, p: save_code_apart(model, x, table, p),
        )

    def _save_report(self) -> None:
        from workbench.export.document.save import save_report

        report = self._workspace.results.report
        assert report
        self._save("Save a report", "report", REPORT_FORMATS, partial(save_report, report.chosen))

    def _copy_script(self, name: str) -> None:
        report, result, _ = self._named(name)
        choices, testing = report.setup.prepared.choices, report.setup.testing
        self._workspace.exporter.copy_text(
            partial(script_for, result, report.comparison, choices.reading, choices.task, testing)
        )

    def _save(
        self,
        title: str,
        name: str,
        formats: Mapping[str, str],
        write: Callable[[Path, Progress], object],
    ) -> None:
        space = self._workspace
        stem = Path(space.data.current.table.name).stem if space.data.current else ""
        ask_to_save(
            self._parent.window(),
            title,
            space.preferences.last_folder,
            f"{stem} {name}",
            formats,
            lambda path: space.exporter.save_file(path, partial(write, path)),
        )


def _likeliest_meant(report: Report) -> str | None:
    """Of the ticked results: one that was given a threshold, the verdict's, or else the first."""
    ticked = report.chosen.grown
    given = [each.name for each in ticked if each.learner.threshold is not None]
    best = favourite(report.chosen)
    if given and best not in given:
        return given[0]
    return best or next((each.name for each in ticked), None)
