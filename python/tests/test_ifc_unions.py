"""Sweeps that pass through themselves, and booleans of sweeps, against the distance to the directrix."""

from math import pi

import numpy as np
import pytest
import shapely
from manifold3d import Manifold
from test_ifc_directrices import near, nothing_is_printed, trimmed  # noqa: F401
from test_ifc_mitres import has_only_outer_faces
from test_ifc_sweeps import KINDS, RADIUS, Bars
from test_ifc_tapers import profile

import plumbray
from plumbray.ifc._unions import united

# No side stays on an axis.
TURN = np.linalg.qr([[1, 2, 3], [-4, 5, 6], [7, 8, -9]])[0]
SLACK = 0.0015
"""The most that facets, and the chords of `rounded`, lie from the true surface."""


def stirrup(hook, rise=0.0):
    """It starts and ends at the corner at the origin."""
    first, last = {90: ((0, 0.6), (0.6, 0)), 135: ((0.5, 0.5), (0.6, 0.6))}[hook]
    return [(*first, 0), (0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (0, 0, rise), (*last, rise)]


def spiral(pitch):
    return [(np.cos(it) / 2, np.sin(it) / 2, pitch * it / (2 * pi)) for it in np.arange(40) * pi / 8]


# The corners of each, and the radius of its bends
BARS = {
    "90 degree hooks": (stirrup(90), 0.2),
    "135 degree hooks": (stirrup(135), 0.2),
    "135 degree hooks, half a bar apart": (stirrup(135, RADIUS), 0.2),
    "135 degree hooks that touch": (stirrup(135, 2 * RADIUS), 0.2),
    "180 degree hooks": (
        [(0.7, 0.4, 0), (0, 0.4, 0), *stirrup(90)[1:-1], (0.4, 0, 0), (0.4, 0.7, 0)],
        0.19,
    ),
    "a lap": ([(0.5, 0, 0), *stirrup(90)[2:-1], (1.5, 0, 0)], 0.2),
    "a figure of eight": ([(0, 0, 0), (2, 2, 0), (2, 0, 0), (0, 2, 0), (0, 0, 0)], 0.2),
    "a narrow U": ([(0, 0, 0), (1, 0, 0), (1, 0.06, 0), (0, 0.06, 0)], 0.025),
    "tight bends in space": ([(0, 0, 0), (1, 0, 0), (1.03, 0.03, 0), (1.03, 0.5, 0.8)], 0.02),
    "a spiral that touches": (spiral(2 * RADIUS), 0.3),
    "a spiral that overlaps": (spiral(RADIUS), 0.3),
}


def rounded(corners, radius):
    """Points along the centre line."""
    is_ring = (corners[0] == corners[-1]).all()
    corners, points = np.vstack([corners[-2:-1], corners]) if is_ring else corners, []
    for a, corner, b in zip(corners, corners[1:], corners[2:], strict=False):
        u, v = ((it - corner) / np.linalg.norm(it - corner) for it in (a, b))
        half = np.arccos(u @ v) / 2
        centre = corner + (u + v) * radius / np.sin(2 * half)
        ways = np.linspace(*(corner + it * radius / np.tan(half) - centre for it in (u, v)), 40)
        points += [*centre + radius * ways / np.linalg.norm(ways, axis=1, keepdims=True)]
    return np.array([*points, points[0]] if is_ring else [corners[0], *points, corners[-1]])


def distances(line, points):
    ways, offsets = np.diff(line, axis=0), points[:, None] - line[:-1]
    shares = ((offsets * ways).sum(2) / (ways * ways).sum(1)).clip(0, 1)
    return np.linalg.norm(offsets - shares[..., None] * ways, axis=2).min(1)


def round_bar(b, name, bore=None):
    corners, radius = BARS[name]
    corners = (np.array(corners) @ TURN + 7).round(6)
    radii = [it and it / b.unit for it in (RADIUS, bore)]
    bar = b.file.createIfcSweptDiskSolidPolygonal(b.polyline(*corners.tolist()), *radii, FilletRadius=radius / b.unit)
    return bar, rounded(corners, radius)


def assert_bounded(scene, line, depth):
    """`depth` is positive within the material. Flat ends are left out."""
    random = np.random.default_rng(1)
    at = random.integers(len(line) - 1, size=300)
    points = line[at] + random.random((300, 1)) * (line[at + 1] - line[at]) + random.normal(0, RADIUS / 2, (300, 3))
    hits = scene.raycast_all(plumbray.rays(points, random.normal(size=(300, 3)))).items["point"]
    points, hits = (it[np.linalg.norm(it[:, None] - line[[0, -1]], axis=2).min(1) > 0.06] for it in (points, hits))
    assert len(hits) > 100 and abs(depth(hits)).max() < SLACK
    depths = depth(points)
    assert (scene.contains(points) == (depths > 0))[abs(depths) > SLACK].all()


@pytest.mark.parametrize("bore", [None, 0.03])
@pytest.mark.parametrize("name", BARS)
def test_rays_hit_only_the_surface_of_a_bar(name, bore):
    b = Bars()
    bar, line = round_bar(b, name, bore)

    def depth(points):
        return np.minimum(RADIUS - (away := distances(line, points)), away - bore if bore else np.inf)

    assert b.load(bar).is_solid
    assert_bounded(b.project.scene, line, depth)


@pytest.mark.parametrize("how", ["opening", "DIFFERENCE", "INTERSECTION", "UNION", "half space", "second operand"])
def test_booleans_of_a_stirrup(how):
    b, low = Bars(), (6.9, 6, 6)
    (bar, line), box = round_bar(b, "135 degree hooks"), b.box(3, 3, 3)
    box.Position = b.axes(low)
    if how == "opening":
        b.load(bar, ((3, 3, 3), low))
    elif how == "half space":
        plane = b.file.createIfcPlane(b.file.createIfcAxis2Placement3D(b.point(*low), b.direction(1, 0, 0)))
        b.load(b.file.createIfcBooleanClippingResult("DIFFERENCE", bar, b.file.createIfcHalfSpaceSolid(plane, True)))
    else:
        operation = ("DIFFERENCE", box, bar) if how == "second operand" else (how, bar, box)
        b.load(b.file.createIfcCsgSolid(b.file.createIfcBooleanResult(*operation)))

    def depth(points):
        in_bar, in_box = RADIUS - distances(line, points), 1.5 - abs(points - low - 1.5).max(1)
        return {
            "INTERSECTION": np.minimum(in_bar, in_box),
            "UNION": np.maximum(in_bar, in_box),
            "half space": np.minimum(in_bar, points[:, 0] - low[0]),
            "second operand": np.minimum(-in_bar, in_box),
        }.get(how, np.minimum(in_bar, -in_box))

    assert_bounded(b.project.scene, line, depth)


def test_a_boolean_that_leaves_nothing_is_told():
    b = Bars()
    bar = b.bar("disk", b.polyline((1, 1, 1), (2, 1, 1)))
    assert "leaves nothing" in b.failure(b.file.createIfcBooleanResult("DIFFERENCE", bar, b.box(3, 3, 3)))


@pytest.mark.parametrize("cut", [None, ((1, 1, 1), (0.5, 0, 0))])
@pytest.mark.parametrize("tools", ["b", "h", "bh", "hb"])
@pytest.mark.parametrize("how", ["first", "second", "DIFFERENCE"])
def test_an_empty_operand_is_no_fault(how, tools, cut):
    b = Bars()
    empty, boolean = b.bar("disk", b.polyline((1, 1, 1), (2, 1, 1))), b.file.createIfcBooleanResult
    below = b.file.createIfcHalfSpaceSolid(b.file.createIfcPlane(b.axes((0, 0, 2))), True)
    for it in tools:
        empty = boolean("DIFFERENCE", empty, b.box(3, 3, 3) if it == "b" else below)
    operands = empty, b.box(1, 1, 1)
    b.load(boolean(how if how == "DIFFERENCE" else "UNION", *operands[:: 1 if how == "first" else -1]), cut)
    assert b.volume == near(0.5 if cut else 1)


@pytest.mark.parametrize("is_mapped", [False, True])
def test_a_tree_that_stays_empty_is_told(is_mapped):
    b = Bars()
    empty = b.file.createIfcBooleanResult("DIFFERENCE", b.bar("disk", b.polyline((1, 1, 1), (2, 1, 1))), b.box(3, 3, 3))
    tree = b.file.createIfcCsgSolid(b.file.createIfcBooleanResult("INTERSECTION", b.box(1, 1, 1), empty))
    assert "leaves nothing" in b.failure(b.mapped(b.source(tree)) if is_mapped else tree)


@pytest.mark.parametrize("kind", KINDS[1:])
def test_a_u_turn_narrower_than_an_open_section(kind):
    b, wall = Bars(), 0.01
    section = profile(b, "IShape", 0.1, 0.1, wall, wall)
    b.load(b.bar(kind, b.polyline((0, 0, 0), (1, 0, 0), (1, 0.06, 0), (0, 0.06, 0)), section=section))
    assert b.hits((0.5, -1, 0.02), (0, 1, 0)) == near([0.95, 0.96, 1.01, 1.02, 1.04, 1.05, 1.1, 1.11])
    assert b.hits((0.5, -1, 0), (0, 1, 0)) == near([0.95, 1.11]) and has_only_outer_faces(b)


def test_sides_that_touch_are_joined():
    b = Bars()
    path = b.polyline(
        *(np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0.5, 1, 0), (0.5, 0.1, 0), (0, 0.1, 0)]) @ TURN).tolist()
    )
    b.load(b.bar("fixed", path, section=b.rectangle(0.1, 0.1), reference=TURN[2]))
    assert b.hits((0.2, -1, 0.01) @ TURN, TURN[1]) == near([0.95, 1.15]) and has_only_outer_faces(b)


