"""A copy of a file that holds only its sound geometry, so that IfcOpenShell meets nothing unchecked."""

import re

import ifcopenshell
from ifcopenshell import entity_instance
from ifcopenshell.util.element import replace_attribute

from ._references import SoundEntities

_REPRESENTATION = re.compile(r"^(#\d+=IFC\w*REPRESENTATION\()[^,]*", re.MULTILINE)


def excerpt(
    file: ifcopenshell.file, sound: SoundEntities, units: dict[str, float]
) -> tuple[ifcopenshell.file, entity_instance]:
    """The copy, whose entities keep their #ids, and the one context that its representations are in."""
    context = file.get_max_id() + 1
    data = _REPRESENTATION.sub(rf"\1#{context}", ";\n".join([*sound.lines.values(), ""]))
    empty = ifcopenshell.file(schema_version=file.schema_version)
    header, _, _ = empty.to_string().partition("DATA;")
    copy = ifcopenshell.file.from_string(
        f"{header}DATA;\n{data}#{context}=IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,$,$,$);\n"
        "ENDSEC;\nEND-ISO-10303-21;\n"
    )
    contexts = file.by_type("IfcGeometricRepresentationContext", include_subtypes=False)
    precisions = [it.Precision for it in contexts if isinstance(it.Precision, float) and it.Precision > 0]
    copy.by_id(context).Precision = min(precisions, default=None)
    assignment = copy.create_entity("IfcUnitAssignment", [_unit(copy, *it) for it in units.items()])
    copy.create_entity("IfcProject", UnitsInContext=assignment)
    return copy, copy.by_id(context)


def replace(copy: ifcopenshell.file, old: entity_instance, new: entity_instance) -> None:
    """Puts the like of `new` wherever `old` is, under the same #id."""

    def redirect(source: entity_instance, target: entity_instance) -> None:
        for it in copy.get_inverse(source):
            replace_attribute(it, source, target)
        copy.remove(source)

    number = old.id()
    redirect(old, new)
    redirect(new, copy.create_entity(new.is_a(), *new, id=number))


def _unit(file: ifcopenshell.file, kind: str, scale: float) -> entity_instance:
    base = file.create_entity("IfcSIUnit", UnitType=kind, Name="METRE" if kind == "LENGTHUNIT" else "RADIAN")
    factor = file.create_entity("IfcMeasureWithUnit", file.create_entity("IfcRatioMeasure", scale), base)
    return file.create_entity("IfcConversionBasedUnit", UnitType=kind, Name="unit", ConversionFactor=factor)
