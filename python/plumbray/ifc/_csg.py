"""Boolean results that IfcOpenShell gets wrong, often with no error.

Open CASCADE fails on the narrow faces of a loft, and a half space is ignored unless it is subtracted.
"""

from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance
from manifold3d import Manifold

from .._mesh import Mesh
from ._booleans import arrays_of
from ._log import Log
from ._mesh_cuts import difference, solid_from
from ._references import Fault
from ._shells import shells_of

_MARGIN = 0.01
"""In metres."""


def results_of(copy: ifcopenshell.file, operands: list[int]) -> list[int]:
    """The #id of each CSG item that holds one of them, or a half space that is not subtracted. Operands come first."""
    depths = {it.id(): 0 for it in copy.by_type("IfcBooleanResult") if _keeps_half_space(it)}
    level = {*operands, *depths}
    while level := {it.id() for of in level for it in copy.get_inverse(copy.by_id(of)) if is_csg(it)}:
        depths |= dict.fromkeys(level, max(depths.values(), default=0) + 1)
    return sorted(depths, key=depths.__getitem__)


def _keeps_half_space(result: entity_instance) -> bool:
    kept = result.FirstOperand, result.Operator != "DIFFERENCE" and result.SecondOperand
    return any(isinstance(it, entity_instance) and it.is_a("IfcHalfSpaceSolid") for it in kept)


def is_csg(entity: entity_instance) -> bool:
    return bool(entity.is_a("IfcBooleanResult") or entity.is_a("IfcCsgSolid"))


def evaluated(item: entity_instance, meshes: dict[int, Mesh], length_unit: float, deflection: float) -> Mesh:
    """`meshes` has each operand that is a loft or holds one."""
    if item.is_a("IfcCsgSolid"):
        return meshes[item.TreeRootExpression.id()]

    def solid(operand: entity_instance) -> Manifold:
        shells, sheets = shells_of(meshes.get(operand.id()) or tessellated(operand, deflection))
        if len(sheets):
            raise Fault("has an operand that is no solid")
        return solid_from(shells)

    operand, second = item.FirstOperand, item.SecondOperand
    if item.Operator != "DIFFERENCE" and operand.is_a("IfcHalfSpaceSolid"):
        operand, second = second, operand
    if operand.is_a("IfcHalfSpaceSolid") or (item.Operator == "UNION" and second.is_a("IfcHalfSpaceSolid")):
        raise Fault("has no bounds")
    first = solid(operand)
    if first.is_empty() and item.Operator != "UNION":
        return Mesh(*arrays_of(first))
    if second.is_a("IfcHalfSpaceSolid"):
        # IfcOpenShell gives a half space no faces of its own.
        create, (low, high) = item.file.create_entity, np.reshape(first.bounding_box(), (2, 3))
        low, high = low - _MARGIN, high + _MARGIN
        position = create("IfcAxis2Placement3D", create("IfcCartesianPoint", (low / length_unit).tolist()))
        block = create("IfcBlock", position, *((high - low) / length_unit).tolist())
        other = solid(block) - solid(create("IfcBooleanResult", "DIFFERENCE", block, second))
    else:
        other = solid(second)
    if item.Operator == "DIFFERENCE":
        result = difference(first, [other])
    else:
        result = first + other if item.Operator == "UNION" else first ^ other
    return Mesh(*arrays_of(result))


def tessellated(solid: entity_instance, deflection: float) -> Mesh:
    settings = ifcopenshell.geom.settings()
    settings.set("no-normals", True)
    settings.set("boolean-attempt-2d", False)
    settings.set("mesher-linear-deflection", deflection)
    shape: Any = ifcopenshell.geom.create_shape(settings, solid, logger=(log := Log()).logger)
    if any(log.errors()):
        raise Fault("has a part that is malformed")
    return Mesh(shape.verts, shape.faces)
