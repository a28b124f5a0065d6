"""Openings where a body is scaled, open or cut away."""

import numpy as np
import pytest
from boxes import CORNERS, SIDES
from ifc_files import Building
from numpy.testing import assert_allclose

import plumbray
from plumbray import ifc
from plumbray.ifc import _cutting

WALL, DOOR = (4, 0.2, 3), ((1, 1, 2.5), (1, -0.5, -0.5))
UNIT = np.array(CORNERS, float)


def sides_at(axis, value):
    return (UNIT[SIDES][..., axis] == value).all(1)


def six_sets(building, corners):
    return [building.faces(corners, SIDES[sides_at(axis, it)]) for axis in range(3) for it in (0, 1)]


def with_t_junctions(building, corners):
    """The top has a vertex in the middle of each edge."""
    a, b, c, d = (np.array(it) * corners.max(0) for it in [(0, 0, 1), (1, 0, 1), (1, 1, 1), (0, 1, 1)])
    top = [a, (a + b) / 2, b, (b + c) / 2, c, (c + d) / 2, d, (d + a) / 2, (a + c) / 2]
    return [*six_sets(building, corners)[:5], building.faces(top, [(it, (it + 1) % 8, 8) for it in range(8)])]


def hits(project, origin, direction):
    return project.scene.raycast_all(plumbray.rays(origin, direction)).items["point"] @ direction


SOLIDS = {
    "scaled": lambda b, size: [b.mapped(b.source(b.box(1, 1, 1)), scale=size)],
    "mirrored": lambda b, size: [b.mapped(b.source(b.box(1, 1, 1)), (size[0], 0, 0), scale=size, mirror=True)],
    "nested": lambda b, size: [b.mapped(b.source(b.mapped(b.source(b.box(1, 1, 1)), scale=size)))],
    "2D operator": lambda b, size: [
        b.file.createIfcMappedItem(
            b.source(b.box(size[0] / 2, size[1] / 2, size[2])),
            b.file.createIfcCartesianTransformationOperator2D(None, None, b.point(0, 0), 2.0),
        )
    ],
    "six sets": lambda b, size: six_sets(b, UNIT * size),
    "six mapped sets": lambda b, size: [b.mapped(b.source(it), scale=size) for it in six_sets(b, UNIT)],
    "T-junctions": lambda b, size: with_t_junctions(b, UNIT * size),
    "cracks": lambda b, size: [six_sets(b, UNIT * size + it * 1e-6)[it] for it in range(6)],
    "no underside": lambda b, size: [b.faces(UNIT * size, SIDES[~sides_at(2, 0)])],
}


@pytest.mark.parametrize("unit", ["metre", "millimetre"])
@pytest.mark.parametrize("role", ["host", "opening"])
@pytest.mark.parametrize("kind", SOLIDS)
def test_any_solid_is_cut_and_cuts(kind, role, unit):
    building = Building(unit=unit)
    body, void = (
        building.shape(*SOLIDS[kind](building, size) if role == it else [building.box(*size)])
        for it, size in (("host", WALL), ("opening", DOOR[0]))
    )
    wall = building.add("IfcWall", "Wall", body, at=(0, 0, 7))
    building.cut(wall, None, np.add(DOOR[1], (0, 0, 7)), void)
    project = ifc.load(building.file)
    assert not project.failures
    assert_allclose(project.scene.bounds(wall.id()), [(0, 0, 7), (4, 0.2, 10)], atol=1e-5)
    assert_allclose(hits(project, (-1, 0.11, 8.2), (1, 0, 0)), [0, 1, 2, 4], atol=1e-5)
    assert project.scene.contains([(0.5, 0.1, 8), (1.5, 0.1, 8), (1.5, 0.1, 9.5)]).tolist() == [True, False, True]


def test_a_scaled_body_keeps_its_cavity_and_its_overlapping_items():
    building = Building("IFC2X3")
    core, inner = building.box(0.5, 0.5, 0.5), building.box(0.25, 1, 1)
    core.Position, inner.Position = building.axes((0.25, 0.25, 0.25)), building.axes((0.875, 0, 0))
    hollow = building.file.createIfcBooleanResult("DIFFERENCE", building.box(1, 1, 1), core)
    tank = building.add(
        "IfcWall", "Tank", building.shape(building.mapped(building.source(hollow, inner), scale=(8, 4, 4)))
    )
    building.cut(tank, (4, 1, 1), (5.5, 1.5, 1.5))
    project = ifc.load(building.file)
    assert not project.failures
    assert_allclose(hits(project, (-1, 2.1, 2.2), (1, 0, 0)), [0, 2])
    points = [(1, 2, 2), (4, 2, 2), (7.5, 2, 2), (7.5, 1, 1), (8.5, 1, 1)]
    assert project.scene.contains(points).tolist() == [True, False, False, True, True]


@pytest.mark.parametrize("scale", [(1, 1, 1), (1, 1, 2)])
@pytest.mark.parametrize(
    ("second", "faces"), [((1, 0, 0), [0, 0.5, 2.5, 4]), ((1, 0, 1), [0, 0.5, 1.5, 4]), ((1, 0.1, 0), [0, 0.5, 2.5, 4])]
)
def test_solids_that_touch_within_one_item_cut(second, faces, scale):
    building = Building()
    pair = building.faces(np.vstack([UNIT, UNIT + second]), np.vstack([SIDES, SIDES + 8]))
    void = building.shape(building.mapped(building.source(pair), scale=scale))
    building.cut(building.add("IfcWall", "Wall", size=WALL), None, (0.5, -0.5, 0.5), void)
    project = ifc.load(building.file)
    assert not project.failures
    assert_allclose(hits(project, (-1, 0.11, 1.2), (1, 0, 0)), faces, atol=1e-9)


