"""The edges of advanced faces."""

import math
from contextlib import suppress
from itertools import pairwise

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._curves import segments_of
from ._lofts import chord_count, nearest_on
from ._open_profiles import sampled
from ._parsing import MALFORMED
from ._references import Fault

FINE = 1e-5
"""In metres. Chords that are this near a curve stand for the curve itself."""
STRAY = 1.2e-3
"""The furthest that a triangle may lie from its face."""


def points_along(edge: entity_instance, units: dict[str, float], deflection: float) -> Floats:
    """From its start to its end."""
    trims = [edge.EdgeStart.VertexGeometry], [edge.EdgeEnd.VertexGeometry]
    ends = np.multiply([it.Coordinates for [it] in trims], units["LENGTHUNIT"])
    curve = getattr(edge, "EdgeGeometry", None)
    curve = getattr(curve, "Curve3D", curve)
    if curve is None or curve.is_a("IfcLine") or (curve.is_a("IfcPolyline") and len(curve.Points) == 2):
        return np.asarray(ends)
    trimmed = edge.file.create_entity("IfcTrimmedCurve", curve, *trims, edge.SameSense, "CARTESIAN")
    try:
        segments = [*segments_of(trimmed, units)]
    except ValueError:
        # An open curve has only one way between two points, whatever the sense says.
        trimmed.SenseAgreement = not edge.SameSense
        segments = [*segments_of(trimmed, units)]
    points = np.vstack([sampled([it], deflection, chord_count(it.angle))[1:, 0] for it in segments])
    return np.vstack([ends[:1], points[:-1], ends[1:]])


def points_among(points: Floats, edge: entity_instance, units: dict[str, float]) -> Floats:
    """Those that lie on an edge, from its start to its end."""
    fine = points_along(edge, units, FINE)
    first, last = points[np.linalg.norm(points - fine[[0, -1], None], axis=2).argmin(1)]
    lengths = np.append(0, np.linalg.norm(np.diff(fine, axis=0), axis=1).cumsum())
    places = {}
    for point in points[(points != first).any(1) & (points != last).any(1)]:
        at = np.linalg.norm((nearest := nearest_on(fine[:-1], fine[1:], point)) - point, axis=1).argmin()
        if math.dist(nearest[at], point) < ROUNDING:
            places[lengths[at] + math.dist(fine[at], nearest[at])] = point
    found = np.array([first, *(places[it] for it in sorted(places)), last])
    if any(np.linalg.norm(nearest_on(found[:-1], found[1:], it) - it, axis=1).min() > STRAY for it in fine):
        raise Fault("has a curved face that leaves its edges")
    return found


def split_if_closed(edge: entity_instance, units: dict[str, float]) -> None:
    """IfcOpenShell starts a closed edge where its curve starts, and not at its vertex."""
    with suppress(*MALFORMED):
        start, end = (it.VertexGeometry.Coordinates for it in (edge.EdgeStart, edge.EdgeEnd))
        if start == end:
            own = next(segments_of(edge.EdgeGeometry, units)).at(np.zeros(1))[0][0]
            if math.dist(own, np.multiply(start, units["LENGTHUNIT"])) > ROUNDING:
                _split(edge, own / units["LENGTHUNIT"])


def _split(edge: entity_instance, point: Floats) -> None:
    """In every loop that has it."""
    create = edge.file.create_entity
    spans = pairwise(
        [edge.EdgeStart, create("IfcVertexPoint", create("IfcCartesianPoint", point.tolist())), edge.EdgeEnd]
    )
    parts = [create("IfcEdgeCurve", *it, edge.EdgeGeometry, edge.SameSense) for it in spans]
    for use in edge.file.get_inverse(edge):
        uses = [create("IfcOrientedEdge", EdgeElement=it, Orientation=use.Orientation) for it in parts]
        for loop in edge.file.get_inverse(use):
            ordered = uses if use.Orientation else uses[::-1]
            loop.EdgeList = [new for it in loop.EdgeList for new in (ordered if it == use else [it])]
