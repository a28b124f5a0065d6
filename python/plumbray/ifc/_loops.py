"""The points around plane curves, in metres, with their gaps closed."""

import math
from itertools import pairwise

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._curves import Segment, segments_of
from ._directrices import LARGEST_GAP
from ._lofts import FEWEST_SIDES
from ._open_profiles import sampled

_ROUNDING = 2e-4
_SAME_POINT = 1e-9
_ENDS = np.array([0.0, 1.0])


def close_gaps(profile: entity_instance, units: dict[str, float], deflection: float) -> None:
    profile.OuterCurve = closed(profile.OuterCurve, units, deflection)
    if profile.is_a("IfcArbitraryProfileDefWithVoids"):
        profile.InnerCurves = [closed(it, units, deflection) for it in profile.InnerCurves]


def closed(curve: entity_instance, units: dict[str, float], deflection: float) -> entity_instance:
    """The curve itself, or a polyline along it if it has a gap, on which IfcOpenShell may fail."""
    starts, ends = np.array([it.at(_ENDS)[0] for it in segments_of(curve, units)]).swapaxes(0, 1)
    if np.linalg.norm(np.roll(ends, 1, 0) - starts, axis=1).max() <= _SAME_POINT:
        return curve
    return polyline(curve.file, corners_of(runs_of(curve, units, deflection / 4)), units["LENGTHUNIT"])


def runs_of(
    curve: entity_instance, units: dict[str, float], deflection: float, finer: int = 1, is_loop: bool = True
) -> list[Floats]:
    """The points along each segment. Each ends within rounding of the next: a wider gap gets a line."""
    runs = [_run(it, deflection, finer) for it in segments_of(curve, units)]
    reach = _ROUNDING
    if curve.is_a("IfcCompositeCurve"):
        # A gap that is about as long as a side is a side that was left out, as at the end of a thin plate.
        sizes = (size for it in runs if (size := np.ptp(it, axis=0).max()) > _ROUNDING)
        reach = max(reach, min(LARGEST_GAP, min(sizes, default=0) / 2))
        runs = _chained(runs, reach)
    bridged: list[Floats] = []
    for run, after in pairwise([*runs, runs[0] if is_loop else runs[-1][-1:]]):
        bridged += [run, np.array([run[-1], after[0]])] if math.dist(run[-1], after[0]) > reach else [run]
    return bridged


def corners_of(runs: list[Floats]) -> Floats:
    """Of a loop, each once."""
    return _distinct([*(it[:-1] for it in runs), runs[0][:1]])[:-1]


def centre_line(curve: entity_instance, units: dict[str, float], deflection: float) -> Floats:
    """The points along a curve whose ends need not meet."""
    *runs, last = runs_of(curve, units, deflection, is_loop=False)
    return _distinct([*(it[:-1] for it in runs), last])


def polyline(copy: ifcopenshell.file, loop: Floats, length_unit: float) -> entity_instance:
    points = [copy.create_entity("IfcCartesianPoint", it) for it in (loop[:, :2] / length_unit).tolist()]
    return copy.create_entity("IfcPolyline", [*points, points[0]])


def _run(segment: Segment, deflection: float, finer: int) -> Floats:
    if segment.is_straight:
        return segment.at(_ENDS)[0]
    return sampled([segment], deflection, finer * max(math.ceil(segment.angle / math.tau * FEWEST_SIDES), 1))[:, 0]


def _chained(runs: list[Floats], reach: float) -> list[Floats]:
    """Joined by their ends, since a segment may have the wrong `SameSense` or be out of order."""
    first, *rest = runs
    start_gap, end_gap = (min(math.dist(end, it) for it in runs[1][[0, -1]]) if rest else 0 for end in first[[0, -1]])
    chain = [first[::-1] if start_gap <= reach < end_gap else first]
    while rest:
        ways = ((at, run) for at, it in enumerate(rest) for run in (it, it[::-1]))
        at, run = next((it for it in ways if math.dist(chain[-1][-1], it[1][0]) <= reach), (0, rest[0]))
        del rest[at]
        chain.append(run)
    return chain


def _distinct(runs: list[Floats]) -> Floats:
    points = np.vstack(runs)[:, :2]
    return np.compress(np.append(True, np.linalg.norm(np.diff(points, axis=0), axis=1) > _SAME_POINT), points, 0)
