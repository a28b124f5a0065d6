"""Breps that are written as exporters write them, against closed forms."""

from math import pi

import numpy as np
import pytest
from ifc_files import Building
from test_ifc_curved_faces import brep, circle
from test_ifc_faces import edge, face, lines, loop_of
from test_ifc_revolved_faces import elbow
from test_ifc_solids import check, direction

from plumbray import ifc


def tilted(x, y, z):
    return x + 1, 0.6 * y - 0.8 * z + 2, 0.8 * y + 0.6 * z + 3


def half_bar(b, kind):
    """It is 2 long. As from Revit, the swept curve and the direction are in the coordinates of the item."""
    f, way = b.file, direction(b, 0, -0.8, 0.6)

    def arc(z):
        ends = [[b.point(*tilted(x, 0, z))] for x in (0.3, -0.3)]
        if kind == "spline":
            points = [b.point(*tilted(x, y, z)) for x, y in ((0.3, 0), (0.3, 0.4), (-0.3, 0.4), (-0.3, 0))]
            knots = [4, 4], [0.0, 1.0], "UNSPECIFIED", [1.0, 1 / 3, 1 / 3, 1.0]
            basis = f.createIfcRationalBSplineCurveWithKnots(3, points, "UNSPECIFIED", False, False, *knots)
        else:
            axes = f.createIfcAxis2Placement3D(b.point(*tilted(0, 0, z)), way, direction(b, 1, 0, 0))
            basis = f.createIfcTrimmedCurve(f.createIfcEllipse(axes, 300.0, 200.0), *ends, True, "CARTESIAN")
        return f.createIfcTrimmedCurve(basis, *ends, True, "CARTESIAN")

    foot, top = (edge(b, tilted(0.3, 0, z), tilted(-0.3, 0, z), arc(z)) for z in (0, 2))
    low, high = (lines(b, tilted(0.3, 0, z), tilted(-0.3, 0, z)) for z in (0, 2))
    right, left = (lines(b, tilted(x, 0, 0), tilted(x, 0, 2)) for x in (0.3, -0.3))
    section = f.create_entity(
        f"IfcArbitrary{'Open' if kind == 'spline' else 'Closed'}ProfileDef", "CURVE", None, arc(0)
    )
    position = f.createIfcAxis2Placement3D(b.point(*tilted(0.3, 0, 0)), way, direction(b, 1, 0, 0))
    surface, plane = f.createIfcSurfaceOfLinearExtrusion(section, position, way, 2 / 0.3048), f.createIfcPlane(position)
    return brep(
        b,
        face(b, surface, loop_of(b, (foot, True), (left, True), (top, False), (right, False))),
        face(b, plane, loop_of(b, (low, False), (right, True), (high, True), (left, False))),
        face(b, plane, loop_of(b, (low, True), (foot, False))),
        face(b, plane, loop_of(b, (top, True), (high, False))),
    )


@pytest.mark.parametrize("kind", ["spline", "ellipse"])
def test_an_extruded_curve_may_be_in_place_already(kind):
    b = Building("IFC4", "millimetre")
    check(b, half_bar(b, kind), pi * 0.3 * 0.2, rel=4e-3)


def test_an_extruded_curve_that_fits_neither_way_is_listed():
    b = Building("IFC4", "millimetre")
    b.add("IfcColumn", "Column", b.shape(half_bar(b, "ellipse")))
    b.file.by_type("IfcSurfaceOfLinearExtrusion")[0].ExtrudedDirection = direction(b, 0, 0, 1)
    [failure] = ifc.load(b.file).failures
    assert "leaves its surface" in failure.reason


def ball(b, heights):
    """Of radius 0.5, with a rim at each height."""
    rims = [[circle(b, (0.25 - z * z) ** 0.5, z, *it) for it in ((0, pi), (pi, 0))] for z in heights]
    loops = [[loop_of(b, *((it, way) for it in of)) for way in (True, False)] for of in rims]
    return b.file.createIfcSphericalSurface(b.axes(), 0.5 / b.unit), loops


@pytest.mark.parametrize("z", [0, 0.3])
@pytest.mark.parametrize("is_exported_wrong", [False, True])
def test_a_lone_bound_is_reversed_only_if_that_fits_its_neighbours(is_exported_wrong, z):
    b = Building("IFC4", "millimetre")
    sphere, [(forwards, backwards)] = ball(b, [z])
    cap = b.file.createIfcFaceBound(forwards if is_exported_wrong else backwards, False)
    faces = b.file.createIfcAdvancedFace([cap], sphere, True), face(b, b.file.createIfcPlane(b.axes()), backwards)
    radius, height = (0.25 - z * z) ** 0.5, 0.5 - z
    bounds = [(-radius, -radius, z), (radius, radius, 0.5)]
    check(b, brep(b, *faces), pi * height**2 * (0.5 - height / 3), bounds, rel=6e-3)


def test_a_hole_that_is_given_as_a_face_is_not_the_rest_of_its_sphere():
    b = Building("IFC4", "millimetre")
    sphere, [(forwards, backwards)] = ball(b, [0.3])
    hole = b.file.createIfcAdvancedFace([b.file.createIfcFaceBound(backwards, False)], sphere, True)
    check(b, brep(b, hole, face(b, b.file.createIfcPlane(b.axes()), forwards)), pi * 0.04 * (0.5 - 0.2 / 3), rel=6e-3)


def test_each_lump_of_a_shell_faces_out():
    b = Building("IFC4", "millimetre")
    first, second = (elbow(b, (0, pi), 1, width=it).Outer.CfsFaces for it in (1, 0.5))
    for point in {it for of in second for it in b.file.traverse(of) if it.is_a("IfcCartesianPoint")}:
        is_axis = any(it.is_a("IfcAxis1Placement") for it in b.file.get_inverse(point))
        if len(point.Coordinates) == 3 and not is_axis:
            point.Coordinates = np.add(point.Coordinates, (0, 0, 1000)).tolist()
    for it in second[:2]:
        it.Bounds = [b.file.createIfcFaceBound(it.Bounds[0].Bound, False)]
    check(b, brep(b, *(it for of in zip(first, second, strict=True) for it in of)), 1.5 * pi / 16, rel=3e-3)


def test_a_circle_that_is_a_whole_loop_stays_whole_in_another():
    b = Building("IFC4", "millimetre")
    f, foot, tips = b.file, circle(b, 0.5, 0), [(0.5, 0, 0), (-0.5, 0, 1)]
    slope = f.createIfcAxis2Placement3D(b.point(0, 0, 0.5), direction(b, 1, 0, 1), direction(b, 1, 0, -1))
    up, down = (edge(b, *it, f.createIfcEllipse(slope, 500 * 2**0.5, 500.0)) for it in (tips, tips[::-1]))
    side = face(b, f.createIfcCylindricalSurface(b.axes(), 500.0), loop_of(b, (foot, True), (down, False), (up, False)))
    floor = face(b, f.createIfcPlane(b.axes()), loop_of(b, (foot, False)))
    check(b, brep(b, side, floor, face(b, f.createIfcPlane(slope), loop_of(b, (up, True), (down, True)))), pi / 8)
