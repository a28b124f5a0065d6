"""The faces between two sections that lie in one plane, as at a mitre whose legs set the profile differently."""

from collections.abc import Iterator
from itertools import islice

import numpy as np
import shapely  # type: ignore[import-untyped]

from .._arrays import Floats

NARROWEST = 1e-5
"""In metres. IfcOpenShell merges what is nearer."""


def step_faces(before: Floats, after: Floats, caps: list[list[int]]) -> Iterator[list[Floats]]:
    """The loops of what each section has and the other lacks. They face as the caps of their own legs would."""
    origin, corners = before[0], np.vstack([before, after])
    axes = np.linalg.svd(corners - origin, full_matrices=False)[2][:2]
    flat = (corners - origin) @ axes.T
    rows = iter(flat)
    a, b = ([[[*islice(rows, it)] for it in sizes] for sizes in caps] for _ in range(2))
    way = 1 if shapely.LinearRing(a[0][0]).is_ccw else -1
    a, b = (shapely.union_all([shapely.make_valid(shapely.Polygon(it[0], it[1:])) for it in of]) for of in (a, b))

    def placed(ring: shapely.LinearRing) -> Floats:
        points = np.array(ring.coords)[:-1]
        distances = np.linalg.norm(points[:, None] - flat, axis=2)
        is_corner = distances.min(1, keepdims=True) < NARROWEST
        return np.asarray(np.where(is_corner, corners[distances.argmin(1)], origin + points @ axes))

    for own, other, sign in (a, b, way), (b, a, -way):
        for part in shapely.get_parts(shapely.difference(own, other, grid_size=NARROWEST / 100)):
            if part.area > NARROWEST * part.length / 4:
                part = shapely.geometry.polygon.orient(part, sign)
                yield [*map(placed, [part.exterior, *part.interiors])]
