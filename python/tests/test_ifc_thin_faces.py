"""Slivers, fillets, and bounds or edges that exporters write loosely, against their equations."""

from itertools import pairwise
from math import cos, pi, sin, tau

import numpy as np
import pytest
from ifc_files import Building
from test_ifc_curved_faces import brep, circle, round_column
from test_ifc_faces import area_and_middles, edge, face, lines, loop, loop_of, sheet
from test_ifc_revolved_faces import point_at, revolved
from test_ifc_solids import check, direction, polyline
from test_ifc_tapers import load_mesh

from plumbray import ifc
from plumbray.ifc._facing import is_manifold


def on_ball(longitude, latitude):
    return point_at(cos(latitude), sin(latitude), longitude)


def ball(b):
    return b.file.createIfcSphericalSurface(b.axes(), 1 / b.unit)


def arc(b, *places):
    """Through three places on the unit ball."""
    first, middle, last = points = np.array([on_ball(*it) for it in places])
    normal = np.cross(middle - first, last - first)
    centre = normal * (normal @ first) / (normal @ normal)
    axes = b.point(*centre.tolist()), direction(b, *normal / np.linalg.norm(normal)), direction(b, *first - centre)
    curve = b.file.createIfcCircle(b.file.createIfcAxis2Placement3D(*axes), float(np.linalg.norm(first - centre)))
    return edge(b, *points[::2].tolist(), curve)


def area_beside_a_square(b, item):
    square = face(b, b.file.createIfcPlane(b.axes()), loop(b, "edges", (5, 0, 0), (6, 0, 0), (6, 1, 0), (5, 1, 0)))
    return (
        area_and_middles(b, b.file.createIfcShellBasedSurfaceModel([b.file.createIfcOpenShell([item, square])]))[0] - 1
    )


@pytest.mark.parametrize(("length", "width"), [(0.01, 2e-4), (0.05, 1e-4), (0.2, 1e-5), (0.2, 1e-4), (0.3, 3e-5)])
def test_a_lens_whose_sides_share_chords_is_not_the_whole_ball(length, width):
    b = Building()
    low, high = (arc(b, (0, 0.3), (length / 2, 0.3 + it), (length, 0.3)) for it in (0, width))
    assert area_beside_a_square(b, face(b, ball(b), loop_of(b, (low, True), (high, False)))) < length * 1e-3


def test_a_cusp_whose_sides_are_welded_together_at_a_pole_is_no_seam():
    b = Building()
    pole, left, right = (0, pi / 2), (0, 0), (2e-4, 0)
    edges = [arc(b, pole, (0, 1), left), arc(b, left, (1e-4, -0.3e-4), right), arc(b, right, (2e-4, 1), pole)]
    assert area_beside_a_square(b, face(b, ball(b), b.file.createIfcEdgeLoop(edges))) < 1e-3


def test_a_crescent_whose_chords_cross_over_is_not_the_rest_of_the_ball():
    b = Building()
    places = [(0.02 * it, 0.3 + 4e-4 * it * (1 - it)) for it in np.linspace(0, 1, 5)]
    far = arc(b, places[-1], (0.01, 0.3002), places[0])
    outer = b.file.createIfcEdgeLoop([arc(b, *places[:3]), arc(b, *places[2:]), far])
    assert area_beside_a_square(b, face(b, ball(b), outer)) < 1e-5


@pytest.mark.parametrize("size", [1e-5, 1e-4])
def test_a_speck_is_not_the_whole_ball(size):
    b = Building()
    outer = loop(b, "edges", on_ball(0, 0.3), on_ball(size, 0.3), on_ball(0, 0.3 + size))
    assert area_beside_a_square(b, face(b, ball(b), outer)) < 1e-8


def test_the_seam_of_a_ball_need_not_join_its_poles():
    b = Building()
    seam = circle(b, 1, 0, 0, pi)
    check(b, brep(b, face(b, ball(b), loop_of(b, (seam, True), (seam, False)))), 4 / 3 * pi)


def test_a_ball_may_have_only_a_pinhole():
    b = Building()
    rim = loop_of(b, (circle(b, 3e-4, 1), False))
    assert area_beside_a_square(b, face(b, ball(b), rim)) == pytest.approx(4 * pi, rel=1e-3)


