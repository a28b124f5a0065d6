"""The part of a directrix that StartParam and EndParam ask for.

IFC2X3 requires both, and exporters fill them for the whole curve in conventions of their own.
"""

import math
from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._curves import Segment, first_parameter, segments_of
from ._directrices import Directrix, is_alignment
from ._fillets import filleted
from ._lofts import unit
from ._references import Fault

Trims = tuple[entity_instance | None, entity_instance | None]
WHOLE: Trims = None, None
_MISFIT = "has a StartParam and an EndParam that do not fit its directrix"


def trimmed(solid: entity_instance, units: dict[str, float]) -> tuple[Directrix, Floats]:
    """The directrix, and the distances where the sweep starts and ends."""
    curve, (start, end) = solid.Directrix, trims_of(solid, units)
    if getattr(solid, "FilletRadius", None):
        if (start, end) != WHOLE:
            raise Fault("has both fillets and trims")
        curve = filleted(curve, solid.FilletRadius, units)
    # A line has no start to measure from, and the trims of a conic may lie either side of its start.
    if (curve.is_a("IfcLine") or curve.is_a("IfcConic")) and start and end and start.is_a("IfcParameterValue"):
        curve, (start, end) = solid.file.create_entity("IfcTrimmedCurve", curve, [start], [end], True), WHOLE
    directrix = Directrix(curve, units)
    ends = (start, directrix.start), (end, directrix.end)
    return directrix, np.sort([default if it is None else directrix.distance(it) for it, default in ends])


def trims_of(solid: entity_instance, units: dict[str, float]) -> Trims:
    """As lengths or parameters. They are WHOLE unless they can only mean a part."""
    curve, trims = solid.Directrix, (solid.StartParam, solid.EndParam)
    if trims == WHOLE or any(isinstance(it, entity_instance) and not it.is_a("IfcParameterValue") for it in trims):
        return trims
    start, end = (it[0] if isinstance(it, entity_instance) else it for it in trims)
    if not curve.is_a("IfcLine"):
        if start == end or (start, end) == (0, 1):
            return WHOLE
        if not is_alignment(curve):
            start, end = _part(solid, start, end, units) or WHOLE
    start, end = (it if it is None else solid.file.create_entity("IfcParameterValue", float(it)) for it in (start, end))
    return start, end


def _part(
    solid: entity_instance, start: float | None, end: float | None, units: dict[str, float]
) -> tuple[float, float] | None:
    """None for the whole curve."""
    curve, segments = solid.Directrix, [*segments_of(solid.Directrix, units)]
    first, size = first_parameter(curve), sum(it.size for it in segments)
    start, end = first if start is None else start, first + size if end is None else end
    (low, high), slack = sorted([start - first, end - first]), 1e-6 * size
    # An arc may have been worked out from rounded points.
    sums = _whole_sums(solid, segments, units)
    is_as_long = any(abs(high - low - lines - arcs) <= 1e-4 * lines + 1e-3 * arcs for lines, arcs in sums)
    if curve.is_a("IfcConic"):
        is_whole, fits = is_as_long and (start == 0 or high - low > size - slack), high - low < size
    elif low <= slack:
        is_whole, fits = is_as_long or not slack < high < size, start < end
    else:
        is_whole, fits = is_as_long and high > size + slack, start < end and high <= size + slack
    if is_whole or _are_trims_of_arc(segments, np.multiply([start, end], units["PLANEANGLEUNIT"])):
        return None
    if not fits:
        raise Fault(_MISFIT)
    return start, end


def _are_trims_of_arc(segments: list[Segment], angles: Floats) -> bool:
    [arc, *others] = segments
    return bool(arc.angle and not others and (abs(np.sin((angles - (arc.start, arc.end)) / 2)) < 1e-5).all())


def _whole_sums(
    solid: entity_instance, segments: list[Segment], units: dict[str, float]
) -> Iterator[tuple[float, float]]:
    """What the arcs and the other segments may each add up to, in the standard's way first."""
    curve, arcs, lines = solid.Directrix, [it for it in segments if it.angle], [it for it in segments if not it.angle]
    yield sum(it.size for it in lines), sum(it.size for it in arcs)
    yield 1, 0
    angle, counts = sum(it.angle for it in arcs), [len(lines)]
    if curve.is_a("IfcCompositeCurve"):
        counts.append(max(len(curve.Segments) - len(arcs), 0))
    elif curve.is_a("IfcIndexedPolyCurve"):
        # Revit counts 1 for a spline, and then writes it as many lines. Only a sharp corner surely adds to its count.
        corners = sum(_is_sharp(a, b) for a, b in pairwise(segments) if not a.angle and not b.angle)
        counts += range(1 + corners, len(lines))
    # Revit writes the rest of the circle for an arc that passes its start.
    if solid.is_a("IfcSurfaceCurveSweptAreaSolid") and len(segments) == len(arcs) == 1:
        yield 0, (math.tau - angle) / units["PLANEANGLEUNIT"]
    line_length, arc_length = (sum(map(_length, it)) / units["LENGTHUNIT"] for it in (lines, arcs))
    yield from product([*counts, line_length], [angle, math.degrees(angle), len(arcs), arc_length])


def _is_sharp(before: Segment, after: Segment) -> bool:
    return bool(unit(before.at(np.ones(1))[1][0]) @ unit(after.at(np.zeros(1))[1][0]) < 0.6)


def _length(segment: Segment) -> float:
    return float(np.linalg.norm(np.diff(segment.at(np.linspace(0, 1, 257))[0], axis=0), axis=1).sum())
