"""Rewrites the solids, surfaces and profiles of a copy that IfcOpenShell gets wrong with no error."""

import ifcopenshell
import numpy as np

from ._directrix_sweeps import sectioned, with_fixed_reference
from ._excerpt import replace
from ._lofts import lofted
from ._parsing import MALFORMED
from ._references import Fault
from ._sweeps import refuse
from ._tapers import flatten, tapered

_LOFTS = {
    "IfcExtrudedAreaSolidTapered": tapered,
    "IfcRevolvedAreaSolidTapered": tapered,
    "IfcSectionedSolidHorizontal": sectioned,
    "IfcSectionedSurface": sectioned,
    "IfcFixedReferenceSweptAreaSolid": with_fixed_reference,
    "IfcDirectrixDerivedReferenceSweptAreaSolid": with_fixed_reference,
}


def rewrite(copy: ifcopenshell.file, units: dict[str, float], deflection: float, refused: dict[int, str]) -> None:
    """Each that is malformed is added to `refused`."""
    lofts = [it.id() for of in ("IfcSolidModel", "IfcSurface") for it in copy.by_type(of) if it.is_a() in _LOFTS]
    # Lofts come first, as they need their profiles as written.
    for number in *lofts, *(it.id() for it in copy.by_type("IfcDerivedProfileDef")):
        if number not in refused:
            entity = copy.by_id(number)
            try:
                with np.errstate(all="raise", under="ignore"):
                    if entity.is_a("IfcProfileDef"):
                        flatten(copy, entity, units, deflection)
                    else:
                        sections, outline = _LOFTS[entity.is_a()](entity, units, deflection)
                        replace(copy, entity, lofted(copy, sections, outline, units["LENGTHUNIT"]))
            except Fault as fault:
                refuse(copy, entity, str(fault), refused)
            except MALFORMED:
                refuse(copy, entity, "is malformed, or its profiles do not match", refused)
