import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QFileDialog, QLineEdit, QMenu

import workbench as wb
from tests.tables import sample
from workbench.ui.results.plan_button import PlanPopup
from workbench.ui.results.rows_dialog import RowsDialog
from workbench.ui.results.score_dialog import ScoreDialog
from workbench.ui.results.stakes_dialog import StakesDialog
from workbench.ui.results.uses import Uses


def turn_to(analyst, title):
    analyst.press("Evaluation")
    evaluation = analyst.classify.evaluation
    index = next(i for i, page in enumerate(evaluation.pages) if page.title == title)
    analyst.click(evaluation.tabs, evaluation.tabs.tabRect(index).center())
    analyst.settle()
    return evaluation.pages[index]


def results(analyst):
    return {line[0]: line[1:] for line in analyst.cells(analyst.classify.details.results.view)}


def saved_picture(analyst, button, path):
    analyst.pick(button.menu(), "Save as PNG")
    analyst.give_file_name(path)
    image = QImage(str(path))
    return {
        image.pixelColor(x, y).name()
        for x in range(0, image.width(), 3)
        for y in range(0, image.height(), 3)
    }


def test_a_split_shows_held_out_counts_and_a_cell_opens_its_rows(analyst):
    analyst.open("churn.xlsx")
    analyst.pick(analyst.classify.plan_button.choices, "70/30 split")
    canvas = analyst.grow()["CART"].canvas
    scores = wb.evaluate(wb.CART(), sample("churn.xlsx"), test_percent=30)
    root = canvas.tree_layout.card(0)
    assert "700 rows" in (root.rows, *root.notes)
    assert f"Test: {scores.confusion.trace():.0f} of 300 right" in " ".join(root.notes)
    canvas.select(0)
    analyst.settle()
    assert analyst.classify.inspector.held_out.text().startswith("Test: 300 rows  ·  No 20")

    view = turn_to(analyst, "Confusion").cards[2].view
    analyst.click(view, view.placed.rect(1, 0).center().toPoint())
    analyst.settle()
    cells = analyst.cells(analyst.shown(RowsDialog).view)
    assert [line[:2] for line in cells] == [["Yes", "No"]] * int(scores.confusion[1, 0])


def test_plans_by_date_group_and_file(analyst, tmp_path):
    analyst.open("churn.xlsx")
    menu, notes = analyst.classify.plan_button.choices, analyst.classify.inspector.notes
    analyst.pick(menu, "Train on earlier")
    analyst.press("Done", analyst.shown(PlanPopup))
    analyst.grow()
    assert "rows with “Signed up” from" in notes.text()

    analyst.pick(menu, "Folds by a group")
    analyst.choose(analyst.shown(PlanPopup).form.fields["group"], "Region")
    analyst.press("Done", analyst.shown(PlanPopup))
    analyst.grow()
    assert "keeps each “Region” together" in notes.text()

    frame = sample("churn.xlsx").frame[:50].astype({"Churned": str})
    frame["Monthly charge"] += 0.001
    frame.drop(columns="Contract").to_csv(tmp_path / "test.csv", index=False)
    analyst.pick(menu, "A separate test file")
    analyst.give_file_name(tmp_path / "test.csv")
    analyst.grow()
    assert "lack “Contract”" in analyst.window.banner.message.text()
    assert "“Region”" in notes.text()
    frame.assign(Churned=["Paused", *frame.Churned[1:]]).to_csv(tmp_path / "test.csv", index=False)
    analyst.grow()
    assert "No tree has seen “Paused” (1 row)" in notes.text()
    assert turn_to(analyst, "Confusion").cards[0].view.matrix.names == ["No", "Yes", "Paused"]