@pytest.mark.parametrize("points", [stirrup(90, 8 * RADIUS), spiral(3 * RADIUS), stirrup(90)[1:-1]])
def test_a_bar_that_is_clear_of_itself_needs_no_union(monkeypatch, points):
    monkeypatch.delattr("plumbray.ifc._boundaries.united")
    b = Bars()
    b.load(b.bar("disk", b.polyline(*points)))


@pytest.mark.parametrize("precision", [1e-5, 1e-3])
def test_an_opening_in_a_sweep_has_its_own_size(precision):
    b = Bars("metre")
    b.model.Precision = precision
    b.load(b.bar("disk", b.polyline(*spiral(RADIUS))), ((0.2, 1, 1), (-0.1, 0, -0.5)))
    assert b.hits((0, 0.49, 0.06), (1, 0, 0))[0] == near(0.1, 1e-9)


@pytest.mark.parametrize("short", [0, 1e-12, 2e-5])
def test_an_opening_that_is_flush_but_for_rounding_leaves_no_film(short):
    b = Bars()
    beam = b.bar("fixed", b.polyline((0, 0, 0), (3, 0, 0)), section=b.rectangle(1, 1))
    b.load(beam, ((0.5, 1 - 2 * short, 0.5), (1, short - 0.5, -0.25)))
    assert b.hits((1.2, -2, 0.1), (0, 1, 0)) == []
    assert b.hits((-1, 0.1, 0.2), (1, 0, 0)) == near([1, 2, 2.5, 4], 1e-9)


