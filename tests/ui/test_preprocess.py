import os

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QAction, QGuiApplication, QImage
from PySide6.QtWidgets import QLineEdit

import workbench as wb
from workbench.data.steps import OFFERED
from workbench.ui.preprocess.columns import GAIN, ROLE
from workbench.ui.preprocess.import_dialog import ImportDialog
from workbench.ui.preprocess.step_dialog import StepDialog


@pytest.fixture
def tab(analyst):
    analyst.open("churn.xlsx")
    analyst.go_to("Preprocess")
    return analyst.preprocess


def frame_of(analyst):
    return analyst.workspace.data.current.table.frame


def select(analyst, *names):
    view = analyst.preprocess.columns.view
    for name in names:
        place = [row[0] for row in analyst.cells(view)].index(name)
        view.scrollTo(view.model().index(place, 1))
        keys = (
            Qt.KeyboardModifier.NoModifier
            if name == names[0]
            else Qt.KeyboardModifier.ControlModifier
        )
        analyst.bot.mouseClick(
            view.viewport(),
            Qt.MouseButton.LeftButton,
            keys,
            view.visualRect(view.model().index(place, 1)).center(),
        )
    analyst.settle()


def click_heading(analyst, view, column):
    header = view.horizontalHeader()
    point = header.rect().center()
    point.setX(header.sectionViewportPosition(column) + 15)
    analyst.click(header.viewport(), point)
    analyst.settle()


def add_step(analyst, title, **fields):
    analyst.pick(analyst.preprocess.toolbar.step_menu, title)
    dialog = analyst.shown(StepDialog)
    for name, text in fields.items():
        field = dialog.form.fields[name]
        analyst.type(field, text) if isinstance(field, QLineEdit) else analyst.choose(field, text)
    analyst.press("Add step", dialog)
    analyst.bot.waitUntil(
        lambda: not any(each.isVisible() for each in analyst.window.findChildren(StepDialog))
    )
    analyst.settle()


def test_columns_sort_by_what_they_tell(analyst, tab):
    assert analyst.cells(tab.columns.view)[0][:3] == ["Customer ID", "category", "identifier"]
    click_heading(analyst, tab.columns.view, GAIN)
    assert [row[0] for row in analyst.cells(tab.columns.view)[:2]] == ["Customer ID", "Contract"]


def test_roles_change_by_one_click_or_several_at_once(analyst, tab):
    analyst.click_cell(tab.columns.view, 0, 0, checkbox=True)
    select(analyst, "Region", "Plan")
    analyst.pick(tab.toolbar.role_menu, "Ignored")
    select(analyst, "Monthly charge")
    analyst.pick(tab.toolbar.role_menu, "Weight")
    roles = [row[ROLE] for row in analyst.cells(tab.columns.view)[:6]]
    assert roles == ["predictor", "predictor", "ignored", "predictor", "ignored", "weight"]
    select(analyst, "Region")
    analyst.pick(tab.toolbar.role_menu, "Target")
    assert list(analyst.area.legend.key.classes.values()) == ["East", "North", "South", "West"]


