"""Items with a face on an extruded or revolved curve, as triangles.

IfcOpenShell cuts across the corners of an extruded face, strays a centimetre from its bends, and loses some whole.
"""

from collections import Counter, defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import cache

import ifcopenshell
import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._booleans import triangles_of
from ._chains import ROUNDING
from ._csg import tessellated
from ._edge_curves import points_along, points_among
from ._extruded_sides import Side, side_of, triangles_on
from ._facing import edges_of
from ._lofts import Loft, cross, without_repeats
from ._references import Fault

_RULED = "IfcSurfaceOfLinearExtrusion", "IfcCylindricalSurface"
_WELD = 2e-5
"""In metres."""


def swept_items(copy: ifcopenshell.file) -> list[int]:
    """The #id of each brep or surface model with such a face, and of each shell or face that stands alone."""

    def holders(entity: entity_instance, kind: str) -> list[entity_instance]:
        return [it for it in copy.get_inverse(entity) if it.is_a(kind)]

    faces = (it for of in copy.by_type("IfcSweptSurface") for it in holders(of, "IfcFace"))
    shells = {it for of in faces for it in holders(of, "IfcConnectedFaceSet") or [of]}
    return sorted({it.id() for of in shells for it in holders(of, "IfcGeometricRepresentationItem") or [of]})


