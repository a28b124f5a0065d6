"""The outlines of profiles, as polygons in metres."""

import math
from collections.abc import Sequence
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import ifcopenshell.geom
import numpy as np
from ifcopenshell import entity_instance
from numpy.typing import NDArray

from .._arrays import Floats
from ._chains import ROUNDING
from ._crossings import Region, apart, crosses_itself, is_simple, uncrossed
from ._lofts import Outline, refined
from ._log import Log
from ._loops import path_of
from ._references import Fault
from ._transforms import matrix_of, underived

_FINER = 4
"""A curve is sampled so many times as densely as it is needed, so that the samples can be spaced anew."""


def closed_sections(
    profiles: list[entity_instance], units: dict[str, float], deflection: float
) -> tuple[Floats, Outline]:
    """The points of each profile, which match, and how they are joined."""
    distinct = {it.id(): it for it in profiles}
    regions = dict(zip(distinct, outlines([*distinct.values()], units, deflection), strict=True))
    points = [np.vstack([loop for region in regions[it.id()] for loop in region]) for it in profiles]
    caps = [[*map(len, it)] for it in regions[profiles[0].id()]]
    pairs = (it for a, b in pairwise(profiles) if a != b for it in zip(regions[a.id()], regions[b.id()], strict=True))
    return np.array(points), Outline.closed(caps, any(_holes_stray(*it) for it in pairs))


def _holes_stray(first: Region, last: Region) -> bool:
    """Whether one meets another loop, on the way from one region to the other."""
    between = ([a + it * (b - a) for a, b in zip(first, last, strict=True)] for it in np.linspace(0, 1, 9))
    return len(first) > 1 and not all(map(is_simple, between))


def outlines(profiles: list[entity_instance], units: dict[str, float], deflection: float) -> list[list[Region]]:
    """The regions of each. Their loops match point for point, or it raises ValueError."""
    parents, matrices = zip(*map(underived, profiles), strict=True)
    if len({it.id() for it in parents}) > 1:
        matched = apart(partial(_matched_regions, profiles, units), deflection)
        # The corners of the uncrossed loops would not match.
        if any(crosses_itself(it) for of in matched for it in of):
            raise Fault("has a profile whose loops cross themselves")
        return [matched[at :: len(profiles)] for at in range(len(profiles))]
    written = apart(partial(_matched_regions, parents[:1], units), deflection / max(map(_stretch, matrices)))
    regions = [it for of in written for it in uncrossed(of)]
    return [[[_placed(it, matrix) for it in of] for of in regions] for matrix in matrices]


def _matched_regions(profiles: Sequence[entity_instance], units: dict[str, float], deflection: float) -> list[Region]:
    """The first region of each, then the second of each, and so on."""
    matched: list[Region] = []
    for regions in zip(*(_regions(it, np.eye(4), units, deflection / _FINER**2) for it in profiles), strict=True):
        matched += map(list, zip(*(_matched(it, deflection) for it in zip(*regions, strict=True)), strict=True))
    return matched


def _stretch(matrix: Floats) -> float:
    return float(np.linalg.norm(matrix[:2, :2], 2))


def _placed(points: Floats, matrix: Floats) -> Floats:
    placed: Floats = points[:, :2] @ matrix[:3, :2].T + matrix[:3, 3]
    return placed * (1, 1, 0)


class _Edge(NamedTuple):
    points: Floats
    matrix: Floats

    def at(self, shares: Floats) -> Floats:
        """Those of an arc lie on it: faces that are all but flat defeat IfcOpenShell's booleans."""
        points = self.points[:, 0] + 1j * self.points[:, 1]
        turns = 2 * np.angle((points[-1] - points[1:-1]) / (points[1:-1] - points[0]))
        if len(turns) and np.ptp(turns) < 1e-6 < abs(turn := turns.mean()) < math.tau - 1e-3:
            points = points[0] + (points[-1] - points[0]) * np.expm1(1j * turn * shares) / np.expm1(1j * turn)
        else:
            along = np.append(0, abs(np.diff(points)).cumsum())
            points = np.interp(shares * along[-1], along, points)
        return _placed(np.stack([points.real, points.imag], 1), self.matrix)


def _matched(loops: tuple[list[_Edge], ...], deflection: float) -> list[Floats]:
    if len({*map(len, loops)}) > 1:
        loops = tuple([it for it in loop if np.ptp(it.points, axis=0).max() > ROUNDING] for loop in loops)
    return [*np.vstack([_sampled(it, deflection) for it in zip(*loops, strict=True)]).swapaxes(0, 1)]


