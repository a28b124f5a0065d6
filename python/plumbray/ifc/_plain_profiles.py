"""Profiles that IfcOpenShell gets wrong, as ones that it gets right."""

import math
from contextlib import suppress

import ifcopenshell
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from ._centre_lines import widened
from ._crossings import Region, apart, clearance_of, is_simple, uncrossed
from ._excerpt import replace
from ._loops import path_of, polyline
from ._parsing import MALFORMED
from ._profiles import outlines
from ._transforms import underived

_SHORTEST_SIDE = 2e-4
"""In metres."""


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
        if (plain := redrawn(profile, units, deflection)) != profile:
            replace(copy, profile, plain)
    elif profile.is_a("IfcCenterLineProfileDef"):
        # Finely, since two sides that meet at a sharp angle cross far from where their chords do.
        replace(copy, profile, _polygons(copy, "AREA", [widened(profile, units, deflection / 16)], length_unit))
    elif profile.is_a("IfcCompositeProfileDef"):
        profile.Profiles = _parts(profile)
    # IfcOpenShell applies an operator twice to some profiles, and not at all to others.
    elif _is_closed(underived(profile)[0]):
        [regions] = outlines([profile], units, deflection)
        replace(copy, profile, _polygons(copy, profile.ProfileType, regions, length_unit))


def redrawn(profile: entity_instance, units: dict[str, float], deflection: float) -> entity_instance:
    """The arbitrary profile with polylines where IfcOpenShell needs them, or a new one if its loops cross or touch."""
    curves, length_unit = [profile.OuterCurve, *getattr(profile, "InnerCurves", ())], units["LENGTHUNIT"]
    # IfcOpenShell may know a curve that is not read here.
    with suppress(*MALFORMED, shapely.errors.GEOSException):
        paths = [path_of(it, units) for it in curves]
        [loops] = apart(lambda within: [[it.corners(within) for it in paths]], deflection / 4)
        if not is_simple(loops):
            return _polygons(profile.file, profile.ProfileType, uncrossed(loops), length_unit)
        # Its own chords may cross in a thin wall, and it then fills the hole.
        is_curved = not all(it.is_straight for of in paths for it in of.segments)
        is_thin = is_curved and clearance_of(loops) < 1.25 * deflection
        if is_thin or not all(it.is_sound for it in paths):
            profile.OuterCurve, *holes = (
                curve if path.is_sound and not is_thin else polyline(profile.file, loop, length_unit)
                for curve, path, loop in zip(curves, paths, loops, strict=True)
            )
            if holes:
                profile.InnerCurves = holes
    return profile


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


def _polygons(copy: ifcopenshell.file, profile_type: str, regions: list[Region], length_unit: float) -> entity_instance:
    parts = []
    for region in regions:
        outer, *holes = (polyline(copy, it, length_unit) for it in region)
        kind, more = ("IfcArbitraryProfileDefWithVoids", [holes]) if holes else ("IfcArbitraryClosedProfileDef", [])
        parts.append(copy.create_entity(kind, profile_type, None, outer, *more))
    return copy.create_entity("IfcCompositeProfileDef", profile_type, None, parts) if parts[1:] else parts[0]
