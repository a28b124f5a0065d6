"""Profiles, primitives, voids and half spaces, against their volumes and bounds."""

from math import pi

import numpy as np
import pytest
from boxes import CORNERS, SIDES
from ifc_files import Building
from numpy.testing import assert_allclose
from test_ifc_tapers import load_mesh, pair, profile

from plumbray import ifc


@pytest.fixture(params=[("IFC2X3", "millimetre"), ("IFC4", "foot")], ids=["IFC2X3", "IFC4"])
def b(request):
    return Building(*request.param)


def check(b, item, volume, bounds=None, cut=None, rel=2e-3):
    mesh, found = load_mesh(b, item, cut)
    vertices, triangles, _ = mesh.arrays()
    assert np.linalg.det(vertices[triangles] - vertices[0]).sum() / 6 == pytest.approx(volume, rel=rel)
    assert not mesh.info()["sheet_count"]
    if bounds:
        assert_allclose(found, bounds, atol=1e-3)


def direction(b, *ratios):
    return b.file.createIfcDirection([*map(float, ratios)])


def polyline(b, *points):
    return b.file.createIfcPolyline([b.point(*it) for it in points])


def rectangle(b, left, low, right, high):
    return polyline(b, (left, low), (right, low), (right, high), (left, high), (left, low))


def half_circle(b):
    circle = b.file.createIfcCircle(b.file.createIfcAxis2Placement2D(b.point(0, 0)), 1 / b.unit)
    return b.file.createIfcTrimmedCurve(circle, [b.point(1, 0)], [b.point(-1, 0)], True, "CARTESIAN")


def prism(b, section):
    return b.file.createIfcExtrudedAreaSolid(section, b.axes(), direction(b, 0, 0, 1), 1 / b.unit)


def derived(b, parent, x, y, at):
    operator = b.file.createIfcCartesianTransformationOperator2D(direction(b, *x), direction(b, *y), b.point(*at))
    return b.file.createIfcDerivedProfileDef("AREA", None, parent, operator)


PARENTS = {
    "angle": (lambda b: profile(b, "LShape", 1, 0.8, 0.1, at=(0.4, 0.5)), 0.17, [(0, 0), (0.8, 1)]),
    "composite": (pair, 1.36, [(-0.5, -0.5), (3.5, 0.5)]),
}


@pytest.mark.parametrize("axes", [((1, 0), (0, 1)), ((0, 1), (-1, 0)), ((-1, 0), (0, 1))])
@pytest.mark.parametrize("kind", PARENTS)
def test_an_operator_moves_a_profile_once(b, kind, axes):
    parent, area, corners = PARENTS[kind]
    moved = np.add(np.array(corners) @ axes, (1, 2))
    check(b, prism(b, derived(b, parent(b), *axes, (1, 2))), area, [(*moved.min(0), 0), (*moved.max(0), 1)])


@pytest.mark.parametrize("kind", PARENTS)
def test_a_profile_beside_its_mirror_image(kind):
    b, (parent, area, (low, high)) = Building(), PARENTS[kind]
    right = derived(b, parent(b), (1, 0), (0, 1), (1, 0))
    left = b.file.create_entity("IfcMirroredProfileDef", ProfileType="AREA", ParentProfile=right)
    both = b.file.createIfcCompositeProfileDef("AREA", None, [left, right])
    check(b, prism(b, both), 2 * area, [(-high[0] - 1, low[1], 0), (high[0] + 1, high[1], 1)])


def test_a_composite_profile_is_revolved(b):
    axis = b.file.createIfcAxis1Placement(b.point(-1, 0, 0), direction(b, 0, 1, 0))
    check(b, b.file.createIfcRevolvedAreaSolid(pair(b), b.axes(), axis, 2 * pi), 2 * pi * (0.36 + 4))


