"""Faces on spheres, tori and splines, and breps whose coordinates are rounded, against their equations."""

from math import pi

import numpy as np
import pytest
from ifc_files import Building
from test_ifc_faces import area_and_middles, edge, elliptic_column, face, lines, loop, loop_of, sheet
from test_ifc_revolved_faces import elbow, point_at, revolved, turned
from test_ifc_solids import check, direction, polyline
from test_ifc_tapers import load_mesh

from plumbray import ifc
from plumbray.ifc._facing import is_manifold


def brep(b, *faces):
    return b.file.createIfcAdvancedBrep(b.file.createIfcClosedShell(faces))


def circle(b, radius, z, start=0, end=None):
    ends = (point_at(radius, z, it) for it in (start, start if end is None else end))
    return edge(b, *ends, b.file.createIfcCircle(b.axes((0, 0, z)), radius / b.unit))


def round_column(b):
    column = elliptic_column(b, [1, 4], True, 1)
    for side in column.Outer.CfsFaces[:2]:
        side.FaceSurface = b.file.createIfcCylindricalSurface(b.axes(), 1 / b.unit)
    return column


SOLIDS = {
    "elbow": (lambda b: elbow(b, (1, 2, 5), 4.5), pi / 16 * 4.5),
    "frustum": (lambda b: turned(b, "frustum", (1, 2, 5), False), 7 / 12 * pi * 0.2**3),
    "cone": (lambda b: turned(b, "cone", (2,), False), pi / 3 * 0.2**3),
    "dome": (lambda b: turned(b, "dome", (1, 2, 5), False), 2 / 3 * pi * 0.2**3),
    "column": (round_column, 3 * pi),
}


@pytest.mark.parametrize("step", [0.001, 0.01, 0.1])
@pytest.mark.parametrize("kind", SOLIDS)
def test_coordinates_may_be_rounded(kind, step):
    b = Building("IFC4", "millimetre")
    make, volume = SOLIDS[kind]
    solid = make(b)
    for it in b.file.by_type("IfcCartesianPoint"):
        it.Coordinates = (np.rint(np.divide(it.Coordinates, step)) * step).tolist()
    vertices, triangles, _ = load_mesh(b, solid)[0].arrays()
    assert is_manifold(triangles)
    assert np.linalg.det(vertices[triangles]).sum() / 6 == pytest.approx(volume, rel=6e-3)


def spline(b, rows):
    """One patch."""
    grid, counts = [[b.point(*it) for it in row] for row in rows], [len(rows), len(rows[0])]
    knots = *([it, it] for it in counts), [0.0, 1.0], [0.0, 1.0], "UNSPECIFIED"
    return b.file.createIfcBSplineSurfaceWithKnots(
        *(it - 1 for it in counts), grid, "UNSPECIFIED", *[False] * 3, *knots
    )


@pytest.mark.parametrize("is_face", [False, True])
@pytest.mark.parametrize("kind", ["bowl", "saddle"])
def test_a_wide_spline_surface_is_followed_to_a_millimetre(kind, is_face):
    b, steps = Building("IFC4", "millimetre"), (-3, 0, 3)
    # These control points give z = (x^2 + y^2) / 9 and z = xy / 9.
    heights = np.add.outer((1, -1, 1), (1, -1, 1)) if kind == "bowl" else np.outer(steps, steps) / 9
    rows = np.dstack([*np.meshgrid(steps, steps, indexing="ij"), heights])
    item = spline(b, rows.tolist())
    if is_face:
        form = "UNSPECIFIED", False, False, [3, 3], [0.0, 1.0], "UNSPECIFIED"
        sides = (it.tolist() for it in (rows[:, 0], rows[-1], rows[::-1, -1], rows[0, ::-1]))
        curves = ((it, b.file.createIfcBSplineCurveWithKnots(2, [b.point(*p) for p in it], *form)) for it in sides)
        item = sheet(b, face(b, item, b.file.createIfcEdgeLoop([edge(b, it[0], it[-1], of) for it, of in curves])))
    vertices, triangles, _ = load_mesh(b, item)[0].arrays()
    corners = vertices[triangles]
    x, y, z = np.vstack([corners.mean(1), *(corners + np.roll(corners, 1, 1)) / 2]).T
    height, slope = ((x * x + y * y) / 9, np.hypot(x, y) / 4.5) if kind == "bowl" else (x * y / 9, np.hypot(x, y) / 9)
    assert (abs(z - height) / np.hypot(1, slope)).max() < 1e-3
    assert abs(np.linalg.det(np.diff(corners[..., :2], axis=1))).sum() / 2 == pytest.approx(36, rel=1e-4)


