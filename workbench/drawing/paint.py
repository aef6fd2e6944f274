"""The one paint routine. The canvas calls it card by card; an export, for a whole tree."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from workbench.core.arrays import Floats
from workbench.core.progress import Progress
from workbench.core.wording import amount
from workbench.drawing.cards import (
    BAR_GAP,
    BAR_HEIGHT,
    BODY,
    HISTOGRAM_HEIGHT,
    PADDING,
    TITLE,
    Card,
    Content,
)
from workbench.drawing.dress import PLAIN, Dress
from workbench.drawing.edges import paint_edges
from workbench.drawing.layout import Direction, Layout
from workbench.drawing.theme import Theme, class_colour, mixed, shade_ends
from workbench.trees.differences import Likeness
from workbench.trees.evidence import SplitHistogram

RADIUS = 5.0
_BADGE_HEIGHT = 14.0
_FADED, _GHOST = 0.62, 0.45


def paint_tree(
    painter: QPainter, layout: Layout, theme: Theme, dress: Dress, progress: Progress
) -> None:
    paint_edges(painter, layout, np.arange(1, len(layout)), theme, dress)
    for place in range(len(layout)):
        progress.check()
        paint_card(painter, layout, place, theme, dress)


def fill_of(card: Card, content: Content, theme: Theme, *, is_leaf: bool) -> QColor:
    if card.shade is not None and not math.isnan(card.shade):
        return mixed(*shade_ends(theme, content.rated), card.shade)
    if card.shade is not None or not is_leaf:
        return QColor(theme.surface)
    if content.tree.is_regression:
        return theme.tint(theme.ramp(card.shares[0]), 0.34 - 0.08 * card.shares[0])
    return theme.tint(class_colour(int(content.tree.policy.choose(card.shares))))


def paint_card(
    painter: QPainter,
    layout: Layout,
    place: int,
    theme: Theme,
    dress: Dress = PLAIN,
    *,
    selected: bool = False,
) -> None:
    rect = layout.rect(place)
    card = layout.card(place)
    hidden = layout.n_hidden(place)
    content = layout.drafter.content
    nodes = layout.nodes_behind(place)
    lit = None if dress.glow is None else float(dress.glow.take(nodes).sum())
    is_leaf = not hidden and not layout.places["count"][place]
    if pruned := dress.pruned:
        if pruned.ghosts.take(nodes).all():
            _paint_ghost(painter, layout, place, theme, dress, selected=selected)
            return
        is_leaf = not layout.is_remainder(place) and not pruned.n_below[nodes[0]]
    painter.setPen(QPen(QColor(theme.line), 1))
    if hidden and not is_leaf:
        painter.setBrush(QColor(theme.surface))
        painter.drawRoundedRect(rect.translated(3, 3), RADIUS, RADIUS)
    painter.setBrush(fill_of(card, content, theme, is_leaf=is_leaf))
    if outline := _outline(layout, place, theme, dress, is_lit=bool(lit), selected=selected):
        painter.setPen(outline)
    painter.drawRoundedRect(rect, RADIUS, RADIUS)
    _paint_face(painter, rect, card, content, theme)
    if lit == 0:
        veil = QColor(theme.surface)
        veil.setAlphaF(_FADED)
        painter.fillRect(
            rect.adjusted(-1, -1, 4, 4) if hidden else rect.adjusted(-1, -1, 1, 1), veil
        )
    elif (
        lit
        and dress.glow is not None
        and not math.isclose(dress.glow[0], 1)
        and not layout.places["count"][place]
    ):
        _paint_pill(
            painter,
            rect.left() - 4,
            rect.top(),
            amount(lit),
            theme.accent,
            theme.accent,
            theme.on_accent,
        )
    if hidden:
        paint_badge(painter, rect, badge_text(layout, place, dress), theme)
    if not layout.is_remainder(place) and (mark := dress.marks.get(nodes[0])):
        is_across = layout.direction is Direction.ACROSS
        at = (
            QPointF(rect.right() + 2.5, rect.center().y())
            if is_across
            else QPointF(rect.center().x(), rect.bottom() + 2)
        )
        paint_mark(painter, at, mark.likeness, theme)


def _paint_ghost(
    painter: QPainter, layout: Layout, place: int, theme: Theme, dress: Dress, *, selected: bool
) -> None:
    rect = layout.rect(place)
    pen = QPen(QColor(theme.faint), 1, Qt.PenStyle.DashLine)
    painter.setPen(QPen(QColor(theme.accent), 2) if selected else pen)
    painter.setBrush(QColor(theme.surface))
    painter.drawRoundedRect(rect, RADIUS, RADIUS)
    painter.setOpacity(_GHOST)
    _paint_face(painter, rect, layout.card(place), layout.drafter.content, theme)
    painter.setOpacity(1)
    if layout.n_hidden(place):
        paint_badge(painter, rect, badge_text(layout, place, dress), theme)


def _outline(
    layout: Layout, place: int, theme: Theme, dress: Dress, *, is_lit: bool, selected: bool
) -> QPen | None:
    if selected:
        return QPen(QColor(theme.accent), 2)
    if dress.found is not None and dress.found_below is not None:
        nodes = layout.nodes_behind(place)
        if dress.found.take(nodes).any():
            return QPen(QColor(theme.found), 2.2)
        if layout.n_hidden(place) and dress.found_below.take(nodes).any():
            return QPen(QColor(theme.found), 1.6, Qt.PenStyle.DashLine)
    return QPen(QColor(theme.accent), 1.2) if is_lit else None


def _paint_face(
    painter: QPainter, rect: QRectF, card: Card, content: Content, theme: Theme
) -> None:
    inner = rect.adjusted(PADDING, PADDING - 1, -PADDING, -PADDING)
    top = inner.top()
    muted = theme.muted if card.shade is None else theme.text
    for style, lines, colour in (
        (TITLE, card.title, theme.text),
        (BODY, card.answer, theme.text),
        (BODY, card.notes, muted),
    ):
        for line in lines:
            style.draw(painter, inner.left(), top, line, colour)
            top += style.line_height
        if lines is card.answer and card.rows:
            BODY.draw(
                painter,
                inner.right() - BODY.width(card.rows),
                top - BODY.line_height,
                card.rows,
                muted,
            )
    bar = QRectF(inner.left(), inner.bottom() - BAR_HEIGHT, inner.width(), BAR_HEIGHT)
    if card.has_bar:
        paint_bar(painter, bar, card.shares, content.tree.is_regression, theme)
    if card.histogram:
        area = QRectF(
            inner.left(), bar.top() - BAR_GAP - HISTOGRAM_HEIGHT, inner.width(), HISTOGRAM_HEIGHT
        )
        _paint_histogram(painter, area, card.histogram, content, theme)


def paint_bar(
    painter: QPainter, bar: QRectF, shares: Floats, is_regression: bool, theme: Theme
) -> None:
    """The classes side by side, or a mean's place on a scale that the whole tree shares."""
    if is_regression:
        painter.fillRect(bar, theme.tint(QColor(theme.faint), 0.3))
        filled = QRectF(bar.left(), bar.top(), 3 + (bar.width() - 3) * shares[0], bar.height())
        painter.fillRect(filled, theme.ramp(shares[0]))
        return
    left = bar.left()
    for label in np.flatnonzero(shares).tolist():
        # Each runs to the end, under the next, which leaves no seam between them.
        painter.fillRect(QRectF(QPointF(left, bar.top()), bar.bottomRight()), class_colour(label))
        left += bar.width() * shares[label]


