"""Trims a sweep where it folds over itself: inside a tight bend, or along a leg that is shorter than its mitres."""

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._lofts import Outline, approach, nearest_on, unit

STILL = 1e-6
REACH = 64
"""How many sections either side of a fold are searched for the crossing."""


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
    edges, shares = places.astype(np.int64), places[:, None] % 1
    starts, ends = (sections[:, it] for it in outline.edges[edges].T)
    sections = np.insert(sections, edges + 1, starts + shares * (ends - starts), 1)
    if not outline.caps:
        return sections, Outline.open(sections.shape[1])
    sizes = iter(np.bincount(edges, minlength=len(outline.edges)) + 1)
    return sections, Outline.closed([[sum(next(sizes) for _ in range(it)) for it in of] for of in outline.caps])


def _cut_loop(path: Floats, at: int, width: float, slack: float) -> bool:
    """Moves the points of the least loop around the segment `at` to its crossing, if it has one."""
    before, after = np.mgrid[max(at - REACH, 0) : at, at + 1 : min(at + REACH, len(path) - 1)].reshape(2, -1)
    a, b, c, d = path[before], path[before + 1], path[after], path[after + 1]
    crossings = approach(a, b, c, d)
    misses = np.linalg.norm(nearest_on(c, d, crossings) - crossings, axis=1)
    found = np.flatnonzero(misses < slack)
    for it in found[np.lexsort([(after - before)[found], misses[found] > STILL])]:
        loop = path[before[it] + 1 : after[it] + 1]
        # A wider loop is one of the directrix.
        if np.linalg.norm(loop - crossings[it], axis=1).max() < 2 * width:
            loop[:] = crossings[it]
            return True
    return False
