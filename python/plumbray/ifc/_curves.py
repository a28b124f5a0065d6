"""Lines, conics, B-splines and chains of them, as smooth segments in metres."""

import math
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING, chain_of, gaps_of, reach_of
from ._lofts import cross, unit
from ._splines import Basis
from ._transforms import matrix_of

ENDS = np.array([0.0, 1.0])
_ENDS_AND_MIDDLE = np.array([0.0, 0.5, 1.0])
_TURN = math.tau + 1e-3
"""The most that a rounded angle, or a rounded degree, makes of one turn."""


class Segment(NamedTuple):
    curve: Callable[[Floats], tuple[Floats, Floats]]
    """The points at a column of parameters, and vectors along their tangents."""
    start: float
    end: float
    size: float
    """How much of the whole curve's parameter it takes up."""
    angle: float = 0.0
    """Of a conic, in radians."""
    is_straight: bool = False
    radius: float = 0.0
    """Of a conic: its longer semi-axis."""

    def at(self, shares: Floats) -> tuple[Floats, Floats]:
        return self.curve(self.start + shares[:, None] * (self.end - self.start))


def first_parameter(curve: entity_instance) -> float:
    if curve.is_a("IfcSurfaceCurve"):
        return first_parameter(curve.Curve3D)
    return np.repeat(curve.Knots, curve.KnotMultiplicities)[curve.Degree] if curve.is_a("IfcBSplineCurve") else 0.0


def segments_of(curve: entity_instance, units: dict[str, float]) -> Iterator[Segment]:
    length_unit, angle_unit = units["LENGTHUNIT"], units["PLANEANGLEUNIT"]
    if curve.is_a("IfcCompositeCurve"):
        yield from joined(parts_of(curve, units))
    elif curve.is_a("IfcSurfaceCurve"):
        yield from segments_of(curve.Curve3D, units)
    elif curve.is_a("IfcPolyline"):
        yield from lines_through(_points([it.Coordinates for it in curve.Points], length_unit))
    elif curve.is_a("IfcIndexedPolyCurve"):
        points = _points(curve.Points.CoordList, length_unit)
        for part in curve.Segments or ():
            used = points[np.subtract(part.wrappedValue, 1)]
            yield from _arc(used, angle_unit) if part.is_a("IfcArcIndex") else lines_through(used)
        yield from () if curve.Segments else lines_through(points)
    elif curve.is_a("IfcBSplineCurveWithKnots"):
        yield from _spline(curve, length_unit)
    elif curve.is_a("IfcTrimmedCurve") and curve.BasisCurve.is_a("IfcBoundedCurve"):
        yield from _trimmed_chain(curve, units)
    else:
        yield _trimmed(curve, length_unit, angle_unit)


def parts_of(curve: entity_instance, units: dict[str, float]) -> list[list[Segment]]:
    """The segments of each curve within a composite one, in the order and the sense that the file gives."""
    if not curve.is_a("IfcCompositeCurve"):
        return [[*segments_of(curve, units)]]
    parts = []
    for segment in curve.Segments:
        inner = parts_of(segment.ParentCurve, units)
        if segment.is_a("IfcReparametrisedCompositeCurveSegment"):
            scale = segment.ParamLength / sum(it.size for of in inner for it in of)
            inner = [[it._replace(size=it.size * scale) for it in of] for of in inner]
        parts += inner if segment.SameSense else [reversed_segments(it) for it in inner[::-1]]
    return [it for it in parts if it]


def joined(parts: list[list[Segment]], is_loop: bool = False) -> list[Segment]:
    """Their segments, in the order and the sense in which their ends meet."""
    segments, counts = [it for of in parts for it in of], np.cumsum([0, *map(len, parts)])
    starts, ends = ends_of(segments).swapaxes(0, 1)
    tips = np.stack([starts[counts[:-1]], ends[counts[1:] - 1]], 1)
    if gaps_of(tips)[:-1].max(initial=0) <= ROUNDING:
        return segments
    chain = chain_of(tips, reach_of(extents_of(segments)), is_loop)
    return [it for at, is_reversed in chain for it in (reversed_segments(parts[at]) if is_reversed else parts[at])]


def ends_of(segments: list[Segment]) -> Floats:
    return np.array([it.at(ENDS)[0] for it in segments])


def extents_of(segments: list[Segment]) -> Floats:
    extents: Floats = np.ptp([it.at(_ENDS_AND_MIDDLE)[0] for it in segments], axis=1).max(1)
    return extents


def reversed_segments(segments: list[Segment]) -> list[Segment]:
    return [it._replace(start=it.end, end=it.start) for it in segments[::-1]]


def _points(rows: list[tuple[float, ...]], scale: float) -> Floats:
    return np.array([(*it, 0.0)[:3] for it in rows], np.float64) * scale


def _line(origin: Floats, step: Floats, start: float, end: float) -> Segment:
    return Segment(lambda t: (origin + t * step, np.ones_like(t) * step), start, end, abs(end - start), 0.0, True)


def lines_through(points: Floats) -> list[Segment]:
    return [_line(a, b - a, 0, 1) for a, b in pairwise(points)]


def conic(centre: Floats, x: Floats, y: Floats, start: float, end: float, angle_unit: float = 1.0) -> Segment:
    def curve(t: Floats) -> tuple[Floats, Floats]:
        cos, sin = np.cos(t), np.sin(t)
        return centre + cos * x + sin * y, cos * y - sin * x

    radius = math.sqrt(max(x @ x, y @ y))
    return Segment(curve, start, end, abs(end - start) / angle_unit, abs(end - start), False, radius)