def test_the_regions_of_a_composite_profile_are_joined():
    b = Bars()
    section = b.file.createIfcCompositeProfileDef(
        "AREA", None, [b.rectangle(0.2, 0.1), b.rectangle(0.1, 0.1, (0, 0.1))]
    )
    b.load(b.bar("fixed", b.polyline((0, 0, 0), (1, 1, 0), (3, 1, 0)), section=section))
    assert b.hits((2, 2, 0.01), (0, -1, 0)) == near([0.95, 1.15]) and has_only_outer_faces(b)


def test_a_tapered_revolution_has_no_face_where_its_ends_meet():
    b = Bars()
    axis = b.file.createIfcAxis1Placement(b.point(-1, 0, 0), b.direction(0, -1, 0))
    b.load(
        b.file.createIfcRevolvedAreaSolidTapered(b.rectangle(0.2, 0.2), b.axes(), axis, 360.0, b.rectangle(0.1, 0.1))
    )
    assert b.hits((0.01, 0.02, -0.1), (0, 0, 1))[0] > 0.3 and has_only_outer_faces(b)


def test_hollow_hooks_that_end_nearly_in_one_plane_stay_open():
    b, section = Bars("metre"), (0.05, 0.035, 0.005)
    points = """
        -12486.17 17398.62 12501.47 -12218.95 17961.33 12159.41 -12286.65 17753.08 12903.68 -12657.01 17043.72 12671.51
        -12589.53 17251.3 11929.65 -12218.05 17962.8 12162.52 -12485.27 17400.09 12504.59
    """
    points = np.array(points.split(), float).reshape(-1, 3) / 1000
    normal = np.cross(points[2] - points[1], points[3] - points[2])
    b.load(
        b.bar("fixed", b.polyline(*points.tolist()), section=profile(b, "RectangleHollow", *section), reference=normal)
    )
    way = (points[1] - points[0]) / np.linalg.norm(points[1] - points[0])
    origins = points[0] - 0.01 * way + np.random.default_rng(1).uniform(-0.005, 0.005, (50, 3))
    assert b.project.scene.raycast(plumbray.rays(origins, way))["t"].min() > 0.5


