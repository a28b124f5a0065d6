"""Sweeps along lines and arcs with corners between them, against the same legs made 1 mm thinner and thicker."""

from functools import partial

import numpy as np
import pytest
import shapely
from test_ifc_sweeps import Bars
from test_ifc_tapers import profile

import plumbray

SLACK = 1e-3
UP = np.array([0, 0, 1.0])
PROFILES = {
    "triangle": [(-1, -1), (1, -1), (0, 1)],
    "other triangle": [(-1, 1), (1, 1), (0, -1)],
    "angle": [(-1, -1), (1, -1), (1, -0.7), (-0.7, -0.7), (-0.7, 1), (-1, 1)],
    "channel": [(-1, 1), (1, 1), (1, -1), (0.7, -1), (0.7, 0.7), (-0.7, 0.7), (-0.7, -1), (-1, -1)],
}


def unit(vector):
    return vector / np.linalg.norm(vector)


# Each part gives whether a section passes through each point, and the point's offset from the directrix there.
def line(start, way, length, points, margin):
    along = (points - start) @ way
    return abs(along - length / 2) < length / 2 + margin, points - start - along[:, None] * way, way


def wedge(corner, before, after, points, margin):
    offsets = points - corner
    ways = np.where((offsets @ (before + after) < 0)[:, None], before, after)
    is_outside = (offsets @ before > -margin) & (offsets @ after < margin)
    return is_outside, offsets - (offsets * ways).sum(1, keepdims=True) * ways, ways


def arc(centre, x, y, radius, turn, side, points, margin):
    """With a `side` of -1, the parts of the sections that lie beyond the centre."""
    u, v = side * np.array([x, y]) @ (points - centre).T
    angles, more = np.arctan2(v, u), margin / np.hypot(u, v)
    cos, sin = np.cos(angles)[:, None], np.sin(angles)[:, None]
    is_swept = (angles + more) % (2 * np.pi) < turn + 2 * more
    return is_swept, points - centre - radius * (cos * x + sin * y), cos * y - sin * x


def directrix(b, random, size, is_plane):
    """The curve, its corners and its parts."""
    points, way, segments, corners, parts = [np.zeros(3)], np.array([0, 1.0, 0]), [], [], []

    def aside():
        return np.cross(way, UP) * random.choice([-1, 1]) if is_plane else unit(np.cross(way, random.normal(size=3)))

    for kind in random.choice(["lal", "lal", "laal"]):
        start, count = points[-1], len(points)
        if parts:
            kink = np.radians(random.choice([0, 2, 10, 30, 60, 90]))
            before, way = way, way * np.cos(kink) + aside() * np.sin(kink)
            corners.append(start)
            parts.append(partial(wedge, start, before, way))
        if kind == "l":
            parts.append(partial(line, start, way, 20 * size))
            points.append(start + 20 * size * way)
        else:
            radius, turn = size * random.choice([0.6, 1.05, 1.2, 2, 3, 6, 20]), np.radians(random.choice([45, 90, 135]))
            centre = start - radius * (x := aside())
            parts += (partial(arc, centre, x, way, radius, turn, side) for side in (1, -1))
            points += (centre + radius * (x * np.cos(it) + way * np.sin(it)) for it in (turn / 2, turn))
            way = way * np.cos(turn) - x * np.sin(turn)
        segments.append(tuple(range(count, len(points) + 1)))
    return b.indexed(points, *segments), np.array(corners), parts


def short_legs(b, random, size, is_plane):
    """As `directrix`, with two legs that are shorter than their mitres."""
    points, way, parts = [np.zeros(3)], np.array([0, 1.0, 0]), []
    for length in size * np.array([20, *random.choice([0.1, 0.5, 1], 2), 20]):
        if parts:
            aside = np.cross(way, UP * random.choice([-1, 1]) if is_plane else random.normal(size=3))
            kink = np.radians(random.choice([60, 90, 120]))
            before, way = way, way * np.cos(kink) + unit(aside) * np.sin(kink)
            parts.append(partial(wedge, points[-1], before, way))
        parts.append(partial(line, points[-1], way, length))
        points.append(points[-1] + length * way)
    return b.indexed(points), np.array(points[1:-1]), parts


