"""Outlines with gaps, or with segments out of order, give the solid of the clean outline."""

from math import dist, pi

import numpy as np
import pytest
from ifc_files import Building
from test_ifc_solids import check, direction, half_circle, polyline, prism, rectangle
from test_ifc_tapers import load, load_mesh, scaled

from plumbray import ifc

ARCH = 2 + pi / 2


def composite(b, *curves):
    parts = [b.file.createIfcCompositeCurveSegment("CONTINUOUS", True, it) for it in curves]
    return b.file.createIfcCompositeCurve(parts, False)


def indexed_arch(b, x, y):
    points = [(-1, -1), (1, -1), (1, 0), (0, 1), (-1, 0), (x - 1, y - 1)]
    parts = ("IfcLineIndex", (1, 2, 3)), ("IfcArcIndex", (3, 4, 5)), ("IfcLineIndex", (5, 6))
    rows = b.file.createIfcCartesianPointList2D([(x / b.unit, y / b.unit) for x, y in points])
    return b.file.createIfcIndexedPolyCurve(rows, [b.file.create_entity(*it) for it in parts])


def sides(b, x, y):
    return polyline(b, (x - 1, y), (-1, -1), (1, -1), (1, 0))


def outline(b, curve):
    return b.file.createIfcArbitraryClosedProfileDef("AREA", None, curve)


def taper(b, start, end):
    return b.file.createIfcExtrudedAreaSolidTapered(*prism(b, start), end)


def check_solid(b, use, curve, area, rel=2e-3):
    """The curve is symmetric about the Y axis, and within 2 of the origin."""
    section = outline(b, curve)
    if "hole" in use:
        section = b.file.createIfcArbitraryProfileDefWithVoids("AREA", None, rectangle(b, -2, -2, 2, 2), [curve])
        area = 16 - area
    if "taper" in use:
        check(b, taper(b, section, scaled(b, section, 0.5, 0.5)), area * 7 / 12, rel=rel)
    elif use == "revolution":
        axis = b.file.createIfcAxis1Placement(b.point(-3, 0, 0), direction(b, 0, 1, 0))
        check(b, b.file.createIfcRevolvedAreaSolid(section, b.axes(), axis, 1.0), area * 3, rel=rel)
    elif use == "half space":
        half = b.file.createIfcPolygonalBoundedHalfSpace(
            b.file.createIfcPlane(b.axes((0, 0, 0.5))), False, b.axes(), curve
        )
        slab = prism(b, outline(b, rectangle(b, -2, -2, 2, 2)))
        check(b, b.file.createIfcBooleanClippingResult("DIFFERENCE", slab, half), 16 - area / 2, rel=rel)
    else:
        check(b, prism(b, section), area, rel=rel)


USES = "prism", "taper", "hole", "hole in a taper", "revolution", "half space"
GAPPED = {
    "polyline": (lambda b, x, y: polyline(b, (-1, -1), (1, -1), (1, 1), (-1, 1), (x - 1, y - 1)), 4),
    "indexed": (indexed_arch, ARCH),
    "composite": (lambda b, x, y: composite(b, half_circle(b), sides(b, x, y)), ARCH),
    "composite's ends": (lambda b, x, y: composite(b, sides(b, x, y), half_circle(b)), ARCH),
}


@pytest.mark.parametrize("gap", [(0, 5e-7), (0, -5e-6), (5e-5, -7e-5), (0, 1e-4), (0, 2e-3), (0, -2e-3)])
@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("kind", GAPPED)
def test_a_gap_that_rounding_left_is_closed(kind, use, gap):
    b, (curve, area) = Building(unit="millimetre"), GAPPED[kind]
    b.model.Precision = 1e-5 / b.unit
    check_solid(b, use, curve(b, *gap), area)


