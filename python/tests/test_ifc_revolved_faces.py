"""Faces on a revolved curve, against Pappus's theorem."""

from itertools import pairwise
from math import cos, pi, sin

import pytest
from ifc_files import Building
from test_ifc_faces import edge, face, lines, loop_of
from test_ifc_solids import check, direction, polyline
from test_ifc_tapers import load_mesh

from plumbray.ifc._facing import is_closed


def point_at(radius, height, angle):
    return radius * cos(angle), radius * sin(angle), height


def revolved(b, curve):
    """About Z, which is the Y of the curve."""
    position = b.file.createIfcAxis2Placement3D(b.point(0, 0, 0), direction(b, 0, -1, 0), direction(b, 1, 0, 0))
    axis = b.file.createIfcAxis1Placement(b.point(0, 0, 0), direction(b, 0, 1, 0))
    section = b.file.createIfcArbitraryOpenProfileDef("CURVE", None, curve)
    return b.file.createIfcSurfaceOfRevolution(section, position, axis)


def elbow(b, seams, turn, is_clockwise=False, width=1):
    """A bar 0.5 high, bent at a radius of 1. Its faces part at the `seams`, which are angles around the bar."""
    f, angles = b.file, (1, 1 + turn)
    places = [(1 + 0.25 * width * cos(it), 0.25 * sin(it)) for it in seams]

    def conic(position):
        if width == 1:
            return f.createIfcCircle(position, 0.25 / b.unit)
        return f.createIfcEllipse(position, 0.25 * width / b.unit, 0.25 / b.unit)

    def end(angle):
        normal, outwards = direction(b, sin(angle), -cos(angle), 0), direction(b, cos(angle), sin(angle), 0)
        return f.createIfcAxis2Placement3D(b.point(*point_at(1, 0, angle)), normal, outwards)

    spans = [*pairwise([*places, places[0]])]
    first, last = ([edge(b, *(point_at(*it, at) for it in of), conic(end(at))) for of in spans] for at in angles)
    along = [
        edge(b, *(point_at(r, z, it) for it in angles), f.createIfcCircle(b.axes((0, 0, z)), r / b.unit))
        for r, z in places
    ]
    faces = []
    for span, start, stop, (low, high) in zip(spans, first, last, pairwise([*along, along[0]]), strict=True):
        trims = ([b.point(*it)] for it in span[:: -1 if is_clockwise else 1])
        basis = conic(f.createIfcAxis2Placement2D(b.point(1, 0)))
        surface = revolved(b, f.createIfcTrimmedCurve(basis, *trims, not is_clockwise, "CARTESIAN"))
        faces.append(face(b, surface, loop_of(b, (low, True), (stop, True), (high, False), (start, False))))
        faces[-1].SameSense = not is_clockwise
    faces.append(face(b, f.createIfcPlane(end(angles[0])), loop_of(b, *((it, True) for it in first))))
    faces.append(face(b, f.createIfcPlane(end(angles[1])), loop_of(b, *((it, False) for it in last[::-1]))))
    faces[-1].SameSense = False
    return f.createIfcAdvancedBrep(f.createIfcClosedShell(faces))


@pytest.mark.parametrize("width", [1, 1.5])
@pytest.mark.parametrize(
    ("seams", "turn", "is_clockwise"),
    [((0, pi), pi / 2, False), ((pi / 2, 3 * pi / 2), pi, True), ((0, pi / 2, pi), 0.3, True), ((1, 2, 5), 4.5, False)],
)
def test_an_elbow_is_whole(seams, turn, is_clockwise, width):
    b = Building("IFC4", "millimetre")
    check(b, elbow(b, seams, turn, is_clockwise, width), pi / 16 * turn * width)


def turned(b, kind, seams, is_placed):
    """A solid of radius 0.2 on the XY plane. Revit gives its surface no position, and a curve in space."""
    f, top = b.file, (0.1, 0.2) if kind == "frustum" else (0, 0.2)

    def meridian(angle):
        ends = point_at(0.2, 0, angle), point_at(*top, angle)
        if kind != "dome":
            return lines(b, *ends)
        axes = direction(b, sin(angle), -cos(angle), 0), direction(b, cos(angle), sin(angle), 0)
        return edge(b, *ends, f.createIfcCircle(f.createIfcAxis2Placement3D(b.point(0, 0, 0), *axes), 0.2 / b.unit))

    def ring(radius, z):
        circle = f.createIfcCircle(b.axes((0, 0, z)), radius / b.unit)
        return [edge(b, *(point_at(radius, z, it) for it in of), circle) for of in pairwise([*seams, seams[0]])]

    ends = [(0.2, 0), top] if is_placed else [point_at(0.2, 0, 0), point_at(*top, 0)]
    curve = polyline(b, *ends)
    if kind == "dome":
        flat = f.createIfcCircle(f.createIfcAxis2Placement2D(b.point(0, 0)), 0.2 / b.unit)
        basis = flat if is_placed else meridian(0).EdgeElement.EdgeGeometry
        curve = f.createIfcTrimmedCurve(basis, *([b.point(*it)] for it in ends), True, "CARTESIAN")
    surface = revolved(b, curve)
    if not is_placed:
        surface.Position, surface.AxisPosition.Axis = None, direction(b, 0, 0, 1)
    foot, rim, ups = ring(0.2, 0), ring(*top) if top[0] else [], [*map(meridian, seams)]
    faces = [
        face(
            b,
            surface,
            loop_of(b, (foot[at], True), (right, True), *((it, False) for it in rim[at : at + 1]), (left, False)),
        )
        for at, (left, right) in enumerate(pairwise([*ups, ups[0]]))
    ]
    for z, edges in (0, [(it, False) for it in foot[::-1]]), (0.2, [(it, True) for it in rim]):
        faces += [face(b, f.createIfcPlane(b.axes((0, 0, z))), loop_of(b, *edges))] if edges else []
    return f.createIfcAdvancedBrep(f.createIfcClosedShell(faces))


