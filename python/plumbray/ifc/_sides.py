"""Which part of a closed surface each face of a shell is, where its bounds enclose either.

`SameSense` and the way that the bounds run decide it, but files get both wrong. So they are held against the rest of
the shell, which is sound if it encloses no point twice or inside out, and no face folds back over its neighbours.
"""

from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native as native
from .._arrays import Floats
from .._mesh import Mesh
from .._values import found, rays
from ._chains import ROUNDING
from ._corners import Corners, least_joined
from ._delaunay import Numbers
from ._edge_curves import FINE
from ._facing import edges_of, facing_alike, is_closed
from ._lofts import FEWEST_SIDES, cross, normals_of, unit
from ._references import Fault
from ._surfaces import Surface

_TANGENT = 0.01
"""In radians. Surfaces that meet at less are tangent."""
_ALL_ROUND = 0.8
"""A face continues all its neighbours, or folds back, if the mean product of their normals is this far from 0."""
_CLEAR = 3
"""In deflections. Nearer to a face than this, the chords of a thin wall may cross."""
_CLEAR_SHARE = 0.03
"""That clearance, as a share of the size of a small part, whose chords are finer."""
_SAMPLES = (0.1, 0.3, 0.6, 0.9)
_SKEW = (0.3124, 0.5477, 0.7761)
_OUT, _IN = 1, -1
_Reading = frozenset[int]
"""The faces that take their second side."""


class Side(NamedTuple):
    triangles: Callable[[], Numbers]
    """They face as the bounds run, so either side fits the same neighbours."""
    is_larger: bool = False
    surface: Surface | None = None
    """None if it is flat."""
    way: int = 1
    """-1 if the triangles face against the surface."""
    has_wrong_sense: bool = False
    """Whether its bounds run against its `SameSense`. Only a face with one side can show that."""


def chosen(faces: list[list[Side]], corners: Corners, deflection: float, must_face_out: bool) -> list[Numbers]:
    """The triangles of each face. The first of its sides is the one that the file states."""
    parts = [it[0].triangles() for it in faces]
    if max(map(len, faces), default=0) < 2:
        return parts
    merged = [it.ravel() for it in corners.merged(parts)]
    lumps = least_joined(len(corners.points), *np.hstack([[it[:1].repeat(len(it)), it] for it in merged]))
    lump_of = np.array([lumps[it[0]] if len(it) else -1 for it in merged])
    points = {it: corners.points[lumps == it] for it in {*lump_of.tolist()} - {-1}}
    boxes = {it: (of.min(0), of.max(0)) for it, of in points.items()}
    for number in {it for it, sides in zip(lump_of.tolist(), faces, strict=True) if len(sides) > 1 and it >= 0}:
        members = np.flatnonzero(lump_of == number)
        lump = _Lump([faces[it] for it in members], corners, deflection)
        low, high = boxes[number]
        may_be_void = any((start < low).all() and (end > high).all() for start, end in boxes.values())
        for at in lump.reading(must_face_out and not may_be_void):
            parts[members[at]] = faces[members[at]][1].triangles()
    return parts


class _Survey(NamedTuple):
    """Each array has a value for each face."""

    flaws: dict[int, Floats]
    """If the shell is to face out, and if in. All are 0 if it is sound."""
    are_fillets: NDArray[np.bool_]
    """Whether it is the smaller side, and continues its neighbours."""
    are_reversed: NDArray[np.bool_]
    """Whether it runs against all its neighbours."""


class _Lump:
    """Faces that are joined to each other."""

    def __init__(self, faces: list[list[Side]], corners: Corners, deflection: float) -> None:
        self._faces, self._corners, self._deflection = faces, corners, deflection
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
        are_open = ~survey.are_fillets & self._have_two_sides
        rivals += (best ^ {it} for it in np.flatnonzero(survey.are_reversed & are_open).tolist())
        # An exporter that gets the sense of other faces wrong may have done so for any of these, or all.
        if (~survey.are_reversed & [it[0].has_wrong_sense for it in self._faces]).any():
            suspects, facing = np.flatnonzero(are_open).tolist(), _IN if self._flaw(best, _OUT) else _OUT
            others = best ^ {*suspects}, *(best ^ {it} for it in suspects)
            rivals += islice((it for it in others if not self._flaw(it, facing)), 1)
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
            self._surveys[reading] = _survey(sides, self._have_two_sides, self._corners.points, parts, self._deflection)
        return self._surveys[reading]


