"""The boundary of a sweep that passes through itself, from the union of pieces that do not."""

import math
from collections.abc import Iterator
from itertools import islice, pairwise

import numpy as np
from manifold3d import MIN_RELATIVE_PRECISION, Manifold
from numpy.typing import NDArray

from .._arrays import Floats
from .._mesh import Mesh
from .._values import found, rays
from ._booleans import arrays_of, solid_of, triangles_of, union
from ._directrices import SHORTEST
from ._facing import edges_of
from ._folds import STILL, advances_of
from ._lofts import Loft, Outline, cross, normals_of, sides_of, unit
from ._shells import components_of

SAFE_TURN = math.radians(100)
"""A stretch that turns by less, and does not fold, cannot come back to itself."""
ROUNDING = 2e-5
"""In metres. Faces that touch may lie this far apart in a file of the usual precision, 0.01 mm."""
_LAP = 1e-7
"""In metres. Pieces that only touched could keep the faces between them, so each reaches this far into the next."""
_NARROWEST = 2e-6
"""In metres. The ledges that those laps leave are narrower, and are collapsed."""
_SPECK = 1e-6
"""In square metres."""
_PROBES = 5_000
_PARALLEL = math.cos(1e-3)


def united(sections: Floats, tangents: Floats, outline: Outline, gap: float) -> Loft:
    """`gap` is the most that lies between two sections which count as one."""
    local = sections - sections[0, 0]
    solid = _solid(local, tangents, outline, gap, 0)
    if slit := _widest_slit(solid):
        solid = _solid(local, tangents, outline, gap, 2 * slit)
    collapsed = solid.with_precision(_NARROWEST / abs(local).max()).remove_degenerates()
    # A collapse may fold a face that is nearly flat over itself, which adds to its area.
    points, triangles = arrays_of(collapsed if collapsed.surface_area() < solid.surface_area() + _SPECK else solid)
    return Loft(points + sections[0, 0], triangles[_have_volume(points, triangles)])


