from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QRectF, QSizeF

import workbench as wb
from tests.tables import PREDICTORS, frames, sample
from workbench.drawing.cards import BODY, NARROW, PADDING, SLIM, TITLE, WIDE
from workbench.drawing.fitting import fitted, scale_to_fit
from workbench.drawing.layout import Direction, Drafter
from workbench.drawing.panel import Panel
from workbench.drawing.picture import COLOUR, DETAIL, Look
from workbench.trees.evidence import Evidence

pytestmark = pytest.mark.usefixtures("qapp")

EVIDENCE = {}
looks = st.builds(
    Look, detail=st.sampled_from(list(DETAIL.choices)), colour=st.sampled_from(list(COLOUR.choices))
)
names = st.text("Wim _-.,<&é年龄שלוםж😀\n", min_size=1, max_size=90)


@st.composite
def models(draw):
    frame = draw(frames(classes=(0, 2, 8), most_rows=120))
    titles = draw(
        st.lists(names.filter(lambda name: name != "y"), min_size=6, max_size=6, unique=True)
    )
    frame["colour"] = frame.colour.cat.rename_categories(
        draw(st.lists(names, min_size=5, max_size=5, unique=True))
    )
    learner = wb.CART
    if frame.y.dtype == "category":
        prefix = draw(names)
        frame["y"] = frame.y.cat.rename_categories(lambda label: prefix + label)
        learner = draw(st.sampled_from([wb.ID3, wb.C45, wb.CART]))
    frame = frame.rename(columns=dict(zip(PREDICTORS, titles, strict=True)))
    model = learner(prune="none").fit(frame, "y", predictors=titles)
    EVIDENCE[model] = Evidence.of(model, frame)
    return model


def drafter_of(model, look=None):
    evidence = EVIDENCE.get(model)
    return Drafter(Panel(model, "", training=evidence, test=evidence), look or Look())


def assert_tidy(layout):
    page, rects = QRectF(0, 0, *layout.size.toTuple()), [layout.rect(p) for p in range(len(layout))]
    for place, rect in enumerate(rects):
        assert page.contains(rect)
        assert not any(rect.adjusted(-7, -7, 7, 7).intersects(other) for other in rects[:place])
        card, room = layout.card(place), rect.width() - 2 * PADDING
        assert max(map(TITLE.width, card.title)) <= room + 0.5
        assert max(map(BODY.width, [*card.answer, *card.notes, card.rows])) <= room + 0.5
        assert not card.rows or BODY.width(card.answer[-1]) + BODY.width(card.rows) < room
        assert card.height <= rect.height()
    assert layout.n_nodes_shown + sum(map(layout.n_hidden, range(len(layout)))) == len(
        layout.drafter.tree
    )


@given(
    models(),
    st.sampled_from(Direction),
    st.sampled_from([WIDE, NARROW, SLIM]),
    looks,
    st.integers(0, 99),
)
def test_no_overlap_and_no_clipping_however_it_is_folded(model, direction, cut, look, seed):
    drafter, lots = drafter_of(model, look), np.random.default_rng(seed)
    shown = drafter.unfolded().shown
    shown = np.where(lots.random(len(shown)) < 0.2, lots.integers(0, shown + 1), shown).astype(
        np.int32
    )
    assert_tidy(
        drafter.lay_out(replace(drafter.folded(), shown=shown, direction=direction, cut=cut))
    )


@settings(max_examples=25)
@given(models(), st.integers(380, 1200), st.integers(330, 700))
def test_fitting_folds_rather_than_shrinks(model, width, height):
    for layout in fitted(drafter_of(model), QSizeF(width, height)).values():
        assert_tidy(layout)
        assert scale_to_fit(layout, QSizeF(width, height)) >= 1 or layout.n_levels == 2


@settings(max_examples=25)
@given(models(), st.sampled_from(Direction), st.floats(0, 1), st.floats(0, 1))
def test_culling_misses_no_visible_card(model, direction, across, down):
    drafter = drafter_of(model)
    layout = drafter.lay_out(replace(drafter.unfolded(), direction=direction))
    window = QRectF(across * layout.size.width() - 100, down * layout.size.height() - 100, 300, 200)
    visible = {place for place in range(len(layout)) if layout.rect(place).intersects(window)}
    assert visible <= {place for span in layout.spans_within(window) for place in span}


def test_a_parent_is_centred_on_its_children():
    drafter = drafter_of(wb.ID3().fit(sample("titanic.csv")))
    layout = drafter.lay_out(drafter.unfolded())
    for place in layout.places[layout.places["count"] > 0]:
        ends = layout.places["centre"][[place["first"], place["first"] + place["count"] - 1]]
        assert place["centre"] == pytest.approx(ends.mean())


def test_a_split_of_forty_branches_folds_its_small_ones():
    store = np.repeat(np.arange(40), np.arange(40) + 2)
    model = wb.ID3().fit(pd.DataFrame({"store": store.astype(str), "y": store % 3}))
    layout = fitted(drafter_of(model), QSizeF(400, 360))[Direction.ACROSS]
    titles = [layout.card(place).title[0] for place in range(1, len(layout))]
    assert titles[-2:] == ["store: 39", f"{41 - len(titles)} more branches"]


def test_long_names_that_differ_at_the_end_are_told_apart():
    stem = "How satisfied were you overall with the speed of our delivery service in "
    frame = pd.DataFrame(
        {stem + "May": list("aaaabbbb"), stem + "June": list("ccddccdd"), "y": list("ppppqqrr")}
    )
    drafter = drafter_of(wb.ID3().fit(frame))
    layout = drafter.lay_out(drafter.unfolded())
    endings = [" ".join(layout.card(place).title).split()[-2:] for place in range(1, 5)]
    assert endings == [["May:", "a"], ["May:", "b"], ["June:", "c"], ["June:", "d"]]


@settings(max_examples=20)
@given(models(), st.sampled_from(Direction), looks)
def test_estimated_boxes_still_hold_their_cards(model, direction, look):
    drafter = drafter_of(model, look)
    with patch.multiple("workbench.drawing.layout", _MOST_MEASURED=0, _MOST_SAMPLED=2):
        view = replace(drafter.unfolded(), direction=direction, cut=NARROW)
        assert_tidy(drafter.lay_out(view, may_estimate=True))
