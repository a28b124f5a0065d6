"""Profiles that IfcOpenShell gets wrong, as ones that it gets right."""

import math
from contextlib import suppress
from itertools import pairwise

import ifcopenshell
import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._curves import Segment, segments_of
from ._directrices import LARGEST_GAP
from ._excerpt import replace
from ._lofts import FEWEST_SIDES, unit
from ._open_profiles import sampled
from ._parsing import MALFORMED
from ._profiles import Region, outlines, underived

_SHORTEST_SIDE = 2e-4
_LEAST_GAP = 1e-7
_SAME_POINT = 1e-9
"""All in metres."""
_ENDS = np.array([0.0, 1.0])


def make_plain(copy: ifcopenshell.file, profile: entity_instance, units: dict[str, float], deflection: float) -> None:
    length_unit = units["LENGTHUNIT"]
    if profile.is_a("IfcRectangleProfileDef"):
        _keep_sides(profile, _SHORTEST_SIDE / length_unit)
    elif profile.is_a("IfcZShapeProfileDef"):
        # IfcOpenShell measures a flange from the middle of the web, and not from its far face.
        profile.FlangeWidth -= profile.WebThickness / 2
    elif profile.is_a("IfcIShapeProfileDef") or profile.is_a("IfcAsymmetricIShapeProfileDef"):
        _thin_flanges(profile, units["PLANEANGLEUNIT"])
    elif profile.is_a("IfcArbitraryClosedProfileDef"):
        if (area := _redrawn(profile, units, deflection)) is not None:
            replace(copy, profile, _polygons(copy, profile.ProfileType, _regions(area), length_unit))
    elif profile.is_a("IfcCenterLineProfileDef"):
        replace(copy, profile, _polygons(copy, "AREA", [_widened(profile, units, deflection)], length_unit))
    elif profile.is_a("IfcCompositeProfileDef"):
        profile.Profiles = _parts(profile)
    # IfcOpenShell applies an operator twice to some profiles, and not at all to others.
    elif _is_closed(underived(profile)[0]):
        [regions] = outlines([profile], length_unit, deflection)
        replace(copy, profile, _polygons(copy, profile.ProfileType, regions, length_unit))


def closed(curve: entity_instance, units: dict[str, float], deflection: float) -> entity_instance:
    """The curve itself, or a closed polyline along it if it has a gap of any width."""
    if _gaps([*segments_of(curve, units)]).max() <= _SAME_POINT:
        return curve
    points = _points(curve, units, deflection / 4)
    return _polyline(
        curve.file, points[:-1] if math.dist(points[0], points[-1]) < _SHORTEST_SIDE else points, units["LENGTHUNIT"]
    )


def _parts(profile: entity_instance) -> list[entity_instance]:
    """IfcOpenShell sweeps no composite within another."""
    return [it for of in profile.Profiles for it in _parts(of)] if profile.is_a("IfcCompositeProfileDef") else [profile]


def _is_closed(profile: entity_instance) -> bool:
    parents = (underived(it)[0] for it in _parts(profile))
    return not any(it.is_a() in ("IfcArbitraryOpenProfileDef", "IfcOpenCrossProfileDef") for it in parents)


def _keep_sides(rectangle: entity_instance, shortest: float) -> None:
    """IfcOpenShell fails where fillets take up a whole side, as in a flat oval duct or a slotted hole."""
    outer = min(rectangle.XDim, rectangle.YDim)
    inner = outer - 2 * getattr(rectangle, "WallThickness", 0)
    for name, width in ("RoundingRadius", outer), ("OuterFilletRadius", outer), ("InnerFilletRadius", inner):
        if abs(width - 2 * (getattr(rectangle, name, None) or 0)) < shortest < width:
            setattr(rectangle, name, (width - shortest) / 2)


def _thin_flanges(section: entity_instance, angle_unit: float) -> None:
    """Steel tables give a sloped flange's thickness a quarter of its width in, and IfcOpenShell takes it at the tip."""
    for flange in "Flange", "BottomFlange", "TopFlange":
        if (slope := getattr(section, f"{flange}Slope", None)) and (
            thickness := getattr(section, f"{flange}Thickness")
        ):
            width = getattr(section, f"{flange}Width", None) or section.OverallWidth
            at_tip = thickness - width / 4 * math.tan(slope * angle_unit)
            setattr(section, f"{flange}Thickness", at_tip if at_tip > 0 else thickness)


