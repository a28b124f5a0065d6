"""Swept disks and swept profiles, whole and trimmed, against closed forms."""

from math import cos, hypot, pi, sin, sqrt

import ifcopenshell.api.unit
import numpy as np
import pytest
from numpy.testing import assert_allclose
from test_ifc_directrices import Bridge, circle, near, nothing_is_printed, rational, trimmed  # noqa: F401
from test_ifc_tapers import profile

from plumbray import ifc

RADIUS = 0.05
KINDS = "disk", "surface", "fixed"


class Bars(Bridge):
    def __init__(self, unit="millimetre", schema="IFC4", in_degrees=True):
        super().__init__(unit, schema)
        if in_degrees:
            [units] = self.file.by_type("IfcUnitAssignment")
            units.Units = *units.Units, ifcopenshell.api.unit.add_conversion_based_unit(self.file, "degree")

    def bar(self, kind, path, start=None, end=None, section=None, surface=None, reference=(0, 0, 1)):
        trims = [it if it is None else float(it) for it in (start, end)]
        if kind == "disk":
            return self.file.createIfcSweptDiskSolid(path, RADIUS / self.unit, None, *trims)
        if self.file.schema == "IFC4X3":
            trims = [it if it is None else self.file.createIfcParameterValue(it) for it in trims]
        shared = section or profile(self, "Circle", RADIUS), self.axes(), path, *trims
        if kind == "fixed":
            return self.file.createIfcFixedReferenceSweptAreaSolid(*shared, self.direction(*reference))
        return self.file.createIfcSurfaceCurveSweptAreaSolid(*shared, surface or self.file.createIfcPlane(self.axes()))

    def chain(self, *curves, same_sense=True):
        parts = [self.file.createIfcCompositeCurveSegment("CONTINUOUS", same_sense, it) for it in curves]
        return self.file.createIfcCompositeCurve(parts, False)

    def arc(self, start, end, sense=True):
        """Of radius 2, about the origin."""
        return trimmed(self, self.file.createIfcCircle(self.axes(), 2 / self.unit), float(start), float(end), sense)

    def has_length(self, length):
        return self.is_solid and self.volume == pytest.approx(length * pi * RADIUS**2, rel=0.012)

    def failure(self, item):
        self.add("IfcBeam", "Bar", self.shape(item))
        [failure] = ifc.load(self.file).failures
        assert not failure.partly_loaded
        return failure.reason


def line(b, at, direction, length):
    vector = b.file.createIfcVector(b.direction(*direction), 1.0)
    return trimmed(b, b.file.createIfcLine(b.point(*at), vector), 0.0, length / b.unit)


SHALLOW = [(2 * sin(it), 2 * cos(it), 0) for it in np.linspace(0, 1, 11)]
PATHS = {
    "straight": (lambda b: b.polyline((0, 0, 0), (5, 0, 0)), 5),
    "corners": (lambda b: b.polyline((0, 0, 0), (1, 0, 0), (1, 2, 0), (4, 2, 0)), 6),
    "nested": (lambda b: b.chain(b.polyline((0, 0, 0), (1, 0, 0), (1, 2, 0)), b.polyline((1, 2, 0), (4, 2, 0))), 6),
    "hook": (
        lambda b: b.chain(b.polyline((2, -1, 0), (2, 0, 0)), b.arc(0, 90), b.polyline((0, 2, 0), (-3, 2, 0))),
        4 + pi,
    ),
    "hook of lines": (
        lambda b: b.chain(line(b, (2, -1, 0), (0, 1, 0), 1), b.arc(0, 90), line(b, (0, 2, 0), (-1, 0, 0), 3)),
        4 + pi,
    ),
    "indexed hook": (
        lambda b: b.indexed([(2, -1, 0), (2, 0, 0), (1.2, 1.6, 0), (0, 2, 0), (-3, 2, 0)], (1, 2), (2, 3, 4), (4, 5)),
        4 + pi,
    ),
    "indexed corners": (lambda b: b.indexed([(0, 0, 0), (1, 0, 0), (1, 2, 0), (4, 2, 0)]), 6),
    "line and spline": (lambda b: b.indexed([(-1, 2, 0), *SHALLOW]), 3),
    "arc": (lambda b: b.arc(30, 120), pi),
    "arc over 0": (lambda b: b.arc(270, 0), pi),
    "long arc": (lambda b: b.arc(10, 100, False), 3 * pi),
    "circle": (lambda b: b.file.createIfcCircle(b.axes(), 0.5 / b.unit), pi),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("path", "ranges"),
    [
        ("straight", [(0, 1), (0, 5000), (0, 0), (0, -1), (1, 0), (1, 2)]),
        ("corners", [(0, 1), (0, 3), (0, 4), (1, 4), (0, 6000), (0, None)]),
        ("nested", [(0, 2), (0, 3)]),
        ("hook", [(0, 1), (0, 3), (0, 92), (0, 91.99), (0, 2 + pi / 2), (0, 7142)]),
        ("hook of lines", [(0, 3), (0, 92), (0, 4090), (0, 4001.57)]),
        ("indexed hook", [(0, 3), (0, 92), (0, 2 + pi / 2)]),
        ("line and spline", [(0, 2)]),
        ("arc", [(0, 90), (30, 120), (0, pi / 2), (0, 360)]),
        ("arc over 0", [(270, 0), (270, 360), (0, 360)]),
        ("long arc", [(10, 100), (0, 270)]),
        ("circle", [(0, 1), (0, 360), (0, 2 * pi), (-180, 180)]),
    ],
)
def test_each_way_to_write_the_whole_curve(kind, path, ranges):
    curve, length = PATHS[path]
    for trims in ranges:
        b = Bars()
        assert b.load(b.bar(kind, curve(b), *trims)).has_length(length), trims