@pytest.mark.parametrize("angle", [0.7, 5.0, 6.28318, 6.2832, 360.0])
@pytest.mark.parametrize(("major", "minor"), [(1, 0.5), (20, 0.02)])
def test_a_revolution_is_within_a_millimetre(major, minor, angle):
    b = Building()
    axis = b.file.createIfcAxis1Placement(b.point(-major, 0, 0), direction(b, 0, 1, 0))
    solid = b.file.createIfcRevolvedAreaSolid(profile(b, "Circle", minor), None, axis, angle)
    vertices, triangles, _ = load_mesh(b, solid)[0].arrays()
    corners = vertices[triangles] + (major, 0, 0)
    # Only a part of a turn has caps.
    corners = corners[np.ptp(np.arctan2(corners[..., 2], corners[..., 0]), axis=1) > (1e-9 if angle < 6 else -1)]
    x, y, z = ((corners + np.roll(corners, 1, 1)) / 2).T
    assert abs(np.hypot(np.hypot(x, z) - major, y) - minor).max() < 1e-3


@pytest.mark.parametrize(
    ("kind", "sizes", "area"),
    [
        ("RoundedRectangle", (0.6, 0.2, 0.1), 0.08 + pi / 100),
        ("RoundedRectangle", (0.2, 0.2, 0.1), pi / 100),
        ("RectangleHollow", (0.6, 0.2, 0.002, 0.098, 0.1), 0.002 * (0.8 + 0.198 * pi)),
    ],
)
def test_fillets_may_take_up_a_side(b, kind, sizes, area):
    x, y = sizes[0] / 2, sizes[1] / 2
    check(b, prism(b, profile(b, kind, *sizes)), area, [(-x, -y, 0), (x, y, 1)], rel=0.011)


def test_the_flange_of_a_z_includes_the_web(b):
    check(b, prism(b, profile(b, "ZShape", 2, 0.7, 0.1, 0.2)), 0.44, [(-0.65, -1, 0), (0.65, 1, 1)])


@pytest.mark.parametrize(("holes", "area"), [([(3, 1, 5, 2)], 15), ([(1, 1, 2, 2), (1.5, 1.5, 3, 3)], 13)])
def test_holes_that_cross_add_nothing(b, holes, area):
    outer, inner = rectangle(b, 0, 0, 4, 4), [rectangle(b, *it) for it in holes]
    check(b, prism(b, b.file.createIfcArbitraryProfileDefWithVoids("AREA", None, outer, inner)), area)


@pytest.mark.parametrize(
    ("curve", "length"),
    [
        (lambda b: polyline(b, (0, 0), (2, 0), (2, 1)), 3),
        (lambda b: rectangle(b, 0, 0, 2, 1), 6),
        (half_circle, pi),
    ],
)
def test_a_centre_line_is_widened(b, curve, length):
    check(b, prism(b, b.file.createIfcCenterLineProfileDef("AREA", None, curve(b), 0.01 / b.unit)), length / 100)


def test_a_centre_line_is_swept():
    b = Building()
    section = b.file.createIfcCenterLineProfileDef("AREA", None, polyline(b, (0, 0), (0.1, 0), (0.1, 0.1)), 0.01)
    path, up = polyline(b, (0, 0, 0), (2, 0, 0)), direction(b, 0, 0, 1)
    check(b, b.file.createIfcFixedReferenceSweptAreaSolid(section, None, path, None, None, up), 0.004)


@pytest.mark.parametrize(("kind", "volume"), [("Cylinder", 2 * pi), ("Cone", 2 * pi / 3)])
def test_a_round_primitive(b, kind, volume):
    solid = b.file.create_entity(f"IfcRightCircular{kind}", b.axes((1, 1, 0)), 2 / b.unit, 1 / b.unit)
    check(b, b.file.createIfcCsgSolid(solid), volume, [(0, 0, 0), (2, 2, 2)])


