"""Flat faces through a row of sections, in metres."""

import math
from collections.abc import Callable
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._booleans import triangles_of
from ._references import Fault
from ._transforms import transformed

_FLAT = 1e-9
_MOST_POINTS = 2_000_000
FEWEST_SIDES = 26
"""As IfcOpenShell gives a small circle. They hold 99% of its area."""
_NEXT, _LAST = np.array([[1, 2, 0], [2, 0, 1]])


class Outline(NamedTuple):
    """How the points of each section are joined."""

    edges: NDArray[np.int64]
    caps: list[list[int]]
    """For each region, the number of points in its outer loop and in each hole. An open profile has none."""
    has_stray_holes: bool = False
    """Whether a hole crosses another loop in some section."""

    @classmethod
    def closed(cls, caps: list[list[int]], has_stray_holes: bool = False) -> "Outline":
        sizes = [it for region in caps for it in region]
        loops = np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])
        edges = np.vstack([np.stack([it, np.roll(it, -1)], 1) for it in loops])
        return cls(edges, caps, has_stray_holes)

    @classmethod
    def open(cls, size: int) -> "Outline":
        return cls(np.stack([np.arange(size - 1), np.arange(1, size)], 1), [])


def chord_count(angle: float, radius: float = 0.0, deflection: float = 1.0) -> int:
    """For an arc of a circle."""
    count = max(math.ceil(abs(angle) * max(FEWEST_SIDES / math.tau, math.sqrt(radius / deflection / 8)) - 1e-9), 1)
    check_size(count)
    return count


def circle(radius: float, deflection: float) -> Floats:
    count = chord_count(math.tau, radius, deflection)
    angles = np.arange(count) * (math.tau / count)
    return radius * np.stack([np.cos(angles), np.sin(angles), np.zeros(count)], 1)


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
        twist = twists_of(sections, outline).max(1) if len(outline.edges) else 0.0
        # The sag falls with the square of the step, and the twist with the step.
        counts = np.ceil((twist + np.sqrt(twist**2 + 4 * sag * deflection)) / (2 * deflection))
        counts[(counts < 1) | (steps < _FLAT)] = 1
        if (counts == 1).all():
            return stations, sections
        if np.isnan(counts).any():
            raise ValueError("a section is not finite")
        check_size(counts.sum() * sections.shape[1])
        stations = subdivided(stations, counts)


def subdivided(stations: Floats, counts: Floats) -> Floats:
    """With each step in so many equal parts."""
    return np.asarray(np.interp(np.arange(counts.sum() + 1), np.append(0, counts.cumsum()), stations))


def twists_of(sections: Floats, outline: Outline) -> Floats:
    """For each step and edge, the furthest that two triangles lie from the warped face that they stand for."""
    a, b, c, d = _quads(sections, outline)
    twists: Floats = abs(((a + c - b - d) * unit(cross(c - a, d - b))).sum(2)) / 4
    return twists


def check_size(point_count: float) -> None:
    if point_count > _MOST_POINTS:
        raise Fault("needs too many faces")


class Loft(NamedTuple):
    points: Floats
    triangles: NDArray[np.int64]

    def placed(self, matrix: Floats) -> "Loft":
        return self._replace(points=transformed(self.points, matrix))


def lofted(sections: Floats, outline: Outline) -> Loft:
    """Its ends are capped, unless the last section is the first again."""
    points = sections.reshape(-1, 3)
    _, firsts, numbers = np.unique(np.rint(points / _FLAT), axis=0, return_index=True, return_inverse=True)
    points, numbers = points[firsts], numbers.reshape(sections.shape[:2])
    faces = [sides_of(points, numbers, outline)]
    for row, way in ((0, -1), (-1, 1)) if (numbers[0] != numbers[-1]).any() else ():
        indices = iter(numbers[row].tolist())
        for sizes in outline.caps:
            loops = [without_repeats([*islice(indices, it)])[::way] for it in sizes]
            if len(loops[0]) > 2:
                faces.append(triangles_of(points, loops))
    # A point may stand still, as at a mitre, or be the same as the next.
    triangles = np.vstack(faces)
    return Loft(points, triangles[(triangles != np.roll(triangles, 1, 1)).all(1)])


def without_repeats(loop: list[int]) -> list[int]:
    """It keeps a point that it comes back to, where it touches itself."""
    return [it for it, after in zip(loop, [*loop[1:], loop[0]], strict=True) if it != after] or loop[:1]


def sides_of(points: Floats, numbers: NDArray[np.int64], outline: Outline) -> NDArray[np.int64]:
    """The triangles between each row of numbers and the next."""
    quads = np.stack(_quads(numbers, outline), 2).reshape(-1, 4)
    # A quad that is not convex has only one diagonal within it.
    a, b, c, d = points[quads.T]
    is_outside = (cross(b - a, c - a) * cross(c - a, d - a)).sum(1) < 0
    return np.where(is_outside[:, None], np.roll(quads, 1, 1), quads)[:, [[0, 1, 2], [0, 2, 3]]].reshape(-1, 3)


def cross(a: Floats, b: Floats) -> Floats:
    """As np.cross, which takes several times as long for a few vectors."""
    product: Floats = a[..., _NEXT] * b[..., _LAST] - a[..., _LAST] * b[..., _NEXT]
    return product


def unit(vectors: Floats) -> Floats:
    """A zero vector stays zero."""
    scaled: Floats = vectors / np.maximum(np.sqrt((vectors * vectors).sum(-1, keepdims=True)), 1e-300)
    return scaled


def normals_of(corners: Floats) -> Floats:
    """Of triangles. The length of each is twice its area."""
    return cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def nearest_on(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """The point of each line segment that is nearest to each point."""
    ways = unit(ends - starts)
    along = ((points - starts) * ways).sum(-1).clip(0, np.linalg.norm(ends - starts, axis=-1))
    nearest: Floats = starts + along[..., None] * ways
    return nearest


def offsets_from(starts: Floats, ends: Floats, points: Floats) -> Floats:
    """The vector to each point from the whole line through a start and an end."""
    ways, offsets = unit(ends - starts), points - starts
    return np.asarray(offsets - ways * (offsets * ways).sum(-1, keepdims=True))


def approach(a: Floats, b: Floats, c: Floats, d: Floats) -> Floats:
    """The point of each line segment `ab` that is nearest to the line `cd`, or `b` if they are parallel."""
    across = cross(cross(b - a, d - c), d - c)
    slopes = ((b - a) * across).sum(1)
    shares = np.divide(((c - a) * across).sum(1), slopes, out=np.ones_like(slopes), where=slopes != 0)
    return np.asarray(a + shares.clip(0, 1)[:, None] * (b - a))


def _quads(rows: NDArray[Any], outline: Outline) -> list[NDArray[Any]]:
    starts, ends = rows[:, outline.edges[:, 0]], rows[:, outline.edges[:, 1]]
    return [starts[:-1], ends[:-1], ends[1:], starts[1:]]
