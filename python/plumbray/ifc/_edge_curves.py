"""The edges of advanced faces."""

import math
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import LARGEST_GAP, ROUNDING
from ._curves import Segment, ends_of, extents_of, reversed_segments, segments_of
from ._lofts import Outline, chord_count, refined, subdivided
from ._references import Fault

FINE = 1e-5
"""In metres. Chords that are this near a curve stand for the curve itself."""
STRAY = 1.2e-3
"""The furthest that an edge may lie from its face."""
WELD = 2e-5
"""Corners that are this near are one."""
_SAG_SHARE = 2e-3


def runs_of(faces: list[entity_instance], units: dict[str, float], deflection: float) -> dict[entity_instance, Floats]:
    """Along each edge, from its start: the ends of its chords, and between each two a point halfway along the curve."""
    bounds = (it.Bound for of in faces for it in of.Bounds)
    loops = [[it.EdgeElement for it in of.EdgeList] for of in bounds if of.is_a("IfcEdgeLoop")]
    # Rounding may have parted the two ends of an edge that is a whole loop.
    closed = {it[0] for it in loops if len(it) == 1}
    return {it: _run(it, it in closed, units, deflection) for it in dict.fromkeys(chain(*loops))}


def straight_run(points: Floats) -> Floats:
    return np.linspace(points[0], points[-1], 3)


def _run(edge: entity_instance, is_closed: bool, units: dict[str, float], deflection: float) -> Floats:
    ends = np.multiply([it.VertexGeometry.Coordinates for it in (edge.EdgeStart, edge.EdgeEnd)], units["LENGTHUNIT"])
    if is_closed and math.dist(*ends) < ROUNDING:
        edge = edge.file.create_entity(edge.is_a(), edge.EdgeStart, edge.EdgeStart, *[*edge][2:])
    curve: Any = getattr(edge, "EdgeGeometry", None)
    basis = curve = getattr(curve, "Curve3D", curve)
    while hasattr(basis, "Trim1"):
        basis = basis.BasisCurve
    is_straight = basis is None or basis.is_a("IfcLine") or (basis.is_a("IfcPolyline") and len(basis.Points) == 2)
    if is_straight or not (segments := _between(edge, curve, ends, units)):
        return straight_run(ends)
    # A small spline gets about as many chords as a small circle.
    finer = min(deflection, max(FINE, extents_of(segments).sum() * _SAG_SHARE))
    points = np.vstack([_sampled(it, deflection if it.angle else finer)[1:] for it in segments])
    return np.vstack([ends[:1], points[:-1], ends[1:]])


def _sampled(segment: Segment, deflection: float) -> Floats:
    shares = np.linspace(0, 1, chord_count(segment.angle, segment.radius, deflection) + 1)
    shares = refined(lambda it: segment.at(it)[0][:, None], shares, Outline.open(1), deflection)[0]
    return segment.at(subdivided(shares, np.full(len(shares) - 1, 2.0)))[0]


def _between(edge: entity_instance, curve: entity_instance, ends: Floats, units: dict[str, float]) -> list[Segment]:
    """The part of its curve from one vertex to the other. There is none if the edge is only a point."""

    def miss(segments: list[Segment]) -> float:
        tips = ends_of([segments[0], segments[-1]])[[0, 1], [0, 1]]
        return float(np.linalg.norm(tips - ends, axis=1).max())

    whole: list[Segment] = []
    if is_closed := math.dist(*ends) < ROUNDING:
        # An edge at a pole may be a circle of no radius.
        with suppress(ArithmeticError):
            whole = [*segments_of(curve, units)]
        if not whole or extents_of(whole).sum() < ROUNDING:
            return []
    found, least = [], LARGEST_GAP
    for segments in _readings(edge, curve, units):
        if (gap := miss(segments)) < STRAY:
            return segments
        if gap < least - STRAY:
            found, least = segments, gap
    if found:
        return found
    if not is_closed:
        raise Fault("has an edge whose curve does not join its vertices")
    # Rounding may have left a closed curve open.
    if miss(whole) > min(LARGEST_GAP, extents_of(whole).sum() / 4):
        return []
    return whole if edge.SameSense else reversed_segments(whole)


def _readings(edge: entity_instance, curve: entity_instance, units: dict[str, float]) -> Iterator[list[Segment]]:
    """Its curve between the points nearest to its vertices. Then the basis, since an edge may pass the trims."""
    trims, sense = ([edge.EdgeStart.VertexGeometry], [edge.EdgeEnd.VertexGeometry]), edge.SameSense
    while True:
        # An open curve has only one way between two points, whatever the sense says.
        for way in sense, not sense:
            with suppress(ValueError, ArithmeticError):
                trimmed = edge.file.create_entity("IfcTrimmedCurve", curve, *trims, way, "CARTESIAN")
                if segments := [*segments_of(trimmed, units)]:
                    yield segments
                    break
        if not curve.is_a("IfcTrimmedCurve"):
            return
        curve, sense = curve.BasisCurve, sense == curve.SenseAgreement
