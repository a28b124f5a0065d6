"""The triangles of a face on a curved surface.

Its bounds are drawn in the surface's coordinates, where they part the rectangle of its extents into pieces.
"""

from collections import Counter
from itertools import pairwise

import numpy as np
import shapely  # type: ignore[import-untyped]
from manifold3d import triangulate
from numpy.typing import NDArray

from .._arrays import Floats
from ._chains import ROUNDING
from ._corners import Corners
from ._delaunay import Numbers, following
from ._edge_curves import FINE, STRAY
from ._references import Fault
from ._surfaces import LONGEST, SAG, Extent, Surface

_TOUCH = 1e-9
_SNAP = 0.25
"""The furthest that a corner moves onto a crease, in steps."""


class CurvedFace:
    def __init__(self, surface: Surface, corners: Corners, loops: list[list[int]], deflection: float) -> None:
        """Adds the corners that it needs along its bounds, which the faces beside it will then have too."""
        uses = Counter(it for of in loops for it in pairwise([*of, of[0]]))
        # A seam is run both ways, and lies within the face.
        self._seams = np.array([it for it in uses if it[0] < it[1] and it[::-1] in uses], np.int64).reshape(-1, 2)
        self._bounds = [it for it in uses if it[::-1] not in uses]
        self._corners, self._deflection = corners, deflection
        self._surface = _turned(surface, corners.points[np.unique(np.array(self._bounds, np.int64))])
        chords = corners.chords(self._bounds)
        while len(chords):
            shares = self._shares(chords)
            chords = corners.part(chords[shares > 0], shares[shares > 0])

    def triangles(self, same_sense: bool, has_outer_bound: bool) -> Numbers:
        """They face as its bounds run."""
        surface, chords = self._surface, self._corners.chords(self._bounds)
        ends, chords = self._drawn(chords)
        shapely.prepare(lines := shapely.MultiLineString([*ends]))
        sides = _sides(surface.extents, ends)
        borders = [(axis, at) for axis, it in enumerate(surface.extents) for at in (0, it.length) if at not in it.poles]
        is_torus = len(borders) == 4 and all(it.is_closed for it in surface.extents)
        # An outer bound on a torus encloses the face.
        if not (is_torus and has_outer_bound and not len(self._seams) and len(ends) and surface.within(ends).all()):
            borders = [it for it in borders if not surface.extents[it[0]].is_closed]
        sides = [it for it in sides if it and not _reaches(it, borders, lines)]
        if len(self._seams) and len(sides) > 1:
            within = shapely.points(self._places(self._corners.points[self._seams].mean(1)))
            sides = [max(sides, key=lambda it: shapely.intersects(np.c_[it], within).sum())]
        if not sides:
            if self._bounds:
                raise Fault("has a face that its bounds do not enclose")
            return np.zeros((0, 3), np.int64)
        lengths = np.linalg.norm(np.subtract(*self._corners.points[chords.T]), axis=1)
        turns = [_lengths_to_the_left(it, ends, lengths) for it in sides]
        at = int(np.argmax(turns) if same_sense else np.argmin(turns))
        is_reversed = turns[at] < 0 if turns[at] else not same_sense
        return self._covered(sides[at], ends, chords)[:, :: -1 if is_reversed else 1]

    def whole(self) -> Numbers:
        """The triangles of its whole surface, if it has no bounds."""
        ends, chords = self._drawn(self._corners.chords([]))
        return self._covered(_sides(self._surface.extents, ends)[0], ends, chords)

    def _covered(self, pieces: list[shapely.Polygon], ends: Floats, chords: Numbers) -> Numbers:
        places, triangles, rims = _filled(pieces)
        shapely.prepare(lines := shapely.MultiLineString([*ends]))
        are_short = np.linalg.norm(np.subtract(*places[rims.T]), axis=1) < 1.01 * LONGEST
        fixed = rims[are_short & _are_on(lines, places[rims].mean(1))]
        places, triangles = following(self._surface, places, triangles, fixed, self._deflection)
        # A chord that is too short to part may still go round a pole. Its triangles meet at its ends.
        tips = ends.reshape(-1, 2)
        [strays] = np.nonzero(_are_on(lines, places) & ~np.isin(places @ (1, 1j), tips @ (1, 1j)))
        for at in strays:
            places[at] = tips[np.linalg.norm(tips - places[at], axis=1).argmin()]
        return self._numbers(places, ends, chords)[triangles]

    def _places(self, points: Floats) -> Floats:
        """Those that are within rounding of a crease, a pole or an end lie exactly on it."""
        surface = self._surface
        places = surface.within(surface.places_of(points))
        nearest = surface.at(places)
        if (np.linalg.norm(nearest - points, axis=1) > STRAY).any():
            raise Fault("has an edge that leaves its surface")
        for axis, extent in enumerate(surface.extents):
            cuts, moved = _cuts(extent), places.copy()
            moved[:, axis] = cut = cuts[abs(places[:, axis, None] - cuts).argmin(1)]
            # A face may be a thin strip along an open end.
            is_end = np.isin(cut, [it for it in cuts[[0, -1]] if it not in extent.poles and not extent.is_closed])
            are_near = np.linalg.norm(surface.at(moved) - nearest, axis=1) < np.where(is_end, FINE, ROUNDING)
            are_near &= abs(cut - places[:, axis]) < _SNAP
            places[are_near] = moved[are_near]
        return surface.within(places)

    def _ends(self, chords: Numbers) -> tuple[Floats, Floats]:
        """The places of their ends, and the lengths to add to each so that it goes the short way round."""
        numbers, at = np.unique(chords, return_inverse=True)
        ends = self._places(self._corners.points[numbers])[at.reshape(-1, 2)] if len(chords) else np.zeros((0, 2, 2))
        laps = np.zeros_like(ends)
        for axis, extent in enumerate(self._surface.extents):
            # A chord goes straight to a pole, where the other coordinate means nothing.
            at_pole = np.isin(ends[..., axis], extent.poles)
            ends[..., 1 - axis] = np.where(at_pole, ends[:, ::-1, 1 - axis], ends[..., 1 - axis])
        for axis, extent in enumerate(self._surface.extents):
            if extent.is_closed:
                laps[:, 1, axis] = np.rint((ends[:, 0, axis] - ends[:, 1, axis]) / extent.length) * extent.length
        return ends, laps

    def _shares(self, chords: Numbers) -> Floats:
        """How far along each it needs a corner, or 0."""
        starts, ends = np.add(*self._ends(chords)).swapaxes(0, 1)
        sags = np.linalg.norm(self._surface.bulges(starts, ends)[1], axis=2).max(0)
        shares = 0.5 * ((np.linalg.norm(ends - starts, axis=1) > LONGEST) | (sags > SAG * self._deflection))
        for start, end, extent in zip(starts.T, ends.T, self._surface.extents, strict=True):
            cuts = _cuts(extent)
            cuts = np.concatenate([cuts - extent.length, cuts, cuts + extent.length]) if extent.is_closed else cuts
            crossed = (cuts - start[:, None]) * (cuts - end[:, None]) < -(_TOUCH**2)
            at = crossed.any(1)
            shares[at] = (cuts[crossed[at].argmax(1)] - start[at]) / (end - start)[at]
        lengths = np.linalg.norm(np.subtract(*self._corners.points[chords.T]), axis=1)
        return np.where(lengths > 4 * FINE, shares.clip(0, 1), 0)

    def _drawn(self, chords: Numbers) -> tuple[Floats, Numbers]:
        """The ends of each in the rectangle, and the chords again. One that meets a seam is drawn at both sides."""
        ends, laps = self._ends(chords)
        for axis, extent in enumerate(self._surface.extents):
            if extent.is_closed:
                step = np.eye(2)[axis] * extent.length
                laps = np.vstack([laps, laps - step, laps + step])
                ends, chords = np.tile(ends, (3, 1, 1)), np.tile(chords, (3, 1))
        ends, lengths = ends + laps, [it.length for it in self._surface.extents]
        kept = ((ends.max(1) >= 0) & (ends.min(1) <= lengths)).all(1)
        return ends[kept], chords[kept]

    def _numbers(self, places: Floats, ends: Floats, chords: Numbers) -> Numbers:
        """The corner at each place. Seams and poles are closed up."""
        places = self._surface.within(np.vstack([ends.reshape(-1, 2), places]))
        for axis, extent in enumerate(self._surface.extents):
            places[np.isin(places[:, axis], extent.poles), 1 - axis] = 0
        _, firsts, groups = np.unique(places @ (1, 1j), return_index=True, return_inverse=True)
        are_old = firsts < chords.size
        numbers = np.empty(len(firsts), np.int64)
        numbers[are_old] = chords.ravel()[firsts[are_old]]
        numbers[~are_old] = self._corners.add(self._surface.at(places[firsts[~are_old]]))
        self._corners.merge(numbers[groups[: chords.size]], chords.ravel())
        return np.asarray(numbers[groups[chords.size :]])


