"""The triangles of products, from IfcOpenShell."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance

from .._errors import InvalidGeometryError, LimitExceededError
from .._mesh import Mesh
from ._bodies import Body, form_of
from ._excerpt import excerpt
from ._facing import facing_out
from ._joining import Joiner, Shape
from ._log import Log, spoilt_products
from ._parsing import MALFORMED
from ._products import is_body
from ._references import SoundEntities
from ._stand_ins import StandIns, Use
from ._sweeps import degenerate_sweeps

_DEFLECTION = 0.001
"""How far triangles may lie from a curved surface, in metres."""


def tessellate(
    file: ifcopenshell.file,
    products: list[entity_instance],
    units: dict[str, float],
    threads: int,
    step: Callable[[], object],
) -> tuple[dict[int, list[Shape]], dict[int, str]]:
    """The shapes of each product in metres, and why any are missing. `step` is called once for each product."""
    settings = ifcopenshell.geom.settings()
    settings.set("no-normals", True)
    # That shortcut leaves an extrusion uncut if it lies wholly within what is taken from it.
    settings.set("boolean-attempt-2d", False)

    sound, log = SoundEntities(file.schema_identifier), Log()
    faults: dict[int, list[str]] = defaultdict(list)
    forms = {it.id(): form_of(it, sound, faults[it.id()]) for it in products}
    copy, context = excerpt(file, sound, units)
    del sound
    stand_ins = StandIns(copy, context.Precision, settings, degenerate_sweeps(copy, settings, units["LENGTHUNIT"]))
    for number, form in forms.items():
        stand_ins.add(number, form, faults[number])

    meshes: dict[str, Mesh] = {}
    found: dict[int, dict[int, tuple[Use, Shape]]] = defaultdict(dict)
    for result in _results(copy, stand_ins, settings, threads, log):
        geometry, use = result.geometry, stand_ins.uses[result.id]
        try:
            if geometry.id not in meshes:
                if not (triangles := geometry.faces_buffer):
                    continue
                meshes[geometry.id] = _mesh(geometry.verts_buffer, triangles, geometry.item_ids_buffer)
        except (InvalidGeometryError, LimitExceededError) as error:
            faults[use.product].append(str(error))
            continue
        if use.product not in found:
            step()
        found[use.product][result.id] = (
            use,
            Shape(meshes[geometry.id], np.reshape(result.transformation.matrix, (4, 4)).T),
        )

    for number, reason in spoilt_products(copy, [*log.errors(last_named=context.id() - 1)]).items():
        if number in stand_ins.uses:
            faults[stand_ins.uses[number].product].append(reason)
    joiner, shapes = Joiner(), {}
    for number, made in found.items():
        try:
            shapes[number] = _placed(made, joiner)
        except (InvalidGeometryError, LimitExceededError) as error:
            faults[number].append(str(error))
    return shapes, {number: reasons[0] for number, reasons in faults.items() if reasons}


def _results(
    copy: ifcopenshell.file, stand_ins: StandIns, settings: ifcopenshell.geom.settings, threads: int, log: Log
) -> Iterator[Any]:
    settings.set("context-ids", [stand_ins.context.id()])
    for scale in sorted({it.scale for it in stand_ins.uses.values()}):
        settings.set("mesher-linear-deflection", _DEFLECTION / scale)
        wanted = [copy.by_id(number) for number, it in stand_ins.uses.items() if it.scale == scale]
        yield from ifcopenshell.geom.iterator(settings, copy, threads, wanted, logger=log.logger)


def _mesh(positions: bytes, indices: bytes, items: bytes) -> Mesh:
    vertices, triangles = np.frombuffer(positions).reshape(-1, 3), np.frombuffer(indices, np.int32).reshape(-1, 3)
    # Coordinates that overflow are the library's to refuse.
    with np.errstate(all="ignore"):
        return Mesh(vertices, facing_out(vertices, triangles, np.frombuffer(items, np.int32)))


def _placed(made: dict[int, tuple[Use, Shape]], joiner: Joiner) -> list[Shape]:
    """The instances of one product's best bodies. They are sorted, since the threads deliver them in any order."""
    best = max(use.body.rank for use, _ in made.values())
    bodies: dict[Body, list[Shape]] = defaultdict(list)
    placement = made[min(made)][1].transform
    for use, shape in map(made.__getitem__, sorted(made)):
        if use.body.rank == best:
            bodies[use.body] += (Shape(shape.mesh, it) for it in use.matrices)
    with np.errstate(all="ignore"):
        return [Shape(mesh, placement @ matrix) for it in bodies.values() for mesh, matrix in joiner.join(it)]


def why_empty(product: entity_instance) -> str | None:
    """None if it is right for this product to have given no triangles."""
    try:
        identifiers = [str(it.RepresentationIdentifier) for it in product.Representation.Representations or ()]
    except MALFORMED:
        return "its representation is malformed"
    if any(map(is_body, identifiers)):
        return "IfcOpenShell made no triangles of it"
    if product.is_a("IfcElement") and not product.IsDecomposedBy:
        return f"it has no body, only {', '.join(identifiers) or 'an empty representation'}"
    return None
