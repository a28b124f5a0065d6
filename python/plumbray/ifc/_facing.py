"""Which way triangles face. IfcOpenShell gives some solids inside out, such as blocks and mirrored items."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._lofts import normals_of

_Triangles = NDArray[np.int32] | NDArray[np.uint32] | NDArray[np.int64]
_FLUSH = 1e-6
"""In metres. A cavity may reach the outside of its solid, as the bore of a pipe does."""


def facing_out(vertices: Floats, triangles: NDArray[np.int32], items: NDArray[np.int32]) -> NDArray[np.int32]:
    """Reverses each closed shell that is inside out, with its cavities. `items` has the IFC item of each triangle."""
    # Shells come one after another, and share no vertex.
    highest_yet = np.maximum.accumulate(triangles.max(1))
    lowest_hence = np.minimum.accumulate(triangles.min(1)[::-1])[::-1]
    begins = np.append(True, highest_yet[:-1] < lowest_hence[1:])
    starts, shell_of = np.flatnonzero(begins), np.cumsum(begins) - 1

    corners = vertices[triangles]
    a, b, c = (corners - corners[starts, :1][shell_of]).swapaxes(0, 1)
    volumes = np.add.reduceat((a * np.cross(b, c)).sum(1), starts)
    if not (volumes < 0).any():
        return triangles

    lows, highs = np.minimum.reduceat(corners.min(1), starts), np.maximum.reduceat(corners.max(1), starts)
    items, shells = items[starts], np.split(triangles, starts[1:])
    reverse = np.zeros(len(starts), np.bool_)
    for shell in np.flatnonzero(volumes < 0):
        alike, low, high, size = items == items[shell], lows[shell], highs[shell], -volumes[shell]
        around = (lows < low + _FLUSH).all(1) & (highs > high - _FLUSH).all(1) & (abs(volumes) > size)
        # In a surface model, a cavity is an item of its own.
        is_cavity = (around & (alike | (volumes > 0))).any()
        if not is_cavity and is_closed(shells[shell]):
            reverse |= alike & (lows > low - _FLUSH).all(1) & (highs < high + _FLUSH).all(1) & (abs(volumes) < size)
            reverse[shell] = True
    return np.where(reverse[shell_of, None], triangles[:, ::-1], triangles)


def facing_alike(points: Floats, triangles: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each faces as its neighbours do, since files get the sense of a face wrong. A part faces as most of it does."""
    if is_manifold(triangles):
        return triangles
    rows, users = edges_of(triangles).reshape(-1, 3, 2).tolist(), defaultdict(list)
    for at, row in enumerate(rows):
        for a, b in row:
            users[min(a, b), max(a, b)].append((at, a < b))
    flips: dict[int, bool] = {}
    parts = np.zeros(len(rows), np.int64)
    for first in range(len(rows)):
        pending = [(first, False)]
        while pending:
            at, flip = pending.pop()
            if at not in flips:
                flips[at], parts[at] = flip, first
                for a, b in rows[at]:
                    if len(pair := users[min(a, b), max(a, b)]) == 2:
                        pending += ((it, flip ^ (way == (a < b))) for it, way in pair if it != at)
    are_flipped = np.array([flips[it] for it in range(len(rows))], np.bool_)
    votes = np.bincount(parts, np.linalg.norm(normals_of(points[triangles]), axis=1) * np.where(are_flipped, -1, 1))
    return np.where((are_flipped != (votes[parts] < 0))[:, None], triangles[:, ::-1], triangles)


def is_closed(triangles: _Triangles) -> bool:
    """Whether each edge is run as often one way as the other."""
    return np.array_equal(_sorted_edges(triangles), _sorted_edges(triangles[:, ::-1]))


def is_manifold(triangles: _Triangles) -> bool:
    """Whether each edge is run once each way."""
    return is_closed(triangles) and bool(np.diff(_sorted_edges(triangles)).all())


def edges_of(triangles: _Triangles) -> NDArray[np.int64]:
    return np.stack([triangles, np.roll(triangles, 1, 1)], 2, dtype=np.int64).reshape(-1, 2)


def _sorted_edges(triangles: _Triangles) -> NDArray[np.int64]:
    edges = edges_of(triangles)
    return np.sort(edges[:, 0] << 32 | edges[:, 1])
