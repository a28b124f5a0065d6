"""Sectioned solids and surfaces, and sweeps with a fixed reference, against closed forms."""

from math import atan, cos, hypot, pi, sin, sqrt, tan

import numpy as np
import pytest
from ifc_files import UNITS, Building
from numpy.testing import assert_allclose
from test_ifc_tapers import AREAS, profile, scaled

import plumbray
from plumbray import ifc


class Bridge(Building):
    def __init__(self, unit="millimetre", schema="IFC4X3"):
        super().__init__(schema, unit)

    def length(self, metres):
        return self.file.createIfcLengthMeasure(metres / self.unit)

    def direction(self, *ratios):
        return self.file.createIfcDirection([*map(float, ratios)])

    def polyline(self, *points):
        return self.file.createIfcPolyline([self.point(*it) for it in points])

    def indexed(self, points, *segments):
        kinds = {2: self.file.createIfcLineIndex, 3: self.file.createIfcArcIndex}
        points = self.file.create_entity(
            f"IfcCartesianPointList{len(points[0])}D", np.divide(points, self.unit).tolist()
        )
        return self.file.createIfcIndexedPolyCurve(points, [kinds[len(it)](it) for it in segments] or None)

    def polygon(self, *points):
        return self.file.createIfcArbitraryClosedProfileDef("AREA", None, self.polyline(*points, points[0]))

    def rectangle(self, x, y, at=(0, 0)):
        return profile(self, "Rectangle", x, y, at=at)

    def segment(self, length, at=(0, 0), heading=(1, 0), radius=None):
        origin = self.file.createIfcAxis2Placement2D(self.point(0, 0))
        line = self.file.createIfcLine(self.point(0, 0), self.file.createIfcVector(self.direction(1, 0), 1.0))
        parent = self.file.createIfcCircle(origin, radius / self.unit) if radius else line
        start = self.file.createIfcAxis2Placement2D(self.point(*at), self.direction(*heading))
        return self.file.createIfcCurveSegment("CONTINUOUS", start, self.length(0), self.length(length), parent)

    def alignment(self, *segments, gradient=None):
        plan = self.file.createIfcCompositeCurve(segments, False)
        return self.file.createIfcGradientCurve(gradient, False, plan) if gradient else plan

    def position(self, path, distance, left=0, up=0, axis=None, forward=None):
        offsets = left / self.unit, up / self.unit, None
        point = self.file.createIfcPointByDistanceExpression(self.length(distance), *offsets, path)
        return self.file.createIfcAxis2PlacementLinear(point, *(it and self.direction(*it) for it in (axis, forward)))

    def sectioned(self, path, *sections, kind="IfcSectionedSolidHorizontal", **placing):
        """Each section is a distance and a profile."""
        positions = [self.position(path, it, **placing) for it, _ in sections]
        return self.file.create_entity(
            kind, Directrix=path, CrossSections=[it for _, it in sections], CrossSectionPositions=positions
        )

    def girder(self, path, length, section=None, **placing):
        section = section or self.rectangle(1, 1)
        return self.sectioned(path, (0, section), (length, section), **placing)

    def sweep(self, path, section, start=None, end=None, kind="IfcFixedReferenceSweptAreaSolid"):
        return self.file.create_entity(kind, section, None, path, start, end, self.direction(0, 0, 1))

    def cross_profile(self, left, widths, slopes, tags=None, horizontal=True):
        widths, slopes = [it / self.unit for it in widths], [*map(float, slopes)]
        return self.file.createIfcOpenCrossProfileDef(
            "CURVE", None, horizontal, widths, slopes, tags, self.point(left, 0)
        )

    def load(self, item, cut=None):
        beam = self.add("IfcBeam", "Girder", self.shape(item))
        if cut:
            self.cut(beam, *cut)
        self.project = ifc.load(self.file)
        assert not self.project.failures
        self.bounds = self.project.scene.bounds(beam.id())
        [mesh] = self.project.meshes
        vertices, triangles, _ = mesh.arrays()
        a, b, c = (vertices[triangles] - vertices[0]).swapaxes(0, 1)
        self.volume = (a * np.cross(b, c)).sum() / 6
        self.area = np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
        self.is_solid = mesh.info()["sheet_count"] == 0
        return self

    def hits(self, origin, direction):
        return self.project.scene.raycast_all(plumbray.rays([origin], direction))[0]["t"].tolist()


