"""Files meet on the map, however they state its unit."""

import sys

import ifcopenshell.api.unit
import pytest
from ifc_files import Building
from numpy.testing import assert_allclose

from plumbray import Element, FormatError, ifc

EAST, NORTH, SURVEY_FOOT = 2_600_000, 1_200_000, 1200 / 3937


def on_the_map(schema, unit, east, north, written_in=1.0, named=None, scale=None, owner="IfcProject", crs="EPSG:2056"):
    building = Building(schema, unit)
    building.add("IfcWall", "Wall", size=(1, 2, 3))
    building.add("IfcSite", "Site")
    if schema == "IFC2X3":
        [entity], prefix = building.file.by_type(owner), "ePSet" if owner == "IfcProject" else "EPset"
        numbers = {
            "Eastings": east / written_in,
            "Northings": north / written_in,
            **({"Scale": scale} if scale else {}),
        }
        building.add_properties(entity, f"{prefix}_MapConversion", **numbers)
        building.add_properties(entity, f"{prefix}_ProjectedCRS", Name=crs, **({"MapUnit": named} if named else {}))
    else:
        building.put_on_the_map(east / written_in, north / written_in, scale=scale)
        [system] = building.file.by_type("IfcProjectedCRS")
        system.Name = crs
        if named is None:
            system.MapUnit = None
        elif named != "METRE":
            system.MapUnit = ifcopenshell.api.unit.add_conversion_based_unit(building.file, "foot")
            system.MapUnit.Name = named
    return building.file


def assert_apart(first, second, east, north):
    for files, sign in ((first, second), 1), ((second, first), -1):
        x, y = sign * east, sign * north
        assert_allclose(
            ifc.load(*files).scene.bounds(Element.whole_model(1)), [(x, y, 0), (x + 1, y + 2, 3)], atol=1e-6
        )


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4", "IFC4X3"])
@pytest.mark.parametrize(
    ("unit", "how"),
    [
        ("millimetre", {}),
        ("millimetre", {"scale": 1.0}),
        ("millimetre", {"scale": 0.001}),
        ("millimetre", {"named": "METRE"}),
        ("millimetre", {"named": "METER"}),
        ("millimetre", {"owner": "IfcSite"}),
        ("millimetre", {"written_in": 0.001}),
        ("millimetre", {"written_in": 0.001, "named": "METRE"}),
        ("millimetre", {"written_in": 0.3048, "named": "foot"}),
        ("metre", {"written_in": 0.001, "scale": 1000.0}),
        ("foot", {"written_in": 0.3048}),
        ("foot", {"named": "METRE"}),
    ],
)
def test_the_unit_of_the_map(schema, unit, how):
    second = on_the_map(schema, unit, EAST + 10, NORTH + 20, **how)
    assert_apart(on_the_map("IFC4", "metre", EAST, NORTH, named="METRE"), second, 10, 20)
    assert_apart(on_the_map(schema, unit, EAST, NORTH, **how), second, 10, 20)


def test_another_file_settles_an_open_unit():
    metres = on_the_map("IFC4", "metre", EAST, NORTH, named="METRE")
    assert_apart(metres, on_the_map("IFC2X3", "foot", EAST + 10, NORTH + 20), 10, 20)
    feet = on_the_map("IFC2X3", "metre", EAST, NORTH, SURVEY_FOOT, "US survey feet")
    for unit in "foot", "millimetre":
        assert_apart(feet, on_the_map("IFC4", unit, EAST + 10, NORTH + 20, SURVEY_FOOT), 10, 20)
    local = on_the_map("IFC4", "metre", 0, 0, named="METRE", crs="Site grid")
    for written_in in 1.0, 0.001:
        assert_apart(local, on_the_map("IFC2X3", "millimetre", 10, 20, written_in, crs="Site grid"), 10, 20)


def test_a_local_grid_is_in_the_project_s_unit():
    files = (on_the_map("IFC4", "millimetre", it, 0, 0.001, crs="Site grid") for it in (200, 250))
    assert_apart(*files, 50, 0)


def in_degrees(first, second):
    building = Building("IFC4X3")
    file = building.file
    building.add("IfcWall", "Wall", size=(1, 2, 3))
    angles = map(file.createIfcPlaneAngleMeasure, (first, second))
    file.createIfcRigidOperation(building.model, file.createIfcGeographicCRS("EPSG:4326"), *angles, 0.0)
    return file


