"""Rings, corners, folds, gaps and fillets of sweeps, against closed forms."""

from math import cos, dist, pi, sin, sqrt

import numpy as np
import pytest
import shapely
from boxes import cube, placed
from test_ifc_directrices import near, nothing_is_printed, trimmed  # noqa: F401
from test_ifc_sweeps import KINDS, PATHS, RADIUS, Bars, extruded
from test_ifc_tapers import profile

from plumbray import ifc

SQUARE = (0, 0, 0), (2, 0, 0), (2, 2, 0), (0, 2, 0), (0, 0, 0)
STAIR = (0, 0, 0), (2, 0, 1.5), (2, 1, 1.5), (0, 1, 3)


def length_of(points):
    return sum(map(dist, points, points[1:]))


def has_only_outer_faces(b):
    [mesh] = b.project.meshes
    vertices, triangles, _ = mesh.arrays()
    corners = vertices[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    middles, steps = corners.mean(1), 1e-6 * normals / np.linalg.norm(normals, axis=1, keepdims=True)
    return mesh.contains(middles - steps).all() and not mesh.contains(middles + steps).any()


RINGS = {
    "circle": PATHS["circle"],
    "arcs": (lambda b: b.chain(b.arc(0, 180), b.arc(180, 360)), 4 * pi),
    "square": (lambda b: b.polyline(*SQUARE), 8),
    "from the middle of a side": (lambda b: b.polyline((1, 0, 0), *SQUARE[1:], (1, 0, 0)), 8),
    "rounded": (lambda b: b.polyline(*SQUARE[:4], (0, 0.0004, 0)), 8),
    "skew": (lambda b: b.chain(b.polyline(*STAIR), b.polyline(STAIR[-1], STAIR[0])), 6 + sqrt(10)),
}


@pytest.mark.parametrize("schema", ["IFC2X3", "IFC4"])
@pytest.mark.parametrize("name", RINGS)
def test_a_ring_has_no_ends(name, schema):
    b, (curve, length) = Bars(schema=schema), RINGS[name]
    assert b.load(b.bar("disk", curve(b), 0, 1)).has_length(length) and has_only_outer_faces(b)


def test_an_opening_in_a_hollow_ring():
    b = Bars()
    ring = b.bar("fixed", b.polyline(*SQUARE), section=profile(b, "RectangleHollow", 0.1, 0.1, 0.01))
    b.load(ring, ((0.5, 1, 1), (0.5, -0.5, -0.5)))
    assert b.volume == near(0.0036 * 7.5)


@pytest.mark.parametrize("cut", [None, ((1, 0.2, 1), (1.5, 0.4, 1))])
@pytest.mark.parametrize("kind", ["fixed", "surface", "sectioned"])
@pytest.mark.parametrize("is_hollow", [False, True])
def test_each_leg_of_a_stair_rail_keeps_its_frame(is_hollow, kind, cut):
    b = Bars(schema="IFC4X3" if kind == "sectioned" else "IFC4")
    sides = (0.1, 0.04) if kind == "fixed" else (0.04, 0.1)
    section = profile(b, "RectangleHollow", *sides, 0.005) if is_hollow else b.rectangle(*sides)
    path, wall = b.polyline(*STAIR), extruded(b, b.polyline(*(it[:2] for it in STAIR)))
    b.load(b.girder(path, 6, section) if kind == "sectioned" else b.bar(kind, path, None, None, section, wall), cut)
    assert b.volume == near((0.004 - 0.0027 * is_hollow) * (5.8 if cut else 6)) and has_only_outer_faces(b)
    assert b.hits((1.97, -0.015, 0), (0, 0, 1))[:: 3 if is_hollow else 1] == near([1.415, 1.54])
    assert b.hits((2.017, 0.03, 0), (0, 0, 1)) == near([1.45, 1.55])


def test_a_profile_that_turns_over_at_a_corner():
    b, points = Bars(), [(0, 0, 0), (1, 0, 3), (0, 0.1, 6)]
    b.load(b.bar("fixed", b.polyline(*points), section=b.rectangle(0.1, 0.2)))
    assert b.volume == near(0.02 * length_of(points)) and has_only_outer_faces(b)


def test_a_curved_leg_keeps_its_curve_up_to_the_mitre():
    b = Bars()
    b.load(b.bar("fixed", b.chain(b.arc(0, 90), b.polyline((0, 2, 0), (0, 0, 0))), section=b.rectangle(0.1, 0.8)))
    assert b.hits((0.45, 1, 0), (0, 1, 0))[0] == near(sqrt(1.6**2 - 0.45**2) - 1, 1.1e-3)


def bend(b, radius):
    """Legs along X and Y that would meet at the origin."""
    arc = trimmed(b, b.file.createIfcCircle(b.axes((radius, radius, 0)), radius / b.unit), 180.0, 270.0)
    return b.chain(b.polyline((0, 1, 0), (0, radius, 0)), arc, b.polyline((radius, 0, 0), (1, 0, 0)))


# Each has the area that it takes from the outside of a mitred corner, and the distance from the origin to that side.
FOLDS = {
    "tight bend": (lambda b: bend(b, 0.02), 0.07**2 * (1 - pi / 4), 0.07 - 0.02 * sqrt(2)),
    "no inner radius": (lambda b: bend(b, 0.05), 0.1**2 * (1 - pi / 4), 0.1 - 0.05 * sqrt(2)),
    "short leg": (
        lambda b: b.polyline((0, 1, 0), (0, 0.01, 0), (0.01, 0, 0), (1, 0, 0)),
        (0.11 - 0.05 * sqrt(2)) ** 2 / 2,
        0.05 - 0.01 / sqrt(2),
    ),
    "short leg in line": (lambda b: b.polyline((0, 1, 0), (0, 0.01, 0), (0, 0, 0), (1, 0, 0)), 0, 0.05 * sqrt(2)),
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("name", FOLDS)
def test_a_fold_is_trimmed(name, kind):
    b, (curve, lost, outside) = Bars(), FOLDS[name]
    b.load(b.bar(kind, curve(b), section=b.rectangle(0.1, 0.1)))
    assert b.hits((-1e-5, 0, 0), (-sqrt(0.5), -sqrt(0.5), 0)) == near([outside], 1e-3)
    assert b.hits((-1e-5, 0, 0), (sqrt(0.5), sqrt(0.5), 0)) == near([0.05 * sqrt(2)], 1e-3)
    assert has_only_outer_faces(b) and (kind == "disk" or b.volume == near(0.1 * (0.2 - lost), 1e-5))


def test_a_fold_that_begins_within_a_slanted_face():
    b = Bars()
    b.load(b.bar("fixed", bend(b, 0.1), section=b.polygon((0, 0), (0, -0.4), (0.4, 0))))
    for height in 0.05, 0.2, 0.28, 0.35:
        width = 0.4 - height
        inside = width * sqrt(2) if width > 0.1 else 0.1 * sqrt(2) - 0.1 + width
        assert b.hits((1e-5, 0, height), (sqrt(0.5), sqrt(0.5), 0)) == near([0.1 * sqrt(2) - 0.1, inside], 1.1e-3)


def test_a_face_beyond_the_centre_of_a_bend_ends_as_at_a_mitre():
    b = Bars()
    b.load(b.bar("fixed", bend(b, 0.02), section=b.polygon((0, -0.1), (0.1, -0.1), (0.1, -0.2))))
    for height in 0.02, 0.05, 0.09:
        sides = np.array([0.1, 0.1 + height]) * sqrt(2)
        assert b.hits((1e-5, 0, height), (sqrt(0.5), sqrt(0.5), 0)) == near(sides, 1e-4)


def test_a_point_repeated_by_rounding_at_a_corner():
    b = Bars()
    b.load(b.bar("disk", b.polyline((0, 1, 0), (0, 0, 0), (0, 0, 0.0003), (1, 0, 0))))
    assert b.has_length(2) and has_only_outer_faces(b)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("points", [[(1, 0.02, 0)], [(1, 0.06, 0), (0.98, 0.06, 0)]])
def test_a_fold_that_reaches_past_an_end_is_told(points, kind):
    b = Bars()
    assert "folds over" in b.failure(b.bar(kind, b.polyline((0, 0, 0), (1, 0, 0), *points)))


def test_a_disk_with_slight_corners_in_space():
    b = Bars()
    points = [(0, 0, 0), (0.80066, 0.00401, 0), (1.61399, 0.08475, 0.20665), (2.40973, 0.1413, 0.20665)]
    points += (3.36439, 0.16639, 0.20665), (4.28472, 0.18615, 0.20665), (4.9173, 0.16883, -0.21183)
    assert b.load(b.bar("disk", b.polyline(*points))).has_length(length_of(points)) and has_only_outer_faces(b)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("start", "end", "length"),
    [
        ((1.03, 0, 0), (2, 0, 0), 2),
        ((0.97, 0, 0), (2, 0, 0), 2),
        ((1.03, 0, 0), (1.03, 1, 0), 2.03),
        ((1, 0.03, 0), (2, 0.03, 0), 2.03),
        ((1.3, 0.4, 0), (2.3, 0.4, 0), 2.5),
    ],
)
def test_a_gap_is_bridged(start, end, length, kind):
    b = Bars()
    b.load(b.bar(kind, b.chain(b.polyline((0, 0, 0), (1, 0, 0)), b.polyline(start, end))))
    assert b.has_length(length) and has_only_outer_faces(b)


def test_a_gap_in_an_alignment_is_bridged():
    b = Bars(schema="IFC4X3")
    assert b.load(b.sweep(b.alignment(b.segment(2), b.segment(3, (2.03, 0.04))), b.rectangle(1, 1))).volume == near(
        5.05
    )


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("senses", ["TFT", "FTT", "TTF", "FFF"])
@pytest.mark.parametrize(("angle", "leg"), [(90, [(0, 2, 0), (-1, 2, 0)]), (180, [(-2, 0, 0), (-2, -1, 0)])])
def test_a_segment_that_runs_the_wrong_way_is_turned(kind, senses, angle, leg):
    b = Bars()
    path = b.chain(b.polyline((2, -1, 0), (2, 0, 0)), b.arc(0, angle), b.polyline(*leg))
    for segment, sense in zip(path.Segments, senses, strict=True):
        segment.SameSense = sense == "T"
    assert b.load(b.bar(kind, path, 0, 1 + angle)).has_length(1 + angle * pi / 90)
    assert b.hits((2, -2, 0), (0, 1, 0))[0] == near(1)


@pytest.mark.parametrize("kind", KINDS)
def test_a_gap_that_runs_backwards_is_told(kind):
    b = Bars()
    path = b.chain(b.polyline((2, -1, 0), (2, 0, 0)), b.polyline((0, 2, 0), (1, 1, 0)))
    assert "gap" in b.failure(b.bar(kind, path))


@pytest.mark.parametrize(("points", "corners"), [(SQUARE, 4), (SQUARE[:3], 1), (STAIR, 2)])
def test_fillets(points, corners):
    b = Bars()
    b.load(b.file.createIfcSweptDiskSolidPolygonal(b.polyline(*points), RADIUS / b.unit, FilletRadius=300.0))
    assert b.has_length(length_of(points) - corners * 0.3 * (2 - pi / 2)) and has_only_outer_faces(b)
    b = Bars()
    assert "do not fit" in b.failure(
        b.file.createIfcSweptDiskSolidPolygonal(b.polyline(*points), 50.0, FilletRadius=3e3)
    )


def test_a_ring_has_a_fillet_where_its_ends_nearly_meet():
    b = Bars()
    b.load(b.file.createIfcSweptDiskSolidPolygonal(b.polyline(*SQUARE[:4], (0, 0.0004, 0)), 50.0, FilletRadius=300.0))
    assert b.hits((-1, -1, 0), (sqrt(0.5), sqrt(0.5), 0))[0] == near(1.3 * sqrt(2) - 0.35, 1e-3)


def test_hooks_that_end_together_get_no_fillet_between_them():
    b, points = Bars(), [(0.5, 0.5, 0), *SQUARE, (0.5, 0.5, 0)]
    b.load(b.file.createIfcSweptDiskSolidPolygonal(b.polyline(*points), 50.0, FilletRadius=100.0))
    assert b.hits((1, 1, 0), (-sqrt(0.5), -sqrt(0.5), 0))[0] == near(sqrt(0.5)) and b.is_solid


def test_a_ring_whose_folds_meet_is_solid():
    b, points = Bars(), [(0, 0, 0), (0.012, 0, 0), (0, 0.016, 0), (1e-5, -1e-5, 0)]
    b.load(b.file.createIfcSweptDiskSolid(b.polyline(*points), 6.0, 4.8))
    assert b.is_solid


def test_a_union_that_would_take_minutes_is_told():
    b = Bars("metre")
    path = b.polyline(*np.multiply([(0.5, 0.5, 0), *SQUARE, (0.5, 0.6, 0.1)], 100.0).tolist())
    assert "too many" in b.failure(b.file.createIfcSweptDiskSolidPolygonal(path, 5.0, FilletRadius=0.5))


def test_a_spiral_rail_of_many_legs():
    b, points = Bars(), [(cos(it), sin(it), it / 2) for it in np.linspace(0, 6, 40).tolist()]
    b.load(b.bar("fixed", b.polyline(*points), section=b.rectangle(0.1, 0.04)))
    assert b.volume == near(0.004 * length_of(points)) and has_only_outer_faces(b)


@pytest.mark.parametrize("kind", ["disk", "surface"])
def test_a_bent_pipe_keeps_its_bore(kind):
    b = Bars()
    points = [(-187.0, 819.9, 0), (170.5, 726.2, 0), (230.2, 649.3, 0), (171.5, 571.7, 0), (-521.7, 380.8, 0)]
    path = b.indexed(np.divide(points, 1000), (1, 2), (2, 3, 4), (4, 5))
    pipe = b.bar(kind, path, section=profile(b, "CircleHollow", 0.02, 0.004))
    if kind == "disk":
        pipe.Radius, pipe.InnerRadius = 20.0, 16.0
    assert b.load(pipe).volume == pytest.approx((0.3696 + 0.2094 + 0.719) * pi * (0.02**2 - 0.016**2), rel=0.012)


STIRRUPS = {
    "square hooks": [(0, 0.3), (0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (0.3, 0)],
    "a lap": [(0.2, 0), (1, 0), (1, 1), (0, 1), (0, 0), (0.7, 0)],
    "hooks on each other": [(0.3, 0.3), (0, 0), (1, 0), (1, 1), (0, 1), (0, 0), (0.3, 0.3)],
}


@pytest.mark.parametrize("name", STIRRUPS)
def test_the_overlap_of_a_stirrup_counts_once(name):
    b, points = Bars(), STIRRUPS[name]
    b.load(b.bar("fixed", b.polyline(*((*it, 0) for it in points)), section=b.rectangle(0.1, 0.1)))
    corners = (shapely.LineString(points[at : at + 3]) for at in range(len(points) - 2))
    plan = shapely.union_all([it.buffer(0.05, cap_style="flat", join_style="mitre") for it in corners])
    samples, scene = np.random.default_rng(1).uniform((-0.2, -0.2, -0.04), (0.8, 0.4, 0.04), (500, 3)), b.project.scene
    assert (scene.contains(samples) == shapely.contains_xy(plan, samples[:, :2])).all()
    assert has_only_outer_faces(b) and b.area == near(2 * plan.area + 0.1 * plan.length, 1e-5)
    [bar] = b.project.products
    scene.add(cube(), 0, placed((-1, -1, -1), 3))
    assert scene.measure_overlap(bar, 0)["volume"].sum() == near(0.1 * plan.area)


@pytest.mark.parametrize("unit", ["metre", "millimetre"])
def test_bent_bars_beside_other_items_are_placed_and_shared(unit):
    b = Bars(unit)
    bars = [b.bar("disk", b.polyline((0, 1, z), (0, 0, z), (2, 0, z))) for z in (2, 3)]
    bars[1].InnerRadius = 0.04 / b.unit
    source = b.source(b.box(1, 1, 1), *bars)
    b.add("IfcBeam", "Plain", b.shape(b.mapped(source)))
    b.add("IfcBeam", "Mirrored", b.shape(b.mapped(source, (0, 5, 0), mirror=True)), at=(10, 0, 0), turn=pi / 2)
    b.project = ifc.load(b.file)
    assert not b.project.failures and len(b.project.meshes) == 2
    for at in (0.5, 0.001, -1), (4.999, -0.5, -1):
        assert b.hits(at, (0, 0, 1)) == near([1, 2, 2.95, 3.05, 3.95, 3.96, 4.04, 4.05], 1e-3)


@pytest.mark.parametrize(
    ("radii", "end", "at"),
    [((3.0, None), (1, -0.008, 0.001), (0.476, -0.027, -0.012)), ((25.0, 23.0), (1, 0, -0.002), (0.486, -0.05, -0.04))],
)
def test_a_thin_bar_or_wall_is_cut(radii, end, at):
    b = Bars()
    b.load(b.file.createIfcSweptDiskSolid(b.polyline((0, 0, 0), (0.5, 0, 0), end), *radii), ((0.08, 0.08, 0.08), at))
    assert b.volume == pytest.approx(0.92e-6 * pi * (radii[0] ** 2 - (radii[1] or 0) ** 2), rel=0.012)
    assert b.hits((0.52, -1, 0), (0, 1, 0)) == []


def test_a_thin_bar_is_never_left_uncut_in_silence(monkeypatch):
    monkeypatch.setattr("plumbray.ifc._shapes.cut_as_meshes", lambda *_: [])
    b = Bars()
    bar = b.file.createIfcSweptDiskSolid(b.polyline((0, 0, 0), (0.5, 0, 0), (1, -0.008, 0.001)), 3.0)
    b.cut(b.add("IfcReinforcingBar", "Bar", b.shape(bar)), (0.08, 0.08, 0.08), (0.476, -0.027, -0.012))
    project = ifc.load(b.file)
    assert project.scene.contains([(0.49, 0, 0)])[0] == bool(project.failures)


def test_a_cut_never_fills_the_bore_of_a_thin_pipe_in_silence():
    # A ring of 8 mm pipe whose ends lap, in micrometres.
    path = """
        -445293 408915 289357 -499397 455294 320074 -500647 455869 321291 -501300 455229 322884 -554546 108039
        753314 -554219 106558 754351 -553103 105104 754224 -39848 -334876 462822 -38597 -335451 461606 -37945
        -334810 460013 15302 12380 29582 14974 13861 28546 13858 15314 28673 -499397 455294 320074 -500647 455869
        321291 -501300 455229 322884 -508737 406734 383006
    """
    b, points = Bars("metre"), np.array(path.split(), int).reshape(-1, 3) / 1e6
    segments = [range(at, at + at % 3 + 1) for at in range(1, 17) if at % 3]
    pipe = b.file.createIfcSweptDiskSolid(b.indexed(points, *map(tuple, segments)), 0.004, 0.0028)
    b.cut(b.add("IfcPipeSegment", "Pipe", b.shape(pipe)), (0.08, 0.08, 0.08), (0, 0, 0))
    assert not ifc.load(b.file).scene.contains((points[3:13:3] + points[4:14:3]) / 2).any()
