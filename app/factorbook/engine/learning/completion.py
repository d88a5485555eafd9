"""The E step: share each row of data among the ways to fill in its empty cells.

Where those completions are few, they are simply listed. Otherwise a clique tree sums over them.
"""

from functools import cached_property

import numpy as np

from factorbook.engine.factor import Floats, Ints
from factorbook.engine.learning.data import EMPTY, Data
from factorbook.engine.learning.entries import Entries
from factorbook.engine.learning.row_tree import RowTree

MOST_LISTED = 1_000_000  # completions times tables
_TINY = np.finfo(float).min


class Listing:
    """Every completion of every row. Those of one row lie together."""

    def __init__(self, entries: Entries, rows: Data, repeats: Ints):
        self.entries, self._repeats = entries, repeats.astype(float)
        self._source, completions = _completions(rows, entries)
        self._complete, self._which = completions.kinds()  # rows have many in common
        self._firsts = np.searchsorted(self._source, np.arange(len(rows)))
        self._used = entries.used_by(self._complete)
        self.cost = len(completions) * len(self._used)

    def expected_counts(self, logs: Floats) -> tuple[Floats, float]:
        """For each entry, the rows' shares in it; and the log likelihood."""
        weights, totals, peaks = self._weights(logs)
        if np.count_nonzero(totals) < len(totals):
            return np.zeros(len(logs)), -np.inf
        weights *= (self._repeats / totals).take(self._source)
        shares = np.bincount(self._which, weights)[None].repeat(len(self._used), axis=0)
        counts = np.bincount(self._used.ravel(), shares.ravel(), len(logs))
        return np.asarray(counts), float(self._repeats.dot(np.log(totals) + peaks))

    def marginals(self, logs: Floats) -> dict[str, Floats]:
        """p(variable | row), with a line for each row."""
        weights, totals, _ = self._weights(logs)
        shares = (weights / totals.take(self._source))[:, None]
        return {name: np.add.reduceat(shares * is_, self._firsts) for name, is_ in self._is.items()}

    def _weights(self, logs: Floats) -> tuple[Floats, Floats, Floats]:
        """Each completion's probability, and each row's, over that of the row's likeliest; and the
        logarithm of that. Without the division, a long row would round to zero."""
        joint = np.add.reduce(logs.take(self._used)).take(self._which)
        peaks = np.maximum(np.maximum.reduceat(joint, self._firsts), _TINY)
        weights = np.exp(joint - peaks.take(self._source))
        return weights, np.asarray(np.bincount(self._source, weights)), peaks

    @cached_property
    def _is(self) -> dict[str, Floats]:
        """[completion, state]: whether the variable has that state."""
        columns, sizes = self._complete.rows(self._which).columns, self._complete.sizes
        return {n: columns[n][:, None] == np.arange(sizes[n]) for n in self.entries.variables}


Completer = Listing | RowTree


def completer(entries: Entries, rows: Data, repeats: Ints | None = None) -> Completer:
    """Ready for any tables. Each of the rows stands for so many `repeats`."""
    repeats = np.ones(len(rows), int) if repeats is None else repeats
    ways = np.ones(len(rows))
    with np.errstate(over="ignore"):
        for name in entries.variables:
            ways[rows.columns[name] == EMPTY] *= rows.sizes[name]
        few = 0 < ways.sum() * len(entries.variables) <= MOST_LISTED
    return (Listing if few else RowTree)(entries, rows, repeats)


def _completions(rows: Data, entries: Entries) -> tuple[Ints, Data]:
    """The row that each came from, and the completions. Each empty cell in turn splits its row."""
    source = np.arange(len(rows))
    table = np.array([rows.columns[name] for name in entries.variables])
    for i, name in enumerate(entries.variables):
        if (empty := table[i] == EMPTY).any():
            copies = np.where(empty, rows.sizes[name], 1)
            source, table = source.repeat(copies), table.repeat(copies, axis=1)
            table[i, table[i] == EMPTY] = np.tile(np.arange(rows.sizes[name]), empty.sum())
    return source, Data(entries.variables, dict(zip(entries.variables, table, strict=True)))
