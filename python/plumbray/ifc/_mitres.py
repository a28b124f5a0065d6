"""Carries a section along a directrix, with a mitre at each corner."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .._arrays import Floats
from ._boundaries import boundary
from ._directrices import LARGEST_GAP, SHORTEST, Span, is_ring
from ._lofts import Loft, Outline, cross, refined, unit
from ._references import Fault

Placer = Callable[[Floats, Floats], Floats]
"""The sections at some distances, given the frames there."""
_FARTHEST = 1.2
"""How far a mitre may cut into a leg, as a multiple of its cut into a straight one."""


class _Leg(NamedTuple):
    """From one corner to the next."""

    sections: Floats
    frames: Floats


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
        if _apart(legs[-1].sections[-1], leg.sections[0]) < SHORTEST:
            legs[-1] = _Leg(*(np.vstack([a, b[1:]]) for a, b in zip(legs[-1], leg, strict=True)))
        else:
            legs.append(leg)

    is_closed = is_ring(spans, deflection)
    starts, ends = ([(it.sections[at], np.zeros(it.sections.shape[1])) for it in legs] for at in (0, -1))
    for before, after in pairwise(range(-is_closed, len(legs))):
        ends[before], starts[after] = _mitre(legs[before], legs[after], deflection)
    sections, tangents = map(np.vstack, zip(*map(_mitred, legs, starts, ends), strict=True))
    if is_closed:
        sections, tangents = np.vstack([sections, sections[:1]]), np.vstack([tangents, tangents[:1]])
    return boundary(sections, tangents, outline, deflection)


_End = tuple[Floats, Floats]
"""The section of a leg at a mitre; and for each point, how many of the leg's sections the mitre cuts off."""


def _mitre(before: _Leg, after: _Leg, deflection: float) -> tuple[_End, _End]:
    (tangent_a, _, _, a), (tangent_b, _, _, b) = before.frames[-1], after.frames[0]
    normal = unit(tangent_a + tangent_b)
    if normal @ tangent_a < 1e-3:
        raise Fault("has a directrix that turns back on itself")
    if np.linalg.norm(cross(b - a, normal)) > LARGEST_GAP:
        raise Fault("has a gap in its directrix")
    # Sections that are skew in the same way stay so.
    skews = np.array([(before.sections[-1] - a) @ tangent_a, (after.sections[0] - b) @ tangent_b])
    levels = (a + b) / 2 @ normal + skews.mean(0) * (normal @ tangent_a) * (np.ptp(skews, axis=0).max() < deflection)

    def cut(levels: Floats) -> tuple[_End, _End, Floats]:
        end = _cut(before.sections[::-1], tangent_a, normal, levels)
        start = _cut(after.sections, -tangent_b, -normal, -levels)
        return end, start, end[0] - start[0]

    end, start, misses = in_plane = cut(levels)
    # Legs that curve or widen meet off the plane. Newton's method finds where the paths of each point cross.
    setbacks = abs((before.sections[-1] - end[0]) @ normal)
    low, high = levels - setbacks, levels + setbacks
    for _ in range(4):
        if (distances := np.linalg.norm(misses, axis=1)).max() <= deflection:
            return (section := (end[0] + start[0]) / 2, end[1]), (section, start[1])
        slopes = (cut(levels + SHORTEST)[2] - misses) / SHORTEST
        moves = -(misses * slopes).sum(1) / ((slopes**2).sum(1) + 1e-9)
        end, start, misses = cut(levels := (levels + np.where(distances > SHORTEST, moves, 0)).clip(low, high))
    return in_plane[:2]


def _cut(sections: Floats, outwards: Floats, normal: Floats, levels: Floats) -> _End:
    """Where each point's path first meets its level. The sections start at the corner, and run straight beyond it."""
    heights, points = sections @ normal - levels, np.arange(sections.shape[1])
    at = (heights <= 0).argmax(0)
    inner, outer = sections[at, points], sections[at - 1, points]
    ways = np.where(at[:, None] > 0, outer - inner, outwards)
    met = inner - ways * (heights[at, points] / (ways @ normal))[:, None]
    setbacks, reaches = heights[0] / (outwards @ normal), np.linalg.norm(met - sections[0], axis=1)
    # A path inside a tight arc meets its level far off, or never. The leg is then kept whole, and folds.
    if ((heights.min(0) > 0) | (reaches > _FARTHEST * abs(setbacks) + SHORTEST)).any():
        return sections[0] - outwards * setbacks[:, None], np.zeros_like(setbacks)
    return met, at.astype(np.float64)


def _mitred(leg: _Leg, start: _End, end: _End) -> tuple[Floats, Floats]:
    """The sections, and the tangent at each."""
    sections, tangents = leg.sections, leg.frames[:, 0]
    if abs(cross(sections - sections[0], tangents[0])).max() < 1e-8:
        return np.array([start[0], end[0]]), tangents[[0, -1]]
    rows = np.arange(len(sections))[:, None, None]
    for (section, counts), depths in (start, rows), (end, rows[::-1]):
        is_near = np.linalg.norm(sections - section, axis=2, keepdims=True) < SHORTEST / 2
        sections = np.where(is_near | (depths < counts[:, None]), section, sections)
    return np.vstack([start[0][None], sections, end[0][None]]), np.pad(tangents, [(1, 1), (0, 0)], "edge")


def _apart(a: Floats, b: Floats) -> float:
    return float(np.linalg.norm(a - b, axis=1).max())
