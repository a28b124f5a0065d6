"""Takes the triangles of openings from those of a body."""

from typing import NamedTuple

import numpy as np
from manifold3d import Manifold

from .._arrays import Floats
from .._mesh import Mesh
from .._values import found
from ._booleans import arrays_of, solid_of, triangles_of, union
from ._lofts import normals_of, unit
from ._shells import CRACK, Shell, with_cavities

_PARALLEL = 0.9999
_CLEARANCE = 1e-6


class _Film(NamedTuple):
    """What an opening leaves where it is flush with the body but for rounding."""

    point: Floats
    normal: Floats
    thickness: float


def difference(whole: Manifold, voids: list[Manifold]) -> Manifold:
    cut = whole - union(voids)
    if films := _films(whole, cut):
        return whole - union([_pushed(it, films) for it in voids])
    return cut


def solid_from(shells: list[Shell]) -> Manifold:
    return union([_solid(it) - union([*map(_solid, cavities)]) for it, cavities in with_cavities(shells)])


def _solid(shell: Shell) -> Manifold:
    others = (triangles_of(shell.vertices, [it]) for it in shell.faces if len(it) > 3)
    triangles = np.array([it for it in shell.faces if len(it) == 3], np.int64).reshape(-1, 3)
    return solid_of(shell.vertices, np.vstack([triangles, *others]))


def _films(whole: Manifold, cut: Manifold) -> list[_Film]:
    """Where the result has a triangle back to back with one of the whole."""
    (points, triangles), (cut_points, cut_triangles) = arrays_of(whole), arrays_of(cut)
    backs = cut_points[cut_triangles]
    nearest = Mesh(points, triangles).closest_point(backs.mean(1), max_distance=CRACK, max_threads=1)
    backs, fronts = backs[found(nearest)], points[triangles[nearest["triangle"][found(nearest)]]]
    normals = unit(normals_of(fronts))
    thicknesses = abs(((fronts[:, :1] - backs) * normals[:, None]).sum(2)).max(1)
    is_film = ((unit(normals_of(backs)) * normals).sum(1) < -_PARALLEL) & (thicknesses < CRACK)
    return [*map(_Film, backs[is_film, 0], normals[is_film], thicknesses[is_film])]


def _pushed(void: Manifold, films: list[_Film]) -> Manifold:
    """With each face that lies on a film moved out through it."""
    points, triangles = arrays_of(void)
    corners, normals, moves = points[triangles], unit(normals_of(points[triangles])), np.zeros_like(points)
    for point, normal, thickness in films:
        is_on = (normals @ normal > _PARALLEL) & (abs(((corners[:, 0] - point) * normals).sum(1)) < CRACK)
        at = np.unique(triangles[is_on])
        moves[at] += (thickness + _CLEARANCE - moves[at] @ normal).clip(0)[:, None] * normal
    return solid_of(points + moves, triangles)
