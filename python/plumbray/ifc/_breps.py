"""Breps and surface models whose faces have surfaces or edge curves, as triangles.

IfcOpenShell cuts across the corners of such faces, strays a centimetre from their bends, and loses some whole. It fails
most where rounding has moved a vertex off its curve.
"""

from collections import Counter
from itertools import pairwise

import ifcopenshell
import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._bounds import ring_of, wrongly_reversed
from ._closed_arcs import without_false_rings
from ._corners import Corners
from ._curved_faces import CurvedFace
from ._edge_curves import WELD, runs_of
from ._facing import edges_of, facing_alike
from ._flat_faces import flat_face, part_crossing_chords
from ._lofts import Loft, normals_of, without_repeats
from ._sides import Side, chosen
from ._spline_surfaces import spline_surface
from ._surfaces import Surface
from ._swept_surfaces import extruded, revolved
from ._transforms import matrix_of


def advanced_items(copy: ifcopenshell.file) -> list[int]:
    """The #id of each, and of each such shell or face that stands alone."""

    def holders(entity: entity_instance, kind: str) -> list[entity_instance]:
        return [it for it in copy.get_inverse(entity) if it.is_a(kind)]

    bounds = (it for of in copy.by_type("IfcEdgeLoop") for it in holders(of, "IfcFaceBound"))
    faces = {*copy.by_type("IfcFaceSurface"), *(it for of in bounds for it in holders(of, "IfcFace"))}
    shells = {it for of in faces for it in holders(of, "IfcConnectedFaceSet") or [of]}
    return sorted({it.id() for of in shells for it in holders(of, "IfcGeometricRepresentationItem") or [of]})


