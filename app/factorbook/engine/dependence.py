"""Dependence in a model's numbers, where separation speaks only of its graph.

X is independent of Y given Z exactly when p(x | y, z) is the same for every possible y.
"""

from collections.abc import Sequence
from math import ceil, isnan, log10, prod
from typing import NamedTuple

import numpy as np

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Floats
from factorbook.engine.model import Assignment

ROUNDING = 1e-12


class Contrast(NamedTuple):
    """With `given` held fixed, the `event` is least likely under one setting of the other
    variables, and most likely under another."""

    event: Assignment
    given: Assignment
    low: float
    low_at: Assignment
    high: float
    high_at: Assignment

    @property
    def gap(self) -> float:
        return self.high - self.low

    @property
    def dependent(self) -> bool:
        return self.gap > ROUNDING

    @property
    def decimals(self) -> int:
        """How many it takes to see the gap."""
        return max(3, ceil(-log10(self.gap))) if self.dependent else 3


def contrast(
    model: DiscreteModel, xs: Sequence[str], ys: Sequence[str], given: Sequence[str] = ()
) -> Contrast:
    """The most that `ys` can move any state of `xs`, under any one state of `given`."""
    return contrast_in(model.joint([*xs, *ys, *given]), model, xs, ys, given)


def contrast_in(
    joint: Floats,
    model: DiscreteModel,
    xs: Sequence[str],
    ys: Sequence[str],
    given: Sequence[str] = (),
    state: int | None = None,
) -> Contrast:
    """The same from a table over those variables, and if asked for just one `state` of `xs`."""
    joint = joint.reshape([prod(model.shape(names)) for names in (xs, ys, given)])
    weight = np.add.reduce(joint)
    p = joint / np.where(weight, weight, np.nan)  # fmax and fmin pass over what is impossible
    gaps = np.fmax(np.fmax.reduce(p, axis=1) - np.fmin.reduce(p, axis=1), -1).tolist()
    x = _first_largest([max(row) for row in gaps]) if state is None else state
    if max(gaps[x]) > ROUNDING:
        z = _first_largest(gaps[x])
        chances = {y: own for y, own in enumerate(p[x, :, z].tolist()) if not isnan(own)}
        low, high = min(chances, key=chances.__getitem__), max(chances, key=chances.__getitem__)
    else:  # any two settings make the point; show the likeliest
        z = _first_largest(np.add.reduce(weight).tolist())
        ranked = sorted((-own, y) for y, own in enumerate(weight[:, z].tolist()) if own)
        likeliest = [y for _, y in ranked[:2]]
        low, high = min(likeliest), max(likeliest)
    return Contrast(
        model.decode(xs, x),
        model.decode(given, z),
        p.item(x, low, z),
        model.decode(ys, low),
        p.item(x, high, z),
        model.decode(ys, high),
    )


def _first_largest(values: Sequence[float]) -> int:
    """So that rounding does not choose between yes and no."""
    enough = max(values) - ROUNDING / 100
    return [value >= enough for value in values].index(True)