@pytest.fixture(autouse=True)
def nothing_is_printed(capfd):
    yield
    assert capfd.readouterr() == ("", "")


def near(value, tolerance=1e-6):
    return pytest.approx(value, abs=tolerance)


STRAIGHTS = {
    "polyline": lambda b: b.polyline((0, 0, 0), (5, 0, 0)),
    "indexed": lambda b: b.indexed([(0, 0, 0), (2, 0, 0), (9, 0, 0)]),
    "alignment": lambda b: b.alignment(b.segment(2), b.segment(3, (2, 0)), b.segment(0, (5, 0))),
    "gradient": lambda b: b.alignment(b.segment(5), gradient=[b.segment(5)]),
}


@pytest.mark.parametrize("unit", UNITS)
@pytest.mark.parametrize("kind", STRAIGHTS)
def test_a_girder_has_no_face_across_it(kind, unit):
    b = Bridge(unit)
    b.load(b.girder(STRAIGHTS[kind](b), 5, b.rectangle(1, 2, (0.5, 1))))
    assert b.hits((-1, 0.3, 0.4), (1, 0, 0)) == near([1, 6])
    assert (b.volume, b.area) == near((10, 34)) and b.is_solid
    assert_allclose(b.bounds, [(0, 0, 0), (5, 1, 2)], atol=1e-6)


def trimmed(b, basis, start, end, sense=True):
    trims = ([b.point(*it) if isinstance(it, tuple) else b.file.createIfcParameterValue(it)] for it in (start, end))
    return b.file.createIfcTrimmedCurve(basis, *trims, sense, "UNSPECIFIED")


def circle(b):
    return b.file.createIfcCircle(b.axes((0, 10, 0)), 10 / b.unit)


def backwards(b, curve):
    return b.file.createIfcCompositeCurve([b.file.createIfcCompositeCurveSegment("CONTINUOUS", False, curve)], False)


def rational(b):
    points = [b.point(*it, 0) for it in [(0, 0), (10, 0), (10, 10)]]
    return b.file.createIfcRationalBSplineCurveWithKnots(
        2, points, "UNSPECIFIED", False, False, (3, 3), (0.0, 1.0), "UNSPECIFIED", (1.0, sqrt(0.5), 1.0)
    )


# Each is a quarter circle of radius 10, from the origin along X, turning left.
BENDS = {
    "alignment": lambda b: b.alignment(b.segment(5 * pi, radius=10)),
    "indexed": lambda b: b.indexed([(0, 0, 0), (6, 2, 0), (10, 10, 0)], (1, 2, 3)),
    "trimmed by angles": lambda b: trimmed(b, circle(b), 1.5 * pi, 0.0),
    "reversed twice": lambda b: backwards(b, trimmed(b, circle(b), (10, 10, 0), (0, 0, 0), False)),
    "spline": rational,
}


@pytest.mark.parametrize("is_sectioned", [True, False])
@pytest.mark.parametrize("kind", BENDS)
def test_a_bend(kind, is_sectioned):
    b = Bridge()
    path = BENDS[kind](b)
    # A section's X points left. A sweep's follows its reference upwards, so its Y points right.
    upright, turned = b.rectangle(2, 1, (1, 0.5)), b.rectangle(1, 2, (0.5, -1))
    b.load(b.girder(path, 5 * pi, upright) if is_sectioned else b.sweep(path, turned))
    assert b.volume == pytest.approx(9 * pi, rel=3e-4) and b.is_solid
    for angle in np.linspace(0.01, 1.56, 23):
        assert b.hits((0, 10, 0.4), (sin(angle), -cos(angle), 0)) == near([8, 10], 1e-3)
    assert_allclose(b.bounds, [(0, 0, 0), (10, 10, 1)], atol=1e-4)


