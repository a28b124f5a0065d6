"""Faces on an extruded curve: across its corners, and around its bends."""

from itertools import pairwise
from math import pi

import numpy as np
import pytest
from ifc_files import Building
from test_ifc_loops import composite
from test_ifc_solids import check, direction, half_circle, polyline, rectangle
from test_ifc_tapers import load_mesh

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

    def loop_of(*edges):
        uses = (
            b.file.create_entity("IfcOrientedEdge", EdgeElement=it.EdgeElement, Orientation=way) for it, way in edges
        )
        return b.file.createIfcEdgeLoop([*uses])

    radii, spans = (1 / b.unit, width / b.unit), [*pairwise([*angles, angles[0]])]
    foot, top = (
        [edge(b, at(start, z), at(end, z), b.file.createIfcEllipse(b.axes((0, 0, z)), *radii)) for start, end in spans]
        for z in (0, 3)
    )
    seams = [lines(b, at(it, 0), at(it, 3)) for it in angles]
    surface = extruded(b, b.file.createIfcEllipse(b.file.createIfcAxis2Placement2D(b.point(0, 0)), *radii))
    surface.SweptCurve = b.file.createIfcArbitraryClosedProfileDef("CURVE", None, surface.SweptCurve.Curve)
    faces = [
        face(b, surface, loop_of((low, True), (right, True), (high, False), (left, False)))
        if has_seams
        else face(b, surface, loop_of((low, True)), loop_of((high, False)))
        for low, high, (left, right) in zip(foot, top, pairwise([*seams, seams[0]]), strict=True)
    ]
    for z, edges in (0, [(it, False) for it in foot[::-1]]), (3, [(it, True) for it in top]):
        faces.append(face(b, b.file.createIfcPlane(b.axes((0, 0, z))), loop_of(*edges)))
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
