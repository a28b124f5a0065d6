"""Triangles as IFC items that IfcOpenShell cuts rightly."""

import ifcopenshell
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._shells import Shell, with_cavities


def faceted(copy: ifcopenshell.file, shells: list[Shell], sheets: Floats, unit: float) -> list[entity_instance]:
    create = copy.create_entity

    def faces(vertices: Floats, loops: list[list[int]]) -> list[entity_instance]:
        used = sorted({it for loop in loops for it in loop})
        points = {it: create("IfcCartesianPoint", (vertices[it] / unit).tolist()) for it in used}
        polygons = (create("IfcPolyLoop", [points[it] for it in loop]) for loop in loops)
        return [create("IfcFace", [create("IfcFaceOuterBound", it, True)]) for it in polygons]

    def brep(shell: Shell) -> entity_instance:
        return create("IfcFacetedBrep", create("IfcClosedShell", faces(shell.vertices, shell.faces)))

    items = []
    for shell, cavities in with_cavities(shells):
        item = brep(shell)
        for cavity in cavities:
            item = create("IfcBooleanResult", "DIFFERENCE", item, brep(cavity))
        items.append(item)
    # IfcOpenShell takes an open shell of several faces for a solid, so each triangle is an item.
    for corners in sheets:
        items.append(create("IfcShellBasedSurfaceModel", [create("IfcOpenShell", faces(corners, [[0, 1, 2]]))]))
    return items
