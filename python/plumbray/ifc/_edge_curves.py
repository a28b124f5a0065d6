"""The edges of advanced faces."""

import math
from contextlib import suppress
from itertools import pairwise

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._curves import nearest_place, segments_of
from ._parsing import MALFORMED


def trimmed_to(edge: entity_instance) -> entity_instance:
    """The curve of an IfcEdgeCurve, from its start to its end."""
    trims = [edge.EdgeStart.VertexGeometry], [edge.EdgeEnd.VertexGeometry]
    return edge.file.create_entity("IfcTrimmedCurve", edge.EdgeGeometry, *trims, edge.SameSense, "CARTESIAN")


def nearest_point(curve: entity_instance, point: Floats, units: dict[str, float]) -> Floats:
    """IfcOpenShell trims a curve rightly only at a vertex that lies on it."""
    at, share = nearest_place(segments := [*segments_of(curve, units)], point)
    return np.asarray(segments[at].at(np.array([share]))[0][0])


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
