"""Rewrites the curves, solids, surfaces and profiles of a copy that IfcOpenShell gets wrong with no error."""

from collections.abc import Iterator
from contextlib import contextmanager

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._errors import InvalidGeometryError
from .._mesh import Mesh
from ._csg import evaluated, is_csg, results_of
from ._excerpt import replace
from ._facing import facing_out
from ._gradients import turn_circles
from ._lofts import Loft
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
_SHARE = 0.4
"""Of a loft's error. The sides of a section and the chords between sections each take one, and a mitre half of one."""
# Lofts need their directrices rewritten, and their profiles as written.
_ORDER = "IfcGradientCurve", *_LOFTS, "IfcGeometricSet", "IfcDerivedProfileDef", "IfcMirroredProfileDef"


def rewrite(
    copy: ifcopenshell.file, units: dict[str, float], deflection: float, refused: dict[int, str]
) -> dict[int, Mesh]:
    """Each that is malformed is added to `refused`. Lofts, and booleans of them, are returned as meshes."""
    meshes: dict[int, Mesh] = {}
    classes = {it.name() for it in ifcopenshell.schema_by_name(copy.schema_identifier).entities()}
    for number in [it.id() for name in _ORDER if name in classes for it in copy.by_type(name, False)]:
        if number not in refused:
            with _refusing(copy, entity := copy.by_id(number), refused):
                if (loft := _rewrite(copy, entity, units, deflection)) is None:
                    continue
                triangles = loft.triangles.astype(np.int32)
                meshes[number] = Mesh(loft.points, facing_out(loft.points, triangles, np.zeros_like(triangles[:, 0])))
    for number in (results := results_of(copy, [*meshes])):
        if number not in refused:
            with _refusing(copy, entity := copy.by_id(number), refused):
                meshes[number] = evaluated(entity, meshes, units["LENGTHUNIT"], deflection)
    # An empty result is a fault in an item, but not in an operand.
    for number in results:
        if number in meshes and not meshes[number].info()["triangle_count"]:
            refuse(copy, copy.by_id(number), "leaves nothing of its operands", refused, is_csg)
    return meshes


@contextmanager
def _refusing(copy: ifcopenshell.file, entity: entity_instance, refused: dict[int, str]) -> Iterator[None]:
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except (Fault, InvalidGeometryError) as fault:
        refuse(copy, entity, str(fault), refused)
    except MALFORMED:
        fault_text = "is malformed, or its profiles do not match" if entity.is_a() in _LOFTS else "is malformed"
        refuse(copy, entity, fault_text, refused)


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
        return _LOFTS[entity.is_a()](entity, units, _SHARE * deflection)
    return None


def _map_elements(copy: ifcopenshell.file, geometric_set: entity_instance) -> None:
    """IfcOpenShell would tessellate a whole set, but a mapped item is resolved here, to the meshes of its lofts."""
    create, elements = copy.create_entity, geometric_set.Elements
    if any(it.is_a("IfcSectionedSurface") for it in elements):
        [context] = copy.by_type("IfcGeometricRepresentationContext")
        surfaces = [it for it in elements if not it.is_a("IfcCurve") and not it.is_a("IfcPoint")]
        origin = create("IfcCartesianPoint", (0.0, 0.0, 0.0))
        body = create("IfcShapeRepresentation", context, "Body", None, surfaces)
        source = create("IfcRepresentationMap", create("IfcAxis2Placement3D", origin), body)
        target = create("IfcCartesianTransformationOperator3D", LocalOrigin=origin)
        replace(copy, geometric_set, create("IfcMappedItem", source, target))