@pytest.mark.parametrize("beyond", [-1e-5, -5e-7, 5e-7, 1e-5])
def test_one_hollow_hook_does_not_cover_the_mouth_of_the_other(beyond):
    b = Bars()
    corners = np.array([(0.5, 0.5, 0), *stirrup(135)[1:-2], (0, 0, 0.04), (0.5 + beyond, 0.5 + beyond, 0.04)])
    b.load(b.file.createIfcSweptDiskSolid(b.polyline(*(corners @ TURN).tolist()), RADIUS / b.unit, 0.03 / b.unit))
    for height in 0, 0.04:
        assert b.hits((0.6, 0.6, height) @ TURN, (-1, -1, 0) @ TURN / 2**0.5)[0] > 0.5


@pytest.mark.parametrize(("gap", "faces"), [(5e-7, []), (3e-6, []), (1.5e-5, []), (1e-4, [1.05, 1.0501])])
def test_sides_that_only_rounding_parts_are_joined(gap, faces):
    b = Bars()
    corners = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0), (0.5, 1, 0), (0.5, 0.1 + gap, 0), (0, 0.1 + gap, 0)])
    b.load(b.bar("fixed", b.polyline(*(corners @ TURN).tolist()), section=b.rectangle(0.1, 0.1), reference=TURN[2]))
    assert b.hits((0.2, -1, 0.01) @ TURN, TURN[1]) == near([0.95, *faces, 1.15 + gap], 3.1e-5)


def test_an_opening_that_is_a_sweep_is_cut_by_manifold(monkeypatch):
    monkeypatch.delattr("plumbray.ifc._cutting.Cutter.add")
    b = Bars()
    duct = b.bar("disk", b.chain(b.polyline((2, -1, 0), (2, 0, 0)), b.arc(0, 90)))
    b.load(b.box(3, 3, 3), (None, (0, 0, 1), b.shape(duct)))
    assert b.hits((1.2, 1.6, -1), (0, 0, 1)) == near([1, 2 - RADIUS, 2 + RADIUS, 4], SLACK)


@pytest.mark.parametrize(("radius", "turn", "kink"), [(0.01, 135, 2), (0.03, 90, 2), (0.01, 135, 10), (0.051, 180, 20)])
def test_a_kink_beside_a_tight_bend(radius, turn, kink):
    b, angles = Bars(), np.radians(np.linspace(0, turn, 33))
    arc = radius * np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)
    line = np.array([(radius - np.radians(kink), -1, 0), *arc, arc[-1] + np.cross((0, 0, 1), arc[-1]) / radius])
    b.load(b.bar("disk", b.indexed(line[[0, 1, 17, -2, -1]], (1, 2), (2, 3, 4), (4, 5))))
    assert_bounded(b.project.scene, line, lambda it: RADIUS - distances(line, it))


