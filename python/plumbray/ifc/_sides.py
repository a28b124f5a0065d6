"""Which part of a closed surface each face of a shell is, where its bounds enclose either.

`SameSense` and the way that the bounds run decide it, but files get both wrong. So they are held against the rest of
the shell, which is sound if it encloses no point twice or inside out, and no face folds back over its neighbours.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native as native
from .._arrays import Floats
from .._mesh import Mesh
from .._values import found, rays
from ._corners import Corners, least_joined
from ._delaunay import Numbers
from ._facing import edges_of, facing_alike, is_closed
from ._lofts import normals_of, unit
from ._references import Fault

_TANGENT = 0.8
"""Faces meet at a tangent if the mean product of their normals is this far from 0."""
_CLEAR = 3
"""In deflections. Nearer to a face than this, the chords of a thin wall may cross."""
_SKEW = (0.3124, 0.5477, 0.7761)
_OUT, _IN = 1, -1
_Reading = frozenset[int]
"""The faces that take their second side."""


class Side(NamedTuple):
    triangles: Callable[[], Numbers]
    """They face as the bounds run, so either side fits the same neighbours."""
    is_larger: bool = False
    lies_under: Callable[[Floats], bool] | None = None
    """Whether some points are all on its surface."""


def chosen(faces: list[list[Side]], corners: Corners, deflection: float, must_face_out: bool) -> list[Numbers]:
    """The triangles of each face. The first of its sides is the one that the file states."""
    parts = [it[0].triangles() for it in faces]
    if max(map(len, faces), default=0) < 2:
        return parts
    merged = [it.ravel() for it in corners.merged(parts)]
    lumps = least_joined(len(corners.points), *np.hstack([[it[:1].repeat(len(it)), it] for it in merged]))
    lump_of = np.array([lumps[it[0]] if len(it) else -1 for it in merged])
    for number in {it for it, sides in zip(lump_of.tolist(), faces, strict=True) if len(sides) > 1 and it >= 0}:
        members = np.flatnonzero(lump_of == number)
        for at in _Lump([faces[it] for it in members], corners, deflection).reading(must_face_out):
            parts[members[at]] = faces[members[at]][1].triangles()
    return parts


class _Survey(NamedTuple):
    """Each array has a value for each face."""

    flaws: dict[int, Floats]
    """If the shell is to face out, and if in. All are 0 if it is sound."""
    are_fillets: NDArray[np.bool_]
    """Whether it is the smaller side, and tangent to its neighbours."""
    are_reversed: NDArray[np.bool_]
    """Whether it runs against all its neighbours."""


class _Lump:
    """Faces that are joined to each other."""

    def __init__(self, faces: list[list[Side]], corners: Corners, deflection: float) -> None:
        self._faces, self._corners, self._clearance = faces, corners, _CLEAR * deflection
        self._have_two_sides = np.array([len(it) > 1 for it in faces])
        self._surveys: dict[_Reading, _Survey] = {}

    def reading(self, must_face_out: bool) -> _Reading:
        """The stated one if it is sound, and else the one that is. A shell that allows two is refused."""
        stated: _Reading = frozenset()
        if not self._flaw(stated, _OUT) or not (must_face_out or self._flaw(stated, _IN)):
            best, rivals = stated, []
        elif not self._flaw(stated, _IN):
            best, rivals = stated, [self._mended(_OUT)]
        else:
            best, rivals = self._mended(_OUT), []
            if self._flaw(best, _OUT):
                best = min(best, self._mended(_IN), key=self._flaw)
        survey = self._survey(best)
        doubtful = np.flatnonzero(survey.are_reversed & ~survey.are_fillets & self._have_two_sides).tolist()
        rivals += (best ^ {it} for it in doubtful)
        if (best and self._flaw(best)) or any(it != best and not self._flaw(it) for it in rivals):
            raise Fault("has a face whose sense or bounds leave it open which part of its surface it is")
        return best

    def _mended(self, facing: int) -> _Reading:
        """Takes the other side of all the flawed faces, or of one, for as long as that lessens the flaws."""
        reading: _Reading = frozenset()
        while True:
            survey = self._survey(reading)
            flawed = np.flatnonzero((survey.flaws[facing] > 0) & ~survey.are_fillets & self._have_two_sides).tolist()
            if not self._flaw(all_changed := reading ^ {*flawed}, facing):
                return all_changed
            best = min(reading, all_changed, *(reading ^ {it} for it in flawed), key=lambda it: self._flaw(it, facing))
            if best == reading:
                return reading
            reading = best

    def _flaw(self, reading: _Reading, *facings: int) -> float:
        return min(float(self._survey(reading).flaws[it].sum()) for it in facings or (_OUT, _IN))

    def _survey(self, reading: _Reading) -> _Survey:
        if reading not in self._surveys:
            sides = [it[at in reading] for at, it in enumerate(self._faces)]
            parts = self._corners.merged([it.triangles() for it in sides])
            self._surveys[reading] = _survey(sides, self._corners.points, parts, self._clearance)
        return self._surveys[reading]


def _survey(sides: list[Side], points: Floats, parts: list[Numbers], clearance: float) -> _Survey:
    stated = np.vstack(parts)
    triangles, face_of = facing_alike(points, stated), np.repeat(range(len(parts)), [*map(len, parts)])
    normals = unit(normals_of(points[triangles]))

    def means(faces: Numbers, values: NDArray[np.generic], weights: Floats) -> Floats:
        totals = np.bincount(faces, weights, len(parts))
        return np.asarray(np.bincount(faces, np.multiply(weights, values), len(parts)) / np.where(totals, totals, 1))

    edges = edges_of(stated)
    own, other = _neighbours(edges, np.repeat(face_of, 3))
    faces, lengths = face_of[own // 3], np.linalg.norm(np.subtract(*points[edges[own].T]), axis=1)
    are_reversed = means(faces, edges[own, 0] == edges[other, 0], lengths) > 0.5
    bends = means(faces, (normals[own // 3] * normals[other // 3]).sum(1), lengths)
    # A cove ends in knife edges too, but is neither most of its surface nor on that of its neighbours.
    folds = np.zeros(len(parts))
    for at in np.flatnonzero(bends < -_TANGENT):
        beside = points[np.unique(triangles[np.isin(face_of, face_of[other[faces == at] // 3])])]
        folds[at] = sides[at].is_larger or bool((lies_under := sides[at].lies_under) and lies_under(beside))
    flaws = dict.fromkeys((_OUT, _IN), folds)
    if is_closed(triangles):
        middles, steps = points[triangles].mean(1), 4 / 3 * clearance * normals
        windings = _windings(Mesh(points, triangles), np.vstack([middles + steps, middles - steps]), clearance)
        for it in flaws:
            flaws[it] = folds + means(np.tile(face_of, 2), (windings != 0) & (windings != it), np.ones(len(windings)))
    return _Survey(flaws, (bends > _TANGENT) & ~np.array([it.is_larger for it in sides]), are_reversed)


def _neighbours(edges: Numbers, faces: Numbers) -> Numbers:
    """The pairs of edges that two faces share, each in both orders."""
    keys = edges.min(1) << 32 | edges.max(1)
    order = np.argsort(keys)
    pairs = np.array([order[:-1], order[1:]])
    pairs = pairs[:, np.equal(*keys[pairs]) & np.not_equal(*faces[pairs])]
    return np.hstack([pairs, pairs[::-1]])


def _windings(mesh: Mesh, points: Floats, clearance: float) -> Numbers:
    """How many times the mesh encloses each point. 0 for those that are not clear of it."""
    hits = mesh.raycast_all(rays(points, _SKEW))
    flags = hits.items["flags"]
    exits = 1 * (flags & native.PLUMB_HIT_BACK > 0) - (flags & native.PLUMB_HIT_FRONT > 0)
    windings = np.diff(np.append(0, exits.cumsum())[hits.offsets])
    return np.where(found(mesh.closest_point(points, max_distance=clearance)), 0, windings)