def _have_volume(points: Floats, triangles: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether the shell of each triangle does. Pieces that meet along a crease may leave a flat void."""
    labels = components_of(len(points), edges_of(triangles))[triangles[:, 0]]
    normals = normals_of(points[triangles])
    volumes = np.bincount(labels, (points[triangles[:, 0]] * normals).sum(1)) / 6
    areas = np.bincount(labels, np.linalg.norm(normals, axis=1)) / 2
    return np.asarray(abs(volumes) > _NARROWEST * areas)[labels]


def is_closed_loop(sections: Floats) -> bool:
    return bool(abs(sections[0] - sections[-1]).max() < STILL)


def turns_of(tangents: Floats) -> Floats:
    """The angle turned from the first section to each."""
    return np.append(0, np.arccos((tangents[:-1] * tangents[1:]).sum(1).clip(-1, 1)).cumsum())


def _solid(sections: Floats, tangents: Floats, outline: Outline, gap: float, growth: float) -> Manifold:
    columns, regions, lap = iter(range(sections.shape[1])), [], _LAP + gap + growth
    # A bore reaches further, to open its mouth even where the other end lies over it.
    mouths = np.zeros_like(tangents)
    if not is_closed_loop(sections):
        mouths[[0, -1]] = tangents[[0, -1]] * [[-ROUNDING], [ROUNDING]]
    for sizes in outline.caps:
        outer, *bores = (sections[:, [*islice(columns, it)]] for it in sizes)
        voids = [it for bore in bores for it in _pieces(bore + mouths[:, None], tangents, 2 * lap)]
        regions.append(union([*_pieces(_grown(outer, growth), tangents, lap)]) - union(voids))
    return union(regions).as_original()


def _grown(loops: Floats, distance: float) -> Floats:
    """With each side moved outwards, in the plane of its loop."""
    offsets = loops - loops[:, :1]
    sides = np.roll(offsets, -1, 1) - offsets
    after = unit(cross(sides, cross(offsets, sides).sum(1, keepdims=True)))
    before = np.roll(after, 1, 1)
    return np.asarray(loops + distance * (before + after) / (1 + (before * after).sum(2, keepdims=True)).clip(0.1))


def _widest_slit(solid: Manifold) -> float:
    """Between faces that only rounding keeps apart, as rays from points spread over the surface find it."""
    points, triangles = arrays_of(solid)
    corners, random = points[triangles], np.random.default_rng(0)
    normals = normals_of(corners)
    areas, normals = np.linalg.norm(normals, axis=1).cumsum(), unit(normals)
    at = np.searchsorted(areas, np.linspace(0, areas[-1], _PROBES))
    origins = np.einsum("tc,tcx->tx", random.dirichlet([1, 1, 1], _PROBES), corners[at]) + _LAP / 100 * normals[at]
    hits = Mesh(points, triangles).raycast(rays(origins, normals[at], t_max=ROUNDING), max_threads=1)
    hits, at = hits[found(hits)], at[found(hits)]
    return float(hits["t"][(normals[at] * normals[hits["triangle"]]).sum(1) < -_PARALLEL].max(initial=0))


def _pieces(loops: Floats, tangents: Floats, lap: float) -> Iterator[Manifold]:
    """A tube for each stretch that cannot meet itself, and convex hulls for each segment that folds."""
    # A cap with three corners on one side would stand out of the solid where a mitre bends that side.
    warps = np.ptp(np.einsum("spx,sx->sp", loops, tangents), axis=1)
    cap = triangles_of(loops[warps.clip(SHORTEST).argmin()], [[*range(loops.shape[1])]])
    # So that sides which touch are joined too.
    loops = loops + _LAP / 10 * unit(loops - loops.mean(1, keepdims=True))
    advances = advances_of(loops, tangents)
    is_folded = advances.min(1) < -STILL
    for at in np.flatnonzero(is_folded):
        # Between a square end and a mitre, only the outside of the corner is new material.
        is_wedge = warps[at : at + 2].min() < SHORTEST and abs(tangents[at] - tangents[at + 1]).max() < STILL
        yield from _hulls(loops[at : at + 2], tangents[at : at + 2], cap, lap, [1] if is_wedge else [1, -1])
    stretches = np.where(is_folded | (advances.max(1) <= STILL), -1, turns_of(tangents)[:-1] // (SAFE_TURN / 2))
    for start, end in pairwise([0, *np.flatnonzero(np.diff(stretches)) + 1, len(stretches)]):
        if stretches[start] >= 0:
            head, tail = loops[start] - lap * tangents[start], loops[end] + lap * tangents[end]
            yield _tube(np.array([head, *loops[start : end + 1], tail]), cap)


def _tube(loops: Floats, cap: NDArray[np.int64]) -> Manifold:
    numbers = np.arange(loops[..., 0].size).reshape(loops.shape[:2])
    sides = sides_of(points := loops.reshape(-1, 3), numbers, Outline.closed([[loops.shape[1]]]))
    return solid_of(points, np.vstack([sides, cap[:, ::-1], numbers[-1, cap]]))


def _hulls(pair: Floats, tangents: Floats, cap: NDArray[np.int64], lap: float, ways: list[int]) -> Iterator[Manifold]:
    """Between two loops, or between their triangles unless they are convex.

    Each side of the crease has its own, as one hull of both would fill their waist.
    """
    [advances], sides = advances_of(pair, tangents), unit(np.roll(pair[0], 1, 0) - pair[0])
    bends = cross(sides, np.roll(sides, 1, 0))
    is_convex = (bends @ bends.sum(0)).min() > -1e-9
    for triangles in [cap] if is_convex else cap[:, None]:
        # A loop need not be flat, so the crease is found on the diagonals of its cap too.
        i, j = triangles.ravel(), np.roll(triangles, 1, 1).ravel()
        i, j = np.unique(np.sort([i, j], 0)[:, advances[i] * advances[j] < 0], axis=1)
        crease = pair[:, i] + (advances[i] / (advances[i] - advances[j]))[:, None] * (pair[:, j] - pair[:, i])
        corners = np.unique(triangles)
        for way in ways:
            if (ahead := way * advances[corners]).max() > STILL:
                points = np.hstack([pair[:, corners[ahead >= 0]], crease])
                points += lap * unit(points - points.mean(1, keepdims=True))
                points += lap * way * np.array([-tangents[0], tangents[1]])[:, None]
                # A hull is found to a share of its largest coordinate. Its default precision, float32, loses the lap.
                hull = Manifold.hull_points(points.reshape(-1, 3) - points[0, 0])
                yield hull.with_precision(MIN_RELATIVE_PRECISION).translate(points[0, 0])