def test_a_whole_length_that_is_less_than_the_number_of_segments():
    b = Bars("metre")
    assert b.load(b.bar("fixed", b.polyline((0, 0, 0), (1, 0, 0), (1, 1, 0), (1.5, 1, 0)), 0, 2.5)).has_length(2.5)


def test_revit_writes_the_rest_of_the_circle_for_some_arcs():
    b = Bars()
    assert b.load(b.bar("surface", b.arc(0, 270), 0, 90)).has_length(3 * pi)
    b = Bars()
    assert b.load(b.bar("disk", b.arc(0, 270), 0, 90)).has_length(pi)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("path", "trims", "length", "point"),
    [
        ("straight", (0.2, 0.6), 2, (1.1, 0)),
        ("straight", (None, 0.6), 3, (0.1, 0)),
        ("straight", (0.2, None), 4, (4.9, 0)),
        ("corners", (1, 2), 2, (1, 1)),
        ("corners", (0, 2), 3, (0.1, 0)),
        ("corners", (0.5, 2.5), 4, (2.4, 2)),
        ("indexed corners", (0, 2), 3, (0.1, 0)),
        ("hook", (1, 91.5), pi + 1.5, (-1.4, 2)),
        ("hook of lines", (0, 1045), 1 + pi / 2, (1.6, 1.2)),
        ("indexed hook", (0.5, 46), 0.5 + pi / 2, (1.6, 1.2)),
        ("arc", (0, 45), pi / 2, (1.6, 1.2)),
        ("circle", (0, 45), pi / 8, (0.4, 0.3)),
        ("circle", (270, 0), pi / 4, (0.3, -0.4)),
    ],
)
def test_a_part(kind, path, trims, length, point):
    b = Bars()
    assert b.load(b.bar(kind, PATHS[path][0](b), *trims)).has_length(length)
    assert b.hits((point[0] + 1e-4, point[1] + 1e-4, -1), (0, 0, 1)) == near([1 - RADIUS, 1 + RADIUS], 1e-3)


@pytest.mark.parametrize("cut", [None, ((0.5, 1, 1), (1.5, -0.5, -0.5))])
@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4", "IFC4X3"])
def test_a_part_of_a_mapped_pipe(schema, cut):
    b = Bars("foot", schema)
    pipe = b.bar("disk", b.chain(b.polyline((0, 0, 0), (5, 0, 0))), 0.2, 0.6)
    pipe.InnerRadius = 0.04 / b.unit
    target = b.file.createIfcCartesianTransformationOperator3D(LocalOrigin=b.point(0, 0, 0))
    b.load(b.file.createIfcMappedItem(b.source(pipe), target), cut)
    assert b.hits((0, 0.001, 0.045), (1, 0, 0)) == near([1, 1.5, 2, 3] if cut else [1, 3])
    assert b.hits((0, 0.001, 0.03), (1, 0, 0)) == [] and b.is_solid


def test_a_disk_along_a_line_and_an_alignment():
    b = Bars()
    assert b.load(b.bar("disk", line(b, (0, 0, 0), (0, 0, 1), 1).BasisCurve, -1000, 2000)).has_length(3)
    for trims, length in ((0, 1), 5), ((1000, 4000), 3):
        b = Bars(schema="IFC4X3")
        assert b.load(b.bar("disk", b.alignment(b.segment(5, radius=10)), *trims)).has_length(length)


