"""The two regions into which the bounds of a face part a rectangle, in the coordinates of its surface."""

from typing import NamedTuple

import numpy as np
import shapely  # type: ignore[import-untyped]
from manifold3d import triangulate
from numpy.typing import NDArray

from .._arrays import Floats
from ._delaunay import Numbers
from ._surfaces import Extent

TOUCH = 1e-9
_CLEAR = 1e-6
_Complex = NDArray[np.complex128]


class Region(NamedTuple):
    pieces: list[shapely.Polygon]
    """None crosses a crease."""
    bounds: shapely.MultiLineString

    def are_on_bounds(self, places: Floats) -> NDArray[np.bool_]:
        return np.asarray(shapely.dwithin(self.bounds, shapely.points(places), TOUCH))

    def area(self) -> float:
        return float(shapely.area(self.pieces).sum())

    def count_within(self, places: Floats) -> int:
        return int(shapely.intersects(np.c_[self.pieces], shapely.points(places)).sum())

    def reaches(self, axis: int, at: float) -> bool:
        """Whether it runs along that side of the rectangle where no bound does."""
        return not self.are_on_bounds(self.rims_along(axis, at).mean(1)).all()

    def rims_along(self, axis: int, at: float) -> Floats:
        """Those on that side of the rectangle."""
        rims = self._rims()
        return np.asarray(rims[(rims[..., axis] == at).all(1)])

    def ways(self, ends: Floats) -> list[int]:
        """1 for each chord that has it on the left, and -1 on the right."""
        rims = {(a, b) for a, b in as_complex(self._rims()).tolist()}
        return [((a, b) in rims) - ((b, a) in rims) for a, b in as_complex(ends).tolist()]

    def triangulated(self) -> tuple[Floats, Numbers, Numbers]:
        """Its corners, triangles and rims. Pieces share no corner, so that no flip crosses a crease."""
        places, triangles, rims, count = [], [], [], 0
        for piece in self.pieces:
            rings = [shapely.get_coordinates(it)[:-1] for it in shapely.get_rings(piece)]
            triangles.append(np.array(triangulate(rings, allow_convex=False), np.int64).reshape(-1, 3) + count)
            for ring in rings:
                numbers = np.arange(count, count := count + len(ring))
                rims.append(np.c_[numbers, np.roll(numbers, 1)])
            places += rings
        return np.vstack(places), np.vstack(triangles), np.vstack(rims)

    def _rims(self) -> Floats:
        rings = map(shapely.get_coordinates, shapely.get_rings(self.pieces))
        return np.vstack([np.stack([it[:-1], it[1:]], 1) for it in rings])


def regions_of(extents: tuple[Extent, Extent], ends: Floats) -> list[Region]:
    """By the even-odd rule, given the ends of each chord. There is one if no chord passes through the rectangle."""
    xs, ys = (it.cuts() for it in extents)
    cuts = [[(x, 0), (x, ys[-1])] for x in xs] + [[(0, y), (xs[-1], y)] for y in ys]
    lines = shapely.linestrings(np.vstack([ends, cuts]))
    pieces = shapely.get_parts(shapely.polygonize([shapely.node(shapely.multilinestrings(lines))]))
    points = _points_within(pieces)
    are_within = ((points > 0) & (points < (xs[-1], ys[-1]))).all(1)
    inner, (a, b) = as_complex(points[are_within]), as_complex(ends).T
    sides: list[list[shapely.Polygon]] = [[], []]
    for piece, point in zip(pieces[are_within], inner, strict=True):
        crossed = _are_parted(inner[0], point, a, b) & _are_parted(a, b, inner[0], point)
        sides[crossed.sum() % 2].append(shapely.geometry.polygon.orient(piece))
    shapely.prepare(bounds := shapely.MultiLineString([*lines[: len(ends)]]))
    return [Region(it, bounds) for it in sides if it]


def _points_within(pieces: NDArray[np.object_]) -> Floats:
    """One in each. GEOS looks halfway up a piece, so its point may lie on a side that runs level there."""
    points = shapely.point_on_surface(pieces)
    at = np.flatnonzero(shapely.dwithin(shapely.boundary(pieces), points, TOUCH))
    cores = shapely.buffer(pieces[at], -_CLEAR, join_style="mitre")
    points[at] = np.where(shapely.is_empty(cores), points[at], shapely.point_on_surface(cores))
    return np.asarray(shapely.get_coordinates(points))


def as_complex(places: Floats) -> _Complex:
    """So that they can be sorted and compared whole."""
    return np.asarray(places @ (1, 1j))


def _are_parted(start: _Complex, end: _Complex, first: _Complex, second: _Complex) -> NDArray[np.bool_]:
    """By the line from `start` to `end`."""
    way = np.conj(end - start)
    return np.asarray(((way * (first - start)).imag > 0) != ((way * (second - start)).imag > 0))
