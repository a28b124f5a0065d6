"""A file's units, as metres or radians."""

import math

import ifcopenshell
from ifcopenshell import entity_instance
from ifcopenshell.util.unit import get_named_unit_scale

from ._relations import follow


def units_of(file: ifcopenshell.file) -> dict[str, float]:
    """The LENGTHUNIT and the PLANEANGLEUNIT. It raises one of MALFORMED rather than guess."""
    # With no unit of angle, IfcOpenShell turns every angle the wrong way.
    defaults = {"LENGTHUNIT": 1.0, "PLANEANGLEUNIT": 1.0}
    assigned = [it.UnitsInContext for it in file.by_type("IfcProject") if it.UnitsInContext]
    if not (assigned := assigned or [*file.by_type("IfcUnitAssignment")]):
        return defaults
    units = [it for it in assigned[0].Units if not it.is_a("IfcMonetaryUnit")]
    scales = {it.UnitType: scale_of(it) for it in units if it.UnitType in ("LENGTHUNIT", "PLANEANGLEUNIT")}
    if "LENGTHUNIT" not in scales:
        raise ValueError("there is no unit of length")
    return defaults | scales


def scale_of(unit: entity_instance) -> float:
    chain, is_circular = follow(unit, lambda it: None if it.is_a("IfcSIUnit") else it.ConversionFactor.UnitComponent)
    if is_circular or chain[-1].Name not in ("METRE", "RADIAN") or not 0 < get_named_unit_scale(unit) < math.inf:
        raise ValueError(f"the unit #{unit.id()} is malformed")
    return get_named_unit_scale(unit)
