"""One round of NOTEARS: minimise loss + alpha h + rho h² / 2, by Newton's method.

As rho grows the objective becomes a narrow valley, in which steps along the gradient crawl. A step
that allows for the curvature as well reaches the bottom in a handful of tries.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from factorbook.engine.factor import Floats, Ints

MOST_STEPS, MOST_HALVINGS = 500, 60
SETTLED = 1e-4  # a step promises less than this share of what the cycles cost
FEW_VARIABLES = 12  # with more, the whole Hessian is too large to be worth its while
DOUBLINGS = 8


class Point(NamedTuple):
    """The objective at some weights, with what its derivatives are made from."""

    weights: Floats
    value: float
    h: float
    price: float  # of a little more h
    loss_slope: Floats
    walks: Floats  # exp(W ∘ W)
    half_walks: Floats  # exp(W ∘ W / 2)

    @property
    def h_slope(self) -> Floats:
        return 2 * self.weights * self.walks.T

    @property
    def slope(self) -> Floats:
        return self.loss_slope + self.price * self.h_slope


@dataclass(frozen=True, eq=False)
class Lagrangian:
    covariance: Floats
    rho: float = 0
    alpha: float = 0

    def at(self, weights: Floats) -> Point:
        loss, loss_slope = squared_error(weights, self.covariance)
        h, walks, half_walks = acyclicity(weights)
        value, price = loss + (self.alpha + self.rho * h / 2) * h, self.alpha + self.rho * h
        return Point(weights, value, h, price, loss_slope, walks, half_walks)

    @np.errstate(over="ignore", invalid="ignore")
    def minimise(self, *starts: Floats) -> Point:
        """Go downhill from the lowest of the starts."""
        point = min(map(self.at, starts), key=lambda each: each.value)
        for _ in range(MOST_STEPS):
            slope = point.slope
            step = self._step(point, slope)
            before, point = point, self._along(point, step)
            if point is before or -np.vdot(slope, step) <= SETTLED * point.price * point.h:
                break
        return point

    def _along(self, point: Point, step: Floats) -> Point:
        """Halve the step until it leads downhill."""
        for _ in range(MOST_HALVINGS):
            if (after := self.at(point.weights + step)).value <= point.value:
                return after if after.value < point.value else point
            step = step / 2
        return point

    def _step(self, point: Point, slope: Floats) -> Floats:
        if len(slope) <= FEW_VARIABLES:
            with suppress(np.linalg.LinAlgError):
                return self._newton_step(point, slope)
        return self._gauss_newton_step(point, slope)

    def _newton_step(self, point: Point, slope: Floats) -> Floats:
        hessian, step, arrows = self.hessian(point), np.zeros(slope.shape), _arrows(len(slope))
        np.linalg.cholesky(hessian)  # fails unless the objective curves up in every direction
        step.put(arrows.own, -np.linalg.solve(hessian, slope.take(arrows.own)))
        return step

    def hessian(self, point: Point) -> Floats:
        """The second derivatives, with a row and a column for each arrow."""
        arrows = _arrows(len(point.weights))
        weights, h_slope = point.weights.take(arrows.own), point.h_slope.take(arrows.own)
        # A closed walk through two arrows goes from the head of each to the tail of the other. The
        # weight of those walks is an integral of exp(sA) and exp((1 − s)A); this is Simpson's rule.
        ends = arrows.meet * point.walks.take(arrows.onward).T
        middle = point.half_walks.take(arrows.onward)
        both = ends + ends.T + 4 * middle * middle.T
        hessian = (2 / 3 * point.price * weights)[:, None] * weights * both
        hessian += self._loss_hessian + (self.rho * h_slope)[:, None] * h_slope
        hessian.ravel()[:: len(weights) + 1] += 2 * point.price * point.walks.T.take(arrows.own)
        return hessian

    def _gauss_newton_step(self, point: Point, slope: Floats) -> Floats:
        """Leave out the walks through two arrows, and what is left always curves up. It is a small
        regression for each head, and rho's part, which Sherman and Morrison's formula adds."""
        eye = _identity(len(slope))
        blocks = self._regressions + 2 * point.price * point.walks[:, None] * eye
        slopes = np.array([slope, point.h_slope]) * (1 - eye)
        plain, bend = np.linalg.solve(blocks, slopes.T).T
        share = self.rho * np.vdot(slopes[1], plain) / (1 + self.rho * np.vdot(slopes[1], bend))
        return np.asarray(share * bend - plain)

    @cached_property
    def _loss_hessian(self) -> Floats:
        arrows = _arrows(len(self.covariance))
        return self.covariance.take(arrows.tails) * arrows.same_head

    @cached_property
    def _regressions(self) -> Floats:
        """For each head, the covariance of the others. The ridge is for columns that repeat."""
        eye = _identity(len(self.covariance))
        others = (1 - eye)[:, None] * (1 - eye)[:, :, None]
        return np.asarray(self.covariance * np.where(eye, 1 + 1e-12, others))


def squared_error(weights: Floats, covariance: Floats) -> tuple[float, Floats]:
    """Half the mean of |x − xW|² over the rows, and its gradient."""
    excess = weights - _identity(len(weights))
    slope = covariance.dot(excess)
    return max(float(np.vdot(excess, slope)) / 2, 0.0), slope


def acyclicity(weights: Floats) -> tuple[float, Floats, Floats]:
    """h(W), exp(W ∘ W) and its square root. Past what a float can hold, h is infinite.

    Three terms of the series give exp of a small part of W ∘ W, which is then squared again and
    again. The identity is left out meanwhile, or it would round away an h that is nearly zero.
    """
    eye = _identity(len(weights))
    part, two = weights * weights / 2**DOUBLINGS, 2 * eye
    half = whole = part.dot(eye + part.dot(eye / 2 + part / 6))
    for _ in range(DOUBLINGS):
        half, whole = whole, whole.dot(whole + two)
    h = float(whole.trace())
    return h if h < np.inf else np.inf, eye + whole, eye + half


class _Arrows(NamedTuple):
    """Where to look in a flattened matrix, for each arrow i → j, and each pair with k → l."""

    own: Ints  # [i, j]
    onward: Ints  # [j, k]
    tails: Ints  # [i, k]
    meet: Floats  # whether j = k
    same_head: Floats  # whether j = l


@cache
def _arrows(n: int) -> _Arrows:
    tails, heads = np.nonzero(1 - _identity(n))
    i, j = tails[:, None], heads[:, None]
    same = (j == tails).astype(float), (j == heads).astype(float)
    return _Arrows(n * tails + heads, n * j + tails, n * i + tails, *same)


_identity = cache(np.eye)
