"""The corners that the faces of a shell share."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from ._lofts import offsets_from

_Numbers = NDArray[np.int64]


class Corners:
    def __init__(self, points: Floats) -> None:
        self.points = points
        self._between: dict[tuple[int, int], int] = {}
        self._bulges: dict[tuple[int, int], Floats] = {}
        self._merged: list[_Numbers] = []

    def add(self, points: Floats) -> _Numbers:
        self.points = np.vstack([self.points, points])
        return np.arange(len(self.points) - len(points), len(self.points))

    def bend(self, chords: _Numbers, middles: Floats) -> None:
        """Each then stands for a parabola through its middle point."""
        starts, ends = self.points[chords.T]
        for (a, b), it in zip(chords.tolist(), offsets_from(starts, ends, middles), strict=True):
            self._bulges[a, b] = self._bulges[b, a] = it

    def bulges(self, chords: _Numbers) -> Floats:
        """From the middle of each to its curve."""
        return np.reshape([self._bulges.get((a, b), (0, 0, 0)) for a, b in chords.tolist()], (-1, 3))

    def part(self, chords: _Numbers, shares: Floats) -> _Numbers:
        """Puts a corner so far along the curve of each, which may lie further off than a fillet is wide."""
        starts, ends = self.points[chords.T]
        bulges = self.bulges(chords)

        def at(t: Floats) -> Floats:
            return np.asarray(starts + t[:, None] * (ends - starts + 4 * (1 - t[:, None]) * bulges))

        added = self.add(at(shares))
        self.bend(np.c_[chords[:, 0], added], at(shares / 2))
        self.bend(np.c_[added, chords[:, 1]], at((shares + 1) / 2))
        for (a, b), it in zip(chords.tolist(), added.tolist(), strict=True):
            self._between[a, b] = self._between[b, a] = it
        return self.chords(map(tuple, chords.tolist()))

    def chords(self, pairs: Iterable[tuple[int, int]]) -> _Numbers:
        """The parts of each, in order."""
        parts, pending = [], [*pairs][::-1]
        while pending:
            a, b = pending.pop()
            if (between := self._between.get((a, b))) is None:
                parts.append((a, b))
            else:
                pending += (between, b), (a, between)
        return np.array(parts, np.int64).reshape(-1, 2)

    def lengths(self, chords: _Numbers) -> Floats:
        return np.asarray(np.linalg.norm(np.subtract(*self.points[chords.T]), axis=1))

    def merge(self, first: _Numbers, second: _Numbers) -> None:
        self._merged.append(np.array([first, second]))

    def merged(self, parts: list[_Numbers]) -> list[_Numbers]:
        """These triangles, with the first of each set of merged corners. Those that this collapses are left out."""
        firsts = least_joined(len(self.points), *np.hstack([np.zeros((2, 0), np.int64), *self._merged]))
        return [it[(it != np.roll(it, 1, 1)).all(1)] for it in map(firsts.take, parts)]


def least_joined(count: int, starts: _Numbers, ends: _Numbers) -> _Numbers:
    """For each node of a graph, the least that it is joined to."""
    numbers = np.arange(count)
    while (numbers[starts] != numbers[ends]).any():
        np.minimum.at(numbers, np.append(starts, ends), numbers[np.append(ends, starts)])
    return numbers
