"""The one paint routine. The canvas calls it card by card; an export, for a whole tree."""

from collections.abc import Collection, Iterable

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPen

from workbench.core.progress import Progress
from workbench.drawing.cards import BAR_HEIGHT, BODY, PADDING, TITLE, Card
from workbench.drawing.layout import Direction, Layout
from workbench.drawing.theme import Theme, class_colour
from workbench.trees.tree import likeliest

_RADIUS = 5.0
_BADGE_HEIGHT = 14.0
_THINNEST_EDGE, _THICKEST_EDGE = 1.2, 13.0


def paint_tree(painter: QPainter, layout: Layout, theme: Theme, progress: Progress) -> None:
    for place in range(1, len(layout)):
        progress.check()
        paint_edges(painter, layout, [place], theme)
    for place in range(len(layout)):
        progress.check()
        paint_card(painter, layout, place, theme)


def paint_edges(
    painter: QPainter,
    layout: Layout,
    places: Iterable[int],
    theme: Theme,
    lit: Collection[int] = (),
) -> None:
    """The edge into each of `places`, as wide as its share of the rows."""
    rows = layout.drafter.tree.nodes["rows"]
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for place in sorted(places, key=lit.__contains__):
        share = rows[layout.nodes_behind(place)].sum() / rows[layout.view.root]
        width = _THINNEST_EDGE + (_THICKEST_EDGE - _THINNEST_EDGE) * share
        colour = theme.tint(QColor(theme.accent), 0.6) if place in lit else QColor(theme.edge)
        painter.setPen(QPen(colour, width, c=Qt.PenCapStyle.FlatCap))
        painter.drawPath(_edge(layout, place))


def _edge(layout: Layout, place: int) -> QPainterPath:
    """It starts and ends just under the cards, so that no corner of a wide stroke shows."""
    parent, child = layout.rect(int(layout.places["parent"][place])), layout.rect(place)
    if layout.view.direction is Direction.ACROSS:
        start, end = (
            QPointF(parent.right(), parent.center().y()),
            QPointF(child.left(), child.center().y()),
        )
        forward, reach = QPointF(1, 0), (end.x() - start.x()) / 2
    else:
        start, end = (
            QPointF(parent.center().x(), parent.bottom()),
            QPointF(child.center().x(), child.top()),
        )
        forward, reach = QPointF(0, 1), (end.y() - start.y()) / 2
    path = QPainterPath(start - forward * _RADIUS)
    # A short card among tall ones runs straight until it is clear of them.
    clear = layout.level_ends[layout.places["level"][place] - 1] - QPointF.dotProduct(
        start, forward
    )
    start, reach = start + forward * clear, reach - clear / 2
    path.lineTo(start)
    path.cubicTo(start + forward * reach, end - forward * reach, end)
    path.lineTo(end + forward * _RADIUS)
    return path


def card_colour(card: Card, is_regression: bool, theme: Theme) -> QColor:
    return (
        theme.ramp(card.shares[0]) if is_regression else class_colour(int(likeliest(card.shares)))
    )


def paint_card(
    painter: QPainter, layout: Layout, place: int, theme: Theme, *, selected: bool = False
) -> None:
    rect, card, hidden = layout.rect(place), layout.card(place), layout.n_hidden(place)
    is_regression = layout.drafter.tree.is_regression
    painter.setPen(QPen(QColor(theme.line), 1))
    painter.setBrush(QColor(theme.surface))
    if hidden:
        painter.drawRoundedRect(rect.translated(3, 3), _RADIUS, _RADIUS)
    elif not layout.places["count"][place]:
        strength = 0.22 + 0.06 * card.shares[0] if is_regression else 0.17
        painter.setBrush(theme.tint(card_colour(card, is_regression, theme), strength))
    if selected:
        painter.setPen(QPen(QColor(theme.accent), 2))
    painter.drawRoundedRect(rect, _RADIUS, _RADIUS)
    inner = rect.adjusted(PADDING, PADDING - 1, -PADDING, -PADDING)
    _paint_words(painter, inner, card, theme)
    bar = QRectF(inner.left(), inner.bottom() - BAR_HEIGHT, inner.width(), BAR_HEIGHT)
    paint_bar(painter, bar, card.shares, is_regression, theme)
    if hidden:
        paint_badge(painter, rect, f"+{hidden:,}", theme)


def _paint_words(painter: QPainter, inner: QRectF, card: Card, theme: Theme) -> None:
    top = inner.top()
    for style, lines in ((TITLE, card.title), (BODY, card.answer)):
        for line in lines:
            style.draw(painter, inner.left(), top, line, theme.text)
            top += style.line_height
    if card.rows_below:
        BODY.draw(painter, inner.left(), top, card.rows, theme.muted)
    else:
        left = inner.right() - BODY.width(card.rows)
        BODY.draw(painter, left, top - BODY.line_height, card.rows, theme.muted)


def paint_bar(
    painter: QPainter, bar: QRectF, shares: Iterable[float], is_regression: bool, theme: Theme
) -> None:
    """The classes side by side, or a mean's place on a scale that the whole tree shares."""
    parts = np.fromiter(shares, float)
    if is_regression:
        painter.fillRect(bar, theme.tint(QColor(theme.faint), 0.3))
        filled = QRectF(bar.left(), bar.top(), 3 + (bar.width() - 3) * parts[0], bar.height())
        painter.fillRect(filled, theme.ramp(parts[0]))
        return
    left = bar.left()
    for label in np.flatnonzero(parts).tolist():
        # Each runs to the end, under the next, which leaves no seam between them.
        painter.fillRect(QRectF(QPointF(left, bar.top()), bar.bottomRight()), class_colour(label))
        left += bar.width() * parts[label]


def badge_rect(card: QRectF, text: str) -> QRectF:
    width = max(BODY.width(text) + 10, 20)
    return QRectF(card.right() + 4 - width, card.top() - _BADGE_HEIGHT / 2, width, _BADGE_HEIGHT)


def paint_badge(painter: QPainter, card: QRectF, text: str, theme: Theme) -> None:
    badge = badge_rect(card, text)
    painter.setPen(QPen(QColor(theme.line), 1))
    painter.setBrush(QColor(theme.badge))
    painter.drawRoundedRect(badge, _BADGE_HEIGHT / 2, _BADGE_HEIGHT / 2)
    BODY.draw(painter, badge.center().x() - BODY.width(text) / 2, badge.top(), text, theme.muted)
