from types import SimpleNamespace

import numpy as np
import psutil
import pytest
from PySide6.QtCore import Qt

import workbench as wb
from tests.tables import sample


@pytest.fixture
def tab(analyst):
    analyst.open("penguins.csv")
    analyst.go_to("Ensemble")
    return analyst.area.ensemble


def set_trees(analyst, tab, count):
    analyst.type(tab.settings.form.fields["n_trees"], str(count))


def turn_to(analyst, tab, page):
    tabs = tab.pages.tabs
    analyst.click(tabs, tabs.tabRect(tab.pages.pages.index(page)).center())
    analyst.settle()


def start_a_long_run(analyst, tab):
    ensembler = analyst.workspace.ensembler
    set_trees(analyst, tab, 5_000)
    analyst.click(tab.train_button)
    analyst.bot.waitUntil(
        lambda: bool(ensembler.live and ensembler.live.result.learner.n_trees > 3)
    )


def names(analyst, tab):
    return [line[0] for line in analyst.cells(tab.table)[:-1]]


def test_a_forest_joins_the_results_and_every_page_shows_it(analyst, tab):
    set_trees(analyst, tab, 15)
    analyst.press("Train")
    result = analyst.workspace.ensembler.result
    expected = wb.evaluate(wb.RandomForest(n_trees=15), sample("penguins.csv"))
    assert result.scores.accuracy == expected.accuracy
    assert names(analyst, tab) == ["CART", "Random forest (15 trees)"]
    assert "One readable tree, CART, gives up" in tab.notes.text()
    assert len(tab.growth.card.chart.series) == 4

    turn_to(analyst, tab, tab.importance)
    assert set(tab.importance.shuffled.chart.names) == set(result.model.importances)
    turn_to(analyst, tab, tab.dependence)
    analyst.choose(tab.dependence.pickers[1], "Island")
    assert tab.dependence.cards[1].chart.title.endswith("by Island")
    turn_to(analyst, tab, tab.members)
    analyst.type(tab.members.row_field, "1")
    analyst.settle()
    first = sample("penguins.csv").frame[:1]
    said = [result.model.member(index).predict(first)[0] for index in range(15)]
    assert [line[3] for line in analyst.cells(tab.members.view)] == said
    analyst.click_cell(tab.members.view, 4, 0)
    assert tab.members.box.canvas.tree_view.model.n_leaves == result.model.member(4).n_leaves
    assert "when it was held out" in tab.members.verdict.text()
    turn_to(analyst, tab, tab.explain)
    assert "answers as Random forest (15 trees) does on" in tab.explain.box.heading.text()


def test_stop_keeps_the_trees_and_add_more_goes_on(analyst, tab):
    ensembler = analyst.workspace.ensembler
    start_a_long_run(analyst, tab)
    analyst.press("Stop")
    count = len(ensembler.result.model.trees)
    assert 3 < count < 5_000
    analyst.press("Add more")
    learner = ensembler.result.learner
    assert learner.n_trees > count
    assert len(names(analyst, tab)) == 2
    expected = wb.evaluate(learner, sample("penguins.csv"))
    assert np.allclose(ensembler.result.scores.answers, expected.answers)


def test_cancel_and_a_refusal_leave_earlier_results(analyst, tab, monkeypatch):
    set_trees(analyst, tab, 5)
    analyst.press("Train")
    before = analyst.cells(tab.table)
    start_a_long_run(analyst, tab)
    analyst.bot.waitUntil(analyst.window.status.cancel_button.isVisible)
    analyst.press("Cancel")
    assert analyst.cells(tab.table) == before
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=1e8))
    set_trees(analyst, tab, 900_000)
    analyst.press("Train")
    assert "GB of memory" in tab.refusal.message.text()
    assert tab.refusal.isVisible()
    assert analyst.cells(tab.table) == before
    set_trees(analyst, tab, 2)
    analyst.press("Train")
    assert not tab.refusal.isVisible()


def test_a_vote_is_of_the_ticked_trees(analyst, tab):
    analyst.choose(tab.settings.method, "Vote")
    voters = tab.settings.voters
    voters.setCurrentItem(voters.findItems("ID3", Qt.MatchFlag.MatchExactly)[0])
    analyst.bot.keyClick(voters, Qt.Key.Key_Space)
    analyst.press("Train")
    assert set(analyst.workspace.ensembler.result.learner.voters) == {wb.C45(), wb.CART()}
    analyst.click(tab.pages.tabs, tab.pages.tabs.tabRect(3).center())
    analyst.settle()
    assert tab.members.box.heading.text() == "Tree 1 of 2: C4.5"
    assert not tab.more_button.isEnabled()


def test_the_single_tree_stays_in_sight_and_a_number_gets_able_voters(analyst, tab):
    analyst.open("house-prices.csv")
    analyst.go_to("Ensemble")
    for count in (2, 3, 4):
        set_trees(analyst, tab, count)
        analyst.press("Train")
    analyst.choose(tab.settings.method, "Vote")
    analyst.press("Train")
    assert len(names(analyst, tab)) == 5
    assert "CART" in analyst.workspace.results.report.shown


def test_a_base_that_shares_its_name_with_another_tree_stays_chosen(analyst):
    analyst.open("iris.csv")
    analyst.go_to("Ensemble")
    analyst.workspace.ensembler.configure(wb.Bagging(base=wb.CART(limit=3)))
    assert analyst.area.ensemble.settings.base.currentText() == "CART (2)"
