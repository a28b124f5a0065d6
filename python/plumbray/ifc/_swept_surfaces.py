"""Surfaces that a curve sweeps as it is extruded or revolved, which include cylinders, spheres and tori."""

import math
from collections.abc import Callable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._curves import ENDS, Segment, conic, ends_of, lines_through, reversed_segments, segments_of
from ._edge_curves import FINE, STRAY
from ._lofts import Outline, chord_count, cross, refined, unit
from ._surfaces import STRAIGHT, Extent, Surface, steps_along
from ._tapers import axis_of
from ._transforms import direction_of, inverted, matrix_of, transformed, underived

_X, _Y, _Z = np.eye(3)
_KINK = 1e-3
"""In radians."""
_FINER = 16
"""Chords of a generatrix for each of a face. Normals are then right to half a degree."""


class _Generatrix(NamedTuple):
    """The curve, as a fine polyline in a plane."""

    points: Floats
    places: Floats
    extent: Extent

    def at(self, places: Floats) -> Floats:
        return np.array([np.interp(places, self.places, it) for it in self.points.T])

    def places_of(self, points: Floats) -> Floats:
        lengths = np.append(0, np.linalg.norm(np.diff(self.points, axis=0), axis=1).cumsum())
        along = shapely.LineString(self.points).project(shapely.points(points))
        return np.asarray(np.interp(along, lengths, self.places))

    def gap(self, points: Floats) -> float:
        """To the furthest of them."""
        return float(shapely.distance(shapely.LineString(self.points), shapely.points(points)).max())

    def is_along(self, way: Floats) -> bool:
        return bool(np.ptp(self.points @ (way[1], -way[0])) < FINE)


def extruded(surface: entity_instance, bounds: Floats, units: dict[str, float], deflection: float) -> Surface | None:
    """`bounds` are points of its face, which it reaches past. None if it is flat."""
    is_cylinder = surface.is_a("IfcCylindricalSurface")
    way = _Z if is_cylinder else direction_of(surface.ExtrudedDirection)
    unplaced = _frame(0 * way, way)

    def section(frame: Floats) -> tuple[_Generatrix | None, Floats]:
        """Across the Z axis of the frame, and the bounds in that frame."""
        matrix, local = inverted(unplaced), transformed(bounds, inverted(frame))
        if is_cylinder:
            radius = surface.Radius * units["LENGTHUNIT"]
            curves: Iterator[list[Segment]] = iter([[conic(0 * _X, radius * _X, radius * _Y, 0, math.tau)]])
        else:
            profile, derivation = underived(surface.SweptCurve)
            curves, matrix = _curves(profile, units, 0), matrix @ derivation
        choices = (_generatrix(it, lambda of: transformed(of, matrix)[:, :2], deflection) for it in curves)
        return _nearest(choices, local[:, :2]), local

    line, local = section(frame := matrix_of(surface.Position) @ unplaced)
    # Revit may give a position as well as a curve and a direction that are in place already.
    if line and not is_cylinder and (gap := line.gap(local[:, :2])) > STRAY:
        other, points = section(unplaced)
        if other and other.gap(points[:, :2]) < gap:
            line, local, frame = other, points, unplaced
    inverse = inverted(frame)
    if line is None or line.is_along(unit(line.points[-1] - line.points[0]) if not line.extent.is_closed else _X):
        return None
    low, scale = local[:, 2].min() - 1, (np.ptp(local[:, 2]) + 2) / STRAIGHT

    def points_at(places: Floats) -> Floats:
        return transformed(np.c_[line.at(places[:, 0]).T, low + places[:, 1] * scale], frame)

    def places_of(points: Floats) -> Floats:
        local = transformed(points, inverse)
        return np.column_stack([line.places_of(local[:, :2]), (local[:, 2] - low) / scale])

    return Surface(points_at, places_of, (line.extent, Extent(STRAIGHT)))


