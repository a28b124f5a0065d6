"""Refuses a sectioned solid or surface whose point tags or guide curves ask for another shape than its loft."""

from collections import defaultdict
from itertools import pairwise

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._directrices import Directrix
from ._open_profiles import cross_profile
from ._parsing import MALFORMED
from ._profiles import underived
from ._references import Fault
from ._sweeps import refuse

_SECTIONED = "IfcSectionedSolidHorizontal", "IfcSectionedSurface"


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
    units: dict[str, float],
    deflection: float,
    refused: dict[int, str],
) -> None:
    """Only a tag ties a guide curve to an item, so the curve is not in the copy."""
    if file.schema != "IFC4X3":
        return
    guides = [it for it in file.by_type("IfcOffsetCurveByDistances") if it.Tag]
    items = [it for name in _SECTIONED for it in copy.by_type(name)] if guides else []
    directrices = {it.Directrix.id() for it in items}
    for item in items:
        try:
            tagged = [_tagged(it, units) for it in item.CrossSections]
            tags, own = {tag for it in tagged for tag in it}, item.Directrix.id()
            for guide in (it for it in guides if str(it.Tag) in tags and it.id() != own):
                # One along another item's directrix belongs to that item.
                basis = guide.BasisCurve.id()
                if _departure(item, tagged, guide, units) > deflection if basis == own else basis not in directrices:
                    raise Fault(f"has a guide curve, #{guide.id()}, that its sections do not follow")
        except Fault as fault:
            refuse(copy, item, str(fault), refused)
        except MALFORMED:
            refuse(copy, item, "is malformed, or has a malformed guide curve", refused)


def _departure(
    item: entity_instance, tagged: list[dict[str, Floats]], guide: entity_instance, units: dict[str, float]
) -> float:
    """How far the guide lies from the points of its tag. Both are linear between their stations."""
    directrix = Directrix(item.Directrix, units)

    def row(at: entity_instance, point: Floats) -> list[float]:
        offsets = np.multiply([at.OffsetLateral or 0, at.OffsetVertical or 0], units["LENGTHUNIT"])
        return [directrix.distance(at.DistanceAlong), *(offsets + point)]

    sections = zip(item.CrossSectionPositions, tagged, strict=True)
    lofted = np.array(sorted(row(it.Location, of[guide.Tag][0]) for it, of in sections if guide.Tag in of))
    guided = np.array(sorted(row(it, np.zeros(2)) for it in guide.OffsetValues))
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
