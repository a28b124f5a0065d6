"""Trims a sweep where it folds over itself: inside a tight bend, or along a leg that is shorter than its mitres."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._lofts import Outline, approach, check_size, nearest_on, unit

STILL = 1e-6
_REACH = 64
"""How many segments of a path are searched for a crossing."""


def advances_of(sections: Floats, tangents: Floats) -> Floats:
    """How far each point moves along the directrix, from each section to the next."""
    return np.asarray(np.einsum("spx,sx->sp", np.diff(sections, axis=0), unit(tangents[:-1] + tangents[1:])))


def unfolded(sections: Floats, tangents: Floats, outline: Outline, deflection: float) -> tuple[Floats, Outline] | None:
    """The path of a point that runs backwards makes a loop, which is cut off where it crosses itself.

    None if one does not cross. A solid's paths must truly meet, or its faces would pass through each other.
    """
    slack = STILL if outline.caps else deflection

    def advances() -> Floats:
        return advances_of(sections, tangents)

    if advances().min() > -STILL:
        return sections, outline
    # A ring is opened where it is farthest from folding.
    if (sections[0] == sections[-1]).all():
        at = advances().min(1).argmax()
        middle = sections[at : at + 2].mean(0, keepdims=True)
        sections = np.vstack([middle, sections[at + 1 :], sections[1 : at + 1], middle])
        way = unit(tangents[at : at + 2].sum(0))
        tangents = np.vstack([way, tangents[at + 1 :], tangents[1 : at + 1], way])
    sections, outline = _split(sections, outline, advances(), deflection)
    width = np.linalg.norm(np.ptp(sections, axis=1), axis=1).max()
    for path in sections.swapaxes(0, 1):
        for at in np.flatnonzero(advances_of(path[:, None], tangents) < -STILL):
            is_left = (path[at + 1] != path[at]).any() and not _cut_loop(path, int(at), width, slack)
            if is_left and np.linalg.norm(path[at + 1] - path[at]) > slack:
                return None
    return (sections, outline) if advances().clip(max=0).sum(0).min() > -slack else None


def _split(sections: Floats, outline: Outline, advances: Floats, deflection: float) -> tuple[Floats, Outline]:
    """With a point wherever a fold begins along an edge, and others where it deepens."""
    a, b = advances.T[outline.edges.T]
    is_split = (np.minimum(a, b) < -STILL) & (np.maximum(a, b) > STILL)
    places = np.nonzero(is_split)[0] + a[is_split] / (a - b)[is_split]
    counts = (abs(a.clip(max=0) - b.clip(max=0)).sum(1) / (2 * deflection)).clip(1, 16).astype(np.int64)
    return divided(sections, outline, counts, places)


def divided(sections: Floats, outline: Outline, counts: NDArray[np.int64], places: Floats) -> tuple[Floats, Outline]:
    """With each edge in so many parts, and a point at each of `places`: the number of an edge, plus a share of it."""
    places = np.hstack([places, *(at + np.arange(1, it) / it for at, it in enumerate(counts))])
    places = places[np.unique(places.round(3), return_index=True)[1]]
    check_size(len(sections) * (sections.shape[1] + len(places)))
    edges, shares = places.astype(np.int64), places[:, None] % 1
    starts, ends = (sections[:, it] for it in outline.edges[edges].T)
    sections = np.insert(sections, edges + 1, starts + shares * (ends - starts), 1)
    if not outline.caps:
        return sections, Outline.open(sections.shape[1])
    sizes = iter(np.bincount(edges, minlength=len(outline.edges)) + 1)
    caps = [[sum(next(sizes) for _ in range(it)) for it in of] for of in outline.caps]
    return sections, Outline.closed(caps, outline.has_stray_holes)


def crossings(first: Floats, second: Floats, slack: float) -> Iterator[tuple[Floats, Floats, int, int]]:
    """Where two paths pass within `slack`: the point on each, and how many of its points come before.

    True crossings come first, and then those nearest to the starts.
    """
    i, j = np.mgrid[1 : min(len(first), _REACH + 1), 1 : min(len(second), _REACH + 1)].reshape(2, -1)
    on_first = approach(first[i], first[i - 1], second[j - 1], second[j])
    on_second = nearest_on(second[j - 1], second[j], on_first)
    misses = np.linalg.norm(on_second - on_first, axis=1)
    found = np.flatnonzero(misses < slack)
    for at in found[np.lexsort([(i + j)[found], misses[found] > STILL])]:
        yield on_first[at], on_second[at], i[at], j[at]


def _cut_loop(path: Floats, at: int, width: float, slack: float) -> bool:
    """Moves the points of the least loop around the segment `at` to its crossing, if it has one."""
    for point, _, before, after in crossings(path[at::-1], path[at + 1 :], slack):
        loop = path[at + 1 - before : at + 1 + after]
        # A wider loop is one of the directrix.
        if np.linalg.norm(loop - point, axis=1).max() < 2 * width:
            loop[:] = point
            return True
    return False
