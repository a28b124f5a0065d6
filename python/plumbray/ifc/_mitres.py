"""Carries a section along a directrix, with a mitre at each corner."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._boundaries import boundary, may_touch
from ._directrices import LARGEST_GAP, SHORTEST, Span, is_ring
from ._folds import REACH, STILL, advances_of, divided
from ._lofts import Loft, Outline, approach, cross, nearest_on, refined, unit
from ._references import Fault
from ._unions import ROUNDING

Placer = Callable[[Floats, Floats], Floats]
"""The sections at some distances, given the frames there."""
_FARTHEST = 1.2
"""How far a mitre may cut into a leg, as a multiple of its cut into a straight one."""


@dataclass
class _Leg:
    """From one corner to the next."""

    sections: Floats
    frames: Floats

    @cached_property
    def is_straight(self) -> bool:
        return bool(abs(cross(self.sections - self.sections[0], self.frames[0, 0])).max() < 1e-8)


def swept(
    spans: list[Span], stations: Floats, place: Placer, outline: Outline, deflection: float, is_round: bool = False
) -> Loft:
    """Each leg keeps its own frame up to the mitre. Where two differ there, both sections are given.

    A round section does not turn along a straight span, and its own sides take up half of `deflection`.
    """
    sag = deflection / 2 if is_round else deflection

    def leg_of(span: Span) -> _Leg:
        if is_round and span.is_straight:
            frames = span.frames(ends := np.array([span.start, span.end]))
            return _Leg(place(ends, frames), frames)
        inner = stations[(stations > span.start + SHORTEST) & (stations < span.end - SHORTEST)]
        distances, sections = refined(
            lambda it: place(it, span.frames(it)), np.unique([*span[:2], *inner]), outline, sag
        )
        return _Leg(sections, span.frames(distances))

    legs = [leg_of(spans[0])]
    for leg in map(leg_of, spans[1:]):
        if _apart((last := legs[-1]).sections[-1], leg.sections[0]) < SHORTEST:
            legs[-1] = _Leg(np.vstack([last.sections, leg.sections[1:]]), np.vstack([last.frames, leg.frames[1:]]))
        else:
            legs.append(leg)

    is_closed = is_ring(spans, deflection)
    corners = [*pairwise(range(-is_closed, len(legs)))]
    mitres = [_mitre(legs[a], legs[b], deflection, is_round) for a, b in corners]
    # A side that is cut across several sections of a bend ends in a curve.
    cuts = np.reshape([it[1] for of in mitres for it in of], (-1, legs[0].sections.shape[1]))
    if not is_round and (counts := np.ptp(cuts[:, outline.edges], axis=2).max(0, initial=0)).max() > 1:
        parts = [divided(it.sections, outline, counts.clip(1, 16).astype(np.int64), np.empty(0)) for it in legs]
        legs, outline = [_Leg(it[0], leg.frames) for it, leg in zip(parts, legs, strict=True)], parts[0][1]
        mitres = [_mitre(legs[a], legs[b], deflection) for a, b in corners]
    rows = _rows(legs, [_averaged(*it, deflection) for it in mitres])
    # An average twists a flat side, which would then part from one that it touches.
    is_twisted = any(STILL < _apart(end[0], start[0]) <= deflection for end, start in mitres)
    if is_twisted and not is_round and outline.caps and may_touch(*rows, outline):
        rows = _rows(legs, [_kept_flat(legs[a], legs[b], deflection) for a, b in corners])
    return boundary(*rows, outline, deflection)


_End = tuple[Floats, Floats]
"""The section of a leg at a mitre; and for each point, how many of the leg's sections the mitre cuts off."""


