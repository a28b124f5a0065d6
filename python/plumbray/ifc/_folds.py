"""Trims a sweep where it folds over itself: inside a tight bend, or along a leg that is shorter than its mitres."""

from itertools import pairwise

import numpy as np

from .._arrays import Floats
from ._lofts import Outline, nearest_on, unit
from ._references import Fault

_STILL = 1e-6
_REACH = 64
"""How many sections either side of a fold are searched for the crossing."""


def unfolded(sections: Floats, tangents: Floats, outline: Outline, deflection: float) -> tuple[Floats, Outline]:
    """The path of a point that runs backwards makes a loop, which is cut off where it crosses itself."""
    ways = unit(tangents[:-1] + tangents[1:])

    def advances() -> Floats:
        return np.asarray(np.einsum("spx,sx->sp", np.diff(sections, axis=0), ways))

    if advances().min() > -_STILL:
        return sections, outline
    # A ring is opened where it is farthest from folding.
    if (sections[0] == sections[-1]).all():
        at = advances().min(1).argmax()
        middle = sections[at : at + 2].mean(0, keepdims=True)
        sections = np.vstack([middle, sections[at + 1 :], sections[1 : at + 1], middle])
        ways = np.vstack([ways[at:], ways[: at + 1]])
    sections, outline = _split(sections, outline, advances(), deflection)
    width = np.linalg.norm(np.ptp(sections, axis=1), axis=1).max()
    # No loop is cut across a step at a mitre, which would leave part of its faces inside.
    is_step = (abs(advances()).max(1) < _STILL) & (abs(np.diff(sections, axis=0)).max((1, 2)) > _STILL)
    for start, end in pairwise([0, *np.flatnonzero(is_step) + 1, len(sections)]):
        for path in sections[start:end].swapaxes(0, 1):
            for at in np.flatnonzero((np.diff(path, axis=0) * ways[start : end - 1]).sum(1) < -_STILL):
                if (path[at + 1] != path[at]).any():
                    _cut_loop(path, int(at), width, deflection)
    if advances().clip(max=0).sum(0).min() < -deflection:
        raise Fault("folds over itself, at a leg too short or a bend too tight for its section")
    return sections, outline


def _split(sections: Floats, outline: Outline, advances: Floats, deflection: float) -> tuple[Floats, Outline]:
    """With a point wherever a fold begins along an edge, and others where it deepens."""
    a, b = advances.T[outline.edges.T]
    is_split = (np.minimum(a, b) < -_STILL) & (np.maximum(a, b) > _STILL)
    places = np.nonzero(is_split)[0] + a[is_split] / (a - b)[is_split]
    counts = (abs(a.clip(max=0) - b.clip(max=0)).sum(1) / (2 * deflection)).clip(1, 16).astype(np.int64)
    places = np.hstack([places, *(at + np.arange(1, it) / it for at, it in enumerate(counts))])
    places = places[np.unique(places.round(3), return_index=True)[1]]
    edges, shares = places.astype(np.int64), places[:, None] % 1
    starts, ends = (sections[:, it] for it in outline.edges[edges].T)
    sections = np.insert(sections, edges + 1, starts + shares * (ends - starts), 1)
    if not outline.caps:
        return sections, Outline.open(sections.shape[1])
    sizes = iter(np.bincount(edges, minlength=len(outline.edges)) + 1)
    return sections, Outline.closed([[sum(next(sizes) for _ in range(it)) for it in of] for of in outline.caps])


def _cut_loop(path: Floats, at: int, width: float, deflection: float) -> None:
    """Moves the points of the least loop around the step `at` to its crossing, if it has one."""
    before, after = np.mgrid[max(at - _REACH, 0) : at, at + 1 : min(at + _REACH, len(path) - 1)].reshape(2, -1)
    a, b, c, d = path[before], path[before + 1], path[after], path[after + 1]
    across = np.cross(np.cross(b - a, d - c), d - c)
    slopes = ((b - a) * across).sum(1)
    shares = np.divide(((c - a) * across).sum(1), slopes, out=np.ones_like(slopes), where=slopes != 0)
    crossings = a + shares.clip(0, 1)[:, None] * (b - a)
    misses = np.linalg.norm(nearest_on(c, d, crossings) - crossings, axis=1)
    found = np.flatnonzero(misses < deflection)
    for it in found[np.lexsort([(after - before)[found], misses[found] > _STILL])]:
        loop = path[before[it] + 1 : after[it] + 1]
        # A wider loop is one of the directrix.
        if np.linalg.norm(loop - crossings[it], axis=1).max() < 2 * width:
            loop[:] = crossings[it]
            return
