"""Curved surfaces, over coordinates in which a step of 1 is about the longest chord that follows them."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._edge_curves import FINE
from ._lofts import FEWEST_SIDES, cross, offsets_from, unit

STRAIGHT = 0.02
"""The extent along a straight line. It is small, so that triangles run along the line and not across it."""
LONGEST = 1.3
"""The longest side of a triangle, in those coordinates."""
SAG = 1.5
"""The most that a side lies from its surface, in deflections."""
_NUDGES = 1e-5 * np.eye(2)
_SHARES = np.array([0.25, 0.5, 0.75])[:, None, None]


class Extent(NamedTuple):
    """One coordinate of a surface. It starts at 0."""

    length: float
    is_closed: bool = False
    creases: tuple[float, ...] = ()
    poles: tuple[float, ...] = ()
    """The ends or creases at which the surface shrinks to a point."""

    def cuts(self) -> Floats:
        """What no triangle may cross."""
        return np.unique([0, *self.creases, self.length])


class Surface(NamedTuple):
    points_at: Callable[[Floats], Floats]
    """In metres, for places within its extents."""
    places_of: Callable[[Floats], Floats]
    """Of the nearest points."""
    extents: tuple[Extent, Extent]

    def within(self, places: Floats) -> Floats:
        lengths = [it.length for it in self.extents]
        return np.where([it.is_closed for it in self.extents], places % lengths, places.clip(0, lengths))

    def at(self, places: Floats) -> Floats:
        return self.points_at(self.within(places).reshape(-1, 2)).reshape(*places.shape[:-1], 3)

    def pole_points(self) -> Floats:
        across, along = self.extents
        return self.at(np.reshape([*((it, 0) for it in across.poles), *((0, it) for it in along.poles)], (-1, 2)))

    def slopes(self, places: Floats) -> Floats:
        """The derivatives along each coordinate, which are the last axis but one."""
        before, after = self.at(np.array([places[..., None, :] - _NUDGES, places[..., None, :] + _NUDGES]))
        return np.asarray((after - before) / (2 * _NUDGES.max()))

    def normals(self, places: Floats) -> Floats:
        slopes = self.slopes(places)
        return unit(cross(slopes[..., 0, :], slopes[..., 1, :]))

    def bulges(self, starts: Floats, ends: Floats) -> tuple[Floats, Floats]:
        """Three places between each two, and the vector to each one's point from the chord."""
        places = starts + _SHARES * (ends - starts)
        first, last, *between = self.at(np.array([starts, ends, *places]))
        return places, offsets_from(first, last, np.array(between))


def steps_along(lines: Floats, are_creases: NDArray[np.bool_], deflection: float) -> Floats:
    """How many chords each side of some fine polylines needs. Their points are the first axis."""
    sides = np.diff(lines, axis=0)
    lengths, ways = np.linalg.norm(sides, axis=2), unit(sides)
    turns = np.pad(np.linalg.norm(np.diff(ways, axis=0), axis=2), [(1, 1), (0, 0)])
    are_smooth = np.pad(~are_creases[1:-1], 1)[:, None]
    turns *= are_smooth
    angles = (turns[:-1] + turns[1:]) / np.maximum(1, are_smooth[:-1] * 1 + are_smooth[1:])
    sags = angles * lengths / 8
    # A tight bend has as many sides as a small circle, unless it is too small to measure.
    counts = np.maximum(np.sqrt(sags / deflection), np.minimum(angles * FEWEST_SIDES / math.tau, np.sqrt(sags / FINE)))
    shares = lengths.max(1) / lengths.max(1).sum()
    steps: Floats = np.maximum(counts.max(1), STRAIGHT * shares)
    return steps
