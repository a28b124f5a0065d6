"""Loads IFC files into scenes."""

import itertools
import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats, Records
from .._clashes import ClashOptions
from .._errors import FormatError, InvalidGeometryError, LimitExceededError
from .._files import FilePath
from .._mesh import Mesh
from .._progress import Progress
from .._scene import Scene
from .._values import Element, ElementFlags, ElementLike
from ._georeferencing import alignments
from ._joining import Shape, joined
from ._log import Log, spoilt_products
from ._parsing import MALFORMED, parse
from ._products import Product, category_of, is_physical, is_space, product_of
from ._relations import wholes_of
from ._shapes import tessellate, why_empty
from ._units import units_of

if TYPE_CHECKING:
    from typing_extensions import Unpack

TOLERANCE = 0.001
"""IFC files round their numbers, so faces that are meant to be flush are so only within some tolerance."""


class Source(NamedTuple):
    """One file. Its place in `Project.sources` is the model of its elements."""

    name: str
    file: ifcopenshell.file
    transform: Floats
    """From the file's coordinates to the scene's, in metres."""
    errors: list[str]
    """What IfcOpenShell passed over in parsing it, such as an entity of an unknown class."""


class Failure(NamedTuple):
    """A product whose shape is missing from the scene, wholly or in part."""

    product: Product
    reason: str
    partly_loaded: bool


@dataclass(eq=False, repr=False)
class Project:
    """IFC files as scenes, in metres. The host data of each scene names its products, in JSON."""

    sources: list[Source]
    scene: Scene = field(default_factory=Scene)
    """What is built, with its openings cut."""
    spaces: Scene = field(default_factory=Scene)
    """Rooms and zones. They are kept apart, since they would clash with and hide all that is in them."""
    products: dict[Element, Product] = field(default_factory=dict)
    """All that are in either scene."""
    failures: list[Failure] = field(default_factory=list)
    meshes: set[Mesh] = field(default_factory=set)
    """Products that share their geometry are instances of one mesh."""

    def product(self, element: ElementLike) -> Product:
        """The product that a hit, a side of a clash or any other element names."""
        key = Element.of(element)
        if key.flags & ElementFlags.NONE:
            raise KeyError("a miss names no product")
        return self.products[key]

    def entity(self, element: ElementLike) -> entity_instance:
        """The same in IfcOpenShell, for its properties and relations."""
        number, model, _ = self.product(element).element
        return self.sources[model].file.by_id(number)

    def find_contents(self, space: ElementLike, **options: "Unpack[ClashOptions]") -> Records:
        """`Scene.find_contents` for one of `spaces`. The tolerance is 1 mm unless one is given."""
        product = self.product(space)
        if not len(instances := self.spaces.instances(product.element)):
            raise ValueError(f"{product} is not a space")
        room = joined([Shape(it.mesh, it.transform) for it in map(self.spaces.instance, instances)])
        options.setdefault("tolerance", TOLERANCE)
        return self.scene.find_trial_contents(room, **options)

    def elements(self, *ifc_classes: str) -> list[Element]:
        """The products of these classes and their subclasses, with their parts, for a Filter."""
        for name in ifc_classes:
            if not any(_has_class(schema, name) for schema in ("IFC2X3", "IFC4", "IFC4X3")):
                raise ValueError(f"{name} is not an IFC class")
        entities = ((it, self.sources[it.model].file.by_id(it.element)) for it in self.products)
        return [
            it
            for it, entity in entities
            if any(of.is_a(name) for of in (entity, *wholes_of(entity)) for name in ifc_classes)
        ]


def load(
    *files: FilePath | ifcopenshell.file, align: bool = True, max_threads: int = 0, progress: Progress | None = None
) -> Project:
    """Loads .ifc or .ifczip files, or files that are open in IfcOpenShell, each as one model.

    With `align`, files whose map conversions differ are moved into the coordinates of the first that has one.
    """
    if max_threads < 0:
        raise ValueError(f"max_threads is {max_threads}, which is negative")
    logs = [Log() for _ in files]
    opened = [
        it if isinstance(it, ifcopenshell.file) else parse(Path(it), log) for it, log in zip(files, logs, strict=True)
    ]
    names = [f"model {at}" if isinstance(it, ifcopenshell.file) else Path(it).name for at, it in enumerate(files)]
    transforms = alignments(opened, names) if align and len(files) > 1 else [np.eye(4) for _ in files]
    project = Project(list(map(Source, names, opened, transforms, map(Log.passed_over, logs))))

    wanted = [[it for it in file.by_type("IfcProduct") if is_physical(it) or is_space(it)] for file in opened]
    total, steps = sum(bool(it.Representation) for it in itertools.chain(*wanted)), itertools.count(1)
    report = progress or (lambda _: None)
    report(0.0)
    cores = os.cpu_count() or 1
    threads = min(max_threads or cores, cores)
    for model, (entities, log) in enumerate(zip(wanted, logs, strict=True)):
        _add_model(project, model, entities, threads, log, lambda: report(min(next(steps) / total, 1.0)))
    for scene in project.scene, project.spaces:
        scene.host_data = _host_data(project, scene)
    report(1.0)
    return project


def _add_model(
    project: Project, model: int, entities: list[entity_instance], threads: int, log: Log, step: Callable[[], object]
) -> None:
    source = project.sources[model]
    try:
        units = units_of(source.file)
    except MALFORMED as error:
        raise FormatError(f"{source.name} is not valid IFC: its units are malformed") from error
    shapes, reasons = tessellate(source.file, [it for it in entities if it.Representation], units, threads, step)
    reasons |= spoilt_products(source.file, [*log.errors()])
    for entity in sorted(entities, key=entity_instance.id):
        product, reason = product_of(entity, model), reasons.get(entity.id())
        scene, category = project.spaces if is_space(entity) else project.scene, category_of(entity)
        for mesh, transform in shapes.get(entity.id(), ()):
            try:
                scene.add(mesh, entity.id(), source.transform @ transform, model=model, category=category)
            except (InvalidGeometryError, LimitExceededError) as error:
                reason = str(error)
            else:
                project.products[product.element] = product
                project.meshes.add(mesh)
        loaded = product.element in project.products
        if reason is None and not loaded and entity.Representation:
            reason = why_empty(entity)
        if reason is not None:
            project.failures.append(Failure(product, reason, loaded))


def _host_data(project: Project, scene: Scene) -> bytes:
    products = [project.products[Element(*it)].as_json() for it in scene.elements().tolist()]
    return json.dumps({"files": [it.name for it in project.sources], "products": products}).encode()


def _has_class(schema: str, name: str) -> bool:
    try:
        ifcopenshell.schema_by_name(schema).declaration_by_name(name)
    except RuntimeError:
        return False
    return True
