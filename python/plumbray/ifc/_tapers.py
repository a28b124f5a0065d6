"""Tapered solids, revolutions, cones, cylinders and swept surfaces, as flat faces.

IfcOpenShell doubles the ends of a tapered extrusion, does not taper a revolution, and has no cone or cylinder. It
revolves only one region, and its triangles stray by centimetres from a face that is curved both ways.
"""

import math

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._boundaries import trimmed_boundary, united_boundary
from ._chains import ROUNDING
from ._lofts import Loft, Outline, check_size, chord_count, circle, lofted, refined, unit
from ._open_profiles import open_outlines
from ._profiles import closed_sections
from ._transforms import direction_of, matrix_of, underived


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
    (first, last), outline = closed_sections(profiles, units, deflection)
    if solid.is_a("IfcExtrudedAreaSolid"):
        if not solid.Depth > 0:
            raise ValueError("it has no depth")
        last = last + direction_of(solid.ExtrudedDirection) * solid.Depth * units["LENGTHUNIT"]
        origin, axis, angle = np.zeros(3), np.zeros(3), 0.0
    elif not solid.Angle:
        raise ValueError("it has no angle")
    else:
        (origin, axis), angle = axis_of(solid.Axis, units), solid.Angle * units["PLANEANGLEUNIT"]
    sections = _turned(first, last, origin, axis, angle, outline, deflection)
    # Normals, since a point may move further within its section than out of it.
    normals = unit(np.cross(*sections[:, outline.edges.T].swapaxes(0, 1)).sum(1))
    way = np.sign((np.diff(sections.mean(1), axis=0) * normals[:-1]).sum())
    rows = sections, way * normals, outline
    return (trimmed_boundary(*rows, deflection) or united_boundary(*rows)).placed(matrix_of(solid.Position))


def swept_surface(surface: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    """IfcOpenShell never finishes some, and gives others no triangles."""
    if underived(profile := surface.SweptCurve)[0].is_a("IfcArbitraryOpenProfileDef"):
        points = np.pad(open_outlines([profile], units, deflection)[0], [(0, 0), (0, 1)])
        outline = Outline.open(len(points))
    else:
        [points], outline = closed_sections([profile], units, deflection)
    if surface.is_a("IfcSurfaceOfLinearExtrusion"):
        if not surface.Depth:
            raise ValueError("it has no depth")
        step = direction_of(surface.ExtrudedDirection) * surface.Depth * units["LENGTHUNIT"]
        sections = np.array([points, points + step])
    else:
        sections = _turned(points, points, *axis_of(surface.AxisPosition, units), math.tau, outline, deflection)
        sections[-1] = sections[0]
    return lofted(sections, outline._replace(caps=[])).placed(matrix_of(surface.Position))


def axis_of(placement: entity_instance, units: dict[str, float]) -> tuple[Floats, Floats]:
    origin = np.multiply(placement.Location.Coordinates, units["LENGTHUNIT"])
    return origin, direction_of(placement.Axis) if placement.Axis else np.array([0.0, 0, 1])


def _turned(
    first: Floats, last: Floats, origin: Floats, axis: Floats, angle: float, outline: Outline, deflection: float
) -> Floats:
    """The sections from one profile to another, as they turn about an axis."""
    radius = np.linalg.norm(np.cross(axis, [first - origin, last - origin]), axis=2).max()
    # A whole turn may be rounded either way.
    if angle and (first == last).all() and (math.tau - abs(angle)) * radius < ROUNDING:
        angle = math.copysign(math.tau, angle)
    check_size((count := chord_count(angle, radius, deflection)) * len(first))

    def sections_at(stations: Floats) -> Floats:
        shares = stations[:, None, None]
        points, cos, sin = first + shares * (last - first) - origin, np.cos(shares * angle), np.sin(shares * angle)
        along = axis * (points @ axis)[..., None]
        sections: Floats = origin + along + (points - along) * cos + np.cross(axis, points) * sin
        return sections

    return refined(sections_at, np.linspace(0, 1, count + 1), outline, deflection)[1]
