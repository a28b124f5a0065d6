"""The basis functions of B-spline curves and surfaces."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._arrays import Floats


class Basis(NamedTuple):
    knots: Floats
    """With their repeats."""
    degree: int

    @classmethod
    def of(cls, knots: Sequence[float], multiplicities: Sequence[int], degree: int, count: int) -> "Basis":
        """For so many control points."""
        if degree < 1 or sum(multiplicities) != count + degree + 1:
            raise ValueError("its knots do not match its points")
        return cls(np.repeat(knots, multiplicities), degree)

    def at(self, places: Floats) -> tuple[NDArray[np.int64], Floats]:
        """The numbers of the control points that count at each, and their shares, by the Cox-de Boor recursion."""
        knots, degree = self
        spans = np.minimum(knots.searchsorted(places, "right"), knots.searchsorted(knots[-degree - 1]))[:, None] - 1
        shares = np.ones((len(places), 1))
        for count in range(1, degree + 1):
            lows, highs = knots[spans + np.arange(1 - count, 1)], knots[spans + np.arange(1, count + 1)]
            rising = shares * (places[:, None] - lows) / (highs - lows)
            shares = np.hstack([shares - rising, np.zeros_like(spans)])
            shares[:, 1:] += rising
        return spans + np.arange(-degree, 1), shares
