"""Which products of a file are loaded, and as what."""

import enum
from dataclasses import dataclass

from ifcopenshell import entity_instance

from .._values import Element
from ._relations import wholes_of


class Category(enum.IntEnum):
    """The category of each instance, for rules and filters. The demo uses the same numbers."""

    OTHER = 0
    WALL = 1
    SLAB = 2
    ROOF = 3
    BEAM = 4
    COLUMN = 5
    DOOR = 6
    WINDOW = 7
    STAIR = 8
    RAILING = 9
    COVERING = 10
    FURNITURE = 11
    SERVICES = 12
    MEMBER = 13
    SITE = 14
    FOOTING = 15


_CLASSES = {
    Category.WALL: ("IfcWall", "IfcCurtainWall"),
    Category.SLAB: ("IfcSlab",),
    Category.ROOF: ("IfcRoof",),
    Category.BEAM: ("IfcBeam",),
    Category.COLUMN: ("IfcColumn",),
    Category.DOOR: ("IfcDoor",),
    Category.WINDOW: ("IfcWindow",),
    Category.STAIR: ("IfcStair", "IfcStairFlight", "IfcRamp", "IfcRampFlight"),
    Category.RAILING: ("IfcRailing",),
    Category.COVERING: ("IfcCovering",),
    Category.FURNITURE: ("IfcFurnishingElement",),
    Category.SERVICES: ("IfcDistributionElement",),
    Category.MEMBER: ("IfcMember", "IfcPlate"),
    Category.SITE: ("IfcSite", "IfcGeographicElement", "IfcEarthworksElement", "IfcGeotechnicalElement"),
    Category.FOOTING: ("IfcFooting", "IfcPile", "IfcDeepFoundation"),
}

# Exporters have names of their own for a body, so it is the others that are listed.
_NOT_BODIES = {
    *("annotation", "axis", "boundary", "box", "clearance", "cog"),
    *("footprint", "lighting", "plan", "profile", "surveypoints"),
}


@dataclass(frozen=True)
class Product:
    """An IfcProduct."""

    element: Element
    """Its #id in its file, with the file's place among those that were loaded as the model."""
    guid: str
    ifc_class: str
    name: str

    def __str__(self) -> str:
        return f"{self.ifc_class} {self.name or f'#{self.element.element}'}"

    def as_json(self) -> dict[str, int | str]:
        number, model, _ = self.element
        return {"model": model, "element": number, "guid": self.guid, "class": self.ifc_class, "name": self.name}


def product_of(entity: entity_instance, model: int) -> Product:
    return Product(Element(entity.id(), model), str(entity.GlobalId or ""), entity.is_a(), str(entity.Name or ""))


def category_of(entity: entity_instance) -> Category:
    """A part with no category of its own, such as a layer of a wall, takes that of its whole."""
    owners = entity, *wholes_of(entity)
    return next((it for of in owners for it, classes in _CLASSES.items() if any(map(of.is_a, classes))), Category.OTHER)


def is_physical(entity: entity_instance) -> bool:
    if entity.is_a("IfcFeatureElementSubtraction") or entity.is_a("IfcVirtualElement"):
        return False
    return any(map(entity.is_a, ("IfcElement", "IfcSite", "IfcProxy")))


def is_space(entity: entity_instance) -> bool:
    return any(map(entity.is_a, ("IfcSpace", "IfcSpatialZone", "IfcExternalSpatialElement")))


def is_body(identifier: str | None) -> bool:
    return str(identifier).lower() not in _NOT_BODIES
