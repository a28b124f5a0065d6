"""What a product is a part of, or placed by."""

from collections.abc import Callable

from ifcopenshell import entity_instance


def wholes_of(part: entity_instance) -> list[entity_instance]:
    """The elements that this one is a part of, as a pane is of a curtain wall. The nearest comes first."""
    chain, _ = follow(part, lambda it: parent(it, "IfcRelAggregates"))
    return [it for it in chain[1:] if it.is_a("IfcElement")]


def parent(entity: entity_instance, kind: str) -> entity_instance | None:
    parents = (it.RelatingObject for it in getattr(entity, "Decomposes", ()) if it.is_a(kind))
    return next((it for it in parents if isinstance(it, entity_instance)), None)


def is_plain(placement: entity_instance | None) -> bool:
    """Whether it is made of local placements alone."""
    chain, _ = follow(placement, lambda it: getattr(it, "PlacementRelTo", None))
    return all(it.is_a("IfcLocalPlacement") for it in chain)


def follow(
    entity: entity_instance | None, step: Callable[[entity_instance], entity_instance | None]
) -> tuple[list[entity_instance], bool]:
    """The entity and those that it leads to, and whether they run in a circle."""
    chain: dict[int, entity_instance] = {}
    while entity is not None and entity.id() not in chain:
        chain[entity.id()] = entity
        entity = step(entity)
    return [*chain.values()], entity is not None
