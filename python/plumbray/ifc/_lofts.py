"""Flat faces through a row of sections, in metres."""

from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._faceting import faces_of
from ._profiles import outlines
from ._references import Fault
from ._shells import stitched
from ._steps import NARROWEST, step_faces

_FLAT = 1e-9
_MOST_POINTS = 2_000_000
_NEXT, _LAST = np.array([[1, 2, 0], [2, 0, 1]])


class Outline(NamedTuple):
    """How the points of each section are joined."""

    edges: NDArray[np.int64]
    caps: list[list[int]]
    """For each region, the number of points in its outer loop and in each hole. An open profile has none."""

    @classmethod
    def closed(cls, caps: list[list[int]]) -> "Outline":
        sizes = [it for region in caps for it in region]
        loops = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
        edges = np.vstack([np.stack([it, np.roll(it, -1)], 1) for it in loops])
        return cls(edges, caps)

    @classmethod
    def open(cls, size: int) -> "Outline":
        return cls(np.stack([np.arange(size - 1), np.arange(1, size)], 1), [])


def closed_sections(profiles: list[entity_instance], length_unit: float, deflection: float) -> tuple[Floats, Outline]:
    """The points of each profile, which match, and how they are joined."""
    distinct = {it.id(): it for it in profiles}
    regions = dict(zip(distinct, outlines([*distinct.values()], length_unit, deflection), strict=True))
    points = [np.vstack([loop for region in regions[it.id()] for loop in region]) for it in profiles]
    return np.array(points), Outline.closed([[*map(len, it)] for it in regions[profiles[0].id()]])


def refined(
    sections_at: Callable[[Floats], Floats], stations: Floats, outline: Outline, deflection: float
) -> tuple[Floats, Floats]:
    """The stations, with as many between them as keep the faces within `deflection`; and the section at each."""
    while True:
        sections, steps = sections_at(stations), np.diff(stations)
        # Not halfway, where an S-bend crosses its chord. The sag at a third is 8/9 of the most.
        chords = np.diff(sections, axis=0)
        sags = (sections_at(stations[:-1] + it * steps) - sections[:-1] - it * chords for it in (1 / 3, 2 / 3))
        sag = np.linalg.norm([*sags], axis=3).max((0, 2)) * 9 / 8
        a, b, c, d = _quads(sections, outline)
        twist = (abs(((a + c - b - d) * unit(cross(c - a, d - b))).sum(2)) / 4).max(1, initial=0)
        # The sag falls with the square of the step, and the twist with the step.
        counts = np.ceil((twist + np.sqrt(twist**2 + 4 * sag * deflection)) / (2 * deflection))
        counts[(counts < 1) | (steps < _FLAT)] = 1
        if (counts == 1).all():
            return stations, sections
        if np.isnan(counts).any():
            raise ValueError("a section is not finite")
        if counts.sum() * sections.shape[1] > _MOST_POINTS:
            raise Fault("needs too many faces")
        stations = np.interp(np.arange(counts.sum() + 1), np.append(0, counts.cumsum()), stations)


class Loft(NamedTuple):
    points: Floats
    quads: NDArray[np.int64]
    triangles: NDArray[np.int64]
    others: list[list[list[int]]]
    """The outer loop and the holes of each other face."""
    is_closed: bool

    def written(self, copy: ifcopenshell.file, length_unit: float) -> entity_instance:
        """A face set, or a B-rep in IFC2X3."""
        faces = [[it] for of in (self.quads, self.triangles) for it in of.tolist()] + self.others
        rows, create = self.points / length_unit, copy.create_entity
        if copy.schema == "IFC2X3":
            return create("IfcFacetedBrep", create("IfcClosedShell", faces_of(copy, rows, faces)))
        faces = [[[it + 1 for it in loop] for loop in loops] for loops in faces]
        polygons = [
            create("IfcIndexedPolygonalFaceWithVoids", loop, holes)
            if holes
            else create("IfcIndexedPolygonalFace", loop)
            for loop, *holes in faces
        ]
        coordinates = create("IfcCartesianPointList3D", rows.tolist())
        return create("IfcPolygonalFaceSet", Coordinates=coordinates, Closed=self.is_closed, Faces=polygons)

    def triangulated(self) -> NDArray[np.int32] | None:
        """None if a cap or a step is neither convex nor the end of a pipe."""
        quads = np.where(self._are_unfolded(_fans(self.quads))[:, None], self.quads, np.roll(self.quads, 1, 1))
        groups = [_fans(quads), self.triangles]
        for outer, *holes in self.others:
            if len(outer) < 3 or [*map(len, holes)] not in ([], [len(outer)]):
                return None
            groups.append(_strip(outer, holes[0]) if holes else _fans(np.array([outer])))
            if not self._are_unfolded(groups[-1]):
                return None
        return np.vstack([it.reshape(-1, 3) for it in groups]).astype(np.int32)

    def _are_unfolded(self, faces: NDArray[np.int64]) -> NDArray[np.bool_]:
        """Whether all the triangles of each face agree on its front."""
        a, b, c = self.points[faces.transpose(2, 0, 1)]
        normals = cross(b - a, c - a)
        return np.asarray(((normals * normals.sum(1, keepdims=True)).sum(2) > 0).all(1))


