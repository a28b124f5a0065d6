"""Meshes."""

from __future__ import annotations

import ctypes
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import Floats, Records, listed
from ._errors import check, checked
from ._files import FilePath, encoded
from ._geometry import PART, geometry
from ._library import unchecked
from ._options import BuildOptions, build_options, lasting
from ._queries import Target
from ._values import choice

if TYPE_CHECKING:
    from typing_extensions import Unpack

Shells: TypeAlias = Literal["auto", "solid", "sheet"]

# Such a mesh is only copied, which takes less time than to listen for Ctrl-C.
_MOST_WITHOUT_A_TREE = 16_384

_create = unchecked(native.plumb_mesh_create)


class MeshArrays(NamedTuple):
    vertices: Floats
    triangles: NDArray[np.uint32]
    parts: Records


class Mesh(Target):
    """A copy of some triangles, with a tree for queries.

    `vertices` and `triangles` have the shape (n, 3), or are flat. Without `triangles`, each three vertices are one.
    `parts` are rows of first triangle, triangle count and tag.
    """

    def __init__(
        self,
        vertices: ArrayLike,
        triangles: ArrayLike | None = None,
        parts: ArrayLike | None = None,
        **options: Unpack[BuildOptions],
    ) -> None:
        self._own(options)
        source = geometry(vertices, triangles, parts)
        if options or source.vertex_count > _MOST_WITHOUT_A_TREE or source.triangle_count > _MOST_WITHOUT_A_TREE:
            check(native.plumb_mesh_create(source, build_options(options), self._out))
        elif status := _create(ctypes.addressof(source), None, self._out):
            check(status)

    def _own(self, options: BuildOptions) -> Mesh:
        Target.__init__(self, native.plumb_mesh_destroy)
        self._options = options and lasting(options)
        return self

    @staticmethod
    def _borrow(handle: int, owner: object) -> Mesh:
        mesh = Mesh.__new__(Mesh)
        Target.__init__(mesh, None, handle)
        mesh._options, vars(mesh)["_owner"] = {}, owner
        return mesh

    @staticmethod
    def load(path: FilePath, **options: Unpack[BuildOptions]) -> Mesh:
        """Reads an STL or OBJ file. Solids, objects and groups become parts."""
        mesh = Mesh.__new__(Mesh)._own(options)
        return checked(native.plumb_mesh_load(encoded(path), build_options(options), mesh._out), mesh)

    @staticmethod
    def from_bytes(contents: bytes | bytearray | memoryview, **options: Unpack[BuildOptions]) -> Mesh:
        """`load` for the contents of a file."""
        mesh, data = Mesh.__new__(Mesh)._own(options), np.frombuffer(contents, np.uint8)
        return checked(native.plumb_mesh_load_memory(data, data.size, build_options(options), mesh._out), mesh)

    def refit(self, vertices: ArrayLike) -> None:
        """Moves the vertices and keeps the triangles. Every scene that places the mesh shows the change."""
        check(native.plumb_mesh_refit(self, geometry(vertices, ())))

    def rebuild(
        self,
        vertices: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        parts: ArrayLike | None = None,
        **options: Unpack[BuildOptions],
    ) -> None:
        """Gives the mesh new triangles, or with no vertices a fresh tree. Options that are left out stay as given."""
        if vertices is None and (triangles is not None or parts is not None):
            raise ValueError("new triangles or parts need their vertices")
        source = None if vertices is None else geometry(vertices, triangles, parts)
        options = self._options | options
        check(native.plumb_mesh_rebuild(self, source, build_options(options)))
        self._options = lasting(options)

    def set_shells(self, shells: Shells) -> None:
        """Says whether the shells are solids or sheets, which have no inside."""
        check(native.plumb_mesh_set_shells(self, choice("SHELLS", shells)))

    def arrays(self) -> MeshArrays:
        """A copy of the vertices, triangles and parts."""
        counts = native.plumb_mesh_counts()
        while True:
            out = MeshArrays(
                np.empty((counts.vertex_count, 3)),
                np.empty((counts.triangle_count, 3), np.uint32),
                np.empty(counts.part_count, PART),
            )
            if (status := native.plumb_mesh_get_arrays(self, counts, *out)) != native.PLUMB_ERROR_BUFFER_TOO_SMALL:
                check(status)
                vertices, triangles = out.vertices[: counts.vertex_count], out.triangles[: counts.triangle_count]
                return MeshArrays(vertices, triangles, out.parts[: counts.part_count])

    def part_name(self, part: int) -> str:
        """The name that a part had in its file."""
        return listed(np.uint8, lambda *out: native.plumb_mesh_get_part_name(self, part, *out)).tobytes()[:-1].decode()
