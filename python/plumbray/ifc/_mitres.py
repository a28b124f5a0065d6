"""Carries a section along a directrix, with a mitre at each corner."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._boundaries import may_touch, trimmed_boundary, united_boundary
from ._chains import LARGEST_GAP
from ._directrices import SHORTEST, Span, is_ring
from ._folds import STILL, advances_of, crossings, divided
from ._lofts import Loft, Outline, cross, refined, unit
from ._references import Fault
from ._unions import ROUNDING

Placer = Callable[[Floats, Floats], Floats]
"""The sections at some distances, given the frames there."""
_End = tuple[Floats, Floats]
"""The section of a leg at a mitre; and for each point, how many of the leg's sections the mitre cuts off."""
_Mitre = tuple[_End, _End]
_WHOLE = -1
"""The count of a leg that keeps its square end, and then runs on or back to the mitre."""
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

    A round section does not turn along a straight span.
    """

    def leg_of(span: Span) -> _Leg:
        if is_round and span.is_straight:
            frames = span.frames(ends := np.array([span.start, span.end]))
            return _Leg(place(ends, frames), frames)
        inner = stations[(stations > span.start + SHORTEST) & (stations < span.end - SHORTEST)]
        distances, sections = refined(
            lambda it: place(it, span.frames(it)), np.unique([*span[:2], *inner]), outline, deflection
        )
        return _Leg(sections, span.frames(distances))

    legs = [leg_of(spans[0])]
    for leg in map(leg_of, spans[1:]):
        if _apart((last := legs[-1]).sections[-1], leg.sections[0]) < SHORTEST:
            legs[-1] = _Leg(np.vstack([last.sections, leg.sections[1:]]), np.vstack([last.frames, leg.frames[1:]]))
        else:
            legs.append(leg)

    corners = [*pairwise(range(-is_ring(spans), len(legs)))]
    for tries_left in 2, 1, 0:
        mitres = [_mitre(legs[a], legs[b], deflection, is_round) for a, b in corners]
        # A side that is cut across several sections of a bend ends in a curve, and needs a point for each.
        cuts = np.reshape([it[1] for of in mitres for it in of], (-1, legs[0].sections.shape[1]))
        counts = np.ptp(cuts[:, outline.edges], axis=2).max(0, initial=1).astype(np.int64)
        if is_round or counts.max() == 1 or not tries_left:
            break
        parts = [divided(it.sections, outline, counts, np.empty(0)) for it in legs]
        legs, outline = [_Leg(it[0], leg.frames) for it, leg in zip(parts, legs, strict=True)], parts[0][1]
    rows = _joined(legs, corners, mitres, outline, deflection, is_round)
    if loft := trimmed_boundary(*rows, outline, deflection):
        return loft
    # A leg that is shorter than its mitres does not hold all that they cut from its neighbours.
    is_folded = [advances_of(*it).min() < -STILL for it in _stretches(legs, mitres)]
    for at, (a, b) in enumerate(corners):
        if any(legs[it].is_straight and is_folded[it] for it in (a, b)):
            mitres[at] = _mitre(legs[a], legs[b], deflection, is_round, is_whole=True)
    return united_boundary(*_joined(legs, corners, mitres, outline, deflection, is_round), outline)


def _joined(
    legs: list[_Leg],
    corners: list[tuple[int, int]],
    mitres: list[_Mitre],
    outline: Outline,
    deflection: float,
    is_round: bool,
) -> tuple[Floats, Floats]:
    rows = _rows(legs, [_averaged(*it, deflection) for it in mitres])
    # An average twists a flat side, which would then part from one that it touches.
    is_twisted = any(STILL < _apart(end[0], start[0]) <= deflection for end, start in mitres)
    if is_twisted and not is_round and outline.caps and may_touch(*rows, outline):
        flat = [_kept_flat(legs[a], legs[b], *it, deflection) for (a, b), it in zip(corners, mitres, strict=True)]
        return _rows(legs, flat)
    return rows


def _rows(legs: list[_Leg], mitres: list[_Mitre]) -> tuple[Floats, Floats]:
    """Every section, and the tangent at each."""
    sections, tangents = map(np.vstack, zip(*_stretches(legs, mitres), strict=True))
    if len(mitres) == len(legs):
        return np.vstack([sections, sections[:1]]), np.vstack([tangents, tangents[:1]])
    return sections, tangents


def _stretches(legs: list[_Leg], mitres: list[_Mitre]) -> list[tuple[Floats, Floats]]:
    """The rows of each leg. A ring has a mitre before its first leg too."""
    starts, ends = ([(it.sections[at], np.zeros(it.sections.shape[1])) for it in legs] for at in (0, -1))
    for after, mitre in enumerate(mitres, len(legs) - len(mitres)):
        ends[after - 1], starts[after] = mitre
    return [*map(_mitred, legs, starts, ends)]


def _averaged(end: _End, start: _End, deflection: float, share: float = 0.5) -> _Mitre:
    """With one section for both if they are near. It lies `share` of the way from the end to the start."""
    if _apart(end[0], start[0]) > deflection:
        return end, start
    return (section := end[0] * (1 - share) + start[0] * share, end[1]), (section, start[1])


def _kept_flat(before: _Leg, after: _Leg, end: _End, start: _End, deflection: float) -> _Mitre:
    """Ends in one plane make a step, however small. Others share the section of a leg that ends straight."""
    ends = (before.sections[-2:], before.frames[-1, 0]), (after.sections[:2], after.frames[0, 0])
    straight = [bool(abs(cross(it[1] - it[0], tangent)).max() < ROUNDING) for it, tangent in ends]
    heights = np.vstack([end[0], start[0]]) @ unit(before.frames[-1, 0] + after.frames[0, 0])
    if np.ptp(heights) < STILL < _apart(end[0], start[0]):
        return end, start
    return _averaged(end, start, deflection, (1 + straight[1] - straight[0]) / 2)


def _mitre(before: _Leg, after: _Leg, deflection: float, is_round: bool, is_whole: bool = False) -> _Mitre:
    """Outside the corner, each point runs straight on to the plane at half the angle. Inside, its two paths end
    where they cross, or at that plane if the legs set the section differently. Failing both, the legs stay whole.
    """
    (tangent_a, _, _, a), (tangent_b, _, _, b) = before.frames[-1], after.frames[0]
    normal = unit(tangent_a + tangent_b)
    if normal @ tangent_a < 1e-3:
        raise Fault("has a directrix that turns back on itself")
    if np.linalg.norm(cross(b - a, normal)) > LARGEST_GAP:
        raise Fault("has a gap in its directrix")
    # Sections that are skew in the same way stay so.
    skews = np.array([(before.sections[-1] - a) @ tangent_a, (after.sections[0] - b) @ tangent_b])
    levels = (a + b) / 2 @ normal + skews.mean(0) * (normal @ tangent_a) * (np.ptp(skews, axis=0).max() < deflection)
    # How far each point would run on to the plane, were its leg straight.
    last, first, uncut = before.sections[-1], after.sections[0], np.full_like(levels, _WHOLE)
    ahead, behind = np.array([levels - last @ normal, first @ normal - levels])[..., None] / (normal @ tangent_a)
    whole = (last + ahead * tangent_a, uncut), (first - behind * tangent_b, uncut)
    if is_whole:
        return whole
    end = _cut(before.sections[::-1], tangent_a, normal, levels, before.is_straight)
    start = _cut(after.sections, -tangent_b, -normal, -levels, after.is_straight)
    if end and start and (_apart(end[0], start[0]) <= deflection or (before.is_straight and after.is_straight)):
        return end, start
    if _apart(whole[0][0], whole[1][0]) > deflection:
        return (end, start) if end and start else whole
    return whole if is_round else _crossed(before, after, whole, np.minimum(ahead, behind) < -SHORTEST, deflection)


def _crossed(before: _Leg, after: _Leg, whole: _Mitre, is_inner: NDArray[np.bool_], deflection: float) -> _Mitre:
    """With each inner point moved to where its two paths first cross, if all do so before they fold."""
    (end, cut_before), (start, cut_after) = ((it.copy(), np.zeros(len(it))) for it, _ in whole)
    legs = (before.sections[::-1], -before.frames[::-1, 0]), (after.sections, after.frames[:, 0])
    first, second = ((advances_of(*it) > 0).cumprod(0).sum(0) + 1 for it in legs)
    for at in np.flatnonzero(is_inner):
        if not (found := next(crossings(legs[0][0][: first[at], at], legs[1][0][: second[at], at], deflection), None)):
            return whole
        end[at], start[at], cut_before[at], cut_after[at] = found
    return (end, cut_before), (start, cut_after)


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
        kept = [at for at, (_, counts) in ((0, start), (-1, end)) if counts[0] == _WHOLE]
        return np.array([start[0], *sections[kept], end[0]]), tangents[[0, *kept, -1]]
    rows = np.arange(len(sections))[:, None, None]
    for (section, counts), depths in (start, rows), (end, rows[::-1]):
        is_near = np.linalg.norm(sections - section, axis=2, keepdims=True) < SHORTEST / 2
        sections = np.where(is_near | (depths < counts[:, None]), section, sections)
    return np.vstack([start[0][None], sections, end[0][None]]), np.pad(tangents, [(1, 1), (0, 0)], "edge")


def _apart(a: Floats, b: Floats) -> float:
    return float(np.linalg.norm(a - b, axis=1).max())
