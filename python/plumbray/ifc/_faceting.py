"""Triangles as IFC items that IfcOpenShell cuts rightly."""

import ifcopenshell
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._shells import Shell


def faceted(copy: ifcopenshell.file, shells: list[Shell], sheets: Floats, unit: float) -> list[entity_instance]:
    create = copy.create_entity

    def faces(vertices: Floats, loops: list[list[int]]) -> list[entity_instance]:
        points = [create("IfcCartesianPoint", it) for it in (vertices / unit).tolist()]
        outlines = (create("IfcPolyLoop", [points[it] for it in loop]) for loop in loops)
        return [create("IfcFace", [create("IfcFaceOuterBound", it, True)]) for it in outlines]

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
