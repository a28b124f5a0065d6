"""Placements, operators and directions, in metres."""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._parsing import MALFORMED

_LARGEST_SCALE = 1024


def matrix_of(entity: entity_instance | None) -> Floats:
    """Of a placement or an operator, in metres."""
    if entity is None:
        return np.eye(4)
    matrix: Any = ifcopenshell.geom.map_shape(ifcopenshell.geom.settings(), entity)
    return np.array(matrix.components)


def transformed(points: Floats, matrix: Floats) -> Floats:
    return np.asarray(points @ matrix[:3, :3].T + matrix[:3, 3])


def inverted(matrix: Floats) -> Floats:
    return np.asarray(np.linalg.inv(matrix), np.float64)


def mapping_of(item: entity_instance, matrix: Callable[[entity_instance], Floats] = matrix_of) -> Floats:
    """Of a mapped item."""
    return matrix(item.MappingTarget) @ matrix(item.MappingSource.MappingOrigin)


def enlargements(copy: ifcopenshell.file) -> dict[int, float]:
    """The most that mapped items enlarge each solid or surface, by its #id. Its chords must be that much finer."""
    scales: dict[int, float] = {}
    pending = [(it, 1.0) for it in copy.by_type("IfcMappedItem")]
    while pending:
        item, scale = pending.pop()
        with suppress(*MALFORMED):
            if item.is_a("IfcMappedItem"):
                first = (target := item.MappingTarget).Scale or 1
                scale *= max(abs(getattr(target, it, None) or first) for it in ("Scale", "Scale2", "Scale3"))
                inner = item.MappingSource.MappedRepresentation.Items
            else:
                is_group = any(map(item.is_a, ("IfcBooleanResult", "IfcCsgSolid", "IfcGeometricSet")))
                inner = copy.traverse(item, 1)[1:] if is_group else ()
            if (scale := min(scale, _LARGEST_SCALE)) > scales.get(item.id(), 1):
                scales[item.id()] = scale
                pending += ((it, scale) for it in inner)
    return scales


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
