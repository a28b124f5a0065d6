"""Which part of a closed surface each face of a shell is, where its bounds enclose either.

`SameSense` and the way that the bounds run decide it, but files get both wrong. So they are held against the rest of
the shell, which is sound if it encloses no point twice or inside out, and no face folds back over its neighbours.
"""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import _native as native
from .._arrays import Floats
from .._mesh import Mesh
from .._scene import Scene
from .._values import found, rays
from ._chains import ROUNDING
from ._corners import Corners, least_joined
from ._delaunay import Numbers
from ._edge_curves import FINE
from ._facing import edges_of, facing_alike, is_closed
from ._lofts import cross, normals_of, unit
from ._references import Fault
from ._surfaces import Surface

_TANGENT = 0.02
"""In radians. Surfaces that meet at less are tangent."""
_ALL_ROUND = 0.8
"""A face continues all its neighbours, or folds back, if the mean product of their normals is this far from 0."""
_CLEAR = 3
"""In deflections. Nearer to a face than this, the chords of a thin wall may cross."""
_CLEAR_SHARE = 0.03
"""That clearance, as a share of the size of a small part, whose chords are finer."""
_ALIKE = 0.005
"""Two triangulations of one face have the same centroid and size, to this share of that size."""
_SAME_SURFACE = 5e-5
"""As a share of their size. Small surfaces that are further apart may be the two sides of a foil."""
_MOST_TRIED_ALONE = 16
"""Each trial surveys the whole shell."""
_SLENDER = 0.02
"""The most that a chord lies from its arc, as a share of the way round both."""
_SAMPLES = (0.1, 0.3, 0.6, 0.9)
_SKEW = (0.3124, 0.5477, 0.7761)
_OUT, _IN = 1, -1
_Reading = frozenset[int]
"""The faces that take their second side."""
_STATED: _Reading = frozenset()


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
    """What one reading makes of a lump. Each array has a value for each face."""

    flaws: dict[int, Floats]
    """If the shell is to face out, and if in. All are 0 if it is sound."""
    lips: int
    """How many flaws are larger sides that fold back. They may be meant, as very sharp lips."""
    are_fillets: NDArray[np.bool_]
    """Whether it is the smaller side, and continues its neighbours."""
    are_reversed: NDArray[np.bool_]
    """Whether it runs against all its neighbours."""


