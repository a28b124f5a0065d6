"""The errors that IfcOpenShell logs as it carries on, and the products that they spoil."""

import math
import re
from collections.abc import Iterator
from typing import NamedTuple

import ifcopenshell
from ifcopenshell import entity_instance
from ifcopenshell.ifcopenshell_wrapper import logger

from ._products import is_body

# Of an IfcProduct: ObjectPlacement and Representation.
_SHAPE_ATTRIBUTES = (5, 6)


class Message(NamedTuple):
    text: str
    instance: int | None
    attribute: int | None


class Log:
    def __init__(self) -> None:
        self.logger = logger()
        self.logger.output_format(logger.FMT_INMEMORY)
        self.logger.verbosity(logger.LOG_WARNING)

    def passed_over(self) -> list[str]:
        """The parser only warns of an entity that it drops, unlike what comes later."""
        return [it.text for it in self.errors(logger.LOG_WARNING)]

    def errors(self, severity: int = logger.LOG_ERROR, last_named: float = math.inf) -> Iterator[Message]:
        """Entities past `last_named` are not in the user's file, so no text names them."""
        for entry in self.logger.log_messages():
            if entry.severity < severity:
                continue
            text = " ".join(entry.message.split()) or "Failed to convert:"
            if subject := re.match(r"#(\d+)=\w+", entry.instance):
                yield Message(
                    f"{text} {subject[0]}" if int(subject[1]) <= last_named else text.rstrip(":"), int(subject[1]), None
                )
            elif user := re.search(r"used by instance #(\d+) at attribute index (\d+)", text):
                yield Message(text, int(user[1]), int(user[2]))
            elif product := re.match(r"#(\d+)=", entry.product):
                yield Message(text, int(product[1]), None)
            else:
                yield Message(text, None, None)


def spoilt_products(file: ifcopenshell.file, errors: list[Message]) -> dict[int, str]:
    """The first error in the shape of each product. The log names only the entity at fault, which may be shared."""
    reasons: dict[int, str] = {}
    seen: set[int] = set()
    for error in errors:
        pending = [] if error.instance is None else [file.by_id(error.instance)]
        if pending and pending[0].is_a("IfcRoot") and error.attribute not in (None, *_SHAPE_ATTRIBUTES):
            continue
        while pending:
            entity = pending.pop()
            if entity.id() not in seen:
                seen.add(entity.id())
                if entity.is_a("IfcProduct"):
                    reasons[entity.id()] = error.text
                pending += _shaped_by(file, entity)
    return reasons


def _shaped_by(file: ifcopenshell.file, entity: entity_instance) -> list[entity_instance]:
    if entity.is_a("IfcFeatureElementSubtraction"):
        hosts = (it.RelatingBuildingElement for it in entity.VoidsElements)
        return [it for it in hosts if isinstance(it, entity_instance)]
    if entity.is_a("IfcRoot") or (entity.is_a("IfcRepresentation") and not is_body(entity.RepresentationIdentifier)):
        return []
    shapes_products = entity.is_a("IfcProductRepresentation") or entity.is_a("IfcObjectPlacement")
    return [it for it in file.get_inverse(entity) if shapes_products or not it.is_a("IfcRoot")]
