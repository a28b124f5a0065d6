"""The area of a centre line profile, in metres.

IfcOpenShell takes the line itself for the outline. Shapely's buffer mitres the chords of a curve, not its tangents.
"""

import math

import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._crossings import Region, regions_of
from ._curves import Segment, extents_of, lines_through
from ._lofts import chord_count, cross, unit
from ._loops import Path, corners_of, path_of
from ._open_profiles import sampled

_LONGEST_MITRE = 100
"""In half thicknesses. A line that doubles back would have one without end."""
_GRID = 1e-10
"""Without one, a union may lose a piece whose sides all but coincide with another's."""
_CRACK = 1e-7
_UP = np.array([0.0, 0, 1])


def widened(profile: entity_instance, units: dict[str, float], deflection: float) -> Region:
    if not (half := profile.Thickness * units["LENGTHUNIT"] / 2) > 0:
        raise ValueError("it has no thickness")
    starts, ends, firsts, lasts = _chords(path_of(profile.Curve, units, is_loop=False), half, deflection)
    if is_ring := math.dist(starts[0], ends[-1]) <= ROUNDING:
        ends[-1] = starts[0]
    strips = np.stack([starts - half * firsts, starts + half * firsts, ends + half * lasts, ends - half * lasts], 1)
    mitres = _mitres(ends, lasts, np.roll(firsts, -1, 0), half)[: None if is_ring else -1]
    # A strip crosses itself in a bend that is tighter than its width.
    pieces = shapely.get_parts(shapely.make_valid(shapely.polygons(np.vstack([strips, mitres])[..., :2])))
    area = shapely.union_all(pieces[shapely.area(pieces) > _GRID**2], grid_size=_GRID)
    # Pieces that only touch may keep a crack between them.
    for growth in _CRACK, -_CRACK:
        area = area.buffer(growth, join_style="mitre", mitre_limit=2 * _LONGEST_MITRE)
    [loops] = regions_of(area.simplify(10 * _CRACK))
    # The two profiles of a taper must start at the same corner.
    return [corners_of(np.roll(it, -np.linalg.norm(it - strips[0, 0, :2], axis=1).argmin(), 0)) for it in loops]


def _chords(path: Path, half: float, deflection: float) -> Floats:
    """The start and the end of each, and the line's left normals there. Each ends where the next starts."""
    chords, end = [], path.ends[-1, 1]
    for it, start, extent in [*zip(path.segments, path.ends[:, 0], extents_of(path.segments), strict=True)][::-1]:
        if it.is_straight or extent <= ROUNDING:
            # A side that only rounding gives a length has any direction, and would get a mitre.
            if math.dist(start, end) <= ROUNDING:
                continue
            [it] = lines_through(np.array([start, end]))
        left, right = sampled([_offset(it, half), _offset(it, -half)], deflection, chord_count(it.angle)).swapaxes(0, 1)
        points, normals, end = np.vstack([start, (left + right)[1:-1] / 2, end]), unit(left - right), start
        chords.append(np.stack([points[:-1], points[1:], normals[:-1], normals[1:]]))
    return np.hstack(chords[::-1])


def _offset(segment: Segment, distance: float) -> Segment:
    def curve(shares: Floats) -> tuple[Floats, Floats]:
        points, tangents = segment.at(shares[:, 0])
        # A spline has no tangent at an end whose control point is repeated.
        if (is_still := np.linalg.norm(tangents, axis=1) < 1e-9).any():
            tangents[is_still] = segment.at(shares[is_still, 0].clip(1e-6, 1 - 1e-6))[1]
        return points + distance * unit(cross(_UP, tangents * (segment.end - segment.start))), tangents

    return Segment(curve, 0, 1, 1)


def _mitres(corners: Floats, before: Floats, after: Floats, half: float) -> Floats:
    """The quadrilateral on the outside of each corner, given the normals on either side."""
    outwards = np.where(cross(before, after)[:, 2:] > 0, -half, half)
    squares = ((before + after) ** 2).sum(1, keepdims=True)
    tips = (before + after) * np.divide(2, squares, out=np.zeros_like(squares), where=squares > 4 / _LONGEST_MITRE**2)
    return np.stack([corners + outwards * it for it in (0, before, tips, after)], 1)
