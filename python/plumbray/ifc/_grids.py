"""IfcOpenShell places nothing on a grid. Where straight axes meet, a local placement takes the grid placement's #id."""

from contextlib import suppress
from typing import NamedTuple

import ifcopenshell
import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._excerpt import replace
from ._parsing import MALFORMED
from ._references import Fault, SoundEntities
from ._relations import is_plain


class OnGrid(NamedTuple):
    """In the grid's coordinates and the file's unit."""

    grid_placement: int | None
    origin: Floats
    x_axis: Floats


def grid_placements(file: ifcopenshell.file, sound: SoundEntities) -> dict[int, OnGrid]:
    """Those that can be worked out, by #id. The placements of their grids are added to `sound`."""
    found = {}
    for placement in file.by_type("IfcGridPlacement"):
        if placement.id() in sound.lines:
            # IfcOpenShell reports the others.
            with suppress(Fault, *MALFORMED), np.errstate(all="raise", under="ignore"):
                found[placement.id()] = _on_grid(placement, sound)
    return found


def make_local(copy: ifcopenshell.file, placements: dict[int, OnGrid]) -> None:
    create = copy.create_entity
    for number, (grid, origin, x_axis) in placements.items():
        up, x = (create("IfcDirection", it) for it in ([0.0, 0.0, 1.0], [*x_axis.tolist(), 0.0]))
        axes = create("IfcAxis2Placement3D", create("IfcCartesianPoint", origin.tolist()), up, x)
        replace(copy, copy.by_id(number), create("IfcLocalPlacement", grid and copy.by_id(grid), axes))


def _on_grid(placement: entity_instance, sound: SoundEntities) -> OnGrid:
    axes = placement.PlacementLocation.IntersectingAxes
    [grid] = {it for axis in axes for it in (*axis.PartOfU, *axis.PartOfV, *axis.PartOfW)}
    for base in sound.targets(grid, "ObjectPlacement"):
        sound.add(base)
    if not is_plain(grid.ObjectPlacement):
        raise ValueError("a grid on a grid may be placed by itself")
    origin, towards = _intersection(placement.PlacementLocation), placement.PlacementRefDirection
    if towards is None:
        _, x_axis = _line(axes[0])
    elif towards.is_a("IfcDirection"):
        x_axis = np.array(towards.DirectionRatios[:2], float)
    else:
        x_axis = (_intersection(towards) - origin)[:2]
    return OnGrid(grid.ObjectPlacement and grid.ObjectPlacement.id(), origin, x_axis / np.linalg.norm(x_axis))


def _intersection(crossing: entity_instance) -> Floats:
    """An offset is to the left of its axis, and the third is upwards."""
    *offsets, height = [*(crossing.OffsetDistances or ()), 0.0, 0.0, 0.0][:3]
    points, directions = np.array([_line(it) for it in crossing.IntersectingAxes]).swapaxes(0, 1)
    lefts = directions[:, ::-1] * (-1, 1)
    if abs(np.linalg.det(lefts)) < 1e-9:
        raise ValueError("the axes are parallel")
    return np.append(np.linalg.solve(lefts, (lefts * points).sum(1) + offsets), float(height))


def _line(axis: entity_instance) -> tuple[Floats, Floats]:
    """A point on it, and its unit direction."""
    curve, is_forward = axis.AxisCurve, bool(axis.SameSense)
    if curve.is_a("IfcTrimmedCurve"):
        curve, is_forward = curve.BasisCurve, is_forward == curve.SenseAgreement
    if curve.is_a("IfcLine"):
        rows = [curve.Pnt.Coordinates, np.add(curve.Pnt.Coordinates, curve.Dir.Orientation.DirectionRatios)]
    elif curve.is_a("IfcPolyline"):
        rows = [it.Coordinates for it in curve.Points]
    elif curve.is_a("IfcIndexedPolyCurve"):
        rows = curve.Points.CoordList
        if curve.Segments:
            by_index = dict(enumerate(rows, 1))
            rows = [by_index[it] for segment in curve.Segments for it in segment.wrappedValue]
    else:
        raise ValueError("the axis is not straight")
    points = np.array(rows, float)[:, :2]
    direction = (points[-1] - points[0]) / (length := np.linalg.norm(points[-1] - points[0]))
    if abs((points - points[0]) @ (-direction[1], direction[0])).max() > 1e-6 * length:
        raise ValueError("the axis is not straight")
    return points[0], direction if is_forward else -direction
