"""The area within loops that cross or touch, in metres: all that the outer one winds around, less the holes."""

import math
from collections.abc import Callable

import numpy as np
import shapely  # type: ignore[import-untyped]

from .._arrays import Floats
from ._chains import ROUNDING

Region = list[Floats]
"""An outer loop, then those of its holes."""

_SLIVER = 1e-5
"""The area for each metre of its edge."""


def apart(sample: Callable[[float], list[Region]], deflection: float) -> list[Region]:
    """Sampled more finely if only their chords cross, as in a thin wall."""
    if all(map(is_simple, coarse := sample(deflection))):
        return coarse
    return next((it for it in map(sample, (deflection / 8, deflection / 64)) if all(map(is_simple, it))), coarse)


def is_simple(region: Region) -> bool:
    return bool(_polygon(region).is_valid)


def clearance_of(region: Region) -> float:
    """The least distance from a corner to a side that it is not on."""
    return float(shapely.minimum_clearance(_polygon(region)))


def uncrossed(region: Region) -> list[Region]:
    return [region] if is_simple(region) else regions_of(_area(region))


def crosses_itself(loop: Floats) -> bool:
    """Whether it does more than touch."""
    written = _polygon([loop])
    return not written.is_valid and bool(abs(_filled(loop).area - written.area) > _SLIVER * written.length)


def regions_of(area: shapely.Geometry) -> list[Region]:
    """Without the slivers that rounding leaves, on which IfcOpenShell fails."""

    def is_wide(ring: shapely.LinearRing) -> bool:
        return bool(shapely.Polygon(ring).area > _SLIVER * ring.length + ROUNDING**2)

    polygons = [
        shapely.geometry.polygon.orient(it)
        for it in shapely.get_parts(area)
        if not it.is_empty and is_wide(it.exterior)
    ]
    if not polygons:
        raise ValueError("it has no area")
    return [[np.array(it.coords[:-1]) for it in (of.exterior, *of.interiors) if is_wide(it)] for of in polygons]


def _polygon(region: Region) -> shapely.Polygon:
    outer, *holes = (shapely.linearrings(it[:, :2]) for it in region)
    return shapely.polygons(outer, holes or None)


def _area(region: Region) -> shapely.Geometry:
    outer, *holes = map(_filled, region)
    return outer.difference(shapely.union_all(holes))


def _filled(loop: Floats) -> shapely.Geometry:
    def is_inside(point: shapely.Point) -> bool:
        rays = loop[:, 0] - point.x + 1j * (loop[:, 1] - point.y)
        return bool(abs(np.angle(np.roll(rays, 1) * rays.conj()).sum()) > math.pi)

    faces = shapely.get_parts(shapely.polygonize([shapely.union_all(_polygon([loop]).exterior)]))
    return shapely.union_all([it for it in faces if is_inside(it.point_on_surface())])
