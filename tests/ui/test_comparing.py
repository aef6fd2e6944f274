from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QGuiApplication

import workbench as wb
from tests.tables import sample
from tests.ui.test_canvas import card_titled, on_screen
from workbench.trees.words import rule
from workbench.ui.classify.chips import OptionsPopup
from workbench.ui.results.export_dialog import ExportDialog
from workbench.ui.results.rows_dialog import RowsDialog


@pytest.fixture
def panes(analyst):
    return analyst.grow("titanic.csv")


def click_card(analyst, pane, title):
    analyst.click(pane.canvas.viewport(), on_screen(pane.canvas, card_titled(pane.canvas, title)))
    analyst.settle()


def page(analyst, title):
    details = analyst.classify.details
    index = [each.title for each in details.pages].index(title)
    analyst.click(details.tabs, details.tabs.tabRect(index).center())
    analyst.settle()
    return details.pages[index]


def choose_look(analyst, text):
    analyst.classify.view_bar.look_menu.aboutToShow.emit()
    analyst.pick(analyst.classify.view_bar.look_menu, text)


def test_the_trees_run_the_same_way_with_their_levels_in_the_same_order(panes):
    layouts = [pane.canvas.tree_layout for pane in panes.values()]
    assert len({layout.view.direction for layout in layouts}) == 1
    assert {layout.card(1).title[0] for layout in layouts} == {"Sex: Female"}


def test_a_card_is_explained_and_its_rows_light_up_elsewhere(analyst, panes):
    analyst.press("Mark differences")
    click_card(analyst, panes["CART"], "Sex: Female")
    inspector = analyst.classify.inspector
    assert "ID3 asks about “Class”, but divides it differently." in inspector.fate.text()
    assert analyst.cells(inspector.splits)[0][1] == "chosen"
    assert inspector.arithmetic.text().startswith("Gini = 1 − (126/470)² − (344/470)² = 0.392")
    assert panes["ID3"].canvas.tree_view.dress.glow[:3].tolist() == [470, 470, 0]
    analyst.press("Show rows")
    dialog = analyst.shown(RowsDialog)
    assert dialog.model.rowCount() == 470
    analyst.click_cell(dialog.view, 0, 0)
    assert list(analyst.workspace.highlights.paths) == list(panes)


def test_an_earlier_result_can_stand_beside_the_new(analyst, panes):
    analyst.click(analyst.classify.chips.chips[2].options_button)
    analyst.type(analyst.shown(OptionsPopup).form.fields["max_depth"], "1")
    analyst.press("Done", analyst.shown(OptionsPopup))
    analyst.grow()
    view = analyst.classify.details.results.view
    for row in (3, 0, 1):
        analyst.click_cell(view, row, 0, checkbox=True)
    assert [(p.name, p.model.n_leaves) for p in analyst.workspace.board.panels] == [
        ("CART (depth 1)", 2),
        ("CART", 10),
    ]
    assert list(analyst.classify.panes.by_name) == ["CART (depth 1)", "CART"]
    assert analyst.workspace.board.verdict.startswith("Both beat")


def test_focus_and_the_breadcrumb(analyst, panes):
    pane = panes["ID3"]
    click_card(analyst, pane, "Sex: Male")
    analyst.press("Focus")
    assert pane.canvas.tree_layout.card(0).title == ("Sex: Male",)
    analyst.press("All rows", pane.breadcrumb)
    assert pane.canvas.tree_view.root == 0
    assert not pane.breadcrumb.isVisible()


def test_depth_and_the_minimap(analyst, panes):
    analyst.pick(analyst.classify.view_bar.depth_menu, "1 level")
    assert [len(pane.canvas.tree_layout) for pane in panes.values()] == [3, 3, 3]
    analyst.pick(analyst.classify.view_bar.depth_menu, "Everything")
    canvas = panes["ID3"].canvas
    assert not canvas.minimap.isVisible()
    canvas.zoom_by(3)
    analyst.click(canvas.minimap, QPoint(85, 6))
    assert canvas.visible_rect.center().x() > 0.8 * canvas.content.width()
    assert canvas.visible_rect.center().y() < 0.1 * canvas.content.height()