@pytest.mark.parametrize("gap", [5e-7, 5e-6, 1e-4, 2e-3])
@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("file", [("IFC2X3", "millimetre"), ("IFC4", "foot")])
def test_gaps_at_both_ends_of_an_arc_are_closed(file, gap, way):
    b = Building(*file)
    b.model.Precision, lines = 1e-5 / b.unit, polyline(b, (-1, way * gap), (-1, -1), (1, -1), (1 + gap, 0))
    check_solid(b, "prism", composite(b, half_circle(b), lines), ARCH)


@pytest.mark.parametrize("kind", GAPPED)
def test_an_outline_with_a_gap_tapers_to_a_clean_one(kind):
    b, (curve, area) = Building(unit="millimetre"), GAPPED[kind]
    check(b, taper(b, outline(b, curve(b, 5e-5, 5e-5)), outline(b, curve(b, 0, 0))), area)


@pytest.mark.parametrize("order", ["AB BC CD DA", "BA BC CD DA", "AB CB CD AD", "AB CD BC DA", "AB CD DA"])
@pytest.mark.parametrize("use", USES)
def test_segments_are_joined_by_their_ends(use, order):
    b, corners = Building(), dict(zip("ABCD", [(-1, 0), (-1, -1), (1, -1), (1, 0)], strict=True))
    parts = [half_circle(b) if {*it} == {*"DA"} else polyline(b, *map(corners.get, it)) for it in order.split()]
    curve = composite(b, *parts)
    curve.Segments[-1].SameSense = not order.endswith("AD")
    check_solid(b, use, curve, ARCH)


@pytest.mark.parametrize("is_composite", [False, True])
@pytest.mark.parametrize("use", ["prism", "taper"])
def test_a_thin_plate_gets_the_side_that_was_left_out(use, is_composite):
    b = Building()
    curve = polyline(b, (-1, 0), (1, 0), (1, 0.005), (-1, 0.005))
    check_solid(b, use, composite(b, curve) if is_composite else curve, 0.01, rel=1e-6)


def test_a_centre_line_keeps_a_slit():
    b = Building()
    curve = composite(b, polyline(b, (0.004, 0), (0.05, 0), (0.05, 0.1), (-0.05, 0.1), (-0.05, 0), (-0.004, 0)))
    check(b, prism(b, b.file.createIfcCenterLineProfileDef("AREA", None, curve, 0.002)), 0.392 * 0.002, rel=1e-6)


def test_a_whole_circle_tapers():
    b = Building()
    check_solid(b, "taper", half_circle(b).BasisCurve, pi)


def spline(b, *points):
    points = [b.point(*it) for it in points]
    return b.file.createIfcBSplineCurveWithKnots(
        3, points, "UNSPECIFIED", False, False, [4, 4], [0.0, 1.0], "UNSPECIFIED"
    )


@pytest.mark.parametrize("use", USES)
def test_a_composite_curve_may_have_a_spline(use):
    b = Building()
    curve = composite(b, polyline(b, (-1.5, 0), (1.5, 0)), spline(b, (1.5, 0), (0.5, 1), (-0.5, 1), (-1.5, 0)))
    check_solid(b, use, curve, 1.5)


def test_a_composite_directrix_may_have_a_spline():
    b = Building()
    path = composite(b, polyline(b, (-1, 0, 0), (0, 0, 0)), spline(b, *((it, 0, 0) for it in range(4))))
    check(b, b.file.createIfcSweptDiskSolid(path, 0.5), pi, [(-1, -0.5, -0.5), (3, 0.5, 0.5)])


@pytest.mark.parametrize("order", ["AB BB BC CD DA", "AB CB BB DC DA", "BA AA BC CD DA", "CC AB CD BC DA"])
@pytest.mark.parametrize("use", USES)
def test_a_segment_may_have_no_length(use, order):
    b, corners = Building(), dict(zip("ABCD", [(-1, 0), (-1, -1), (1, -1), (1, 0)], strict=True))
    parts = [half_circle(b) if it == "DA" else polyline(b, *map(corners.get, it)) for it in order.split()]
    check_solid(b, use, composite(b, *parts), ARCH)


