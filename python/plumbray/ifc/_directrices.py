"""The curve of a sweep, as a frame at each distance along it, in metres."""

import math
from collections.abc import Callable
from itertools import compress, pairwise
from typing import Any, NamedTuple

import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance
from ifcopenshell.ifcopenshell_wrapper import function_item_evaluator

from .._arrays import Floats
from ._chains import LARGEST_GAP
from ._curves import ENDS, Segment, first_parameter, segments_of
from ._lofts import cross, unit

SHORTEST = 1e-4
"""Distances that differ by less are one station."""
NEAR = 1e-3
"""Ends and corners that are nearer are taken for one."""
_HAIRPIN = -0.99
_SHARES = np.linspace(0, 1, 2_049)


class Span(NamedTuple):
    """A part with no corner."""

    start: float
    end: float
    frames: Callable[[Floats], Floats]
    """At each distance, four rows: the tangent, the left, the normal upwards and the point."""
    is_straight: bool = False


class Directrix:
    def __init__(self, curve: entity_instance, units: dict[str, float]) -> None:
        self._length_unit, self._table = units["LENGTHUNIT"], None
        if is_alignment(curve):
            spans = _alignment(curve)
        else:
            spans, self._table = _measured(curve, units)
        self.spans = [it for it in spans if it.end - it.start > SHORTEST]
        self.start, self.end = self.spans[0].start, self.spans[-1].end

    def distance(self, measure: entity_instance) -> float:
        """Of a length or a parameter. The parameter of an alignment is its length."""
        if self._table is None or not measure.is_a("IfcParameterValue"):
            return float(measure[0]) * self._length_unit
        return float(np.interp(measure[0], *self._table))

    def between(self, start: float, end: float) -> list[Span]:
        spans = (it._replace(start=max(it.start, start), end=min(it.end, end)) for it in self.spans)
        return [it for it in spans if it.end - it.start > SHORTEST]

    def frame(self, distance: float) -> Floats:
        """At a corner, that of the span before."""
        span = next((it for it in self.spans if distance < it.end + SHORTEST), self.spans[-1])
        frame: Floats = span.frames(np.array([distance]))[0]
        return frame


def bridged(spans: list[Span]) -> list[Span]:
    """With a line across each gap that is no overlap, and none between points that only rounding has parted."""
    lengths = np.array([math.inf, *(it.end - it.start for it in spans), math.inf])
    is_kept = lengths[1:-1] > np.minimum(NEAR, np.minimum(lengths[:-2], lengths[2:]) / 10)
    joined = [(spans := [*compress(spans, is_kept)])[0]]
    for span in spans[1:]:
        [before], [after] = joined[-1].frames(np.array([joined[-1].end])), span.frames(np.array([span.start]))
        way, length = unit(after[3] - before[3]), math.dist(after[3], before[3])
        if length > LARGEST_GAP and min(way @ before[0], way @ after[0]) > -1e-6:
            frame = np.vstack([way, transported(before[1:3], before[0], way), before[3]])
            joined.append(_straight(frame, joined[-1].end, joined[-1].end + length))
        joined.append(_moved(span, joined[-1].end))
    return joined


def is_ring(spans: list[Span]) -> bool:
    start, end = spans[0].start, spans[-1].end
    [first], [last] = spans[0].frames(np.array([start])), spans[-1].frames(np.array([end]))
    return closes(math.dist(first[3], last[3]), end - start, first[0], last[0])


def closes(gap: float, length: float, first: Floats, last: Floats) -> bool:
    """Given the tangents at its ends. Not if those lie one on the other, as the hooks of a flat stirrup do."""
    return gap < min(NEAR, length / 10) and float(first @ last) > _HAIRPIN


def _straight(frame: Floats, start: float, end: float) -> Span:
    step = np.outer((0, 0, 0, 1), frame[0])
    return Span(start, end, lambda it: frame + (it - start)[:, None, None] * step, is_straight=True)


def _moved(span: Span, start: float) -> Span:
    shift = start - span.start
    return Span(start, span.end + shift, lambda it: span.frames(it - shift), span.is_straight) if shift else span


def transported(normals: Floats, before: Floats, after: Floats) -> Floats:
    """By the least rotation from one tangent to the other."""
    halfway = unit(before + after)
    reflected: Floats = normals - 2 * (normals * halfway).sum(-1, keepdims=True) * halfway
    return reflected


