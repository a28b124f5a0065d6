"""Faces on an extruded curve: across its corners, and around its bends."""

from itertools import pairwise
from math import pi

import numpy as np
import pytest
import shapely
from boxes import CORNERS, SIDES
from ifc_files import Building
from test_ifc_loops import composite
from test_ifc_solids import check, direction, half_circle, polyline, rectangle
from test_ifc_tapers import load_mesh, profile

from plumbray import ifc

BOX = [(0, 0), (2, 0), (2, 1), (0, 1), (0, 0)]


def extruded(b, curve, at=(0, 0, 0), slope=0):
    section = b.file.createIfcArbitraryOpenProfileDef("CURVE", None, curve)
    return b.file.createIfcSurfaceOfLinearExtrusion(section, b.axes(at), direction(b, 0, slope, 1), 1.0)


def edge(b, start, end, curve):
    ends = (b.file.createIfcVertexPoint(b.point(*it)) for it in (start, end))
    element = b.file.createIfcEdgeCurve(*ends, curve, True)
    return b.file.create_entity("IfcOrientedEdge", EdgeElement=element, Orientation=True)


def lines(b, *points):
    return edge(b, points[0], points[-1], polyline(b, *points))


def loop(b, kind, *corners):
    if kind == "points":
        return b.file.createIfcPolyLoop([b.point(*it) for it in corners])
    ring = [*corners, corners[0]]
    return b.file.createIfcEdgeLoop([lines(b, *it) for it in (pairwise(ring) if kind == "edges" else [ring])])


def loop_of(b, *edges):
    """Each comes with whether it runs forwards."""
    create = b.file.create_entity
    return b.file.createIfcEdgeLoop(
        [create("IfcOrientedEdge", EdgeElement=it.EdgeElement, Orientation=way) for it, way in edges]
    )


def face(b, surface, outer, *holes):
    bounds = [b.file.createIfcFaceOuterBound(outer, True), *(b.file.createIfcFaceBound(it, True) for it in holes)]
    kind = "IfcFaceSurface" if b.file.schema == "IFC2X3" else "IfcAdvancedFace"
    return b.file.create_entity(kind, bounds, surface, True)


def sheet(b, item):
    return b.file.createIfcShellBasedSurfaceModel([b.file.createIfcOpenShell([item])])


def area_and_middles(b, item):
    vertices, triangles, _ = load_mesh(b, item)[0].arrays()
    corners = vertices[triangles]
    area = np.linalg.norm(np.cross(*np.diff(corners, axis=1).swapaxes(0, 1)), axis=1).sum() / 2
    return area, (corners + np.roll(corners, 1, 1)).reshape(-1, 3) / 2


@pytest.mark.parametrize("file", [("IFC2X3", "millimetre"), ("IFC4", "foot")])
@pytest.mark.parametrize("kind", ["points", "edges", "one edge"])
def test_a_bent_face_keeps_its_corners_and_its_holes(kind, file):
    b = Building(*file)
    outer = loop(b, kind, (1, 0, 0), (2, 0, 0), (2, 1, 0), (0, 1, 0), (0, 1, 3), (2, 1, 3), (2, 0, 3), (1, 0, 3))
    across = loop(b, kind, (1.5, 0, 1), (1.5, 0, 2), (2, 0, 2), (2, 0.5, 2), (2, 0.5, 1), (2, 0, 1))
    within = loop(b, kind, (1.5, 1, 1), (1.5, 1, 2), (0.5, 1, 2), (0.5, 1, 1))
    surface = extruded(b, polyline(b, *np.subtract(BOX, 5).tolist()), at=(5, 5, 1))
    area, middles = area_and_middles(b, sheet(b, face(b, surface, outer, across, within)))
    assert area == pytest.approx(10)
    assert abs(middles[:, [0, 1, 1]] - (2, 0, 1)).min(1).max() < 1e-9


