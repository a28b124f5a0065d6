"""IfcOpenShell ends a bounded half space 100 m from its position, and ignores a boundary that is not a simple loop."""

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from .._mesh import Mesh
from ._csg import tessellated
from ._plain_profiles import redrawn
from ._transforms import matrix_of

_REACH = 100.0
_MARGIN = 1.0
"""Both in metres."""


class Bounder:
    def __init__(self, meshes: dict[int, Mesh], units: dict[str, float], deflection: float) -> None:
        self._meshes, self._units, self._deflection = meshes, units, deflection
        self._points: dict[int, Floats] = {}

    def bound(self, result: entity_instance) -> None:
        """Makes each bounded half space in a boolean result reach past the other operand."""
        for at, other in (1, result.SecondOperand), (2, result.FirstOperand):
            if not (half := result[at]).is_a("IfcPolygonalBoundedHalfSpace"):
                continue
            outline = half.file.create_entity("IfcArbitraryClosedProfileDef", "AREA", None, half.PolygonalBoundary)
            profile = redrawn(outline, self._units, self._deflection)
            half.PolygonalBoundary = outline.OuterCurve
            if result.Operator == "UNION" or (at == 1 and result.Operator == "DIFFERENCE"):
                continue
            position = matrix_of(half.Position)
            heights = (self._hull(other) - position[:3, 3]) @ position[:3, 2]
            if abs(heights).max(initial=0) > _REACH - _MARGIN or (profile != outline and len(heights)):
                result[at] = self._prism(half, profile, position, heights.min() - _MARGIN, heights.max() + _MARGIN)

    def _hull(self, operand: entity_instance) -> Floats:
        """Points whose convex hull holds it, if it has bounds."""
        while operand.is_a("IfcBooleanResult") and operand.Operator == "DIFFERENCE":
            operand = operand.FirstOperand
        if operand.is_a("IfcBooleanResult"):
            return np.vstack([self._hull(operand.FirstOperand), self._hull(operand.SecondOperand)])
        if operand.is_a("IfcCsgSolid"):
            return self._hull(operand.TreeRootExpression)
        if operand.is_a("IfcHalfSpaceSolid"):
            return np.empty((0, 3))
        if operand.id() not in self._points:
            mesh = self._meshes.get(operand.id()) or tessellated(operand, self._deflection)
            self._points[operand.id()] = mesh.arrays().vertices
        return self._points[operand.id()]

    def _prism(
        self, half: entity_instance, profile: entity_instance, position: Floats, low: float, high: float
    ) -> entity_instance:
        """The part of it between two heights."""
        create, length_unit = half.file.create_entity, self._units["LENGTHUNIT"]
        foot = create("IfcCartesianPoint", (position[:3] @ (0, 0, low, 1) / length_unit).tolist())
        prism = create(
            "IfcExtrudedAreaSolid",
            profile,
            create("IfcAxis2Placement3D", foot, half.Position.Axis, half.Position.RefDirection),
            create("IfcDirection", (0.0, 0.0, 1.0)),
            float(high - low) / length_unit,
        )
        rest = create("IfcHalfSpaceSolid", half.BaseSurface, not half.AgreementFlag)
        return create("IfcBooleanResult", "DIFFERENCE", prism, rest)