def test_charts_have_hover_values_and_can_be_saved(analyst, tab, tmp_path):
    select(analyst, "Contract")
    counts = frame_of(analyst).groupby(["Contract", "Churned"]).size()
    assert tab.charts.histogram.describe(QPointF(5, 0)).splitlines()[:3] == [
        "Monthly",
        "523 rows",
        f"Yes: {counts['Monthly', 'Yes']} (52%)",
    ]
    analyst.click(tab.charts.tabs, tab.charts.tabs.tabRect(1).center())
    analyst.settle()
    assert list(tab.charts.multiples.shown) == list(frame_of(analyst))
    assert tab.charts.multiples.describe(QPointF(1.4, -0.5)).startswith("Signed up\n202")
    analyst.click(tab.charts.tabs, tab.charts.tabs.tabRect(2).center())
    analyst.choose(tab.charts.up, "Support calls")
    shown = tab.charts.scatter.shown
    assert "Support calls: " in tab.charts.scatter.describe(
        QPointF(shown.across.places[0], shown.up.places[0])
    )
    analyst.pick(tab.charts.save_button.menu(), "Save as PNG")
    analyst.give_file_name(tmp_path / "chart")
    image = QImage(str(tmp_path / "chart.png"))
    assert image.width() > 2 * tab.charts.scatter.width()
    assert image.pixelColor(image.width() - 80, image.height() // 2).name() == "#ffffff"


def test_rows_are_searched_sorted_and_corrected(analyst, tab):
    view, before = tab.rows.view, frame_of(analyst)
    analyst.type(tab.rows.search, "premium")
    analyst.bot.waitUntil(lambda: view.model().rowCount() == (before.Plan == "Premium").sum())
    click_heading(analyst, view, 5)
    cheapest = before[before.Plan == "Premium"]["Monthly charge"].idxmin()
    assert view.model().index(0, 0).data() == before["Customer ID"][cheapest]
    for text in ("lots", "$1,000"):
        analyst.click_cell(view, 0, 5)
        analyst.bot.keyClick(view, Qt.Key.Key_F2)
        editor = next(each for each in view.findChildren(QLineEdit) if each.isVisible())
        analyst.type(editor, text)
        analyst.bot.keyClick(editor, Qt.Key.Key_Return)
        analyst.settle()
        assert analyst.window.banner.isVisible() == (text == "lots")
    assert frame_of(analyst).compare(before).to_dict("index") == {
        cheapest: {
            ("Monthly charge", "self"): 1000,
            ("Monthly charge", "other"): before["Monthly charge"][cheapest],
        }
    }


def test_steps_are_listed_undone_changed_and_removed(analyst, tab):
    select(analyst, "Churned")
    add_step(analyst, "Rename", name="Left")
    add_step(analyst, "Add a computed", name="Yearly", formula="[Monthly charge] * 12")
    select(analyst, "Yearly")
    add_step(analyst, "Filter", test="Is over", value="600")
    kept = (frame_of(analyst).Yearly > 600).sum()
    assert (
        tab.steps.list.item(2).text()
        == f"3. Keep rows where “Yearly” is over “600” ({1000 - kept} rows left out)"
    )
    assert analyst.area.header.target.currentText() == "Left"
    analyst.click(tab.steps.undo_button)
    assert len(frame_of(analyst)) == 1000
    analyst.click(tab.steps.redo_button)

    tab.steps.list.setCurrentRow(1)
    analyst.click(tab.steps.remove_button)
    analyst.settle()
    assert "A later step needs it" in analyst.window.banner.message.text()
    analyst.bot.keyClick(tab.steps.list, Qt.Key.Key_Return)
    analyst.type(analyst.shown(StepDialog).form.fields["formula"], "[Monthly charge] * 100")
    analyst.press("Change step", analyst.shown(StepDialog))
    analyst.bot.waitUntil(lambda: len(frame_of(analyst)) == 1000)
    tab.steps.list.setCurrentRow(0)
    analyst.click(tab.steps.remove_button)
    analyst.settle()
    assert analyst.area.header.target.currentText() == "Churned"


def test_every_step_has_a_dialog_that_previews_or_says_what_it_needs(analyst, tab):
    for step in (step for group in OFFERED for step in group):
        analyst.pick(tab.toolbar.step_menu, step.title)
        dialog = analyst.shown(StepDialog)
        assert dialog.outcome.text()
        assert "went wrong" not in dialog.outcome.text()
        analyst.press("Cancel", dialog)
    assert tab.steps.list.count() == 0


def test_levels_are_merged_and_ordered(analyst, tab):
    select(analyst, "Contract")
    analyst.pick(tab.toolbar.step_menu, "Order, rename")
    dialog = analyst.shown(StepDialog)
    analyst.click_cell(dialog.levels.table, 0, 0)
    analyst.press("Down", dialog)
    analyst.press("Down", dialog)
    analyst.click_cell(dialog.levels.table, 0, 0)
    analyst.bot.keyClick(dialog.levels.table, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    analyst.press("Merge", dialog)
    analyst.press("Add step", dialog)
    analyst.bot.waitUntil(
        lambda: frame_of(analyst).Contract.cat.categories.tolist() == ["One year", "Monthly"]
    )


def test_the_import_dialog_overrules_the_reader(analyst, tmp_path):
    (tmp_path / "t.csv").write_text(
        "store,visit,n,y\n12,03/04/2024,-999,a\n13,05/06/2024,4,b\n12,07/08/2024,5,a\n"
    )
    analyst.open(tmp_path / "t.csv")
    analyst.go_to("Preprocess")
    assert "either way round" in analyst.preprocess.notices.line.text()
    analyst.press("Change…")
    dialog = analyst.shown(ImportDialog)
    analyst.choose(dialog.form.fields["date_order"], "Day first")
    analyst.type(dialog.form.fields["missing"], "-999")
    click_heading(analyst, dialog.preview, 0)
    analyst.pick(dialog.kind_menu, "Category")
    dialog.kind_menu.hide()
    analyst.bot.waitUntil(
        lambda: (
            analyst.cells(dialog.preview)[0] == ["12", "2024-04-03", "", "a"]
            and dialog.model.kinds[0] == "nominal"
        )
    )
    analyst.press("Use these settings", dialog)
    frame = frame_of(analyst)
    assert (frame.store.dtype, frame.visit[0].month, frame.n.count()) == ("category", 4, 2)


def test_a_refused_file_offers_the_import_dialog(analyst, tmp_path):
    (tmp_path / "t.csv").write_text("a,b\n1,2\n3,4,5\n6,7\n")
    analyst.open(tmp_path / "t.csv")
    analyst.press("Import settings…", analyst.window.banner)
    assert "Line 3" in analyst.shown(ImportDialog).outcome.text()
    assert not analyst.shown(ImportDialog).ok_button.isEnabled()


def test_pasted_cells_open_as_a_table_and_can_be_undone(analyst):
    analyst.grow("iris.csv")
    QGuiApplication.clipboard().setText("Price\tBuy\r\n3,5\ty\r\n12,25\tn\r\n")
    analyst.pick(analyst.window.menus.edit, "Paste")
    assert frame_of(analyst).Price.tolist() == [3.5, 12.25]
    assert analyst.window.preferences.recent_files == []
    analyst.pick(analyst.window.menus.edit, "Undo")
    assert len(analyst.workspace.board.panels) == 3


def test_reloading_replays_the_steps_and_offers_to_grow_again(analyst, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text("x,y\n1.5,a\n2.5,a\n,b\n8.5,b\n")
    analyst.open(path)
    analyst.go_to("Preprocess")
    add_step(analyst, "Fill gaps")
    analyst.go_to("Classify")
    analyst.grow()
    path.write_text(path.read_text() + "9.5,b\n9.5,b\n")
    os.utime(path, (1, 1))
    analyst.bot.waitUntil(analyst.window.banner.isVisible)
    analyst.press("Reload", analyst.window.banner)
    assert frame_of(analyst).x.tolist() == [1.5, 2.5, 8.5, 8.5, 9.5, 9.5]
    analyst.press("Grow again")
    assert analyst.workspace.board.panels[0].model.to_dict()["n"] == 6


def test_appending_and_saving(analyst, tab, tmp_path):
    analyst.press("Save table…")
    analyst.give_file_name(tmp_path / "copy.csv")
    analyst.pick(tab.toolbar.step_menu, "Append")
    analyst.give_file_name(tmp_path / "copy.csv")
    assert len(frame_of(analyst)) == 2000
    add_step(analyst, "Drop duplicate")
    assert frame_of(analyst).equals(wb.read_table(tmp_path / "copy.csv").frame)


def test_levels_show_their_rows_move_together_and_become_gaps(analyst, tab):
    select(analyst, "Contract")
    analyst.pick(tab.toolbar.step_menu, "Order, rename")
    dialog = analyst.shown(StepDialog)
    table = dialog.levels.table
    first, second, third = analyst.cells(table)
    assert first == ["Monthly", "Monthly", "523"]
    assert not analyst.button("Merge", dialog).isEnabled()
    analyst.click_cell(table, 1, 0)
    analyst.bot.keyClick(table, Qt.Key.Key_Down, Qt.KeyboardModifier.ShiftModifier)
    analyst.press("Up", dialog)
    assert analyst.cells(table) == [second, third, first]
    analyst.click_cell(table, 2, 0)
    analyst.press("Make missing", dialog)
    analyst.press("Add step", dialog)
    analyst.bot.waitUntil(lambda: frame_of(analyst).Contract.isna().sum() == 523)


def test_filling_starts_at_the_columns_with_gaps_and_previews_their_rows(analyst, tab):
    select(analyst, "Contract")
    analyst.pick(tab.toolbar.step_menu, "Fill gaps")
    dialog = analyst.shown(StepDialog)
    assert dialog.picker.chosen == ("Region", "Satisfaction")
    analyst.click_cell(dialog.picker.many, dialog.picker.many.ticked[1], 0)
    assert dialog.picker.chosen == ("Region",)
    gaps = frame_of(analyst).Region.isna().to_numpy().nonzero()[0].tolist()
    analyst.bot.waitUntil(lambda: dialog.model.positions.tolist() == gaps)
    analyst.press("Cancel", dialog)
    select(analyst, "Region")
    analyst.pick(tab.toolbar.step_menu, "Fill gaps")
    assert "“Region” with the commonest" in analyst.shown(StepDialog).outcome.text()


def test_a_step_says_when_it_would_change_nothing(analyst, tab):
    analyst.pick(tab.toolbar.step_menu, "Drop duplicate")
    assert analyst.shown(StepDialog).outcome.text().endswith("this changes nothing.")


def test_a_filter_s_category_is_chosen_from_a_list(analyst, tab):
    select(analyst, "Contract")
    analyst.pick(tab.toolbar.step_menu, "Filter rows")
    dialog = analyst.shown(StepDialog)
    dialog.list_action.trigger()
    analyst.click_cell(dialog.form.fields["value"].completer().popup(), 0, 0)
    analyst.press("Add step", dialog)
    analyst.bot.waitUntil(lambda: len(frame_of(analyst)) == 523)


def test_columns_that_give_the_answer_away_are_ignored_by_one_click(analyst, tab, tmp_path):
    frame = frame_of(analyst)
    frame.assign(Left=frame.Plan.where(frame.Churned == "Yes"))[["Plan", "Left", "Churned"]].to_csv(
        tmp_path / "t.csv", index=False
    )
    analyst.open(tmp_path / "t.csv")
    analyst.go_to("Preprocess")
    assert analyst.workspace.data.current.suspects == ["Left"]
    analyst.press("Ignore it")
    assert "Left" not in analyst.workspace.data.current.question.predictors
    assert not tab.notices.ignore_button.isVisible()


def test_shares_stretch_every_bar_to_the_whole(analyst, tab):
    select(analyst, "Contract")
    analyst.click(tab.charts.shares)
    analyst.settle()
    assert tab.charts.histogram.plot.addedItems[-1].opts["x1"] == pytest.approx([100] * 3)


def test_whole_numbers_get_whole_ticks(analyst, tab):
    select(analyst, "Satisfaction")
    axis = tab.charts.histogram.view.ci.getItem(1, 1)
    assert {x for _, at in axis.tickValues(0.5, 3.5, 500) for x in at} == {1, 2, 3}


def test_the_scatter_s_lists_wait_until_it_is_seen(analyst, tab):
    assert tab.charts.across.count() == 0
    analyst.click(tab.charts.tabs, tab.charts.tabs.tabRect(2).center())
    assert tab.charts.across.count() == len(frame_of(analyst).columns)


def test_no_two_actions_share_a_shortcut(analyst, tab):
    actions = analyst.window.findChildren(QAction)
    keys = [each.shortcut().toString() for each in actions if not each.shortcut().isEmpty()]
    assert sorted(keys) == sorted(set(keys))
