"""NOTEARS: learning a linear-Gaussian graph by smooth optimisation, with no search over graphs.

W[i, j] is the weight of the arrow i → j. The function h(W) = tr(exp(W ∘ W)) − n adds up the closed
walks, so it is zero just when there is no cycle. Each round minimises the squared error plus a
penalty on h, and the penalty grows. See Zheng, Aragam, Ravikumar and Xing (2018). Their L1 penalty
is left out: with many more rows than variables, dropping the small weights at the end is enough.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from factorbook.engine.factor import Floats
from factorbook.engine.graph import Edge, Graph
from factorbook.engine.learning.lagrangian import Lagrangian, acyclicity, squared_error
from factorbook.errors import FactorbookError, TooLarge

ROUNDS = 14
FIRST_RHO, GROWTH = 0.01, 10
THRESHOLD = 0.3
MOST_VARIABLES = 100
MOST_VALUE = 1e50


@dataclass(frozen=True, eq=False)
class Round:
    """The weights that minimise loss + alpha h + rho h² / 2."""

    names: tuple[str, ...]
    covariance: Floats  # all that the loss needs of the data
    weights: Floats
    h: float
    rho: float = 0
    alpha: float = 0
    earlier: Floats | None = None  # the weights that this round started from

    @classmethod
    @np.errstate(over="ignore", invalid="ignore")
    def first(cls, columns: Mapping[str, ArrayLike], standardise: bool = False) -> "Round":
        """With no penalty, each variable is simply regressed on all the others."""
        covariance = _covariance(columns, standardise)
        weights = np.zeros_like(covariance)
        for j, others in enumerate(~np.eye(len(weights), dtype=bool)):
            among = covariance[others][:, others]
            weights[others, j] = np.linalg.lstsq(among, covariance[others, j])[0]
        return cls(tuple(columns), covariance, weights, acyclicity(weights)[0])

    def next(self) -> "Round":
        alpha = self.alpha + self.rho * self.h if self.rho else 0
        rho = self.rho * GROWTH or FIRST_RHO * float(self.covariance.diagonal().min())
        starts = self._starts()
        best = Lagrangian(self.covariance, rho, alpha).minimise(*starts)
        return Round(self.names, self.covariance, best.weights, best.h, rho, alpha, starts[0])

    def _starts(self) -> list[Floats]:
        """These weights, and a guess: that those which shrank will shrink by as much again."""
        if self.earlier is None:  # the unpenalised weights can be large enough to overflow h
            return [np.zeros_like(self.weights)]
        shrank = np.abs(self.weights) < np.abs(self.earlier)
        ratios = np.divide(self.weights, self.earlier, out=np.ones(shrank.shape), where=shrank)
        return [self.weights, self.weights * np.abs(ratios)]

    @property
    def loss(self) -> float:
        return squared_error(self.weights, self.covariance)[0]

    def arrows(self, threshold: float = THRESHOLD) -> tuple[Edge, ...]:
        """Those whose weight is larger than the threshold. They may form cycles."""
        large = np.argwhere(np.abs(self.weights) > threshold).tolist()
        return tuple((self.names[i], self.names[j]) for i, j in large)

    def graph(self, threshold: float = THRESHOLD) -> Graph:
        return Graph(self.names, self.arrows(threshold))


def notears(columns: Mapping[str, ArrayLike], standardise: bool = False) -> Iterator[Round]:
    """The unpenalised weights, and then each round."""
    yield (current := Round.first(columns, standardise))
    for _ in range(ROUNDS):
        yield (current := current.next())


def _covariance(columns: Mapping[str, ArrayLike], standardise: bool) -> Floats:
    if len(columns) > MOST_VARIABLES:
        raise TooLarge(f"NOTEARS allows at most {MOST_VARIABLES} variables.")
    try:
        table = np.array(list(columns.values()), dtype=float)
    except (TypeError, ValueError):
        raise FactorbookError("NOTEARS needs columns of numbers, all equally long.") from None
    if table.ndim != 2 or table.shape[1] <= len(table):
        raise FactorbookError("NOTEARS needs more rows than there are variables.")
    for name, column in zip(columns, table, strict=True):
        if not (np.abs(column) < MOST_VALUE).all() or column.std() < 1 / MOST_VALUE:
            raise FactorbookError(f'"{name}" needs values that vary, within ±{MOST_VALUE:g}.')
    table -= table.mean(axis=1, keepdims=True)
    table /= table.std(axis=1, keepdims=True) if standardise else 1
    return np.asarray(table @ table.T / table.shape[1])
