"""Solids to and from Manifold, which unites and subtracts closed meshes in float64."""

import numpy as np
from manifold3d import Manifold, ManifoldError, Mesh64, OpType, triangulate
from numpy.typing import NDArray

from .._arrays import Floats
from ._references import Fault


def solid_of(points: Floats, triangles: NDArray[np.int64]) -> Manifold:
    """The triangles may all face inwards."""
    a, b, c = (points[triangles] - points[0]).swapaxes(0, 1)
    way = 1 if (a * np.cross(b, c)).sum() > 0 else -1
    try:
        return Manifold(Mesh64(np.ascontiguousarray(points), np.ascontiguousarray(triangles[:, ::way], np.uint64)))
    except ManifoldError as error:
        raise Fault("gives no closed solid") from error


def arrays_of(solid: Manifold) -> tuple[Floats, NDArray[np.int64]]:
    mesh = solid.to_mesh64()
    return np.array(mesh.vert_properties), np.array(mesh.tri_verts, np.int64)


def union(solids: list[Manifold]) -> Manifold:
    return Manifold.batch_boolean(solids, OpType.Add)


def triangles_of(points: Floats, loops: list[list[int]]) -> NDArray[np.int64]:
    """Fills an outer loop that is nearly flat, less its holes. They face as it does."""
    offsets = points[loops[0]] - points[loops[0][0]]
    axes = np.linalg.svd(offsets, full_matrices=False)[2][:2]
    x, y = axes @ offsets.T
    axes[1] *= 1 if x @ np.roll(y, -1) > y @ np.roll(x, -1) else -1
    flat = [(points[it] - points[loops[0][0]]) @ axes.T for it in loops]
    return np.concatenate(loops, dtype=np.int64)[np.array(triangulate(flat, allow_convex=False), np.int64)]
