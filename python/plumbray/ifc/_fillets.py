"""Rounds the corners of a polyline, as an IfcSweptDiskSolidPolygonal asks."""

import math

import numpy as np
from ifcopenshell import entity_instance

from ._curves import segments_of
from ._directrices import SHORTEST, closes
from ._lofts import unit
from ._references import Fault


def filleted(polyline: entity_instance, radius: float, units: dict[str, float]) -> entity_instance:
    """As lines and arcs. The radius is in the file's unit."""
    segments, scale, create = [*segments_of(polyline, units)], units["LENGTHUNIT"], polyline.file.create_entity
    if any(it.angle for it in segments):
        raise Fault("has fillets on a directrix that is no polyline")
    sides = np.array([it.at(np.array([0.0, 1.0]))[0] for it in segments])
    starts, ends = sides[np.linalg.norm(sides[:, 1] - sides[:, 0], axis=1) > SHORTEST].swapaxes(0, 1)
    ways, lengths = unit(ends - starts), np.linalg.norm(ends - starts, axis=1)
    following = np.roll(ways, -1, 0)
    if not closes(math.dist(starts[0], ends[-1]), lengths.sum(), ways[0], ways[-1]):
        following[-1] = ways[-1]
    halves = np.arccos((ways * following).sum(1, keepdims=True).clip(-1, 1)) / 2
    setbacks = radius * scale * np.tan(halves)
    if ((setbacks + np.roll(setbacks, 1))[:, 0] > lengths + SHORTEST).any():
        raise Fault("has fillets that do not fit its directrix")
    middles = ends + unit(following - ways) * radius * scale * (1 / np.cos(halves) - 1)
    arcs = np.stack([ends - setbacks * ways, middles, ends + setbacks * following], 1)
    points = np.vstack([starts[0] + setbacks[-1] * ways[0], *arcs]) / scale
    parts: list[entity_instance] = []
    for at in range(1, len(points), 3):
        parts += create("IfcLineIndex", (at, at + 1)), create("IfcArcIndex", (at + 1, at + 2, at + 3))
    return create("IfcIndexedPolyCurve", create("IfcCartesianPointList3D", points.tolist()), parts)
