"""Checks references against the schema. IfcOpenShell follows them unchecked, and a wrong one crashes it."""

import functools
from collections.abc import Iterator
from typing import Any, NamedTuple

import ifcopenshell
from ifcopenshell import entity_instance

_MOST_LEVELS = 2_000
"""IfcOpenShell recurses, so a much longer chain of references would overflow its stack."""


class Fault(Exception):
    """Why an entity is not given to IfcOpenShell."""


class _Rule(NamedTuple):
    place: int
    is_optional: bool
    may_be_empty: bool
    list_levels: int
    expected: str
    classes: frozenset[str]


class SoundEntities:
    """The entities of one file that have been checked with all that they lead to. Each is checked once."""

    def __init__(self, schema: str) -> None:
        self.lines: dict[int, str] = {}
        """In STEP form, by #id."""
        self._schema = schema
        self._levels: dict[int, int] = {}
        self._faults: dict[int, str] = {}

    def add(self, root: entity_instance) -> None:
        """Raises Fault if a reference from here on is missing, of the wrong class or circular."""
        path: dict[int, tuple[entity_instance, list[int], Iterator[entity_instance]]] = {}
        pending = iter([root])
        try:
            while True:
                if (entity := next(pending, None)) is None:
                    if not path:
                        return
                    number, (entity, targets, pending) = path.popitem()
                    self._finish(number, entity, targets)
                elif (number := entity.id()) in self._faults:
                    raise Fault(self._faults[number])
                elif number in path:
                    raise Fault(f"{_named(entity)} refers to itself")
                elif number not in self._levels:
                    # A representation's context is not followed: the copy has its own.
                    names = (it for it in _rules(self._schema, entity.is_a()) if it != "ContextOfItems")
                    found = [it for name in names for it in self.targets(entity, name)]
                    path[number], pending = (entity, [it.id() for it in found], pending), iter(found)
        except Fault as fault:
            self._faults.update(dict.fromkeys(path, str(fault)))
            raise

    def _finish(self, number: int, entity: entity_instance, targets: list[int]) -> None:
        if (level := 1 + max(map(self._levels.__getitem__, targets), default=0)) > _MOST_LEVELS:
            raise Fault(f"{_named(entity)} is nested over {_MOST_LEVELS:,} deep")
        self._levels[number], self.lines[number] = level, str(entity.to_string(True))

    def targets(self, entity: entity_instance, attribute: str) -> list[entity_instance]:
        """The entities in one attribute. Only their own classes are checked."""
        rule = _rules(self._schema, entity.is_a())[attribute]
        values = [entity.get_argument(rule.place)]
        if values[0] is None and rule.is_optional:
            return []
        for _ in range(rule.list_levels):
            if not all(isinstance(it, tuple) and (it or rule.may_be_empty) for it in values):
                raise Fault(f"{_named(entity)} has no list of {rule.expected} as its {attribute}")
            values = [it for row in values for it in row]
        for it in values:
            if not isinstance(it, entity_instance) or it.is_a() not in rule.classes:
                found = _named(it) if isinstance(it, entity_instance) else "nothing" if it is None else "a value"
                raise Fault(f"{_named(entity)} has {found} in its {attribute}, where an {rule.expected} belongs")
        # A typed value, such as a parameter, has no #id.
        return [it for it in values if it.id()]


def _named(entity: entity_instance) -> str:
    return f"#{entity.id()}={entity.is_a()}" if entity.id() else str(entity.is_a())


@functools.cache
def _rules(schema: str, ifc_class: str) -> dict[str, _Rule]:
    """For each attribute that holds entities or typed values."""
    declaration: Any = ifcopenshell.schema_by_name(schema).declaration_by_name(ifc_class)
    rules = {}
    for place, (attribute, is_derived) in enumerate(
        zip(declaration.all_attributes(), declaration.derived(), strict=True)
    ):
        kind, levels = attribute.type_of_attribute(), 0
        may_be_empty = attribute.optional() or (kind.as_aggregation_type() and kind.as_aggregation_type().bound1() == 0)
        while kind.as_aggregation_type():
            kind, levels = kind.as_aggregation_type().type_of_element(), levels + 1
        target = kind.as_named_type() and kind.as_named_type().declared_type()
        if target and (target.as_entity() or target.as_select_type()) and not is_derived:
            rules[attribute.name()] = _Rule(
                place, attribute.optional(), bool(may_be_empty), levels, target.name(), _classes(target)
            )
    return rules


def _classes(declaration: Any) -> frozenset[str]:
    entity, select = declaration.as_entity(), declaration.as_select_type()
    below = entity.subtypes() if entity else select.select_list() if select else ()
    return frozenset([declaration.name()]).union(*map(_classes, below))
