"""A tidy layout (after Reingold and Tilford) in linear time, for cards of any size.

Subtrees are pushed together until their outlines touch. That packs small ones to one side, so
the tree is laid out in both directions and the two are averaged, which keeps every distance.
"""

import numpy as np

from workbench.core.jit import Array, Kernel, helper, whole

PLACE = np.dtype(
    [
        ("node", np.int64),  # For a card that stands for several small branches, their parent.
        ("is_remainder", np.bool_),
        ("parent", np.int64),  # This and `first` are places in the layout, not nodes.
        ("first", np.int64),
        ("count", np.int64),
        ("level", np.int64),
        ("breadth", np.float64),
        ("centre", np.float64),
        ("offset", np.float64),
        # The next place down each outline of a subtree, and how far it lies from this one.
        ("next", np.int64, 2),
        ("step", np.float64, 2),
    ],
    align=True,
)
_NEAR, _FAR = 0, 1


@Kernel
def list_places(
    nodes: Array,
    shown: Array,
    standing: Array,
    mirrored: Array,
    root: int,
    skipped: int,
    places: Array,
) -> int:
    """List the visible cards level by level, and return how many there are.

    `shown` is how many children each node shows; `standing` ranks a node's size among siblings.
    The root's `skipped` largest children are left out.
    """
    places[0].node, places[0].is_remainder, places[0].parent, places[0].level = root, False, -1, 0
    done, count = 0, 1
    while done < count:
        place = places[done]
        node, n_shown = nodes[place.node], 0 if place.is_remainder else shown[place.node]
        place.first, end = count, node.first_child + node.n_children
        for turn in range(node.first_child, end + (n_shown < node.n_children) if n_shown else 0):
            child = (
                node.first_child + end - 1 - turn if mirrored[place.node] and turn < end else turn
            )
            if child == end or (0 if done else skipped) <= standing[child] < n_shown:
                added = places[count]
                added.node, added.is_remainder = place.node if child == end else child, child == end
                added.parent, added.level = done, place.level + 1
                count += 1
        place.count = count - place.first
        done += 1
    return count


@helper
def _set_beside(
    places: Array, first: int, before: int, child: int, gap: float, wider: float
) -> None:
    """Set a subtree as near to its earlier siblings as it fits, and join their outlines."""
    # Four outlines are walked down together: the two that face each other, and the outer two.
    outer_near, facing_far, facing_near, outer_far = first, before, child, child
    at_outer_near, at_facing_far = places[first].offset, places[before].offset
    at_facing_near, at_outer_far, offset, space = 0.0, 0.0, -np.inf, gap
    while True:
        earlier, later = places[facing_far], places[facing_near]
        touching = at_facing_far + (earlier.breadth + later.breadth) / 2 - at_facing_near
        offset, space = max(offset, touching + space), wider
        if earlier.next[_FAR] < 0 or later.next[_NEAR] < 0:
            break
        at_outer_near += places[outer_near].step[_NEAR]
        at_facing_far += earlier.step[_FAR]
        at_facing_near += later.step[_NEAR]
        at_outer_far += places[outer_far].step[_FAR]
        outer_near, outer_far = places[outer_near].next[_NEAR], places[outer_far].next[_FAR]
        facing_far, facing_near = earlier.next[_FAR], later.next[_NEAR]
    places[child].offset = offset
    if earlier.next[_FAR] >= 0:
        places[outer_far].next[_FAR] = earlier.next[_FAR]
        places[outer_far].step[_FAR] = at_facing_far + earlier.step[_FAR] - offset - at_outer_far
    elif later.next[_NEAR] >= 0:
        places[outer_near].next[_NEAR] = later.next[_NEAR]
        places[outer_near].step[_NEAR] = offset + at_facing_near + later.step[_NEAR] - at_outer_near


@Kernel
def spread_places(places: Array, sibling_gap: float, cousin_gap: float) -> None:
    """Give each card its centre across the tree, with the root's at zero."""
    for place in places:
        place.centre = 0.0
    for direction in (1, -1):
        for index in range(len(places) - 1, -1, -1):
            place = places[index]
            place.next[_NEAR] = place.next[_FAR] = -1
            if place.count == 0:
                continue
            first = place.first if direction > 0 else place.first + place.count - 1
            last = first + direction * (place.count - 1)
            places[first].offset = 0.0
            for child in range(first + direction, last + direction, direction):
                _set_beside(places, whole(first), child - direction, child, sibling_gap, cousin_gap)
            middle = places[last].offset / 2
            for child in range(place.first, place.first + place.count):
                places[child].offset -= middle
                places[child].centre += direction * places[child].offset / 2
            place.next[_NEAR], place.step[_NEAR] = first, -middle
            place.next[_FAR], place.step[_FAR] = last, middle
    for index in range(1, len(places)):
        places[index].centre += places[places[index].parent].centre