@pytest.mark.parametrize(
    ("radius", "turn", "first", "last"),
    [(0.049, 45, (30, 0), (-30, -2)), (0.01, 135, (-30, 0), (-0.3, -0.1)), (0.03, 45, (7.7, -6.4), (10, 0))],
)
def test_kinks_at_both_ends_of_a_tight_bend_leave_no_void(radius, turn, first, last):
    b, angles = Bars(), np.radians(np.linspace(0, turn, 33))
    arc, (first, last) = np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1), np.radians([first, last])
    legs = (first[0], -1, first[1]), np.cross((0, 0, 1), arc[-1]) + last[0] * arc[-1] + (0, 0, last[1])
    line = np.array([radius * arc[0] + legs[0], *radius * arc, radius * arc[-1] + legs[1]])
    b.load(b.bar("disk", b.indexed(line[[0, 1, 17, -2, -1]], (1, 2), (2, 3, 4), (4, 5))))
    points = np.random.default_rng(1).uniform(-0.06, 0.1, (10_000, 3))
    depths = RADIUS - distances(line, points)
    assert (b.project.scene.signed_distance(points) < 1e-3 - depths)[depths > 0].all()


def test_the_waist_of_a_fold_is_not_filled():
    b, radius, turn, corners = Bars(), 0.004, np.radians(150), [(-0.03, -0.03), (0.03, -0.03), (0, 0.03)]
    out, way = np.array([(np.cos(turn), np.sin(turn), 0), (-np.sin(turn), np.cos(turn), 0)])
    arc = trimmed(b, b.file.createIfcCircle(b.axes(), radius / b.unit), 0.0, 150.0)
    last = b.polyline((radius * out).tolist(), (radius * out + way).tolist())
    b.load(b.bar("fixed", b.chain(b.polyline((radius, -1, 0), (radius, 0, 0)), arc, last), section=b.polygon(*corners)))
    points = np.random.default_rng(1).uniform(-0.04, 0.04, (50_000, 3))
    x, y, z = points.T

    def is_swept(margin):
        def holds(offsets):
            return shapely.contains_xy(shapely.Polygon(corners).buffer(margin), z, offsets - radius)

        bend = [holds(it * np.hypot(x, y)) & (np.arctan2(it * y, it * x) % (2 * pi) < turn) for it in (1, -1)]
        return np.any([*bend, holds(x) & (y < 0), holds(points @ out) & (points @ way > 0)], 0)

    is_inside = b.project.scene.contains(points)
    assert is_inside[is_swept(-1e-3)].all() and is_swept(1e-3)[is_inside].all()


def test_a_flat_void_is_dropped_and_a_cavity_is_kept(monkeypatch):
    sizes = {0.2: (0.1, 0.1, 1e-7), 0.6: (0.1, 0.1, 1e-4)}
    voids = (Manifold.cube(size).translate((0.2, 0.2, height)) for height, size in sizes.items())
    solid = Manifold.cube((1, 1, 1)) - next(voids) - next(voids)
    monkeypatch.setattr("plumbray.ifc._unions._solid", lambda *_: solid)
    mesh = plumbray.Mesh(*united(np.array([[(0, 0, 0), (1, 1, 1)]], float), None, None, 0))
    assert mesh.raycast(plumbray.rays((0.24, 0.25, 0.1), (0, 0, 1)))["t"] == near(0.5, 1e-9)


