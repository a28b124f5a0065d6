"""The points around plane curves, in metres, with their gaps closed."""

import math
from itertools import pairwise

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING, gaps_of, reach_of
from ._curves import ENDS, Segment, ends_of, parts_of, segments_of
from ._lofts import FEWEST_SIDES
from ._open_profiles import sampled

_NO_GAP = 1e-9
_SHORTEST_SIDE = 5e-5
"""With one that is about as short as its precision, IfcOpenShell may fail, or drop a half space and say nothing."""


def closed(curve: entity_instance, corners: Floats, units: dict[str, float]) -> entity_instance:
    """The curve itself, or a polyline through its corners if IfcOpenShell may fail on it."""
    segments = [it for of in parts_of(curve, units) for it in of]
    ends = ends_of([[it] for it in segments])
    has_dot = any(it.is_straight and math.dist(*of) <= _SHORTEST_SIDE for it, of in zip(segments, ends, strict=True))
    is_sound = gaps_of(ends).max() <= _NO_GAP and not has_dot and not has_spline_part(curve)
    return curve if is_sound else polyline(curve.file, corners, units["LENGTHUNIT"])


def has_spline_part(entity: entity_instance) -> bool:
    """IfcOpenShell reads no composite curve that has one."""
    parts = (it for it in entity.file.traverse(entity) if it.is_a("IfcCompositeCurveSegment"))
    return any(it.is_a("IfcBSplineCurveWithKnots") for of in parts for it in entity.file.traverse(of))


def runs_of(
    curve: entity_instance, units: dict[str, float], deflection: float, finer: int = 1, is_loop: bool = True
) -> list[Floats]:
    """The points along each segment. Each ends within rounding of the next: a wider gap gets a line."""
    runs = [_run(it, deflection, finer) for it in segments_of(curve, units)]
    reach = reach_of(runs) if curve.is_a("IfcCompositeCurve") else ROUNDING
    bridged: list[Floats] = []
    for run, after in pairwise([*runs, runs[0] if is_loop else runs[-1][-1:]]):
        bridged += [run, np.array([run[-1], after[0]])] if math.dist(run[-1], after[0]) > reach else [run]
    return bridged


def corners_of(runs: list[Floats]) -> Floats:
    """Of a loop, each once."""
    corners = _distinct([it[:-1] for it in runs], _SHORTEST_SIDE)
    return corners[:-1] if math.dist(corners[0], corners[-1]) <= _SHORTEST_SIDE else corners


def centre_line(curve: entity_instance, units: dict[str, float], deflection: float) -> Floats:
    """The points along a curve whose ends need not meet."""
    *runs, last = runs_of(curve, units, deflection, is_loop=False)
    # A side that only rounding gives a length has any direction, and would get a mitre.
    return _distinct([*(it[:-1] for it in runs), last], ROUNDING)


def polyline(copy: ifcopenshell.file, loop: Floats, length_unit: float) -> entity_instance:
    points = [copy.create_entity("IfcCartesianPoint", it) for it in (loop[:, :2] / length_unit).tolist()]
    return copy.create_entity("IfcPolyline", [*points, points[0]])


def _run(segment: Segment, deflection: float, finer: int) -> Floats:
    if segment.is_straight:
        return segment.at(ENDS)[0]
    return sampled([segment], deflection, finer * max(math.ceil(segment.angle / math.tau * FEWEST_SIDES), 1))[:, 0]


def _distinct(runs: list[Floats], shortest: float) -> Floats:
    first, *rest = np.vstack(runs)[:, :2].tolist()
    kept = [first]
    for point in rest:
        if math.dist(point, kept[-1]) > shortest:
            kept.append(point)
    return np.array(kept)