def whole_spline(surface: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    """Of a B-spline surface that is an item."""
    corners = Corners(np.zeros((0, 3)))
    face = CurvedFace(spline_surface(surface, units["LENGTHUNIT"], deflection), corners, [], deflection)
    return _loft([face.whole()], corners)


def faceted_item(item: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    voids = getattr(item, "Voids", ())
    shells = getattr(item, "SbsmBoundary", None) or getattr(item, "FbsmFaces", [getattr(item, "Outer", item), *voids])
    points, triangles = np.zeros((0, 3)), []
    for shell in shells:
        is_closed = shell.is_a("IfcClosedShell")
        loft = _shell(getattr(shell, "CfsFaces", [shell]), is_closed and shell not in voids, units, deflection)
        is_inside_out = np.linalg.det(loft.points[loft.triangles] - loft.points[0]).sum() < 0
        is_reversed = is_closed and is_inside_out != (shell in voids)
        triangles.append(loft.triangles[:, :: -1 if is_reversed else 1] + len(points))
        points = np.vstack([points, loft.points])
    return Loft(points, np.vstack(triangles))


def _shell(faces: list[entity_instance], must_face_out: bool, units: dict[str, float], deflection: float) -> Loft:
    uses = {
        face: Counter(it.EdgeElement for of in face.Bounds for it in getattr(of.Bound, "EdgeList", ()))
        for face in faces
    }
    along, wrong = without_false_rings(faces, runs_of(faces, units, deflection)), wrongly_reversed(faces)
    rings = [
        [ring_of(it, it.Orientation or it in wrong, along, units["LENGTHUNIT"]) for it in of.Bounds] for of in faces
    ]
    corners = Corners(np.vstack([it for of in rings for it in of]))
    numbers = dict(zip(map(tuple, corners.points.tolist()), _welded(corners.points).tolist(), strict=True))

    def numbered(points: Floats) -> list[int]:
        return [numbers[tuple(it)] for it in points.tolist()]

    for run in along.values():
        corners.bend(np.array([*pairwise(numbered(run[::2]))]), run[1::2])
    loops = [[without_repeats(numbered(it)) for it in of] for of in rings]
    curved = {
        face: CurvedFace(
            surface,
            corners,
            bounds,
            deflection,
            [along[it][[0, -1]] for it, n in uses[face].items() if n > 1],
            [it for edge in uses[face] for it in numbered(along[edge][2:-2:2])],
        )
        for face, points, bounds in zip(faces, rings, loops, strict=True)
        # A speck may be welded to one point, which is then no vertex loop.
        if max(map(len, bounds)) > 1 or max(map(len, points)) < 3
        if (surface := _surface(getattr(face, "FaceSurface", None), np.vstack(points), units, deflection))
    }
    for face, bounds in zip(faces, loops, strict=True):
        if face not in curved:
            part_crossing_chords(corners, bounds)
    sides = []
    for face, bounds in zip(faces, loops, strict=True):
        if face in curved:
            outers = [it for it, of in zip(bounds, face.Bounds, strict=True) if of.is_a("IfcFaceOuterBound")]
            sides.append(curved[face].sides(face.SameSense, outers, wrong.issuperset(face.Bounds)))
        elif bounds := [corners.chords(pairwise([*it, it[0]]))[:, 0].tolist() for it in bounds if len(it) > 2]:
            sides.append([_flat_side(face, corners.points, bounds)])
    return _loft(chosen(sides, corners, deflection, must_face_out), corners)


def _flat_side(face: entity_instance, points: Floats, loops: list[list[int]]) -> Side:
    triangles, plane = flat_face(points, loops), getattr(face, "FaceSurface", None)
    if not (plane and plane.is_a("IfcPlane") and plane.Position):
        return Side(lambda: triangles)
    area = normals_of(points[triangles]).sum(0) @ matrix_of(plane.Position)[:3, 2]
    return Side(lambda: triangles, has_wrong_sense=bool(area < 0 if face.SameSense else area > 0))


def _surface(
    entity: entity_instance | None, bounds: Floats, units: dict[str, float], deflection: float
) -> Surface | None:
    """None if it is flat."""
    while entity and hasattr(entity, "BasisSurface"):
        entity = entity.BasisSurface
    if entity is None or entity.is_a("IfcPlane"):
        return None
    if entity.is_a("IfcBSplineSurface"):
        return spline_surface(entity, units["LENGTHUNIT"], deflection)
    is_extruded = entity.is_a() in ("IfcCylindricalSurface", "IfcSurfaceOfLinearExtrusion")
    return (extruded if is_extruded else revolved)(entity, bounds, units, deflection)


def _loft(parts: list[NDArray[np.int64]], corners: Corners) -> Loft:
    parts = corners.merged(parts)
    sides, counts = np.unique(np.sort(edges_of(np.vstack(parts))), axis=0, return_counts=True)
    for side in sides[counts > 2]:
        _part_shared_diagonal(parts, side, corners)
    used, whole = np.unique(np.vstack(parts), return_inverse=True)
    return Loft(corners.points[used], facing_alike(corners.points[used], whole.reshape(-1, 3)))


def _part_shared_diagonal(parts: list[NDArray[np.int64]], side: NDArray[np.int64], corners: Corners) -> None:
    """Two faces may each join the same two corners, as beside a fine fillet. The shell would not be manifold."""
    for at, part in enumerate(parts):
        have_it = (part == side[0]).any(1) & (part == side[1]).any(1)
        if have_it.sum() == 2:
            [middle] = corners.add(corners.points[side].mean(0, keepdims=True))
            parts[at] = np.vstack([part[~have_it], *(np.where(part == it, middle, part)[have_it] for it in side)])
            return


def _welded(points: Floats) -> NDArray[np.int64]:
    """For each point, the number of the first that is at the same place."""
    flat = shapely.points(points[:, :2])
    pairs = shapely.STRtree(flat).query(flat, "dwithin", WELD)
    numbers = np.arange(len(points))
    np.minimum.at(numbers, *pairs[:, abs(np.subtract(*points[pairs, 2])) < WELD])
    return numbers
