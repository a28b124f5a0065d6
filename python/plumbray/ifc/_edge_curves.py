"""The edges of advanced faces."""

import math

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._curves import extents_of, segments_of
from ._lofts import chord_count
from ._open_profiles import sampled

FINE = 1e-5
"""In metres. Chords that are this near a curve stand for the curve itself."""
STRAY = 1.2e-3
"""The furthest that an edge may lie from its face."""
_SAG_SHARE = 2e-3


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
    except (ValueError, ArithmeticError):
        # An edge at a pole may be a circle of no radius.
        if math.dist(*ends) < ROUNDING:
            return np.asarray(ends)
        # An open curve has only one way between two points, whatever the sense says.
        trimmed.SenseAgreement = not edge.SameSense
        segments = [*segments_of(trimmed, units)]
    # A small spline gets about as many chords as a small circle.
    finer = min(deflection, max(FINE, extents_of(segments).sum() * _SAG_SHARE))
    runs = (
        sampled([it], deflection if it.angle else finer, chord_count(it.angle, it.radius, deflection))
        for it in segments
    )
    points = np.vstack([it[1:, 0] for it in runs])
    return np.vstack([ends[:1], points[:-1], ends[1:]])
