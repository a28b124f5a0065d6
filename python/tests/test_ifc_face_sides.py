"""Faces whose bounds enclose either part of a sphere or a torus, against Pappus's theorem."""

from itertools import combinations, pairwise
from math import asin, atan2, cos, hypot, pi, sin

import numpy as np
import pytest
import shapely
from ifc_files import Building
from test_ifc_curved_faces import brep, circle
from test_ifc_faces import area_and_middles, loop_of
from test_ifc_revolved_faces import revolved
from test_ifc_solids import check, direction, polyline

from plumbray import ifc

SHALLOW = asin(0.2)
# Anticlockwise outlines of radius and height. Each step is a corner, or an arc: its centre, radius and two angles.
# Arcs meet no seam, so each could be the rest of its circle.
SOLIDS = {
    "filleted rod": [(0, 0), (0.2, 0), ((0.15, 0.5), 0.05, 0, pi / 2), (0, 0.55)],
    "rod with shallow ends": [((0, 0.5), 0.5, -pi / 2, SHALLOW - pi / 2), ((0, 5), 0.5, pi / 2 - SHALLOW, pi / 2)],
    "tank": [(0, 0), (0.3, 0), ((0.2, 1), 0.1, 0, pi / 3), ((0, 1 - 0.2 * 3**0.5), 0.5, pi / 3, pi / 2)],
    "ball of two faces": [((0, 0), 0.3, -pi / 2, 0), ((0, 0), 0.3, 0, pi / 2)],
    "ball of three faces": [((0, 0), 0.3, *it) for it in pairwise([-pi / 2, -0.2, 0.3, pi / 2])],
    "ring": [((0.5, 0), 0.1, *it) for it in pairwise([1, 1 + pi, 1 + 2 * pi])],
    "dome": [(0, 0.1), ((0, 0), 0.2, pi / 6, pi / 2)],
    "dimple": [(0, -1), (1, -1), (1, 0), ((0, 0), 0.2, 0, -pi / 2)],
    "cup": [(0, -1), (0.2, -1), ((0, 0), 0.2, 0, -pi / 2)],
    "cove": [(0.2, 0), ((0.3, 0.1), 0.1, -pi / 2, -pi), (0.2, 0)],
    "knob": [(0, -1), (0.1, -1), ((0, 0), 0.2, -pi / 3, pi / 2)],
    "foil": [((0, 0), 0.3, pi / 6, pi / 2), ((0, 0), 0.2997, pi / 2, pi / 6), (0.3 * cos(pi / 6), 0.15)],
    "lens": [(0, 2 * cos(0.4)), ((0, 0), 2, pi / 2 - 0.4, pi / 2)],
    "napkin ring": [((0, 0), 2, -0.4, 0.4), (2 * cos(0.4), -2 * sin(0.4))],
    "bead": [((2, 0), 1, pi / 2 - 0.5, pi / 2 + 0.5), (2 + sin(0.5), cos(0.5))],
    "bowl with a sharp lip": [
        ((0, 0), hypot(0.2, 0.6), -pi / 2, atan2(0.6, 0.2)),
        ((0, 0.15), hypot(0.2, 0.45), atan2(0.45, 0.2), -pi / 2),
    ],
    "small cavity with a small mouth": [
        (0, -0.02),
        (0.02, -0.02),
        (0.02, 0.01 * cos(0.05)),
        ((0, 0), 0.01, pi / 2 - 0.05, -pi / 2),
    ],
    "hooked ring": [((0.55, 0), 0.25, pi / 2, 6.64), ((0.95, 0.03), 0.47, -2.98, -3.6), (0.55, 0.25)],
    "cavity with a small mouth": [(0, -1), (1, -1), (1, 0.5 * cos(0.05)), ((0, 0), 0.5, pi / 2 - 0.05, -pi / 2)],
}
MENDABLE = [*SOLIDS][:6]


def points_of(step):
    if len(step) == 2:
        return [step]
    (radius, height), size, *angles = step
    return [(radius + size * cos(it), height + size * sin(it)) for it in np.linspace(*angles, 200)]


