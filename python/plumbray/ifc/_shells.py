"""Parts triangles into closed solids and sheets, as the library reads them."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .._mesh import Mesh
from ._facing import edges_of
from ._lofts import normals_of, unit

Indices = NDArray[np.int64]

CRACK = 1e-4
"""In metres. Faces that were rounded one by one meet to within this."""


class Shell(NamedTuple):
    vertices: Floats
    faces: list[list[int]]
    is_cavity: bool

    def surrounds(self, other: "Shell") -> bool:
        """By their bounds. A cavity may reach the outside, as the bore of a pipe does."""
        low, high = other.vertices.min(0) - self.vertices.min(0), self.vertices.max(0) - other.vertices.max(0)
        return bool(min(*low, *high) > -CRACK)


def with_cavities(shells: list[Shell]) -> Iterator[tuple[Shell, list[Shell]]]:
    for solid in (it for it in shells if not it.is_cavity):
        yield solid, [it for it in shells if it.is_cavity and solid.surrounds(it)]


def shells_of(mesh: Mesh) -> tuple[list[Shell], Floats]:
    """The solids and cavities, with their open ends capped; and the corners of each triangle of the sheets."""
    vertices, indices, _ = mesh.arrays()
    triangles, info = indices.astype(np.int64), mesh.info()
    is_solid = np.full(len(triangles), info["solid_count"] > 0)
    if info["solid_count"] and info["sheet_count"]:
        is_solid = np.logical_or(*mesh.contains(beside(vertices[triangles], CRACK)).reshape(2, -1))
    sheets, triangles = vertices[triangles[~is_solid]], _welded(vertices, triangles[is_solid])
    triangles = triangles[~_are_joints(mesh, vertices, triangles)]
    labels = components_of(len(vertices), edges_of(triangles))[triangles[:, 0]]
    shells: list[Shell] = []
    for label in np.unique(labels):
        used, local = np.unique(triangles[labels == label], return_inverse=True)
        points, faces, is_cavity = vertices[used], local.reshape(-1, 3), False
        if info["cavity_count"]:
            samples = beside(points[faces], CRACK)
            within = mesh.contains(samples[Mesh(points, faces).contains(samples)])
            is_cavity = 2 * int(within.sum()) < len(within)
        sides = _stitched(points, faces.tolist())
        edges = {it for face in sides for it in _sides(face)}
        loops = (it[::-1] if (it[0], it[1]) in edges else it for it in _loops(sides))
        caps = [it for loop in loops for it in _cap(points, loop)]
        shells += (Shell(points, it, is_cavity) for it in _parted(sides + caps))
    return shells, sheets


def beside(corners: Floats, distance: float) -> Floats:
    """A point in front of each triangle, then one behind each."""
    steps = distance * unit(normals_of(corners))
    return np.vstack([corners.mean(1) + steps, corners.mean(1) - steps])


def _are_joints(mesh: Mesh, vertices: Floats, triangles: Indices) -> NDArray[np.bool_]:
    """Which triangles lie between solids that share their edges. Without them, those are one solid."""
    edges, counts = np.unique(np.sort(edges_of(triangles), 1), axis=0, return_counts=True)
    is_within = mesh.contains(beside(vertices[triangles], CRACK)).reshape(2, -1).all(0)
    return np.logical_and(is_within, np.isin(triangles, edges[counts > 2]).all(1))


def _unpaired(edges: Indices) -> Indices:
    distinct, counts = np.unique(np.sort(edges, 1), axis=0, return_counts=True)
    return np.compress(counts % 2 == 1, distinct, 0)


def _rim(triangles: Indices) -> Indices:
    return _unpaired(edges_of(triangles))


def components_of(count: int, edges: Indices) -> Indices:
    """For each vertex, the lowest that it is joined to."""
    labels = np.arange(count, dtype=np.int64)
    while ((ends := labels[edges])[:, 0] != ends[:, 1]).any():
        np.minimum.at(labels, ends.max(1), ends.min(1))
        while not np.array_equal(labels, labels[labels]):
            labels = labels[labels]
    return labels


def _welded(vertices: Floats, triangles: Indices) -> Indices:
    """Only rims are welded, so that closed shells which touch stay apart."""
    rim, pairs = np.unique(_rim(triangles)), []
    # Two near points share a cell in at least one of four shifted grids.
    for shift in 0, 0.25, 0.5, 0.75:
        cells = np.floor(vertices[rim] / (4 * CRACK) + shift)
        _, first, cell = np.unique(cells, axis=0, return_index=True, return_inverse=True)
        pairs.append(np.stack([rim, rim[first[cell.ravel()]]], 1))
    welded = components_of(len(vertices), np.vstack(pairs))[triangles]
    return np.compress((welded != np.roll(welded, 1, 1)).all(1), welded, 0)


def _stitched(vertices: Floats, faces: list[list[int]]) -> list[list[int]]:
    """The faces, with the vertex of each T-junction added to the edge that it lies on."""
    rim = _open_edges(faces)
    ends, between = np.unique(rim), {}
    for a, b in rim.tolist():
        along, offsets = vertices[b] - vertices[a], vertices[ends] - vertices[a]
        shares = offsets @ along / (along @ along)
        is_on = np.linalg.norm(offsets - shares[:, None] * along, axis=1) < CRACK
        is_on &= (shares > 0) & (shares < 1) & (ends != b)
        between[a, b] = ends[is_on][np.argsort(shares[is_on])].tolist()
        between[b, a] = between[a, b][::-1]
    return [[it for edge in _sides(face) for it in (edge[0], *between.get(edge, ()))] for face in faces]


def _open_edges(faces: list[list[int]]) -> Indices:
    return _unpaired(np.array([it for face in faces for it in _sides(face)], np.int64))


def _sides(face: list[int]) -> Iterator[tuple[int, int]]:
    return pairwise([*face, face[0]])


def _parted(faces: list[list[int]]) -> list[list[list[int]]]:
    """Solids that meet only at a vertex or along an edge, each by itself."""
    users = defaultdict(list)
    for number, face in enumerate(faces):
        for side in _sides(face):
            users[frozenset(side)].append(number)
    pairs = np.array([it for it in users.values() if len(it) == 2], np.int64).reshape(-1, 2)
    parts = defaultdict(list)
    for label, face in zip(components_of(len(faces), pairs).tolist(), faces, strict=True):
        parts[label].append(face)
    return [*parts.values()]


def _loops(faces: list[list[int]]) -> Iterator[list[int]]:
    """The open ends."""
    neighbours = defaultdict(set)
    for a, b in _open_edges(faces).tolist():
        neighbours[a].add(b)
        neighbours[b].add(a)
    for start in neighbours:
        path = [start]
        while neighbours[path[-1]]:
            step = neighbours[path[-1]].pop()
            neighbours[step].remove(path[-1])
            if step in path:
                yield path[path.index(step) :]
                del path[path.index(step) :]
            path.append(step)


def _cap(vertices: Floats, loop: list[int]) -> list[list[int]]:
    """One face if the loop is flat, or else a fan."""
    offsets = vertices[loop] - vertices[loop].mean(0)
    normal = np.linalg.svd(offsets, full_matrices=False)[2][-1]
    return [loop] if abs(offsets @ normal).max() < CRACK else [[loop[0], *it] for it in pairwise(loop[1:])]
