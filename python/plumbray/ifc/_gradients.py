"""IfcOpenShell misreads a vertical arc unless its parent circle already has the gradient of its placement."""

import math

import ifcopenshell
from ifcopenshell import entity_instance

from ._transforms import matrix_of


def turn_circles(copy: ifcopenshell.file, gradient_curve: entity_instance) -> None:
    """Gives each arc such a circle. The curve stays the same."""
    create = copy.create_entity
    for segment in gradient_curve.Segments:
        if segment.ParentCurve.is_a("IfcCircle"):
            radius, way = segment.ParentCurve.Radius, math.copysign(1, segment.SegmentLength[0])
            cos, sin = (matrix_of(segment.Placement)[:2, 0] * way).tolist()
            centre = create("IfcCartesianPoint", (-radius * sin, radius * cos))
            position = create("IfcAxis2Placement2D", centre, create("IfcDirection", (sin, -cos)))
            segment.ParentCurve = create("IfcCircle", position, radius)
            segment.SegmentStart = create(segment.SegmentStart.is_a(), 0.0)