def test_a_centre_line_has_no_mitre_at_a_repeated_point():
    b = Building()
    curve = polyline(b, (0, 0), (1, 0), (1 - 5e-5, 1e-5), (2, 0))
    section = b.file.createIfcCenterLineProfileDef("AREA", None, curve, 0.1)
    check(b, prism(b, section), 0.2, [(0, -0.05, 0), (2, 0.05, 1)])


def arc(b, centre, start, end):
    circle = b.file.createIfcCircle(b.file.createIfcAxis2Placement2D(b.point(*centre)), dist(centre, start))
    return b.file.createIfcTrimmedCurve(circle, [b.point(*start)], [b.point(*end)], True, "CARTESIAN")


def ring(b, radius, start=0.0):
    circle = b.file.createIfcCircle(b.file.createIfcAxis2Placement2D(b.point(0, 0), direction(b, 1, start)), radius)
    trims = ([b.file.createIfcParameterValue(it)] for it in (0.0, 2 * pi))
    return b.file.createIfcTrimmedCurve(circle, *trims, True, "PARAMETER")


def centre_line(b, curve, thickness):
    return b.file.createIfcCenterLineProfileDef("AREA", None, curve, thickness)


def test_the_mitre_of_a_centre_line_follows_the_tangent_of_a_curve():
    b = Building()
    curve = composite(b, polyline(b, (1, -0.2), (0, 0)), arc(b, (0, 1), (0, 0), (1, 1)))
    tip = -0.05 / np.tan(np.arctan(0.2) / 2)
    assert load(b, prism(b, centre_line(b, curve, 0.1)))[1][0, 0] == pytest.approx(tip, abs=1e-4)


@pytest.mark.parametrize(
    ("curve", "thickness", "area"),
    [
        (lambda b: ring(b, 1), 3.0, 6.25 * pi),
        (lambda b: composite(b, half_circle(b), polyline(b, (-1, -0.003), (-1, -1))), 0.2, 0.2 * (pi + 1)),
        (lambda b: polyline(b, (0, 0), (2, 0), (1, 0)), 0.1, 0.2),
        (lambda b: spline(b, (0, 0), (0, 0), (2, 0), (2, 0)), 0.1, 0.2),
    ],
    ids=["tight ring", "gap", "doubled back", "repeated control points"],
)
def test_a_centre_line_covers_all_that_its_width_passes_over(curve, thickness, area):
    b = Building()
    check(b, prism(b, centre_line(b, curve(b), thickness)), area, rel=2e-4)


def test_a_centre_line_tapers_to_another():
    b = Building()
    start, end = (centre_line(b, polyline(b, (0, 0), (it, 0), (it, it), (2 * it, it)), it / 10) for it in (1, 0.5))
    check(b, taper(b, start, end), 0.3 * 7 / 12, rel=1e-6)


@pytest.mark.parametrize("order", ["BC CD AB", "CD AB BC", "CD BC AB"])
def test_a_shuffled_open_curve_is_no_ring(order):
    b, corners = Building(), dict(zip("ABCD", [(0, 0), (2, 0), (2, 1), (0, 1)], strict=True))
    curve = composite(b, *(polyline(b, *map(corners.get, it)) for it in order.split()))
    check(b, prism(b, centre_line(b, curve, 0.1)), 0.5, rel=1e-6)


@pytest.mark.parametrize("use", ["prism", "taper"])
@pytest.mark.parametrize(("radius", "wall", "turn"), [(1, 2e-4, 0.3), (1, 4e-4, 0.1), (0.1, 1e-4, 0.3)])
def test_a_thin_tube_keeps_its_wall_and_its_bore(radius, wall, turn, use):
    b = Building()
    section = b.file.createIfcArbitraryProfileDefWithVoids(
        "AREA", None, ring(b, radius), [ring(b, radius - wall, turn)]
    )
    solid = taper(b, section, section) if use == "taper" else prism(b, section)
    mesh, _ = load_mesh(b, solid)
    vertices, triangles, _ = mesh.arrays()
    assert np.hypot(*vertices[triangles].mean(1).T[:2]) == pytest.approx(radius, abs=1e-3)
    # The Euler number of one unbroken ring.
    assert len(np.unique(vertices, axis=0)) - len(triangles) / 2 == 0


