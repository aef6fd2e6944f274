import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt

import workbench as wb
from tests.tables import sample
from workbench.ui.prune.split_dialog import SplitDialog
from workbench.ui.results.export_dialog import ExportDialog


@pytest.fixture
def tab(analyst):
    analyst.open("churn.xlsx")
    analyst.go_to("Prune")
    return analyst.area.prune


def shaping(analyst):
    return analyst.workspace.pruner.bench.shaping


def click_node(analyst, canvas, node):
    centre = canvas.tree_layout.rect(canvas.tree_layout.place_of(node)).center()
    analyst.click(canvas.viewport(), canvas.mapFromScene(centre))
    analyst.settle()


def on_curve(curve, n_leaves):
    at = QPointF(np.log10(n_leaves), np.mean(curve.plot.viewRange()[1]))
    return curve.view.mapFromScene(curve.plot.mapViewToScene(at))


def test_dragging_makes_ghosts_moves_no_card_and_is_undone_at_once(analyst, tab):
    expected = wb.evaluate(wb.CART(cost="errors"), sample("churn.xlsx"), test_percent=30)
    assert tab.headline.text().startswith(
        f"On 300 rows held out from the start: {expected.headline}"
    )
    canvas, curve, first = tab.before.canvas, tab.curve_panel.curve, shaping(analyst)
    layout, picture, viewport = canvas.tree_layout, canvas.grab().toImage(), curve.view.viewport()
    analyst.bot.mousePress(viewport, Qt.MouseButton.LeftButton, pos=on_curve(curve, 40))
    assert shaping(analyst).n_leaves > 25
    analyst.bot.mouseMove(viewport, on_curve(curve, 1) + QPoint(1, 0))
    analyst.bot.mouseRelease(viewport, Qt.MouseButton.LeftButton, pos=on_curve(curve, 1))
    assert canvas.tree_view.dress.pruned.ghosts[1:].all()
    analyst.settle()
    assert canvas.tree_layout is layout
    assert canvas.grab().toImage() != picture
    assert len(tab.after.canvas.tree_layout) == 1
    assert analyst.cells(tab.details.changes) == [
        ["All rows", f"{first.tree.n_leaves} rules", "No (68%)", "700"]
    ]
    analyst.pick(analyst.window.menus.edit, "Undo")
    assert shaping(analyst) is first
    assert canvas.grab().toImage() == picture
    analyst.press("1 SE")
    assert shaping(analyst).stop == first.path.marks["1 SE"]


def test_reduced_error_steps_through_its_cuts_and_takes_a_file(analyst, tab, tmp_path):
    analyst.choose(tab.controls.method, "Reduced error")
    assert "with branches" in " ".join(tab.before.canvas.tree_layout.card(0).notes)
    assert "choose the pruning" in tab.curve_panel.readout.text()
    analyst.bot.keyClick(tab.curve_panel.slider, Qt.Key.Key_Home)
    analyst.press("Next cut")
    node = analyst.workspace.pruned_views.node
    assert np.flatnonzero(shaping(analyst).standing != shaping(analyst).tree.is_split).tolist() == [
        node
    ]
    assert tab.before.canvas.marked in tab.before.canvas.cards

    rows = sample("churn.xlsx").frame[:20].assign(**{"Monthly charge": 50.001})
    for frame, name in ((rows.drop(columns="Plan"), "lacking.csv"), (rows, "few.csv")):
        frame.to_csv(tmp_path / name, index=False)
        analyst.choose(tab.curve_panel.validation, "Validate on a file…")
        analyst.give_file_name(tmp_path / name)
        assert "validation rows lack “Plan”" in tab.refusal.message.text()
        assert tab.refusal.isVisible() == (name == "lacking.csv")
    assert len(shaping(analyst).rows) == 700
    assert "Only 20 validation rows" in tab.details.hand.status.text()