def test_degrees_are_not_metres():
    metres = on_the_map("IFC4X3", "metre", EAST, NORTH, named="METRE")
    assert_apart(metres, in_degrees(5.0, 52.0), 0, 0)
    assert_apart(in_degrees(5.0, 52.0), in_degrees(5.0, 52.0), 0, 0)
    with pytest.raises(FormatError, match=r"model 0 and model 1 .* in degrees"):
        ifc.load(in_degrees(5.0, 52.0), in_degrees(5.001, 52.0))

    both = in_degrees(5.0, 52.0)
    lengths = map(both.createIfcLengthMeasure, (EAST + 10.0, NORTH + 20.0))
    both.createIfcRigidOperation(
        both.by_type("IfcRigidOperation")[0].SourceCRS, both.createIfcProjectedCRS("Map"), *lengths
    )
    assert_apart(metres, both, 10, 20)


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4"])
def test_files_on_different_maps_are_not_aligned(schema):
    first = on_the_map(schema, "metre", EAST, NORTH)
    with pytest.raises(FormatError, match=r"EPSG:2056.*EPSG:21781"):
        ifc.load(first, on_the_map(schema, "metre", 600_000, 200_000, crs="epsg 21781"))
    assert_apart(first, on_the_map(schema, "metre", EAST, NORTH, crs="EPSG:21781"), 0, 0)
    assert_apart(first, on_the_map(schema, "metre", EAST + 0.0004, NORTH, crs="EPSG:21781"), 0.0004, 0)


@pytest.mark.parametrize(
    "codes", [(25832, 5555), (25832, 3044), (28992, 7415), (27700, 7405), (31467, 5677), (26941, 2225)]
)
def test_codes_of_one_map_are_aligned(codes):
    first, second = (f"EPSG:{it}" for it in codes)
    other = on_the_map("IFC2X3", "millimetre", EAST + 10, NORTH + 20, crs=second)
    assert_apart(on_the_map("IFC4", "metre", EAST, NORTH, crs=first), other, 10, 20)


@pytest.mark.parametrize("codes", [(5555, 25833), (23032, 25832), (25832, 5972, 6172)])
def test_another_zone_datum_or_vertical_datum_is_another_map(codes):
    with pytest.raises(FormatError, match="their maps differ"):
        ifc.load(*(on_the_map("IFC4", "metre", EAST + at, NORTH, crs=f"EPSG:{it}") for at, it in enumerate(codes)))


@pytest.mark.parametrize("code", [999999, 4258, 5783])
def test_a_code_that_names_no_grid_is_another_map(code):
    with pytest.raises(FormatError, match="their maps differ"):
        ifc.load(*(on_the_map("IFC4", "metre", EAST + it, NORTH, crs=f"EPSG:{it}") for it in (25832, code)))


def test_files_with_one_code_do_not_import_pyproj(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyproj", None)
    assert_apart(on_the_map("IFC4", "metre", EAST, NORTH), on_the_map("IFC4", "metre", EAST + 10, NORTH), 10, 0)


@pytest.mark.parametrize(
    "form", ["EPSG_{}", "urn:ogc:def:crs:EPSG::{}", "urn:ogc:def:crs:EPSG:6.3:{}", "opengis.net/def/crs/EPSG/0/{}"]
)
def test_other_forms_of_a_code(form):
    first = on_the_map("IFC4", "metre", EAST, NORTH, crs="EPSG:25832")
    assert_apart(first, on_the_map("IFC4", "metre", EAST + 10, NORTH, crs=form.format(3044)), 10, 0)
    with pytest.raises(FormatError, match="their maps differ"):
        ifc.load(first, on_the_map("IFC4", "metre", EAST + 10, NORTH, crs=form.format(25833)))


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4"])
@pytest.mark.parametrize(
    ("crs", "datum", "is_same"),
    [
        ("EPSG:25832+5783", None, True),
        ("EPSG:25832", "EPSG:5783", True),
        ("EPSG:25832", "EPSG:5181", True),
        ("EPSG:25832", "EPSG:4258", True),
        ("EPSG:25832+7837", None, False),
        ("EPSG:25832 + EPSG:7837", None, False),
        ("EPSG:25832", "EPSG:7837", False),
        ("EPSG:25832", "EPSG:5109", False),
    ],
)
def test_heights_with_a_code_of_their_own(schema, crs, datum, is_same):
    first = on_the_map("IFC4", "metre", EAST, NORTH, crs="EPSG:5555")
    second = on_the_map(schema, "metre", EAST + 10, NORTH, crs=crs)
    if schema == "IFC4":
        second.by_type("IfcProjectedCRS")[0].VerticalDatum = datum
    elif datum:
        [system] = (it for it in second.by_type("IfcPropertySet") if it.Name == "ePSet_ProjectedCRS")
        value = second.createIfcIdentifier(datum)
        system.HasProperties += (second.createIfcPropertySingleValue("VerticalDatum", None, value),)
    if is_same:
        assert_apart(first, second, 10, 0)
    else:
        with pytest.raises(FormatError, match="their maps differ"):
            ifc.load(first, second)
