"""Faces whose bounds touch themselves, or nearly, and arcs whose ends are at one place, against their equations."""

from itertools import pairwise
from math import cos, pi, sin, tau

import numpy as np
import pytest
from ifc_files import Building
from test_ifc_curved_faces import brep, circle
from test_ifc_faces import area_and_middles, edge, face, lines, loop, loop_of, sheet
from test_ifc_revolved_faces import point_at
from test_ifc_solids import check, direction

from plumbray.ifc._regions import regions_of
from plumbray.ifc._surfaces import Extent


def forwards(b, *edges):
    return b.file.createIfcEdgeLoop(edges)


def circle_about(b, centre, axis, start):
    radius = np.subtract(start, centre)
    axes = b.file.createIfcAxis2Placement3D(b.point(*map(float, centre)), direction(b, *axis), direction(b, *radius))
    return b.file.createIfcCircle(axes, float(np.linalg.norm(radius)) / b.unit)


@pytest.mark.parametrize("are_shared", [False, True])
def test_a_sliver_between_two_tiny_arcs_is_no_whole_cylinder(are_shared):
    b, made = Building(), {}
    turns, wall = [0, 1, 1, pi], b.file.createIfcCylindricalSurface(b.axes(), 0.5)

    def side(at, z=None):
        """Upright if it has no height, and the last is the chord."""
        if are_shared and (at, z) in made:
            return made[at, z]
        if z is None:
            made[at, z] = lines(b, point_at(0.5, 0, turns[at]), point_at(0.5, 1, turns[at]))
        else:
            made[at, z] = circle(b, 0.5, z, *turns[at : at + 2]) if at < 3 else lines(b, (-0.5, 0, z), (0.5, 0, z))
        return made[at, z]

    faces = [
        face(
            b, of, loop_of(b, (side(at, 0), True), (side((at + 1) % 4), True), (side(at, 1), False), (side(at), False))
        )
        for at, of in enumerate([wall, wall, wall, b.file.createIfcPlane(b.axes())])
    ]
    for z in 0, 1:
        rim = loop_of(b, *((side(it, z), bool(z)) for it in range(4)))
        faces.append(face(b, b.file.createIfcPlane(b.axes((0, 0, z))), rim))
    check(b, brep(b, *faces), pi / 8)


def test_a_tiny_arc_and_the_rest_of_its_circle_go_round_once():
    b = Building()
    disc = face(b, b.file.createIfcPlane(b.axes()), forwards(b, circle(b, 1, 0), circle(b, 1, 0)))
    assert area_and_middles(b, sheet(b, disc))[0] == pytest.approx(pi, rel=2e-3)


@pytest.mark.parametrize("is_forwards", [False, True])
def test_a_tiny_arc_on_a_cylinder_may_run_either_way(is_forwards):
    b = Building()
    foot = (circle(b, 0.5, 0, 0, 1), True), (circle(b, 0.5, 0, 1), is_forwards), (circle(b, 0.5, 0, 1, 2), True)
    up, down = lines(b, point_at(0.5, 0, 2), point_at(0.5, 1, 2)), lines(b, (0.5, 0, 1), (0.5, 0, 0))
    outer = loop_of(b, *foot, (up, True), (circle(b, 0.5, 1, 0, 2), False), (down, True))
    wall = face(b, b.file.createIfcCylindricalSurface(b.axes(), 0.5), outer)
    assert area_and_middles(b, sheet(b, wall))[0] == pytest.approx(1, rel=2e-3)


@pytest.mark.parametrize("turn", [0.02, 0.1, pi])
def test_a_mitre_may_be_pinched(turn):
    b, radius = Building(), 0.05
    axes = b.file.createIfcAxis2Placement3D(b.point(0, 0, radius), direction(b, 1, 0, 1), direction(b, 1, 0, -1))
    top = edge(b, (radius, 0, 0), (radius, 0, 0), b.file.createIfcEllipse(axes, 2**0.5 * radius, radius))
    outer = loop_of(b, (circle(b, radius, 0, 0, turn), True), (circle(b, radius, 0, turn, 0), True), (top, False))
    wall = face(b, b.file.createIfcCylindricalSurface(b.axes(), radius), outer)
    assert area_and_middles(b, sheet(b, wall))[0] == pytest.approx(tau * radius**2, rel=1e-2)


def test_a_round_hole_may_touch_another_hole():
    b = Building()
    sides = (lines(b, (*start, 0), (*end, 0)) for start, end in pairwise([(1, 0), (2, 1), (2, -1), (1, 0)]))
    holes = loop_of(b, (circle(b, 1, 0), False), *((it, True) for it in sides))
    outer = loop(b, "edges", (-2, -2, 0), (3, -2, 0), (3, 2, 0), (-2, 2, 0))
    plate = face(b, b.file.createIfcPlane(b.axes()), outer, holes)
    assert area_and_middles(b, sheet(b, plate))[0] == pytest.approx(19 - pi, rel=2e-3)