def is_alignment(curve: entity_instance) -> bool:
    is_chain = curve.is_a("IfcCompositeCurve") and curve.Segments[0].is_a("IfcCurveSegment")
    return bool(is_chain or curve.is_a("IfcOffsetCurveByDistances"))


def upright(tangents: Floats) -> Floats:
    """Three rows for each: the tangent, the level direction to its left, and the normal upwards."""
    lefts = cross(np.array([0.0, 0, 1]), tangents)
    lefts[np.linalg.norm(lefts, axis=-1) < 1e-9] = 0, 1, 0
    return np.stack([tangents, lefts := unit(lefts), cross(tangents, lefts)], -2)


def _alignment(curve: entity_instance) -> list[Span]:
    function: Any = ifcopenshell.geom.map_shape(settings := ifcopenshell.geom.settings(), curve)
    evaluator: Any = function_item_evaluator(settings, function)

    def evaluate(distances: Floats) -> Floats:
        return np.array([evaluator.evaluate(it) for it in distances.tolist()])[:, :3].swapaxes(1, 2)

    def span(start: float, end: float) -> Span:
        def frames(distances: Floats) -> Floats:
            # At a joint, IfcOpenShell gives the frame of either segment.
            limits = start + SHORTEST / 2, end - SHORTEST / 2
            rows = evaluate(within := np.clip(distances, *limits))
            # For an offset curve, it gives the tangent of the basis.
            if curve.is_a("IfcOffsetCurveByDistances"):
                behind, ahead = (evaluate(np.clip(within + it, *limits))[:, 3] for it in (-1e-3, 1e-3))
                rows[:, 0] = unit(ahead - behind)
                rows[:, 2] = np.cross(rows[:, 0], rows[:, 1])
                rows[:, 1] = np.cross(rows[:, 2], rows[:, 0])
            rows[:, :3] = unit(rows[:, :3])
            # The distance is measured in plan.
            rows[:, 3] += (distances - within)[:, None] * rows[:, 0] / np.hypot(rows[:, 0, :1], rows[:, 0, 1:2])
            return rows

        return Span(start, end, frames)

    joints = np.clip([-math.inf, *_joints(function), math.inf], function.start(), function.end())
    return [span(*it) for it in pairwise(np.unique(joints).tolist())]


def _joints(function: Any) -> list[float]:
    """Where a segment ends, in any layout."""
    if hasattr(function, "span_fn"):
        lengths = (function.span_fn(it).length() for it in range(function.span_count()))
        return [*np.cumsum([function.start(), *lengths])]
    layouts = "get_horizontal", "get_vertical", "get_gradient", "get_cant", "get_basis", "get_offset"
    return [it for name in layouts if hasattr(function, name) for it in _joints(getattr(function, name)())]


def _measured(curve: entity_instance, units: dict[str, float]) -> tuple[list[Span], tuple[Floats, Floats]]:
    """The spans, and a table from the curve's parameter to the distance."""
    spans, parameters, distances = [], [], []
    parameter, distance = first_parameter(curve), 0.0
    for segment in segments_of(curve, units):
        points, _ = segment.at(shares := ENDS if segment.is_straight else _SHARES)
        distances.append(distance + np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum()))
        parameters.append(parameter + shares * segment.size)
        spans.append(_span(segment, distances[-1]))
        parameter, distance = parameters[-1][-1], distances[-1][-1]
    return spans, (np.hstack(parameters), np.hstack(distances))


def _span(segment: Segment, table: Floats) -> Span:
    if segment.is_straight:
        (start, end), _ = segment.at(ENDS)
        return _straight(np.vstack([upright(unit(end - start)), start]), *table)
    evenly = np.linspace(segment.start, segment.end, len(table))

    def frames(distances: Floats) -> Floats:
        parameters = np.interp(distances, table, evenly)[:, None]
        points, tangents = segment.curve(parameters)
        # A B-spline stops at a doubled control point.
        _, nearby = segment.curve(parameters + 1e-6 * ((segment.start + segment.end) / 2 - parameters))
        tangents = np.where(np.linalg.norm(tangents, axis=1, keepdims=True) > 1e-12, tangents, nearby)
        return np.hstack([upright(unit(tangents) * np.sign(segment.end - segment.start)), points[:, None]])

    return Span(table[0], table[-1], frames)