@pytest.mark.parametrize("fillet", [1e-4, 2e-4, 3e-4])
@pytest.mark.parametrize("radius", [0.05, 0.5])
def test_a_fillet_may_be_finer_than_the_chords_of_its_rim(radius, fillet):
    b = Building("IFC4", "millimetre")
    f, inner = b.file, radius - fillet
    foot, rim, top = circle(b, radius, -0.1, 1), circle(b, radius, 0, 2), circle(b, inner, fillet, 3)
    torus = f.createIfcToroidalSurface(b.axes(), inner / b.unit, fillet / b.unit)
    side = f.createIfcCylindricalSurface(b.axes(), radius / b.unit)
    solid = brep(
        b,
        face(b, f.createIfcPlane(b.axes((0, 0, -0.1))), loop_of(b, (foot, False))),
        face(b, side, loop_of(b, (foot, True)), loop_of(b, (rim, False))),
        face(b, torus, loop_of(b, (rim, True)), loop_of(b, (top, False))),
        face(b, f.createIfcPlane(b.axes((0, 0, fillet))), loop_of(b, (top, True))),
    )
    vertices, triangles, _ = load_mesh(b, solid)[0].arrays()
    assert is_manifold(triangles)
    assert np.linalg.det(vertices[triangles]).sum() / 6 == pytest.approx(pi * radius**2 * (0.1 + fillet), rel=1e-2)


@pytest.mark.parametrize("orientation", [False, True])
def test_the_holes_of_a_dome_may_run_either_way(orientation):
    b, angles = Building(), np.arange(8) * tau / 8
    holes = (
        [arc(b, (it - way, 0.6), (it, 0.6 + 0.8 * way), (it + way, 0.6)) for way in (0.25, -0.25)] for it in angles
    )
    dome = face(b, ball(b), loop_of(b, (circle(b, 1, 0), True)), *map(b.file.createIfcEdgeLoop, holes))
    for it in dome.Bounds[1:]:
        it.Orientation = orientation
    assert area_and_middles(b, sheet(b, dome))[1][:, 2].min() > -1e-9


@pytest.mark.parametrize("wrong", [0, 1])
def test_a_bound_runs_as_most_of_its_edges_do(wrong):
    b = Building()
    edges = [(circle(b, 0.8, 0.6, at * pi / 2, (at + 1) * pi / 2), at != wrong) for at in range(4)]
    assert area_and_middles(b, sheet(b, face(b, ball(b), loop_of(b, *edges))))[0] == pytest.approx(0.4 * tau, rel=2e-3)


@pytest.mark.parametrize("is_cavity", [False, True])
def test_each_part_of_a_shell_faces_as_most_of_it_does(is_cavity):
    b, x = Building(), 0 if is_cavity else 3
    corners = [(x, 0, 1), (x + 0.6, 0, 1), (x, 0.6, 1), (x, 0, 1.6)]
    sides = [(2, 0, 1), (0, 1, 3), (1, 2, 3), (2, 0, 3)]
    loops = (loop(b, "edges", *(corners[it] for it in of[:: -1 if is_cavity else 1])) for of in sides)
    small = [b.file.createIfcFace([b.file.createIfcFaceOuterBound(it, True)]) for it in loops]
    first, *others = round_column(b).Outer.CfsFaces
    check(b, brep(b, first, *small, *others), 3 * pi + (-0.036 if is_cavity else 0.036))


def trimmed_circle(b, *trims):
    basis = b.file.createIfcCircle(b.axes(), 0.5)
    return b.file.createIfcTrimmedCurve(basis, *([b.file.createIfcParameterValue(it)] for it in trims), True)


def pierced(b, *edges):
    outer = loop(b, "edges", (-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0))
    return sheet(b, face(b, b.file.createIfcPlane(b.axes()), outer, b.file.createIfcEdgeLoop(edges)))


@pytest.mark.parametrize("trims", [(0.5, 2.0), (0.0, 3.1), (0.0, 90.0)])
def test_an_edge_may_pass_the_trims_of_its_curve(trims):
    b, ends = Building(), [(0.5, 0, 0), (-0.5, 0, 0)]
    plate = pierced(b, edge(b, *ends, trimmed_circle(b, *trims)), lines(b, *ends[::-1]))
    assert area_and_middles(b, plate)[0] == pytest.approx(4 - pi / 8, abs=1e-3)


@pytest.mark.parametrize("end", [6.28, 360.0, None])
def test_a_closed_edge_may_have_a_curve_that_is_left_open(end):
    b = Building()
    points = [(cos(it) / 2, sin(it) / 2, 0) for it in np.linspace(0, 6.282, 200)]
    curve = trimmed_circle(b, 0.0, end) if end else polyline(b, *points)
    plate = pierced(b, edge(b, points[0], points[0], curve))
    assert area_and_middles(b, plate)[0] == pytest.approx(4 - pi / 4, abs=1e-3)


@pytest.mark.parametrize(("reason", "turns"), [("does not join", (0, pi, 0)), ("malformed", (0, 0))])
def test_an_edge_with_the_wrong_curve_is_listed(reason, turns):
    b = Building()
    curve = b.file.createIfcCircle(b.axes(), 0.4)
    if reason == "malformed":
        points = [b.point(*point_at(0.5, 0, it)) for it in (0, 2, 4, 0)]
        form = "UNSPECIFIED", True, False, [3, 3], [0.0, 1.0], "UNSPECIFIED"
        curve = b.file.createIfcBSplineCurveWithKnots(2, points, *form)
    edges = (edge(b, *(point_at(0.5, 0, it) for it in of), curve) for of in pairwise(turns))
    b.add("IfcPlate", "Plate", b.shape(pierced(b, *edges)))
    [failure] = ifc.load(b.file).failures
    assert reason in failure.reason