@pytest.mark.parametrize("turn", [2, 4, 6])
def test_a_hole_may_touch_the_edge_of_a_cylinder(turn):
    b = Building()
    hole = lines(b, *(point_at(1, z, it) for it, z in [(1, 0), (0.98, 0.5), (1.02, 0.5), (1, 0)]))
    up, down = lines(b, point_at(1, 0, turn), point_at(1, 1, turn)), lines(b, (1, 0, 1), (1, 0, 0))
    ahead = [(it, True) for it in (circle(b, 1, 0, 0, 1), hole, circle(b, 1, 0, 1, turn), up)]
    outer = loop_of(b, *ahead, (circle(b, 1, 1, 0, turn), False), (down, True))
    _, middles = area_and_middles(b, sheet(b, face(b, b.file.createIfcCylindricalSurface(b.axes(), 1.0), outer)))
    corners = middles.reshape(-1, 3, 3)
    areas = 2 * np.linalg.norm(np.cross(*np.diff(corners, axis=1).swapaxes(0, 1)), axis=1)
    assert turn - areas.sum() == pytest.approx(0.01, abs=3e-3)


@pytest.mark.parametrize(("first", "second"), [(0.4, 0.5), (0.5, 1.2), (1.2, 0.4)])
def test_two_holes_in_a_ball_may_touch(first, second):
    b = Building()
    start, opposite = ((sin(it), 0, cos(it)) for it in (first, first + 2 * second))
    axis = np.array([sin(first + second), 0, cos(first + second)])
    rim = circle_about(b, axis * cos(second), axis, start)
    edges = circle(b, sin(first), cos(first)), edge(b, start, opposite, rim), edge(b, opposite, start, rim)
    ball = face(b, b.file.createIfcSphericalSurface(b.axes(), 1.0), loop_of(b, *((it, False) for it in edges)))
    assert area_and_middles(b, sheet(b, ball))[0] == pytest.approx(tau * (cos(first) + cos(second)), rel=2e-3)


@pytest.mark.parametrize("turn", [1, 2, 3, 5])
def test_the_ends_of_an_elbow_may_touch(turn):
    b, pinch, far = Building(), (0, 0, 0), point_at(1, 0, turn)
    first, last = (circle_about(b, point_at(0.5, 0, it), point_at(1, 0, it + pi / 2), pinch) for it in (0, turn))
    edges = (edge(b, pinch, pinch, first), True), (edge(b, far, pinch, last), False), (edge(b, pinch, far, last), False)
    elbow = face(b, b.file.createIfcToroidalSurface(b.axes(), 0.5, 0.5), loop_of(b, *edges))
    assert area_and_middles(b, sheet(b, elbow))[0] == pytest.approx(turn * pi / 2, rel=3e-3)


@pytest.mark.parametrize("share", [0.7, 0.8, 0.9, 0.99])
@pytest.mark.parametrize("count", [1, 2, 3, 5, 7])
def test_a_hole_stays_open_where_its_chords_would_cross_the_outline(count, share):
    b, radius = Building(), 0.05
    start, centre = (radius, 0, 0), (radius * (1 - share), 0, 0)
    outline = [circle(b, radius, 0, *it) for it in pairwise(np.linspace(0, tau, count + 1).tolist())]
    hole = edge(b, start, start, circle_about(b, centre, (0, 0, -1), start))
    crescent = face(b, b.file.createIfcPlane(b.axes()), forwards(b, *outline, hole))
    area, middles = area_and_middles(b, sheet(b, crescent))
    assert area == pytest.approx(pi * radius**2 * (1 - share**2), abs=5e-5)
    assert np.linalg.norm(middles - centre, axis=1).min() > radius * share - 1e-3


@pytest.mark.parametrize("same_sense", [False, True])
def test_a_whole_patch_is_not_the_hole_in_it(same_sense):
    b, corners = Building(), [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]
    points = [[b.point(x, y, 0) for y in (0, 1)] for x in (0, 1)]
    form = "UNSPECIFIED", False, False, False, [2, 2], [2, 2], [0.0, 1.0], [0.0, 1.0], "UNSPECIFIED"
    hole = loop(b, "edges", *(np.multiply(corners[::-1], 0.5) + np.array([0.25, 0.25, 0])).tolist())
    patch = face(b, b.file.createIfcBSplineSurfaceWithKnots(1, 1, points, *form), loop(b, "edges", *corners), hole)
    patch.SameSense = same_sense
    assert area_and_middles(b, sheet(b, patch))[0] == pytest.approx(0.75)


@pytest.mark.parametrize("height", [13, 12.999878775039429])
@pytest.mark.parametrize("lower", range(1, 7))
def test_an_eighth_of_a_ball_is_told_from_the_rest_however_its_equator_is_rounded(lower, height):
    equator = np.c_[np.linspace(9.75, 16.25, 8), np.full(8, np.nextafter(height / 2, height))]
    equator[[0, lower, -1], 1] = height / 2 - np.array([2e-6, 0, 2e-6])
    ends = np.array([*pairwise([(9.75, 0), *equator, (16.25, 0)])])
    regions = regions_of((Extent(26, True), Extent(height, False, (), (0, height))), ends)
    assert sorted(it.area() / (26 * height) for it in regions) == pytest.approx([1 / 8, 7 / 8])