@pytest.mark.parametrize("slope", [0, 0.5])
@pytest.mark.parametrize("has_seam", [False, True])
def test_one_face_may_be_every_side_of_a_solid(has_seam, slope):
    b = Building()
    foot, top = ([(x, y + slope * z, z) for x, y in BOX] for z in (0, 1))
    loops = [loop(b, "edges", *foot, *top[::-1])] if has_seam else [loop(b, "one edge", *it[1:]) for it in (foot, top)]
    faces = [face(b, extruded(b, rectangle(b, 0, 0, 2, 1), slope=slope), *loops)]
    faces += (face(b, b.file.createIfcPlane(b.axes(it[0])), loop(b, "edges", *it[1:])) for it in (foot[::-1], top))
    check(b, b.file.createIfcAdvancedBrep(b.file.createIfcClosedShell(faces)), 2, rel=1e-9)


def test_a_bent_face_keeps_its_curved_edges():
    b = Building()
    low, high = (b.file.createIfcCircle(b.axes((0, 0, z)), 1.0) for z in (0, 1))
    back = edge(b, (1, 0, 1), (-1, 0, 1), high)
    back.Orientation = False
    edges = [edge(b, (1, 0, 0), (-1, 0, 0), low), lines(b, (-1, 0, 0), (-3, 0, 0), (-3, 0, 1), (-1, 0, 1)), back]
    surface = extruded(b, composite(b, half_circle(b), polyline(b, (-1, 0), (-3, 0))))
    bent = face(b, surface, b.file.createIfcEdgeLoop([*edges, lines(b, (1, 0, 1), (1, 0, 0))]))
    area, middles = area_and_middles(b, bent)
    assert area == pytest.approx(2 + pi, rel=1e-3)
    assert abs(middles[middles[:, 0] < -1, 1]).max() < 1e-9


def test_an_edge_may_be_a_spline_with_a_corner():
    def kinked(*z):
        points = [b.point(*it, *z) for it in [(-1, 0), (0, 0), (0, 1), (1, 1), (2, 1)]]
        return b.file.createIfcBSplineCurveWithKnots(
            2, points, "UNSPECIFIED", False, False, [3, 2, 3], [0.0, 1.0, 2.0], "UNSPECIFIED"
        )

    b = Building()
    low, high = (edge(b, (-1, 0, z), (2, 1, z), kinked(z)) for z in (0, 1))
    high.Orientation = False
    outer = b.file.createIfcEdgeLoop([low, lines(b, (2, 1, 0), (2, 1, 1)), high, lines(b, (-1, 0, 1), (-1, 0, 0))])
    area, middles = area_and_middles(b, sheet(b, face(b, extruded(b, kinked()), outer)))
    assert area == pytest.approx(3 + np.arcsinh(1) / 2**0.5, rel=1e-3)
    assert middles[middles[:, 0] > 1e-9, 1] == pytest.approx(1)


def test_a_face_whose_edges_cut_a_corner_is_listed():
    b = Building()
    outer = loop(b, "points", (0, 0, 0), (1, 0, 0), (2, 0.5, 0), (2, 1, 0), (2, 1, 1), (2, 0, 1), (0, 0, 1))
    b.add("IfcPlate", "Plate", b.shape(sheet(b, face(b, extruded(b, polyline(b, *BOX)), outer))))
    [failure] = ifc.load(b.file).failures
    assert "leaves its surface" in failure.reason


def elliptic_column(b, angles, has_seams, width=0.5):
    """Its sides part at these angles."""

    def at(angle, z):
        return np.cos(angle), np.sin(angle) * width, z

    radii, spans = (1 / b.unit, width / b.unit), [*pairwise([*angles, angles[0]])]
    foot, top = (
        [edge(b, at(start, z), at(end, z), b.file.createIfcEllipse(b.axes((0, 0, z)), *radii)) for start, end in spans]
        for z in (0, 3)
    )
    seams = [lines(b, at(it, 0), at(it, 3)) for it in angles]
    surface = extruded(b, b.file.createIfcEllipse(b.file.createIfcAxis2Placement2D(b.point(0, 0)), *radii))
    surface.SweptCurve = b.file.createIfcArbitraryClosedProfileDef("CURVE", None, surface.SweptCurve.Curve)
    faces = [
        face(b, surface, loop_of(b, (low, True), (right, True), (high, False), (left, False)))
        if has_seams
        else face(b, surface, loop_of(b, (low, True)), loop_of(b, (high, False)))
        for low, high, (left, right) in zip(foot, top, pairwise([*seams, seams[0]]), strict=True)
    ]
    for z, edges in (0, [(it, False) for it in foot[::-1]]), (3, [(it, True) for it in top]):
        faces.append(face(b, b.file.createIfcPlane(b.axes((0, 0, z))), loop_of(b, *edges)))
    return b.file.createIfcAdvancedBrep(b.file.createIfcClosedShell(faces))


