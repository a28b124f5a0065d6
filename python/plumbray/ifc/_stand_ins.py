"""Plain products for IfcOpenShell to tessellate in place of the real ones.

It shares a mapped shape only if no use of it is moved, styled or cut. So mapped items are resolved here.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import ifcopenshell
import ifcopenshell.guid
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from .._mesh import Mesh
from ._bodies import Body, Form, noting
from ._faceting import faceted
from ._joining import Shape, joined
from ._parsing import MALFORMED
from ._references import Fault
from ._relations import is_plain
from ._transforms import mapping_of, matrix_of

_IDENTITY = np.eye(4)


class Use(NamedTuple):
    """What one stand-in is of a real product."""

    product: int
    body: Body
    items: tuple[int, ...]
    """All of the body's that can be placed."""
    matrices: list[Floats]
    """From its mesh to the product's own coordinates, for each instance."""
    scale: float = 1.0
    """How much those enlarge it, rounded up to a power of two. Its curves are tessellated that much finer."""
    mesh: Mesh | None = None
    """Of a loft. IfcOpenShell then only places the stand-in, whose own shape is a token."""


class StandIns:
    def __init__(
        self,
        copy: ifcopenshell.file,
        precision: float | None,
        refused: dict[int, str],
        lofts: dict[int, Mesh],
        length_unit: float,
    ) -> None:
        self.uses: dict[int, Use] = {}
        # Apart from the copied representations, so that IfcOpenShell visits only these.
        self.context = copy.create_entity("IfcGeometricRepresentationContext", None, "Model", 3, precision)
        self.copy, self._refused, self._lofts = copy, refused, lofts
        self._shapes: dict[object, entity_instance] = {}
        self._matrices: dict[int, Floats] = {}
        self._meshes: dict[tuple[int, ...], Mesh] = {(number,): it for number, it in lofts.items()}
        [token] = faceted(copy, [], np.eye(3)[None], length_unit)
        self._token: int = token.id()

    def add(self, form: Form, faults: list[str]) -> None:
        """Adds each body whole. Each thing that is left out adds its reason to `faults`."""
        with noting(faults):
            placement = self._placement(form)
            for body in dict.fromkeys(form.bodies):
                items, pieces = self._resolve(body, faults)
                for (leaves, scale), matrices in pieces.items():
                    for numbers, mesh in self._parts(leaves):
                        # An unchecked placement that fails costs all products of its shape.
                        key = numbers, scale, is_plain(placement)
                        if key not in self._shapes:
                            self._shapes[key] = self._shape(numbers)
                        stand_in = self._product("IfcBuildingElementProxy", placement, self._shapes[key])
                        self.uses[stand_in.id()] = Use(form.number, body, items, matrices, scale, mesh)

    def add_opening(self, form: Form, items: tuple[int, ...]) -> entity_instance:
        return self._product("IfcOpeningElement", self._placement(form), self._shape(items))

    def add_cut(self, form: Form, body: Body, items: tuple[int, ...], openings: list[entity_instance]) -> None:
        host = self._product("IfcBuildingElementProxy", self._placement(form), self._shape(self._unwrapped(items)))
        self.uses[host.id()] = Use(form.number, body, items, [_IDENTITY])
        for it in openings:
            self.copy.create_entity("IfcRelVoidsElement", ifcopenshell.guid.new(), None, None, None, host, it)

    def _parts(self, leaves: tuple[int, ...]) -> Iterator[tuple[tuple[int, ...], Mesh | None]]:
        """The items for IfcOpenShell to tessellate; then the token, with the mesh of all the lofts."""
        if others := tuple(it for it in leaves if it not in self._lofts):
            yield others, None
        if lofts := tuple(it for it in leaves if it in self._lofts):
            if lofts not in self._meshes:
                self._meshes[lofts] = joined([Shape(self._lofts[it], _IDENTITY) for it in lofts])
            yield (self._token,), self._meshes[lofts]

    def _resolve(
        self, body: Body, faults: list[str]
    ) -> tuple[tuple[int, ...], dict[tuple[tuple[int, ...], float], list[Floats]]]:
        """The items that can be placed; and where each set of unmapped items goes, by the scale to tessellate it at."""
        items, direct, pieces = [], [], defaultdict(list)
        for number in body.items:
            with noting(faults):
                if number in self._refused:
                    raise Fault(self._refused[number])
                if (item := self.copy.by_id(number)).is_a("IfcMappedItem"):
                    for leaves, scale, matrix in self._leaves(item):
                        pieces[leaves, scale].append(matrix)
                else:
                    direct.append(number)
                items.append(number)
        if direct:
            pieces[tuple(direct), 1.0].append(_IDENTITY)
        return tuple(items), pieces

    def _leaves(self, root: entity_instance) -> list[tuple[tuple[int, ...], float, Floats]]:
        found, pending = [], [(root, _IDENTITY)]
        while pending:
            item, matrix = pending.pop()
            with np.errstate(all="ignore"):
                matrix = matrix @ mapping_of(item, self._matrix)
            if not (abs(matrix) < 1e100).all() or not np.linalg.det(matrix):
                raise Fault(f"the mapped item #{item.id()} has a malformed scale or origin")
            inner = item.MappingSource.MappedRepresentation.Items
            pending += [(it, matrix) for it in inner if it.is_a("IfcMappedItem")]
            if leaves := tuple(it.id() for it in inner if not it.is_a("IfcMappedItem")):
                doublings = math.ceil(math.log2(np.linalg.norm(matrix[:3, :3], 2)) - 1e-3)
                found.append((leaves, 2.0 ** min(max(doublings, -10), 10), matrix))
        return found

    def _unwrapped(self, items: tuple[int, ...]) -> tuple[int, ...]:
        """IfcOpenShell passes over a lone mapped item that moves nothing, expecting to meet its source."""
        while len(items) == 1 and (item := self.copy.by_id(items[0])).is_a("IfcMappedItem"):
            if abs(mapping_of(item, self._matrix) - _IDENTITY).max() > 1e-9:
                break
            items = tuple(it.id() for it in item.MappingSource.MappedRepresentation.Items)
        return items

    def _placement(self, form: Form) -> entity_instance | None:
        placement = None if form.placement is None else self.copy.by_id(form.placement)
        # One along an alignment would cost the whole curve each time.
        if placement and is_plain(placement):
            self._matrix(placement)
        return placement

    def _matrix(self, entity: entity_instance) -> Floats:
        """In metres."""
        if entity.id() not in self._matrices:
            try:
                self._matrices[entity.id()] = matrix_of(entity)
            except MALFORMED as error:
                raise Fault(f"the placement #{entity.id()} is malformed") from error
        return self._matrices[entity.id()]

    def _shape(self, numbers: tuple[int, ...]) -> entity_instance:
        create, items = self.copy.create_entity, [*map(self.copy.by_id, numbers)]
        body = create("IfcShapeRepresentation", self.context, "Body", None, items)
        return create("IfcProductDefinitionShape", None, None, [body])

    def _product(self, ifc_class: str, placement: entity_instance | None, shape: entity_instance) -> entity_instance:
        return self.copy.create_entity(ifc_class, ifcopenshell.guid.new(), None, None, None, None, placement, shape)
