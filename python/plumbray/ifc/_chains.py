"""Joins the parts of a composite curve by their ends, since one may have the wrong `SameSense` or be out of order."""

import numpy as np

from .._arrays import Floats

ROUNDING = 2e-4
"""In metres. A gap or a segment that is shorter is taken for none."""
LARGEST_GAP = 0.01
"""The most that rounding in a file explains."""


def reach_of(extents: Floats) -> float:
    """The widest gap that is a joint, given the extent of each segment."""
    # A gap that is about as long as a side is a side that was left out, as at the end of a thin plate.
    return max(ROUNDING, min(LARGEST_GAP, min(extents[extents > ROUNDING].tolist(), default=0) / 2))


def gaps_of(ends: Floats) -> Floats:
    """From the end of each to the start of the next, and last to that of the first."""
    gaps: Floats = np.linalg.norm(ends[:, 1] - np.roll(ends[:, 0], -1, 0), axis=1)
    return gaps


def chain_of(ends: Floats, reach: float, is_loop: bool) -> list[tuple[int, bool]]:
    """The number of each part, and whether it is reversed, given both ends of each."""
    # A part that ends where it starts goes first, or the chain would pass it by.
    rest = sorted(range(1, len(ends)), key=lambda it: bool(np.linalg.norm(ends[it, 0] - ends[it, 1]) > reach))

    def following(at: int, is_reversed: bool) -> list[tuple[int, bool]]:
        """Takes them from the rest."""
        found = []
        while len(near := np.argwhere(np.linalg.norm(ends[rest] - ends[at, 1 - is_reversed], axis=2) <= reach)):
            at, is_reversed = rest.pop(near[0, 0]), bool(near[0, 1])
            found.append((at, is_reversed))
        return found

    start_gap, end_gap = np.linalg.norm(ends[0, :, None] - ends[1], axis=2).min(1)
    is_reversed = bool(start_gap <= reach < end_gap)
    after = following(0, is_reversed)
    before = [(at, not way) for at, way in following(0, not is_reversed)[::-1]]
    while rest:
        rest.remove(at := min(rest))
        after += (at, False), *following(at, False)
    # A loop keeps its first corner, by which a taper matches it.
    return [(0, is_reversed), *after, *before] if is_loop else [*before, (0, is_reversed), *after]