def test_sections_change_at_their_own_stations():
    b = Bridge()
    heights = {1: 1, 2.3: 2, 2.4: 1, 4: 1.5}
    b.load(b.sectioned(STRAIGHTS["alignment"](b), *((x, b.rectangle(1, it, (0, it / 2))) for x, it in heights.items())))
    assert b.volume == near(1.3 * 1.5 + 0.1 * 1.5 + 1.6 * 1.25)
    for x in 1.1, 2.29, 2.35, 3:
        assert b.hits((x, 0.1, -1), (0, 0, 1)) == near([1, 1 + np.interp(x, [*heights], [*heights.values()])])


def test_two_sections_at_one_station_make_a_step():
    b = Bridge()
    small, large = b.rectangle(1, 1), b.rectangle(2, 2)
    b.load(b.sectioned(STRAIGHTS["alignment"](b), (0, small), (2, small), (2, large), (5, large)))
    assert b.hits((-1, 0.1, 0.2), (1, 0, 0)) == near([1, 6])
    assert b.hits((-1, 0.7, 0.2), (1, 0, 0)) == near([3, 6], 1e-3)
    assert b.volume == near(14, 1e-3)


def test_a_point_of_a_section_may_split_in_two():
    b = Bridge()
    triangle, square = b.polygon((0, 0), (1, 0), (0, 1), (0, 1)), b.polygon((0, 0), (1, 0), (1, 1), (0, 1))
    b.load(b.sectioned(STRAIGHTS["polyline"](b), (0, triangle), (4, square)))
    assert b.volume == near(3, 5e-3) and b.is_solid


def test_polygons_with_voids_may_run_either_way():
    b = Bridge("foot")

    def hollow(size, way):
        square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])[::way]
        outer, inner = b.indexed(square * size), b.indexed(square / 2, (1, 2), (2, 3), (3, 4), (4, 1))
        return b.file.createIfcArbitraryProfileDefWithVoids("AREA", None, outer, [inner])

    b.load(b.sectioned(STRAIGHTS["polyline"](b), (0, hollow(1, 1)), (3, hollow(2, -1))))
    assert b.volume == near(28 - 3)
    assert b.hits((1.5, 0.1, -2), (0, 0, 1)) == near([0.5, 1.5, 2.5, 3.5])


@pytest.mark.parametrize("cut", [None, ((9, 20, 20), (3, -10, -10))])
@pytest.mark.parametrize("kind", AREAS)
def test_curved_hollow_and_composite_sections_that_shrink(kind, cut):
    b, (section, area) = Bridge(), AREAS[kind]
    section = section(b)
    b.load(b.sectioned(STRAIGHTS["gradient"](b), (0, section), (2, section), (4, scaled(b, section, 0.5, 0.5))), cut)
    length, end = (1, 0.75) if cut else (2, 0.5)
    assert b.volume == pytest.approx(area * (2 + length * (1 + end + end**2) / 3), rel=2e-3) and b.is_solid


def test_an_opening_in_a_curved_box_girder():
    b = Bridge()
    b.load(
        b.girder(BENDS["alignment"](b), 5 * pi, profile(b, "RectangleHollow", 2, 1, 0.1)),
        ((1, 1, 1), (5.5, 1.5, 0)),
    )
    assert b.hits((6.1, 2.05, -1), (0, 0, 1)) == near([0.5, 0.6])
    assert b.hits((8, 4.05, -1), (0, 0, 1)) == near([0.5, 0.6, 1.4, 1.5])
    assert b.volume == near(0.56 * 5 * pi - 0.1, 3e-3)


@pytest.mark.parametrize("cut", [None, ((1, 9, 9), (2, -4, -4))])
def test_a_mapped_girder(cut):
    b = Bridge("foot")
    source = b.source(b.girder(STRAIGHTS["polyline"](b), 5))
    b.load(b.mapped(source, (11, 0, 0), scale=(2, 1, 3), mirror=True), cut)
    assert b.hits((0, 0.1, 1.2), (1, 0, 0)) == near([1, 2, 3, 11] if cut else [1, 11])


def test_a_girder_as_an_operand_and_as_an_opening():
    b = Bridge()
    path = STRAIGHTS["polyline"](b)
    notched = b.file.createIfcBooleanResult("DIFFERENCE", b.girder(path, 5, b.rectangle(2, 2)), b.box(1, 1, 1))
    assert b.load(notched, (None, (4, 0, 0), b.shape(b.girder(path, 5)))).volume == near(18)


