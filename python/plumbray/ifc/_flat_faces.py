"""The triangles of a flat face."""

from itertools import pairwise

import numpy as np
import shapely  # type: ignore[import-untyped]
from numpy.typing import NDArray

from .._arrays import Floats
from ._booleans import triangles_of
from ._corners import Corners
from ._edge_curves import FINE
from ._lofts import cross

_LEAST_SAG = FINE / 10


def part_crossing_chords(corners: Corners, loops: list[list[int]]) -> None:
    """Where a face is thinner than its chords are coarse, they cross. Its triangles might then cover a hole."""
    pairs = [it for of in loops if len(of) > 2 for it in pairwise([*of, of[0]])]
    while True:
        chords = corners.chords(pairs)
        are_coarse = np.linalg.norm(bulges := corners.bulges(chords), axis=1) > _LEAST_SAG
        if not are_coarse.any():
            return
        ends = corners.points[chords] - corners.points[chords[:, 0]].mean(0)
        lines = shapely.linestrings(ends @ np.linalg.svd(ends[:, 0], full_matrices=False)[2][:2].T)
        a, b = shapely.STRtree(lines).query(lines, "crosses")
        # Only the outer of two curves is to be parted. Finer chords of the inner come nearer to it.
        are_outer = _rise(ends[a], bulges[a], ends[b]) < _rise(ends[b], bulges[b], ends[a])
        outer = np.unique(np.sort(chords[a[are_outer & are_coarse[a]]]), axis=0)
        if not len(outer):
            return
        corners.part(outer, np.full(len(outer), 0.5))


def _rise(ends: Floats, bulges: Floats, others: Floats) -> Floats:
    """How far each other chord reaches past a chord, as a share of the way to its curve. Infinite if not beside it."""
    ways, offsets = ends[:, 1:] - ends[:, :1], others - ends[:, :1]
    shares = (offsets * ways).sum(2) / (ways * ways).sum(2)
    heights, limits = (offsets * bulges[:, None]).sum(2), 4 * shares * (1 - shares) * (bulges * bulges).sum(1)[:, None]
    rises = np.divide(heights, limits, out=np.full_like(heights, np.inf), where=(heights > 0) & (limits > 0))
    return np.asarray(rises.min(1))


def flat_face(points: Floats, loops: list[list[int]]) -> NDArray[np.int64]:
    """It faces as its largest loop runs. A loop within an odd number of others is a hole, however it runs."""
    if len(loops) == 1:
        return triangles_of(points, loops)
    rings = [points[it] - points[loops[0][0]] for it in loops]
    areas = np.array([cross(it, np.roll(it, -1, 0)).sum(0) for it in rings])
    sizes = np.linalg.norm(areas, axis=1) / 2
    outer = sizes.argmax()
    axes = np.linalg.svd(areas[outer, None])[2][1:].T
    regions = shapely.make_valid([shapely.Polygon(it @ axes) for it in rings])
    a, b = shapely.STRtree(regions).query(regions, "intersects")
    # By area, since the chords of a thin tube cross.
    overlaps = shapely.area(shapely.intersection(regions[a], regions[b]))
    # The two sides of a foil may be welded together. They run opposite ways, unlike a loop that is written twice.
    are_smaller = (sizes[a] < sizes[b]) | ((sizes[a] == sizes[b]) & (a > b) & ((areas[a] * areas[b]).sum(1) < 0))
    are_holes = np.bincount(a, are_smaller & (overlaps > sizes[a] / 2), len(loops)) % 2
    ways = np.where((areas @ areas[outer] < 0) == are_holes, 1, -1)
    return triangles_of(points, [loops[it][:: ways[it]] for it in (outer, *np.delete(range(len(loops)), outer))])