def test_searching_outlines_and_unfolds_a_column(analyst):
    panes, search = analyst.grow("churn.xlsx"), analyst.classify.view_bar.search
    analyst.type(search, "disc")
    search.completer().popup().hide()
    analyst.bot.keyClick(search, Qt.Key.Key_Return)
    analyst.settle()
    for canvas in (pane.canvas for pane in panes.values()):
        found = [
            c for c in canvas.cards.values() if canvas.tree_view.dress.found[c.layout.node(c.place)]
        ]
        assert found
        assert all("Discount" in " ".join(c.layout.card(c.place).title) for c in found)


def test_cards_change_their_detail_and_colour(analyst, panes, tmp_path):
    def root():
        return panes["CART"].canvas.tree_layout.card(0)

    choose_look(analyst, "With a histogram")
    assert root().histogram.heights.tolist() == [[1364, 367], [126, 344]]
    choose_look(analyst, "Colour by the rate of “Yes”")
    assert root().answer == ("Yes 32%",)
    sample("titanic.csv").frame[::10].to_csv(tmp_path / "test.csv", index=False)
    analyst.pick(analyst.classify.plan_button.choices, "A separate test file")
    analyst.give_file_name(tmp_path / "test.csv")
    panes = analyst.grow()
    choose_look(analyst, "Colour by error on the test rows")
    assert "of 221 right" in " ".join(root().notes)
    assert analyst.area.legend.key.ramps[0].low.startswith("Error")


def test_leaves_are_linked_to_the_picture_and_saved(analyst, panes, tmp_path):
    leaves = page(analyst, "Leaves")
    analyst.click_cell(leaves.view, 1, 0)
    selection, cells = analyst.workspace.selection, analyst.cells(leaves.view)
    assert rule(selection.tree_view.model, selection.node) == cells[1][0]
    assert panes["CART"].canvas.marked in panes["CART"].canvas.cards
    assert cells[-1][-2:] == ["100.0%", "100.0%"]
    analyst.press("Save…")
    analyst.give_file_name(tmp_path / "leaves.xlsx")
    assert wb.read_table(tmp_path / "leaves.xlsx").frame.Rows.sum() == 2201


def test_rules_importance_and_disagreements(analyst):
    panes = analyst.grow("churn.xlsx")
    assert page(analyst, "Rules").text.toPlainText().startswith("No when")
    analyst.choose(analyst.classify.details.rules.form, "By leaf")
    analyst.press("Copy")
    assert (
        len(QGuiApplication.clipboard().text().splitlines()) == panes["CART"].result.model.n_leaves
    )
    assert analyst.cells(page(analyst, "Importance").view)[0][0] == "Contract"
    view = page(analyst, "Disagreements").view
    differing = (
        panes["ID3"].result.scores.predictions != panes["C4.5"].result.scores.predictions
    ).sum()
    analyst.click_cell(view, 0, 0)
    assert panes["CART"].canvas.tree_view.dress.glow[0] == differing
    analyst.press("Show rows")
    rows = analyst.cells(analyst.shown(RowsDialog).view)
    assert len(rows) == differing
    assert all(row[1] != row[2] for row in rows)


