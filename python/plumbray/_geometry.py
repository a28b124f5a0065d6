"""Triangles in NumPy arrays, and rays against them where they lie."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import HIT, Lists, Records, batch, dtype_of, integers, lists, packed, records
from ._errors import checked
from ._library import Struct
from ._options import QueryOptions, query_options
from ._values import choice

if TYPE_CHECKING:
    from typing_extensions import Unpack

PART = dtype_of(native.plumb_part)
_INDEX_TYPES = {np.dtype(it) for it in (np.uint16, np.int32, np.uint32)}


def float_rows(array: NDArray[Any]) -> tuple[NDArray[Any], int]:
    """A matrix that the library can read by its row stride, and its PLUMB_POSITION_* format."""
    dtype = np.float32 if array.dtype == np.float32 else np.float64
    row, column = array.strides
    if array.dtype != dtype or column != array.itemsize or row < array.shape[1] * column:
        array = packed(array, dtype)
    return array, native.PLUMB_POSITION_F32 if dtype is np.float32 else native.PLUMB_POSITION_F64


def _triples(name: str, array: NDArray[Any]) -> NDArray[Any]:
    if array.shape[-1:] != (3,) and (array.ndim != 1 or array.size % 3):
        raise ValueError(f"{name} has shape {array.shape}, not (n, 3) or (3 * n,)")
    return array.reshape(-1, 3)


def _indices(triangles: ArrayLike) -> NDArray[Any]:
    # The library reads a negative int32 as an index past the vertices, and refuses it.
    if isinstance(triangles, np.ndarray) and triangles.dtype in _INDEX_TYPES:
        return packed(triangles, triangles.dtype)
    return integers("triangles", triangles, np.uint32)


def _parts(parts: ArrayLike) -> Records:
    if isinstance(parts, np.ndarray) and parts.dtype.names:
        return records("parts", parts, PART)
    rows = _triples("parts", integers("parts", parts, np.uint64))
    out = np.empty(len(rows), PART)
    out["first_triangle"], out["triangle_count"] = integers("parts", rows[:, :2].T, np.uint32)
    out["tag"] = rows[:, 2]
    return out


def geometry(vertices: ArrayLike, triangles: ArrayLike | None, parts: ArrayLike | None = None) -> Struct:
    positions, position_format = float_rows(_triples("vertices", np.asarray(vertices)))
    indices = None if triangles is None else _triples("triangles", _indices(triangles))
    vertex_count = len(positions)
    if indices is None and vertex_count % 3:
        raise ValueError(f"without triangles, the number of vertices must be a multiple of 3, not {vertex_count}")
    ranges = None if parts is None else _parts(parts)
    return native.plumb_geometry.of_checked(
        (positions, indices, ranges),
        position_format,
        positions.ctypes.data,
        positions.strides[0] if vertex_count > 1 else 0,
        vertex_count,
        *((None, vertex_count // 3) if indices is None else (indices.ctypes.data, len(indices))),
        *((None, 0) if ranges is None else (ranges.ctypes.data, ranges.size)),
        native.PLUMB_INDEX_U16 if indices is not None and indices.itemsize == 2 else native.PLUMB_INDEX_U32,
    )


def raycast_triangle(corners: ArrayLike, ray: ArrayLike, *, cull: Literal["none", "back", "front"] = "none") -> Records:
    """One ray against one triangle, by the same rules as every other ray query."""
    corners, _, triangle_count = batch("corners", corners, 3, 3)
    ray, _, ray_count = batch("ray", ray, 8)
    if (triangle_count, ray_count) != (1, 1):
        raise ValueError("give one triangle and one ray, or use raycast_geometry")
    hit = np.empty((), HIT)
    return checked(native.plumb_raycast_triangle(corners, ray, choice("CULL", cull), hit), hit)


def raycast_geometry(
    vertices: ArrayLike, triangles: ArrayLike | None, rays: ArrayLike, **options: Unpack[QueryOptions]
) -> Records:
    """`raycast` with no mesh. Each ray tests every triangle, so for more than a few rays make a Mesh."""
    rays, shape, count = batch("rays", rays, 8)
    hits, settings = np.empty(shape, HIT), query_options(options, shape)
    return checked(native.plumb_raycast_geometry(geometry(vertices, triangles), rays, count, settings, hits), hits)


def raycast_geometry_all(
    vertices: ArrayLike, triangles: ArrayLike | None, rays: ArrayLike, **options: Unpack[QueryOptions]
) -> Lists:
    """`raycast_all` with no mesh."""
    rays, shape, count = batch("rays", rays, 8)
    source, settings = geometry(vertices, triangles), query_options(options, shape)
    return lists(count, HIT, lambda *out: native.plumb_raycast_geometry_all(source, rays, count, settings, *out))
