"""Placements, operators and directions, in metres."""

import math
from collections.abc import Callable
from typing import Any

import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats


def matrix_of(entity: entity_instance | None) -> Floats:
    """Of a placement or an operator, in metres."""
    if entity is None:
        return np.eye(4)
    matrix: Any = ifcopenshell.geom.map_shape(ifcopenshell.geom.settings(), entity)
    return np.array(matrix.components)


def mapping_of(item: entity_instance, matrix: Callable[[entity_instance], Floats] = matrix_of) -> Floats:
    """Of a mapped item."""
    return matrix(item.MappingTarget) @ matrix(item.MappingSource.MappingOrigin)


def direction_of(direction: entity_instance) -> Floats:
    return np.array([it / math.hypot(*direction.DirectionRatios) for it in (*direction.DirectionRatios, 0.0)[:3]])


def underived(profile: entity_instance) -> tuple[entity_instance, Floats]:
    """The profile that it is derived from, and the transform from there."""
    matrix = np.eye(4)
    while profile.is_a("IfcDerivedProfileDef"):
        is_mirrored = profile.is_a("IfcMirroredProfileDef")
        matrix = matrix @ (np.diag([-1.0, 1, 1, 1]) if is_mirrored else matrix_of(profile.Operator))
        profile = profile.ParentProfile
    return profile, matrix
