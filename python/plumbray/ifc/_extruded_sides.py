"""The triangles of a face on an extruded curve, found where its surface is unrolled."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance
from manifold3d import triangulate
from numpy.typing import NDArray

from .._arrays import Floats
from ._chains import ROUNDING
from ._curves import segments_of
from ._edge_curves import FINE, STRAY
from ._facing import edges_of
from ._lofts import circle
from ._open_profiles import sampled
from ._references import Fault
from ._transforms import direction_of, matrix_of, transformed, underived

_SEAMS = 40
_GAIN = 1e-12
"""In square metres. Rounding must not flip an edge back and forth."""


class Side(NamedTuple):
    line: shapely.LineString
    inverse: Floats
    """Leads to where the line is extruded along Z."""

    def local(self, points: Floats) -> Floats:
        return transformed(points, self.inverse)


def side_of(surface: entity_instance, units: dict[str, float]) -> Side | None:
    """Of a cylinder or a linear extrusion. None if it is flat."""
    shear = np.eye(4)
    if surface.is_a("IfcCylindricalSurface"):
        points = np.vstack([ring := circle(surface.Radius * units["LENGTHUNIT"], FINE), ring[:1]])
    else:
        profile, matrix = underived(surface.SweptCurve)
        curve = getattr(profile, "Curve", None) or profile.OuterCurve
        # A face may reach past the trims of its curve.
        while curve.is_a("IfcTrimmedCurve"):
            curve = curve.BasisCurve
        if curve.is_a("IfcLine"):
            return None
        points = np.vstack([sampled([it], FINE)[:, 0] for it in segments_of(curve, units)])
        shear[:3, 2] = direction_of(surface.ExtrudedDirection)
        points = transformed(points, matrix) @ np.linalg.inv(shear)[:3, :3].T
    if shapely.distance(shapely.LineString(points[[0, -1], :2]), shapely.points(points)).max() < FINE:
        return None
    return Side(
        shapely.LineString(points[:, :2]), np.asarray(np.linalg.inv(matrix_of(surface.Position) @ shear), float)
    )


def triangles_on(side: Side, points: Floats, loops: list[list[int]]) -> NDArray[np.int64]:
    """They have no corners but those of the loops, so they meet the faces beside them."""
    ends = shapely.get_coordinates(side.line)[[0, -1]]
    lap = side.line.length if np.linalg.norm(ends[1] - ends[0]) < ROUNDING else 0.0
    rings = []
    for loop in loops:
        local = side.local(points[numbers := [*loop, loop[0]]])
        along = side.line.project(shapely.points(local))
        rings.append(np.c_[np.unwrap(along, period=lap) if lap else along, local[:, 2], numbers])
    for region in _regions(rings, lap):
        polygon = shapely.Polygon(region[0], region[1:])
        # Chords may cross a little where two edges touch.
        if abs(shapely.make_valid(polygon).area - polygon.area) < FINE * polygon.length:
            break
    else:
        raise Fault("has a face whose bounds cross")
    region = [it[:: 1 if shapely.LinearRing(it).is_ccw == (it is region[0]) else -1] for it in region]
    corners = np.vstack(region)
    places = _narrowed(corners, triangulate([it[:, :2].copy() for it in region], allow_convex=False).tolist())
    triangles: NDArray[np.int64] = corners[places, 2].astype(np.int64)
    middles = shapely.points(side.local(points[edges_of(triangles)].mean(1)))
    shapely.prepare(side.line)
    if not shapely.dwithin(side.line, middles, STRAY).all():
        raise Fault("has an edge that leaves its surface")
    return triangles


def _narrowed(corners: Floats, triangles: list[list[int]]) -> NDArray[np.int64]:
    """Lawson's flips, with heights counted as nothing, so that triangles run along the extrusion and not across it."""
    x, y, _ = corners.T.tolist()

    def area(a: int, b: int, c: int) -> float:
        return float((x[b] - x[a]) * (y[c] - y[a]) - (x[c] - x[a]) * (y[b] - y[a]))

    facing = {edge: c for a, b, d in triangles for edge, c in (((a, b), d), ((b, d), a), ((d, a), b))}
    pending = [*facing]
    while pending:
        a, b = pending.pop()
        if (a, b) in facing and (b, a) in facing:
            c, d = facing[a, b], facing[b, a]
            left, right = area(a, d, c), area(d, b, c)
            gain = (x[a] - x[d]) ** 2 * right + (x[b] - x[d]) ** 2 * left - (x[c] - x[d]) ** 2 * area(b, a, d)
            if min(left, right) > 0 and gain > _GAIN * (left + right) and (c, d) not in facing:
                del facing[a, b], facing[b, a]
                facing |= {(a, d): c, (d, c): a, (c, a): d, (d, b): c, (b, c): d, (c, d): b}
                pending += (a, d), (d, b), (b, c), (c, a)
    return np.array([(a, b, c) for (a, b), c in facing.items() if a < min(b, c)], np.int64).reshape(-1, 3)


def _regions(rings: list[Floats], lap: float) -> Iterator[list[Floats]]:
    """Each way to lay the rings out: the outer one, then its holes. `lap` is the length of a closed curve."""
    rounds = [it for it in rings if abs(it[-1, 0] - it[0, 0]) > lap / 2]
    holes = [it[:-1] for it in rings if abs(it[-1, 0] - it[0, 0]) <= lap / 2]
    holes.sort(key=lambda it: shapely.Polygon(it).area)
    for outer in _seamed(rounds, lap) if rounds else [holes.pop()]:
        middle = (outer[:, 0].min() + outer[:, 0].max()) / 2
        shifts = (lap and lap * round((middle - it[:, 0].mean()) / lap) for it in holes)
        yield [outer, *(it + np.array([by, 0, 0]) for it, by in zip(holes, shifts, strict=True))]


def _seamed(rounds: list[Floats], lap: float) -> Iterator[Floats]:
    """Two rings that go right round as one, with a seam at several places in turn, since one may cross a hole."""
    step = np.array([lap, 0, 0])

    def lap_from(ring: Floats, at: int) -> Floats:
        return np.vstack([ring[at:-1], ring[: at + 1] + step])

    low, high = (it if it[-1, 0] > it[0, 0] else it[::-1] for it in rounds)
    for at in range(0, len(low) - 1, 1 + len(low) // _SEAMS):
        laps = (low[at, 0] - high[:-1, 0]) / lap
        to = int(abs(laps - laps.round()).argmin())
        yield np.vstack([lap_from(low, at), lap_from(high, to)[::-1] + step * laps[to].round()])
