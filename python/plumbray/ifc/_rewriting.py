"""Rewrites the curves, solids, surfaces and profiles of a copy that IfcOpenShell gets wrong with no error."""

import math
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._errors import InvalidGeometryError
from .._mesh import Mesh
from ._breps import advanced_items, faceted_item, whole_spline
from ._csg import evaluated, is_csg, results_of
from ._excerpt import replace
from ._facing import facing_out
from ._gradients import turn_circles
from ._half_spaces import Bounder
from ._lofts import Loft, unit
from ._parsing import MALFORMED
from ._plain_profiles import make_plain
from ._profile_sweeps import along_directrix
from ._references import Fault
from ._sectioned import sectioned
from ._sweeps import refuse
from ._tapers import primitive, swept_surface, tapered
from ._transforms import direction_of, enlargements

_LOFTS = {
    "IfcExtrudedAreaSolidTapered": tapered,
    "IfcRevolvedAreaSolid": tapered,
    "IfcRevolvedAreaSolidTapered": tapered,
    "IfcSectionedSolidHorizontal": sectioned,
    "IfcSectionedSurface": sectioned,
    "IfcFixedReferenceSweptAreaSolid": along_directrix,
    "IfcDirectrixDerivedReferenceSweptAreaSolid": along_directrix,
    "IfcSurfaceCurveSweptAreaSolid": along_directrix,
    "IfcSweptDiskSolid": along_directrix,
    "IfcSweptDiskSolidPolygonal": along_directrix,
    "IfcRightCircularCone": primitive,
    "IfcRightCircularCylinder": primitive,
    "IfcSurfaceOfLinearExtrusion": swept_surface,
    "IfcSurfaceOfRevolution": swept_surface,
    "IfcBSplineSurfaceWithKnots": whole_spline,
    "IfcRationalBSplineSurfaceWithKnots": whole_spline,
}
_SHARE = 0.4
"""Of a loft's error. The sides of a section and the chords between sections each take one, and a mitre half of one."""
# Lofts need their directrices rewritten, and their derived and arbitrary profiles as written.
_ORDER = (
    *("IfcGradientCurve", "IfcCenterLineProfileDef", "IfcRoundedRectangleProfileDef", "IfcRectangleHollowProfileDef"),
    *("IfcZShapeProfileDef", "IfcIShapeProfileDef", "IfcAsymmetricIShapeProfileDef"),
    *(*_LOFTS, "IfcArbitraryClosedProfileDef", "IfcArbitraryProfileDefWithVoids"),
    *("IfcGeometricSet", "IfcFacetedBrepWithVoids"),
    *("IfcDerivedProfileDef", "IfcMirroredProfileDef", "IfcCompositeProfileDef"),
)


def rewrite(
    copy: ifcopenshell.file, items: set[int], units: dict[str, float], deflection: float, refused: dict[int, str]
) -> dict[int, Mesh]:
    """Each that is malformed is added to `refused`. Lofts, and booleans of them, are returned as meshes.

    `items` are those of the products' own representations, which are not in the copy.
    """
    _give_x_axes(copy)
    meshes: dict[int, Mesh] = {}
    scales = enlargements(copy)
    classes = {it.name() for it in ifcopenshell.schema_by_name(copy.schema_identifier).entities()}

    breps = dict.fromkeys(advanced_items(copy))
    others = (it.id() for name in _ORDER if name in classes for it in copy.by_type(name, False))
    for number in breps | dict.fromkeys(others):
        if number not in refused and _is_needed(copy, entity := copy.by_id(number), items, meshes):
            with _refusing(copy, entity, refused):
                if number in breps:
                    loft: Loft | None = faceted_item(entity, units, _SHARE * deflection / scales.get(number, 1))
                else:
                    loft = _rewrite(copy, entity, units, deflection / scales.get(number, 1))
                if loft is None:
                    continue
                triangles = loft.triangles.astype(np.int32)
                meshes[number] = Mesh(loft.points, facing_out(loft.points, triangles, np.zeros_like(triangles[:, 0])))
    bounder = Bounder(meshes, units, deflection)
    for entity in (it for it in copy.by_type("IfcBooleanResult") if it.id() not in refused):
        with _refusing(copy, entity, refused):
            bounder.bound(entity)
    for number in (results := results_of(copy, [*meshes])):
        if number not in refused:
            with _refusing(copy, entity := copy.by_id(number), refused):
                meshes[number] = evaluated(entity, meshes, units["LENGTHUNIT"], deflection / scales.get(number, 1))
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
        make_plain(copy, entity, units, deflection)
    elif entity.is_a("IfcManifoldSolidBrep"):
        _subtract_voids(copy, entity)
    else:
        return _LOFTS[entity.is_a()](entity, units, _SHARE * deflection)
    return None


def _is_needed(copy: ifcopenshell.file, entity: entity_instance, items: set[int], lofts: Container[int]) -> bool:
    """Not if it is only the profile of finished lofts, the surface of a face, or the reference of a sweep."""
    if entity.is_a("IfcProfileDef"):
        return any(it.id() not in lofts for it in copy.get_inverse(entity))
    if not entity.is_a("IfcSurface") or entity.id() in items:
        return True
    return any(it.is_a("IfcRepresentation") or it.is_a("IfcGeometricSet") for it in copy.get_inverse(entity))


def _give_x_axes(copy: ifcopenshell.file) -> None:
    """The standard's default is X, or Y if the axis is X. IfcOpenShell has its own."""
    for placement in copy.by_type("IfcAxis2Placement3D"):
        with suppress(*MALFORMED):
            if placement.RefDirection is None and (axis := placement.Axis) is not None:
                x, y, z = direction_of(axis).tolist()
                if abs(z) < 1 and (x > 0 or math.hypot(y, z) > 1e-9):
                    ratios = (y * y + z * z, -x * y, -x * z) if math.hypot(y, z) > 1e-9 else (0.0, 1.0, 0.0)
                    placement.RefDirection = copy.create_entity("IfcDirection", unit(np.array(ratios)).tolist())


def _subtract_voids(copy: ifcopenshell.file, brep: entity_instance) -> None:
    """IfcOpenShell fails on a solid of several shells."""
    kind = brep.is_a().removesuffix("WithVoids")
    solid = copy.create_entity(kind, brep.Outer)
    for void in brep.Voids:
        solid = copy.create_entity("IfcBooleanResult", "DIFFERENCE", solid, copy.create_entity(kind, void))
    replace(copy, brep, solid)


def _map_elements(copy: ifcopenshell.file, geometric_set: entity_instance) -> None:
    """IfcOpenShell would tessellate a whole set, but a mapped item is resolved here, to the meshes of its lofts."""
    create, elements = copy.create_entity, geometric_set.Elements
    if any(it.is_a() in _LOFTS for it in elements):
        [context] = copy.by_type("IfcGeometricRepresentationContext")
        surfaces = [it for it in elements if not it.is_a("IfcCurve") and not it.is_a("IfcPoint")]
        origin = create("IfcCartesianPoint", (0.0, 0.0, 0.0))
        body = create("IfcShapeRepresentation", context, "Body", None, surfaces)
        source = create("IfcRepresentationMap", create("IfcAxis2Placement3D", origin), body)
        target = create("IfcCartesianTransformationOperator3D", LocalOrigin=origin)
        replace(copy, geometric_set, create("IfcMappedItem", source, target))
