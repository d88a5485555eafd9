"""A model's numbers as grids to type in."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil, inf

import numpy as np

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Factor, Floats
from factorbook.engine.gaussian import GaussianNetwork, LinearGaussian
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.figures.typed import read_number
from factorbook.playground import tables

MOST_CELLS_SHOWN = 200


@dataclass(frozen=True)
class Grid:
    """One page of the rows of a factor."""

    model: DiscreteModel
    factor: Factor
    page: int = 0

    @property
    def columns(self) -> tuple[str, ...]:
        return self.model.variables[self.factor.scope[-1]]

    @property
    def pages(self) -> int:
        return ceil(len(self._table) / self._length)

    @property
    def rows(self) -> list[tuple[dict[str, str], list[str]]]:
        """The states that each row is for, and its entries."""
        keys = self.factor.scope[:-1]
        return [(self.model.decode(keys, i), [*map(shown, self._table[i])]) for i in self._span]

    def filled(self, typed: Sequence[str]) -> DiscreteModel:
        table, width = self._table.copy(), len(self.columns)
        _check_count(typed, len(self._span) * width)
        for i, start in zip(self._span, range(0, len(typed), width), strict=True):
            table[i] = self._row(typed[start : start + width], table[i])
        factor = replace(self.factor, table=table.reshape(self.factor.table.shape))
        return tables.with_factors(self.model, factor)

    def _row(self, typed: Sequence[str], old: Floats) -> Floats:
        """In a conditional table, the empty cells share what the others leave."""
        empty = np.array([self.model.graph.directed and not text.strip() for text in typed])
        row = np.array([0 if e else _read(t, x) for e, t, x in zip(empty, typed, old, strict=True)])
        return np.where(empty, max(1 - row.sum(), 0) / max(empty.sum(), 1), row)

    @property
    def _table(self) -> Floats:
        return self.factor.table.reshape(-1, len(self.columns))

    @property
    def _length(self) -> int:
        return max(MOST_CELLS_SHOWN // len(self.columns), 1)

    @property
    def _span(self) -> range:
        start = self.page % self.pages * self._length
        return range(len(self._table))[start : start + self._length]


def shown(value: float) -> str:
    return f"{value + 0.0:.4g}"


def set_gaussian(model: GaussianNetwork, name: str, typed: Sequence[str]) -> Model:
    """From the mean, each parent's weight and the variance."""
    old = model.gaussians[name]
    values = (old.mean, *old.weights, old.variance)
    _check_count(typed, len(values))
    mean, *weights, variance = map(_read, typed, values)
    return tables.with_gaussians(model, LinearGaussian(old.scope, mean, tuple(weights), variance))


def _read(text: str, old: float) -> float:
    """An entry that still reads as it was shown stays exact."""
    if text == shown(old):
        return old
    return inf if text.strip().lower() in ("inf", "∞") else read_number(text)


def _check_count(typed: Sequence[str], wanted: int) -> None:
    if len(typed) != wanted:
        raise FactorbookError(f"This table has {wanted} entries, not {len(typed)}.")