@pytest.mark.parametrize(("cut", "volume"), [(None, 26), (((3, 3, 0.5), (0, 0, 0)), 21.5)])
def test_a_brep_with_a_void(b, cut, volume):
    def shell(corners, way):
        points = [b.point(*it) for it in corners.tolist()]
        loops = (b.file.createIfcPolyLoop([points[at] for at in it[::way]]) for it in np.reshape(SIDES, (-1, 3)))
        faces = [b.file.createIfcFace([b.file.createIfcFaceOuterBound(it, True)]) for it in loops]
        return b.file.createIfcClosedShell(faces)

    brep = b.file.createIfcFacetedBrepWithVoids(shell(np.multiply(CORNERS, 3), 1), [shell(np.add(CORNERS, 1), -1)])
    check(b, brep, volume, cut=cut)


@pytest.mark.parametrize("is_closed", [True, False])
@pytest.mark.parametrize(
    ("foot", "height", "level", "operator", "volume"),
    [
        (0, 5, 3, "DIFFERENCE", 16),
        (800, 5, 803, "DIFFERENCE", 16),
        (800, 5, 900, "DIFFERENCE", 20),
        (-800, 5, -797, "INTERSECTION", 4),
        (0, 250, 3, "DIFFERENCE", 506),
    ],
)
def test_a_bounded_half_space_has_no_end(b, foot, height, level, operator, volume, is_closed):
    wall, boundary = b.box(4, 1, height), rectangle(b, 0, 0, 2, 1)
    wall.Position, boundary.Points = b.axes((0, 0, foot)), boundary.Points[: 4 + is_closed]
    plane = b.file.createIfcPlane(b.axes((0, 0, level)))
    half = b.file.createIfcPolygonalBoundedHalfSpace(plane, False, b.axes(), boundary)
    check(b, b.file.createIfcBooleanResult(operator, wall, half), volume, rel=1e-6)


@pytest.mark.parametrize(
    ("axis", "bounds"),
    [
        ((1, 0, 0), [(0, 0, 0), (3, 1, 2)]),
        ((0, 1, 0), [(0, 0, -2), (1, 3, 0)]),
        ((3, 0, 4), [(0, 0, -0.6), (2.6, 2, 2.4)]),
    ],
)
def test_the_default_x_axis(b, axis, bounds):
    box = b.box(1, 2, 3)
    box.Position = b.file.createIfcAxis2Placement3D(b.point(0, 0, 0), direction(b, *axis))
    check(b, box, 6, bounds)


def bent(b):
    return b.file.createIfcArbitraryOpenProfileDef("CURVE", None, polyline(b, (1, 0), (2, 0), (2, 1)))


def extruded(b, section):
    return b.file.createIfcSurfaceOfLinearExtrusion(section, b.axes((0, 0, 1)), direction(b, 0, 0, 1), 2 / b.unit)


def revolved(b):
    axis = b.file.createIfcAxis1Placement(b.point(0, 0, 0), direction(b, 0, 1, 0))
    return b.file.createIfcSurfaceOfRevolution(bent(b), b.axes((0, 0, 1)), axis)


def flat(b):
    return b.file.createIfcCurveBoundedPlane(b.file.createIfcPlane(b.axes((0, 0, 1))), rectangle(b, 0, 0, 2, 1), [])


@pytest.mark.parametrize("is_in_set", [False, True])
@pytest.mark.parametrize(
    ("surface", "area", "bounds"),
    [
        (lambda b: extruded(b, bent(b)), 4, [(1, 0, 1), (2, 1, 3)]),
        (lambda b: extruded(b, profile(b, "Rectangle", 2, 2)), 16, [(-1, -1, 1), (1, 1, 3)]),
        (revolved, 7 * pi, [(-2, 0, -1), (2, 1, 3)]),
        (flat, 2, [(0, 0, 1), (2, 1, 1)]),
    ],
)
def test_a_surface_is_an_item(b, surface, area, bounds, is_in_set):
    item = b.file.createIfcGeometricSet([surface(b)]) if is_in_set else surface(b)
    plate = b.add("IfcPlate", "Plate", b.shape(item))
    project = ifc.load(b.file)
    [mesh] = project.meshes
    first, second, third = mesh.arrays().vertices[mesh.arrays().triangles].swapaxes(0, 1)
    assert np.linalg.norm(np.cross(second - first, third - first), axis=1).sum() / 2 == pytest.approx(area, rel=1e-3)
    assert_allclose(project.scene.bounds(plate.id()), bounds, atol=1e-3)
    assert not project.failures


