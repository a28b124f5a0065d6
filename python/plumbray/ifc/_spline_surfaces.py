"""B-spline surfaces. IfcOpenShell ignores their weights, and its triangles stray from them."""

import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from .._mesh import Mesh
from .._scene import Scene
from ._chains import ROUNDING
from ._lofts import Outline, check_size, sides_of, subdivided, twists_of
from ._splines import Basis
from ._surfaces import Extent, Surface, steps_along

_SAMPLES = 32
"""The fewest along each parameter, from which its bends are measured."""
_NEWTON_STEPS = 8


def spline_surface(entity: entity_instance, length_unit: float, deflection: float) -> Surface:
    points = np.array([[it.Coordinates for it in row] for row in entity.ControlPointsList]) * length_unit
    weights = np.array(getattr(entity, "WeightsData", np.ones(points.shape[:2])))[..., None]
    controls = np.dstack([points * weights, weights])
    u = Basis.of(entity.UKnots, entity.UMultiplicities, entity.UDegree, points.shape[0])
    v = Basis.of(entity.VKnots, entity.VMultiplicities, entity.VDegree, points.shape[1])

    def evaluated(us: Floats, vs: Floats) -> Floats:
        (rows, across), (columns, along) = u.at(us), v.at(vs)
        sums = np.zeros((len(us), 4))
        for row, share in zip(rows.T, across.T, strict=True):
            sums += share[:, None] * np.einsum("nj,njk->nk", along, controls[row[:, None], columns])
        return np.asarray(sums[:, :3] / sums[:, 3:])

    def grid(us: Floats, vs: Floats) -> Floats:
        check_size(len(us) * len(vs))
        return evaluated(np.repeat(us, len(vs)), np.tile(vs, len(us))).reshape(len(us), len(vs), 3)

    (us, u_creases), (vs, v_creases) = _samples(u), _samples(v)
    table = grid(us, vs)
    # The diagonal of a twisted cell sags, even where its sides are straight.
    twists = np.sqrt(twists_of(table, Outline.open(len(vs))) / deflection)
    xs, across = _measured(table, u_creases, twists.max(1), deflection)
    ys, along = _measured(table.swapaxes(0, 1), v_creases, twists.max(0), deflection)

    def points_at(places: Floats) -> Floats:
        return evaluated(np.interp(places[:, 0], xs, us), np.interp(places[:, 1], ys, vs))

    # The search for a place starts from the nearest of a grid of triangles, with no side over a step.
    rows, columns = (subdivided(it, np.ceil(np.diff(it))) for it in (xs, ys))
    check_size(len(rows) * len(columns))
    vertices = points_at(nodes := np.c_[np.repeat(rows, len(columns)), np.tile(columns, len(rows))])
    triangles = sides_of(vertices, np.arange(len(nodes)).reshape(len(rows), -1), Outline.open(len(columns)))
    (scene := Scene()).add(Mesh(vertices, triangles), 0)

    def places_of(points: Floats) -> Floats:
        hits = scene.closest_point(points)
        shares = np.c_[1 - hits["u"] - hits["v"], hits["u"], hits["v"]]
        return _improved(surface, (nodes[triangles[hits["triangle"]]] * shares[..., None]).sum(1), points)

    return (surface := Surface(points_at, places_of, (across, along)))


def _samples(basis: Basis) -> tuple[Floats, NDArray[np.bool_]]:
    """Parameters, and whether the surface may have a crease at each."""
    values = np.unique(basis.knots[basis.degree : -basis.degree])
    parts = max(basis.degree + 1, -(-_SAMPLES // (len(values) - 1)))
    samples = np.append(np.linspace(values[:-1], values[1:], parts, endpoint=False, axis=1), values[-1])
    repeats = (basis.knots == values[:, None]).sum(1)
    return samples, np.isin(samples, values[repeats >= basis.degree])


def _measured(
    table: Floats, are_creases: NDArray[np.bool_], twists: Floats, deflection: float
) -> tuple[Floats, Extent]:
    """The coordinate of each row, and its extent."""
    places = np.append(0, np.maximum(steps_along(table, are_creases, deflection), twists).clip(1e-9).cumsum())
    poles = tuple(places[at] for at in (0, -1) if np.ptp(table[at], axis=0).max() < ROUNDING)
    is_closed = abs(table[0] - table[-1]).max() < min(ROUNDING, abs(table - table[0]).max() / 2)
    return places, Extent(places[-1], bool(is_closed), tuple(places[:-1][are_creases[:-1]]), poles)


def _improved(surface: Surface, places: Floats, points: Floats) -> Floats:
    """Gauss-Newton steps towards the nearest points. One that gains nothing is halved."""
    offsets, damping = points - surface.at(places), np.ones((len(places), 1))
    for _ in range(_NEWTON_STEPS):
        steps = (offsets[:, None] @ np.linalg.pinv(surface.slopes(places)))[:, 0]
        if abs(steps * damping).max() < 1e-7:
            break
        moved = surface.within(places + damping * steps.clip(-1, 1))
        new = points - surface.at(moved)
        gains = (new**2).sum(1, keepdims=True) < (offsets**2).sum(1, keepdims=True)
        places, offsets = np.where(gains, moved, places), np.where(gains, new, offsets)
        damping = np.where(gains, 1, damping / 2)
    return places
