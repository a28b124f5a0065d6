"""The points of open profiles, in metres."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._curves import Segment, segments_of
from ._lofts import Outline, refined
from ._transforms import underived


def open_outlines(profiles: list[entity_instance], units: dict[str, float], deflection: float) -> Floats:
    """They match point for point, or it raises ValueError. A point is repeated where a breakline branches."""
    parents, matrices = zip(*map(underived, profiles), strict=True)
    if parents[0].is_a("IfcOpenCrossProfileDef"):
        rows = [cross_profile(it, units) for it in parents]
        rows = [it[numbers] for it, numbers in zip(rows, _breaklines(parents).T, strict=True)]
    else:
        alike = zip(*(segments_of(it.Curve, units) for it in parents), strict=True)
        first, *others = (sampled(it, deflection) for it in alike)
        rows = [*np.vstack([first, *(it[1:] for it in others)]).swapaxes(0, 1)]
    return np.array([it[:, :2] @ of[:2, :2].T + of[:2, 3] for it, of in zip(rows, matrices, strict=True)])


def sampled(segments: Sequence[Segment], deflection: float, fewest_chords: int = 1) -> Floats:
    def points_at(shares: Floats) -> Floats:
        return np.stack([it.at(shares)[0] for it in segments], 1)

    return refined(points_at, np.linspace(0, 1, fewest_chords + 1), Outline.open(1), deflection)[1]


def cross_profile(profile: entity_instance, units: dict[str, float]) -> Floats:
    """A slope is an angle from the X axis."""
    points = [np.array(profile.OffsetPoint.Coordinates[:2] if profile.OffsetPoint else (0.0, 0.0))]
    for width, slope in zip(profile.Widths, profile.Slopes, strict=True):
        angle = slope * units["PLANEANGLEUNIT"]
        if (run := abs(math.cos(angle)) if profile.HorizontalWidths else 1) < 1e-9:
            raise ValueError("a vertical segment has a horizontal width")
        points.append(points[-1] + np.multiply((math.cos(angle), math.sin(angle)), width / run))
    return np.array(points, np.float64) * units["LENGTHUNIT"]


def _breaklines(profiles: Sequence[entity_instance]) -> NDArray[np.int64]:
    """For each line along the surface, the number of its point in each profile."""
    lines = [[it] for it in range(len(profiles[0].Widths) + 1)]
    for before, after in pairwise(profiles):
        links, grown = _links(before, after), []
        for number in range(len(before.Widths) + 1):
            arriving = [at for at, it in enumerate(lines) if it[-1] == number]
            for at, to in _paired(arriving, [b for a, b in links if a == number]):
                grown.append([*lines[at], to])
        lines = grown
    return np.array(lines)


def _links(before: entity_instance, after: entity_instance) -> list[tuple[int, int]]:
    """Points of the same tag are joined, and those between them in order."""
    sizes = len(before.Widths) + 1, len(after.Widths) + 1
    if not (before.Tags and after.Tags) or before.Tags == after.Tags:
        return [*zip(*map(range, sizes), strict=True)]
    tags = [[*zip(range(size), it.Tags, strict=True)] for size, it in zip(sizes, (before, after), strict=True)]
    links: set[tuple[int, int]] = set()
    for tag in {*before.Tags} & {*after.Tags}:
        links.update(_paired(*([number for number, it in of if it == tag] for of in tags)))
    a, b = zip(*sorted(links), strict=True)
    if sorted(b) != [*b]:
        raise ValueError("its breaklines cross")
    links |= {(it, round(np.interp(it, a, b))) for it in range(sizes[0]) if it not in a}
    links |= {(round(np.interp(it, b, a)), it) for it in range(sizes[1]) if it not in b}
    return sorted(links)


def _paired(a: list[int], b: list[int]) -> list[tuple[int, int]]:
    """The shorter repeats its last."""
    return [(a[min(it, len(a) - 1)], b[min(it, len(b) - 1)]) for it in range(max(len(a), len(b)))]