def _turned(surface: Surface, points: Floats) -> Surface:
    """With each seam moved to the widest gap between the points and the creases, so that no bound runs along it."""
    offset, extents = np.zeros(2), [*surface.extents]
    places = surface.within(surface.places_of(points)) if len(points) else np.zeros((0, 2))
    for axis, extent in enumerate(extents):
        if extent.is_closed and not extent.poles and len(points):
            taken = np.sort(np.append(places[:, axis], extent.creases))
            gaps = np.diff(taken, append=taken[0] + extent.length)
            offset[axis] = taken[gaps.argmax()] + gaps.max() / 2
            extents[axis] = extent._replace(creases=tuple((extent.creases - offset[axis]) % extent.length))
    return Surface(
        lambda it: surface.at(it + offset), lambda it: surface.places_of(it) - offset, (extents[0], extents[1])
    )


def _cuts(extent: Extent) -> Floats:
    return np.unique([0, *extent.creases, extent.length])


def _sides(extents: tuple[Extent, Extent], ends: Floats) -> list[list[shapely.Polygon]]:
    """The pieces on each side of the bounds. None crosses a crease."""
    xs, ys = map(_cuts, extents)
    cuts = [[(x, 0), (x, ys[-1])] for x in xs] + [[(0, y), (xs[-1], y)] for y in ys]
    pieces = shapely.get_parts(shapely.polygonize([shapely.node(shapely.MultiLineString([*ends, *cuts]))]))
    points = shapely.get_coordinates(shapely.point_on_surface(pieces))
    are_within = ((points > 0) & (points < (xs[-1], ys[-1]))).all(1)
    sides: list[list[shapely.Polygon]] = [[], []]
    first, *_ = inner = points[are_within] @ (1, 1j)
    a, b = (ends @ (1, 1j)).T
    for piece, point in zip(pieces[are_within], inner, strict=True):
        crossed = (_is_left(first, point, a) != _is_left(first, point, b)) & (
            _is_left(a, b, first) != _is_left(a, b, point)
        )
        sides[crossed.sum() % 2].append(shapely.geometry.polygon.orient(piece))
    return sides


