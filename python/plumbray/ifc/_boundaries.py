"""Chooses how the sections of a sweep become its faces."""

from itertools import combinations

import numpy as np
import shapely  # type: ignore[import-untyped]
from numpy.typing import NDArray

from .._arrays import Floats
from ._directrices import NEAR
from ._facing import is_manifold
from ._folds import STILL, advances_of, unfolded
from ._lofts import Loft, Outline, approach, check_size, lofted, nearest_on
from ._references import Fault
from ._unions import ROUNDING, SAFE_TURN, is_closed_loop, turns_of, united


def trimmed_boundary(sections: Floats, tangents: Floats, outline: Outline, deflection: float) -> Loft | None:
    """The faces of a sweep, less those within its folds. None if others lie within its material too."""
    is_still = abs(advances_of(sections, tangents)).max(1) <= STILL
    # Where two legs set the profile differently, its points move within the mitre.
    has_step = abs(np.diff(sections, axis=0)[is_still]).max(initial=0) > STILL
    needs_union = outline.caps and (has_step or outline.has_stray_holes or may_touch(sections, tangents, outline))
    if needs_union or not (trimmed := unfolded(sections, tangents, outline, deflection)):
        return None
    # Folds that meet, as in the middle of a small ring, may leave four faces on one edge.
    loft, is_trimmed = lofted(*trimmed), trimmed[0] is not sections
    return None if outline.caps and is_trimmed and not is_manifold(loft.triangles) else loft


def united_boundary(sections: Floats, tangents: Floats, outline: Outline) -> Loft:
    """The faces of all that the sections pass through."""
    advances = advances_of(sections, tangents)
    is_still = abs(advances).max(1) <= STILL
    # No piece makes up for a fold that reaches past an end.
    overrun = 0 if is_closed_loop(sections) else -min(it.cumsum(0).min() for it in (advances, advances[::-1]))
    if not outline.caps or overrun > NEAR:
        raise Fault("folds over itself, at a leg too short or a bend too tight for its section")
    # The hull of each segment of a fold meets those of all the others.
    folds = np.diff(np.flatnonzero(~np.pad(advances.min(1) < -STILL, 1))) - 1
    check_size((len(sections) + (folds**2).sum()) * sections.shape[1])
    return united(sections, tangents, outline, abs(advances[is_still]).max(initial=0))


def may_touch(sections: Floats, tangents: Floats, outline: Outline) -> bool:
    """Whether a solid may meet itself, other than in a fold."""
    segments = np.flatnonzero(abs(advances_of(sections, tangents)).max(1) > STILL)
    return _regions_may_meet(sections, outline) or _may_cross(sections, tangents, segments)


def _regions_may_meet(sections: Floats, outline: Outline) -> bool:
    """Whether the bounds of two regions of a composite profile do, in any section."""
    regions = np.split(sections, np.cumsum([*map(sum, outline.caps[:-1])], dtype=np.intp), 1)
    return any(
        ((a.min(1) < b.max(1) + ROUNDING) & (b.min(1) < a.max(1) + ROUNDING)).all(1).any()
        for a, b in combinations(regions, 2)
    )


def _may_cross(sections: Floats, tangents: Floats, segments: NDArray[np.intp]) -> bool:
    """Whether the capsules around two of the segments meet, where the sweep has turned far enough between them."""
    if (turns := turns_of(tangents))[-1] < SAFE_TURN:
        return False
    centres = sections.mean(1)
    radii = np.linalg.norm(sections - centres[:, None], axis=2).max(1) + ROUNDING
    starts, ends, radii = centres[segments], centres[segments + 1], np.maximum(radii[segments], radii[segments + 1])
    lows, highs = np.minimum(starts, ends) - radii[:, None], np.maximum(starts, ends) + radii[:, None]
    boxes = shapely.box(*lows.T[:2], *highs.T[:2])
    i, j = shapely.STRtree(boxes).query(boxes)
    # Neighbours lie either side of the section that they share.
    is_far = (j - i > 1) & (turns[segments[j] + 1] - turns[segments[i]] > SAFE_TURN)
    if is_closed_loop(sections):
        is_far &= (j - i < len(segments) - 1) & (turns[-1] - turns[segments[j]] + turns[segments[i] + 1] > SAFE_TURN)
    i, j = i[is_far], j[is_far]
    on_second = nearest_on(starts[j], ends[j], approach(starts[i], ends[i], starts[j], ends[j]))
    distances = np.linalg.norm(nearest_on(starts[i], ends[i], on_second) - on_second, axis=1)
    return bool((distances < radii[i] + radii[j]).any())