class _Lump:
    """Faces that are joined to each other."""

    def __init__(self, faces: list[list[Side]], corners: Corners, deflection: float) -> None:
        self._faces, self._corners, self._deflection = faces, corners, deflection
        self._two_sided = frozenset(at for at, it in enumerate(faces) if len(it) > 1)
        self._have_wrong_sense = [it[0].has_wrong_sense and self._shows_sense(it) for it in faces]
        self._surveys: dict[_Reading, _Survey] = {}

    def reading(self, must_face_out: bool) -> _Reading:
        """The stated one if it is sound, and else the one that is. A shell that allows two is refused."""
        if not self._flaw(_STATED, _OUT) or not self._flaw(_STATED, _IN):
            best = _STATED
        elif self._flaw(best := self._mended(_OUT), _OUT):
            best = min(best, self._mended(_IN), key=self._flaw)
        is_unmended = self._flaw(best) and (best or (self._flawed(best, _OUT) and self._flawed(best, _IN)))
        if is_unmended or any(self._differ(it, best) for it in self._rivals(best, must_face_out)):
            raise Fault("has a face whose sense or bounds leave it open which part of its surface it is")
        return best

    def _rivals(self, best: _Reading, must_face_out: bool) -> Iterator[_Reading]:
        """The sound readings that are as likely, given the faults that the file shows."""

        def sound(readings: Iterable[_Reading], *facings: int) -> Iterator[_Reading]:
            return (it for it in readings if not self._flaw(it, *facings))

        survey, facing = self._survey(best), _IN if self._flaw(best, _OUT) else _OUT
        suspects = self._suspects(best)
        if best:
            yield from sound(self._changes(_STATED, facing), facing)
        elif must_face_out and facing == _IN:
            yield from sound([self._mended(_OUT)], _OUT)
        yield from sound(best ^ {it} for it in suspects if survey.are_reversed[it])
        # An exporter that gets the sense of other faces wrong may have done so for any of these, or all.
        wrong_senses = (~survey.are_reversed & self._have_wrong_sense).sum()
        if wrong_senses:
            yield from sound([best ^ suspects, *(best ^ {it} for it in suspects)], facing)
        elif self._flaw(_STATED) == self._survey(_STATED).lips > 0 and not survey.are_reversed.any():
            yield _STATED
        if wrong_senses > 1 and wrong_senses == sum(map(self._shows_sense, self._faces)):
            yield from sound([self._two_sided])

    def _shows_sense(self, sides: list[Side]) -> bool:
        if len(sides) > 1:
            return False
        triangles, points = sides[0].triangles(), self._corners.points
        edges, counts = np.unique(np.sort(edges_of(triangles)), axis=0, return_counts=True)
        perimeter = self._corners.lengths(edges[counts == 1]).sum()
        area = np.linalg.norm(normals_of(points[triangles]), axis=1).sum() / 2
        return area > ROUNDING**2 and not is_sliver(area, perimeter, self._deflection)

    def _differ(self, first: _Reading, second: _Reading) -> bool:
        """Not if faces only change places, as the halves of a ball do."""

        def moments(reading: _Reading) -> Floats:
            triangles = np.vstack([self._faces[it][it in reading].triangles() for it in first ^ second])
            areas = np.linalg.norm(normals_of(corners := self._corners.points[triangles]), axis=1)
            return np.append(np.average(corners.mean(1), 0, areas), np.sqrt(areas.sum()))

        if first == second:
            return False
        ours, theirs = moments(first), moments(second)
        return bool(np.linalg.norm(ours - theirs) > _ALIKE * ours[3])

    def _mended(self, facing: int) -> _Reading:
        """Makes the best change for as long as that lessens the flaws."""
        reading = _STATED
        while self._flaw(reading, facing):
            changes = self._changes(reading, facing)
            if not self._flaw(changes[0], facing):
                return changes[0]
            if (best := min(reading, *changes, key=lambda it: self._flaw(it, facing))) == reading:
                break
            reading = best
        return reading

    def _changes(self, reading: _Reading, facing: int) -> list[_Reading]:
        """With the other side of all the flawed faces, of all but the fillets, and of each flawed one."""
        flawed = self._flawed(reading, facing)
        alone = (reading ^ {it} for it in flawed if len(flawed) <= _MOST_TRIED_ALONE)
        return [reading ^ flawed, reading ^ self._suspects(reading), *alone]

    def _flawed(self, reading: _Reading, facing: int) -> _Reading:
        return frozenset(it for it in self._suspects(reading) if self._survey(reading).flaws[facing][it])

    def _suspects(self, reading: _Reading) -> _Reading:
        return frozenset(it for it in self._two_sided if not self._survey(reading).are_fillets[it])

    def _flaw(self, reading: _Reading, *facings: int) -> float:
        return min(float(self._survey(reading).flaws[it].sum()) for it in facings or (_OUT, _IN))

    def _survey(self, reading: _Reading) -> _Survey:
        if reading not in self._surveys:
            sides = [it[at in reading] for at, it in enumerate(self._faces)]
            parts = self._corners.merged([it.triangles() for it in sides])
            have_two_sides = np.array([len(it) > 1 for it in self._faces])
            self._surveys[reading] = _survey(sides, have_two_sides, self._corners.points, parts, self._deflection)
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
    ours = normals[own // 3]
    are_needed = have_two_sides[faces] | have_two_sides[beside := face_of[other // 3]]
    for at in np.unique(faces[are_needed]):
        if surface := sides[at].surface:
            rim = own[are_its := are_needed & (faces == at)]
            ways = sides[at].way * np.where((triangles == stated)[rim // 3, :1], 1, -1)
            ours[are_its] = ways * surface.normals(surface.places_of(points[edges[rim].min(1)]))
    theirs = np.roll(ours, len(own) // 2, 0)
    angles = np.linalg.norm(cross(ours, theirs), axis=1)
    bends = means(faces, (ours * theirs).sum(1), lengths) * (means(faces, angles, lengths) < _TANGENT)
    # A cove ends in cusps too, but is neither most of its surface nor on that of its neighbours.
    folds, lips, are_larger = np.zeros(len(parts)), 0, np.array([it.is_larger for it in sides])
    for at in np.flatnonzero(have_two_sides & (bends < -_ALL_ROUND)):
        is_doubled = all(_lies_on(sides[it].surface, sides[at].surface) for it in np.unique(beside[faces == at]))
        folds[at] = is_doubled or are_larger[at]
        lips += bool(are_larger[at] and not is_doubled)
    flaws = dict.fromkeys((_OUT, _IN), folds)
    if is_closed(triangles):
        windings, are_sure = _windings(points[triangles], face_of, deflection)
        for it in flaws:
            are_wrong = (are_sure & (windings != 0) & (windings != it)).any(0)
            flaws[it] = folds + means(face_of, are_wrong, np.asarray(are_sure.any(0), np.float64))
    return _Survey(flaws, lips, (bends > _ALL_ROUND) & ~are_larger, are_reversed)


def is_sliver(area: float, perimeter: float, deflection: float) -> bool:
    """Whether a face is so thin that chords, or rounding, may have turned its bound over."""
    return bool(2 * area < perimeter * max(ROUNDING / 2, min(2 * deflection, _SLENDER * perimeter)))


def _lies_on(surface: Surface | None, other: Surface | None) -> bool:
    if not (surface and other):
        return False
    shares = np.stack(np.meshgrid(_SAMPLES, _SAMPLES), 2).reshape(-1, 2)
    points = surface.at(shares * [it.length for it in surface.extents])
    gap = np.linalg.norm(other.at(other.places_of(points)) - points, axis=1).max()
    return bool(gap < min(4 * FINE, _SAME_SURFACE * float(np.linalg.norm(np.ptp(points, axis=0)))))


def _neighbours(edges: Numbers, faces: Numbers) -> Numbers:
    """The pairs of edges that just two faces share, and then the same in the other order."""
    keys = edges.min(1) << 32 | edges.max(1)
    counts = np.unique(keys, return_counts=True)[1]
    pairs = np.argsort(keys)[np.repeat(counts == 2, counts)].reshape(-1, 2).T
    pairs = pairs[:, np.not_equal(*faces[pairs])]
    return np.hstack([pairs, pairs[::-1]])


def _windings(corners: Floats, face_of: Numbers, deflection: float) -> tuple[Numbers, NDArray[np.bool_]]:
    """How many times the shell encloses some points beside each triangle, and which counts chords cannot change."""
    normals, numbers = normals_of(corners), np.unique(face_of)
    (scene := Scene()).add_all([Mesh(corners[face_of == it]) for it in numbers], numbers)
    size = np.linalg.norm(np.ptp(corners, axis=(0, 1)))
    clearance = min(_CLEAR * deflection, max(ROUNDING, _CLEAR_SHARE * float(size)))
    # The further points see past a face that lies on this one.
    points = corners.mean(1) + np.multiply.outer((FINE, -FINE, 2 * clearance, -2 * clearance), unit(normals))
    are_clear = ~found(scene.closest_point(points, max_distance=clearance, ignore_each=face_of))
    widths = np.linalg.norm(normals, axis=1) / np.linalg.norm(corners - np.roll(corners, 1, 1), axis=2).max(1)
    hits = scene.raycast_all(rays(points, _SKEW))
    flags = hits.items["flags"]
    exits = 1 * (flags & native.PLUMB_HIT_BACK > 0) - (flags & native.PLUMB_HIT_FRONT > 0)
    windings = np.diff(np.append(0, exits.cumsum())[hits.offsets])
    return windings.reshape(are_clear.shape), are_clear & (widths > ROUNDING / 2)
