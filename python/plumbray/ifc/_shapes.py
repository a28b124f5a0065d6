"""The triangles of products, from IfcOpenShell."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from typing import Any

import ifcopenshell
import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance

from .._mesh import Mesh
from ._bodies import Body, Faults, Form, form_of, noting
from ._cutting import Cutter, Tessellated, cut_as_meshes
from ._excerpt import excerpt
from ._facing import facing_out
from ._grids import grid_placements, make_local
from ._joining import Joiner, Shape
from ._log import Log, spoilt_products
from ._parsing import MALFORMED
from ._products import is_body
from ._references import SoundEntities
from ._rewriting import rewrite
from ._stand_ins import StandIns, Use
from ._sweeps import degenerate_sweeps
from ._tags import refuse_guided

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

    sound = SoundEntities(file.schema_identifier)
    faults: Faults = defaultdict(list)
    forms = {it.id(): form_of(it, sound, faults[it.id()]) for it in products}
    on_grids = grid_placements(file, sound)
    copy, context = excerpt(file, sound, units)
    del sound
    make_local(copy, on_grids)
    refused = degenerate_sweeps(copy, settings, units["LENGTHUNIT"])
    refuse_guided(file, copy, forms.values(), units, _DEFLECTION, refused)
    hosts = [it for it in forms.values() if it.openings]
    openings = {it.number: it for host in hosts for it in host.openings}
    items = {it for form in (openings | forms).values() for body in form.bodies for it in body.items}
    lofts = rewrite(copy, items, units, _DEFLECTION, refused)

    def run(stand_ins: StandIns, faults: Faults, counted: Container[int]) -> dict[int, list[Tessellated]]:
        log = Log()
        results = _results(stand_ins, settings, threads, log)
        bodies = _bodies(stand_ins, results, faults, lambda it: it in counted and step())
        for number, reason in spoilt_products(copy, [*log.errors(last_named=context.id() - 1)]).items():
            if number in stand_ins.uses:
                faults[stand_ins.uses[number].product].append(reason)
        return bodies

    # All is tessellated whole first. That settles which bodies count, and gives each cut a measure.
    stand_ins = StandIns(copy, context.Precision, refused, lofts, units["LENGTHUNIT"])
    for number, form in (openings | forms).items():
        stand_ins.add(form, faults[number])
    wholes = run(stand_ins, faults, forms.keys() - {it.number for it in hosts})
    for number, form in forms.items():
        if wholes[number] and any(it.items and it.rank > wholes[number][0].body.rank for it in form.bodies):
            faults[number].append("its body gave no triangles, so another representation is loaded")

    def by_manifold(wanted: Iterable[Form]) -> dict[int, list[Shape]]:
        """Only those that come out right."""
        shapes = {}
        for host in (it for it in wanted if not any(faults[of.number] for of in it.openings)):
            with noting([]):
                if cut := cut_as_meshes(host, wholes):
                    shapes[host.number] = cut
        return shapes

    # Open CASCADE keeps curves and cuts sheets, but is slow on many facets and often fails on narrow ones.
    lofted = {
        host.number for host in hosts for it in (host, *host.openings) if any(of.has_loft for of in wholes[it.number])
    }
    as_meshes = by_manifold(it for it in hosts if it.number in lofted)
    for _ in as_meshes:
        step()
    cut_faults: Faults = defaultdict(list, {it: faults[it].copy() for it in openings})
    stand_ins = StandIns(copy, context.Precision, refused, lofts, units["LENGTHUNIT"])
    cutter = Cutter(stand_ins, wholes, cut_faults, units["LENGTHUNIT"])
    for host in (it for it in hosts if it.number not in as_meshes):
        cutter.add(host)
    cuts = run(stand_ins, cut_faults, forms)
    shapes = {number: cutter.shapes(it, cuts[number]) for number, it in forms.items() if number not in as_meshes}
    as_meshes |= by_manifold(it for it in hosts if cut_faults[it.number] and it.number not in lofted)
    for number in forms.keys() - as_meshes.keys():
        faults[number] += cut_faults[number]
    return shapes | as_meshes, {number: faults[number][0] for number in forms if faults[number]}


def _results(stand_ins: StandIns, settings: ifcopenshell.geom.settings, threads: int, log: Log) -> Iterator[Any]:
    settings.set("context-ids", [stand_ins.context.id()])
    for scale in sorted({it.scale for it in stand_ins.uses.values()}):
        settings.set("mesher-linear-deflection", _DEFLECTION / scale)
        wanted = [stand_ins.copy.by_id(number) for number, it in stand_ins.uses.items() if it.scale == scale]
        yield from ifcopenshell.geom.iterator(settings, stand_ins.copy, threads, wanted, logger=log.logger)


def _bodies(
    stand_ins: StandIns, results: Iterator[Any], faults: Faults, step: Callable[[int], object]
) -> dict[int, list[Tessellated]]:
    meshes: dict[str, Mesh] = {}
    found: dict[int, dict[int, tuple[Use, Shape]]] = defaultdict(dict)
    for result in results:
        geometry, use = result.geometry, stand_ins.uses[result.id]
        with noting(faults[use.product]):
            if geometry.id not in meshes:
                if not (triangles := geometry.faces_buffer):
                    continue
                meshes[geometry.id] = _mesh(geometry.verts_buffer, triangles, geometry.item_ids_buffer)
            if use.product not in found:
                step(use.product)
            placement = np.reshape(result.transformation.matrix, (4, 4)).T
            found[use.product][result.id] = use, Shape(use.mesh or meshes[geometry.id], placement)

    joiner = Joiner()
    bodies: dict[int, list[Tessellated]] = defaultdict(list)
    for number, made in found.items():
        with noting(faults[number]):
            bodies[number] = _best(made, joiner)
    return bodies


def _mesh(positions: bytes, indices: bytes, items: bytes) -> Mesh:
    vertices, triangles = np.frombuffer(positions).reshape(-1, 3), np.frombuffer(indices, np.int32).reshape(-1, 3)
    # Coordinates that overflow are the library's to refuse.
    with np.errstate(all="ignore"):
        return Mesh(vertices, facing_out(vertices, triangles, np.frombuffer(items, np.int32)))


def _best(made: dict[int, tuple[Use, Shape]], joiner: Joiner) -> list[Tessellated]:
    """One product's best bodies. They are sorted, since the threads deliver them in any order."""
    best = max(use.body.rank for use, _ in made.values())
    bodies: dict[tuple[Body, tuple[int, ...]], list[Shape]] = defaultdict(list)
    placement, lofted = made[min(made)][1].transform, {use.body for use, _ in made.values() if use.mesh}
    for use, shape in map(made.__getitem__, sorted(made)):
        if use.body.rank == best:
            bodies[use.body, use.items] += (Shape(shape.mesh, it) for it in use.matrices)
    with np.errstate(all="ignore"):
        return [Tessellated(*key, joiner.join(pieces), placement, key[0] in lofted) for key, pieces in bodies.items()]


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