def assert_between(scene, random, corners, size, is_in_least, is_in_most):
    points = random.choice(corners, 4_000) + random.normal(0, 0.7 * size, (4_000, 3))
    hits = scene.raycast_all(plumbray.rays(points, random.normal(size=points.shape), t_max=3 * size)).items["point"]
    is_inside = scene.contains(points)
    assert is_in_most(np.vstack([hits, points[is_inside]])).all()
    assert not is_in_least(np.vstack([hits, points[~is_inside]])).any()


@pytest.mark.parametrize("seed", [*range(6), 326, 582, 593, 659, 669, 680, 709])
def test_a_round_bar_is_its_whole_legs_and_the_outside_of_each_corner(seed):
    b, random = Bars(), np.random.default_rng(seed)
    radius = random.choice([0.02, 0.05, 0.05, 0.2])
    assert_round(b, random, radius, *directrix(b, random, radius, is_plane=False))


@pytest.mark.parametrize("seed", range(12))
def test_a_short_leg_leaves_no_notch_in_its_neighbours(seed):
    b, random = Bars(), np.random.default_rng(seed)
    assert_round(b, random, 0.1, *short_legs(b, random, 0.1, is_plane=False))


def assert_round(b, random, radius, path, corners, parts):
    b.load(b.file.createIfcSweptDiskSolid(path, float(radius / b.unit)))

    def holds(margin, points):
        found = (it(points, max(margin, 0)) for it in parts)
        return np.any([it & (np.linalg.norm(offsets, axis=1) < radius + margin) for it, offsets, _ in found], 0)

    assert_between(b.project.scene, random, corners, radius, partial(holds, -SLACK), partial(holds, SLACK))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("name", PROFILES)
@pytest.mark.parametrize("legs", [directrix, short_legs])
def test_a_profile_has_what_all_its_legs_hold_and_nothing_that_none_does(legs, name, seed):
    b, random, size = Bars(), np.random.default_rng(seed), 0.1
    path, corners, parts = legs(b, random, size, is_plane=True)
    outline = 0.7 * size * np.array(PROFILES[name])
    b.load(b.bar("fixed", path, section=b.polygon(*outline.tolist())))

    def votes(margin, points):
        """For each part, whether it sweeps past each point and whether it holds it."""
        section = shapely.Polygon(outline).buffer(margin, join_style="mitre" if margin > 0 else "round")
        for is_swept, offsets, ways in (it(points, SLACK) for it in parts):
            yield is_swept, shapely.contains_xy(section, offsets @ UP, (offsets * np.cross(ways, UP)).sum(1))

    def is_in_most(points):
        return np.any([is_swept & is_held for is_swept, is_held in votes(SLACK, points)], 0)

    def is_in_least(points):
        is_swept, is_held = np.swapaxes([*votes(-SLACK, points)], 0, 1)
        return np.any([it(points, 0)[0] for it in parts], 0) & (is_held | ~is_swept).all(0)

    assert_between(b.project.scene, random, corners, size, is_in_least, is_in_most)


@pytest.mark.parametrize("radius", [0.3, 0.8, 1.5])
def test_the_sides_of_a_profile_and_the_chords_of_a_bend_share_a_millimetre(radius):
    b = Bars()
    section = profile(b, "Circle", radius)
    section.Position = b.file.createIfcAxis2Placement2D(b.point(0.1, 0))
    b.load(b.bar("fixed", b.file.createIfcCircle(b.axes(), 2 / b.unit), section=section))
    origins = np.tile((0, 2, 0.1), (20_000, 1))
    x, y, z = b.project.scene.raycast(plumbray.rays(origins, np.random.default_rng(1).normal(size=origins.shape)))[
        "point"
    ].T
    assert abs(np.hypot(np.hypot(x, y) - 2, z - 0.1) - radius).max() < SLACK
