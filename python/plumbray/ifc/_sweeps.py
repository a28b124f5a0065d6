"""IfcOpenShell crashes on a sweep whose path, profile or radius is degenerate."""

import functools
from collections.abc import Callable

import ifcopenshell
import ifcopenshell.geom
from ifcopenshell import entity_instance

from ._parsing import MALFORMED

_LARGEST_RADIUS = 1e4
"""In metres. A far larger disk would also take hours to tessellate."""


def degenerate_sweeps(copy: ifcopenshell.file, settings: ifcopenshell.geom.settings, unit: float) -> dict[int, str]:
    """The reason for each, and for every entity that holds one."""

    @functools.cache
    def converts(number: int) -> bool:
        try:
            held = copy.traverse(part := copy.by_id(number))
            points = [it.Coordinates for it in held if it.is_a("IfcCartesianPoint")]
            points += (row for it in held if it.is_a("IfcCartesianPointList") for row in it.CoordList)
            # IfcOpenShell crashes on an open profile whose curve it cannot read.
            if not all(converts(it.Curve.id()) for it in held if it.is_a("IfcArbitraryOpenProfileDef")):
                return False
            overflows = any(abs(it) > 1e100 for point in points for it in point)
            # IfcOpenShell reads no composite curve that has a spline, so it is given a polyline.
            return not overflows and (_has_spline_part(part) or ifcopenshell.geom.map_shape(settings, part) is not None)
        except MALFORMED:
            return False

    reasons: dict[int, str] = {}
    for sweep in (
        it for kind in ("IfcSolidModel", "IfcSweptSurface", "IfcCenterLineProfileDef") for it in copy.by_type(kind)
    ):
        if sweep.is_a() in ("IfcExtrudedAreaSolid", "IfcFacetedBrep"):
            continue
        parts = (it for it in copy.traverse(sweep, 1)[1:] if it.is_a("IfcCurve") or it.is_a("IfcProfileDef"))
        is_sound = all(converts(it.id()) for it in parts)
        if sweep.is_a("IfcSweptDiskSolid"):
            radii = sweep.Radius, sweep.InnerRadius or sweep.Radius
            is_sound &= all(isinstance(it, int | float) and 0 < it * unit < _LARGEST_RADIUS for it in radii)
        if not is_sound:
            refuse(copy, sweep, "has a degenerate path, profile or radius", reasons)
    return reasons


def _has_spline_part(entity: entity_instance) -> bool:
    parts = (it for it in entity.file.traverse(entity) if it.is_a("IfcCompositeCurveSegment"))
    return any(it.is_a("IfcBSplineCurveWithKnots") for of in parts for it in entity.file.traverse(of))


def refuse(
    copy: ifcopenshell.file,
    culprit: entity_instance,
    fault: str,
    reasons: dict[int, str],
    is_spared: Callable[[entity_instance], bool] = lambda _: False,
) -> None:
    """Gives a reason to it, and to every entity that holds it other than through one that is spared."""
    pending = [culprit]
    while pending:
        if (entity := pending.pop()).id() not in reasons:
            reasons[entity.id()] = f"#{culprit.id()}={culprit.is_a()} {fault}"
            pending += (it for it in copy.get_inverse(entity) if not is_spared(it))
