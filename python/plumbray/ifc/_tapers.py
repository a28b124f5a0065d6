"""Tapered solids, cones and cylinders, as flat faces.

IfcOpenShell doubles the ends of a tapered extrusion, does not taper a revolution, and has no cone or cylinder.
"""

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._boundaries import trimmed_boundary, united_boundary
from ._lofts import Loft, Outline, circle, closed_sections, lofted, refined, unit
from ._profiles import direction_of, matrix_of


def primitive(solid: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    """A cylinder or a cone."""
    height, radius = solid.Height, solid.BottomRadius if solid.is_a("IfcRightCircularCone") else solid.Radius
    if not (height > 0 and radius > 0):
        raise ValueError("it has no volume")
    foot = circle(radius * units["LENGTHUNIT"], deflection)
    top = foot * solid.is_a("IfcRightCircularCylinder") + (0, 0, height * units["LENGTHUNIT"])
    return lofted(np.array([foot, top]), Outline.closed([[len(foot)]])).placed(matrix_of(solid.Position))


def tapered(solid: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    profiles = [solid.SweptArea, getattr(solid, "EndSweptArea", solid.SweptArea)]
    (first, last), outline = closed_sections(profiles, units["LENGTHUNIT"], deflection)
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
