"""Rewrites the curves, solids, surfaces and profiles of a copy that IfcOpenShell gets wrong with no error."""

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._errors import InvalidGeometryError
from .._mesh import Mesh
from ._excerpt import replace
from ._facing import facing_out
from ._gradients import turn_circles
from ._lofts import Loft, lofted
from ._parsing import MALFORMED
from ._profile_sweeps import along_directrix
from ._references import Fault
from ._sectioned import sectioned
from ._sweeps import refuse
from ._tapers import flatten, tapered

_LOFTS = {
    "IfcExtrudedAreaSolidTapered": tapered,
    "IfcRevolvedAreaSolidTapered": tapered,
    "IfcSectionedSolidHorizontal": sectioned,
    "IfcSectionedSurface": sectioned,
    "IfcFixedReferenceSweptAreaSolid": along_directrix,
    "IfcDirectrixDerivedReferenceSweptAreaSolid": along_directrix,
    "IfcSurfaceCurveSweptAreaSolid": along_directrix,
    "IfcSweptDiskSolid": along_directrix,
    "IfcSweptDiskSolidPolygonal": along_directrix,
}
# Lofts need their directrices rewritten, and their profiles as written.
_ORDER = "IfcGradientCurve", *_LOFTS, "IfcGeometricSet", "IfcDerivedProfileDef", "IfcMirroredProfileDef"


def rewrite(
    copy: ifcopenshell.file, units: dict[str, float], deflection: float, refused: dict[int, str]
) -> dict[int, Mesh]:
    """Each that is malformed is added to `refused`. Lofts that IfcOpenShell need not see are returned as meshes."""
    meshes = {}
    classes = {it.name() for it in ifcopenshell.schema_by_name(copy.schema_identifier).entities()}
    for number in [it.id() for name in _ORDER if name in classes for it in copy.by_type(name, False)]:
        if number not in refused:
            entity = copy.by_id(number)
            try:
                with np.errstate(all="raise", under="ignore"):
                    if (loft := _rewrite(copy, entity, units, deflection)) is None:
                        continue
                    if _is_operand(entity) or (triangles := loft.triangulated()) is None:
                        replace(copy, entity, loft.written(copy, units["LENGTHUNIT"]))
                    else:
                        meshes[number] = Mesh(
                            loft.points, facing_out(loft.points, triangles, np.zeros_like(triangles[:, 0]))
                        )
            except (Fault, InvalidGeometryError) as fault:
                refuse(copy, entity, str(fault), refused)
            except MALFORMED:
                fault_text = "is malformed, or its profiles do not match" if entity.is_a() in _LOFTS else "is malformed"
                refuse(copy, entity, fault_text, refused)
    return meshes


def _rewrite(
    copy: ifcopenshell.file, entity: entity_instance, units: dict[str, float], deflection: float
) -> Loft | None:
    if entity.is_a("IfcGradientCurve"):
        turn_circles(copy, entity)
    elif entity.is_a("IfcGeometricSet"):
        _map_elements(copy, entity)
    elif entity.is_a("IfcProfileDef"):
        flatten(copy, entity, units, deflection)
    else:
        return lofted(*_LOFTS[entity.is_a()](entity, units, deflection))
    return None


def _is_operand(item: entity_instance) -> bool:
    return not all(it.is_a("IfcRepresentation") for it in item.file.get_inverse(item))


def _map_elements(copy: ifcopenshell.file, geometric_set: entity_instance) -> None:
    """A set cannot hold the face set that a surface has become, but a mapped item can."""
    create, elements = copy.create_entity, geometric_set.Elements
    if any(it.is_a("IfcPolygonalFaceSet") for it in elements):
        [context] = copy.by_type("IfcGeometricRepresentationContext")
        surfaces = [it for it in elements if not it.is_a("IfcCurve") and not it.is_a("IfcPoint")]
        origin = create("IfcCartesianPoint", (0.0, 0.0, 0.0))
        body = create("IfcShapeRepresentation", context, "Body", None, surfaces)
        source = create("IfcRepresentationMap", create("IfcAxis2Placement3D", origin), body)
        target = create("IfcCartesianTransformationOperator3D", LocalOrigin=origin)
        replace(copy, geometric_set, create("IfcMappedItem", source, target))
