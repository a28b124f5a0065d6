"""Tapered solids and scaled profiles, against their volumes."""

from math import pi

import numpy as np
import pytest
from ifc_files import Building
from numpy.testing import assert_allclose

from plumbray import ifc


def profile(building, kind, *sizes, at=(0, 0)):
    position = building.file.createIfcAxis2Placement2D(building.point(*at))
    return building.file.create_entity(
        f"Ifc{kind}ProfileDef", "AREA", None, position, *(it / building.unit for it in sizes)
    )


def scaled(building, parent, x, y):
    operator = building.file.createIfcCartesianTransformationOperator2DnonUniform(
        None, None, building.point(0, 0), x, y
    )
    return building.file.createIfcDerivedProfileDef("AREA", None, parent, operator)


def pair(building):
    parts = profile(building, "RectangleHollow", 1, 1, 0.1), profile(building, "Rectangle", 1, 1, at=(3, 0))
    return building.file.createIfcCompositeProfileDef("AREA", None, parts)


def load_mesh(building, solid, cut=None):
    """The one mesh, and the bounds."""
    column = building.add("IfcColumn", "Column", building.shape(solid))
    if cut:
        building.cut(column, *cut)
    project = ifc.load(building.file)
    assert not project.failures
    [mesh] = project.meshes
    return mesh, project.scene.bounds(column.id())


def load(building, solid, cut=None):
    """The volume and the bounds."""
    mesh, bounds = load_mesh(building, solid, cut)
    vertices, triangles, _ = mesh.arrays()
    return np.linalg.det(vertices[triangles]).sum() / 6, bounds


AREAS = {
    "rectangle": (lambda b: profile(b, "Rectangle", 1, 2, at=(2, 0)), 2),
    "I": (lambda b: profile(b, "IShape", 1, 2, 0.1, 0.2, 0.1), 0.56 + 0.04 - pi / 100),
    "tube": (lambda b: profile(b, "CircleHollow", 1, 0.5), 0.75 * pi),
    "composite": (pair, 1.36),
}
UPPER_HALF = (20, 20, 2), (-10, -10, 1)


@pytest.mark.parametrize("kind", AREAS)
def test_a_scaled_profile(kind):
    building, (parent, area) = Building(unit="millimetre"), AREAS[kind]
    solid = building.box(1, 1, 2)
    solid.SweptArea = scaled(building, parent(building), 2.0, 3.0)
    assert load(building, solid)[0] == pytest.approx(12 * area, rel=2e-3)


@pytest.mark.parametrize("cut", [None, UPPER_HALF])
@pytest.mark.parametrize("kind", AREAS)
def test_a_taper_to_a_scaled_profile(kind, cut, capfd):
    building, (parent, area) = Building(unit="millimetre"), AREAS[kind]
    start, (_, *sweep) = parent(building), building.box(1, 1, 2)
    solid = building.file.createIfcExtrudedAreaSolidTapered(start, *sweep, scaled(building, start, 0.5, 0.5))
    volume, bounds = load(building, solid, cut)
    height, top = (1, 0.75) if cut else (2, 0.5)
    assert volume == pytest.approx(area * height * (1 + top + top**2) / 3, rel=2e-3)
    assert_allclose(bounds[:, 2], [0, height], atol=1e-9)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("kind", "start", "end", "volume"),
    [
        ("Rectangle", (1, 2), (2, 1), 13 / 3),
        ("Ellipse", (1, 2), (2, 1), 13 / 3 * pi),
        ("Circle", (1,), (0.1,), 0.74 * pi),
        ("IShape", (1, 2, 0.1, 0.2), (1, 1, 0.1, 0.2), 1.02),
    ],
)
def test_a_taper_between_two_sizes(kind, start, end, volume):
    building = Building()
    start, end = profile(building, kind, *start), profile(building, kind, *end)
    up = building.file.createIfcDirection((0.0, 0.0, 3.0))
    solid = building.file.createIfcExtrudedAreaSolidTapered(start, building.axes((1, 2, 3), 0.4), up, 2.0, end)
    found, bounds = load(building, solid)
    assert found == pytest.approx(volume, rel=2e-3)
    assert_allclose(bounds[:, 2], [3, 5])


@pytest.mark.parametrize("side", [1, -1])
def test_a_revolution_tapers(side):
    building = Building(unit="foot")
    file = building.file
    axis = file.createIfcAxis1Placement(building.point(-3, 0, 0), file.createIfcDirection((0.0, -1.0 * side, 0.0)))
    start, end = profile(building, "Rectangle", 1, 1), profile(building, "Rectangle", 0.5, 0.5)
    volume, bounds = load(building, file.createIfcRevolvedAreaSolidTapered(start, None, axis, pi / 2, end))
    assert volume == pytest.approx(1.5 * pi * 1.75 / 3, rel=2e-3)
    assert_allclose(bounds[:, :2], [(-3, -0.5), (0.5, 0.5)], atol=1e-9)
    assert_allclose(bounds[:, 2], sorted([0, 3.25 * side]), atol=0.005)


def test_profiles_that_do_not_match_are_told():
    building = Building()
    solid = building.file.createIfcExtrudedAreaSolidTapered(*building.box(1, 1, 1), pair(building))
    building.add("IfcColumn", "Column", building.shape(solid))
    [failure] = ifc.load(building.file).failures
    assert "do not match" in failure.reason and not failure.partly_loaded
