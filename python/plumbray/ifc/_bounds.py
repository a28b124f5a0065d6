"""The bounds of a face, as rings of points in metres."""

from collections import Counter

import numpy as np
from ifcopenshell import entity_instance

from .._arrays import Floats
from ._edge_curves import WELD


def wrongly_reversed(faces: list[entity_instance]) -> set[entity_instance]:
    """The bounds whose `Orientation` is false, if the faces of the shell face alike only without it.

    Revit gives that to every bound of a face but the first, and then writes each separate part of the face as another.
    """
    bounds = [it for of in faces for it in of.Bounds if it.Bound.is_a("IfcEdgeLoop")]
    suspects = {it for it in bounds if not it.Orientation and not it.is_a("IfcFaceOuterBound")}

    def face_alike(ignored: set[entity_instance]) -> bool:
        uses = Counter(
            (it.EdgeElement, it.Orientation == (of.Orientation or of in ignored))
            for of in bounds
            for it in of.Bound.EdgeList
        )
        return max(uses.values()) == 1

    return suspects if suspects and face_alike(suspects) and not face_alike(set()) else set()


def ring_of(
    bound: entity_instance, is_forwards: bool, along: dict[entity_instance, Floats], length_unit: float
) -> Floats:
    """`along` has the run of each edge."""
    if (loop := bound.Bound).is_a("IfcPolyLoop"):
        points = np.multiply([it.Coordinates for it in loop.Polygon], length_unit)
    elif loop.is_a("IfcVertexLoop"):
        points = np.multiply([loop.LoopVertex.VertexGeometry.Coordinates], length_unit)
    else:
        runs = [along[it.EdgeElement][:: 2 if it.Orientation else -2] for it in loop.EdgeList]
        points = np.vstack(_end_to_end(runs))
    return np.asarray(points[:: 1 if is_forwards else -1])


def _end_to_end(runs: list[Floats]) -> list[Floats]:
    """Edges may be reversed or out of order. The loop runs as most of them do."""
    chain, reversals = [runs.pop(0)], 0
    while runs:
        gaps = np.linalg.norm([[it[way] - chain[-1][-1] for it in runs] for way in (0, -1)], axis=2)
        is_reversed, at = divmod(int(np.maximum(gaps, WELD).argmin()), len(runs))
        chain.append(runs.pop(at)[:: -1 if is_reversed else 1])
        reversals += is_reversed
    return [it[::-1] for it in chain[::-1]] if 2 * reversals > len(chain) else chain