@pytest.mark.parametrize("is_placed", [False, True])
@pytest.mark.parametrize("seams", [(0, pi), (1, 2, 5), (0,), (2,)])
@pytest.mark.parametrize(("kind", "share"), [("frustum", 7 / 12), ("cone", 1 / 3), ("dome", 2 / 3)])
def test_a_turned_solid_is_whole(kind, share, seams, is_placed):
    b = Building("IFC4", "millimetre")
    check(b, turned(b, kind, seams, is_placed), share * pi * 0.2**3, rel=6e-3)


def test_a_cone_may_reach_past_the_ends_of_its_line():
    b = Building("IFC4", "millimetre")
    solid = turned(b, "frustum", (0, pi), False)
    [surface] = b.file.by_type("IfcSurfaceOfRevolution")
    surface.SweptCurve.Curve = polyline(b, (0.175, 0, 0.05), (0.125, 0, 0.15))
    check(b, solid, 7 / 12 * pi * 0.2**3, rel=6e-3)


@pytest.mark.parametrize("turn", [1, 4.5])
def test_an_elbow_with_no_seam_lies_between_its_ends(turn):
    b = Building("IFC4", "millimetre")
    solid = elbow(b, (0,), turn)
    side = solid.Outer.CfsFaces[0]
    _, stop, _, start = side.Bounds[0].Bound.EdgeList
    side.Bounds = [b.file.createIfcFaceBound(b.file.createIfcEdgeLoop([it]), True) for it in (stop, start)]
    curve = side.FaceSurface.SweptCurve.Curve
    curve.Trim1, curve.Trim2 = ([b.file.createIfcParameterValue(it)] for it in (0.0, 2 * pi))
    check(b, solid, pi / 16 * turn)


@pytest.mark.parametrize("turn", [1, 4.5])
def test_a_wedge_of_a_ball_lies_between_its_flat_faces(turn):
    b = Building("IFC4", "millimetre")
    f, poles = b.file, ((0, 0, -0.5), (0, 0, 0.5))
    axes = [(direction(b, sin(it), -cos(it), 0), direction(b, cos(it), sin(it), 0)) for it in (0, turn)]
    places = [f.createIfcAxis2Placement3D(b.point(0, 0, 0), *it) for it in axes]
    first, last = (edge(b, *poles, f.createIfcCircle(it, 500.0)) for it in places)
    core, circle = lines(b, *poles), f.createIfcCircle(f.createIfcAxis2Placement2D(b.point(0, 0)), 500.0)
    arc = f.createIfcTrimmedCurve(circle, [b.point(0, -0.5)], [b.point(0, 0.5)], True, "CARTESIAN")
    faces = [
        face(b, revolved(b, arc), loop_of(b, (last, True), (first, False))),
        face(b, f.createIfcPlane(places[0]), loop_of(b, (first, True), (core, False))),
        face(b, f.createIfcPlane(places[1]), loop_of(b, (core, True), (last, False))),
    ]
    faces[-1].SameSense = False
    check(b, f.createIfcAdvancedBrep(f.createIfcClosedShell(faces)), turn / 12, rel=4e-3)


def test_each_face_may_have_its_own_copy_of_an_edge():
    b = Building("IFC4", "millimetre")
    solid = elbow(b, (0, pi), 1)
    for use in b.file.by_type("IfcOrientedEdge"):
        use.EdgeElement = b.file.createIfcEdgeCurve(*use.EdgeElement)
    assert is_closed(load_mesh(b, solid)[0].arrays().triangles)


@pytest.mark.parametrize("has_revolved_face", [False, True])
def test_a_spline_surface_keeps_its_weights(has_revolved_face):
    b = Building("IFC4", "millimetre")
    solid, weights = turned(b, "frustum", (0, pi), False), [1.0, 0.5**0.5, 1.0, 0.5**0.5, 1.0]
    for side, start in [*zip(solid.Outer.CfsFaces, (0, pi), strict=False)][has_revolved_face:]:
        rows = [
            [b.point(*point_at(radius / weight, z, start + at * pi / 4)) for radius, z in ((0.2, 0), (0.1, 0.2))]
            for at, weight in enumerate(weights)
        ]
        knots = [3, 2, 3], [2, 2], [0.0, 0.5, 1.0], [0.0, 1.0], "UNSPECIFIED"
        side.FaceSurface = b.file.createIfcRationalBSplineSurfaceWithKnots(
            2, 1, rows, "UNSPECIFIED", False, False, False, *knots, [[it, it] for it in weights]
        )
    check(b, solid, 7 / 12 * pi * 0.2**3, bounds=[(-0.2, -0.2, 0), (0.2, 0.2, 0.2)], rel=8e-3)