def test_offsets_and_skew_ends():
    b = Bridge()
    path = b.polyline((0, 0, 0), (0, 5, 0))
    solid = b.girder(path, 5)
    solid.CrossSectionPositions = b.position(path, 0, 1, 2, (0, 0, 1), (1, 1, 0)), b.position(path, 5, 1, 2)
    b.load(solid)
    assert b.hits((-1.2, -1, 2.1), (0, 1, 0)) == near([1.2, 6])
    assert_allclose(b.bounds, [(-1.5, -sqrt(0.125), 1.5), (-0.5, 5, 2.5)], atol=1e-6)


@pytest.mark.parametrize(("axis", "depth"), [(None, 1.25), ((0, 0, 1), 1)])
def test_a_section_is_square_to_the_gradient_unless_it_has_an_axis(axis, depth):
    b = Bridge()
    b.load(b.girder(b.alignment(b.segment(8), gradient=[b.segment(10, (0, 1), (4, 3))]), 8, axis=axis))
    assert b.hits((4, 0.1, 0), (0, 0, 1)) == near([4 - depth / 2, 4 + depth / 2])
    assert b.volume == near(8 * depth)


@pytest.mark.parametrize("way", [1, -1])
def test_a_sag_and_a_crest(way):
    b = Bridge()
    arc = b.segment(100 * way, (0, 5), (cos(0.1), sin(0.1)), 1000)
    b.load(b.girder(b.alignment(b.segment(200), gradient=[arc]), 98))
    x, z = -1000 * way * sin(0.1), 5 + 1000 * way * cos(0.1)
    for at in 1, 40, 97:
        heights = sorted(z - way * sqrt(it**2 - (at - x) ** 2) for it in (999.5, 1000.5))
        assert b.hits((at, 0.1, 0), (0, 0, 1)) == near(heights, 1e-3)


def test_a_clothoid_far_from_the_origin():
    b, far = Bridge("metre"), np.array([6e5, 5e6])
    spiral = b.segment(100, far)
    spiral.ParentCurve = b.file.createIfcClothoid(b.file.createIfcAxis2Placement2D(b.point(0, 0)), 100.0)
    b.load(b.girder(b.alignment(spiral), 100, b.rectangle(2, 1)))
    assert b.volume == pytest.approx(200, rel=1e-4)
    for length in 10, 55, 99:
        turn = length**2 / 2e4
        point = far + length * np.array([1 - turn**2 / 10 + turn**4 / 216, turn / 3 - turn**3 / 42 + turn**5 / 1320])
        assert b.hits((*point, 0.1), (-sin(turn), cos(turn), 0)) == near([1], 1e-3)


@pytest.mark.parametrize("is_alignment", [True, False])
def test_a_corner_is_mitred(is_alignment):
    b, section = Bridge(), (2, 1)
    path = b.alignment(b.segment(4), b.segment(5, (4, 0), (0, 1)))
    path = path if is_alignment else b.polyline((0, 0, 0), (4, 0, 0), (4, 0, 0), (4, 5, 0))
    b.load(b.sectioned(path, *((it, b.rectangle(*section)) for it in (0, 3.7, 4, 9))))
    assert (b.volume, b.area) == near((18, 58))
    assert b.hits((-1, 0.9, 0.1), (1, 0, 0)) == near([1, 6])


def test_a_ramp_that_turns_keeps_its_legs_upright():
    b = Bridge()
    b.load(b.girder(b.polyline((0, 0, 0), (8, 0, 6), (8, 10, 6)), 20))
    assert b.hits((4, 0.4, 0), (0, 0, 1)) == near([2.375, 3.625])
    assert b.hits((8.4, 5, 0), (0, 0, 1)) == near([5.5, 6.5])


@pytest.mark.parametrize("is_round", [True, False])
def test_a_closed_directrix_leaves_no_ends(is_round):
    b = Bridge(schema="IFC4")
    path = circle(b) if is_round else b.polyline((0, 0, 0), (5, 0, 0), (5, 5, 0), (0, 5, 0), (0, 0, 0))
    length = 20 * pi if is_round else 20
    b.load(b.sweep(path, b.rectangle(1, 1)))
    assert (b.volume, b.area) == pytest.approx((length, 4 * length), rel=3e-4)


