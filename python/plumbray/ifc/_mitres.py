"""Carries a section along a directrix, with a mitre at each corner."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .._arrays import Floats
from ._directrices import LARGEST_GAP, SHORTEST, Directrix, Span
from ._lofts import Outline, refined, unit
from ._references import Fault

Placer = Callable[[Floats, Floats], Floats]
"""The sections at some distances, given the frames there."""


class _End(NamedTuple):
    """Of a span."""

    section: Floats
    setbacks: Floats
    """How much shorter the mitre makes the path of each point."""
    mismatch: float = 0.0
    """How far apart the two spans would put a point of the mitre."""


def swept(directrix: Directrix, stations: Floats, place: Placer, outline: Outline, deflection: float) -> Floats:
    """The sections from the first station to the last."""
    spans = directrix.between(stations[0], stations[-1])
    frames = [it.frames(np.array(it[:2])) for it in spans]
    squares = [place(np.array(it[:2]), of) for it, of in zip(spans, frames, strict=True)]
    starts, ends = ([_End(it[at], np.zeros(len(it[at]))) for it in squares] for at in (0, 1))

    def mitre(before: int, after: int) -> tuple[_End, _End]:
        return _mitre(squares[before][1], frames[before][1], squares[after][0], frames[after][0])

    for at in range(1, len(spans)):
        ends[at - 1], starts[at] = mitre(at - 1, at)
        # A mitre halves the twist between two spans, and so shrinks the section.
        if _spread(starts[at].section) < 0.5 * min(_spread(squares[at - 1][1]), _spread(squares[at][0])):
            raise Fault("has a section that turns over at a corner of its directrix")
    if math.dist(frames[-1][1, 3], frames[0][0, 3]) < SHORTEST and mitre(-1, 0)[0].mismatch < deflection:
        ends[-1], starts[0] = mitre(-1, 0)

    def within(span: Span, start: _End, end: _End) -> Floats:
        # Where the spans disagree, the twist is kept near the mitre.
        near = [2 * abs(it.setbacks).max() + it.mismatch if it.mismatch > deflection else 0 for it in (start, end)]
        inner = np.array([*stations, span.start + near[0], span.end - near[1]])
        inner = inner[(inner > span.start + SHORTEST) & (inner < span.end - SHORTEST)]
        distances, sections = refined(
            lambda it: place(it, span.frames(it)), np.unique([*span[:2], *inner]), outline, deflection
        )
        for it, room in (start, distances - span.start), (end, span.end - distances):
            sections = np.where((room[:, None] < it.setbacks + SHORTEST / 2)[..., None], it.section, sections)
        return np.vstack([sections[1:-1], end.section[None]])

    return np.vstack([starts[0].section[None], *map(within, spans, starts, ends)])


def _spread(section: Floats) -> float:
    return float(section.var(0).sum())


def _mitre(before: Floats, frame_before: Floats, after: Floats, frame_after: Floats) -> tuple[_End, _End]:
    """Each section is moved along its tangent, by as much as brings a square one to the plane of the half angle."""
    normal, moved, steps = unit(frame_before[0] + frame_after[0]), [], []
    if normal @ frame_before[0] < 1e-3:
        raise Fault("has a directrix that turns back on itself")
    if math.dist(frame_before[3], frame_after[3]) > LARGEST_GAP:
        raise Fault("has a gap in its directrix")
    for section, (tangent, _, _, point) in (before, frame_before), (after, frame_after):
        steps.append((section - point) @ (tangent - normal / (normal @ tangent)))
        moved.append(section + steps[-1][:, None] * tangent)
    section, mismatch = (moved[0] + moved[1]) / 2, float(np.linalg.norm(moved[0] - moved[1], axis=1).max())
    return _End(section, -steps[0], mismatch), _End(section, steps[1], mismatch)