def faceted_item(item: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    voids = getattr(item, "Voids", ())
    shells = getattr(item, "SbsmBoundary", None) or getattr(item, "FbsmFaces", [getattr(item, "Outer", item), *voids])
    points, triangles = np.zeros((0, 3)), []
    for shell in shells:
        loft = _shell(getattr(shell, "CfsFaces", [shell]), units, deflection)
        is_inside_out = np.linalg.det(loft.points[loft.triangles] - loft.points[0]).sum() < 0
        is_reversed = shell.is_a("IfcClosedShell") and is_inside_out != (shell in voids)
        triangles.append(loft.triangles[:, :: -1 if is_reversed else 1] + len(points))
        points = np.vstack([points, loft.points])
    return Loft(points, np.vstack(triangles))


def _shell(faces: list[entity_instance], units: dict[str, float], deflection: float) -> Loft:
    """IfcOpenShell facets the faces that are curved both ways, and the rest take its points on their common edges."""
    create = faces[0].file.create_entity
    surfaces = {it: getattr(it, "FaceSurface", None) for it in faces}
    own = {it: of for it, of in surfaces.items() if of is None or of.is_a() in ("IfcPlane", *_RULED)}
    given, triangles = np.zeros((0, 3)), np.zeros((0, 3), np.uint32)
    if others := [it for it in faces if it not in own]:
        model = create("IfcShellBasedSurfaceModel", [create("IfcOpenShell", others)])
        # Its triangles stray from a spline by up to five deflections.
        has_spline = any(it.FaceSurface.is_a("IfcBSplineSurface") for it in others)
        given, triangles, _ = tessellated(model, deflection / 2 if has_spline else deflection).arrays()
    pairs, counts = np.unique(np.sort(edges_of(triangles)), axis=0, return_counts=True)
    rim = given[np.unique(pairs[counts == 1])]
    common, uses = _uses(others), _uses([*own])

    @cache
    def along(edge: entity_instance) -> Floats:
        if edge in common:
            return points_among(rim, edge, units)
        points = points_along(edge, units, deflection)
        # Some files give each face its own copy of an edge.
        if uses[edge] == 1 and (np.linalg.norm(rim - points[[0, -1], None], axis=2) < ROUNDING).any(1).all():
            with suppress(Fault):
                return points_among(rim, edge, units)
        return points

    rings = [[ring_of(it, along, units["LENGTHUNIT"]) for it in of.Bounds] for of in own]
    points = np.vstack([given, *(it for of in rings for it in of)])
    numbers, start = _welded(points), len(given)
    parts = [numbers[triangles]]
    for face, of in zip(own, rings, strict=True):
        loops = []
        for ring in of:
            loops.append(without_repeats(numbers[start : (start := start + len(ring))].tolist()))
        side = side_of(surface, units) if (surface := own[face]) and surface.is_a() in _RULED else None
        if loops := [it for it in loops if len(it) > 2]:
            parts.append(_face(side, points, loops))
    whole = np.vstack(parts)
    used, whole = np.unique(whole[(whole != np.roll(whole, 1, 1)).all(1)], return_inverse=True)
    return Loft(points[used], _facing_alike(whole.reshape(-1, 3)))


def _uses(faces: list[entity_instance]) -> Counter[entity_instance]:
    return Counter(it.EdgeElement for of in faces for bound in of.Bounds for it in getattr(bound.Bound, "EdgeList", ()))


def ring_of(bound: entity_instance, along: Callable[[entity_instance], Floats], length_unit: float) -> Floats:
    if (loop := bound.Bound).is_a("IfcPolyLoop"):
        points = np.multiply([it.Coordinates for it in loop.Polygon], length_unit)
    else:
        runs = [along(it.EdgeElement)[:: 1 if it.Orientation else -1] for it in loop.EdgeList]
        points = np.vstack(_end_to_end(runs))
    return np.asarray(points[:: 1 if bound.Orientation else -1])


def _end_to_end(runs: list[Floats]) -> list[Floats]:
    """IfcOpenShell also reads a loop whose edges are reversed or out of order."""
    chain = [runs.pop(0)]
    while runs:
        gaps = np.linalg.norm([[it[way] - chain[-1][-1] for it in runs] for way in (0, -1)], axis=2)
        is_reversed, at = divmod(int(np.maximum(gaps, _WELD).argmin()), len(runs))
        chain.append(runs.pop(at)[:: -1 if is_reversed else 1])
    return chain


def _welded(points: Floats) -> NDArray[np.int64]:
    """For each point, the number of the first that is at the same place."""
    flat = shapely.points(points[:, :2])
    pairs = shapely.STRtree(flat).query(flat, "dwithin", _WELD)
    numbers = np.arange(len(points))
    np.minimum.at(numbers, *pairs[:, abs(np.subtract(*points[pairs, 2])) < _WELD])
    return numbers


def _face(side: Side | None, points: Floats, loops: list[list[int]]) -> NDArray[np.int64]:
    """It faces as its outer loop runs."""
    if side:
        triangles = triangles_on(side, points, loops)
        is_reversed = (edges_of(triangles) == loops[0][:2]).all(1).any()
        return triangles[:, :: -1 if is_reversed else 1]
    rings = (points[it] - points[it[0]] for it in loops)
    areas = np.array([cross(it, np.roll(it, -1, 0)).sum(0) for it in rings])
    outer = np.linalg.norm(areas, axis=1).argmax()
    holes = (it[:: -1 if areas[at] @ areas[outer] > 0 else 1] for at, it in enumerate(loops) if at != outer)
    return triangles_of(points, [loops[outer], *holes])


def _facing_alike(triangles: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each faces as its neighbours do, since files get the sense of a face wrong."""
    rows, users = edges_of(triangles).reshape(-1, 3, 2).tolist(), defaultdict(list)
    for at, row in enumerate(rows):
        for a, b in row:
            users[min(a, b), max(a, b)].append((at, a < b))
    flips: dict[int, bool] = {}
    for first in range(len(rows)):
        pending = [(first, False)]
        while pending:
            at, flip = pending.pop()
            if at not in flips:
                flips[at] = flip
                for a, b in rows[at]:
                    if len(pair := users[min(a, b), max(a, b)]) == 2:
                        pending += ((it, flip ^ (way == (a < b))) for it, way in pair if it != at)
    return np.where([[flips[it]] for it in range(len(rows))], triangles[:, ::-1], triangles)