@pytest.mark.parametrize("leaves", ["all", "nothing"])
def test_a_cut_that_fails_with_no_error_is_told(monkeypatch, leaves):
    building = Building()
    building.cut(wall := building.add("IfcWall", "Wall", size=WALL), *DOOR)
    add_cut = _cutting.StandIns.add_cut
    monkeypatch.setattr(_cutting, "difference", lambda whole, _: whole if leaves == "all" else whole - whole)
    monkeypatch.setattr(_cutting.StandIns, "add_cut", lambda *it: leaves == "all" and add_cut(*it[:-1], []))
    project = ifc.load(building.file)
    assert [it.partly_loaded for it in project.failures] == [True]
    assert_allclose(project.scene.bounds(wall.id()), [(0, 0, 0), WALL], atol=1e-9)


def test_a_reference_opening_cuts_nothing():
    building = Building()
    wall = building.add("IfcWall", "Wall", size=WALL)
    building.cut(wall, None, DOOR[1], building.shape(building.box(*DOOR[0]), identifier="Reference"))
    project = ifc.load(building.file)
    assert not project.failures
    assert_allclose(hits(project, (-1, 0.11, 1.2), (1, 0, 0)), [0, 4], atol=1e-9)


def test_an_opening_spares_the_part_that_fills_it():
    building = Building()
    wall, door = building.add("IfcWall", "Wall"), building.add("IfcDoor", "Door")
    building.join(wall, building.add("IfcBuildingElementPart", "Layer", size=WALL), door)
    building.join(door, building.add("IfcPlate", "Leaf", size=(0.8, 0.2, 2), at=(1.1, 0, 0)))
    building.cut(wall, *DOOR)
    opening = wall.HasOpenings[0].RelatedOpeningElement
    building.file.createIfcRelFillsElement("0" * 22, None, None, None, opening, door)
    project = ifc.load(building.file)
    assert not project.failures
    assert_allclose(hits(project, (-1, 0.11, 1.2), (1, 0, 0)), [0, 1, 1.1, 1.9, 2, 4], atol=1e-9)


@pytest.mark.parametrize("start", [-0.5, 0.0])
@pytest.mark.parametrize("kind", ["flat", "bent", "two-sided", "beside a solid"])
def test_a_sheet_gets_a_hole(kind, start):
    building = Building()
    front = SIDES[sides_at(1, 0)]
    more = {"bent": SIDES[sides_at(2, 1)], "two-sided": front[:, ::-1]}.get(kind, front[:0])
    items = [building.faces(UNIT * WALL, np.vstack([front, more]))]
    items += six_sets(building, UNIT + np.array([3, -2, 0])) if kind == "beside a solid" else []
    building.cut(building.add("IfcWall", "Sheet", building.shape(*items)), (1, 1, 1), (1, start, 1))
    project = ifc.load(building.file)
    assert not project.failures
    assert (project.scene.closest_point((3, 0.1, 3))["t"] < 1e-9) == (kind == "bent")
    assert_allclose(project.scene.closest_point([(1.5, 0, 1.5), (0.9, 0, 1.5)])["t"], [0.5, 0], atol=1e-9)
    assert project.scene.contains([(3.5, -1.5, 0.5), (3, 0.1, 2.9)]).tolist() == [kind == "beside a solid", False]


def test_a_sheet_cuts_nothing():
    building = Building()
    sheet = building.shape(building.faces(UNIT, SIDES[:2]))
    building.cut(building.add("IfcWall", "Wall", size=WALL), None, (1, -0.5, 1), sheet)
    [failure] = ifc.load(building.file).failures
    assert failure.partly_loaded and "no solid" in failure.reason


@pytest.mark.parametrize(("wrong", "reason"), [((5, 0.2, 3), "bounds"), ((3, 0.2, 3), "material")])
def test_a_wrong_cut_is_told_and_not_loaded(monkeypatch, wrong, reason):
    building = Building()
    wall = building.add("IfcWall", "Wall", building.shape(*SOLIDS["scaled"](building, WALL)))
    building.cut(wall, *DOOR)
    shells = _cutting.shells_of(plumbray.Mesh(UNIT * wrong, SIDES))
    monkeypatch.setattr(_cutting, "shells_of", lambda _: shells)
    project = ifc.load(building.file)
    [failure] = project.failures
    assert failure.partly_loaded and reason in failure.reason
    assert_allclose(project.scene.bounds(wall.id()), [(0, 0, 0), WALL], atol=1e-9)


def test_no_other_representation_hides_a_lost_body():
    building = Building()
    box, shape = building.box, building.shape
    wall = building.add("IfcWall", "Cut", shape(box(1, 1, 1)), shape(box(9, 9, 9), identifier="Facetation"))
    building.cut(wall, (3, 3, 3), (-1, -1, -1))
    nothing = building.file.createIfcBooleanResult("DIFFERENCE", box(1, 1, 1), box(2, 2, 2))
    building.add("IfcWall", "Empty", shape(nothing), shape(box(9, 9, 9), identifier="Facetation"))
    failures = ifc.load(building.file).failures
    assert [(it.product.name, it.partly_loaded) for it in failures] == [("Cut", False), ("Empty", True)]
    assert "cut it away" in failures[0].reason