def turned(b, kind, is_inside_out=False, is_elementary=False):
    """The solid, its faces on spheres and tori, and its volume. The others are revolved, or planes and cylinders."""
    f, circles, faces, rounded = b.file, {}, [], []

    def add(surface, start, end, same_sense):
        bounds = []
        for place, way in (start, True), (end, False):
            if (place := tuple(np.round(place, 9).tolist()))[0]:
                edge = circles.setdefault(place, circle(b, *place))
                bounds.append(f.createIfcFaceBound(loop_of(b, (edge, way != is_inside_out)), True))
        faces.append(f.createIfcAdvancedFace(bounds, surface, same_sense != is_inside_out))

    runs = [*map(points_of, SOLIDS[kind])]
    for before, after in pairwise(runs):
        start, end = before[-1], after[0]
        if not np.allclose(start, end) and start[0] + end[0] > 1e-9:
            if is_elementary and np.isclose(start[1], end[1]):
                add(f.createIfcPlane(b.axes((0, 0, end[1]))), start, end, bool(start[0] > end[0]))
            elif is_elementary and np.isclose(start[0], end[0]):
                add(f.createIfcCylindricalSurface(b.axes(), end[0] / b.unit), start, end, bool(end[1] > start[1]))
            else:
                add(revolved(b, polyline(b, start, end)), start, end, True)
    for step, run in zip(SOLIDS[kind], runs, strict=True):
        if len(run) > 1:
            (radius, height), size, first, last = step
            axes = b.axes((0, 0, height))
            surface = (
                f.createIfcToroidalSurface(axes, radius, size) if radius else f.createIfcSphericalSurface(axes, size)
            )
            add(surface, run[0], run[-1], last > first)
            rounded.append(faces[-1])
    outline = shapely.Polygon(np.vstack(runs))
    return brep(b, *faces), rounded, 2 * pi * outline.centroid.x * outline.area


def reverse_senses(solid):
    for it in solid.Outer.CfsFaces:
        it.SameSense = not it.SameSense


def assert_listed(b, solid):
    b.add("IfcColumn", "Column", b.shape(solid))
    [failure] = ifc.load(b.file).failures
    assert "which part of its surface" in failure.reason


@pytest.mark.parametrize("is_elementary", [False, True])
@pytest.mark.parametrize("kind", SOLIDS)
def test_a_sound_solid_is_read_as_it_is_written(kind, is_elementary):
    b = Building()
    solid, _, volume = turned(b, kind, is_elementary=is_elementary)
    # The chords of the foil stray further than it is thick.
    check(b, solid, volume, rel={"foil": 1, "cove": 3e-2}.get(kind, 1e-2))


@pytest.mark.parametrize("kind", MENDABLE)
def test_the_rest_of_a_shell_corrects_any_wrong_senses(kind):
    arcs = range(sum(len(it) > 2 for it in SOLIDS[kind]))
    for wrong in (it for count in arcs for it in combinations(arcs, count + 1)):
        b = Building()
        solid, rounded, volume = turned(b, kind)
        for at in wrong:
            rounded[at].SameSense = not rounded[at].SameSense
        # Nothing else tells a fillet with the wrong sense from a groove with a sharp lip.
        if wrong == (0,) and kind in ("filleted rod", "tank"):
            assert_listed(b, solid)
        else:
            check(b, solid, volume, rel=1e-2)


def test_a_small_head_that_would_cross_its_rod_by_a_millimetre_is_corrected(monkeypatch):
    monkeypatch.setitem(SOLIDS, "pin", [(0, -0.05), (0.02 * cos(0.35), -0.05), ((0, 0), 0.02, 0.35, pi / 2)])
    b = Building()
    solid, [head], volume = turned(b, "pin")
    head.SameSense = False
    check(b, solid, volume, rel=2e-2)


@pytest.mark.parametrize("kind", MENDABLE)
def test_the_rest_of_a_shell_corrects_a_reversed_face_or_its_bounds(kind):
    for same_sense in True, False:
        b = Building()
        solid, [*_, last], volume = turned(b, kind)
        last.SameSense = same_sense
        for it in last.Bounds:
            it.Bound = loop_of(b, *((of, not of.Orientation) for of in it.Bound.EdgeList))
        check(b, solid, volume, rel=1e-2)


@pytest.mark.parametrize("kind", MENDABLE)
def test_a_shell_that_is_inside_out_keeps_its_faces(kind):
    b = Building()
    solid, _, volume = turned(b, kind, is_inside_out=True)
    check(b, solid, volume, rel=1e-2)


@pytest.mark.parametrize("is_inside_out", [False, True])
def test_a_void_may_face_either_way(is_inside_out):
    b = Building()
    (void, _, hollow), (outer, _, whole) = turned(b, "dome", is_inside_out), turned(b, "ball of two faces")
    check(b, b.file.createIfcAdvancedBrepWithVoids(outer.Outer, [void.Outer]), whole - hollow, rel=1e-2)