@pytest.mark.parametrize("turn", [1e-5, 0, -1e-5])
def test_a_tiny_arc_does_not_go_right_round(turn):
    b = Building()
    edges = [circle(b, 0.5, 0, *it) for it in pairwise([0, 1, 1 + turn, pi])] + [lines(b, (-0.5, 0, 0), (0.5, 0, 0))]
    plate = face(b, b.file.createIfcPlane(b.axes()), b.file.createIfcEdgeLoop(edges))
    assert area_and_middles(b, sheet(b, plate))[0] == pytest.approx(pi / 8, rel=2e-3)


def closed_arc(b, radius, is_clockwise=False):
    """About the origin, with one vertex for both ends."""
    it = circle(b, radius, 0)
    it.EdgeElement.EdgeEnd, it.Orientation = it.EdgeElement.EdgeStart, not is_clockwise
    return it


@pytest.mark.parametrize(
    ("corners", "is_clockwise", "area"),
    [
        pytest.param([(1, 3), (-2, 3), (-2, -3), (1, -3)], False, 18, id="convex"),
        pytest.param([(1, -3), (3, -3), (3, 3), (1, 3)], True, 12, id="concave"),
        pytest.param([(1, -2), (3, -2), (3, 3), (-2, 3), (-2, -2), (0.5, -2), (0.5, 2), (1, 2)], True, 23, id="slot"),
        pytest.param([(2, -1), (2, 1)], False, 1, id="corner"),
        pytest.param([(1, 3), (-2, 3), (-2, -3), (1, -3)], True, 18 - pi, id="round hole"),
        pytest.param([(0.6, -0.2), (0.6, 0.2)], False, pi - 0.08, id="hole in a disc"),
    ],
)
def test_an_arc_with_one_vertex_goes_right_round_only_if_its_loop_then_makes_sense(corners, is_clockwise, area):
    b = Building()
    sides = (lines(b, (*start, 0), (*end, 0)) for start, end in pairwise([(1, 0), *corners, (1, 0)]))
    outline = b.file.createIfcEdgeLoop([closed_arc(b, 1, is_clockwise), *sides])
    plate = face(b, b.file.createIfcPlane(b.axes()), outline)
    assert area_and_middles(b, sheet(b, plate))[0] == pytest.approx(area, rel=2e-3)


@pytest.mark.parametrize("turn", [1e-5, 0, -1e-5])
def test_a_tiny_arc_does_not_go_right_round_a_cylinder(turn):
    b = Building()
    foot = [(circle(b, 0.5, 0, *it), True) for it in pairwise([0, 1, 1 + turn, pi])]
    up, down = lines(b, (-0.5, 0, 0), (-0.5, 0, 1)), lines(b, (0.5, 0, 1), (0.5, 0, 0))
    outer = loop_of(b, *foot, (up, True), (circle(b, 0.5, 1, 0, pi), False), (down, True))
    half = face(b, b.file.createIfcCylindricalSurface(b.axes(), 0.5), outer)
    assert area_and_middles(b, sheet(b, half))[0] == pytest.approx(pi / 2, rel=2e-3)


@pytest.mark.parametrize("turn", [1e-4, 2e-6, -2e-6])
def test_a_hole_of_one_edge_may_have_two_vertices(turn):
    b = Building()
    loops = loop_of(b, (circle(b, 1, 0), True)), loop_of(b, (circle(b, 0.5, 0, 1, 1 + turn), False))
    plate = face(b, b.file.createIfcPlane(b.axes()), *loops)
    assert area_and_middles(b, sheet(b, plate))[0] == pytest.approx(0.75 * pi, rel=2e-3)


def test_a_thin_lens_is_manifold():
    b = Building()
    rim = loop_of(b, (circle(b, 0.02, 0), True))
    plane = b.file.createIfcPlane(b.axes())
    back = face(b, plane, rim)
    back.Bounds[0].Orientation = False
    assert is_manifold(load_mesh(b, brep(b, face(b, plane, rim), back))[0].arrays().triangles)


def test_a_cone_may_end_in_a_tiny_arc():
    b = Building()
    foot, tip = [(0.2, 0, 0), (-0.2, 0, 0)], [(5e-5, 0, 0.2), (-5e-5, 0, 0.2)]
    right, left = (lines(b, *it) for it in zip(foot, tip, strict=True))
    edges = (circle(b, 0.2, 0, 0, pi), True), (left, True), (lines(b, *tip), False), (right, False)
    half = face(b, revolved(b, polyline(b, (0.2, 0), (0, 0.2))), loop_of(b, *edges))
    assert area_and_middles(b, sheet(b, half))[0] == pytest.approx(0.02 * pi * 2**0.5, rel=3e-3)