def _paint_histogram(
    painter: QPainter, area: QRectF, shown: SplitHistogram, content: Content, theme: Theme
) -> None:
    pitch = area.width() / len(shown.heights)
    heights = shown.heights * (area.height() / max(shown.heights.sum(axis=1).max(), 1e-300))
    floors = area.bottom() - heights.cumsum(axis=1)
    places = content.place_on_scale(shown.means)
    for bar, label in np.argwhere(heights).tolist():
        colour = theme.ramp(places[bar]) if content.tree.is_regression else class_colour(label)
        left = area.left() + pitch * (bar + 0.08)
        painter.fillRect(
            QRectF(left, floors[bar, label], 0.84 * pitch, heights[bar, label]), colour
        )
    painter.setPen(QPen(QColor(theme.text), 1))
    for cut in shown.cuts:
        x = area.left() + cut * area.width()
        painter.drawLine(QLineF(x, area.top(), x, area.bottom() + 1))


def badge_text(layout: Layout, place: int, dress: Dress) -> str:
    if place in dress.pages:
        return f"page {dress.pages[place]}"
    n_left = n_hidden = layout.n_hidden(place)
    if pruned := dress.pruned:
        nodes = layout.nodes_behind(place)
        n_own = np.sum(~pruned.ghosts[nodes]) * layout.is_remainder(place)
        n_left = int(pruned.n_below[nodes].sum() + n_own)
    if n_left == n_hidden:
        return f"+{n_hidden:,}"
    return f"+{n_left:,} of {n_hidden:,}" if n_left else f"{n_hidden:,} cut"


def badge_rect(card: QRectF, text: str) -> QRectF:
    width = _pill_width(text)
    return QRectF(card.right() + 4 - width, card.top() - _BADGE_HEIGHT / 2, width, _BADGE_HEIGHT)


def paint_badge(painter: QPainter, card: QRectF, text: str, theme: Theme) -> None:
    _paint_pill(
        painter,
        badge_rect(card, text).left(),
        card.top(),
        text,
        theme.line,
        theme.badge,
        theme.muted,
    )


def _pill_width(text: str) -> float:
    return max(BODY.width(text) + 10, 20)


def _paint_pill(
    painter: QPainter, left: float, middle: float, text: str, line: str, fill: str, ink: str
) -> None:
    pill = QRectF(left, middle - _BADGE_HEIGHT / 2, _pill_width(text), _BADGE_HEIGHT)
    painter.setPen(QPen(QColor(line), 1))
    painter.setBrush(QColor(fill))
    painter.drawRoundedRect(pill, _BADGE_HEIGHT / 2, _BADGE_HEIGHT / 2)
    BODY.draw(painter, pill.center().x() - BODY.width(text) / 2, pill.top(), text, ink)


def paint_mark(painter: QPainter, centre: QPointF, likeness: Likeness, theme: Theme) -> None:
    """Its sign tells them apart as well as its colour."""
    sign, fill = (("=", theme.same), ("≈", theme.other_cut), ("≠", theme.different))[likeness]
    painter.setPen(QPen(QColor(theme.surface), 1))
    painter.setBrush(QColor(fill))
    painter.drawEllipse(centre, 6.5, 6.5)
    TITLE.draw(
        painter,
        centre.x() - TITLE.width(sign) / 2,
        centre.y() - TITLE.line_height / 2 - 0.7,
        sign,
        "#ffffff",
    )