@pytest.mark.parametrize("kind", ["disk", "fixed"])
def test_a_round_bar_keeps_its_section_at_any_corner(kind):
    b, points = Bars(), [(0, 0, -1), (0, 0, 0), (2, 0, 0), (2, 3, 4), (2, 3, 5), (0, 0, 5)]
    assert b.load(b.bar(kind, b.polyline(*points), 0.5, 5)).has_length(8.5 + sqrt(13))
    assert b.hits((2.01, -1, 0), (0, 1, 0)) and b.area == pytest.approx(0.1 * pi * (8.525 + sqrt(13)), rel=4e-3)


def test_a_thin_tube_stays_round():
    b = Bars()
    b.load(b.bar("fixed", PATHS["straight"][0](b), section=profile(b, "CircleHollow", 0.004, 0.0002)))
    assert b.volume == pytest.approx(5 * pi * (0.004**2 - 0.0038**2), rel=0.012)


def extruded(b, curve):
    section = b.file.createIfcArbitraryOpenProfileDef("CURVE", None, curve)
    return b.file.createIfcSurfaceOfLinearExtrusion(section, b.axes((0, 0, -1)), b.direction(0, 0, 1), 2 / b.unit)


# The radii and the heights of a section that reaches 0.1 along the normal and 0.2 along its Y, on an anticlockwise arc.
SURFACES = {
    "plane": (lambda b: None, (2, 2.2), (0, 0.1)),
    "cylinder": (lambda b: b.file.createIfcCylindricalSurface(b.axes(), 2 / b.unit), (2, 2.1), (-0.2, 0)),
    "extrusion": (lambda b: extruded(b, b.arc(0, 90)), (2, 2.1), (-0.2, 0)),
    "reversed extrusion": (lambda b: extruded(b, b.arc(90, 0, False)), (1.9, 2), (0, 0.2)),
}


@pytest.mark.parametrize("trims", [(), (20, 60)])
@pytest.mark.parametrize("name", SURFACES)
def test_a_profile_follows_the_normal_of_its_surface(name, trims):
    b, (surface, radii, heights) = Bars(), SURFACES[name]
    b.load(b.bar("surface", b.arc(0, 90), *trims, section=b.rectangle(0.1, 0.2, (0.05, 0.1)), surface=surface(b)))
    assert b.hits((0, 0, np.mean(heights)), (0.8, 0.6, 0)) == near(radii, 1e-3)
    assert b.bounds[:, 2] == near(heights)


@pytest.mark.parametrize("way", [1, -1])
@pytest.mark.parametrize("is_round", [True, False])
@pytest.mark.parametrize(("name", "turn", "straight"), [("hook", pi / 2, 4), ("long arc", -3 * pi / 2, 0)])
def test_a_moulding_along_the_foot_of_a_wall(name, turn, straight, is_round, way):
    b = Bars()
    wall = extruded(b, path := PATHS[name][0](b))
    wall.ExtrudedDirection = b.direction(0, 0, way)
    section = profile(b, "Circle", 0.04, at=(0.03, 0.02)) if is_round else b.polygon((0, 0), (0.09, 0), (0, 0.06))
    b.load(b.bar("surface", path, section=section, surface=wall))
    # Both have their centroid at (0.03, 0.02).
    area, (low, high) = (pi * 0.04**2, (-0.02, 0.06)) if is_round else (0.0027, (0, 0.06))
    assert b.volume == pytest.approx(area * (straight + 2 * abs(turn) + 0.03 * way * turn), rel=0.012) and b.is_solid
    assert b.bounds[:, 2] == near(sorted([-way * low, -way * high]), 5e-4)


@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_spline(kind):
    b = Bars()
    assert b.load(b.bar(kind, rational(b))).has_length(5 * pi)


def test_a_bent_bar_in_a_wall_is_cut_only_by_the_openings_that_it_meets():
    b = Bars()
    source, wall = b.source(b.bar("disk", PATHS["hook"][0](b))), b.add("IfcWall", "Wall")
    b.join(wall, *(b.add("IfcReinforcingBar", "Bar", b.shape(b.mapped(source)), at=(0, 0, z)) for z in range(3)))
    b.cut(wall, (1, 1, 0.4), (-2, 1.5, -0.2))
    b.project = ifc.load(b.file)
    assert not b.project.failures and len(b.project.meshes) == 2
    assert b.hits((-4, 2.001, 0.001), (1, 0, 0))[:3] == near([1, 2, 3], 1e-5)
    assert len(b.hits((-4, 2.001, 1.001), (1, 0, 0))) == 2


