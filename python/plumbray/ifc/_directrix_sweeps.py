"""Sectioned solids and surfaces, and sweeps with a fixed reference, as flat faces.

IfcOpenShell puts a face across each, skips sections, mirrors some profiles, ignores trims, and prints debug text.
"""

import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._directrices import LARGEST_GAP, SHORTEST, Directrix, upright
from ._lofts import Outline, closed_sections, unit
from ._mitres import swept
from ._open_profiles import open_outlines
from ._profiles import matrix_of
from ._references import Fault


def sectioned(item: entity_instance, units: dict[str, float], deflection: float) -> tuple[Floats, Outline]:
    directrix, positions = Directrix(item.Directrix, units), item.CrossSectionPositions
    stations = np.array([directrix.distance(it.Location.DistanceAlong) for it in positions])
    if stations.min() < directrix.start - LARGEST_GAP or stations.max() > directrix.end + LARGEST_GAP:
        raise Fault("has a section beyond the end of its directrix")
    if len(item.CrossSections) != len(stations) or np.ptp(stations) < SHORTEST:
        raise ValueError("its sections do not match their positions")
    order = np.argsort(stations, kind="stable")
    profiles, positions = ([of[it] for it in order] for of in (item.CrossSections, positions))
    # Two sections at one station make a step.
    gaps = 2 * SHORTEST * np.arange(len(order))
    stations = np.maximum.accumulate(stations[order] - gaps) + gaps
    if item.is_a("IfcSectionedSurface"):
        points = open_outlines(profiles, units, deflection)
        outline = Outline.open(points.shape[1])
    else:
        points, outline = closed_sections(profiles, units["LENGTHUNIT"], deflection)

    # A section with an Axis keeps its tilt from the vertical. One without follows the gradient and the cant.
    is_level = np.array([it.Axis is not None for it in positions])
    frames = np.array([*map(directrix.frame, stations)])
    offsets = [_offsets(*it, units["LENGTHUNIT"]) for it in zip(positions, frames, points, strict=True)]
    local = np.array(offsets) @ _carriers(frames, is_level).swapaxes(1, 2)

    def place(distances: Floats, frames: Floats) -> Floats:
        at = np.clip(np.searchsorted(stations, distances) - 1, 0, len(stations) - 2)
        shares = ((distances - stations[at]) / np.diff(stations)[at])[:, None, None]
        before, after = (local[it] @ _carriers(frames, is_level[it]) for it in (at, at + 1))
        sections: Floats = frames[:, 3:] + before + shares * (after - before)
        return sections

    return swept(directrix, stations, place, outline, deflection), outline


def with_fixed_reference(solid: entity_instance, units: dict[str, float], deflection: float) -> tuple[Floats, Outline]:
    (directrix, stations), reference = _trimmed(solid, units), _direction(solid.FixedReference)
    [points], outline = closed_sections([solid.SweptArea], units["LENGTHUNIT"], deflection)
    first_cant = _cants(directrix.frame(directrix.start))

    def place(_: Floats, frames: Floats) -> Floats:
        y = np.cross(frames[:, 0], reference)
        if np.linalg.norm(y, axis=1).min() < 1e-6:
            raise Fault("has a reference that lies along its directrix")
        x = np.cross(y := unit(y), frames[:, 0])
        if solid.is_a("IfcDirectrixDerivedReferenceSweptAreaSolid"):
            turns = (_cants(frames) - first_cant)[:, None]
            x, y = x * np.cos(turns) + y * np.sin(turns), y * np.cos(turns) - x * np.sin(turns)
        sections: Floats = frames[:, 3:] + points[:, :2] @ np.stack([x, y], 1)
        return sections

    sections, position = swept(directrix, stations, place, outline, deflection), matrix_of(solid.Position)
    return sections @ position[:3, :3].T + position[:3, 3], outline


def _trimmed(solid: entity_instance, units: dict[str, float]) -> tuple[Directrix, Floats]:
    """The directrix, and the distances where the sweep starts and ends."""
    curve, trims, create = solid.Directrix, [solid.StartParam, solid.EndParam], solid.file.create_entity
    trims = [create("IfcParameterValue", it) if isinstance(it, int | float) else it for it in trims]
    # A line has no start to measure from, and the trims of a conic may lie either side of its start.
    if (curve.is_a("IfcLine") or curve.is_a("IfcConic")) and all(it and it.is_a("IfcParameterValue") for it in trims):
        start, end = ([create("IfcParameterValue", it[0])] for it in trims)
        curve, trims = create("IfcTrimmedCurve", curve, start, end, True, "PARAMETER"), [None, None]
    directrix = Directrix(curve, units)
    ends = zip(trims, (directrix.start, directrix.end), strict=True)
    return directrix, np.sort([default if it is None else directrix.distance(it) for it, default in ends])


def _offsets(position: entity_instance, frame: Floats, points: Floats, length_unit: float) -> Floats:
    """From the directrix to the points of one section."""
    at, forward = position.Location, _direction(position.RefDirection) if position.RefDirection else frame[0]
    y = _direction(position.Axis) if position.Axis else unit(frame[2] - (frame[2] @ forward) * forward)
    x = unit(np.cross(y, forward))
    if np.cross(x, y) @ frame[0] < 1e-6:
        raise Fault("has a section that does not face along its directrix")
    shift = np.array([it or 0.0 for it in (at.OffsetLongitudinal, at.OffsetLateral, at.OffsetVertical)]) * length_unit
    offsets: Floats = shift @ frame[:3] + points[:, :2] @ [x, y]
    return offsets


def _carriers(frames: Floats, is_level: NDArray[np.bool_]) -> Floats:
    headings = np.cross(upright(frames[:, 0])[:, 1], (0, 0, 1))
    return np.where(is_level[:, None, None], upright(headings), frames[:, :3])


def _cants(frames: Floats) -> Floats:
    """The angle of each about its tangent."""
    _, left, up = np.moveaxis(upright(frames[..., 0, :]), -2, 0)
    angles: Floats = np.arctan2((frames[..., 1, :] * up).sum(-1), (frames[..., 1, :] * left).sum(-1))
    return angles


def _direction(direction: entity_instance) -> Floats:
    return unit(np.array((*direction.DirectionRatios, 0.0)[:3]))