@pytest.mark.parametrize("unit", ["metre", "millimetre"])
@pytest.mark.parametrize(
    ("angles", "has_seams"), [([0, pi], True), ([1, 4], True), ([0], True), ([2], True), ([2], False)]
)
def test_the_sides_of_a_column_follow_its_ellipse_wherever_they_part(angles, has_seams, unit):
    b = Building("IFC4", unit)
    vertices, triangles, _ = load_mesh(b, elliptic_column(b, angles, has_seams))[0].arrays()
    corners = vertices[triangles]
    assert np.linalg.det(corners).sum() / 6 == pytest.approx(1.5 * pi, rel=2e-3)
    sides = corners[np.ptp(corners[..., 2], axis=1) > 0]
    x, y, _ = ((sides + np.roll(sides, 1, 1)) / 2).T
    assert abs(np.hypot(x, 2 * y) - 1).max() < 1e-3


def test_a_closed_edge_starts_at_its_vertex():
    b = Building()
    column = elliptic_column(b, [2], True, 1)
    column.Outer.CfsFaces[0].FaceSurface = b.file.createIfcCylindricalSurface(b.axes(), 1.0)
    check(b, column, 3 * pi)


@pytest.mark.parametrize("unit", ["metre", "millimetre"])
@pytest.mark.parametrize(("angles", "has_seams"), [([0, 3], True), ([2], True), ([2], False)])
def test_a_column_on_a_closed_spline_may_have_a_slanted_top(angles, has_seams, unit):
    b = Building("IFC4", unit)
    column = elliptic_column(b, angles, has_seams)
    corners = np.array([(6, 0), (3, 4), (-2, 3), (-5, 0), (-1, -4), (4, -2), (6, 0), (3, 4)], float)

    def at(places):
        spans, t = np.divmod(np.atleast_1d(places)[:, None], 1)
        first, second, third = (corners[spans[:, 0].astype(int) + it] for it in range(3))
        return ((1 - t) ** 2 * first + (1 + 2 * t * (1 - t)) * second + t**2 * third) / 2

    def raised(point, is_top):
        return b.point(*point.tolist(), is_top * (3 + 0.3 * float(point[0])))

    def spline(points):
        form = "UNSPECIFIED", True, False, [1] * 11, [*map(float, range(11))], "UNSPECIFIED"
        return b.file.createIfcBSplineCurveWithKnots(2, points, *form)

    for vertex in b.file.by_type("IfcVertexPoint"):
        x, y, z = vertex.VertexGeometry.Coordinates
        vertex.VertexGeometry = raised(at(np.arctan2(2 * y, x))[0], z > 0)
    for it in b.file.by_type("IfcEdgeCurve"):
        if it.EdgeGeometry.is_a("IfcEllipse"):
            it.EdgeGeometry = spline([raised(of, it.EdgeGeometry.Position.Location[0][2] > 0) for of in corners])
        else:
            it.EdgeGeometry.Points = it.EdgeStart.VertexGeometry, it.EdgeEnd.VertexGeometry
    side, *_, top = column.Outer.CfsFaces
    side.FaceSurface.SweptCurve.OuterCurve = spline([b.point(*it) for it in corners.tolist()])
    top.FaceSurface.Position.Axis = direction(b, -0.3, 0, 1)

    plan = shapely.Polygon(at(np.arange(0, 6, 0.002)))
    vertices, triangles, _ = load_mesh(b, column)[0].arrays()
    facets = vertices[triangles]
    assert np.linalg.det(facets).sum() / 6 == pytest.approx(plan.area * (3 + 0.3 * plan.centroid.x), rel=1e-3)
    sides = facets[(facets[..., 2].min(1) < 1e-9) & (facets[..., 2].max(1) > 1)]
    assert shapely.distance(plan.exterior, shapely.points((sides + np.roll(sides, 1, 1)) / 2)).max() < 1e-3


