"""All that the package offers."""

from . import _native
from ._arrays import Lists, Records
from ._clashes import ClashFlags, ClashKinds, ClashOptions, PenetrationFlags, Rule, group_clashes
from ._edits import Edits
from ._errors import (
    Error,
    FileError,
    FormatError,
    InvalidArgumentError,
    InvalidGeometryError,
    InvalidHandleError,
    InvalidQueryError,
    LimitExceededError,
    OutOfMemoryError,
)
from ._geometry import raycast_geometry, raycast_geometry_all, raycast_triangle
from ._mesh import Mesh, MeshArrays
from ._options import BuildOptions, Filter, JobOptions, QueryOptions
from ._queries import Target
from ._queries.regions import Outlines
from ._scene import Instance, Scene
from ._values import (
    Answer,
    Element,
    ElementFlags,
    ElementLike,
    Grid,
    HitFlags,
    InfoFlags,
    PolylineFlags,
    box_planes,
    found,
    rays,
)

__all__ = [
    "Answer",
    "BuildOptions",
    "ClashFlags",
    "ClashKinds",
    "ClashOptions",
    "Edits",
    "Element",
    "ElementFlags",
    "ElementLike",
    "Error",
    "FileError",
    "Filter",
    "FormatError",
    "Grid",
    "HitFlags",
    "InfoFlags",
    "Instance",
    "InvalidArgumentError",
    "InvalidGeometryError",
    "InvalidHandleError",
    "InvalidQueryError",
    "JobOptions",
    "LimitExceededError",
    "Lists",
    "Mesh",
    "MeshArrays",
    "OutOfMemoryError",
    "Outlines",
    "PenetrationFlags",
    "PolylineFlags",
    "QueryOptions",
    "Records",
    "Rule",
    "Scene",
    "Target",
    "box_planes",
    "found",
    "group_clashes",
    "raycast_geometry",
    "raycast_geometry_all",
    "raycast_triangle",
    "rays",
]

__version__ = ".".join(map(str, _native.plumb_version().to_bytes(3, "big")))