@pytest.mark.parametrize("kind", STRAIGHTS)
def test_a_sweep_is_trimmed_and_placed(kind):
    b = Bridge()
    solid = b.sweep(STRAIGHTS[kind](b), b.rectangle(1, 2, (0.5, 1)), b.length(1), b.length(4))
    solid.Position = b.axes((0, 0, 7))
    assert b.load(solid).hits((0, -0.3, 7.4), (1, 0, 0)) == near([1, 4])
    assert_allclose(b.bounds, [(1, -2, 7), (4, 0, 8)], atol=1e-6)


def test_a_sweep_along_an_endless_curve():
    b = Bridge(schema="IFC4")
    b.load(b.sweep(circle(b), b.rectangle(1, 1), 1.5 * pi, 0.5 * pi))
    assert_allclose(b.bounds, [(0, -0.5, -0.5), (10.5, 20.5, 0.5)], atol=1e-3)
    b = Bridge()
    line = b.file.createIfcLine(b.point(0, 0, 0), b.file.createIfcVector(b.direction(1, 0, 0), 1 / b.unit))
    b.load(b.sweep(line, b.rectangle(1, 1), *map(b.file.createIfcParameterValue, (-1.0, 2.0))))
    assert b.hits((-2, 0.1, 0.2), (1, 0, 0)) == near([1, 4])


def test_angles_are_radians_if_a_file_has_no_unit_for_them():
    b = Bridge()
    b.load(b.file.createIfcSweptDiskSolid(BENDS["trimmed by angles"](b), 0.1 / b.unit))
    assert_allclose(b.bounds, [(0, -0.1, -0.1), (10.1, 10, 0.1)], atol=2e-3)


def test_a_sweep_is_trimmed_by_parameters():
    b = Bridge(schema="IFC4")
    line = b.file.createIfcLine(b.point(-8, 0, 0), b.file.createIfcVector(b.direction(3, 0, 0), 2 / b.unit))
    parts = trimmed(b, line, 1.0, (0, 0, 0)), BENDS["trimmed by angles"](b)
    parts = [b.file.createIfcCompositeCurveSegment("CONTINUOUS", True, it) for it in parts]
    b.load(b.sweep(b.file.createIfcCompositeCurve(parts, False), b.rectangle(1, 1), 1.0, 3.5))
    assert b.volume == near(4 + 5, 2e-3)
    assert b.bounds[0, 0] == near(-4)


@pytest.mark.parametrize(
    "kind",
    ["IfcSectionedSolidHorizontal", "IfcDirectrixDerivedReferenceSweptAreaSolid", "IfcFixedReferenceSweptAreaSolid"],
)
def test_all_but_a_fixed_reference_follow_the_cant(kind):
    b, cant = Bridge("metre"), 0.1
    segments = [b.segment(10), b.segment(10), b.segment(0)]
    for segment, x, angle in zip(segments, (0, 10, 20), (0, cant, cant), strict=True):
        axes = b.direction(0, -sin(angle), cos(angle)), b.direction(1, 0, 0)
        segment.Placement = b.file.createIfcAxis2Placement3D(b.point(x, 0, 0), *axes)
    path = b.file.createIfcSegmentedReferenceCurve(
        segments, False, b.alignment(b.segment(20), gradient=[b.segment(20)])
    )
    b.load(b.girder(path, 20, b.rectangle(4, 1)) if "Sect" in kind else b.sweep(path, b.rectangle(1, 4), kind=kind))
    angle = 0 if "Fixed" in kind else cant
    assert b.hits((15, 1, -2), (0, 0, 1)) == near([2 + tan(angle) + it / cos(angle) for it in (-0.5, 0.5)], 1e-3)


