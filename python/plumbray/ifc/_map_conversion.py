"""What a file says of its place on the map."""

import re
from contextlib import suppress
from typing import Any, NamedTuple

import ifcopenshell
from ifcopenshell import entity_instance
from ifcopenshell.util.geolocation import HelmertTransformation

from ._units import scale_of

FOOT, SURVEY_FOOT = 0.3048, 1200 / 3937

_CODES = re.compile(r"EPSG[\W_]*(?:\d{1,2}(?:\.\d+)*[:/])?(\d{4,})(?:\s*\+\s*(\d{4,}))?", re.IGNORECASE)
"""A URN or a URL has the version of the registry before the code."""
_UNITS = {
    **dict.fromkeys(("m", "metre", "meter"), 1.0),
    **dict.fromkeys(("mm", "millimetre", "millimeter"), 0.001),
    **dict.fromkeys(("cm", "centimetre", "centimeter"), 0.01),
    **dict.fromkeys(("km", "kilometre", "kilometer"), 1000.0),
    **dict.fromkeys(("ft", "foot", "feet", "internationalfoot", "internationalfeet"), FOOT),
    **dict.fromkeys(("ftu", "usft", "usfoot", "usfeet", "ussurveyfoot", "ussurveyfeet"), SURVEY_FOOT),
    **dict.fromkeys(("in", "inch", "inche"), 0.0254),
}


class MapConversion(NamedTuple):
    helmert: HelmertTransformation
    unit: float | None
    """Of the map, in metres, if the file names it."""
    is_surveyed: bool
    """Whether it is of a real map, as far as the file tells, and not of a local grid."""
    code: str | None
    """Of its CRS in the EPSG registry, then any for its heights, as in "25832+5783"."""


def map_conversion(file: ifcopenshell.file) -> MapConversion | None:
    if (operation := next((it for it in _operations(file) if not _is_in_degrees(it)), None)) is None:
        return _from_properties(file)
    helmert, system = _helmert(operation), operation.TargetCRS
    name = str(getattr(system, "Name", ""))
    # No real site lies this near to the origin of a national map.
    is_surveyed = "EPSG" in name.upper() and max(map(abs, helmert[:2])) > 1e4
    code = _code(name, str(getattr(system, "VerticalDatum", "")))
    return MapConversion(helmert, _unit(getattr(system, "MapUnit", None)), is_surveyed, code)


def place_in_degrees(file: ifcopenshell.file) -> HelmertTransformation | None:
    """Its offset in a geographic CRS. Without a projection, that gives no place on a map."""
    return next((_helmert(it) for it in _operations(file) if _is_in_degrees(it)), None)


def are_one_map(codes: set[str]) -> bool:
    """Whether the EPSG codes name one grid, and no more than one vertical datum."""
    # Few projects need it, and it is slow to import.
    from pyproj import CRS
    from pyproj.exceptions import CRSError

    grids, heights = set(), set()
    for code, *others in (it.split("+") for it in codes):
        try:
            system = CRS.from_epsg(code)
        except CRSError:
            return False
        plan, *vertical = system.sub_crs_list or [system]
        if not (plan.datum and (projection := plan.coordinate_operation)):
            return False
        # CRS.equals would tell apart the units of a grid, and the orders of its axes.
        values = (
            (it.code, round(float(it.value) * it.unit_conversion_factor, 3 if it.unit_category == "linear" else 10))
            for it in projection.params
        )
        grids.add((plan.datum.name, projection.method_code, frozenset(values)))
        heights |= {(it.datum or it).name for it in vertical} | {*filter(None, map(_vertical_datum, others))}
    return len(grids) == 1 and len(heights) < 2


def _vertical_datum(code: str) -> str | None:
    """Its name, if the code is that of a vertical datum or of a CRS on one."""
    from pyproj.crs import CRS, Datum  # type: ignore[attr-defined]
    from pyproj.exceptions import CRSError

    with suppress(CRSError):
        if (system := CRS.from_epsg(code)).is_vertical:
            vertical = (system.sub_crs_list or [system])[-1]
            return (vertical.datum or vertical).name
    with suppress(CRSError):
        if "Vertical" in (datum := Datum.from_epsg(code)).type_name:
            return datum.name
    return None


def _operations(file: ifcopenshell.file) -> list[entity_instance]:
    return [] if file.schema == "IFC2X3" else [*file.by_type("IfcCoordinateOperation")]


def _is_in_degrees(operation: entity_instance) -> bool:
    is_angle = operation.is_a("IfcRigidOperation") and operation.FirstCoordinate.is_a("IfcPlaneAngleMeasure")
    return bool(is_angle or (operation.TargetCRS and operation.TargetCRS.is_a("IfcGeographicCRS")))


def _helmert(operation: entity_instance) -> HelmertTransformation:
    if operation.is_a("IfcRigidOperation"):
        first, second = operation.FirstCoordinate[0], operation.SecondCoordinate[0]
        return HelmertTransformation(first, second, operation.Height or 0.0, 1, 0, 1, 1, 1, 1)
    names = "Eastings", "Northings", "OrthogonalHeight", "XAxisAbscissa", "XAxisOrdinate", "Scale"
    e, n, h, x, y, scale = (getattr(operation, it) or 0.0 for it in names)
    factors = (getattr(operation, f"Factor{it}", 1.0) for it in "XYZ")
    return HelmertTransformation(e, n, h, x if x or y else 1.0, y, scale or 1.0, *factors)


def _from_properties(file: ifcopenshell.file) -> MapConversion | None:
    """Exporters put these sets on the project or the site, and spell their names in any case."""
    sets: dict[str, dict[str, Any]] = {"epset_mapconversion": {}, "epset_projectedcrs": {}}
    for entity in file.by_type("IfcPropertySet"):
        if sets.get(name := str(entity.Name).lower()) == {}:
            properties = (it for it in entity.HasProperties or () if it.is_a("IfcPropertySingleValue"))
            sets[name] = {it.Name.lower(): it for it in properties if it.NominalValue is not None}
    conversion, system = sets.values()
    if not conversion:
        return None
    names = "eastings", "northings", "orthogonalheight", "xaxisabscissa", "xaxisordinate", "scale"
    e, n, h, x, y, scale = (float(conversion[it].NominalValue[0] or 0) if it in conversion else 0.0 for it in names)
    unit = _unit(getattr(conversion.get("eastings"), "Unit", None))
    if unit is None and "mapunit" in system:
        unit = _named_unit(system["mapunit"].NominalValue[0])
    helmert = HelmertTransformation(e, n, h, x if x or y else 1.0, y, scale or 1.0, 1, 1, 1)
    texts = (str(system[it].NominalValue[0]) if it in system else "" for it in ("name", "verticaldatum"))
    return MapConversion(helmert, unit, True, _code(*texts))


def _code(name: str, vertical_datum: str) -> str | None:
    grid, heights = ([it for of in _CODES.findall(text) for it in of if it] for text in (name, vertical_datum))
    return "+".join(dict.fromkeys(grid + heights)) if grid else None


def _unit(unit: entity_instance | None) -> float | None:
    if unit is None:
        return None
    # Some versions of Revit give their "METER" the size of a foot.
    return 1.0 if unit.is_a("IfcConversionBasedUnit") and _named_unit(unit.Name) == 1 else scale_of(unit)


def _named_unit(name: object) -> float | None:
    return _UNITS.get("".join(filter(str.isalpha, str(name).lower())).removesuffix("s"))
