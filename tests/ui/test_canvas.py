import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QGuiApplication, QNativeGestureEvent, QPointingDevice, QWheelEvent
from PySide6.QtWidgets import QApplication

from tests.tables import random_frame

LEFT, NO_KEYS = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def pane(analyst):
    return analyst.grow("titanic.csv")["ID3"]


def card_titled(canvas, title):
    return next(
        card for card in canvas.cards.values() if card.layout.card(card.place).title == (title,)
    )


def on_screen(canvas, card):
    return canvas.mapFromScene(card.layout.rect(card.place).center())


def test_the_wheel_zooms_around_the_pointer(pane):
    canvas, at = pane.canvas, QPointF(120, 90)
    zoom, under = canvas.zoom, canvas.scene_point(at)
    wheel = QWheelEvent(
        at,
        at,
        QPoint(),
        QPoint(0, 240),
        Qt.MouseButton.NoButton,
        NO_KEYS,
        Qt.ScrollPhase.NoScrollPhase,
        False,
    )
    QApplication.sendEvent(canvas.viewport(), wheel)
    assert canvas.zoom == pytest.approx(zoom * 1.25**2)
    assert canvas.scene_point(at).toTuple() == pytest.approx(under.toTuple(), abs=1)


def test_pinching_zooms(pane):
    canvas, at, zoom = pane.canvas, QPointF(50, 50), pane.canvas.zoom
    kind, device = Qt.NativeGestureType.ZoomNativeGesture, QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        canvas.viewport(), QNativeGestureEvent(kind, device, 2, at, at, at, 0.5, QPointF())
    )
    assert canvas.zoom == pytest.approx(zoom * 1.5)


def test_dragging_pans_and_fit_returns(analyst, pane):
    canvas, before = pane.canvas, pane.canvas.visible_rect
    analyst.click(pane.buttons["in"])
    corner = canvas.mapFromScene(QPointF())
    analyst.bot.mousePress(canvas.viewport(), LEFT, pos=QPoint(50, 50))
    analyst.bot.mouseMove(canvas.viewport(), QPoint(90, 80))
    analyst.bot.mouseRelease(canvas.viewport(), LEFT, pos=QPoint(90, 80))
    assert canvas.mapFromScene(QPointF()) - corner == QPoint(40, 30)
    assert analyst.workspace.selection.tree_view is None
    analyst.click(pane.buttons["fit"])
    assert canvas.visible_rect == before


def test_folding_and_unfolding_keep_the_card_in_place(analyst, pane):
    canvas, count = pane.canvas, len(pane.canvas.tree_view.layout)
    at = on_screen(canvas, card_titled(canvas, "Sex: Male"))
    analyst.bot.mouseDClick(canvas.viewport(), LEFT, pos=at)
    folded = card_titled(canvas, "Sex: Male")
    assert len(canvas.tree_view.layout) == count - 4
    assert (on_screen(canvas, folded) - at).manhattanLength() <= 2
    analyst.click(canvas.viewport(), canvas.mapFromScene(folded.badge.center()))
    assert len(canvas.tree_view.layout) == count


def test_a_click_explains_a_card_and_keys_move_on(analyst, pane):
    canvas, inspector = pane.canvas, analyst.classify.inspector
    analyst.click(canvas.viewport(), on_screen(canvas, card_titled(canvas, "Sex: Male")))
    assert inspector.counts.text() == "1,731 rows (78.6%)  ·  No 1,364, Yes 367"
    for key in (Qt.Key.Key_Right, Qt.Key.Key_Down):
        analyst.bot.keyClick(canvas, key)
    analyst.press("Copy rule")
    assert QGuiApplication.clipboard().text() == "Sex is Male and Class is 2nd"


def test_a_maximised_pane_unfolds_into_its_room(analyst):
    panes = analyst.grow("churn.xlsx")
    count = len(panes["C4.5"].canvas.cards)
    analyst.click(panes["C4.5"].buttons["maximise"])
    analyst.settle()
    assert [pane.isVisible() for pane in panes.values()] == [False, True, False]
    assert len(panes["C4.5"].canvas.cards) > count


def test_a_large_tree_unfolds_whole_with_items_only_in_sight(analyst, tmp_path):
    random_frame(0, 3000).drop(columns="w").to_parquet(tmp_path / "t.parquet")
    pane = analyst.grow(tmp_path / "t.parquet")["ID3"]
    analyst.pick(pane.buttons["more"].menu(), "Unfold everything")
    canvas = pane.canvas
    assert len(canvas.tree_view.layout) == len(pane.result.model.tree) > 1000
    assert (
        canvas.grab()
        .toImage()
        .convertToFormat(canvas.grab().toImage().Format.Format_Indexed8)
        .colorCount()
        > 2
    )
    canvas.look_at(canvas.tree_view.layout.rect(500).center(), canvas.middle, 1)
    assert 500 in canvas.cards
    assert len(canvas.scene().items()) < 60


def test_a_tree_is_refitted_though_its_tab_is_left_just_after_a_resize(analyst):
    analyst.window.resize(1900, 1100)
    canvas = analyst.grow("titanic.csv")["ID3"].canvas
    analyst.window.resize(1280, 720)
    analyst.bot.wait(1)
    analyst.go_to("Preprocess")
    analyst.bot.wait(300)
    analyst.go_to("Classify")
    analyst.bot.waitUntil(lambda: canvas.zoom <= canvas.zoom_to_show_all * 1.01, timeout=3_000)
