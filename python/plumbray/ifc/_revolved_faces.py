"""Faces on a revolved curve. IfcOpenShell misplaces the surface if it has a position of its own."""

import ifcopenshell
import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._csg import tessellated
from ._curves import segments_of
from ._edge_curves import FINE, points_along
from ._facing import edges_of
from ._lofts import unit
from ._open_profiles import sampled
from ._references import Fault
from ._swept_faces import ring_of
from ._tapers import axis_of
from ._transforms import matrix_of, transformed, underived

_STRAY = 3
"""In deflections. IfcOpenShell's triangles often stray by two."""
_FAR = 1e3
"""In metres."""


def revolved_faces(copy: ifcopenshell.file) -> list[entity_instance]:
    return [it for of in copy.by_type("IfcSurfaceOfRevolution") for it in copy.get_inverse(of) if it.is_a("IfcFace")]


def place_and_check(face: entity_instance, units: dict[str, float], deflection: float) -> None:
    """Gives it a torus, or a surface in the coordinates of its item. Its triangles must then lie on that."""
    create, surface, length_unit = face.file.create_entity, face.FaceSurface, units["LENGTHUNIT"]
    profile, matrix = underived(surface.SweptCurve)
    origin, axis = axis_of(surface.AxisPosition, units)
    position = matrix_of(surface.Position)
    origin, axis, matrix = position[:3] @ (*origin, 1), position[:3, :3] @ axis, position @ matrix
    segments = segments_of(getattr(profile, "Curve", None) or profile.OuterCurve, units)
    first, *rest = (sampled([it], FINE, 1 if it.is_straight else 4)[:, 0] for it in segments)
    points = transformed(np.vstack([first, *(it[1:] for it in rest)]), matrix)

    def meridian(points: Floats) -> Floats:
        """The distance from the axis, and along it."""
        heights = (points - origin) @ axis
        return np.column_stack([np.linalg.norm(points - origin - heights[:, None] * axis, axis=1), heights])

    def placement(kind: str, at: Floats, *directions: Floats) -> entity_instance:
        axes = (create("IfcDirection", it.tolist()) for it in directions)
        return create(kind, create("IfcCartesianPoint", (at / length_unit).tolist()), *axes)

    line, same_sense = meridian(points), face.SameSense
    is_curved = len(points) > len(rest) + 2
    if is_curved and face.file.schema != "IFC2X3" and (torus := _torus(line)):
        major, height, minor = torus
        across = unit(np.cross(np.cross(axis, points[0] - origin), axis))
        centre = placement("IfcAxis2Placement3D", origin + height * axis, axis, across)
        face.FaceSurface = create("IfcToroidalSurface", centre, major / length_unit, minor / length_unit)
        # The normal of a torus points outwards, as does that of an arc which runs anticlockwise.
        face.SameSense = face.SameSense == shapely.LinearRing(line).is_ccw
    elif not np.allclose(matrix, np.eye(4)):
        curve = create("IfcPolyline", [create("IfcCartesianPoint", it) for it in (points / length_unit).tolist()])
        if is_curved and face.file.schema != "IFC2X3":
            counts, knots = [2, *[1] * (len(points) - 2), 2], np.linspace(0, 1, len(points)).tolist()
            curve = create(
                "IfcBSplineCurveWithKnots", 1, curve.Points, "UNSPECIFIED", False, False, counts, knots, "UNSPECIFIED"
            )
        section = create("IfcArbitraryOpenProfileDef", "CURVE", None, curve)
        axes = placement("IfcAxis2Placement3D", np.zeros(3)), placement("IfcAxis1Placement", origin, axis)
        face.FaceSurface = create(surface.is_a(), section, *axes)
    rings = [ring_of(it, lambda edge: points_along(edge, units, deflection), length_unit) for it in face.Bounds]
    traces = [*map(meridian, rings)]
    # A face may reach past the trims of its curve, along a line or as far as its edges do.
    reach = line if len(line) > 2 else line + np.outer((-1, 1), unit(line[1] - line[0])) * _FAR
    shapely.prepare(generatrix := shapely.MultiLineString([reach, *traces]))
    poles = [height for it in traces for radius, height in it if radius < ROUNDING]
    is_band = len(rings) > 1 and np.linalg.norm(line[0] - line[-1]) < ROUNDING
    has_two_sides = is_band or np.ptp(poles or [0]) > ROUNDING

    def is_on_its_side(centres: Floats) -> bool:
        """Seen from the front, a face lies to the left of its bounds."""
        starts, ends = np.vstack([it[:-1] for it in rings]), np.vstack([it[1:] for it in rings])
        middles, votes = (starts + ends) / 2, 0
        for middle, step, place in zip(middles, ends - starts, meridian(middles), strict=True):
            around = np.cross(axis, middle - origin)
            out, up = np.diff(line, axis=0)[np.linalg.norm((line[1:] + line[:-1]) / 2 - place, axis=1).argmin()]
            normal = np.cross(around, out * np.cross(around, axis) + up * place[0] * axis)
            nearest = centres[np.linalg.norm(centres - middle, axis=1).argmin()]
            votes += np.sign(np.cross(step, nearest - middle) @ normal)
        return votes >= 0 if same_sense else votes <= 0

    alone = create("IfcShellBasedSurfaceModel", [create("IfcOpenShell", [face])])
    for _ in range(2):
        vertices, triangles = tessellated(alone, deflection).arrays()[:2]
        middles = shapely.points(meridian(vertices[edges_of(triangles)].mean(1)))
        is_near = len(triangles) and shapely.dwithin(generatrix, middles, _STRAY * deflection + FINE).all()
        if is_near and (not has_two_sides or is_on_its_side(vertices[triangles].mean(1))):
            return
        # On a closed surface, IfcOpenShell may fill the wrong side of the bounds.
        face.SameSense = not face.SameSense
    raise Fault("has triangles that leave its surface")


def _torus(line: Floats) -> tuple[float, float, float] | None:
    """The centre and the radius of the circle that it lies on, if that keeps clear of the axis."""
    (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * line, np.ones(len(line))], (line**2).sum(1), rcond=None)
    radius = np.sqrt(max(rest + x * x + y * y, 0))
    is_arc = abs(np.linalg.norm(line - (x, y), axis=1) - radius).max() < FINE
    return (float(x), float(y), float(radius)) if is_arc and radius < x else None