def test_costs_and_the_threshold(analyst):
    analyst.grow("titanic.csv")
    slider = turn_to(analyst, "Confusion").cards[2].slider
    for _ in range(2):
        analyst.bot.keyClick(slider, Qt.Key.Key_PageDown)
        analyst.settle()
    expected = wb.evaluate(wb.CART(threshold=0.3), sample("titanic.csv"))
    board, chip = analyst.workspace.board, analyst.workspace.lineup.entries[2]
    assert np.array_equal(board.shown[2].scores.confusion, expected.confusion)
    assert results(analyst)["CART (Yes from 30%)"][0].startswith(f"{expected.accuracy:.1%}")
    assert (chip.learner.threshold, analyst.workspace.results.staleness) == (0.3, None)
    analyst.press("Trees")
    pane = analyst.classify.panes.by_name["CART (Yes from 30%)"]
    assert pane.canvas.tree_layout.card(0).answer == ("Yes 32%",)
    turn_to(analyst, "Confusion")
    analyst.press("Reset")

    analyst.press("Costs…")
    dialog = analyst.shown(StakesDialog)
    for text in ("-5", "5"):
        analyst.click_cell(dialog.view, 1, 1)
        analyst.type(dialog.view.indexWidget(dialog.model.index(1, 1)), text)
        assert ("cannot be negative" in dialog.problem.text()) == (text == "5")
        analyst.press("Apply", dialog)
    analyst.grow()
    costly = wb.evaluate(wb.CART(), sample("titanic.csv"), costs={("Yes", "No"): 5})
    analyst.press("Costs •")
    dialog = analyst.shown(StakesDialog)
    assert dialog.reading.text() == "Now answering “No” for “Yes” costs 5."
    analyst.press("Cancel", dialog)
    table = results(analyst)
    assert float(table["CART"][0]) > float(table["CART (cost 5)"][0]) == round(costly.cost, 3)
    assert analyst.classify.verdict.text().startswith("By cost")


def test_every_plot_follows_the_ticks_and_saves(analyst, tmp_path):
    analyst.grow("iris.csv")
    accuracy, interval, *_ = analyst.cells(turn_to(analyst, "Scores").overall)
    assert f"{accuracy[2]}  ({interval[2]})" == results(analyst)["C4.5"][0]
    curves = turn_to(analyst, "Curves")
    analyst.choose(curves.pickers[0], "Calibration")
    analyst.choose(curves.label, "virginica")
    analyst.click_cell(analyst.classify.details.results.view, 0, 0, checkbox=True)
    chart = curves.cards[0].chart
    assert chart.title == "Calibration curve for “virginica”"
    assert [each.name for each in chart.series] == ["", "C4.5", "CART"]
    assert analyst.classify.verdict.text().startswith("Both beat")
    for title in ("Curves", "Learning curve", "Stability", "Confusion"):
        page = turn_to(analyst, title)
        card = page.card if title == "Learning curve" else page.cards[0]
        colours = saved_picture(analyst, card.save_button, tmp_path / f"{title}.png")
        assert "#009e73" in colours if "urve" in title else len(colours) > 20

    analyst.grow("house-prices.csv")
    dots = turn_to(analyst, "Curves").errors[0].chart.series[1]
    assert sorted(dots.up) == sorted(wb.evaluate(wb.CART(), sample("house-prices.csv")).predictions)


def test_the_search_reports_its_outer_score_and_hands_over_its_settings(analyst):
    analyst.grow("iris.csv")
    analyst.click(analyst.classify.chips.chips[0].options_button)
    analyst.press("Find good settings")
    page, tuned = analyst.classify.evaluation.search, wb.Tuned(wb.ID3())
    assert wb.evaluate(tuned, sample("iris.csv")).headline in page.outcome.text()
    assert "ID3 (tuned)" in results(analyst)
    analyst.press("Use these settings")
    chosen = analyst.workspace.lineup.entries[0].learner
    assert chosen.settings() == tuned.fit(sample("iris.csv")).settings != wb.ID3().settings()


def test_the_history(analyst):
    analyst.open("iris.csv")
    analyst.pick(analyst.classify.plan_button.choices, "5-fold")
    analyst.workspace.lineup.configure(2, wb.CART(max_depth=1))
    analyst.grow()
    page = turn_to(analyst, "History")
    analyst.click_cell(page.view, 2, 0)
    analyst.press("Rename")
    editor = page.view.findChild(QLineEdit)
    analyst.type(editor, "<b>Stump")
    analyst.bot.keyClick(editor, Qt.Key.Key_Return)
    analyst.settle()
    assert list(analyst.classify.panes.by_name) == ["ID3", "C4.5", "<b>Stump"]
    analyst.press("Copy report")
    text = QGuiApplication.clipboard().text()
    assert text == page.text.toPlainText()
    assert " 50   0   0 | a = setosa" in text
    assert "max_depth=1" in text

    analyst.workspace.lineup.configure(2, wb.CART())
    analyst.pick(analyst.classify.plan_button.choices, "10-fold")
    analyst.workspace.data.set_role([sample("iris.csv").frame.columns[2]], "ignored")
    analyst.settle()
    assert all("changed" in line[2] for line in analyst.cells(page.view))
    analyst.press("Run again")
    lines = analyst.cells(page.view)
    assert lines[0][:4] == ["CART (depth 1)", "iris.csv", "current", "5-fold cross-validation"]
    analyst.press("Restore settings")
    assert analyst.workspace.lineup.chosen[2] == wb.CART(max_depth=1)
    assert analyst.classify.plan_button.text() == "5-fold cross-validation"
    analyst.click_cell(page.view, 3, 0)
    analyst.press("Show")
    assert "the data changed" in analyst.classify.stale.message.text()
    for n_left in (3, 2, 1, 0):
        analyst.press("Delete")
        assert sum(len(each.results) for each in analyst.workspace.results.history) == n_left
    assert analyst.classify.invitation.isVisible()


