"""Rewrites the tapered solids and scaled profiles of a copy, since IfcOpenShell gets them wrong with no error.

It scales some profiles twice, doubles the ends of a tapered extrusion, and does not taper a revolution.
"""

import math
from collections.abc import Iterator
from itertools import pairwise

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._excerpt import replace
from ._parsing import MALFORMED
from ._profiles import Region, matrix_of, outlines, underived
from ._sweeps import refuse

_MOST_STEPS = 256
_FLAT = 1e-9
"""In metres."""


def rewrite_tapers(
    copy: ifcopenshell.file, units: dict[str, float], deflection: float, refused: dict[int, str]
) -> None:
    """Each that is malformed is added to `refused`."""
    tapers = [it.id() for it in copy.by_type("IfcSweptAreaSolid") if it.is_a().endswith("Tapered")]
    # Tapers come first, as they need their profiles as written.
    for number in *tapers, *(it.id() for it in copy.by_type("IfcDerivedProfileDef")):
        if number not in refused:
            entity = copy.by_id(number)
            try:
                with np.errstate(all="raise", under="ignore"):
                    (_flatten if entity.is_a("IfcProfileDef") else _facet)(copy, entity, units, deflection)
            except MALFORMED:
                refuse(copy, entity, "is malformed, or its profiles do not match", refused)


def _flatten(copy: ifcopenshell.file, profile: entity_instance, units: dict[str, float], deflection: float) -> None:
    parent, matrix = underived(profile)
    if parent.ProfileType != "AREA" or np.allclose(matrix[:2, :2].T @ matrix[:2, :2], np.eye(2), 0, 1e-9):
        return

    def polyline(loop: Floats) -> entity_instance:
        points = [copy.create_entity("IfcCartesianPoint", it) for it in (loop[:, :2] / units["LENGTHUNIT"]).tolist()]
        return copy.create_entity("IfcPolyline", [*points, points[0]])

    parts = []
    for region in outlines([profile], deflection)[0]:
        outer, *holes = map(polyline, region)
        kind, more = ("IfcArbitraryProfileDefWithVoids", [holes]) if holes else ("IfcArbitraryClosedProfileDef", [])
        parts.append(copy.create_entity(kind, "AREA", None, outer, *more))
    replace(copy, profile, copy.create_entity("IfcCompositeProfileDef", "AREA", None, parts) if parts[1:] else parts[0])


def _facet(copy: ifcopenshell.file, solid: entity_instance, units: dict[str, float], deflection: float) -> None:
    create, position = copy.create_entity, matrix_of(solid.Position)
    starts, ends = outlines([solid.SweptArea, solid.EndSweptArea], deflection)

    def face(outer: list[entity_instance], *holes: list[entity_instance]) -> entity_instance:
        bounds = [("IfcFaceOuterBound", outer), *(("IfcFaceBound", it) for it in holes)]
        return create("IfcFace", [create(kind, create("IfcPolyLoop", it), True) for kind, it in bounds])

    faces: list[entity_instance] = []
    for start, end in zip(starts, ends, strict=True):
        tubes = []
        for rings in _sections(solid, start, end, units, deflection):
            rows = ((rings @ position[:3, :3].T + position[:3, 3]) / units["LENGTHUNIT"]).tolist()
            tubes.append(tube := [[create("IfcCartesianPoint", it) for it in row] for row in rows])
            faces += (face([tube[row][at] for row, at in it]) for it in _sides(rings))
        faces += face(*(it[0][::-1] for it in tubes)), face(*(it[-1] for it in tubes))
    replace(copy, solid, create("IfcFacetedBrep", create("IfcClosedShell", faces)))


def _sections(
    solid: entity_instance, start: Region, end: Region, units: dict[str, float], deflection: float
) -> list[Floats]:
    """For each loop, its points at each of as many steps as keep the sides within `deflection`."""
    first, last = np.vstack(start), np.vstack(end)
    if solid.is_a("IfcExtrudedAreaSolid"):
        if not solid.Depth > 0:
            raise ValueError("it has no depth")
        last = last + _unit(solid.ExtrudedDirection.DirectionRatios) * solid.Depth * units["LENGTHUNIT"]
        origin, axis, angle = np.zeros(3), np.zeros(3), 0.0
    else:
        origin = np.multiply(solid.Axis.Location.Coordinates, units["LENGTHUNIT"])
        axis = _unit(solid.Axis.Axis.DirectionRatios if solid.Axis.Axis else (0, 0, 1))
        angle = solid.Angle * units.get("PLANEANGLEUNIT", 1.0)
    splits = np.cumsum([len(it) for it in start])[:-1]
    for steps in range(1 + int(abs(angle)), _MOST_STEPS + 1):
        # The odd rows lie between the steps, and measure the error.
        shares = np.linspace(0, 1, 2 * steps + 1)[:, None, None]
        points, cos, sin = first + shares * (last - first) - origin, np.cos(shares * angle), np.sin(shares * angle)
        points = origin + points * cos + np.cross(axis, points) * sin + axis * (points @ axis)[..., None] * (1 - cos)
        loops = np.split(points, splits, 1)
        if max(map(_error, loops)) < deflection:
            break
    return [it[::2] for it in loops]


def _error(rings: Floats) -> float:
    """How far the middles of the odd rows lie from the triangles between the even ones."""
    ahead = np.roll(rings, -1, 1)
    diagonal, across = ahead[2::2] - rings[:-1:2], rings[2::2] - ahead[:-1:2]
    normals = np.cross(diagonal, across)
    twist = ((rings[:-1:2] + ahead[2::2] - rings[2::2] - ahead[:-1:2]) * normals).sum(2) / 4
    bend = np.linalg.norm(rings[1::2] - (rings[:-1:2] + rings[2::2]) / 2, axis=2)
    return float((abs(twist) / np.maximum(np.linalg.norm(normals, axis=2), 1e-300) + bend).max())


def _sides(rings: Floats) -> Iterator[list[tuple[int, int]]]:
    """Flat faces, as the row and the place of each corner."""
    for low, high in pairwise(range(len(rings))):
        for a, b in pairwise([*range(rings.shape[1]), 0]):
            quad = [(low, a), (low, b), (high, b), (high, a)]
            # A point on the axis of a revolution does not move.
            quad = [it for it, after in pairwise([*quad, quad[0]]) if math.dist(rings[it], rings[after]) > _FLAT]
            corners = np.array([rings[it] for it in quad])
            if len(quad) > 2:
                is_flat = np.linalg.svd(corners - corners.mean(0), compute_uv=False)[2] < _FLAT
                yield from [quad] if is_flat else [quad[:3], [quad[0], *quad[2:]]]


def _unit(direction: tuple[float, ...]) -> Floats:
    return np.array([it / math.hypot(*direction) for it in direction])
