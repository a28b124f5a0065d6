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
from ._booleans import arrays_of, union
from ._faceting import faceted
from ._facing import is_closed, is_manifold
from ._joining import Shape, joined
from ._mesh_cuts import difference, solid_from
from ._references import Fault
from ._shells import beside, shells_of
from ._stand_ins import StandIns

_SLACK = 0.003
"""In metres. Two tessellations of one curved surface differ by less."""
_MESH_SLACK = 5e-4
"""The same for a closed body that is cut as its own triangles, which only welding moves."""
_MOST_SAMPLES = 2_000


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

    def has_solid(self) -> bool:
        return any(it.mesh.info()["solid_count"] for it in self.shapes)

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
    """Cuts with IfcOpenShell's Open CASCADE kernel."""

    def __init__(self, stand_ins: StandIns, wholes: dict[int, list[Tessellated]], faults: Faults, unit: float) -> None:
        self._stand_ins, self._wholes, self._faults, self._unit = stand_ins, wholes, faults, unit
        self._spared: dict[tuple[int, Body], Floats] = {}
        """For each body that has a stand-in, the triangles of its sheets that no opening is near."""

    def add(self, host: Form) -> None:
        """Adds a stand-in for each of its bodies, if an opening has a solid to cut with."""
        faults, stand_ins, openings = self._faults[host.number], [], _openings(host, self._wholes)
        for opening in host.openings:
            faults += self._faults[opening.number]
            with noting(faults):
                if items := tuple(it for of in self._wholes[opening.number] for it in self._items(of, [])[0]):
                    stand_ins.append(self._stand_ins.add_opening(opening, items))
                elif opening.bodies:
                    raise Fault(f"the body of its opening #{opening.number} is no solid")
        for whole in self._wholes[host.number] if stand_ins else ():
            with noting(faults):
                voids = _voids(whole, openings)
                if whole.has_loft and not _near(whole, voids):
                    continue
                items, spared = self._items(whole, voids)
                if items:
                    self._stand_ins.add_cut(host, whole.body, items, stand_ins)
                    self._spared[host.number, whole.body] = spared

    def shapes(self, form: Form, cuts: list[Tessellated]) -> list[Shape]:
        """The product's instances. A body whose cut is wrong stays whole."""
        faults, wholes, shapes = self._faults[form.number], self._wholes[form.number], []
        for whole in wholes:
            kept = whole.placed()
            if (spared := self._spared.get((form.number, whole.body))) is not None:
                cut = [shape for it in cuts if it.body == whole.body for shape in it.shapes]
                with noting(faults):
                    kept = _checked(whole, _openings(form, self._wholes), cut, spared)
            shapes += kept
        if wholes and not shapes:
            faults.append("its openings cut it away whole")
        return shapes

    def _items(self, whole: Tessellated, voids: list[Shape]) -> tuple[tuple[int, ...], Floats]:
        """What IfcOpenShell is given; and the triangles of sheets that lie clear of the voids, which it is not."""
        items: list[int] = []
        spared = [np.empty((0, 3, 3))]
        # The file's own items keep their curves.
        if whole.cuts_as_written():
            return whole.items, spared[0]
        for shape in whole.shapes:
            shells, sheets = shells_of(joined([shape]))
            is_near = _are_near(sheets, voids)
            items += (it.id() for it in faceted(self._stand_ins.copy, shells, sheets[is_near], self._unit))
            spared.append(sheets[~is_near])
        return tuple(items), np.vstack(spared)


def cut_as_meshes(host: Form, wholes: dict[int, list[Tessellated]]) -> list[Shape]:
    """The product's instances, cut by Manifold. Raises Fault unless each opening is cut."""
    if not all(any(it.has_solid() for it in wholes[opening.number]) for opening in host.openings):
        raise Fault("an opening is no solid")
    shapes, openings = [], _openings(host, wholes)
    for whole in wholes[host.number]:
        if not (voids := _near(whole, _voids(whole, openings))):
            shapes += whole.placed()
            continue
        shells, sheets = zip(*(shells_of(joined([it])) for it in whole.shapes), strict=True)
        if _are_near(spared := np.vstack(sheets), voids).any():
            raise Fault("Manifold cuts no sheets")
        cut = difference(union([*map(solid_from, shells)]), [solid_from(shells_of(joined([it]))[0]) for it in voids])
        shapes += _checked(whole, openings, [] if cut.is_empty() else [Shape(Mesh(*arrays_of(cut)), np.eye(4))], spared)
    return shapes


def _openings(host: Form, wholes: dict[int, list[Tessellated]]) -> list[Tessellated]:
    return [it for opening in host.openings for it in wholes[opening.number]]


def _voids(whole: Tessellated, openings: list[Tessellated]) -> list[Shape]:
    """Each piece of the openings, in the coordinates of the whole."""
    inverse = np.linalg.inv(whole.placement)
    return [Shape(mesh, inverse @ matrix) for it in openings for mesh, matrix in it.placed()]


def _near(whole: Tessellated, voids: list[Shape]) -> list[Shape]:
    """A bar in a wall has all the openings of the wall, and seldom meets one."""
    corners = _corners(whole.shapes)
    bounds = np.array([[corners.min((0, 1)), corners.max((0, 1))]])
    return [it for it in voids if _are_near(bounds, [it])[0]]


def _are_near(groups: Floats, voids: list[Shape]) -> NDArray[np.bool_]:
    """Whether the bounds of each group of points meet those of a void."""
    lows, highs, is_near = groups.min(1) - _SLACK, groups.max(1) + _SLACK, np.zeros(len(groups), np.bool_)
    for vertices, _ in map(Shape.arrays, voids):
        is_near |= ((lows < vertices.max(0)) & (highs > vertices.min(0))).all(1)
    return is_near


def _checked(whole: Tessellated, openings: list[Tessellated], cut: list[Shape], sheets: Floats) -> list[Shape]:
    """The placed instances of a cut body, with the sheets that were kept from the cut."""
    if len(sheets):
        cut = [Shape(joined([*cut, Shape(Mesh(sheets), np.eye(4))]), np.eye(4))]
    _check(whole, openings, result := whole._replace(shapes=cut))
    return result.placed()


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
