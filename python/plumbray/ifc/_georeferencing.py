"""Brings files that have different map conversions into one frame."""

import math
from typing import NamedTuple

import ifcopenshell
import numpy as np
from ifcopenshell.util import geolocation

from .._arrays import Floats
from .._errors import FormatError
from ._map_conversion import FOOT, SURVEY_FOOT, MapConversion, are_one_map, map_conversion, place_in_degrees
from ._parsing import MALFORMED
from ._units import units_of

_LARGEST_MAP = 1e8
"""In metres, with room for a zone's number in front of the eastings."""
_ONE_SITE = 1_000.0
_ROUNDING = np.array([1e-5, 1e-5, 1e-5, 1e-3])
"""How far two exports of one conversion may differ: in each axis, and in metres at the origin."""


class _Place(NamedTuple):
    conversion: MapConversion
    own_unit: float
    origin: Floats
    """From the file's coordinates to those that its conversion starts from."""
    map_unit: float
    is_guess: bool

    def on_the_map(self, map_unit: float) -> Floats:
        """In metres on both sides."""
        helmert = self.conversion.helmert
        # Scale should hold the ratio of the units as well as the grid's factor, but exporters often leave that out.
        factors = () if helmert.scale == 1 else (helmert.scale * map_unit / self.own_unit, helmert.scale)
        grid_factor = next((it for it in factors if math.isclose(it, 1, rel_tol=0.01)), 1.0)
        matrix = geolocation.local2global(np.eye(4), *helmert)
        matrix[:3, :3] *= grid_factor * np.array([helmert.factor_x, helmert.factor_y, helmert.factor_z])
        matrix[:3, 3] *= map_unit
        return matrix @ self.origin


def alignments(files: list[ifcopenshell.file], names: list[str]) -> list[Floats]:
    """From each file to the first that has a map conversion. A file that has none is taken to be there already."""
    places, in_degrees = [], {}
    for file, name in zip(files, names, strict=True):
        try:
            with np.errstate(all="raise", under="ignore"):
                places.append(_place(file))
            if places[-1] is None and (offset := place_in_degrees(file)):
                in_degrees[offset] = name
        except MALFORMED as error:
            raise FormatError(f"{name} cannot be aligned: its units, origin or map conversion are malformed") from error
    if len(in_degrees) > 1:
        raise FormatError(f"{' and '.join(in_degrees.values())} cannot be aligned: their places differ, in degrees")
    if not (placed := [it for it in places if it]):
        return [np.eye(4) for _ in files]
    anchor = min(placed, key=lambda it: (it.is_guess, it.own_unit != 1))
    maps = [it.on_the_map(_unit_beside(it, anchor)) if it else None for it in places]
    first = next(it for it in maps if it is not None)
    moves = [np.eye(4) if it is None or np.array_equal(it, first) else _between(it, first) for it in maps]
    systems = {it.conversion.code: name for it, name in zip(places, names, strict=True) if it and it.conversion.code}
    if len(systems) > 1 and not np.allclose(moves, np.eye(4), atol=_ROUNDING) and not are_one_map({*systems}):
        named = " and ".join(f"{name} (EPSG:{code})" for code, name in systems.items())
        raise FormatError(f"{named} cannot be aligned: their maps differ")
    return moves


def _between(source: Floats, target: Floats) -> Floats:
    # The origins are subtracted first, so that map coordinates cost no precision.
    matrix = source.copy()
    matrix[:3, 3] -= target[:3, 3]
    matrix[:3] = np.linalg.inv(target[:3, :3]) @ matrix[:3]
    return matrix


def _place(file: ifcopenshell.file) -> _Place | None:
    if (conversion := map_conversion(file)) is None:
        return None
    own_unit = units_of(file)["LENGTHUNIT"]
    if (origin := geolocation.get_wcs(file)) is None:
        origin = np.eye(4)
    origin[:3, 3] *= own_unit
    place = _Place(conversion, own_unit, np.linalg.inv(origin).astype(np.float64), *_map_unit(conversion, own_unit))
    if not np.isfinite(np.linalg.inv(place.on_the_map(place.map_unit))).all():
        raise ValueError("a number is not finite")
    return place


def _map_unit(conversion: MapConversion, own_unit: float) -> tuple[float, bool]:
    """The unit of the eastings, northings and height, and whether it is a guess."""
    scale, unit = conversion.helmert.scale, conversion.unit
    if unit is None and not math.isclose(scale, 1, rel_tol=0.01):
        nearest = min(1.0, FOOT, SURVEY_FOOT, 0.01, 0.001, key=lambda it: abs(it * scale / own_unit - 1))
        unit = nearest if math.isclose(nearest * scale, own_unit, rel_tol=0.01) else None
    # The standard's default is the project's unit, but no real map is in less than feet.
    likely = unit or (1.0 if conversion.is_surveyed and own_unit < 0.3 else own_unit)
    # Some exporters name the map's unit and write the project's.
    if likely * max(map(abs, conversion.helmert[:2])) > _LARGEST_MAP:
        return min(own_unit, likely), True
    return likely, unit is None


def _unit_beside(place: _Place, anchor: _Place) -> float:
    """Files that are loaded together lie together, which settles a unit that one of them leaves open."""
    if not place.is_guess:
        return place.map_unit
    site = anchor.on_the_map(anchor.map_unit)[:2, 3]
    units = place.map_unit, anchor.map_unit, place.own_unit, 1.0
    distances = {it: math.dist(place.on_the_map(it)[:2, 3], site) for it in units}
    nearest = min(distances, key=distances.__getitem__)
    unit = nearest if distances[place.map_unit] > max(_ONE_SITE, 10 * distances[nearest]) else place.map_unit
    # The two kinds of foot differ by metres at map coordinates.
    return anchor.map_unit if math.isclose(unit, anchor.map_unit, rel_tol=1e-5) else unit