def test_what_if_answers_as_predict_does(analyst):
    panes, frame = analyst.grow("penguins.csv"), sample("penguins.csv").frame
    form = page(analyst, "What if")
    analyst.type(form.row_field, "200")
    by_name = {field.accessibleName(): field for field in form.fields.values()}
    assert float(by_name["Bill length (mm)"].text()) == frame["Bill length (mm)"][199]
    analyst.type(by_name["Flipper length (mm)"], "180")
    analyst.choose(by_name["Island"], "Dream")
    changed = frame[199:200].assign(**{"Flipper length (mm)": 180.0, "Island": "Dream"})
    for name, pane in panes.items():
        assert f"{name}: {pane.result.model.predict(changed)[0]}" in form.answer.text()
        assert (
            pane.canvas.tree_layout.place_of(analyst.workspace.highlights.paths[name].node)
            in pane.canvas.cards
        )


def test_a_subtree_is_exported_and_the_settings_are_remembered(analyst, panes, tmp_path):
    click_card(analyst, panes["ID3"], "Sex: Male")
    analyst.press("Export image…")
    dialog = analyst.shown(ExportDialog)
    analyst.choose(dialog.format, "Indented text")
    assert "|   Class = Crew" in dialog.text.toPlainText()
    analyst.choose(dialog.format, "SVG drawing")
    analyst.choose(dialog.which, "ID3, from the selected card")
    analyst.choose(dialog.form.fields["background"], "Dark")
    analyst.press("Save…", dialog)
    analyst.give_file_name(tmp_path / "men")
    assert "Where Sex is Male" in (tmp_path / "men.svg").read_text("utf-8")
    analyst.press("Export image…")
    again = analyst.shown(ExportDialog)
    assert (again.format.currentText(), again.form.value.background) == ("SVG drawing", "dark")


def test_the_dark_theme_reaches_the_canvas(analyst, panes):
    def paper():
        return panes["ID3"].canvas.grab().toImage().pixelColor(3, 3).lightness()

    analyst.pick(analyst.window.menus.view, "Dark")
    dark = paper()
    analyst.pick(analyst.window.menus.view, "Dark")
    assert dark < 60 < 240 < paper()


def test_what_if_outlasts_a_click_but_not_the_data(analyst, panes):
    form = page(analyst, "What if")
    analyst.type(form.row_field, "20")
    answer = form.answer.text()
    analyst.classify.panes.by_name["ID3"].canvas.select(1)
    analyst.settle()
    assert (form.row_field.text(), form.answer.text()) == ("20", answer)
    assert "(missing)" not in [field.currentText() for field in form.fields.values()]
    for _ in range(2):
        analyst.workspace.results.toggle("CART")
        analyst.settle()
    assert form.answer.text() == answer
    assert analyst.classify.panes.by_name["CART"].canvas.cards
    analyst.grow("iris.csv")
    form = page(analyst, "What if")
    assert {field.text() for field in (form.row_field, *form.fields.values())} == {""}


def test_trees_that_answer_alike_as_drawn_are_said_to(analyst, panes):
    frame = sample("titanic.csv").frame
    first, second = (panes[name].result.model.predict(frame) for name in ("ID3", "C4.5"))
    assert (first == second).all()
    assert analyst.cells(page(analyst, "Disagreements").view)[0][:3] == [
        "ID3 and C4.5",
        "2,201",
        "0%",
    ]


def test_the_inspector_lists_every_split_on_request(analyst):
    analyst.grow("churn.xlsx")["CART"].canvas.select(0)
    analyst.settle()
    assert len(analyst.cells(analyst.classify.inspector.splits)) == 3
    analyst.press("6 more splits")
    assert len(analyst.cells(analyst.classify.inspector.splits)) == 9


def test_the_legend_is_redrawn_when_only_its_order_differs(analyst, tmp_path):
    rows = "".join(f"{n % 7},{label}\n" for n, label in enumerate("aab" * 20))
    (path := tmp_path / "rows.csv").write_text(f"x,y\n{rows}")
    analyst.grow(path)
    shown = analyst.area.legend.key
    analyst.area.legend.show_key(replace(shown, classes=dict(reversed(shown.classes.items()))))
    analyst.area.workspace.board.changed.emit()
    assert list(analyst.area.legend.key.classes.values()) == ["a", "b"]
