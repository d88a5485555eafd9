"""The Bayesian information criterion: how well a graph fits, less a price for each parameter."""

from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import starmap
from math import log
from typing import NamedTuple

import numpy as np

from factorbook.engine.elimination import cells
from factorbook.engine.factor import Ints
from factorbook.engine.graph import Graph
from factorbook.engine.learning.data import MOST_TABLE, Data
from factorbook.engine.learning.tables import Family, families
from factorbook.errors import FactorbookError

Parents = Mapping[str, frozenset[str]]

_KEPT = 2**16  # families' scores


class Score(NamedTuple):
    fit: float  # the log likelihood of the best tables
    parameters: int
    bic: float


class Bic:
    """Scores for these data. A graph's score is a sum over its families, so each is kept."""

    def __init__(self, data: Data):
        if not len(data):
            raise FactorbookError("A score needs at least one row of data.")
        self.data = data
        self.price = log(len(data)) / 2
        whole = np.arange(len(data) + 1)
        self._n_log_n = whole * np.log(np.maximum(whole, 1))
        self._whole = data.counts([*data.variables]) if _is_small(data) else None
        self.family = lru_cache(maxsize=_KEPT)(self._family)

    def __call__(self, graph: Graph) -> Score:
        return self.total({child: frozenset(parents) for *parents, child in families(graph)})

    def total(self, parents: Parents) -> Score:
        scores = starmap(self.family, parents.items())
        return Score(*map(sum, zip(*scores, strict=True)))

    def fits(self, child: str, parents: Collection[str]) -> bool:
        """Whether the table is small enough to count."""
        return cells((*parents, child), self.data.sizes) <= MOST_TABLE

    def _family(self, child: str, parents: frozenset[str]) -> Score:
        """The sum of N(u, x) log N(u, x) / N(u), taken as two sums of n log n."""
        counts = self._counts((*sorted(parents), child))
        totals = counts.sum(axis=-1)
        fit = float(self._n_log_n[counts].sum() - self._n_log_n[totals].sum())
        parameters = counts.size - totals.size
        return Score(fit, parameters, fit - self.price * parameters)

    def _counts(self, family: Family) -> Ints:
        if self._whole is None:
            return self.data.counts(family)
        self.data.shape(family)  # refuses a name that the data lack
        axes = [*map([*self.data.variables].index, family)]
        return np.asarray(np.einsum(self._whole, range(self._whole.ndim), axes))


def _is_small(data: Data) -> bool:
    """Whether to count the rows only once, into a joint table, and to add up its cells after."""
    return len(data.variables) <= 12 and cells(data.variables, data.sizes) <= 4096
