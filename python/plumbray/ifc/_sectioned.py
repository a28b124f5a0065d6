"""Sectioned solids and surfaces, as flat faces.

IfcOpenShell puts a face across each, skips sections, mirrors some profiles, and prints debug text.
"""

import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._chains import LARGEST_GAP
from ._directrices import SHORTEST, Directrix, upright
from ._lofts import Loft, Outline, unit
from ._mitres import swept
from ._open_profiles import open_outlines
from ._profiles import closed_sections
from ._references import Fault
from ._tags import check_tags
from ._transforms import direction_of


def sectioned(item: entity_instance, units: dict[str, float], deflection: float) -> Loft:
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
        points, outline = closed_sections(profiles, units, deflection)
    check_tags(profiles, points, units)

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

    return swept(directrix.between(stations[0], stations[-1]), stations, place, outline, deflection)


def _offsets(position: entity_instance, frame: Floats, points: Floats, length_unit: float) -> Floats:
    """From the directrix to the points of one section."""
    at, forward = position.Location, direction_of(position.RefDirection) if position.RefDirection else frame[0]
    y = direction_of(position.Axis) if position.Axis else unit(frame[2] - (frame[2] @ forward) * forward)
    x = unit(np.cross(y, forward))
    if np.cross(x, y) @ frame[0] < 1e-6:
        raise Fault("has a section that does not face along its directrix")
    shift = np.array([it or 0.0 for it in (at.OffsetLongitudinal, at.OffsetLateral, at.OffsetVertical)]) * length_unit
    offsets: Floats = shift @ frame[:3] + points[:, :2] @ [x, y]
    return offsets


def _carriers(frames: Floats, is_level: NDArray[np.bool_]) -> Floats:
    headings = np.cross(upright(frames[:, 0])[:, 1], (0, 0, 1))
    return np.where(is_level[:, None, None], upright(headings), frames[:, :3])