def _widened(profile: entity_instance, units: dict[str, float], deflection: float) -> Region:
    """IfcOpenShell takes a centre line itself for the outline."""
    # Finely, since the sides lie further out on a bend, and the ends are square to the last chords.
    points, half = _points(profile.Curve, units, deflection / 16), profile.Thickness * units["LENGTHUNIT"] / 2
    is_ring = np.linalg.norm(points[0] - points[-1]) < _SHORTEST_SIDE
    line = shapely.LinearRing(points[:-1]) if is_ring else shapely.LineString(points)
    [loops] = _regions(line.buffer(half, cap_style="flat", join_style="mitre", mitre_limit=100))
    # The two profiles of a taper must start at the same corner.
    x, y = unit(points[1] - points[0])
    return [np.roll(it, -np.linalg.norm(it - points[0] - (half * y, -half * x), axis=1).argmin(), 0) for it in loops]


def _redrawn(profile: entity_instance, units: dict[str, float], deflection: float) -> shapely.Geometry | None:
    """Its area, if a curve has a gap, on which IfcOpenShell fails; or if two loops cross, where it fills both."""
    curves = profile.OuterCurve, *getattr(profile, "InnerCurves", ())
    with suppress(*MALFORMED, shapely.errors.GEOSException):
        has_gap = any(it.is_a("IfcCompositeCurve") and _has_gap([*segments_of(it, units)]) for it in curves)
        if not has_gap and len(curves) == 1:
            return None
        outer, *holes = loops = [shapely.Polygon(_points(it, units, deflection / 4)) for it in curves]
        if shapely.is_valid(loops).all() and (has_gap or _do_cross(outer, holes, deflection / 2)):
            return outer.difference(shapely.union_all(holes))
    return None


def _gaps(segments: list[Segment]) -> Floats:
    """From the end of each to the start of the next, all the way round."""
    starts, ends = np.array([it.at(_ENDS)[0] for it in segments]).swapaxes(0, 1)
    gaps: Floats = np.linalg.norm(np.roll(ends, 1, 0) - starts, axis=1)
    return gaps


def _has_gap(segments: list[Segment]) -> bool:
    gaps = _gaps(segments)
    return bool(((gaps > _LEAST_GAP) & (gaps < LARGEST_GAP)).any())


def _do_cross(outer: shapely.Polygon, holes: list[shapely.Polygon], slack: float) -> bool:
    cores = shapely.buffer(holes, -slack)
    first, second = shapely.STRtree(cores).query(cores, "intersects")
    return bool((first != second).any() or not (shapely.covers(outer, cores) | shapely.is_empty(cores)).all())


def _points(curve: entity_instance, units: dict[str, float], deflection: float) -> Floats:
    """An end that only rounding parts from the next start is moved to it."""
    runs = []
    for it in segments_of(curve, units):
        chords = max(math.ceil(it.angle / math.tau * FEWEST_SIDES), 1)
        runs.append((it.at(_ENDS)[0] if it.is_straight else sampled([it], deflection, chords)[:, 0])[:, :2])
    reach = LARGEST_GAP if curve.is_a("IfcCompositeCurve") else _LEAST_GAP
    for run, after in pairwise([*runs, runs[0]]):
        if math.dist(run[-1], after[0]) < min(reach, math.dist(run[0], after[0]) / 2):
            run[-1] = after[0]
    points = np.vstack(runs)
    return np.compress(np.append(True, np.linalg.norm(np.diff(points, axis=0), axis=1) > _SAME_POINT), points, 0)


def _regions(area: shapely.Geometry) -> list[Region]:
    if area.is_empty:
        raise ValueError("it has no area")
    polygons = map(shapely.geometry.polygon.orient, shapely.get_parts(area))
    return [[np.array(it.coords[:-1]) for it in (of.exterior, *of.interiors)] for of in polygons]


def _polyline(copy: ifcopenshell.file, loop: Floats, length_unit: float) -> entity_instance:
    points = [copy.create_entity("IfcCartesianPoint", it) for it in (loop[:, :2] / length_unit).tolist()]
    return copy.create_entity("IfcPolyline", [*points, points[0]])


def _polygons(copy: ifcopenshell.file, profile_type: str, regions: list[Region], length_unit: float) -> entity_instance:
    parts = []
    for region in regions:
        outer, *holes = (_polyline(copy, it, length_unit) for it in region)
        kind, more = ("IfcArbitraryProfileDefWithVoids", [holes]) if holes else ("IfcArbitraryClosedProfileDef", [])
        parts.append(copy.create_entity(kind, profile_type, None, outer, *more))
    return copy.create_entity("IfcCompositeProfileDef", profile_type, None, parts) if parts[1:] else parts[0]
