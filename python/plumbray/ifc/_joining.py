"""A solid must be one mesh, so the open pieces of a body are joined rather than instanced."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .._mesh import Mesh
from ._facing import is_closed


class Shape(NamedTuple):
    mesh: Mesh
    transform: Floats

    def arrays(self) -> tuple[Floats, NDArray[np.uint32]]:
        """The placed vertices, and triangles that keep their outer side if it is mirrored."""
        vertices, triangles, _ = self.mesh.arrays()
        linear, offset = self.transform[:3, :3], self.transform[:3, 3]
        return vertices @ linear.T + offset, triangles[:, ::-1] if np.linalg.det(linear) < 0 else triangles


class Joiner:
    """Bodies of the same pieces get the same mesh."""

    def __init__(self) -> None:
        self._is_closed: dict[Mesh, bool] = {}
        self._joined: dict[object, Mesh] = {}

    def join(self, pieces: list[Shape]) -> list[Shape]:
        if len(pieces) < 2:
            return pieces
        for mesh, _ in pieces:
            if mesh not in self._is_closed:
                self._is_closed[mesh] = is_closed(mesh.arrays().triangles)
        if len(open_pieces := [it for it in pieces if not self._is_closed[it.mesh]]) < 2:
            return pieces
        if (key := tuple((it.mesh, it.transform.tobytes()) for it in open_pieces)) not in self._joined:
            self._joined[key] = joined(open_pieces)
        return [*(it for it in pieces if self._is_closed[it.mesh]), Shape(self._joined[key], np.eye(4))]


def joined(pieces: list[Shape]) -> Mesh:
    positions, indices, first = [], [], 0
    for vertices, triangles in map(Shape.arrays, pieces):
        positions.append(vertices)
        indices.append(triangles + first)
        first += len(vertices)
    return Mesh(np.vstack(positions), np.vstack(indices))
