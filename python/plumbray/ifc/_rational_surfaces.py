"""IfcOpenShell ignores the weights of a B-spline surface."""

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._edge_curves import FINE
from ._excerpt import replace
from ._references import Fault

_RAISE = 3
"""How many degrees higher the new surface is."""


def remove_weights(surface: entity_instance, length_unit: float) -> None:
    """Replaces it with a surface that has none, and that passes through it at its Greville abscissae."""
    points = np.array([[it.Coordinates for it in row] for row in surface.ControlPointsList]).transpose(2, 0, 1)
    weights, create = np.array(surface.WeightsData), surface.file.create_entity
    old = [(np.repeat(surface.UKnots, surface.UMultiplicities), surface.UDegree)]
    old += [(np.repeat(surface.VKnots, surface.VMultiplicities), surface.VDegree)]

    def bases(splines: list[tuple[Floats, int]], places: list[Floats]) -> list[Floats]:
        return [_basis(*it, at) for it, at in zip(splines, places, strict=True)]

    def exact(places: list[Floats]) -> Floats:
        u, v = bases(old, places)
        return np.asarray(u @ (points * weights) @ v.T / (u @ weights @ v.T))

    def fits(splines: list[tuple[Floats, int]], controls: Floats, places: list[Floats]) -> bool:
        u, v = bases(splines, between := [(it[1:] + it[:-1]) / 2 for it in places])
        return bool(abs(u @ controls @ v.T - exact(between)).max() * length_unit < FINE / 10)

    for parts in 2, 4, 8, 16:
        new = [(_finer(*it, parts), it[1] + _RAISE) for it in old]
        places = [np.convolve(knots[1:-1], np.ones(degree) / degree, "valid") for knots, degree in new]
        if fits(old, points, places):
            return
        u, v = map(np.linalg.inv, bases(new, places))
        if fits(new, controls := u @ exact(places) @ v.T, places):
            break
    else:
        raise Fault("has weights that are too uneven")
    rows = [[create("IfcCartesianPoint", it) for it in row] for row in controls.transpose(1, 2, 0).tolist()]
    knots, counts = zip(*([it.tolist() for it in np.unique(of, return_counts=True)] for of, _ in new), strict=True)
    head = new[0][1], new[1][1], rows, "UNSPECIFIED", surface.UClosed, surface.VClosed, False
    replace(surface.file, surface, create("IfcBSplineSurfaceWithKnots", *head, *counts, *knots, "UNSPECIFIED"))


def _finer(knots: Floats, degree: int, parts: int) -> Floats:
    """For the higher degree, with each span in parts. The spline is as smooth at its old knots as it was."""
    values, counts = np.unique(knots[degree:-degree], return_counts=True)
    counts[[0, -1]] = degree + 1
    added = np.linspace(values[:-1], values[1:], parts + 1)[1:-1]
    return np.sort(np.append(np.repeat(values, counts + _RAISE), added))


def _basis(knots: Floats, degree: int, places: Floats) -> Floats:
    """A row for each place, by the Cox-de Boor recursion."""
    low, high = knots[degree], knots[-degree - 1]
    t = np.clip(places, low, np.nextafter(high, low))[:, None]
    rows = ((knots[:-1] <= t) & (t < knots[1:])).astype(np.float64)
    for step in range(1, degree + 1):
        widths = knots[step:] - knots[:-step]
        shares = (t - knots[:-step]) / np.where(widths, widths, 1)
        rows = (shares * rows)[:, :-1] + ((1 - shares) * rows)[:, 1:]
    return rows