@pytest.mark.parametrize("is_cancelled", [False, True])
def test_only_what_changed_is_grown_again_and_nothing_is_lost(analyst, is_cancelled):
    analyst.grow("iris.csv")
    state = analyst.workspace.results
    before = state.report.results
    analyst.workspace.lineup.configure(1, wb.C45(confidence=0.1))
    analyst.click(analyst.classify.grow_button)
    if is_cancelled:
        analyst.window.jobs.cancel_visible()
    analyst.settle()
    assert set(before) <= set(state.report.results)
    assert state.report.shown[1] == ("C4.5" if is_cancelled else "C4.5 (confidence 0.1)")


def test_a_result_keeps_its_colour_from_chart_to_chart(analyst):
    def colours(chart):
        return {name.split()[0]: colour for colour, name in chart.key.classes.items()}

    analyst.grow("iris.csv")
    roc = turn_to(analyst, "Curves").cards[0].chart
    before = colours(roc)
    analyst.click_cell(analyst.classify.details.results.view, 0, 0, checkbox=True)
    learning = turn_to(analyst, "Learning curve").card.chart
    assert colours(roc) == colours(learning) == {x: before[x] for x in ("C4.5", "CART")}
    analyst.click_cell(analyst.classify.details.results.view, 0, 0, checkbox=True)
    assert colours(learning) == before


def test_scoring_and_leaves_start_from_the_tree_that_is_meant(analyst):
    def offered():
        uses, menu = Uses(analyst.workspace, analyst.window), QMenu(analyst.window)
        uses.fill(menu)
        analyst.pick(menu, "Score a file")
        analyst.shown(QFileDialog).reject()
        dialog = analyst.shown(ScoreDialog)
        name = dialog.which.currentData()
        dialog.reject()
        return name

    analyst.open("iris.csv")
    analyst.workspace.lineup.configure(0, wb.CART(max_depth=1, min_leaf=5))
    analyst.workspace.lineup.configure(2, wb.CART(max_depth=1))
    analyst.grow()
    assert "C4.5 is the most accurate" in analyst.classify.verdict.text()
    assert offered() == analyst.classify.details.leaves.tree_view.name == "C4.5"

    analyst.grow("titanic.csv")
    analyst.bot.keyClick(turn_to(analyst, "Confusion").cards[1].slider, Qt.Key.Key_PageDown)
    analyst.settle()
    assert offered() == "C4.5 (Yes from 40%)"


def test_a_click_puts_the_threshold_there(analyst):
    analyst.grow("titanic.csv")
    slider = turn_to(analyst, "Confusion").cards[2].slider
    analyst.click(slider, QPoint(slider.width() // 5, slider.height() // 2))
    analyst.settle()
    assert analyst.workspace.lineup.entries[2].learner.threshold == pytest.approx(0.2, abs=0.03)


def test_four_results_leave_the_baseline_in_sight(analyst):
    analyst.open("titanic.csv")
    analyst.workspace.lineup.add(wb.DecisionList())
    analyst.grow()
    view = turn_to(analyst, "Scores").overall
    assert view.model().columnCount() == 6
    assert view.horizontalScrollBar().maximum() == 0


def test_another_file_starts_at_its_trees_and_the_last_is_not_called_changed(analyst):
    analyst.grow("iris.csv")
    turn_to(analyst, "Curves")
    assert analyst.grow("titanic.csv")["CART"].isVisible()
    lines = analyst.cells(turn_to(analyst, "History").view)
    assert {tuple(x[1:3]) for x in lines} == {("titanic.csv", "current"), ("iris.csv", "not open")}


def test_deleting_from_a_list_that_has_fallen_behind_keeps_the_newer_results(analyst):
    analyst.grow("iris.csv")
    results = analyst.workspace.results
    listed = results.report
    results.add(wb.CHAID())
    analyst.settle()
    results.delete(listed, listed.named("ID3"))
    assert {each.name for each in results.report.results} == {"C4.5", "CART", "CHAID"}