def test_a_tree_built_by_hand_is_marked_kept_and_compared(analyst, tab, tmp_path):
    analyst.go_to("Classify")
    analyst.grow()
    analyst.go_to("Prune")
    analyst.press("Bare root")
    analyst.press("Split…")
    dialog = analyst.shown(SplitDialog)
    names = [line[0] for line in analyst.cells(dialog.columns)]
    analyst.click_cell(dialog.columns, next(i for i, n in enumerate(names) if "Support" in n), 0)
    for text, said in (("many", "is not a number"), ("99", "same way"), ("3", "Support calls > 3")):
        analyst.type(dialog.value, text)
        analyst.settle()
        assert said in dialog.preview.text()
    analyst.press("Split", dialog)
    click_node(analyst, tab.after.canvas, 1)
    analyst.press("Regrow")
    grown = shaping(analyst).model.to_dict()
    click_node(analyst, tab.before.canvas, 1)
    analyst.press("Cut")
    assert shaping(analyst).model.n_leaves == 2
    analyst.press("Restore")
    assert shaping(analyst).model.to_dict() == grown
    analyst.press("Undo")
    assert "Split by hand" in tab.before.canvas.tree_layout.card(0).notes

    analyst.press("Export image…")
    dialog = analyst.shown(ExportDialog)
    analyst.choose(dialog.format, "SVG drawing")
    analyst.press("Save…", dialog)
    analyst.give_file_name(tmp_path / "both.svg")
    assert "Split by hand" in (tmp_path / "both.svg").read_text()

    summary, model = tab.after.summary.text(), shaping(analyst).model
    analyst.press("Keep")
    panes = analyst.classify.panes.by_name
    assert list(panes) == ["ID3", "C4.5", "CART", "CART (by hand)"]
    assert (panes["CART (by hand)"].result.model, panes["CART (by hand)"].summary.text()) == (
        model,
        summary,
    )
    assert {pane.result.scores.plan.n_tested for pane in panes.values()} == {300}


def test_any_pane_s_tree_can_be_pruned_and_hand_work_outlives_its_data(analyst):
    pane = analyst.grow("german-credit.csv")["C4.5"]
    analyst.pick(pane.canvas.menu, "Prune this tree")
    tab = analyst.area.prune
    assert (tab.controls.source.currentText(), tab.controls.method.currentText()) == (
        "C4.5",
        "Pessimistic",
    )
    for raising in (True, False):
        expected = wb.evaluate(
            wb.C45(raising=raising), sample("german-credit.csv"), test_percent=30
        )
        assert tab.after.summary.text().startswith(expected.headline)
        analyst.click(tab.curve_panel.raising, QPoint(6, tab.curve_panel.raising.height() // 2))
        analyst.settle()
    click_node(analyst, tab.before.canvas, 0)
    analyst.press("Cut")
    analyst.choose(analyst.area.header.target, "Amount (DM)")
    assert shaping(analyst).is_by_hand
    assert not tab.keep_button.isEnabled()
    analyst.press("Start again")
    assert "without your changes by hand" in tab.notice.message.text()
    assert "RMSE" in tab.headline.text()
    analyst.choose(tab.controls.test, "No rows")
    assert "there is no score" in tab.headline.text()
    assert not tab.keep_button.isEnabled()


def test_a_refusal_goes_when_another_tree_is_chosen(analyst, tab, tmp_path):
    analyst.choose(tab.controls.method, "Reduced error")
    (tmp_path / "other.csv").write_text("a,b\n1,2\n")
    analyst.choose(tab.curve_panel.validation, "Validate on a file…")
    analyst.give_file_name(tmp_path / "other.csv")
    assert tab.refusal.isVisible()
    analyst.choose(tab.controls.source, "ID3")
    assert not tab.refusal.isVisible()
    assert not analyst.window.banner.isVisible()


def test_split_makes_the_many_way_split_that_is_listed_until_levels_are_ticked(analyst):
    analyst.open("weather.csv")
    analyst.go_to("Prune")
    analyst.choose(analyst.area.prune.controls.source, "ID3")
    for ticks, n_leaves in ((0, 3), (1, 2)):
        analyst.press("Bare root")
        analyst.press("Split…")
        dialog = analyst.shown(SplitDialog)
        assert analyst.cells(dialog.columns)[0][0] == "Outlook, 3 branches"
        for place in range(ticks):
            analyst.click_cell(dialog.levels, place, 0)
        analyst.press("Split", dialog)
        assert shaping(analyst).n_leaves == n_leaves


def test_a_tree_pruned_to_one_leaf_offers_a_way_to_see_a_pattern(analyst, tmp_path):
    rows = ["a,no"] * 195 + ["a,yes"] * 5 + ["b,no"] * 70 + ["b,yes"] * 30
    rows += ["c,no"] * 51 + ["c,yes"] * 52
    (tmp_path / "odds.csv").write_text("\n".join(["Group,Answer", *rows]))
    analyst.open(tmp_path / "odds.csv")
    analyst.go_to("Prune")
    assert shaping(analyst).n_leaves == 1
    analyst.press("By impurity")
    assert shaping(analyst).n_leaves > 1
    assert not analyst.area.prune.lone_leaf.isVisible()
