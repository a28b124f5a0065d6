"""One profile or disk swept along a directrix, as flat faces.

IfcOpenShell ignores StartParam and EndParam, and often the reference. It caps a ring, and loses parts of other sweeps.
"""

from collections.abc import Callable

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._directrices import Directrix, Span, bridged, transported, upright
from ._lofts import Loft, Outline, circle, cross, unit
from ._mitres import swept
from ._profiles import closed_sections
from ._references import Fault
from ._transforms import direction_of, matrix_of
from ._trims import trimmed

_Axes = Callable[[Floats, Floats], Floats]
"""The profile's Y axis at some distances, given the frames there."""
_PARALLEL = 1e-6
_SAMPLES = 9


def along_directrix(solid: entity_instance, units: dict[str, float], deflection: float) -> Loft:
    is_disk, (directrix, stations) = solid.is_a("IfcSweptDiskSolid"), trimmed(solid, units)
    points, outline = _section(solid, units, deflection)
    spans = bridged(directrix.between(*stations))
    distances, frames = _samples(spans)
    if is_round := _is_round(points, outline):
        y_axes = _untwisted(distances, frames, frames[:, 1])
    else:
        y_axes = _referenced(distances, frames, _reference(solid, frames, units))
    first_cant = _cants(directrix.frame(directrix.start))

    def place(distances: Floats, frames: Floats) -> Floats:
        x = cross(y := y_axes(distances, frames), frames[:, 0])
        if solid.is_a("IfcDirectrixDerivedReferenceSweptAreaSolid"):
            turns = (_cants(frames) - first_cant)[:, None]
            x, y = x * np.cos(turns) + y * np.sin(turns), y * np.cos(turns) - x * np.sin(turns)
        sections: Floats = frames[:, 3:] + points[:, :2] @ np.stack([x, y], 1)
        return sections

    position = matrix_of(None if is_disk else solid.Position)
    return swept(spans, np.empty(0), place, outline, deflection, is_round).placed(position)


def _samples(spans: list[Span]) -> tuple[Floats, Floats]:
    """Distances along each span, with both its ends, and the frames there."""
    distances = np.linspace([it.start for it in spans], [it.end for it in spans], _SAMPLES, axis=1)
    return distances.ravel(), np.vstack([it.frames(of) for it, of in zip(spans, distances, strict=True)])


def _section(solid: entity_instance, units: dict[str, float], deflection: float) -> tuple[Floats, Outline]:
    if not solid.is_a("IfcSweptDiskSolid"):
        [points], outline = closed_sections([solid.SweptArea], units, deflection)
        return points, outline
    radius, bore = solid.Radius * units["LENGTHUNIT"], (solid.InnerRadius or 0) * units["LENGTHUNIT"]
    if bore >= radius:
        raise ValueError("it has no wall")
    rim = circle(radius, deflection)
    loops = [rim, rim * (1, -1, 1) * (bore / radius)] if bore else [rim]
    return np.vstack(loops), Outline.closed([[len(rim)] * len(loops)])


def _is_round(points: Floats, outline: Outline) -> bool:
    """Whether it is circles about the directrix, which no reference can turn."""
    starts, ends = points[outline.edges.T]
    a, b, middles = np.linalg.norm([starts, ends, (starts + ends) / 2], axis=2)
    return bool((abs(a - b) <= 1e-6 * a).all() and (middles > 0.99 * a).all())


def _reference(solid: entity_instance, samples: Floats, units: dict[str, float]) -> Callable[[Floats], Floats]:
    """What the profile's X axis follows at each frame."""
    if solid.is_a("IfcFixedReferenceSweptAreaSolid"):
        return lambda _: direction_of(solid.FixedReference)
    surface = solid.ReferenceSurface
    if surface.is_a() not in ("IfcPlane", "IfcCylindricalSurface", "IfcSurfaceOfLinearExtrusion"):
        raise Fault(f"is swept on an {surface.is_a()}, which is not read")
    rotation, origin = (position := matrix_of(surface.Position))[:3, :3], position[:3, 3]
    if surface.is_a("IfcPlane"):
        return lambda _: rotation[:, 2]
    if surface.is_a("IfcCylindricalSurface"):
        return lambda frames: unit(((frames[:, 3] - origin) @ rotation * (1, 1, 0)) @ rotation.T)
    # The normal is the tangent of the surface's own curve times the extrusion. The directrix may run either way.
    extrusion, middles = direction_of(surface.ExtrudedDirection), samples[_SAMPLES // 2 :: _SAMPLES]
    tangent, _, _, point = middles[abs(middles[:, 0] @ rotation @ extrusion).argmin()]
    profile = surface.SweptCurve
    curve = Directrix(profile.Curve if profile.is_a("IfcArbitraryOpenProfileDef") else profile.OuterCurve, units)
    along = np.vstack([it.frames(np.linspace(it.start, it.end, 257)) for it in curve.spans])
    nearest = np.linalg.norm(np.cross(along[:, 3] - (point - origin) @ rotation, extrusion), axis=1).argmin()
    way = np.sign(np.cross(along[nearest, 0], extrusion) @ np.cross(tangent @ rotation, extrusion))
    return lambda frames: way * np.cross(frames[:, 0], rotation @ extrusion)


def _referenced(distances: Floats, samples: Floats, reference: Callable[[Floats], Floats]) -> _Axes:
    def y_axes(_: Floats, frames: Floats) -> Floats:
        y = np.cross(frames[:, 0], reference(frames))
        if np.linalg.norm(y, axis=1).min() < _PARALLEL:
            raise Fault("has a reference that lies along its directrix")
        return unit(y)

    # A reference in the plane of the directrix flips or vanishes where the tangent meets it. The profile does not.
    y = np.cross(samples[:, 0], reference(samples))
    if (is_known := np.linalg.norm(y, axis=1) >= _PARALLEL).any():
        first = is_known.argmax()
        untwisted = _untwisted(distances, samples, unit(y), first)
        cosines = (untwisted(distances, samples) * unit(y)).sum(1)
        if (abs(cosines[is_known]) > 1 - 1e-8).all() and not (is_known & (cosines > 0)).all():
            return untwisted
    return y_axes


def _untwisted(distances: Floats, samples: Floats, y: Floats, seed: int | np.intp = 0) -> _Axes:
    """A rotation-minimising frame, which has the given Y axis at the sample `seed`."""
    tangents, ways, y = samples[:, 0], samples[:, 0].tolist(), y.copy()
    for at in *range(seed + 1, len(y)), *range(seed - 1, -1, -1):
        known = at - 1 if at > seed else at + 1
        is_same = ways[at] == ways[known]
        y[at] = y[known] if is_same else transported(y[known], tangents[known], tangents[at])

    def y_axes(wanted: Floats, frames: Floats) -> Floats:
        at = np.maximum(np.searchsorted(distances, wanted, "right") - 1, 0)
        return transported(y[at], tangents[at], frames[:, 0])

    return y_axes


def _cants(frames: Floats) -> Floats:
    """The angle of each about its tangent."""
    _, left, up = np.moveaxis(upright(frames[..., 0, :]), -2, 0)
    angles: Floats = np.arctan2((frames[..., 1, :] * up).sum(-1), (frames[..., 1, :] * left).sum(-1))
    return angles
