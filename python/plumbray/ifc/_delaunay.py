"""Delaunay refinement of the triangles of a face, in the coordinates of its surface."""

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._lofts import check_size, normals_of
from ._references import Fault
from ._surfaces import LONGEST, SAG, Surface

Numbers = NDArray[np.int64]
_MOST_ROUNDS = 300
_SCATTER = 0x9E3779B97F4A7C15 >> 1


def following(
    surface: Surface, places: Floats, triangles: Numbers, fixed: Numbers, deflection: float
) -> tuple[Floats, Numbers]:
    """Halves sides until the triangles follow the surface. The `fixed` pairs of corners are never parted."""
    passed = kept = _keys(*fixed.T)
    for _ in range(_MOST_ROUNDS):
        triangles = _flipped(places, triangles)
        (a, b, _), sides, twins = _sides(triangles)
        keys, lengths = _keys(a[sides], b[sides]), np.linalg.norm(places[a[sides]] - places[b[sides]], axis=1)
        are_open = ~np.isin(keys, passed)
        if len(new := np.flatnonzero(are_open & (lengths <= LONGEST))):
            between, bulges = surface.bulges(places[a[sides[new]]], places[b[sides[new]]])
            are_open[new] = abs((bulges * surface.normals(between[1])).sum(2)).max(0) > SAG * deflection
            passed = np.append(passed, keys[new[~are_open[new]]])
        if not are_open.any():
            folds = np.repeat(_are_folded(surface, places[triangles], deflection), 3)
            are_open = (folds[sides] | folds[twins]) & ~np.isin(keys, kept)
        if not are_open.any():
            return places, triangles
        sides, twins = _apart(sides[are_open], twins[are_open], lengths[are_open], len(triangles))
        places, triangles = _halved(places, triangles, sides, twins)
        check_size(len(places))
    raise Fault("has a face whose triangles do not settle on its surface")


def _are_folded(surface: Surface, corners: Floats, deflection: float) -> NDArray[np.bool_]:
    """A triangle may turn over on the surface, where the coordinates bend within it."""
    points = surface.at(corners)
    areas = (normals_of(points) * surface.normals(corners.mean(1))).sum(1)
    return np.asarray(areas < -SAG * deflection * np.linalg.norm(points - np.roll(points, 1, 1), axis=2).max(1))


def _keys(a: Numbers, b: Numbers) -> Numbers:
    return np.asarray(np.minimum(a, b) << 32 | np.maximum(a, b))


def _sides(triangles: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """The start, end and far corner of each half-edge; and the two halves of each side, which are one at a rim."""
    corners = triangles[:, [[0, 1, 2], [1, 2, 0], [2, 0, 1]]].reshape(-1, 3).T
    keys = _keys(corners[0], corners[1])
    order = keys.argsort()
    changes = np.diff(keys[order]) != 0
    return corners, order[np.append(True, changes)], order[np.append(changes, True)]


def _apart(sides: Numbers, twins: Numbers, scores: Floats | Numbers, count: int) -> tuple[Numbers, Numbers]:
    """Those that score the most in both of their triangles, so that all can change at once."""
    ranks, best = scores.argsort().argsort(), np.full(count, -1)
    np.maximum.at(best, np.append(sides, twins) // 3, np.tile(ranks, 2))
    are_best = (best[sides // 3] == ranks) & (best[twins // 3] == ranks)
    return sides[are_best], twins[are_best]


def _flipped(places: Floats, triangles: Numbers) -> Numbers:
    """Lawson's flips. It changes `triangles`."""
    points = places @ (1, 1j)
    while True:
        (a, b, c), sides, twins = _sides(triangles)
        p, q, r = points[[a[sides], b[sides], c[sides]]] - points[c[twins]]
        areas = (np.array([q, r, p]).conj() * (r, p, q)).imag
        sizes = abs(np.array([p, q, r]))
        # Rounding must not flip a side back and forth.
        are_wrong = ((sizes**2 * areas).sum(0) > 1e-13 * sizes.prod(0) * sizes.sum(0)) & (areas[:2] > 0).all(0)
        if not are_wrong.any():
            return triangles
        sides, twins = _apart(sides[are_wrong], twins[are_wrong], sides[are_wrong] * _SCATTER, len(triangles))
        triangles[sides // 3] = np.c_[a[sides], c[twins], c[sides]]
        triangles[twins // 3] = np.c_[b[sides], c[sides], c[twins]]


def _halved(places: Floats, triangles: Numbers, sides: Numbers, twins: Numbers) -> tuple[Floats, Numbers]:
    halves, firsts = np.unique(np.append(sides, twins), return_index=True)
    middles = len(places) + firsts % len(sides)
    a, b, c = (triangles[halves // 3, (halves + it) % 3] for it in range(3))
    added = np.empty((len(sides), 2))
    added[middles - len(places)] = (places[a] + places[b]) / 2
    triangles[halves // 3] = np.c_[a, middles, c]
    return np.vstack([places, added]), np.vstack([triangles, np.c_[middles, b, c]])