@pytest.mark.parametrize("cut", [None, ((1, 1, 2), (1, 1, -1))])
@pytest.mark.parametrize("horizontal", [True, False])
def test_a_crowned_road(horizontal, cut):
    b, slope = Bridge(), atan(0.1)
    section = b.cross_profile(3, [3 if horizontal else hypot(3, 0.3)] * 2, [pi - slope, pi + slope], None, horizontal)
    b.load(b.girder(STRAIGHTS["alignment"](b), 5, section, kind="IfcSectionedSurface"), cut)
    assert b.area == near((30 - bool(cut)) * hypot(1, 0.1))
    assert b.hits((1.5, -1, -1), (0, 0, 1)) == near([1.2])
    assert b.hits((1.5, 1.5, -1), (0, 0, 1)) == near([] if cut else [1.15])


def test_breaklines_branch_by_their_tags():
    b = Bridge()
    narrow = b.cross_profile(0, [2, 1], [0, atan(1)], ["a", "b", "c"])
    wide = b.cross_profile(0, [1, 3, 1], [0, 0, atan(1)], ["a", "new", "b", "c"])
    b.load(b.sectioned(STRAIGHTS["polyline"](b), (0, narrow), (2, wide), (4, narrow), kind="IfcSectionedSurface"))
    assert b.area == near(12 + 4 * sqrt(3))
    for x in 1, 3:
        assert b.hits((x, 2.9, -1), (0, 0, 1)) + b.hits((x, 3.5, -1), (0, 0, 1)) == near([1, 1.5])


def test_a_surface_in_a_geometric_set():
    b = Bridge()
    path = STRAIGHTS["polyline"](b)
    surface = b.girder(path, 5, b.cross_profile(0, [2], [0]), kind="IfcSectionedSurface")
    assert b.load(b.file.createIfcGeometricSet([surface, path]), ((1, 1, 2), (1, 0.5, -1))).area == near(9)


def test_a_surface_of_arbitrary_profiles():
    b = Bridge()
    arch = b.indexed([(-1, 0), (0, 1), (1, 0), (2, 0)], (1, 2, 3), (3, 4))
    section = b.file.createIfcArbitraryOpenProfileDef("CURVE", None, arch)
    b.load(b.girder(STRAIGHTS["gradient"](b), 5, section, kind="IfcSectionedSurface"))
    assert b.area == pytest.approx(5 * (pi + 1), rel=1e-3)
    assert b.hits((1, 0.6, 0), (0, 0, 1)) == near([0.8], 1e-3)


def test_what_cannot_be_made_is_told():
    b = Bridge()
    path, square, triangle = STRAIGHTS["polyline"](b), b.rectangle(1, 1), b.polygon((0, 0), (1, 0), (0, 1))
    tags = [(x, b.cross_profile(0, [1, 1], [0, 0], [*it])) for x, it in enumerate(["abc", "acb"])]
    dot = b.polyline((0, 0, 0), (0, 0, 0))
    items = [
        ("do not match", b.sectioned(path, (0, square), (5, triangle))),
        ("do not match", b.sectioned(path, *tags, kind="IfcSectionedSurface")),
        ("malformed", b.girder(path, 0)),
        ("malformed", b.girder(dot, 1, tags[0][1], kind="IfcSectionedSurface")),
        ("malformed", b.sweep(path, square, b.length(6), b.length(7))),
        ("beyond the end", b.girder(path, 6)),
        ("does not face", b.girder(path, 5, forward=(0, 1, 0))),
        ("turns back", b.girder(b.polyline((0, 0, 0), (3, 0, 0), (0, 0, 0)), 5)),
        ("gap", b.girder(b.alignment(b.segment(2), b.segment(3, (2, 1))), 5)),
        ("lies along", b.sweep(b.polyline((0, 0, 0), (0, 0, 1)), square)),
    ]
    for at, (_, item) in enumerate(items):
        b.add("IfcBeam", str(at), b.shape(item))
    failures = ifc.load(b.file).failures
    assert len(failures) == len(items)
    for it in failures:
        assert items[int(it.product.name)][0] in it.reason and not it.partly_loaded


def test_a_point_repeated_by_rounding_is_no_corner():
    b = Bridge()
    large, small = b.polygon((0, 0), (2, 0), (2, 1e-9), (2, 2), (0, 2)), b.polygon((0, 0), (1, 0), (1, 1), (0, 1))
    assert b.load(b.sectioned(STRAIGHTS["polyline"](b), (0, large), (3, small))).volume == near(7)