@pytest.mark.parametrize("end", [6.28318531, 6.2832])
@pytest.mark.parametrize("use", USES)
def test_a_turn_that_is_rounded_up_is_a_whole_circle(use, end):
    b = Building()
    trims = ([b.file.createIfcParameterValue(it)] for it in (0.0, end))
    check_solid(b, use, b.file.createIfcTrimmedCurve(half_circle(b).BasisCurve, *trims, True, "PARAMETER"), pi)


def test_a_derived_ellipse_keeps_its_tips():
    b = Building()
    ellipse = b.file.createIfcEllipse(b.file.createIfcAxis2Placement2D(b.point(0, 0)), 3.0, 0.5)
    mesh, _ = load_mesh(b, prism(b, scaled(b, outline(b, ellipse), 1.0, 1.0)))
    ways = np.array([np.cos(angles := np.linspace(0, 2 * pi, 999)), np.sin(angles)])
    assert (mesh.arrays().vertices[:, :2] @ ways).max(0) == pytest.approx(np.hypot(3 * ways[0], ways[1] / 2), abs=1e-3)


TOUCHING = {
    "spike": ([(-1, -1), (1, -1), (1, 1), (0, 1), (0, 1.5), (0, 1), (-1, 1)], 4),
    "keyhole": ([(0, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (0, -1), (0, 0), (-0.5, 0.5), (0.5, 0.5), (0, 0)], 3.75),
}
CROSSING = {
    "bow tie": ([(-1, -1), (1, -1), (-0.5, 0.5), (0.5, 0.5)], 1.25),
    "even bow tie": ([(-1, -1), (1, -1), (-1, 1), (1, 1)], 2),
    "twice around": ([(-1, -1), (1, -1), (1, 1), (-1, 1)] * 2, 4),
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("kind", TOUCHING | CROSSING)
def test_an_outline_holds_all_that_it_winds_around(kind, use):
    b, (corners, area) = Building(unit="millimetre"), (TOUCHING | CROSSING)[kind]
    check_solid(b, use, polyline(b, *corners, corners[0]), area)


@pytest.mark.parametrize("kind", TOUCHING | CROSSING)
def test_a_taper_between_two_outlines_may_touch_itself_but_not_cross(kind):
    b, (corners, area) = Building(), (TOUCHING | CROSSING)[kind]
    solid = taper(b, *(outline(b, polyline(b, *np.multiply(corners, it).tolist())) for it in (1, 0.5)))
    if kind in TOUCHING:
        assert load(b, solid)[0] == pytest.approx(area * 7 / 12)
    else:
        b.add("IfcColumn", "Column", b.shape(solid))
        [failure] = ifc.load(b.file).failures
        assert "loops cross" in failure.reason


@pytest.mark.parametrize(
    ("starts", "ends", "volume"),
    [
        ([(3, 1)], [(3.5, 1)], 15.25),
        ([(0.5, 1), (1, 1)], [(0.5, 1), (1.5, 1)], 13.25),
        ([(0.5, 0.25), (1.5, 2.5)], [(0.5, 2.5), (1.5, 0.25)], 12 + 2 / 9),
    ],
    ids=["the outline", "each other", "on the way"],
)
def test_the_holes_of_a_taper_may_cross(starts, ends, volume):
    b = Building()
    holes = ([rectangle(b, x, y, x + 2, y + 1) for x, y in of] for of in (starts, ends))
    pair = (b.file.createIfcArbitraryProfileDefWithVoids("AREA", None, rectangle(b, 0, 0, 4, 4), it) for it in holes)
    check(b, taper(b, *pair), volume, rel=1e-6)
