"""What the approximate methods share: looking up the factors at an assignment."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import prod

import numpy as np

from factorbook.engine.discrete import require_tables
from factorbook.engine.factor import Factor, Floats, Ints
from factorbook.engine.model import Assignment, Model
from factorbook.errors import FactorbookError

Columns = Mapping[str, Ints]  # for each variable, its state in each of many samples


class NoSampleMatched(FactorbookError):
    """Sampling cannot tell impossible evidence from evidence that is only rare."""

    @classmethod
    def among(cls, count: int) -> "NoSampleMatched":
        return cls(
            f"No sample matched: all {count:,} had weight 0. "
            "The evidence is impossible, or too rare for so few samples."
        )


@dataclass(frozen=True)
class Entry:
    """One cell of a factor: the states of its scope, and the logarithm of its value there."""

    states: Assignment
    log: float


def entry(model: Model, factor: Factor, states: Assignment) -> Entry:
    if missing := [name for name in factor.scope if name not in states]:
        raise FactorbookError(f'This needs a state for "{missing[0]}".')
    here = {name: states[name] for name in factor.scope}
    return Entry(here, float(factor.logs[tuple(model.encode(here).values())]))


def log_product(factors: Iterable[Factor], columns: Columns) -> Floats:
    """For each sample, the logarithm of the product of these factors."""
    total = np.zeros(len(next(iter(columns.values()))))
    for factor in factors:
        cell = np.zeros(len(total), np.intp)  # several times quicker than an index for each axis
        for name, size in zip(factor.scope, factor.logs.shape, strict=True):
            cell *= size
            cell += columns[name]
        total += factor.logs.take(cell)
    return total


class Lookup:
    """Many tables, each with the names of its first axes, stacked so as to be read all at once."""

    def __init__(self, model: Model, tables: Sequence[tuple[Sequence[str], Floats]]):
        flat = [table.reshape(-1, *table.shape[len(names) :]) for names, table in tables]
        self._rows = np.concatenate(flat)
        self._first_rows = np.array(list(accumulate(map(len, flat[:-1]), initial=0)))[:, None]
        self._variables = np.zeros((len(tables), max(len(names) for names, _ in tables)), np.intp)
        self._strides = np.zeros(self._variables.shape, np.int32)
        for i, (names, table) in enumerate(tables):
            for place, name in enumerate(names):
                self._variables[i, place] = model.graph.index[name]
                self._strides[i, place] = prod(table.shape[place + 1 : len(names)])

    def __call__(self, states: Ints) -> Floats:
        """What each table holds for each column of `states`, which has a row for each variable."""
        rows = np.einsum("tv,tvc->tc", self._strides, states.take(self._variables, axis=0))
        return np.asarray(self._rows.take(self._first_rows + rows, axis=0))


def mentions(names: Iterable[str], factors: Iterable[Factor]) -> dict[str, list[Factor]]:
    """For each variable, the factors that mention it."""
    found: dict[str, list[Factor]] = {name: [] for name in names}
    for factor in factors:
        for name in factor.scope:
            found[name].append(factor)
    return found


def observed(model: Model, evidence: Assignment | None) -> dict[str, int]:
    """The evidence as state indices, for a model that has tables."""
    return require_tables(model).encode({} if evidence is None else evidence)