def below(b, height):
    return b.file.createIfcHalfSpaceSolid(b.file.createIfcPlane(b.axes((0, 0, height))), True)


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("way", [1, -1])
def test_a_box_is_intersected_with_a_half_space(way, is_nested):
    b = Bars()
    item = b.file.createIfcBooleanResult("INTERSECTION", *(b.box(1, 1, 1), below(b, 0.25))[::way])
    b.load(b.file.createIfcBooleanResult("DIFFERENCE", item, b.box(0.5, 1, 1)) if is_nested else item)
    assert b.volume == near(0.125 if is_nested else 0.25)


@pytest.mark.parametrize(("operator", "way"), [("UNION", 1), ("UNION", -1), ("DIFFERENCE", -1)])
def test_a_boolean_with_no_bounds_is_told(operator, way):
    b = Bars()
    assert "no bounds" in b.failure(b.file.createIfcBooleanResult(operator, *(b.box(1, 1, 1), below(b, 0.25))[::way]))


def kinked(b, radius, turn, way):
    """A straight that runs along `way` into an arc about the origin, then a tangent; and points along them."""
    angles = np.radians(np.linspace(0, turn, 33))
    arc = radius * np.stack([np.cos(angles), np.sin(angles), 0 * angles], 1)
    line = np.array([arc[0] - way, *arc, arc[-1] + np.cross((0, 0, 1), arc[-1]) / radius])
    return b.indexed(line[[0, 1, 17, -2, -1]], (1, 2), (2, 3, 4), (4, 5)), line


@pytest.mark.parametrize(("radius", "way"), [(0.06, (0.2, 1, 0.5)), (0.1, (0, 1, 1.7)), (0.15, (0.5, 0, 1))])
def test_a_round_bar_has_no_notch_at_a_kink_into_a_bend(radius, way):
    b = Bars()
    path, line = kinked(b, radius, 90, way)
    b.load(b.bar("disk", path))
    points = line[1] + np.random.default_rng(1).uniform(-0.08, 0.08, (20_000, 3))
    depths = RADIUS - distances(line, points)
    assert (b.project.scene.signed_distance(points) < 1e-3 - depths)[depths > 0].all()


@pytest.mark.parametrize(
    ("radius", "way", "corners"),
    [
        (0.3, 1, [(-1, -1), (1, -1), (1, -0.7), (-0.7, -0.7), (-0.7, 1), (-1, 1)]),
        (0.25, 1, [(-1, -1), (1, -1), (0, 1)]),
        (0.2, -1, [(-1, 1), (1, 1), (0, -1)]),
    ],
)
def test_faces_end_where_they_cross_at_a_kink_into_a_bend(radius, way, corners):
    b, corners = Bars(), np.array(corners) / 10
    path, line = kinked(b, radius, 135, (way, 0, 0))
    b.load(b.bar("fixed", path, section=b.polygon(*corners.tolist())))
    points = line[1] + np.random.default_rng(1).uniform((0, 0, -0.1), (0.15, 0.15, 0.1), (20_000, 3)) * (-way, 1, 1)
    x, y, z = points.T
    offsets = (np.maximum if way > 0 else np.minimum)(-way * y, np.hypot(x, y) - radius)
    least, most = (shapely.contains_xy(shapely.Polygon(corners).buffer(it), z, offsets) for it in (-1e-3, 1e-3))
    is_inside = b.project.scene.contains(points)
    assert is_inside[least].all() and most[is_inside].all()


@pytest.mark.parametrize("middle", [[], [(0.0601, 0.0599, 0.012)]])
@pytest.mark.parametrize("length", [0.28, 0.6, 2])
def test_flat_hooks_that_touch_are_joined_beside_a_small_step(length, middle):
    b, side = Bars(), 0.012
    corners = [(0.12, 0.12, 0), (0, 0, 0), (0.4, 0, 0), (0.4, length, 0), (0, length, 0), (0, 0, side)]
    b.load(b.bar("fixed", b.polyline(*corners, *middle, (0.12, 0.12, side)), section=b.rectangle(side, 0.008)))
    for along in 0.02, 0.05, 0.1:
        for across in -0.003, 0.003:
            assert b.hits((along + across, along - across / 2, -1), (0, 0, 1)) == near([0.994, 1.018], 5e-5)
