"""Triangles as IFC items that IfcOpenShell cuts rightly."""

import ifcopenshell
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._shells import Shell


def faces_of(copy: ifcopenshell.file, rows: Floats, faces: list[list[list[int]]]) -> list[entity_instance]:
    """Each face is an outer loop and its holes."""
    create = copy.create_entity
    used = sorted({it for loops in faces for loop in loops for it in loop})
    points = {it: create("IfcCartesianPoint", rows[it].tolist()) for it in used}

    def bound(place: int, loop: list[int]) -> entity_instance:
        polygon = create("IfcPolyLoop", [points[it] for it in loop])
        return create("IfcFaceBound" if place else "IfcFaceOuterBound", polygon, True)

    return [create("IfcFace", [bound(*it) for it in enumerate(loops)]) for loops in faces]


def faceted(copy: ifcopenshell.file, shells: list[Shell], sheets: Floats, unit: float) -> list[entity_instance]:
    create = copy.create_entity

    def faces(vertices: Floats, loops: list[list[int]]) -> list[entity_instance]:
        return faces_of(copy, vertices / unit, [[it] for it in loops])

    breps = [(it, create("IfcFacetedBrep", create("IfcClosedShell", faces(it.vertices, it.faces)))) for it in shells]
    items = []
    for shell, item in (it for it in breps if not it[0].is_cavity):
        for cavity in (brep for it, brep in breps if it.is_cavity and shell.surrounds(it)):
            item = create("IfcBooleanResult", "DIFFERENCE", item, cavity)
        items.append(item)
    # IfcOpenShell takes an open shell of several faces for a solid, so each triangle is an item.
    for corners in sheets:
        items.append(create("IfcShellBasedSurfaceModel", [create("IfcOpenShell", faces(corners, [[0, 1, 2]]))]))
    return items
