"""Refuses a sectioned solid or surface whose point tags or guide curves ask for another shape than its loft."""

import functools
import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._bodies import Form
from ._chains import LARGEST_GAP
from ._directrices import Directrix
from ._lofts import nearest_on
from ._open_profiles import cross_profile
from ._parsing import MALFORMED
from ._references import Fault
from ._sweeps import refuse
from ._transforms import mapping_of, matrix_of, transformed, underived

_SECTIONED = "IfcSectionedSolidHorizontal", "IfcSectionedSurface"
_STEP = 0.25
"""In metres. Such a chord lies within 1 mm of a bend whose radius is 8 m."""
_MOST_STEPS = 20_000


def check_tags(profiles: list[entity_instance], sections: Floats, units: dict[str, float]) -> None:
    """Raises Fault unless the loft through `sections` joins points of the same tag."""
    columns = [
        {tag: np.linalg.norm(section[:, None, :2] - points, axis=2).min(1) < 1e-6 for tag, points in tagged.items()}
        for tagged, section in zip((_tagged(it, units) for it in profiles), sections, strict=True)
    ]
    for before, after in pairwise(columns):
        for tag in sorted(before.keys() & after.keys()):
            # The middle point of an arc need not be in the loft.
            if before[tag].any() and after[tag].any() and not (before[tag] & after[tag]).any():
                raise Fault(f"has its point {tag!r} at different corners of its sections")


def refuse_guided(
    file: ifcopenshell.file,
    copy: ifcopenshell.file,
    forms: Iterable[Form],
    units: dict[str, float],
    deflection: float,
    refused: dict[int, str],
) -> None:
    """Only a tag ties a guide curve to an item, so the curve is not in the copy."""
    if file.schema != "IFC4X3":
        return
    guides = [it for it in file.by_type("IfcOffsetCurveByDistances") if it.Tag]
    items = [it for name in _SECTIONED for it in copy.by_type(name)] if guides else []
    owners = defaultdict(list)
    for item in items:
        owners[item.Directrix.id()].append(item)
    placements = defaultdict(list)
    for form in forms if items else ():
        for number in (it for body in form.bodies for it in body.items):
            placements[number].append(copy.by_id(form.placement) if form.placement else None)

    @functools.cache
    def places(entity: entity_instance) -> list[Floats]:
        """From its coordinates to the world's, for each use."""
        found = [*map(matrix_of, placements[entity.id()])]
        found += (it for holder in copy.get_inverse(entity) for it in places(holder))
        return [it @ mapping_of(entity) for it in found] if entity.is_a("IfcMappedItem") else found

    @functools.cache
    def directrix(number: int) -> Directrix:
        return Directrix(copy.by_id(number), units)

    @functools.cache
    def tags_along(number: int) -> set[str]:
        return {tag for item in owners[number] for it in item.CrossSections for tag in _tagged(it, units)}

    @functools.cache
    def course(guide: entity_instance) -> Floats:
        basis = directrix(guide.BasisCurve.id())
        return _sampled(basis, _guided(guide, basis, units), basis.start, basis.end)

    def departure(item: entity_instance, tagged: list[dict[str, Floats]], guide: entity_instance) -> float:
        own, basis = directrix(item.Directrix.id()), guide.BasisCurve.id()
        sections = zip(item.CrossSectionPositions, tagged, strict=True)
        lofted = _rows([(it.Location, of[guide.Tag][0]) for it, of in sections if guide.Tag in of], own, units)
        if basis == item.Directrix.id():
            return _departure(lofted, _guided(guide, own, units))
        # A guide may serve items along several curves, and items that lie apart may use one tag for their own guides.
        if guide.Tag not in tags_along(basis):
            return math.inf
        moves = (np.linalg.solve(to, it) for to in places(item) for owner in owners[basis] for it in places(owner))
        distinct = {it.round(9).tobytes(): it for it in moves}.values()
        courses = (transformed(course(guide), np.asarray(it, np.float64)) for it in distinct)
        return max((_departure_between(own, lofted, it) for it in courses), default=0.0)

    for item in items:
        try:
            tagged = [_tagged(it, units) for it in item.CrossSections]
            tags, own = {tag for it in tagged for tag in it}, item.Directrix.id()
            for guide in (it for it in guides if str(it.Tag) in tags and it.id() != own):
                if departure(item, tagged, guide) > deflection:
                    raise Fault(f"has a guide curve, #{guide.id()}, that its sections do not follow")
        except Fault as fault:
            refuse(copy, item, str(fault), refused)
        except MALFORMED:
            refuse(copy, item, "is malformed, or has a malformed guide curve", refused)


