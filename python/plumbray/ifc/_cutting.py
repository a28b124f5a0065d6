"""Cuts the openings from bodies that have been tessellated whole, and checks each result against the whole."""

from itertools import repeat
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats
from .._mesh import Mesh
from .._scene import Scene
from .._values import found
from ._bodies import Body, Faults, Form, noting
from ._faceting import faceted
from ._facing import is_closed, is_manifold
from ._joining import Shape, joined
from ._references import Fault
from ._shells import beside, shells_of
from ._stand_ins import StandIns

_SLACK = 0.003
"""In metres. Two tessellations of one curved surface differ by less."""
_MESH_SLACK = 5e-4
"""The same for a closed body that is cut as its own triangles, which only welding moves."""
_MOST_SAMPLES = 2_000
_FEW_TRIANGLES = 300


class Tessellated(NamedTuple):
    """One body of a product or an opening."""

    body: Body
    items: tuple[int, ...]
    shapes: list[Shape]
    """In the product's own coordinates."""
    placement: Floats
    has_loft: bool
    """Whether an item is a mesh that IfcOpenShell has not seen."""

    def placed(self) -> list[Shape]:
        with np.errstate(all="ignore"):
            return [Shape(mesh, self.placement @ matrix) for mesh, matrix in self.shapes]

    def is_large_loft(self) -> bool:
        return self.has_loft and sum(int(it.mesh.info()["triangle_count"]) for it in self.shapes) > _FEW_TRIANGLES

    def cuts_as_written(self) -> bool:
        """IfcOpenShell's booleans make an uneven scale even, and take each item for one plain solid."""
        return not self.has_loft and all(
            _is_even(matrix)
            and is_manifold(mesh.arrays().triangles)
            and not any(mesh.info()[it] for it in ("sheet_count", "cavity_count"))
            for mesh, matrix in self.shapes
        )


def _is_even(matrix: Floats) -> bool:
    scales = np.linalg.svd(matrix[:3, :3], compute_uv=False)
    return bool(scales[0] - scales[2] < 1e-9 * scales[0])


class Cutter:
    def __init__(
        self, stand_ins: StandIns, wholes: dict[int, list[Tessellated]], faults: Faults, unit: float, as_meshes: bool
    ) -> None:
        self._as_meshes = as_meshes
        self._stand_ins, self._wholes, self._faults, self._unit = stand_ins, wholes, faults, unit
        self._spared: dict[tuple[int, Body], Floats] = {}
        """For each body that has a stand-in, the triangles of its sheets that no opening is near."""

    def add(self, host: Form) -> None:
        """Adds a stand-in for each of its bodies, if an opening has a solid to cut with."""
        faults, openings = self._faults[host.number], []
        for opening in host.openings:
            faults += self._faults[opening.number]
            with noting(faults):
                if items := tuple(it for of in self._wholes[opening.number] for it in self._items(of, [])[0]):
                    openings.append(self._stand_ins.add_opening(opening, items))
                elif opening.bodies:
                    raise Fault(f"the body of its opening #{opening.number} is no solid")
        for whole in self._wholes[host.number] if openings else ():
            with noting(faults):
                # A bar in a wall has all the openings of the wall, and seldom meets one.
                if whole.has_loft and not _may_meet(whole, self._openings(host)):
                    continue
                items, spared = self._items(whole, self._openings(host))
                if items:
                    self._stand_ins.add_cut(host, whole.body, items, openings)
                    self._spared[host.number, whole.body] = spared

    def shapes(self, form: Form, cuts: list[Tessellated]) -> list[Shape]:
        """The product's instances. A body whose cut is wrong stays whole."""
        faults, wholes, shapes = self._faults[form.number], self._wholes[form.number], []
        for whole in wholes:
            kept = whole.placed()
            if (spared := self._spared.get((form.number, whole.body))) is not None:
                cut = [shape for it in cuts if it.body == whole.body for shape in it.shapes]
                with noting(faults):
                    if len(spared):
                        cut = [Shape(joined([*cut, Shape(Mesh(spared), np.eye(4))]), np.eye(4))]
                    _check(whole, self._openings(form), result := whole._replace(shapes=cut))
                    kept = result.placed()
            shapes += kept
        if wholes and not shapes:
            faults.append("its openings cut it away whole")
        return shapes

    def _openings(self, host: Form) -> list[Tessellated]:
        return [it for opening in host.openings for it in self._wholes[opening.number]]

    def _items(self, whole: Tessellated, openings: list[Tessellated]) -> tuple[tuple[int, ...], Floats]:
        """What IfcOpenShell is given; and the triangles of sheets that lie clear of the openings, which it is not."""
        items: list[int] = []
        spared = [np.empty((0, 3, 3))]
        # The file's own items keep their curves.
        if not self._as_meshes and whole.cuts_as_written():
            return whole.items, spared[0]
        voids = _voids(whole, openings)
        for shape in whole.shapes:
            shells, sheets = shells_of(joined([shape]))
            is_near = _are_near(sheets, voids)
            items += (it.id() for it in faceted(self._stand_ins.copy, shells, sheets[is_near], self._unit))
            spared.append(sheets[~is_near])
        return tuple(items), np.vstack(spared)


