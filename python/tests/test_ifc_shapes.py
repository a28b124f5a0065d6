"""Openings, instances, and references that IfcOpenShell must not meet."""

import re

import ifcopenshell.geom
import numpy as np
import pytest
from boxes import CORNERS, SIDES
from ifc_files import Building
from numpy.testing import assert_allclose

import plumbray
from plumbray import ifc


def outcomes(project):
    """Whether each product that failed is partly loaded."""
    return {it.product.name: it.partly_loaded for it in project.failures}


def test_what_lies_within_an_opening_is_cut_away():
    building = Building()
    add, box, shape, void = building.add, building.box, building.shape, ((3, 3, 3), (-1, -1, -1))
    building.cut(add("IfcWall", "Extruded", size=(1, 1, 1)), *void)
    building.cut(add("IfcWall", "Faceted", shape(building.faces(CORNERS, SIDES))), *void)
    building.cut(drilled := add("IfcWall", "Drilled", size=(1, 1, 1)), *void)
    building.cut(drilled, (0.2, 0.2, 3), (0.4, 0.4, -1))
    building.cut(whole := add("IfcWall", "Whole"), *void)
    building.join(whole, add("IfcBuildingElementPart", "Part", size=(1, 1, 1)))
    around, far = box(3, 3, 3), box(1, 1, 1)
    around.Position, far.Position = building.axes((-1, -1, -1)), building.axes((9, 0, 0))
    add("IfcWall", "Difference", shape(building.file.createIfcBooleanResult("DIFFERENCE", box(1, 1, 1), around)))
    building.cut(add("IfcWall", "Two items", shape(box(1, 1, 1), far)), *void)
    project = ifc.load(building.file)
    assert outcomes(project) == dict.fromkeys(["Extruded", "Faceted", "Drilled", "Part", "Difference"], False)
    assert_allclose(project.scene.bounds(plumbray.Element.whole_model(0)), [(9, 0, 0), (10, 1, 1)])


def test_an_opening_without_a_solid_is_told():
    building = Building()
    outline = building.shape(building.file.createIfcBoundingBox(building.point(0, 0, 0), 1.0, 1.0, 1.0))
    for name, shape in ("Box", outline), ("Axis", building.axis()):
        building.cut(wall := building.add("IfcWall", name, size=(4, 1, 1)), (1, 1, 1), (0, 0, 0))
        wall.HasOpenings[0].RelatedOpeningElement.Representation.Representations = [shape]
    assert outcomes(ifc.load(building.file)) == {"Box": True, "Axis": True}


def test_every_body_of_an_opening_cuts():
    building = Building()
    building.cut(wall := building.add("IfcWall", "Wall", size=(4, 1, 1)), (1, 1, 1), (0, 0, 0))
    second = building.box(1, 1, 1)
    second.Position = building.axes((3, 0, 0))
    wall.HasOpenings[0].RelatedOpeningElement.Representation.Representations += (building.shape(second),)
    assert_allclose(ifc.load(building.file).scene.bounds(wall.id()), [(1, 0, 0), (3, 1, 1)])


@pytest.mark.parametrize(("schema", "unit"), [("IFC2X3", "foot"), ("IFC4", "millimetre"), ("IFC4X3", "metre")])
def test_mapped_items_are_instances(schema, unit):
    building = Building(schema, unit)
    mapped, source = building.mapped, building.source(building.box(1, 2, 3), at=(0.5, 0, 0))
    row = building.source(mapped(source), mapped(source, (4, 0, 0), 1.0))
    products = [
        building.add("IfcMember", "Member", building.shape(*items), at=(5, 6, 7), turn=0.3)
        for items in (
            [mapped(source)],
            [mapped(source, (1, 2, 3), 0.7)],
            [mapped(source, mirror=True)],
            [mapped(source, scale=(1, 0.1, 0.5))],
            [mapped(row, (0, 9, 0), 2.0), mapped(source)],
        )
    ]
    project = ifc.load(building.file)
    assert len(project.meshes) == 1 and not project.failures
    assert [len(project.scene.instances(it.id())) for it in products] == [1, 1, 1, 1, 3]
    settings = ifcopenshell.geom.settings()
    settings.set("use-world-coords", True)
    for product in products:
        theirs = ifcopenshell.geom.create_shape(settings, product)
        corners, only = np.reshape(theirs.geometry.verts, (-1, 3)), plumbray.Filter(only_elements=product.id())
        assert_allclose(project.scene.closest_point(corners, filter=only)["t"], 0, atol=1e-9)
        assert_allclose(project.scene.bounds(product.id()), [corners.min(0), corners.max(0)], atol=1e-9)