def revolved(surface: entity_instance, bounds: Floats, units: dict[str, float], deflection: float) -> Surface | None:
    """`bounds` are points of its face. None if it is flat."""
    position = matrix = matrix_of(surface.Position)
    if surface.is_a("IfcSurfaceOfRevolution"):
        profile, derivation = underived(surface.SweptCurve)
        (origin, axis), matrix = axis_of(surface.AxisPosition, units), position @ derivation
        curves = _curves(profile, units, np.linalg.norm(transformed(bounds, inverted(matrix)), axis=1).max())
    else:
        is_torus, origin, axis = surface.is_a("IfcToroidalSurface"), 0 * _Z, _Z
        radii = (surface.MajorRadius, surface.MinorRadius) if is_torus else (0, surface.Radius)
        major, minor = np.multiply(radii, units["LENGTHUNIT"])
        turn = math.pi if is_torus else math.pi / 2
        curves = iter([[conic(major * _X, minor * _X, minor * _Z, -turn, turn)]])
    origin, axis = transformed(origin, position), position[:3, :3] @ axis
    frame = _frame(origin, axis)
    inverse = inverted(frame)
    line = _nearest(_meridians(curves, inverse @ matrix, deflection), _in_meridian(transformed(bounds, inverse)))
    if line is None or line.is_along(_X):
        return None
    count = chord_count(math.tau, line.points[:, 0].max(), deflection)

    def points_at(places: Floats) -> Floats:
        angles, (radii, heights) = places[:, 0] * (math.tau / count), line.at(places[:, 1])
        return transformed(np.c_[radii * np.cos(angles), radii * np.sin(angles), heights], frame)

    def places_of(points: Floats) -> Floats:
        local = transformed(points, inverse)
        turns = np.arctan2(local[:, 1], local[:, 0]) / math.tau
        return np.column_stack([turns * count, line.places_of(_in_meridian(local))])

    return Surface(points_at, places_of, (Extent(count, True), line.extent))


def _frame(origin: Floats, z: Floats) -> Floats:
    y = unit(cross(z, np.eye(3)[abs(z).argmin()]))
    return np.vstack([np.c_[cross(y, z), y, z, origin], (0, 0, 0, 1)])


def _curves(profile: entity_instance, units: dict[str, float], reach: float) -> Iterator[list[Segment]]:
    """Its curve, and then more of it, since a face may pass the trims."""
    curve, way = getattr(profile, "Curve", None) or profile.OuterCurve, 1
    while not curve.is_a("IfcLine"):
        segments = [*segments_of(curve, units)]
        yield segments if way > 0 else reversed_segments(segments)
        if len(segments) == 1 and segments[0].is_straight:
            [ends] = ends_of(segments)
            length = reach + np.linalg.norm(ends[0])
            yield lines_through(ends + np.outer((-length, length), unit(ends[1] - ends[0])))
        if not curve.is_a("IfcTrimmedCurve"):
            return
        curve, way = curve.BasisCurve, way if curve.SenseAgreement else -way


def _nearest(choices: Iterator[_Generatrix], points: Floats) -> _Generatrix | None:
    """The first that the points lie on, or else the nearest."""
    found, least = None, math.inf
    for choice in choices:
        if (gap := choice.gap(points)) < ROUNDING:
            return choice
        if gap < least - ROUNDING:
            found, least = choice, gap
    return found