def _voids(whole: Tessellated, openings: list[Tessellated]) -> list[Floats]:
    """The corners of each piece of the openings, in the coordinates of the whole."""
    inverse = np.linalg.inv(whole.placement)
    return [_corners([Shape(mesh, inverse @ matrix)]) for it in openings for mesh, matrix in it.placed()]


def _may_meet(whole: Tessellated, openings: list[Tessellated]) -> bool:
    return bool(_are_near(_corners(whole.shapes).reshape(1, -1, 3), _voids(whole, openings)).any())


def _are_near(groups: Floats, voids: list[Floats]) -> NDArray[np.bool_]:
    """Whether the bounds of each group of points meet those of a void."""
    lows, highs, is_near = groups.min(1) - _SLACK, groups.max(1) + _SLACK, np.zeros(len(groups), np.bool_)
    for void in voids:
        is_near |= ((lows < void.max((0, 1))) & (highs > void.min((0, 1)))).all(1)
    return is_near


def _check(whole: Tessellated, openings: list[Tessellated], cut: Tessellated) -> None:
    """Raises Fault if `cut` is not the whole less the openings."""
    before, after = _corners(whole.shapes), _corners(cut.shapes)
    if (after < before.min((0, 1)) - _SLACK).any() or (after > before.max((0, 1)) + _SLACK).any():
        raise Fault("its openings are not cut: the result left the bounds of its body")
    # A cut that fails may leave all or nothing, with no error.
    groups = whole.placed(), [it for opening in openings for it in opening.placed()], cut.placed()
    corners = [*map(_corners, groups)]
    samples = [it[:: len(it) // _MOST_SAMPLES + 1] for it in corners]
    # No point within a thin bar or wall is clear of its surface, so points on the surfaces are tried too.
    is_exact = not whole.cuts_as_written() and all(is_closed(it.mesh.arrays().triangles) for it in whole.shapes)
    slack = _MESH_SLACK if is_exact else _SLACK
    slacks = slack, _SLACK, slack
    sets = [
        *(beside(it, 2 * of) for it, of in zip(samples, slacks, strict=True)),
        samples[0].mean(1),
        corners[2].mean(1),
    ]
    points, kinds = np.vstack(sets), np.repeat([0, 0, 0, 1, 2], [*map(len, sets)])
    (in_whole, in_opening, in_cut), is_near = zip(*map(_locate, groups, repeat(points), slacks), strict=True)
    is_wrong = (in_cut != (in_whole & ~in_opening)) & ~np.any(is_near, 0)
    is_lost, is_left = ~(in_opening | is_near[1] | in_cut | is_near[2]), in_opening & ~is_near[1]
    if np.choose(kinds, [is_wrong, is_lost, is_left]).any():
        raise Fault("its openings are not cut: the result had material in the wrong places")


def _corners(shapes: list[Shape]) -> Floats:
    return np.vstack([np.empty((0, 3, 3)), *(vertices[triangles] for vertices, triangles in map(Shape.arrays, shapes))])


def _locate(shapes: list[Shape], points: Floats, slack: float) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Whether each point is inside, and whether it is too near a surface to tell."""
    with Scene() as scene:
        for mesh, matrix in shapes:
            scene.add(mesh, 0, matrix)
        nearest = scene.closest_point(points, max_distance=slack, max_threads=1)
        return scene.contains(points, max_threads=1), found(nearest)
