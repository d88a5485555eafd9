"""Every message that one side of a factor graph sends to the other, in a few array operations.

The rule is that of `MessageGraph.message`. The messages lie end to end in one vector of
logarithms, with a *slot* for each state of each edge's variable.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from factorbook.engine.exact.evidence import check_possible
from factorbook.engine.factor import Factor, Floats

_ONE = np.zeros(1)  # the last slot, for a node with fewer edges than the most


class Runs:
    """A vector cut into runs of these lengths, one for each message or belief."""

    def __init__(self, lengths: Sequence[int]):
        self._lengths = np.array(lengths, int)
        self.starts = self._lengths.cumsum() - self._lengths
        self.size = sum(lengths)

    def normalised(self, logs: Floats) -> Floats:
        totals = np.logaddexp.reduceat(logs, self.starts)
        check_possible(totals.min(initial=0))
        return np.asarray(logs - totals.repeat(self._lengths))


class Side:
    """The variables, or the factors. Each node is its table, and for each of its edges the first
    slot and the variable. The entries of the tables lie end to end too."""

    def __init__(self, nodes: Sequence[tuple[Factor, Mapping[int, str]]], slots: int):
        self._own = np.concatenate([np.zeros(0), *(table.logs.ravel() for table, _ in nodes)])
        # [k, entry]: the slot on its node's kth edge that agrees with the entry.
        most_edges = max((len(edges) for _, edges in nodes), default=0)
        self._slots, end = np.full((most_edges, len(self._own)), slots), 0
        for table, edges in nodes:
            states = np.unravel_index(np.arange(table.table.size), table.table.shape or 1)
            start, end = end, end + table.table.size
            for k, (first, name) in enumerate(edges.items()):
                self._slots[k, start:end] = first + states[table.scope.index(name)]
        self._by_slot = np.argsort(self._slots, axis=None)[: np.count_nonzero(self._slots < slots)]
        self._firsts = np.searchsorted(self._slots.take(self._by_slot), np.arange(slots))

    def gather(self, heard: Floats) -> Floats:
        """Each node's table times all the messages to it."""
        return np.asarray(self._own + np.add.reduce(self._inputs(heard)))

    def send(self, heard: Floats) -> Floats:
        """For each edge, multiply in the messages on the edges before it and after it, and sum.
        To divide the edge's own message out of the whole product would fail at a zero."""
        inputs = self._inputs(heard)
        products = self._own[None].repeat(len(inputs), axis=0)
        products[1:] += np.add.accumulate(inputs[:-1])
        products[:-1] += np.add.accumulate(inputs[:0:-1])[::-1]
        return np.asarray(np.logaddexp.reduceat(products.take(self._by_slot), self._firsts))

    def _inputs(self, heard: Floats) -> Floats:
        return np.concatenate([heard, _ONE]).take(self._slots)
