"""The points around plane curves, in metres, with their gaps closed."""

import math
from typing import NamedTuple

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING, gaps_of, reach_of
from ._curves import Segment, ends_of, extents_of, joined, lines_through, parts_of
from ._lofts import chord_count
from ._open_profiles import sampled

_NO_GAP = 1e-9
_SHORTEST_SIDE = 5e-5
"""With one that is about as short as its precision, IfcOpenShell may fail, or drop a half space and say nothing."""


class Path(NamedTuple):
    segments: list[Segment]
    """Each ends within rounding of the next."""
    ends: Floats
    is_sound: bool
    """Whether IfcOpenShell can be given the curve as it is written."""

    def runs(self, deflection: float, finer: int = 1) -> list[Floats]:
        """The points along each segment."""
        pairs = zip(self.segments, self.ends, strict=True)
        return [ends if it.is_straight else _run(it, deflection, finer) for it, ends in pairs]

    def corners(self, deflection: float) -> Floats:
        return corners_of(np.vstack([it[:-1] for it in self.runs(deflection)]))


def path_of(curve: entity_instance, units: dict[str, float], is_loop: bool = True) -> Path:
    """A gap that is wider than rounding gets a line."""
    parts, is_composite = parts_of(curve, units), curve.is_a("IfcCompositeCurve")
    segments = [it for of in parts for it in of]
    if gaps_of(ends := ends_of(segments)).max() <= _NO_GAP:
        lengths = np.linalg.norm(ends[:, 1] - ends[:, 0], axis=1)
        has_dot = any(it.is_straight and of <= _SHORTEST_SIDE for it, of in zip(segments, lengths, strict=True))
        # IfcOpenShell reads no composite curve that has a spline.
        has_spline = is_composite and not all(it.is_straight or it.angle for it in segments)
        return Path(segments, ends, not has_dot and not has_spline)
    segments = joined(parts, is_loop)
    ends, reach = ends_of(segments), reach_of(extents_of(segments)) if is_composite else ROUNDING
    for at in np.flatnonzero(gaps_of(ends)[: None if is_loop else -1] > reach)[::-1]:
        segments[at + 1 : at + 1] = lines_through(np.array([ends[at, 1], ends[(at + 1) % len(ends), 0]]))
    return Path(segments, ends_of(segments), False)


def _run(curved: Segment, deflection: float, finer: int) -> Floats:
    count = max(finer * chord_count(curved.angle), chord_count(curved.angle, curved.radius, deflection))
    return curved.at(np.linspace(0, 1, count + 1))[0] if curved.angle else sampled([curved], deflection, count)[:, 0]


def corners_of(loop: Floats) -> Floats:
    """Each once."""
    corners = _distinct(loop)
    return corners[:-1] if math.dist(corners[0], corners[-1]) <= _SHORTEST_SIDE else corners


def _distinct(points: Floats) -> Floats:
    """In the plane, without those that repeat the one before."""
    first, *rest = points[:, :2].tolist()
    kept = [first]
    for point in rest:
        if math.dist(point, kept[-1]) > _SHORTEST_SIDE:
            kept.append(point)
    return np.array(kept)


def polyline(copy: ifcopenshell.file, loop: Floats, length_unit: float) -> entity_instance:
    points = [copy.create_entity("IfcCartesianPoint", it) for it in (loop[:, :2] / length_unit).tolist()]
    return copy.create_entity("IfcPolyline", [*points, points[0]])