def _sampled(edges: tuple[_Edge, ...], deflection: float) -> Floats:
    """The points of all at each of the same shares of their lengths, without their ends."""

    def points_at(shares: Floats) -> Floats:
        return np.stack([it.at(shares) for it in edges], 1)

    if (most := max(len(it.points) for it in edges)) == 2:
        return np.stack([_placed(it.points[:1], it.matrix) for it in edges], 1)
    # Even steps are too long where an ellipse or a spline bends most.
    shares = np.linspace(0, 1, math.ceil((most - 1) / _FINER) + 1)
    return refined(points_at, shares, Outline.open(1), deflection)[1][:-1]


def _regions(
    profile: entity_instance, placement: Floats, units: dict[str, float], deflection: float
) -> list[list[list[_Edge]]]:
    """The edges of each loop of each region."""
    profile, matrix = underived(profile)
    matrix = placement @ matrix
    if profile.is_a("IfcCompositeProfileDef"):
        return [region for it in profile.Profiles for region in _regions(it, matrix, units, deflection)]
    if profile.is_a("IfcArbitraryClosedProfileDef"):
        curves = enumerate((profile.OuterCurve, *getattr(profile, "InnerCurves", ())))
        deflection /= _stretch(matrix)
        return [[[_Edge(it, matrix) for it in _loop(of, at > 0, units, deflection)] for at, of in curves]]
    # The points of two ellipses match only as those of circles.
    if profile.is_a("IfcEllipseProfileDef"):
        matrix = matrix @ matrix_of(profile.Position) @ np.diag([1, profile.SemiAxis2 / profile.SemiAxis1, 1, 1])
        profile = profile.file.create_entity("IfcCircleProfileDef", "AREA", None, None, profile.SemiAxis1)
    vertices, triangles = _tessellated(profile, deflection / _stretch(matrix), _FINER)
    # So coarse a tessellation has only corners. They come in the same order for any size of one kind of profile.
    coarse, used = _tessellated(profile, 1e6, 1)
    coarse = coarse[np.unique(used)]
    corners = [int(np.linalg.norm(vertices - it, axis=1).argmin()) for it in coarse]
    vertices[corners] = coarse
    sides = {it for triangle in triangles.tolist() for it in pairwise([*triangle, triangle[0]])}
    following = {a: b for a, b in sides if (b, a) not in sides}
    region: list[list[_Edge]] = []
    for start in (it for it in corners if it in following):
        loop = [start, following.pop(start)]
        while loop[-1] != start:
            loop.append(following.pop(loop[-1]))
        edges = [_Edge(vertices[loop[a : b + 1]], matrix) for a, b in pairwise(np.flatnonzero(np.isin(loop, corners)))]
        region.insert(0 if _area(vertices[None, loop]) > 0 else len(region), edges)
    return [region]


def _loop(curve: entity_instance, is_hole: bool, units: dict[str, float], deflection: float) -> list[Floats]:
    """Anticlockwise, or clockwise for a hole. It keeps a repeated point, which may part in another profile."""
    runs = path_of(curve, units).runs(deflection, _FINER)
    if not (area := _area((points := np.vstack(runs))[None] - runs[0][0])) and not crosses_itself(points):
        raise ValueError("it has no area")
    return runs if (area < 0) == is_hole else [it[::-1] for it in runs[::-1]]


def _tessellated(profile: entity_instance, deflection: float, finer: int) -> tuple[Floats, NDArray[np.int64]]:
    """The foot of a prism, anticlockwise. IfcOpenShell gives some bare profiles no face."""
    settings, create = ifcopenshell.geom.settings(), profile.file.create_entity
    settings.set("no-normals", True)
    settings.set("mesher-linear-deflection", deflection)
    settings.set("mesher-angular-deflection", settings.get("mesher-angular-deflection") / finer)
    position = create("IfcAxis2Placement3D", create("IfcCartesianPoint", (0.0, 0.0, 0.0)))
    prism = create("IfcExtrudedAreaSolid", profile, position, create("IfcDirection", (0.0, 0.0, 1.0)), 10.0)
    shape: Any = ifcopenshell.geom.create_shape(settings, prism, logger=(log := Log()).logger)
    # IfcOpenShell closes an open curve, even that of a centre line which it failed to widen.
    if profile.is_a() == "IfcArbitraryOpenProfileDef" or any(log.errors()):
        raise Fault(f"has a profile, #{profile.id()}, that gives no area")
    vertices, triangles = np.reshape(shape.verts, (-1, 3)), np.array(shape.faces, np.int64).reshape(-1, 3)
    foot = triangles[(vertices[triangles, 2] < vertices[:, 2].max() / 2).all(1)]
    return vertices, foot if _area(vertices[foot]) > 0 else foot[:, ::-1]


def _area(polygons: Floats) -> float:
    """Twice their sum. It is positive if they run anticlockwise."""
    return float(np.cross(polygons, np.roll(polygons, -1, 1))[..., 2].sum())