def _rows(points: list[tuple[entity_instance, Floats]], directrix: Directrix, units: dict[str, float]) -> Floats:
    """The distance along the directrix and the two offsets of each point, in order."""
    offsets = np.multiply([(at.OffsetLateral or 0, at.OffsetVertical or 0) for at, _ in points], units["LENGTHUNIT"])
    rows = zip(points, offsets, strict=True)
    return np.array(sorted([directrix.distance(at.DistanceAlong), *(point + it)] for (at, point), it in rows))


def _guided(guide: entity_instance, basis: Directrix, units: dict[str, float]) -> Floats:
    return _rows([(it, np.zeros(2)) for it in guide.OffsetValues], basis, units)


def _sampled(directrix: Directrix, rows: Floats, start: float, end: float) -> Floats:
    """Points in space, at offsets that are linear between the rows."""
    points = []
    for span in directrix.between(start, end):
        evenly = np.linspace(span.start, span.end, 65 + int(min((span.end - span.start) / _STEP, _MOST_STEPS)))
        frames = span.frames(distances := np.union1d(evenly, rows[:, 0].clip(span.start, span.end)))
        left, up = (np.interp(distances, rows[:, 0], rows[:, it])[:, None] for it in (1, 2))
        points.append(frames[:, 3] + left * frames[:, 1] + up * frames[:, 2])
    return np.vstack([np.empty((0, 3)), *points])


def _departure_between(directrix: Directrix, lofted: Floats, course: Floats) -> float:
    """How much farther a guide lies from a point's path than it does at the two sections where it meets that point."""

    def distance(point: Floats, line: Floats) -> float:
        return float(np.linalg.norm(nearest_on(line[:-1], line[1:], point) - point, axis=1).min())

    worst = 0.0
    for start, end in pairwise(lofted[:, 0]):
        path = _sampled(directrix, lofted, start, end)
        if len(path) and (miss := max(distance(it, course) for it in path[[0, -1]])) < LARGEST_GAP:
            low, high = sorted(np.linalg.norm(course - it, axis=1).argmin() for it in path[[0, -1]])
            worst = max([worst, *(distance(it, path) - miss for it in course[low + 1 : high])])
    return worst


def _departure(lofted: Floats, guided: Floats) -> float:
    """How far a guide lies from the points of its tag, along one directrix. Both are linear between their rows."""
    # A guide for another stretch may have the same tag.
    if len(guided) > 1 and (guided[0, 0] >= lofted[-1, 0] or guided[-1, 0] <= lofted[0, 0]):
        return 0.0
    stations = np.clip([*lofted[:, 0], *guided[:, 0]], lofted[0, 0], lofted[-1, 0])
    a, b = (np.interp(stations, it[:, 0], it[:, 1] + 1j * it[:, 2]) for it in (lofted, guided))
    return float(abs(a - b).max())


def _tagged(profile: entity_instance, units: dict[str, float]) -> dict[str, Floats]:
    """The points of each tag, in metres."""
    (parent, matrix), found = underived(profile), defaultdict(list)
    if parent.is_a("IfcCompositeProfileDef"):
        pairs = [(tag, it) for part in parent.Profiles for tag, of in _tagged(part, units).items() for it in of]
    elif parent.is_a("IfcOpenCrossProfileDef"):
        pairs = [*zip(parent.Tags or (), cross_profile(parent, units), strict=False)]
    else:
        lists = (it for it in parent.file.traverse(parent) if it.is_a("IfcCartesianPointList") and it.TagList)
        rows = (row for it in lists for row in zip(it.TagList, it.CoordList, strict=False))
        pairs = [(tag, np.multiply(it[:2], units["LENGTHUNIT"])) for tag, it in rows]
    for tag, point in pairs:
        found[tag].append(matrix[:2, :2] @ point + matrix[:2, 3])
    return {tag: np.array(it) for tag, it in found.items() if tag}