def _survey(
    sides: list[Side], have_two_sides: NDArray[np.bool_], points: Floats, parts: list[Numbers], deflection: float
) -> _Survey:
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
    # The triangles of a fine fillet lie anyhow, so the angle at a rim is that of the surfaces.
    rim_normals, errors = normals[own // 3], np.zeros(len(own))
    are_needed = have_two_sides[faces] | have_two_sides[beside := face_of[other // 3]]
    for at in np.unique(faces[are_needed]):
        if surface := sides[at].surface:
            rim = own[are_its := are_needed & (faces == at)]
            rim_normals[are_its], errors[are_its] = _normals(surface, points[edges[rim].min(1)])
            rim_normals[are_its] *= sides[at].way * np.where((triangles == stated)[rim // 3, :1], 1, -1)
    ours, theirs = rim_normals, np.roll(rim_normals, len(own) // 2, 0)
    angles = np.linalg.norm(cross(ours, theirs), axis=1) - errors - np.roll(errors, len(own) // 2)
    bends = means(faces, (ours * theirs).sum(1), lengths) * (means(faces, angles, lengths) < _TANGENT)
    # A cove ends in cusps too, but is neither most of its surface nor on that of its neighbours.
    folds, are_larger = np.zeros(len(parts)), np.array([it.is_larger for it in sides])
    for at in np.flatnonzero(have_two_sides & (bends < -_ALL_ROUND)):
        neighbours = (sides[it].surface for it in np.unique(beside[faces == at]))
        folds[at] = are_larger[at] or all(_lies_on(it, sides[at].surface) for it in neighbours)
    flaws = dict.fromkeys((_OUT, _IN), folds)
    if is_closed(triangles):
        size = np.linalg.norm(np.ptp(points[triangles.ravel()], axis=0))
        clearance = min(_CLEAR * deflection, max(ROUNDING, _CLEAR_SHARE * float(size)))
        middles, steps = points[triangles].mean(1), 4 / 3 * clearance * normals
        windings = _windings(Mesh(points, triangles), np.vstack([middles + steps, middles - steps]), clearance)
        for it in flaws:
            flaws[it] = folds + means(np.tile(face_of, 2), (windings != 0) & (windings != it), np.ones(len(windings)))
    return _Survey(flaws, (bends > _ALL_ROUND) & ~are_larger, are_reversed)


def _lies_on(surface: Surface | None, other: Surface | None) -> bool:
    if not (surface and other):
        return False
    shares = np.stack(np.meshgrid(_SAMPLES, _SAMPLES), 2).reshape(-1, 2)
    points = surface.at(shares * [it.length for it in surface.extents])
    return bool(np.linalg.norm(other.at(other.places_of(points)) - points, axis=1).max() < 4 * FINE)


def _normals(surface: Surface, points: Floats) -> tuple[Floats, Floats]:
    """And the most that each is out, in radians, since a swept curve is held as fine chords."""
    places = surface.places_of(points)
    steps = places[:, None] + np.multiply.outer((-0.5, 0.5), np.eye(2))[:, None]
    turns, lengths = (np.linalg.norm(np.subtract(*it(steps)), axis=2) for it in (surface.normals, surface.at))
    errors = np.sqrt(2 * FINE * (turns / np.maximum(lengths, FINE)).max(1))
    return surface.normals(places), np.minimum(errors, np.pi / 2 / FEWEST_SIDES)


def _neighbours(edges: Numbers, faces: Numbers) -> Numbers:
    """The pairs of edges that just two faces share, and then the same in the other order."""
    keys = edges.min(1) << 32 | edges.max(1)
    counts = np.unique(keys, return_counts=True)[1]
    pairs = np.argsort(keys)[np.repeat(counts == 2, counts)].reshape(-1, 2).T
    pairs = pairs[:, np.not_equal(*faces[pairs])]
    return np.hstack([pairs, pairs[::-1]])


def _windings(mesh: Mesh, points: Floats, clearance: float) -> Numbers:
    """How many times the mesh encloses each point. 0 for those that are not clear of it."""
    hits = mesh.raycast_all(rays(points, _SKEW))
    flags = hits.items["flags"]
    exits = 1 * (flags & native.PLUMB_HIT_BACK > 0) - (flags & native.PLUMB_HIT_FRONT > 0)
    windings = np.diff(np.append(0, exits.cumsum())[hits.offsets])
    return np.where(found(mesh.closest_point(points, max_distance=clearance)), 0, windings)
