"""Whether an edge whose ends are at one place is its whole curve, or a tiny arc whose ends rounding has joined."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._chains import ROUNDING
from ._edge_curves import STRAY, WELD, straight_run
from ._lofts import cross, nearest_on, unit

_WELL_WITHIN = 0.9
"""A hole that is shrunk so far lies clear of an outline that it touches."""
_LEVEL = 1e-4
"""In radians. An edge that leaves the plane of a ring at less lies in it."""
_ASKEW = 0.05
"""The most that chords and rounding change a product of unit tangents."""


class _Use(NamedTuple):
    edge: entity_instance
    run: Floats
    """As its loop runs."""


def without_false_rings(
    faces: list[entity_instance], runs: dict[entity_instance, Floats]
) -> dict[entity_instance, Floats]:
    """A closed run stays if one loop needs it, or if it makes sense in every loop. Any other becomes a point."""
    rings = {edge for edge, it in runs.items() if math.dist(it[0], it[-1]) < WELD < math.dist(it[0], it[1])}
    needed, unfit, repeated = set(), set(), set()
    for face, bound in ((of, it) for of in faces for it in of.Bounds if rings and it.Bound.is_a("IfcEdgeLoop")):
        loop = [
            _Use(it.EdgeElement, runs[it.EdgeElement][:: 1 if it.Orientation else -1]) for it in bound.Bound.EdgeList
        ]
        closed = sorted((it for it in loop if it.edge in rings), key=lambda it: it.edge.id())
        uses = Counter(it.edge for it in loop)
        others = [it.run for it in loop if uses[it.edge] == 1 and math.dist(it.run[0], it.run[-1]) >= WELD]
        may_be_hole = len(face.Bounds) > 1 and not bound.is_a("IfcFaceOuterBound")
        for at, (edge, ring) in enumerate(closed):
            if any(it.edge != edge and _runs_with(ring, it.run) for it in closed[:at]):
                repeated.add(edge)
            elif not any(_tangents_at(ring[0], others)):
                needed.add(edge)
            elif not _goes_round(ring, _without_seams(others), may_be_hole):
                unfit.add(edge)

    def with_copies(edges: set[entity_instance], among: set[entity_instance]) -> set[entity_instance]:
        """Each face may have edges of its own."""
        places = np.reshape([_place(runs[it]) for it in edges], (-1, 6))
        return {it for it in among if (abs(places - _place(runs[it])).max(1) < ROUNDING).any()}

    tiny = with_copies(unfit, rings - needed) if unfit else set()
    tiny = (tiny - with_copies(needed, tiny)) | repeated
    return runs | {it: straight_run(runs[it]) for it in tiny}


def _place(ring: Floats) -> Floats:
    return np.append(ring[0], ring[1:].mean(0))


def _runs_with(ring: Floats, other: Floats) -> bool:
    """As a tiny arc and the rest of its circle do."""
    return ring.shape == other.shape and bool(abs(ring - other).max() < ROUNDING)


def _without_seams(runs: list[Floats]) -> list[Floats]:
    """Two edges at one place may be a seam, but also the sides of a sliver."""
    middles = np.array([it.mean(0) for it in runs])
    uses = (np.linalg.norm(middles - middles[:, None], axis=2) < ROUNDING).sum(1)
    return [it for it, count in zip(runs, uses, strict=True) if count == 1]


def _tangents_at(point: Floats, runs: list[Floats]) -> tuple[list[Floats], list[Floats]]:
    """Of the runs that end there, and of those that start there. All point away."""

    def leaving(runs: list[Floats]) -> list[Floats]:
        return [unit((-3, 4, -1) @ (it[:3] - it[0])) for it in runs if math.dist(it[0], point) <= ROUNDING]

    return leaving([it[::-1] for it in runs]), leaving(runs)


def _goes_round(ring: Floats, others: list[Floats], may_be_hole: bool) -> bool:
    """Whether a closed run makes sense in a loop with some open ones, as where a hole touches an outline."""
    if not any(_tangents_at(ring[0], others)):
        return True
    centre = ring[1:].mean(0)
    normal, x = unit(cross(ring[:-1] - centre, ring[1:] - centre).sum(0)), unit(ring[0] - centre)

    def is_along(run: Floats) -> bool:
        middle = run[len(run) // 2]
        gap = np.linalg.norm(nearest_on(ring[:-1], ring[1:], middle) - middle, axis=1).min()
        return bool(gap < STRAY and abs((middle - centre) @ normal) < _LEVEL * math.dist(run[0], middle))

    # No plane shows what lies within a loop on a curved surface.
    if abs((np.vstack(others) - centre) @ normal).max() > STRAY and not any(map(is_along, others)):
        return _doubles_back(ring, others)
    # As complex numbers in its own plane, where it runs anticlockwise about 0.
    own, *rest = ((it - centre) @ (x + 1j * cross(normal, x)) for it in (ring, *others))
    around = {_winding(rest, it) for it in _WELL_WITHIN * own}
    within = {_winding([own], it[len(it) // 2]) for it in rest}
    if sum((it[1:] * np.conj(it[:-1])).imag.sum() for it in rest) < 0:
        return max(around) < 0 or min(within) > 0
    # Side by side, they can only be two holes.
    return may_be_hole and around == within == {0} and _doubles_back(ring, others)


def _doubles_back(ring: Floats, others: list[Floats]) -> bool:
    """Whether the edges before and after it would cross each other if it were a tiny arc."""
    before, after = _tangents_at(ring[0], others)
    if not (before and after):
        return False
    [behind], [ahead] = _tangents_at(ring[0], [ring])
    way, back, on = unit(ahead - behind), unit(np.sum(before, 0)), unit(np.sum(after, 0))
    return bool((back - on) @ way > _ASKEW and cross(way, back) @ cross(way, on) > -_ASKEW)


def _winding(runs: list[NDArray[np.complex128]], about: complex) -> int:
    return round(sum(np.angle((it[1:] - about) * np.conj(it[:-1] - about)).sum() for it in runs) / math.tau)
