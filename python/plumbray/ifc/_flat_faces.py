"""The triangles of a flat face."""

import numpy as np
import shapely  # type: ignore[import-untyped]
from numpy.typing import NDArray

from .._arrays import Floats
from ._booleans import triangles_of
from ._lofts import cross


def flat_face(points: Floats, loops: list[list[int]]) -> NDArray[np.int64]:
    """It faces as its largest loop runs. A loop within an odd number of others is a hole, however it runs."""
    if len(loops) == 1:
        return triangles_of(points, loops)
    rings = [points[it] - points[loops[0][0]] for it in loops]
    areas = np.array([cross(it, np.roll(it, -1, 0)).sum(0) for it in rings])
    outer = np.linalg.norm(areas, axis=1).argmax()
    axes = np.linalg.svd(areas[outer, None])[2][1:].T
    regions = shapely.make_valid([shapely.Polygon(it @ axes) for it in rings])
    a, b = shapely.STRtree(regions).query(regions, "intersects")
    # By area, since the chords of a thin tube cross.
    sizes, overlaps = shapely.area(regions), shapely.area(shapely.intersection(regions[a], regions[b]))
    are_holes = np.bincount(a, (sizes[a] < sizes[b]) & (overlaps > sizes[a] / 2), len(loops)) % 2
    ways = np.where((areas @ areas[outer] < 0) == are_holes, 1, -1)
    return triangles_of(points, [loops[it][:: ways[it]] for it in (outer, *np.delete(range(len(loops)), outer))])
