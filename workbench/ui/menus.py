"""The menu bar."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from workbench.data.samples import SAMPLE_LIST
from workbench.ui.manual import Manual
from workbench.ui.messages import show_about
from workbench.ui.widgets.parts import literal

if TYPE_CHECKING:
    from workbench.ui.main_window import MainWindow
    from workbench.ui.work_area import WorkArea

Keys = QKeySequence.StandardKey


def add_action(
    menu: QMenu, text: str, action: Callable[[], object], keys: Keys | str | None = None
) -> QAction:
    made = QAction(text, menu)  # One that the menu made itself would outlive `clear`, in Python.
    menu.addAction(made)
    made.triggered.connect(lambda _checked=False: action())
    if keys:
        made.setShortcut(QKeySequence(keys))
    return made


def add_choice(menu: QMenu, text: str, is_chosen: bool, action: Callable[[], object]) -> None:
    made = add_action(menu, text, action)
    made.setCheckable(True)
    made.setChecked(is_chosen)


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.file, self.edit, self.model, self.view, self.help = map(
            window.menuBar().addMenu, ("&File", "&Edit", "&Model", "&View", "&Help")
        )
        self.model.setEnabled(False)
        add_action(self.file, "&Open…", window.browse, Keys.Open)
        self._recent = self.file.addMenu("Open &recent")
        samples = self.file.addMenu("Open a &sample")
        for sample in SAMPLE_LIST:
            add_action(samples, literal(sample.title), partial(window.open_file, sample.path))
        self._before_quit = self.file.addSeparator()
        add_action(self.file, "&Quit", window.quit, "Ctrl+Q").setMenuRole(QAction.MenuRole.QuitRole)
        self._paste = add_action(self.edit, "&Paste cells as a new table", window.paste, Keys.Paste)
        self._stop = add_action(
            self.edit, "&Cancel running work", window.jobs.cancel_visible, "Esc"
        )
        add_choice(self.view, "&Dark theme", window.preferences.theme == "dark", self._switch_theme)
        add_action(self.view, "&Full screen", self._switch_full_screen, Keys.FullScreen)
        add_action(
            self.help, "&Manual", partial(self._open_manual, "tutorial.md"), Keys.HelpContents
        )
        add_action(
            self.help,
            "Moving around a &tree",
            partial(self._open_manual, "classify.md", "read-a-tree"),
        )
        about = add_action(self.help, "&About Tree Workbench", partial(show_about, window))
        about.setMenuRole(QAction.MenuRole.AboutRole)
        window.preferences.recent_changed.connect(self._list_recent)
        window.jobs.changed.connect(self._enable_stop)
        self._list_recent()
        self._enable_stop()

    def attach(self, area: WorkArea) -> None:
        """Add what needs the tabs."""
        saving = [
            add_action(self.file, "Sa&ve the project", area.project_actions.save, Keys.Save),
            add_action(
                self.file, "Save the project &as…", area.project_actions.save_as, "Ctrl+Shift+S"
            ),
        ]
        for action in saving:
            action.setEnabled(False)
            area.workspace.data.opened.connect(partial(action.setEnabled, True))
        self.model.aboutToShow.connect(partial(area.uses.fill, self.model))
        self.model.setEnabled(True)
        for actions in (saving, area.preprocess.toolbar.file_actions, area.classify.file_actions):
            self.file.insertSeparator(self._before_quit)
            self.file.insertActions(self._before_quit, actions)
        history = area.histories
        undo = history.createUndoAction(self.edit)
        redo = history.createRedoAction(self.edit)
        undo.setShortcuts(Keys.Undo)
        redo.setShortcuts(Keys.Redo)
        self.edit.insertActions(self._paste, [undo, redo])
        self.edit.insertSeparator(self._paste)
        self.view.addSeparator()
        for index, name in enumerate(area.tab_names):
            show = partial(area.header.tabs.setCurrentIndex, index)
            action = add_action(self.view, f"&{index + 1} {name}", show, f"Ctrl+{index + 1}")
            action.setEnabled(False)
            area.workspace.data.opened.connect(partial(action.setEnabled, True))

    def _list_recent(self) -> None:
        self._recent.clear()
        paths = self._window.preferences.recent_files
        for path in paths:
            add_action(self._recent, literal(str(path)), partial(self._window.open_file, path))
        self._recent.setEnabled(bool(paths))

    def _enable_stop(self) -> None:
        self._stop.setEnabled(self._window.jobs.current is not None)

    def _switch_theme(self) -> None:
        self._window.preferences.set_dark(self._window.preferences.theme != "dark")

    def _switch_full_screen(self) -> None:
        self._window.setWindowState(self._window.windowState() ^ Qt.WindowState.WindowFullScreen)

    def _open_manual(self, file: str, anchor: str = "") -> None:
        manual = self._window.findChild(Manual) or Manual(self._window)
        manual.show()
        manual.raise_()
        manual.turn_to(file, anchor)
