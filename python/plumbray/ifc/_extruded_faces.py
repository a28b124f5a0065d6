"""Faces on an extruded curve, where IfcOpenShell's triangles cut across corners and stray a centimetre from bends."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely  # type: ignore[import-untyped]
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._chains import ROUNDING
from ._curves import ENDS, Segment, segments_of
from ._directrices import NEAR
from ._edge_curves import nearest_point, trimmed_to
from ._excerpt import replace
from ._extruded_sides import halved, is_straight, side_of
from ._lofts import nearest_on, unit
from ._open_profiles import sampled
from ._parsing import MALFORMED
from ._references import Fault
from ._transforms import direction_of, matrix_of, underived

_DEFLECTION = 1e-5
"""In metres."""
_SMOOTH = 0.01
"""In radians."""


class _Edge(NamedTuple):
    points: Floats
    curve: entity_instance | None = None
    """None if it is straight."""
    sense: bool = True

    def reversed(self) -> "_Edge":
        return self._replace(points=self.points[::-1], sense=not self.sense)


def make_faces_plain(face: entity_instance, units: dict[str, float]) -> None:
    # IfcOpenShell may know a curve that is not read here.
    with suppress(*MALFORMED):
        if face.FaceSurface.is_a("IfcSurfaceOfLinearExtrusion") and (parts := [*_parts(face, units)]):
            create = face.file.create_entity
            shells = [it for it in face.file.get_inverse(face) if it.is_a("IfcConnectedFaceSet")]
            for shell in shells:
                shell.CfsFaces = [*(it for it in shell.CfsFaces if it != face), *parts]
            if not shells:
                replace(face.file, face, create("IfcShellBasedSurfaceModel", [create("IfcOpenShell", parts)]))


def _parts(face: entity_instance, units: dict[str, float]) -> Iterator[entity_instance]:
    """One for each side of the surface that it lies on, or none if it may stay as it is."""
    profile, matrix = underived((surface := face.FaceSurface).SweptCurve)
    smooth = _smooth_parts(getattr(profile, "Curve", None) or profile.OuterCurve, units)
    sides = [np.vstack(_runs(it))[:, :2] @ matrix[:2, :2].T + matrix[:2, 3] for it in smooth]
    shear = np.eye(4)
    shear[:3, 2] = direction_of(surface.ExtrudedDirection)
    inverse = np.linalg.inv(placement := matrix_of(surface.Position) @ shear)

    def local(points: Floats) -> Floats:
        """Where the curve is extruded along Z."""
        return np.asarray(points @ inverse[:3, :3].T + inverse[:3, 3])

    def is_at(corner: Floats, points: Floats) -> bool:
        return bool(abs(local(points)[..., :2] - corner).max() < ROUNDING)

    def surface_of(at: int, edges: list[_Edge]) -> entity_instance:
        return side_of(surface, sides[at], [local(it.points) for it in edges], placement, units["LENGTHUNIT"])

    def divided(edge: _Edge) -> Iterator[_Edge]:
        """Wherever it passes from one side to the next."""
        flat = local(edge.points)[:, :2]
        for corner in (it for of in sides for it in of[[0, -1]]):
            nearest = nearest_on(flat[:-1], flat[1:], corner)
            for at in np.flatnonzero(np.linalg.norm(nearest - corner, axis=1) < 4 * _DEFLECTION):
                share = math.dist(flat[at], nearest[at]) / max(math.dist(*flat[at : at + 2]), _DEFLECTION)
                point = edge.points[at] + share * (edge.points[at + 1] - edge.points[at])
                point = nearest_point(edge.curve, point, units) if edge.curve else point
                parts = np.vstack([edge.points[: at + 1], point]), np.vstack([point, edge.points[at + 1 :]])
                if not any(is_at(corner, it) for it in parts):
                    yield from (it for of in parts for it in divided(edge._replace(points=of)))
                    return
        yield edge

    whole = [it for of in face.Bounds for it in _edges(of, units)]
    if len(sides) == 1 and math.dist(*sides[0][[0, -1]]) < ROUNDING:
        sides = halved(sides[0], [local(it.points) for it in whole])
    lines, owned = [*map(shapely.LineString, sides)], defaultdict(list)
    for edge in (it for of in whole for it in divided(of)):
        probes = shapely.points(local(np.vstack([edge.points[:1], (edge.points[1:] + edge.points[:-1]) / 2])))
        at = shapely.distance(lines, probes[:, None]).max(0).argmin()
        if not any(is_at(it, edge.points) for it in sides[at][[0, -1]]):
            owned[at].append(edge)
    if len(owned) == 1:
        [at], points = owned, shapely.points(local(np.vstack([it.points for it in whole]))[:, :2])
        # A face may reach past the trims of its curve.
        if not is_straight(sides[at]) and shapely.distance(lines[at], points).max() < NEAR:
            yield face.file.create_entity(face.is_a(), face.Bounds, surface_of(at, whole), face.SameSense)
    for at, edges in owned.items() if len(owned) > 1 else ():
        # Along a corner, the face lies between every other pair of the edges that reach it.
        ends = sorted((it for of in edges for it in of.points[[0, -1]]), key=lambda it: local(it)[2])
        for corner in sides[at][[0, -1]]:
            near = [it for it in ends if is_at(corner, it)]
            edges += (
                _Edge(np.array(it)) for it in zip(near[::2], near[1::2], strict=False) if math.dist(*it) > ROUNDING
            )
        plain, loops = surface_of(at, edges), [*_loops(edges)]
        rings = (local(np.vstack([it.points for it in of])) for of in loops)
        areas = [shapely.Polygon(np.c_[lines[at].project(shapely.points(it)), it[:, 2]]) for it in rings]
        holds = shapely.contains_properly(np.array(areas)[:, None], areas)
        for outer in np.flatnonzero(~holds.any(0)):
            inner = [loops[it] for it in np.flatnonzero(holds[outer])]
            yield _face(face, plain, [loops[outer], *inner], units["LENGTHUNIT"])


def _smooth_parts(curve: entity_instance, units: dict[str, float]) -> list[list[Segment]]:
    """The segments from each corner to the next."""
    segments = [*segments_of(curve, units)]
    tangents = unit(np.array([it.at(ENDS)[1] * (it.end - it.start) for it in segments]))
    corners = np.flatnonzero(np.linalg.norm(tangents[1:, 0] - tangents[:-1, 1], axis=1) > _SMOOTH) + 1
    return [segments[a:b] for a, b in pairwise([0, *corners, len(segments)])]


def _runs(segments: list[Segment]) -> list[Floats]:
    return [sampled([it], _DEFLECTION)[:, 0] for it in segments]


def _edges(bound: entity_instance, units: dict[str, float]) -> list[_Edge]:
    if (loop := bound.Bound).is_a("IfcPolyLoop"):
        corners = np.multiply([it.Coordinates for it in loop.Polygon], units["LENGTHUNIT"])
        edges = [_Edge(it) for it in np.stack([corners, np.roll(corners, -1, 0)], 1)]
    else:
        edges = [
            it if of.Orientation else it.reversed() for of in loop.EdgeList for it in _pieces(of.EdgeElement, units)
        ]
    return [it if bound.Orientation else it.reversed() for it in edges if np.ptp(it.points, axis=0).max() > ROUNDING]


def _pieces(edge: entity_instance, units: dict[str, float]) -> Iterator[_Edge]:
    """Of an IfcEdgeCurve, with no corner in any."""
    parts = [*map(_runs, _smooth_parts(curve := trimmed_to(edge), units))]
    parts[0][0][0], parts[-1][-1][-1] = (
        np.multiply(it.Coordinates, units["LENGTHUNIT"]) for [it] in (curve.Trim1, curve.Trim2)
    )
    for runs in parts:
        is_straight = all(len(it) == 2 for it in runs)
        yield from map(_Edge, runs) if is_straight else [_Edge(np.vstack(runs), edge.EdgeGeometry, edge.SameSense)]


def _loops(edges: list[_Edge]) -> Iterator[list[_Edge]]:
    """Each runs the way of its first edge. It empties the list."""
    while edges:
        loop = [edges.pop(0)]
        while math.dist(end := loop[-1].points[-1], loop[0].points[0]) > ROUNDING:
            near = [
                (at, way)
                for at, it in enumerate(edges)
                for way in (0, -1)
                if math.dist(it.points[way], end) <= ROUNDING
            ]
            if not near:
                raise Fault("has an edge that leaves its surface at a corner")
            at, is_reversed = near[0]
            loop.append(edges.pop(at).reversed() if is_reversed else edges.pop(at))
        yield loop


def _face(
    whole: entity_instance, surface: entity_instance, loops: list[list[_Edge]], length_unit: float
) -> entity_instance:
    """The first loop is the outer one."""
    create, bounds = whole.file.create_entity, []
    for loop in loops:
        points = (create("IfcCartesianPoint", (it.points[0] / length_unit).tolist()) for it in loop)
        vertices, edges = [create("IfcVertexPoint", it) for it in points], []
        for it, ends in zip(loop, pairwise([*vertices, vertices[0]]), strict=True):
            curve = it.curve or create("IfcPolyline", [of.VertexGeometry for of in ends])
            edge = create("IfcEdgeCurve", *ends, curve, it.sense or not it.curve)
            edges.append(create("IfcOrientedEdge", EdgeElement=edge, Orientation=True))
        kind = "IfcFaceOuterBound" if loop is loops[0] else "IfcFaceBound"
        bounds.append(create(kind, create("IfcEdgeLoop", edges), True))
    return create(whole.is_a(), bounds, surface, whole.SameSense)