@pytest.mark.parametrize("kind", ["IShape", "AsymmetricIShape"])
def test_a_sloped_flange_has_its_thickness_a_quarter_of_the_way_across(kind):
    b, slope = Building("IFC4", "millimetre"), 0.14
    section = profile(b, kind, 0.9, 2, 0.075, 0.113)
    if kind == "IShape":
        section.FlangeSlope = np.arctan(slope)
    else:
        section.TopFlangeWidth, section.TopFlangeThickness = 900, 113
        section.BottomFlangeSlope = section.TopFlangeSlope = np.arctan(slope)
    tip, root = 0.113 - 0.225 * slope, 0.113 + (0.225 - 0.0375) * slope
    check(b, prism(b, section), 2 * 0.075 + (0.9 - 0.075) * (tip + root), rel=1e-6)


def test_a_surface_is_an_item_and_the_reference_of_a_sweep(b):
    surface = extruded(b, bent(b))
    rail = b.file.createIfcPolyline([b.point(1, 0, 2), b.point(2, 0, 2)])
    section = profile(b, "Rectangle", 0.1, 0.1)
    sweep = b.file.createIfcSurfaceCurveSweptAreaSolid(section, b.axes(), rail, None, None, surface)
    shapes = [b.shape(surface), b.shape(sweep), b.shape(surface, sweep)]
    beams = [b.add("IfcBeam", "Beam", it) for it in shapes]
    project = ifc.load(b.file)
    assert not project.failures
    assert_allclose(project.scene.bounds(beams[0].id()), [(1, 0, 1), (2, 1, 3)], atol=1e-3)
    assert project.scene.info()["solid_count"] == 2


def test_holes_that_cross_add_nothing_to_a_taper():
    b = Building("IFC4", "foot")
    holes = [rectangle(b, 1, 1, 2, 2), rectangle(b, 1.5, 1.5, 3, 3)]
    section = b.file.createIfcArbitraryProfileDefWithVoids("AREA", None, rectangle(b, 0, 0, 4, 4), holes)
    up = direction(b, 0, 0, 1)
    check(b, b.file.createIfcExtrudedAreaSolidTapered(section, b.axes(), up, 1 / b.unit, section), 13)


@pytest.mark.parametrize("gap", [0, 5e-10, 5e-8, 5e-7, 5e-6, 9e-5, 2e-4, 2e-3])
@pytest.mark.parametrize("place", ["end of a polyline", "end", "middle"])
@pytest.mark.parametrize("height", [2, 300])
def test_a_gap_in_the_boundary_of_a_half_space_is_closed(b, gap, place, height):
    at_middle, at_end = (gap, 0) if place == "middle" else (0, gap)
    runs = [(-1, -1), (2, -1), (2, 2)], [(2 - at_middle, 2), (-1, 2), (-1, at_end - 1)]
    if place == "end of a polyline":
        boundary = polyline(b, *runs[0], *runs[1][1:])
    else:
        parts = [b.file.createIfcCompositeCurveSegment("CONTINUOUS", True, polyline(b, *it)) for it in runs]
        boundary = b.file.createIfcCompositeCurve(parts, False)
    plane = b.file.createIfcPlane(b.axes((0, 0, 1)))
    half = b.file.createIfcPolygonalBoundedHalfSpace(plane, False, b.axes(), boundary)
    check(b, b.file.createIfcBooleanResult("DIFFERENCE", b.box(4, 1, height), half), 2 * height + 2)