def test_a_face_that_goes_right_round_keeps_a_hole_above_its_vertex():
    b = Building()
    tube = elliptic_column(b, [0], False).Outer.CfsFaces[0]
    x, y = np.cos(0.5), np.sin(0.5) / 2
    low, high = (edge(b, (x, -y, z), (x, y, z), b.file.createIfcEllipse(b.axes((0, 0, z)), 1.0, 0.5)) for z in (1, 2))
    high.Orientation = False
    hole = b.file.createIfcEdgeLoop([low, lines(b, (x, y, 1), (x, y, 2)), high, lines(b, (x, -y, 2), (x, -y, 1))])
    tube.Bounds += (b.file.createIfcFaceBound(hole, True),)
    angles = np.linspace(-0.5, 0.5, 1001)
    width = shapely.LineString(np.c_[np.cos(angles), np.sin(angles) / 2]).length
    assert area_and_middles(b, sheet(b, tube))[0] == pytest.approx(3 * 4.84422 - width, rel=1e-3)


@pytest.mark.parametrize("angles", [[1, 4], [2]])
def test_extruded_faces_meet_a_face_on_a_spline_surface(angles):
    b = Building()
    column = elliptic_column(b, angles, True)
    grid = [[b.point(x, y, 3) for y in (-2, 2)] for x in (-2, 2)]
    form = "UNSPECIFIED", False, False, False, [2, 2], [2, 2], [0.0, 1.0], [0.0, 1.0], "UNSPECIFIED"
    column.Outer.CfsFaces[-1].FaceSurface = b.file.createIfcBSplineSurfaceWithKnots(1, 1, grid, *form)
    check(b, column, 1.5 * pi)


def test_a_void_may_have_extruded_faces():
    b = Building()
    corners = np.where(np.greater(CORNERS, np.mean(CORNERS)), 4, -1).tolist()
    loops = (loop(b, "points", *(corners[it] for it in of)) for of in SIDES)
    outer = b.file.createIfcClosedShell([b.file.createIfcFace([b.file.createIfcFaceBound(it, True)]) for it in loops])
    check(b, b.file.createIfcAdvancedBrepWithVoids(outer, [elliptic_column(b, [2], True).Outer]), 125 - 1.5 * pi)


@pytest.mark.parametrize("kind", ["column", "revolution"])
def test_a_mapped_item_does_not_enlarge_the_error_of_chords(kind):
    b = Building()
    axis = b.file.createIfcAxis1Placement(b.point(0, 0, 0), direction(b, 0, 1, 0))
    drum = b.file.createIfcRevolvedAreaSolid(profile(b, "Rectangle", 1, 1, at=(0.5, 0)), b.axes(), axis, 2 * pi)
    item = drum if kind == "revolution" else elliptic_column(b, [2], True, 1)
    b.add("IfcColumn", "Column", b.shape(b.mapped(b.source(item), scale=(20, 20, 20))))
    x, y = 20 * np.cos(angles := np.arange(500)), 20 * np.sin(angles)
    points = np.c_[x, 0 * x, y] if kind == "revolution" else np.c_[x, y, 0 * x + 30]
    assert abs(ifc.load(b.file).scene.closest_point(points)["point"] - points).max() < 1e-3


def test_an_extruded_curve_that_ifcopenshell_cannot_read_is_listed():
    b = Building()
    curve = half_circle(b)
    curve.Trim2 = curve.Trim1
    b.add("IfcPlate", "Plate", b.shape(extruded(b, curve)))
    [failure] = ifc.load(b.file).failures
    assert "degenerate" in failure.reason