def _rows(legs: list[_Leg], mitres: list[tuple[_End, _End]]) -> tuple[Floats, Floats]:
    """Every section, and the tangent at each. A ring has a mitre before its first leg too."""
    is_closed = len(mitres) == len(legs)
    starts, ends = ([(it.sections[at], np.zeros(it.sections.shape[1])) for it in legs] for at in (0, -1))
    for after, mitre in enumerate(mitres, not is_closed):
        ends[after - 1], starts[after] = mitre
    sections, tangents = map(np.vstack, zip(*map(_mitred, legs, starts, ends), strict=True))
    if is_closed:
        return np.vstack([sections, sections[:1]]), np.vstack([tangents, tangents[:1]])
    return sections, tangents


def _averaged(end: _End, start: _End, deflection: float, share: float = 0.5) -> tuple[_End, _End]:
    """With one section for both if they are near. It lies `share` of the way from the end to the start."""
    if _apart(end[0], start[0]) > deflection:
        return end, start
    return (section := end[0] * (1 - share) + start[0] * share, end[1]), (section, start[1])


def _kept_flat(before: _Leg, after: _Leg, deflection: float) -> tuple[_End, _End]:
    """Ends in one plane make a step, however small. Others share the section of a leg that ends straight."""
    ends = (before.sections[-2:], before.frames[-1, 0]), (after.sections[:2], after.frames[0, 0])
    straight = [bool(abs(cross(it[1] - it[0], tangent)).max() < ROUNDING) for it, tangent in ends]
    end, start = _mitre(before, after, deflection, is_flat=all(straight))
    if all(straight) and max(end[1].max(), start[1].max()) > 1:
        end, start = _mitre(before, after, deflection)
    heights = np.vstack([end[0], start[0]]) @ unit(before.frames[-1, 0] + after.frames[0, 0])
    if np.ptp(heights) < STILL < _apart(end[0], start[0]):
        return end, start
    return _averaged(end, start, deflection, (1 + straight[1] - straight[0]) / 2)


def _mitre(
    before: _Leg, after: _Leg, deflection: float, is_round: bool = False, is_flat: bool = False
) -> tuple[_End, _End]:
    """With `is_flat`, legs that miss each other in the plane are not brought nearer off it."""
    (tangent_a, _, _, a), (tangent_b, _, _, b) = before.frames[-1], after.frames[0]
    normal = unit(tangent_a + tangent_b)
    if normal @ tangent_a < 1e-3:
        raise Fault("has a directrix that turns back on itself")
    if np.linalg.norm(cross(b - a, normal)) > LARGEST_GAP:
        raise Fault("has a gap in its directrix")
    # Sections that are skew in the same way stay so.
    skews = np.array([(before.sections[-1] - a) @ tangent_a, (after.sections[0] - b) @ tangent_b])
    levels = (a + b) / 2 @ normal + skews.mean(0) * (normal @ tangent_a) * (np.ptp(skews, axis=0).max() < deflection)

    def cut(levels: Floats) -> tuple[_End | None, _End | None]:
        end = _cut(before.sections[::-1], tangent_a, normal, levels, before.is_straight)
        return end, _cut(after.sections, -tangent_b, -normal, -levels, after.is_straight)

    # How far each point would run on to the plane, were its leg straight.
    last, first, none = before.sections[-1], after.sections[0], np.zeros_like(levels)
    ahead, behind = np.array([levels - last @ normal, first @ normal - levels])[..., None] / (normal @ tangent_a)
    if crossing := _crossing(cut, levels, last @ normal, np.inf if is_flat else deflection):
        return crossing
    if _apart(straight := last + ahead * tangent_a, first - behind * tangent_b) <= deflection:
        if is_round:
            # Legs that bend past each other are both kept whole, and only the outside of the corner is filled.
            return (last + ahead.clip(0) * tangent_a, none), (first - behind.clip(0) * tangent_b, none)
        if crossing := _searched(before, after, straight, ahead[:, 0] < -SHORTEST, deflection):
            return crossing
    end, start = cut(levels)
    return end or (straight, none), start or (first - behind * tangent_b, none)


