"""All the tables of a network as one vector, so that a single array operation serves them all."""

from collections.abc import Mapping
from functools import cached_property
from itertools import accumulate
from math import prod

import numpy as np
from numpy.typing import NDArray

from factorbook.engine.clique_tree import CliqueTree
from factorbook.engine.discrete import BayesianNetwork
from factorbook.engine.factor import Floats, Ints, Number, spread
from factorbook.engine.graph import Graph
from factorbook.engine.learning.data import Data
from factorbook.engine.learning.tables import Counts, Family, families, from_counts
from factorbook.engine.sampling import Seed, generator


class Entries:
    """Numbers the entries of the tables that this graph has for such data, table after table."""

    def __init__(self, graph: Graph, data: Data):
        self.shapes = {family: data.shape(family) for family in families(graph)}
        self.variables = {name: data.variables[name] for name in graph.nodes}
        sizes = [prod(shape) for shape in self.shapes.values()]
        *starts, self.count = accumulate(sizes, initial=0)
        self._starts = dict(zip(self.shapes, starts, strict=True))
        states = [shape[-1] for shape in self.shapes.values()]
        widths = np.repeat(states, np.floor_divide(sizes, states))  # of every row of every table
        self._row = np.arange(len(widths)).repeat(widths)
        self.uniform = 1 / widths.repeat(widths)

    def used_by(self, data: Data) -> Ints:
        """[table, row]: the entry that a row of complete data picks out of that table."""
        cells = np.array([data.cells(family) for family in self.shapes], np.intp)
        cells += np.array([*self._starts.values()])[:, None]
        return cells

    def counts(self, used: Ints) -> Ints:
        return np.bincount(used.ravel(), minlength=self.count)

    def normalised(self, counts: Floats | Ints, prior: float = 0) -> Floats:
        """Add the pseudocount, and scale each row of each table to sum to one, or be uniform."""
        weights = counts + prior
        totals = np.bincount(self._row, weights).take(self._row)
        return np.asarray(np.divide(weights, totals, out=self.uniform.copy(), where=totals > 0))

    def drawn(self, seed: Seed) -> Floats:
        """Uneven tables, with no entry near zero."""
        return self.normalised(generator(seed).uniform(1, 3, self.count))

    def table(self, vector: NDArray[Number], family: Family) -> NDArray[Number]:
        start, shape = self._starts[family], self.shapes[family]
        return vector[start : start + prod(shape)].reshape(shape)

    def tables(self, vector: Floats) -> Mapping[Family, Floats]:
        return {family: self.table(vector, family) for family in self.shapes}

    def network(self, vector: Floats) -> BayesianNetwork:
        return from_counts(self.variables, self.tables(vector))

    def joined(self, tables: Counts) -> Floats:
        return np.concatenate([tables[family].ravel() for family in self.shapes])

    def of(self, model: BayesianNetwork) -> Floats:
        """The entries of a network on this graph."""
        own = ((family, model.tables[family[-1]]) for family in self.shapes)
        return self.joined({family: spread(t.values, t.scope, family) for family, t in own})

    @cached_property
    def clique_tree(self) -> CliqueTree:
        return self.network(self.uniform).clique_tree


@np.errstate(divide="ignore")
def logarithms(vector: Floats) -> Floats:
    return np.log(vector)