def test_an_opening_cuts_one_use_of_a_source():
    building = Building()
    source = building.source(building.box(4, 1, 1))
    items = [
        *(building.mapped(source, (0, y, 0)) for y in (0, 0, 0, 0.5)),
        building.mapped(building.source(building.mapped(source))),
    ]
    walls = [building.add("IfcWall", "Wall", building.shape(it)) for it in items]
    for wall in walls[2:]:
        building.cut(wall, (1, 3, 3), (0, -1, -1))
    project = ifc.load(building.file)
    assert_allclose([project.scene.bounds(it.id())[0, :2] for it in walls], [(0, 0), (0, 0), (1, 0), (1, 0.5), (1, 0)])
    assert len(project.meshes) == 4 and not project.failures


def test_an_enlarged_curve_keeps_its_accuracy():
    building = Building()
    rod = building.box(1, 1, 1)
    rod.SweptArea = building.file.createIfcCircleProfileDef("AREA", None, None, 0.01)
    building.add("IfcTank", "Tank", building.shape(building.mapped(building.source(rod), scale=(300, 300, 2))))
    turns = np.linspace(0, 6, 99)
    rim = np.stack([3 * np.cos(turns), 3 * np.sin(turns), np.ones(99)], 1)
    assert ifc.load(building.file).scene.closest_point(rim)["t"].max() < 0.0011


def test_open_pieces_still_make_a_solid():
    building = Building()
    half = building.source(building.faces(CORNERS, np.delete(SIDES, [8, 9], 0)))
    for x in 0, 9:
        halves = building.mapped(half), building.mapped(half, mirror=True)
        building.add("IfcTank", "Tank", building.shape(*halves), at=(x, 0, 0))
    project = ifc.load(building.file)
    assert project.scene.contains([(-0.5, 0.5, 0.5), (9.5, 0.5, 0.5)]).all() and len(project.meshes) == 1


def test_the_product_says_which_mapped_shape_is_its_body():
    building = Building()
    body = building.mapped(building.source(building.box(1, 1, 1), identifier="Box"))
    room = building.mapped(building.source(building.box(9, 9, 9)))
    door = building.add("IfcDoor", "Door", building.shape(body), building.shape(room, identifier="Clearance"))
    assert_allclose(ifc.load(building.file).scene.bounds(door.id()), [(0, 0, 0), (1, 1, 1)])


def test_survey_points_are_no_body():
    building = Building()
    points = building.file.createIfcGeometricCurveSet([building.point(0, 0, 0), building.point(1, 1, 1)])
    building.add("IfcSite", "Site", building.shape(points, identifier="SurveyPoints", kind="GeometricCurveSet"))
    assert not ifc.load(building.file).failures


