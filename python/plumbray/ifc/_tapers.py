"""Tapered solids and scaled profiles, as flat faces.

IfcOpenShell scales some profiles twice, doubles the ends of a tapered extrusion, and does not taper a revolution.
"""

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._boundaries import trimmed_boundary, united_boundary
from ._excerpt import replace
from ._lofts import Loft, closed_sections, refined, unit
from ._profiles import direction_of, matrix_of, outlines, underived


def flatten(copy: ifcopenshell.file, profile: entity_instance, units: dict[str, float], deflection: float) -> None:
    parent, matrix = underived(profile)
    if parent.ProfileType != "AREA" or np.allclose(matrix[:2, :2].T @ matrix[:2, :2], np.eye(2), 0, 1e-9):
        return

    def polyline(loop: Floats) -> entity_instance:
        points = [copy.create_entity("IfcCartesianPoint", it) for it in (loop[:, :2] / units["LENGTHUNIT"]).tolist()]
        return copy.create_entity("IfcPolyline", [*points, points[0]])

    parts = []
    for region in outlines([profile], units["LENGTHUNIT"], deflection)[0]:
        outer, *holes = map(polyline, region)
        kind, more = ("IfcArbitraryProfileDefWithVoids", [holes]) if holes else ("IfcArbitraryClosedProfileDef", [])
        parts.append(copy.create_entity(kind, "AREA", None, outer, *more))
    replace(copy, profile, copy.create_entity("IfcCompositeProfileDef", "AREA", None, parts) if parts[1:] else parts[0])


def tapered(solid: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    (first, last), outline = closed_sections([solid.SweptArea, solid.EndSweptArea], units["LENGTHUNIT"], deflection)
    if solid.is_a("IfcExtrudedAreaSolid"):
        if not solid.Depth > 0:
            raise ValueError("it has no depth")
        last = last + direction_of(solid.ExtrudedDirection) * solid.Depth * units["LENGTHUNIT"]
        origin, axis, angle = np.zeros(3), np.zeros(3), 0.0
    else:
        origin = np.multiply(solid.Axis.Location.Coordinates, units["LENGTHUNIT"])
        axis = direction_of(solid.Axis.Axis) if solid.Axis.Axis else np.array([0.0, 0, 1])
        angle = solid.Angle * units["PLANEANGLEUNIT"]

    def sections_at(stations: Floats) -> Floats:
        shares = stations[:, None, None]
        points, cos, sin = first + shares * (last - first) - origin, np.cos(shares * angle), np.sin(shares * angle)
        along = axis * (points @ axis)[..., None]
        sections: Floats = origin + along + (points - along) * cos + np.cross(axis, points) * sin
        return sections

    _, sections = refined(sections_at, np.linspace(0, 1, 2 + int(min(abs(angle), 256))), outline, deflection)
    # Normals, since a point may move further within its section than out of it.
    normals = unit(np.cross(*sections[:, outline.edges.T].swapaxes(0, 1)).sum(1))
    way = np.sign((np.diff(sections.mean(1), axis=0) * normals[:-1]).sum())
    rows = sections, way * normals, outline
    return (trimmed_boundary(*rows, deflection) or united_boundary(*rows)).placed(matrix_of(solid.Position))