def test_a_void_may_be_in_the_outer_shell():
    b = Building()
    (void, _, hollow), (outer, _, whole) = turned(b, "dome", is_inside_out=True), turned(b, "ball of two faces")
    check(b, brep(b, *outer.Outer.CfsFaces, *void.Outer.CfsFaces), whole - hollow, rel=1e-2)


def test_a_part_of_a_few_millimetres_is_held_against_its_shell(monkeypatch):
    monkeypatch.setitem(SOLIDS, "stud", [(0, 5e-4), ((0, 0), 1e-3, pi / 6, pi / 2)])
    b = Building()
    solid, [dome], _ = turned(b, "stud")
    dome.SameSense = False
    assert_listed(b, solid)


@pytest.mark.parametrize("is_elementary", [False, True])
@pytest.mark.parametrize("kind", ["dimple", "knob", "cavity with a small mouth"])
def test_a_face_is_in_doubt_if_the_other_senses_are_wrong_too(kind, is_elementary):
    b = Building()
    solid, _, _ = turned(b, kind, is_elementary=is_elementary)
    reverse_senses(solid)
    assert_listed(b, solid)


@pytest.mark.parametrize("kind", MENDABLE)
def test_the_sense_of_every_face_may_be_wrong_if_only_one_solid_fits(kind):
    b = Building()
    solid, _, volume = turned(b, kind, is_elementary=True)
    reverse_senses(solid)
    check(b, solid, volume, rel=1e-2)


@pytest.mark.parametrize(
    "is_elementary",
    [True, pytest.param(False, marks=pytest.mark.xfail(strict=True, reason="a revolved flat face shows no sense"))],
)
def test_a_cup_is_not_a_capsule_if_the_sense_of_every_face_is_wrong(is_elementary):
    b = Building()
    solid, _, _ = turned(b, "cup", is_elementary=is_elementary)
    reverse_senses(solid)
    assert_listed(b, solid)


def test_a_shell_that_either_of_two_faces_would_mend_is_listed():
    b = Building()
    solid, [_, groove], _ = turned(b, "hooked ring")
    groove.SameSense = not groove.SameSense
    assert_listed(b, solid)


def test_a_dome_that_may_be_the_rest_of_its_ball_inside_out_is_listed():
    b = Building()
    solid, [dome], _ = turned(b, "dome")
    dome.SameSense = False
    assert_listed(b, solid)


def test_a_dimple_that_may_be_a_reversed_boss_is_listed():
    b = Building()
    solid, [dimple], _ = turned(b, "dimple")
    dimple.Bounds[0].Bound.EdgeList[0].Orientation = False
    assert_listed(b, solid)


@pytest.mark.parametrize("radius", [0.003, 0.03, 0.3, 3])
def test_the_halves_of_a_ball_correct_each_other_whatever_their_axes(radius, monkeypatch):
    monkeypatch.setitem(SOLIDS, "ball", [((0, 0), radius, -pi / 2, 0), ((0, 0), radius, 0, pi / 2)])
    b = Building()
    solid, [half, _], volume = turned(b, "ball")
    half.FaceSurface.Position = b.file.createIfcAxis2Placement3D(b.point(0, 0, 0), direction(b, 1, 2, 3))
    half.SameSense = False
    check(b, solid, volume, rel=3e-2)


def test_a_foil_of_some_microns_does_not_lie_on_itself(monkeypatch):
    foil = [((0, 0), 0.01, pi / 6, pi / 2), ((0, 0), 0.009995, pi / 2, asin(0.005 / 0.009995))]
    foil.append((0.01 * cos(pi / 6), 0.005))
    monkeypatch.setitem(SOLIDS, "leaf", foil)
    b = Building()
    area, _ = area_and_middles(b, turned(b, "leaf", is_elementary=True)[0])
    assert area == pytest.approx(2 * pi * 0.01**2, rel=2e-2)


def test_a_sliver_with_the_wrong_sense_casts_no_doubt_on_a_dimple(monkeypatch):
    monkeypatch.setitem(SOLIDS, "ledge", [(0, -1), (0.99995, -1), *SOLIDS["dimple"][1:]])
    b = Building()
    solid, _, volume = turned(b, "ledge", is_elementary=True)
    solid.Outer.CfsFaces[1].SameSense = not solid.Outer.CfsFaces[1].SameSense
    check(b, solid, volume, rel=1e-2)