def test_a_flat_spline_with_bent_parameters_keeps_its_straight_edges():
    b = Building()
    surface = spline(b, [[(0, 0, 0), (0, 4, 0)], [(4, 0, 0), (12, 9, 0)]])
    outer = loop(b, "edges", (0.1, 0.1, 0), (3.9, 0.1, 0), (3.9, 3.9, 0), (0.1, 3.9, 0))
    slot = loop(b, "edges", (0.2, 0.21, 0), (3.79, 3.8, 0), (3.8, 3.79, 0), (0.21, 0.2, 0))
    assert area_and_middles(b, sheet(b, face(b, surface, outer, slot)))[0] == pytest.approx(3.8**2 - 0.0718, abs=2e-3)


@pytest.mark.parametrize("bound", ["vertex", "seam"])
def test_a_ball_may_be_one_face(bound):
    b = Building("IFC4", "foot")
    axes = b.file.createIfcAxis2Placement3D(b.point(0, 0, 0), direction(b, 0, -1, 0), direction(b, 1, 0, 0))
    seam = edge(b, (0, 0, -0.5), (0, 0, 0.5), b.file.createIfcCircle(axes, 0.5 / b.unit))
    outer = loop_of(b, (seam, True), (seam, False))
    if bound == "vertex":
        outer = b.file.createIfcVertexLoop(seam.EdgeElement.EdgeStart)
    check(b, brep(b, face(b, b.file.createIfcSphericalSurface(b.axes(), 0.5 / b.unit), outer)), pi / 6, rel=4e-3)


@pytest.mark.parametrize("axis", [(0, 0, 1), (1, 0, 0), (0.8, 0, 0.6), (1, 2, 3)])
@pytest.mark.parametrize("is_above", [False, True])
def test_a_face_on_a_sphere_lies_to_the_left_of_its_bound(is_above, axis):
    b = Building()
    position = b.file.createIfcAxis2Placement3D(b.point(0, 0, 0), direction(b, *axis), direction(b, 0, 1, 0))
    rim, height = circle(b, 0.4, 0.3), 0.2 if is_above else 0.8
    cap = face(b, b.file.createIfcSphericalSurface(position, 0.5), loop_of(b, (rim, is_above)))
    lid = face(b, b.file.createIfcPlane(b.axes((0, 0, 0.3))), loop_of(b, (rim, not is_above)))
    check(b, brep(b, cap, lid), pi * height**2 * (0.5 - height / 3), rel=5e-3)


@pytest.mark.parametrize("same_sense", [False, True])
@pytest.mark.parametrize("seams", [(0, pi), (1, 2, 5), (2,)])
def test_an_outer_bound_on_a_torus_encloses_its_face(seams, same_sense):
    b = Building()
    solid = elbow(b, seams, 2)
    for side in solid.Outer.CfsFaces[:-2]:
        side.FaceSurface, side.SameSense = b.file.createIfcToroidalSurface(b.axes(), 1.0, 0.25), same_sense
    check(b, solid, pi / 8)


@pytest.mark.parametrize("seams", [(0, pi), (pi / 2, 3 * pi / 2), (1, 2, 5)])
@pytest.mark.parametrize("turn", [pi / 2, 4.5])
def test_an_elbow_may_be_as_tight_as_its_pipe(turn, seams):
    b = Building("IFC4", "millimetre")
    check(b, elbow(b, seams, turn, width=4), pi / 4 * turn)


def test_a_revolved_face_keeps_the_corners_of_its_curve():
    b = Building()
    corners = [(3, 0), (3, 1), (2, 1), (2, 2)]
    left, right = (lines(b, *(point_at(*it, at) for it in corners)) for at in (0, 2))
    outer = loop_of(b, (circle(b, 3, 0, 0, 2), True), (right, True), (circle(b, 2, 2, 0, 2), False), (left, False))
    area, middles = area_and_middles(b, sheet(b, face(b, revolved(b, polyline(b, *corners)), outer)))
    assert area == pytest.approx(6 + 5 + 4, rel=1e-3)
    radii, z = np.hypot(*middles.T[:2]), middles[:, 2]
    assert abs(np.where(abs(z - 1) < 1e-9, 0, radii - np.where(z < 1, 3, 2))).max() < 1e-3


def test_a_flat_face_may_have_several_parts_and_islands():
    def square(low, high):
        return loop(b, "edges", (low, low, 0), (high, low, 0), (high, high, 0), (low, high, 0))

    b = Building()
    plate = face(b, b.file.createIfcPlane(b.axes()), square(6, 7), square(1, 4), square(0, 5), square(2, 3))
    assert area_and_middles(b, sheet(b, plate))[0] == pytest.approx(1 + 25 - 9 + 1)


def test_a_face_that_its_bounds_do_not_enclose_is_listed():
    b = Building()
    endless = face(b, b.file.createIfcCylindricalSurface(b.axes(), 1.0), loop_of(b, (circle(b, 1, 0), True)))
    b.add("IfcPlate", "Plate", b.shape(sheet(b, endless)))
    [failure] = ifc.load(b.file).failures
    assert "do not enclose" in failure.reason
