import workbench as wb
from workbench.ui.results.export_dialog import ExportDialog


def test_the_tables_take_more_room_and_give_it_back(analyst):
    analyst.grow("churn.xlsx")
    details = analyst.classify.details
    before = details.size()
    analyst.click(details.room_button)
    analyst.settle()
    assert details.height() > 1.5 * before.height()
    assert details.width() > before.width()
    analyst.click(details.room_button)
    analyst.settle()
    assert details.size() == before


def test_more_splits_come_into_sight(analyst):
    analyst.grow("churn.xlsx")["CART"].canvas.select(0)
    analyst.settle()
    inspector = analyst.classify.inspector
    analyst.click(inspector.more_button)
    analyst.settle()
    assert inspector.splits.mapTo(inspector, inspector.splits.rect().topLeft()).y() < 10


def test_learners_that_sit_out_share_one_pane(analyst):
    panes = analyst.grow("house-prices.csv")
    assert [name for name, pane in panes.items() if pane.isVisible()] == ["ID3", "CART"]


def test_the_only_tree_in_sight_is_the_one_exported(analyst):
    analyst.click(analyst.grow("iris.csv")["C4.5"].buttons["maximise"])
    analyst.press("Export image…")
    assert analyst.shown(ExportDialog).which.currentText() == "C4.5"


def test_the_room_of_many_results_goes_back_to_the_next_files_trees(analyst):
    analyst.grow("iris.csv")
    usual = analyst.classify.details.height()
    analyst.workspace.lineup.add(wb.CHAID())
    analyst.grow()
    assert analyst.classify.details.height() > usual
    analyst.workspace.lineup.remove(3)
    analyst.grow("titanic.csv")
    assert analyst.classify.details.height() == usual
