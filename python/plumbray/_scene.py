"""Scenes."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, BinaryIO, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native as native
from ._arrays import ELEMENT, HIT, Floats, Records, axes_of, batch, dtype_of, integers, listed
from ._clashes import ClashQueries
from ._edits import Edits
from ._errors import check, checked
from ._files import FilePath, encoded, read_from, write_to
from ._mesh import Mesh
from ._options import (
    BuildOptions,
    Filter,
    JobOptions,
    QueryOptions,
    build_options,
    filter_of,
    job_options,
    lasting,
    query_options,
)
from ._queries import Target
from ._values import Element, ElementLike, ElementsLike, elements_of, one_element

if TYPE_CHECKING:
    from typing_extensions import Unpack

_EDIT = dtype_of(native.plumb_edit)


class Instance(NamedTuple):
    """One placement of a mesh."""

    element: Element
    category: int
    transform: Floats
    bounds: Floats
    mesh: Mesh
    """It can be used as long as the Mesh that was added is open and alive, or in a loaded scene as long as that is."""


class Scene(Target, ClashQueries):
    """Placed meshes. The next query sees each edit, on any thread.

    A transform is a 4 x 4 or 3 x 4 matrix with the translation in its last column.
    """

    def __init__(self, **options: Unpack[BuildOptions]) -> None:
        self._own(options)
        check(native.plumb_scene_create(build_options(options), self._out))

    def _own(self, options: BuildOptions) -> Scene:
        Target.__init__(self, native.plumb_scene_destroy)
        self._options = lasting(options)
        return self

    def add(
        self, mesh: Mesh, element: int = 0, transform: ArrayLike | None = None, *, model: int = 0, category: int = 0
    ) -> int:
        """Places a mesh, and returns the new instance. The scene keeps the triangles even if the mesh is closed."""
        placement = native.plumb_placement(
            model=model, element=element, category=category, transform=axes_of(transform)
        )
        instance = np.zeros((), np.uint64)
        check(native.plumb_scene_add(self, mesh, placement, instance))
        return int(instance)

    def add_all(
        self,
        meshes: Mesh | Iterable[Mesh],
        elements: ArrayLike,
        transforms: ArrayLike | None = None,
        *,
        models: ArrayLike = 0,
        categories: ArrayLike = 0,
    ) -> NDArray[np.uint64]:
        """`add` for each of some elements, all or none. Each other argument has a value for each, or one for all."""
        numbers = integers("elements", elements, np.uint64)
        steps, instances = np.zeros(numbers.shape, _EDIT), np.zeros(numbers.shape, np.uint64)
        steps["kind"], steps["element"] = native.PLUMB_EDIT_ADD, numbers
        # A list, so that meshes from a generator live until the call.
        kept = [meshes] if isinstance(meshes, Mesh) else list(meshes)
        steps["mesh"] = np.array([it._cell.value for it in kept], np.uint64)
        steps["model"] = integers("models", models, np.uint32)
        steps["category"] = integers("categories", categories, np.int64)
        steps["transform"] = axes_of(transforms, numbers.shape)
        return checked(native.plumb_scene_edit(self, steps, steps.size, instances), instances)

    def set_transform(self, instance: int, transform: ArrayLike | None) -> None:
        """Replaces an instance's transform."""
        check(native.plumb_scene_set_transform(self, instance, axes_of(transform)))

    def move_model(self, model: int, motion: ArrayLike) -> None:
        """Moves every instance of a model, as when a linked file is shifted."""
        check(native.plumb_scene_move_model(self, model, axes_of(motion)))

    def remove(self, instance: int) -> None:
        """Removes one instance."""
        check(native.plumb_scene_remove(self, instance))

    def remove_elements(self, elements: ElementsLike) -> None:
        """Removes elements or whole models. Those that the scene does not hold are passed over."""
        keys = elements_of(elements)
        check(native.plumb_scene_remove_elements(self, keys, keys.size))

    def apply(self, edits: Edits) -> NDArray[np.uint64]:
        """Makes many edits, all or none. It returns the new instance for each add, and 0 for the rest."""
        steps = edits._steps.copy()
        structs, instances = np.frombuffer(b"".join(map(bytes, steps)), np.uint64), np.zeros(len(steps), np.uint64)
        return checked(native.plumb_scene_edit(self, structs, len(steps), instances), instances)

    def snapshot(self) -> Scene:
        """The present state, frozen in constant time. No later edit shows in it, and it cannot be edited."""
        snapshot = Scene.__new__(Scene)._own(self._options)
        return checked(native.plumb_scene_snapshot(self, snapshot._out), snapshot)

    def optimize(self, **options: Unpack[BuildOptions]) -> None:
        """Builds the trees now, so that no query pays for them. Options that are left out stay as given."""
        options = self._options | options
        check(native.plumb_scene_optimize(self, build_options(options)))
        self._options = lasting(options)

    def elements(self, filter: Filter | None = None) -> Records:
        """The elements, by rising model and number."""
        return listed(ELEMENT, lambda *out: native.plumb_scene_get_elements(self, filter_of(filter), *out))

    def instances(self, element: ElementLike) -> NDArray[np.uint64]:
        """The instances of an element or a whole model."""
        return listed(np.uint64, lambda *out: native.plumb_scene_get_instances(self, one_element(element), *out))

    def instance(self, instance: int) -> Instance:
        """How an instance is placed."""
        info = native.plumb_instance_info()
        check(native.plumb_scene_get_instance(self, instance, info))
        matrix = np.eye(4)
        matrix[:3] = np.frombuffer(info.transform).reshape(4, 3).T
        bounds, mesh = np.frombuffer(info.bounds).reshape(2, 3), Mesh._borrow(info.mesh, self)
        return Instance(Element(info.element, info.model), info.category, matrix, bounds, mesh)

    def bounds(self, element: ElementLike) -> Floats:
        """The least and the greatest corner of an element or a whole model. Those of nothing are +inf and -inf."""
        box = np.empty((2, 3))
        return checked(native.plumb_scene_get_bounds(self, one_element(element), box), box)

    def sweep_element(
        self, element: ElementLike, paths: ArrayLike, *, tolerance: float = 0.0, **options: Unpack[QueryOptions]
    ) -> Records:
        """`sweep_mesh` for an element or a whole model, from where it stands."""
        paths, shape, count = batch("paths", paths, 8)
        hits, how = np.empty(shape, HIT), (tolerance, query_options(options, shape))
        return checked(native.plumb_sweep_element(self, one_element(element), paths, count, *how, hits), hits)

    @property
    def host_data(self) -> bytes:
        """Bytes of your own, which snapshots and saved files keep."""
        return listed(np.uint8, lambda *out: native.plumb_scene_get_host_data(self, *out)).tobytes()

    @host_data.setter
    def host_data(self, data: bytes) -> None:
        array = np.frombuffer(data, np.uint8)
        check(native.plumb_scene_set_host_data(self, array, array.size))

    def save(self, path: FilePath, **options: Unpack[JobOptions]) -> None:
        """Writes the scene with its trees. An old file is replaced only once the new one is whole."""
        check(native.plumb_scene_save(self, encoded(path), job_options(options)))

    @staticmethod
    def load(path: FilePath, **options: Unpack[JobOptions]) -> Scene:
        """Opens a saved scene."""
        scene = Scene.__new__(Scene)._own({"max_threads": options.get("max_threads", 0)})
        return checked(native.plumb_scene_load(encoded(path), job_options(options), scene._out), scene)

    def write(self, stream: BinaryIO) -> None:
        """`save` into a binary stream, which may be written from another thread."""
        write_to(stream, lambda write: native.plumb_scene_save_stream(self, write, None, None))

    @staticmethod
    def read(stream: BinaryIO) -> Scene:
        """`load` from a binary stream, which may be read from another thread, and is left just past the scene."""
        scene = Scene.__new__(Scene)._own({})
        read_from(stream, lambda read: native.plumb_scene_load_stream(read, None, None, scene._out))
        return scene
