"""Products that are placed on grids."""

import numpy as np
import pytest
from ifc_files import Building
from numpy.testing import assert_allclose

from plumbray import ifc


def on_grid(building, u, v, offsets=(0, 0), towards=None, same_sense=True):
    file = building.file
    grid = building.add("IfcGrid", "Grid", at=(100, 0, 10))
    axes = file.createIfcGridAxis("U", u, same_sense), file.createIfcGridAxis("V", v, True)
    grid.UAxes, grid.VAxes = axes[:1], axes[1:]

    def crossing(distances):
        return file.createIfcVirtualGridIntersection(axes, [it / building.unit for it in distances])

    column = building.add("IfcColumn", "Column", size=(1, 2, 3))
    column.ObjectPlacement = file.create_entity(
        "IfcGridPlacement", PlacementLocation=crossing(offsets), PlacementRefDirection=towards and crossing(towards)
    )
    if file.schema == "IFC4X3":
        column.ObjectPlacement.PlacementRelTo = grid.ObjectPlacement
    return column


def polyline(building, *points):
    return building.file.createIfcPolyline([building.point(*it) for it in points])


@pytest.mark.parametrize(("schema", "unit"), [("IFC2X3", "foot"), ("IFC4", "millimetre"), ("IFC4X3", "metre")])
@pytest.mark.parametrize(
    ("how", "bounds"),
    [
        ({}, [(5, 3, 0), (6, 5, 3)]),
        ({"offsets": (1, 2, 4)}, [(3, 4, 4), (4, 6, 7)]),
        ({"offsets": (1, 0), "same_sense": False}, [(4, 0, 0), (5, 2, 3)]),
        ({"towards": (7, 0)}, [(3, 3, 0), (5, 4, 3)]),
    ],
)
def test_where_straight_axes_meet(schema, unit, how, bounds):
    building = Building(schema, unit)
    column = on_grid(building, polyline(building, (0, 3), (9, 3)), polyline(building, (5, 0), (5, 9)), **how)
    plate = building.add("IfcPlate", "Plate", size=(1, 2, 3), at=(0, 0, 3))
    plate.ObjectPlacement.PlacementRelTo = column.ObjectPlacement
    project = ifc.load(building.file)
    assert not project.failures
    assert_allclose(project.scene.bounds(column.id()), np.add(bounds, (100, 0, 10)), atol=1e-9)
    assert_allclose(project.scene.bounds(plate.id()), np.add(bounds, (100, 0, 13)), atol=1e-9)


def test_other_straight_curves():
    building = Building()
    file = building.file
    line = file.createIfcLine(building.point(0, 3), file.createIfcVector(file.createIfcDirection((-1.0, 0.0)), 1.0))
    trimmed = file.createIfcTrimmedCurve(line, [building.point(0, 3)], [building.point(9, 3)], False, "CARTESIAN")
    points = file.createIfcCartesianPointList2D([(5.0, 9.0), (5.0, 0.0)])
    column = on_grid(
        building, trimmed, file.createIfcIndexedPolyCurve(points, [file.createIfcLineIndex((2, 1))]), (1, 2)
    )
    assert_allclose(ifc.load(file).scene.bounds(column.id()), [(103, 4, 10), (104, 6, 13)])
    column.ObjectPlacement.PlacementRefDirection = file.createIfcDirection((0.0, 2.0))
    assert_allclose(ifc.load(file).scene.bounds(column.id()), [(101, 4, 10), (103, 5, 13)])


def test_what_cannot_be_placed_is_told():
    building = Building()
    u, v = polyline(building, (0, 3), (9, 3)), polyline(building, (5, 0), (5, 9))
    circle = building.file.createIfcCircle(building.file.createIfcAxis2Placement2D(building.point(0, 0)), 5.0)
    for other in circle, polyline(building, (5, 0), (6, 4), (5, 9)), polyline(building, (0, 4), (9, 4)), v:
        column = on_grid(building, u, other)
    building.file.by_type("IfcGrid")[-1].ObjectPlacement = column.ObjectPlacement
    plate = building.add("IfcPlate", "Plate", size=(1, 1, 1))
    plate.ObjectPlacement.PlacementRelTo = column.ObjectPlacement
    assert len(ifc.load(building.file).failures) == 5
