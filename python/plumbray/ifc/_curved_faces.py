"""The triangles of a face on a curved surface."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from .._arrays import Floats
from ._chains import ROUNDING
from ._corners import Corners
from ._delaunay import Numbers, following
from ._edge_curves import FINE, STRAY
from ._lofts import cross, nearest_on
from ._references import Fault
from ._regions import TOUCH, Region, as_complex, regions_of
from ._sides import Side, is_sliver
from ._surfaces import LONGEST, SAG, Surface

_SNAP = 0.25
"""The furthest that a corner moves onto a crease, in steps."""
_SMALLER = 0.9
"""A part of a surface that has less than this share of the other's area is not one of two halves."""


class CurvedFace:
    def __init__(
        self,
        surface: Surface,
        corners: Corners,
        loops: list[list[int]],
        deflection: float,
        tips: Sequence[Floats] = (),
        on_edges: Sequence[int] = (),
    ) -> None:
        """Adds the corners that it needs along its bounds, which the faces beside it will then have too.

        `tips` are the ends of the edges that it uses twice. `on_edges` are the corners between the ends of its edges.
        """
        uses = Counter(it for of in loops for it in pairwise([*of, of[0]]))
        # A seam is run both ways, and lies within the face.
        seams = np.array([it for it in uses if it[0] < it[1] and it[::-1] in uses], np.int64).reshape(-1, 2)
        self._bounds = [it for it in uses if it[::-1] not in uses]
        near_tips = _near(np.unique(seams), corners.points, np.vstack([surface.pole_points(), *tips]))
        held = np.setdiff1d(np.append(near_tips, np.array(self._bounds, np.int64)), np.array(on_edges, np.int64))
        self._seams = _without_spurs(seams, held)
        self._has_no_width = bool(len(seams) and not len(self._seams) and not self._bounds)
        self._has_one_loop = len(loops) == 1
        self._corners, self._deflection = corners, deflection
        self._surface = _turned(surface, corners.points[np.unique(np.array(self._bounds, np.int64))])
        chords = corners.chords(self._bounds)
        while len(chords):
            shares = self._shares(chords)
            chords = corners.part(chords[shares > 0], shares[shares > 0])

    def sides(self, same_sense: bool, outers: list[list[int]], may_be_hole: bool) -> list[Side]:
        """The parts of its surface that it may be. The first is to the left of its bounds, seen as its sense says.

        Only the outer bounds count, if it has any, since a hole may run either way.
        """
        ends, chords = self._drawn()
        regions = [] if self._has_no_width else self._regions(ends, bool(outers), may_be_hole)
        outer_chords = self._corners.chords(it for of in outers for it in pairwise([*of, of[0]]))
        are_outer, lengths = np.isin(chords, outer_chords).all(1), self._corners.lengths(chords)
        turns = [(lengths * are_outer if are_outer.any() else lengths) @ it.ways(ends) for it in regions]

        def side(at: int) -> Side:
            way = -1 if (turns[at] < 0 if turns[at] else not same_sense) else 1
            triangles = cache(lambda: self._covered(regions[at], ends, chords)[:, ::way])
            has_wrong_sense = len(regions) == 1 and (way > 0) != same_sense
            return Side(triangles, _is_larger(regions[at], regions), self._surface, way, has_wrong_sense)

        order = sorted(range(len(regions)), key=turns.__getitem__, reverse=same_sense)
        return [*map(side, order)] or [Side(lambda: np.zeros((0, 3), np.int64))]

    def whole(self) -> Numbers:
        """The triangles of its whole surface, if it has no bounds."""
        ends, chords = self._drawn()
        return self._covered(regions_of(self._surface.extents, ends)[0], ends, chords)

    def _regions(self, ends: Floats, has_outer_bound: bool, may_be_hole: bool) -> list[Region]:
        """Those that its bounds enclose, unless the face itself shows which is meant.

        If it may be the hole of another face, written as a face, it is the smaller.
        """
        extents, regions = self._surface.extents, regions_of(self._surface.extents, ends)
        borders = [(axis, at) for axis, it in enumerate(extents) for at in (0, it.length) if at not in it.poles]
        is_torus = len(borders) == 4 and all(it.is_closed for it in extents)
        # On a torus, an outer bound that does not go round it encloses the face.
        if not (
            is_torus and has_outer_bound and not len(self._seams) and len(ends) and self._surface.within(ends).all()
        ):
            borders = [it for it in borders if not extents[it[0]].is_closed]
        regions = [it for it in regions if not any(it.reaches(*border) for border in borders)]
        if self._bounds and not regions:
            raise Fault("has a face that its bounds do not enclose")
        # A bound along the end of a surface has just one side.
        regions = [it for it in regions if any(len(it.rims_along(*border)) for border in borders)] or regions
        if len(regions) < 2:
            return regions
        if len(self._seams):
            middles = self._places(self._corners.points[self._seams].mean(1))
            return [max(regions, key=lambda it: it.count_within(middles))]
        smaller, other = sorted(regions, key=Region.area)
        is_hole = may_be_hole and _is_larger(other, regions)
        return [smaller] if is_hole or (self._has_one_loop and self._is_sliver(smaller, ends)) else regions

    def _is_sliver(self, region: Region, ends: Floats) -> bool:
        perimeter = self._corners.lengths(self._corners.chords(self._bounds)).sum()
        scale = np.linalg.norm(cross(*self._surface.slopes(ends.mean(1)).swapaxes(0, 1)), axis=1).mean()
        return is_sliver(region.area() * scale, perimeter, self._deflection)

    def _covered(self, region: Region, ends: Floats, chords: Numbers) -> Numbers:
        places, triangles, rims = region.triangulated()
        are_short = np.linalg.norm(np.subtract(*places[rims.T]), axis=1) < 1.01 * LONGEST
        fixed = rims[are_short & region.are_on_bounds(places[rims].mean(1))]
        places, triangles = following(self._surface, places, triangles, fixed, self._deflection)
        # A chord that is too short to part may still go round a pole. Its triangles meet at its ends.
        for at in np.flatnonzero(region.are_on_bounds(places) & ~np.isin(as_complex(places), as_complex(ends))):
            gaps = np.linalg.norm(nearest_on(ends[:, 0], ends[:, 1], places[at]) - places[at], axis=1)
            tips = ends[gaps.argmin()]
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
            cuts, moved = extent.cuts(), places.copy()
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
            cuts = extent.cuts()
            cuts = np.concatenate([cuts - extent.length, cuts, cuts + extent.length]) if extent.is_closed else cuts
            crossed = (cuts - start[:, None]) * (cuts - end[:, None]) < -(TOUCH**2)
            at = crossed.any(1)
            shares[at] = (cuts[crossed[at].argmax(1)] - start[at]) / (end - start)[at]
        return np.where(self._corners.lengths(chords) > 4 * FINE, shares.clip(0, 1), 0)

    def _drawn(self) -> tuple[Floats, Numbers]:
        """The ends of its chords in the rectangle, and their corners. One that meets a seam is drawn at both sides."""
        ends, laps = self._ends(chords := self._corners.chords(self._bounds))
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
        _, firsts, groups = np.unique(as_complex(places), return_index=True, return_inverse=True)
        are_old = firsts < chords.size
        numbers = np.empty(len(firsts), np.int64)
        numbers[are_old] = chords.ravel()[firsts[are_old]]
        numbers[~are_old] = self._corners.add(self._surface.at(places[firsts[~are_old]]))
        self._corners.merge(numbers[groups[: chords.size]], chords.ravel())
        return np.asarray(numbers[groups[chords.size :]])


def _is_larger(region: Region, regions: list[Region]) -> bool:
    return min(map(Region.area, regions)) < _SMALLER * region.area()


def _near(corners: Numbers, points: Floats, tips: Floats) -> Numbers:
    return np.asarray(corners[(np.linalg.norm(points[corners, None] - tips, axis=2) < STRAY).any(1)])


def _without_spurs(seams: Numbers, held: Numbers) -> Numbers:
    """A seam ends at vertices, on a bound or at a tip. Other chords are the two sides of a cusp, welded together."""
    while True:
        corners, counts = np.unique(np.append(seams, held), return_counts=True)
        are_spurs = np.isin(seams, corners[counts == 1]).any(1)
        if not are_spurs.any():
            return seams
        seams = seams[~are_spurs]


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
