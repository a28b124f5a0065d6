"""Faces on a revolved curve. IfcOpenShell misplaces the surface if it has a position of its own."""

import ifcopenshell
import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._csg import tessellated
from ._curves import segments_of
from ._edge_curves import FINE
from ._facing import edges_of
from ._lofts import unit
from ._open_profiles import sampled
from ._references import Fault
from ._tapers import axis_of
from ._transforms import matrix_of, underived

_STRAY = 2e-3
"""In metres. Right triangles keep within 1.3 mm."""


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
    points = np.vstack([first, *(it[1:] for it in rest)]) @ matrix[:3, :3].T + matrix[:3, 3]

    def meridian(points: Floats) -> Floats:
        """The distance from the axis, and along it."""
        heights = (points - origin) @ axis
        return np.column_stack([np.linalg.norm(points - origin - heights[:, None] * axis, axis=1), heights])

    def placement(kind: str, at: Floats, *directions: Floats) -> entity_instance:
        axes = (create("IfcDirection", it.tolist()) for it in directions)
        return create(kind, create("IfcCartesianPoint", (at / length_unit).tolist()), *axes)

    line = meridian(points)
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
    alone = create("IfcShellBasedSurfaceModel", [create("IfcOpenShell", [face])])
    vertices, triangles, _ = tessellated(alone, deflection).arrays()
    middles = shapely.points(meridian(vertices[edges_of(triangles)].mean(1)))
    shapely.prepare(generatrix := shapely.LineString(line))
    if not len(triangles) or not shapely.dwithin(generatrix, middles, _STRAY).all():
        raise Fault("has triangles that leave its surface")


def _torus(line: Floats) -> tuple[float, float, float] | None:
    """The centre and the radius of the circle that it lies on, if that keeps clear of the axis."""
    (x, y, rest), *_ = np.linalg.lstsq(np.c_[2 * line, np.ones(len(line))], (line**2).sum(1), rcond=None)
    radius = np.sqrt(max(rest + x * x + y * y, 0))
    is_arc = abs(np.linalg.norm(line - (x, y), axis=1) - radius).max() < FINE
    return (float(x), float(y), float(radius)) if is_arc and radius < x else None