def _arc(points: Floats, angle_unit: float) -> list[Segment]:
    first, middle, last = points
    a, b = middle - first, last - first
    if np.linalg.norm(normal := cross(a, b)) <= 1e-9 * (b @ b):
        return lines_through(points[::2])
    x = cross(normal, (a @ a) * b - (b @ b) * a) / (2 * normal @ normal)
    y = cross(unit(normal), x)
    return [conic(first - x, x, y, 0, math.atan2((b + x) @ y, (b + x) @ x) % math.tau, angle_unit)]


def _trims(
    curve: entity_instance, parameter_of: Callable[[Floats], float], length_unit: float, scale: float = 1.0
) -> Iterator[float]:
    wanted = "IfcCartesianPoint" if curve.MasterRepresentation == "CARTESIAN" else "IfcParameterValue"
    for choices in curve.Trim1, curve.Trim2:
        trim = max(choices, key=lambda it: it.is_a(wanted))
        yield parameter_of(_points([trim[0]], length_unit)[0]) if trim.is_a("IfcCartesianPoint") else trim[0] * scale


def _nearest_place(segments: list[Segment], point: Floats) -> tuple[int, float]:
    """The number of a segment, and a share of it."""
    places = []
    for at, segment in enumerate(segments):
        share = 0.5
        for reach in 0.5, 1e-2, 2e-4, 4e-6:
            shares = np.clip(share + np.linspace(-reach, reach, 101), 0, 1)
            distances = np.linalg.norm(segment.at(shares)[0] - point, axis=1)
            share = shares[distances.argmin()]
        places.append((distances.min(), at, share))
    return min(places)[1:]


def _trimmed_chain(curve: entity_instance, units: dict[str, float]) -> list[Segment]:
    segments = [*segments_of(curve.BasisCurve, units)]
    joints = np.cumsum([first_parameter(curve.BasisCurve), *(it.size for it in segments)])

    def parameter_of(point: Floats) -> float:
        at, share = _nearest_place(segments, point)
        return float(joints[at] + share * segments[at].size)

    def between(low: float, high: float) -> Iterator[Segment]:
        for it, ends in zip(segments, pairwise(joints), strict=True):
            a, b = np.interp([low, high], ends, [0, 1])
            if a < b:
                start, end = it.start + np.array([a, b]) * (it.end - it.start)
                yield it._replace(start=start, end=end, size=it.size * (b - a), angle=it.angle * (b - a))

    start, end = [*_trims(curve, parameter_of, units["LENGTHUNIT"])][:: 1 if curve.SenseAgreement else -1]
    is_closed = math.dist(segments[0].at(np.zeros(1))[0][0], segments[-1].at(np.ones(1))[0][0]) < ROUNDING
    if (start >= end and not is_closed) or np.ptp([*joints, start, end]) > 1.001 * np.ptp(joints):
        raise ValueError("its trims do not fit its basis")
    kept = [*between(start, end)] if start < end else [*between(start, joints[-1]), *between(joints[0], end)]
    return kept if curve.SenseAgreement else reversed_segments(kept)


def _trimmed(curve: entity_instance, length_unit: float, angle_unit: float) -> Segment:
    """A line or a conic, which may also be whole."""
    basis = curve.BasisCurve if curve.is_a("IfcTrimmedCurve") else curve
    if basis.is_a("IfcLine"):
        origin, direction = _points([basis.Pnt.Coordinates, basis.Dir.Orientation.DirectionRatios], length_unit)
        step = unit(direction) * basis.Dir.Magnitude * length_unit
        return _line(origin, step, *_trims(curve, lambda it: (it - origin) @ step / (step @ step), length_unit))
    radii = [basis.Radius] * 2 if basis.is_a("IfcCircle") else [basis.SemiAxis1, basis.SemiAxis2]
    x, y, _, origin = matrix_of(basis.Position)[:3].T * [[radii[0] * length_unit], [radii[1] * length_unit], [0], [1]]
    if basis is curve:
        return conic(origin, x, y, 0, math.tau, angle_unit)
    inverse = np.array([y / (y @ y), x / (x @ x)])
    start, end = _trims(curve, lambda it: math.atan2(*inverse @ (it - origin)), length_unit, angle_unit)
    way = 1 if curve.SenseAgreement else -1
    # Trims that meet leave the whole conic.
    if not 1e-9 < (turn := way * (end - start)) < _TURN:
        turn = (turn - 1e-9) % math.tau + 1e-9
    return conic(origin, x, y, start, start + way * turn, angle_unit)


def _spline(spline: entity_instance, length_unit: float) -> Iterator[Segment]:
    """A segment for each knot span, by de Boor's algorithm."""
    points, degree = _points([it.Coordinates for it in spline.ControlPointsList], length_unit), spline.Degree
    knots = Basis.of(spline.Knots, spline.KnotMultiplicities, degree, len(points)).knots
    weighted = np.pad(points, [(0, 0), (0, 1)], constant_values=1) * np.vstack(getattr(spline, "WeightsData", [1.0]))

    def segment(span: int) -> Segment:
        def curve(t: Floats) -> tuple[Floats, Floats]:
            rows = weighted[span - degree : span + 1, None]
            for count in range(degree, 0, -1):
                lows, highs = knots[span + 1 - count : span + 1], knots[span + 1 : span + 1 + count]
                shares = (t - lows[:, None, None]) / (highs - lows)[:, None, None]
                before, rows = rows[..., :3] / rows[..., 3:], (1 - shares) * rows[:-1] + shares * rows[1:]
            # The last two points lie on the tangent.
            return rows[0, :, :3] / rows[0, :, 3:], np.ones_like(t) * (before[1] - before[0])

        return Segment(curve, knots[span], knots[span + 1], knots[span + 1] - knots[span])

    return (segment(it) for it in range(degree, len(points)) if knots[it] < knots[it + 1])
