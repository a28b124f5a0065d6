"""What makes the shape of each product, less all that is malformed."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

from ifcopenshell import entity_instance

from .._errors import InvalidGeometryError, LimitExceededError
from ._products import is_body
from ._references import Fault, SoundEntities
from ._relations import follow, wholes_of

Faults = dict[int, list[str]]
"""Why parts of each product or opening are left out, by its #id."""

_MODEL_CONTEXTS = "model", "design", "model view", "detail view"


class Body(NamedTuple):
    rank: tuple[bool, bool]
    """Beside a "Body" in a model context, the lower ranks only repeat it."""
    items: tuple[int, ...]


@dataclass
class Form:
    """The shape of a product or an opening, as the #ids of sound entities."""

    number: int
    placement: int | None = None
    bodies: list[Body] = field(default_factory=list)
    openings: list["Form"] = field(default_factory=list)


def form_of(product: entity_instance, sound: SoundEntities, faults: list[str]) -> Form:
    """Each thing that is left out adds its reason to `faults`."""
    form = _uncut(product, sound, faults)
    # A part is also cut by the openings of its whole.
    for host in product, *wholes_of(product):
        for relation in getattr(host, "HasOpenings", ()):
            with noting(faults):
                [opening] = sound.targets(relation, "RelatedOpeningElement")
                if not _cuts(opening, product, sound):
                    continue
                form.openings.append(void := _uncut(opening, sound, faults))
                if not void.bodies:
                    raise Fault(f"its opening #{opening.id()} has no body")
    return form


def _cuts(opening: entity_instance, product: entity_instance, sound: SoundEntities) -> bool:
    """Not if it only names a hole that the body has already, as in a Reference View; nor what fills it."""
    names = [
        str(it.RepresentationIdentifier).lower()
        for shape in sound.targets(opening, "Representation")
        for it in sound.targets(shape, "Representations")
    ]
    if not names or set(filter(is_body, names)) == {"reference"}:
        return False
    fillings = [it.RelatedBuildingElement for it in getattr(opening, "HasFillings", ())]
    return not any(it in fillings for it in (product, *wholes_of(product)))


def _uncut(product: entity_instance, sound: SoundEntities, faults: list[str]) -> Form:
    form = Form(product.id())
    with noting(faults):
        for placement in sound.targets(product, "ObjectPlacement"):
            sound.add(placement)
            form.placement = placement.id()
        for shape in sound.targets(product, "Representation"):
            for representation in sound.targets(shape, "Representations"):
                identifier, context = representation.RepresentationIdentifier, _context_type(representation)
                if is_body(identifier) and context != "plan":
                    rank = context in _MODEL_CONTEXTS, str(identifier).lower() == "body"
                    form.bodies.append(Body(rank, tuple(_sound_items(representation, sound, faults))))
    return form


def _sound_items(representation: entity_instance, sound: SoundEntities, faults: list[str]) -> Iterator[int]:
    with noting(faults):
        for item in sound.targets(representation, "Items"):
            with noting(faults):
                sound.add(item)
                yield item.id()


def _context_type(representation: entity_instance) -> str:
    def context(entity: entity_instance) -> entity_instance | None:
        is_subcontext = entity.is_a("IfcGeometricRepresentationSubContext")
        value = entity.ContextOfItems if entity is representation else is_subcontext and entity.ParentContext
        return value if isinstance(value, entity_instance) and value.is_a("IfcRepresentationContext") else None

    chain, _ = follow(context(representation), context)
    return str(chain[-1].ContextType).lower() if chain else "model"


@contextmanager
def noting(faults: list[str]) -> Iterator[None]:
    try:
        yield
    except (Fault, InvalidGeometryError, LimitExceededError) as fault:
        faults.append(str(fault))