def _generatrix(segments: list[Segment], flattened: Callable[[Floats], Floats], deflection: float) -> _Generatrix:
    def run(segment: Segment) -> Floats:
        shares = np.linspace(0, 1, 2 if segment.is_straight else _FINER * chord_count(segment.angle) + 3)
        return refined(lambda it: flattened(segment.at(it)[0])[:, None], shares, Outline.open(1), FINE)[1][:, 0]

    runs = [*map(run, segments)]
    points = np.vstack([runs[0][:1], *(it[1:] for it in runs)])
    joints = np.cumsum([0, *(len(it) - 1 for it in runs)])
    ways = unit(np.array([it.at(ENDS)[1] * np.sign(it.end - it.start) for it in segments]))
    kinks = np.linalg.norm(ways[:, 0] - np.roll(ways[:, 1], 1, 0), axis=1) > _KINK
    # The steps change so abruptly beside a straight side that a tangent joint is a crease too.
    are_straight = np.array([it.is_straight for it in segments])
    creases = joints[:-1][kinks | are_straight | np.roll(are_straight, 1)]
    places = np.append(0, steps_along(points[:, None], np.isin(range(len(points)), creases), deflection).cumsum())
    is_closed = len(points) > 2 and math.dist(points[0], points[-1]) < min(ROUNDING, np.ptp(points, axis=0).max() / 2)
    return _Generatrix(points, places, Extent(places[-1], is_closed, tuple(places[creases])))


def _in_meridian(local: Floats) -> Floats:
    """The distance from the Z axis, and along it."""
    return np.column_stack([np.hypot(local[:, 0], local[:, 1]), local[:, 2]])


def _meridians(curves: Iterator[list[Segment]], matrix: Floats, deflection: float) -> Iterator[_Generatrix]:
    """The parts of each that lie to one side of the Z axis. Those on the side of the first curve come first."""
    if (first := next(curves, None)) is None:
        raise ValueError("its curve has no ends")
    samples = transformed(np.vstack([it.at(np.linspace(0, 1, 5))[0] for it in first]), matrix)[:, :2]
    out = unit(samples[np.linalg.norm(samples, axis=1).argmax()])
    # One that is not in a plane with the axis passes it by.
    is_skew = abs(samples @ (out[1], -out[0])).max() > 2 * ROUNDING

    def flattened(points: Floats) -> Floats:
        local = transformed(points, matrix)
        return _in_meridian(local) if is_skew else np.c_[local[:, :2] @ out, local[:, 2]]

    for curve in chain([first], curves):
        for part in sorted(_parts(_generatrix(curve, flattened, deflection)), key=lambda it: it.points[:, 0].sum() < 0):
            yield part._replace(points=np.c_[abs(part.points[:, 0]), part.points[:, 1]])


def _parts(whole: _Generatrix) -> Iterator[_Generatrix]:
    """Between the places where it meets the axis. Then all of it, if it only touches the axis."""
    points, places, (length, is_closed, creases, _) = whole
    meetings = _meetings(whole)
    ends = sorted({*meetings, *((meetings[0] + length,) if is_closed else (0, length))}) if meetings else []
    if is_closed:
        points, places = np.vstack([points, points[1:]]), np.append(places, places[1:] + length)
        creases += tuple(it + length for it in creases)
    for low, high in pairwise(ends):
        kept = np.array([low, *places[(low < places) & (places < high)], high])
        part = whole._replace(points=points, places=places).at(kept).T
        poles = tuple(it - low for it in (low, high) if is_closed or it in meetings)
        inner = tuple(it - low for it in creases if low < it < high)
        yield _Generatrix(part, kept - low, Extent(high - low, is_closed and len(ends) == 2, inner, poles))
    if not meetings or (points[:, 0].min() > -ROUNDING and not is_closed):
        yield whole._replace(extent=Extent(length, is_closed, (*whole.extent.creases, *meetings), (*meetings,)))


def _meetings(line: _Generatrix) -> list[float]:
    """The places where it crosses the axis, or touches it to within rounding."""
    radii, places = line.points[:, 0], line.places
    if radii.min() > -ROUNDING:
        found = places[[radii.argmin()] if radii.min() < ROUNDING else []]
    else:
        [before] = np.nonzero((radii[:-1] < 0) != (radii[1:] < 0))
        found = places[before] + np.diff(places)[before] * radii[before] / -np.diff(radii)[before]
    if line.extent.is_closed:
        return [*np.unique(found % line.extent.length)]
    return [*np.unique([*found, *places[[0, -1]][abs(radii[[0, -1]]) < ROUNDING]])]