CLOCKWISE = {
    "arc": lambda b: b.arc(90, 0, False),
    "reversed": lambda b: b.chain(b.arc(0, 90), same_sense=False),
    "arc first": lambda b: b.chain(b.arc(90, 0, False), b.polyline((2, 0, 0), (2, -1, 0))),
    "line first": lambda b: b.chain(b.polyline((-1, 2, 0), (0, 2, 0)), b.arc(90, 0, False)),
}


@pytest.mark.parametrize("name", CLOCKWISE)
def test_a_profile_is_not_mirrored_on_a_clockwise_arc(name):
    b = Bars()
    b.load(b.bar("surface", CLOCKWISE[name](b), section=b.rectangle(0.1, 0.2, (0.05, 0.1))))
    assert b.hits((0, 0, 0.04), (0.8, 0.6, 0)) == near([1.8, 2], 1e-3)


@pytest.mark.parametrize("reference", [(0, 1, 0), (1, 1, 0), (-1, 1, 0)])
def test_a_reference_in_the_plane_of_a_corner(reference):
    b = Bars()
    path = b.polyline((0, 0, 0), (2, 0, 0), (2, 3, 0))
    b.load(b.bar("fixed", path, section=b.rectangle(0.1, 0.2, (0.05, 0)), reference=reference))
    assert b.volume == near(0.02 * 4.9)
    assert_allclose(b.bounds, [(0, 0, -0.1), (2, 3, 0.1)], atol=1e-6)


def test_a_reference_in_the_plane_of_an_arch():
    b = Bars()
    b.load(b.bar("fixed", b.arc(0, 180), section=b.rectangle(0.1, 0.2, (0.05, 0)), reference=(0, 1, 0)))
    for angle in 0.01, 1.5, 3.13:
        assert b.hits((0, 0, 0.01), (cos(angle), sin(angle), 0)) == near([2, 2.1], 1e-3)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("basis", "trims", "length"),
    [
        (PATHS["corners"][0], (0.5, 2.5), 4),
        (PATHS["corners"][0], ((2, 2, 0), (1, 1, 0), False), 2),
        (lambda b: b.polyline((0, 0, 0), (3, 0, 0), (3, 4, 0), (0, 0, 0)), (2.8, 0.5), 2.5),
        (PATHS["arc"][0], (15.0, 60.0), pi / 2),
        (rational, (0.0, 0.5), 2.5 * pi),
        (rational, ((0, 0, 0), (10 * sin(1), 10 - 10 * cos(1), 0)), 10),
    ],
)
def test_a_trimmed_curve_of_a_bounded_one(kind, basis, trims, length):
    b = Bars()
    assert b.load(b.bar(kind, trimmed(b, basis(b), *trims))).has_length(length)


def test_a_profile_is_square_to_an_offset_curve():
    b = Bars(schema="IFC4X3")
    basis = b.alignment(b.segment(8), gradient=[b.segment(8)])
    path = b.file.createIfcOffsetCurveByDistances(basis, [b.position(basis, *it).Location for it in [(0, 1), (8, 7)]])
    assert b.load(b.sweep(path, b.rectangle(1, 1))).volume == near(hypot(8, 6), 1e-4)


def test_what_cannot_be_swept_is_told():
    def open_profile(b, kind, *more):
        return b.file.create_entity(kind, "AREA", None, b.polyline((0, 0), (0.1, 0), (0.1, 0.1)), *more)

    corners, straight = PATHS["corners"][0], PATHS["straight"][0]
    for reason, item in [
        ("do not fit", lambda b: b.bar("disk", straight(b), 1000, 3000)),
        ("do not fit", lambda b: b.bar("surface", corners(b), 2.5, 0.5)),
        ("do not fit", lambda b: b.bar("disk", circle(b), 0, 500)),
        ("fillets", lambda b: b.file.createIfcSweptDiskSolidPolygonal(corners(b), 50.0, None, 0.5, 2.5, 200.0)),
        (
            "IfcSphericalSurface",
            lambda b: b.bar(
                "surface", b.arc(0, 90), 10, 20, b.rectangle(1, 1), b.file.createIfcSphericalSurface(b.axes(), 2000.0)
            ),
        ),
        ("no area", lambda b: b.bar("fixed", straight(b), section=open_profile(b, "IfcArbitraryOpenProfileDef"))),
        ("malformed", lambda b: b.bar("fixed", straight(b), section=open_profile(b, "IfcCenterLineProfileDef", 0.0))),
    ]:
        b = Bars()
        assert reason in b.failure(item(b))
