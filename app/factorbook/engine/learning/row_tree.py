"""The E step, for many rows at once, when their completions are too many to list.

Treat the number of the row as one more variable, which every clique holds. Each column of data is
then a factor that rules out the states which disagree with it, and one pass up the clique tree and
one pass down give every row's posterior.
"""

import numpy as np

from factorbook.engine.clique_tree import Clique, CliqueTree
from factorbook.engine.factor import Factor, Floats, Ints
from factorbook.engine.learning.data import EMPTY, Data
from factorbook.engine.learning.entries import Entries
from factorbook.engine.learning.tables import Family
from factorbook.engine.sum_product import certain_states, collect, project

ROW = "\0row"  # no variable's name
BATCH_CELLS = 1_000_000  # in the tree, for all the rows of one batch


class RowTree:
    def __init__(self, entries: Entries, rows: Data, repeats: Ints):
        self.entries, self.rows, self.repeats = entries, rows, repeats
        self.tree = entries.clique_tree
        self.cost = self.tree.cost * len(rows)
        self._size = max(BATCH_CELLS // self.tree.cost, 1)
        self._homes = tuple(home + 1 for home in self.tree.homes) * 2  # tables, then columns

    def expected_counts(self, logs: Floats) -> tuple[Floats, float]:
        """For each entry, the sum of the rows' posteriors; and the log likelihood."""
        counts, likelihood = np.zeros(len(logs)), 0.0
        for first in range(0, len(self.rows), self._size):
            batch = slice(first, first + self._size)
            posteriors, row_logs = self._posteriors(logs, batch)
            repeats = self.repeats[batch]
            counts += self.entries.joined({f: each @ repeats for f, each in posteriors.items()})
            likelihood += float(row_logs @ repeats)
        return counts, likelihood

    def marginals(self, logs: Floats) -> dict[str, Floats]:
        """p(variable | row), with a line for each row."""
        posteriors = self._posteriors(logs, slice(None))[0].items()
        return {f[-1]: project(table, (*f, ROW), (ROW, f[-1])) for f, table in posteriors}

    def _posteriors(self, logs: Floats, batch: slice) -> tuple[dict[Family, Floats], Floats]:
        """p(family | row), with the rows on the last axis, and log p(row)."""
        tables = self.entries.tables(logs)
        sizes = {family[-1]: table.shape[-1] for family, table in tables.items()}
        own = [Factor.from_logs(family, table) for family, table in tables.items()]
        seen = [_seen(name, self.rows.columns[name][batch], n) for name, n in sizes.items()]
        tree, certain = self._with_rows(seen[0].table.shape[-1]), certain_states(sizes)
        factors = [factor.reduce(certain) for factor in (*own, *seen)]
        collected = collect(tree, factors, {})
        beliefs = _beliefs(tree, collected.conditionals)
        posteriors = {
            family: project(beliefs[home], tree.cliques[home].scope, (*family, ROW))
            for family, home in zip(tables, tree.homes, strict=False)
        }
        return posteriors, collected.conditionals[0] + collected.log_total

    def _with_rows(self, count: int) -> CliqueTree:
        """The tree, hung from a new root that holds only the row."""
        cliques = (
            Clique(each.own, (*each.separator, ROW), 0 if each.parent is None else each.parent + 1)
            for each in self.tree.cliques
        )
        sizes = {**self.tree.sizes, ROW: count}
        return CliqueTree((Clique((ROW,), (), None), *cliques), self._homes, sizes)


def _seen(name: str, column: Ints, size: int) -> Factor:
    return Factor((name, ROW), (column == np.arange(size)[:, None]) | (column == EMPTY))


def _beliefs(tree: CliqueTree, conditionals: tuple[Floats, ...]) -> list[Floats]:
    """p(clique | row), from the root down."""
    beliefs = [np.ones(tree.sizes[ROW])]
    for clique, logs in zip(tree.cliques[1:], conditionals[1:], strict=True):
        assert clique.parent is not None
        above = tree.cliques[clique.parent].scope
        beliefs.append(np.exp(logs) * project(beliefs[clique.parent], above, clique.separator))
    return beliefs