def _is_left(start: NDArray[np.complex128], end: NDArray[np.complex128], point: NDArray[np.complex128]) -> NDArray[np.bool_]:
    return (np.conj(end - start) * (point - start)).imag > 0


def _rims(pieces: list[shapely.Polygon]) -> Floats:
    """The ends of each side of their rings."""
    rings = map(shapely.get_coordinates, shapely.get_rings(pieces))
    return np.vstack([np.stack([it[:-1], it[1:]], 1) for it in rings])


def _reaches(pieces: list[shapely.Polygon], borders: list[tuple[int, float]], lines: shapely.MultiLineString) -> bool:
    """Whether they run along a border where no bound does."""
    rims = _rims(pieces)
    along = (rims[(rims[..., axis] == at).all(1)].mean(1) for axis, at in borders)
    return not all(_are_on(lines, it).all() for it in along)


def _are_on(lines: shapely.MultiLineString, places: Floats) -> NDArray[np.bool_]:
    return np.asarray(shapely.dwithin(lines, shapely.points(places), _TOUCH))


def _lengths_to_the_left(pieces: list[shapely.Polygon], ends: Floats, lengths: Floats) -> float:
    """The length of the chords that have these pieces to their left, less that of those that have them to their right."""
    rims = {(a, b) for a, b in (_rims(pieces) @ (1, 1j)).tolist()}
    return float(lengths @ [((a, b) in rims) - ((b, a) in rims) for a, b in (ends @ (1, 1j)).tolist()])


def _filled(pieces: list[shapely.Polygon]) -> tuple[Floats, Numbers, Numbers]:
    """Their corners, triangles and rims. They share no corner, so that no flip crosses a crease."""
    places, triangles, rims, count = [], [], [], 0
    for piece in pieces:
        rings = [shapely.get_coordinates(it)[:-1] for it in shapely.get_rings(piece)]
        triangles.append(np.array(triangulate(rings, allow_convex=False), np.int64).reshape(-1, 3) + count)
        for ring in rings:
            numbers = np.arange(count, count := count + len(ring))
            rims.append(np.c_[numbers, np.roll(numbers, 1)])
        places += rings
    return np.vstack(places), np.vstack(triangles), np.vstack(rims)
