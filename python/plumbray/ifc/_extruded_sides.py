"""A smooth side of an extruded curve, as a surface that IfcOpenShell facets well."""

from itertools import combinations, pairwise

import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance
from shapely.ops import substring  # type: ignore[import-untyped]

from .._arrays import Floats
from ._chains import ROUNDING
from ._loops import distinct
from ._references import Fault

_FLAT = 1e-5
_MARGIN = 0.01
"""Both in metres."""


def is_straight(side: Floats) -> bool:
    return bool(shapely.distance(shapely.LineString(side[[0, -1]]), shapely.points(side)).max() < _FLAT)


def side_of(
    whole: entity_instance, side: Floats, edges: list[Floats], placement: Floats, length_unit: float
) -> entity_instance:
    """The surface for a face with these edges. `placement` leads from where the side is extruded along Z."""
    create = whole.file.create_entity

    def points(rows: Floats) -> list[entity_instance]:
        return [create("IfcCartesianPoint", it) for it in (rows / length_unit).tolist()]

    if is_straight(side):
        line = create("IfcArbitraryOpenProfileDef", "CURVE", None, create("IfcPolyline", points(side[[0, -1]])))
        return create(whole.is_a(), line, *[*whole][1:])
    if whole.file.schema == "IFC2X3":
        raise Fault("lies on an extruded bend, which is read only from IFC4 on")
    side = distinct(side)
    heights = np.vstack(edges)[:, 2]
    ends = [float(heights.min() - _MARGIN), float(heights.max() + _MARGIN)]
    grid = [points(np.array([(x, y, z, 1) for z in ends]) @ placement[:3].T) for x, y in side]
    knots = np.append(0, np.linalg.norm(np.diff(side, axis=0), axis=1).cumsum()).tolist()
    form, counts = ("UNSPECIFIED", False, False, False), [2, *[1] * (len(side) - 2), 2]
    return create("IfcBSplineSurfaceWithKnots", 1, 1, grid, *form, counts, [2, 2], knots, ends, "UNSPECIFIED")


def halved(ring: Floats, edges: list[Floats]) -> list[Floats]:
    """Two sides that part at a face's seam, if it has one. IfcOpenShell spoils a face that goes right round."""
    twice = (a for a, b in combinations(edges, 2) if a.shape == b.shape and abs(a - b[::-1]).max() < ROUNDING)
    if np.ptp(seam := next(twice, edges[0][:1])[:, :2], axis=0).max() > ROUNDING:
        raise Fault("has a seam that runs across its extrusion")
    once, laps = shapely.LineString(ring), shapely.LineString([*ring, *ring[1:]])
    cuts = once.project(shapely.Point(seam[0])) + np.array([0, 0.5, 1]) * once.length
    return [shapely.get_coordinates(substring(laps, *it)) for it in pairwise(cuts)]
