"""Point tags and guide curves of sectioned solids and surfaces."""

from math import pi

import pytest
from test_ifc_directrices import STRAIGHTS, near
from test_ifc_sweeps import Bars

from plumbray import ifc


def tagged(b, points, tags):
    curve = b.indexed([*points, points[0]])
    curve.Points.TagList = [*tags, tags[0]]
    return b.file.createIfcArbitraryClosedProfileDef("AREA", None, curve)


def widening(b, path, is_solid=True):
    """Its point "b" moves from 1 m to 2 m left of the directrix."""
    if is_solid:
        return b.sectioned(path, *((x, tagged(b, [(0, 0), (it, 0), (it, 1), (0, 1)], "abcd")) for x, it in WIDTHS))
    sections = ((x, b.cross_profile(0, [it], [0], ["a", "b"])) for x, it in WIDTHS)
    return b.sectioned(path, *sections, kind="IfcSectionedSurface")


WIDTHS = (0, 1), (4, 2)


def guide(b, path, tag, *offsets):
    b.file.createIfcOffsetCurveByDistances(path, [b.position(path, *it).Location for it in offsets], tag)


@pytest.mark.parametrize("is_solid", [True, False])
def test_guide_curves_that_change_nothing(is_solid):
    b = Bars(schema="IFC4X3")
    path = STRAIGHTS["gradient"](b)
    guide(b, path, "b", (0, 1), (2, 1.5), (4, 2), (5, 9))
    guide(b, path, "b", (4, 3), (5, 3))
    guide(b, path, "a", (0, 0))
    guide(b, path, "kerb", (0, 7))
    b.load(widening(b, path, is_solid))
    assert (b.volume if is_solid else b.area) == near(6)


@pytest.mark.parametrize("is_solid", [True, False])
@pytest.mark.parametrize("offsets", [[(0, 1), (2, 3), (4, 2)], [(0, 1), (2, 1.5, 0.01), (4, 2)], [(0, 1)]])
def test_a_guide_curve_that_changes_the_shape_is_told(offsets, is_solid):
    b = Bars(schema="IFC4X3")
    guide(b, path := STRAIGHTS["gradient"](b), "b", *offsets)
    assert "guide curve" in b.failure(widening(b, path, is_solid))


def test_a_guide_curve_along_another_curve():
    b = Bars(schema="IFC4X3")
    path, other = STRAIGHTS["gradient"](b), STRAIGHTS["gradient"](b)
    guide(b, other, "b", (0, 1), (4, 2))
    assert "guide curve" in b.failure(widening(b, path))
    b.add("IfcBeam", "Its owner", b.shape(widening(b, other)))
    assert "guide curve" not in b.failure(b.girder(path, 9))


def test_tags_must_be_at_the_same_corners():
    square = [(0, 0), (1, 0), (1, 1), (0, 1)]
    b = Bars(schema="IFC4X3")
    sections = tagged(b, square, "abcd"), tagged(b, [square[0], *square[:0:-1]], "adcb")
    assert b.load(b.sectioned(STRAIGHTS["polyline"](b), *zip((0, 4), sections, strict=True))).volume == near(4)
    b = Bars(schema="IFC4X3")
    sections = tagged(b, square, "abcd"), tagged(b, [*square[1:], square[0]], "bcda")
    assert "different corners" in b.failure(b.sectioned(STRAIGHTS["polyline"](b), *zip((0, 4), sections, strict=True)))


@pytest.mark.parametrize(
    ("offsets", "is_told"),
    [
        ([(0, -4), (2, -2), (4, -3)], True),
        ([(0, -4), (2, -3.5), (4, -3), (5, 0)], False),
        ([(0, 1), (2, 1.5), (4, 2)], False),
    ],
)
def test_a_guide_curve_along_the_directrix_of_a_neighbour(offsets, is_told):
    b = Bars(schema="IFC4X3")
    path, other = STRAIGHTS["gradient"](b), b.alignment(b.segment(5, (0, 5)), gradient=[b.segment(5)])
    guide(b, other, "b", *offsets)
    sections = ((x, b.cross_profile(0, [it], [0], ["a", "b"])) for x, it, *_ in offsets)
    b.add("IfcBeam", "Neighbour", b.shape(b.sectioned(other, *sections, kind="IfcSectionedSurface")))
    b.add("IfcBeam", "Deck", b.shape(widening(b, path)))
    assert [(it.product.name, "guide curve" in it.reason) for it in ifc.load(b.file).failures] == [
        ("Deck", True)
    ] * is_told


def test_a_guide_curve_along_the_directrix_of_an_item_without_its_tag():
    b = Bars(schema="IFC4X3")
    path, other = STRAIGHTS["gradient"](b), STRAIGHTS["gradient"](b)
    guide(b, other, "b", (0, 3))
    b.add("IfcBeam", "Neighbour", b.shape(b.girder(other, 5)))
    assert "guide curve" in b.failure(widening(b, path))


@pytest.mark.parametrize("is_mapped", [False, True])
@pytest.mark.parametrize(("middle", "is_told"), [(-2, True), (-3.5, False)])
@pytest.mark.parametrize("is_beside", [True, False])
def test_a_neighbour_with_a_placement_of_its_own(is_beside, middle, is_told, is_mapped):
    b, offsets = Bars(schema="IFC4X3"), [(0, -4), (2, middle), (4, -3)]
    # Either the placement brings the guide to the deck, or it takes the guide away.
    other = b.polyline((0, 0, 0), (0, -5, 0)) if is_beside else b.polyline((0, 5, 0), (5, 5, 0))
    guide(b, other, "b", *offsets)
    sections = ((x, b.cross_profile(0, [it], [0], ["a", "b"])) for x, it in offsets)
    neighbour = b.sectioned(other, *sections, kind="IfcSectionedSurface")
    if is_mapped:
        b.add("IfcBeam", "Neighbour", b.shape(b.mapped(b.source(neighbour), turn=pi / 2)), at=(10, 5, 0))
    else:
        b.add("IfcBeam", "Neighbour", b.shape(neighbour), at=(10, 5, 0), turn=pi / 2)
    b.add("IfcBeam", "Deck", b.shape(widening(b, STRAIGHTS["polyline"](b))), at=(10 * is_beside, 0, 0))
    assert [it.product.name for it in ifc.load(b.file).failures] == ["Deck"] * (is_told and is_beside)