def test_any_reference_of_the_wrong_class_is_told(tmp_path):
    building = Building(unit="millimetre")
    file, path = building.file, tmp_path / "a.ifc"
    building.add("IfcWall", "Sound", size=(1, 1, 1))
    person, first = file.createIfcPerson(), file.get_max_id()
    loop = file.createIfcPolyLoop([building.point(*it) for it in np.eye(3).tolist()])
    face = file.createIfcFace([file.createIfcFaceOuterBound(loop, True)])
    sheet = file.createIfcShellBasedSurfaceModel([file.createIfcOpenShell([face])])
    plane = file.createIfcHalfSpaceSolid(file.createIfcPlane(building.axes((0, 0, 0.5))), False)
    clipped = file.createIfcBooleanClippingResult("DIFFERENCE", building.box(1, 1, 1), plane)
    wall = building.add("IfcWall", "Broken", building.shape(clipped, building.mapped(building.source(sheet))))
    building.cut(wall, (0.1, 0.1, 0.1), (0, 0, 0))
    text = file.to_string()
    start = text.index(f"#{first + 1}=")
    for reference in re.compile(r"#(\d+)(?=[,)])").finditer(text, start):
        if not file.by_id(int(reference[1])).is_a("IfcRepresentationContext") and reference[1] != str(wall.id()):
            path.write_text(f"{text[: reference.start()]}#{person.id()}{text[reference.end() :]}")
            project = ifc.load(path)
            [failure] = project.failures
            assert failure.product.name == "Broken" and f"has #{person.id()}=IfcPerson in its" in failure.reason
            assert next(iter(project.products.values())).name == "Sound"


def test_a_shape_made_of_itself_is_told():
    building = Building()
    source = building.source(building.box(1, 1, 1))
    source.MappedRepresentation.Items += (building.mapped(source),)
    building.add("IfcWall", "Mapped", building.shape(building.mapped(source)))
    union = building.file.createIfcBooleanResult("UNION", building.box(1, 1, 1), building.box(1, 1, 1))
    union.SecondOperand = union
    building.add("IfcWall", "Union", building.shape(union, building.box(1, 1, 1)))
    project = ifc.load(building.file)
    assert outcomes(project) == {"Mapped": False, "Union": True}
    assert all("refers to itself" in it.reason for it in project.failures)


def test_a_degenerate_sweep_is_told():
    building = Building()
    file, up = building.file, building.file.createIfcDirection((0.0, 0.0, 1.0))
    line, dot = (file.createIfcPolyline([building.point(0, 0, 0), building.point(it, 0, 0)]) for it in (1, 0))
    sweeps = {
        "Sound": file.createIfcSweptDiskSolid(line, 0.1, 0.0),
        "Endless": file.createIfcSweptDiskSolid(
            file.createIfcPolyline([building.point(1e300, 0, 0), *line.Points]), 0.1
        ),
        "No centre": file.createIfcExtrudedAreaSolid(
            file.createIfcCenterLineProfileDef("AREA", None, dot, 0.1), None, up, 1.0
        ),
        "No radius": file.createIfcSweptDiskSolid(line, 0.0),
        "Negative bore": building.mapped(building.source(file.createIfcSweptDiskSolid(line, 0.1, -1.0))),
        "No path": file.createIfcFixedReferenceSweptAreaSolid(
            building.box(1, 1, 1).SweptArea, None, dot, None, None, up
        ),
    }
    for name, sweep in sweeps.items():
        building.add("IfcReinforcingBar", name, building.shape(sweep))
    assert outcomes(ifc.load(building.file)) == dict.fromkeys([*sweeps][1:], False)


@pytest.mark.parametrize("edit", ["IFCUNITASSIGNMENT((#1))", "IFCUNITASSIGNMENT((#9999))", "IFCUNITASSIGNMENT($)"])
def test_malformed_units_are_not_taken_for_metres(tmp_path, edit):
    building = Building(unit="millimetre")
    building.add("IfcWall", "Wall", size=(1, 1, 1))
    (tmp_path / "a.ifc").write_text(re.sub(r"IFCUNITASSIGNMENT[^;]*", edit, building.file.to_string()))
    with pytest.raises(plumbray.FormatError, match=r"a\.ifc .*units"):
        ifc.load(tmp_path / "a.ifc")
