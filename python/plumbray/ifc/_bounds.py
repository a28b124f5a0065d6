"""The bounds of a face, as rings of points in metres."""

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._edge_curves import WELD


def ring_of(bound: entity_instance, along: dict[entity_instance, Floats], length_unit: float) -> Floats:
    """`along` has the run of each edge."""
    if (loop := bound.Bound).is_a("IfcPolyLoop"):
        points = np.multiply([it.Coordinates for it in loop.Polygon], length_unit)
    elif loop.is_a("IfcVertexLoop"):
        points = np.multiply([loop.LoopVertex.VertexGeometry.Coordinates], length_unit)
    else:
        runs = [along[it.EdgeElement][:: 2 if it.Orientation else -2] for it in loop.EdgeList]
        points = np.vstack(_end_to_end(runs))
    return np.asarray(points[:: 1 if bound.Orientation else -1])


def _end_to_end(runs: list[Floats]) -> list[Floats]:
    """Edges may be reversed or out of order. The loop runs as most of them do."""
    chain, reversals = [runs.pop(0)], 0
    while runs:
        gaps = np.linalg.norm([[it[way] - chain[-1][-1] for it in runs] for way in (0, -1)], axis=2)
        is_reversed, at = divmod(int(np.maximum(gaps, WELD).argmin()), len(runs))
        chain.append(runs.pop(at)[:: -1 if is_reversed else 1])
        reversals += is_reversed
    return [it[::-1] for it in chain[::-1]] if 2 * reversals > len(chain) else chain