def _fans(faces: NDArray[np.int64]) -> NDArray[np.int64]:
    return faces[:, [(0, at, at + 1) for at in range(1, faces.shape[1] - 1)]]


def _strip(outer: list[int], hole: list[int]) -> NDArray[np.int64]:
    """The loops run opposite ways, from points that lie side by side."""
    inner = hole[:1] + hole[:0:-1]
    return _fans(np.stack([outer, np.roll(outer, -1), np.roll(inner, -1), inner], 1)).reshape(1, -1, 3)


def lofted(sections: Floats, outline: Outline) -> Loft:
    """Its ends are capped, unless the last section is the first again."""
    sections = sections[np.append(True, np.diff(sections, axis=0).any((1, 2)))]
    is_step = (_thickness(np.hstack([sections[:-1], sections[1:]])) < NARROWEST / 10) & bool(outline.caps)
    steps = [it for at in np.flatnonzero(is_step) for it in step_faces(sections[at], sections[at + 1], outline.caps)]
    points = np.vstack([*sections, *(loop for it in steps for loop in it)])
    _, firsts, numbers = np.unique(np.rint(points / _FLAT), axis=0, return_index=True, return_inverse=True)
    numbers, rest = np.split(numbers.ravel(), [sections[..., 0].size])
    points, numbers = points[firsts], numbers.reshape(sections.shape[:2])
    quads = np.stack(_quads(numbers, outline), 2)[~is_step].reshape(-1, 4)
    is_flat = _thickness(points[quads]) < _FLAT
    # A point may stand still, as at a mitre, or be the same as the next.
    is_flat &= _are_distinct(quads)
    triangles = quads[~is_flat][:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)
    quads, triangles = quads[is_flat], triangles[_are_distinct(triangles)]
    faces: list[list[list[int]]] = []
    for row, way in ((0, -1), (-1, 1)) if (numbers[0] != numbers[-1]).any() else ():
        indices = iter(numbers[row].tolist())
        faces += ([[*dict.fromkeys(islice(indices, it))][::way] for it in sizes] for sizes in outline.caps)
    if is_step.any():
        indices = iter(rest.tolist())
        faces = [[it] for it in quads.tolist() + triangles.tolist()] + faces
        quads, triangles = quads[:0], triangles[:0]
        faces += ([[*dict.fromkeys(islice(indices, len(it)))] for it in loops] for loops in steps)
        whole = iter(stitched(points, [it for loops in faces for it in loops], NARROWEST))
        faces = [[*islice(whole, len(it))] for it in faces]
    return Loft(points, quads, triangles, faces, bool(outline.caps))


def cross(a: Floats, b: Floats) -> Floats:
    """As np.cross, which takes several times as long for a few vectors."""
    product: Floats = a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]
    return product


def unit(vectors: Floats) -> Floats:
    """A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.sqrt((vectors * vectors).sum(-1, keepdims=True)), 1e-300)
    return scaled


def nearest_on(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """The point of each line segment that is nearest to each point."""
    ways = unit(ends - starts)
    along = ((points - starts) * ways).sum(-1).clip(0, np.linalg.norm(ends - starts, axis=-1))
    nearest: Floats = starts + along[..., None] * ways
    return nearest


def _thickness(groups: Floats) -> Floats:
    """How far each group of points is from lying in a plane."""
    return np.asarray(np.linalg.svd(groups - groups.mean(1, keepdims=True), compute_uv=False)[:, 2])


def _quads(rows: NDArray[Any], outline: Outline) -> list[NDArray[Any]]:
    starts, ends = rows[:, outline.edges[:, 0]], rows[:, outline.edges[:, 1]]
    return [starts[:-1], ends[:-1], ends[1:], starts[1:]]


def _are_distinct(faces: NDArray[np.int64]) -> NDArray[np.bool_]:
    return np.asarray((faces != np.roll(faces, 1, 1)).all(1))