def _crossing(
    cut: Callable[[Floats], tuple[_End | None, _End | None]], levels: Floats, heights: Floats, deflection: float
) -> tuple[_End, _End] | None:
    """Legs that curve or widen meet off the plane. Newton's method finds where the paths of each point cross."""
    low, high = levels - abs(heights - levels), levels + abs(heights - levels)
    for _ in range(4):
        end, start = cut(levels)
        if not (end and start):
            break
        if (distances := np.linalg.norm(misses := end[0] - start[0], axis=1)).max() <= deflection:
            return end, start
        end, start = cut(levels + SHORTEST)
        if not (end and start):
            break
        slopes = (end[0] - start[0] - misses) / SHORTEST
        moves = -(misses * slopes).sum(1) / ((slopes**2).sum(1) + 1e-9)
        levels = (levels + np.where(distances > SHORTEST, moves, 0)).clip(low, high)
    return None


def _searched(
    before: _Leg, after: _Leg, section: Floats, is_inner: NDArray[np.bool_], deflection: float
) -> tuple[_End, _End] | None:
    """With each inner point of `section` moved to where its two paths first cross, if all do so before they fold."""
    section, counts = section.copy(), np.zeros((2, len(section)))
    legs = (before.sections[::-1], -before.frames[::-1, 0]), (after.sections, after.frames[:, 0])
    sizes = [(advances_of(*it)[:REACH] > 0).cumprod(0).sum(0) for it in legs]
    for point in np.flatnonzero(is_inner):
        i, j = np.mgrid[: sizes[0][point], : sizes[1][point]].reshape(2, -1)
        a, b, c, d = (it[at + step, point] for (it, _), at in zip(legs, (i, j), strict=True) for step in (0, 1))
        crossings = approach(a, b, c, d)
        misses = np.linalg.norm(nearest_on(c, d, crossings) - crossings, axis=1)
        if not len(found := np.flatnonzero(misses < deflection)):
            return None
        at = found[np.lexsort([(i + j)[found], misses[found] > STILL])[0]]
        section[point], counts[:, point] = crossings[at], (i[at] + 1, j[at] + 1)
    return (section, counts[0]), (section, counts[1])


def _cut(sections: Floats, outwards: Floats, normal: Floats, levels: Floats, is_straight: bool) -> _End | None:
    """Where each point's path first meets its level. The sections start at the corner, and run straight beyond it."""
    heights, points = sections @ normal - levels, np.arange(sections.shape[1])
    setbacks = heights[0] / (outwards @ normal)
    if is_straight:
        return sections[0] - outwards * setbacks[:, None], np.zeros_like(setbacks)
    at = (heights <= 0).argmax(0)
    inner, outer = sections[at, points], sections[at - 1, points]
    ways = np.where(at[:, None] > 0, outer - inner, outwards)
    met = inner - ways * (heights[at, points] / (ways @ normal))[:, None]
    reaches = np.linalg.norm(met - sections[0], axis=1)
    # A path inside a tight arc meets its level far off, or never.
    if ((heights.min(0) > 0) | (reaches > _FARTHEST * abs(setbacks) + SHORTEST)).any():
        return None
    return met, at.astype(np.float64)


def _mitred(leg: _Leg, start: _End, end: _End) -> tuple[Floats, Floats]:
    """The sections, and the tangent at each."""
    sections, tangents = leg.sections, leg.frames[:, 0]
    if leg.is_straight:
        return np.array([start[0], end[0]]), tangents[[0, -1]]
    rows = np.arange(len(sections))[:, None, None]
    for (section, counts), depths in (start, rows), (end, rows[::-1]):
        is_near = np.linalg.norm(sections - section, axis=2, keepdims=True) < SHORTEST / 2
        sections = np.where(is_near | (depths < counts[:, None]), section, sections)
    return np.vstack([start[0][None], sections, end[0][None]]), np.pad(tangents, [(1, 1), (0, 0)], "edge")


def _apart(a: Floats, b: Floats) -> float:
    return float(np.linalg.norm(a - b, axis=1).max())
