"""A factor is a table with one axis for each variable in its scope."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from factorbook.errors import FactorbookError

Floats = NDArray[np.float64]
Ints = NDArray[np.integer[Any]]
Number = TypeVar("Number", bound=np.generic)


@dataclass(frozen=True, eq=False)
class Factor:
    """A non-negative function of the variables in `scope`.

    `table` holds the values themselves, or with `is_energy` their negative logarithms. The
    operations work on logarithms, so that no product overflows or rounds to zero.
    """

    scope: tuple[str, ...]
    table: Floats
    is_energy: bool = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "scope", tuple(self.scope))
        try:
            table = np.array(self.table, dtype=float, order="C")
        except (TypeError, ValueError, OverflowError):
            message = f"The table over {', '.join(self.scope)} is not a regular array of numbers."
            raise FactorbookError(message) from None
        object.__setattr__(self, "table", _read_only(table))
        if len(set(self.scope)) != len(self.scope) or self.table.ndim != len(self.scope):
            raise FactorbookError(
                f"The table over {', '.join(self.scope)} needs one axis for each variable, "
                "and each variable once."
            )

    def __reduce__(self) -> tuple[object, ...]:
        """Unpickle through the constructor, so that the table is read-only again."""
        return Factor, (self.scope, self.table, self.is_energy)

    @classmethod
    def from_logs(cls, scope: Sequence[str], logs: Floats) -> "Factor":
        return cls(tuple(scope), -logs, is_energy=True)

    @cached_property
    def values(self) -> Floats:
        with np.errstate(over="ignore"):
            return _read_only(np.exp(-self.table)) if self.is_energy else self.table

    @cached_property
    def logs(self) -> Floats:
        if self.is_energy:
            return _read_only(-self.table)
        with np.errstate(divide="ignore"):
            return _read_only(np.log(self.table))

    def spread(self, scope: Sequence[str]) -> Floats:
        """The logarithms, with their axes arranged to broadcast over a wider scope."""
        return spread(self.logs, self.scope, scope)

    def __mul__(self, other: "Factor") -> "Factor":
        return product([self, other])

    def reduce(self, evidence: Mapping[str, int]) -> "Factor":
        """Fix the observed variables at their state indices, and drop them from the scope."""
        if evidence.keys().isdisjoint(self.scope):
            return self
        index = tuple(evidence.get(name, slice(None)) for name in self.scope)
        scope = tuple(name for name in self.scope if name not in evidence)
        return Factor(scope, self.table[index], self.is_energy)

    def sum_out(self, names: Collection[str]) -> "Factor":
        return self._eliminate(names, log_sum)

    def max_out(self, names: Collection[str]) -> "Factor":
        return self._eliminate(names, log_max)

    def marginal(self, scope: Sequence[str]) -> "Factor":
        """Sum out all but `scope`, and put the axes in its order."""
        return Factor.from_logs(scope, self.sum_out(set(self.scope) - set(scope)).spread(scope))

    @property
    def log_total(self) -> float:
        return float(self.sum_out(self.scope).logs)

    def _eliminate(self, names: Collection[str], combine: Callable[[Floats], Floats]) -> "Factor":
        logs = self.logs
        for axis in reversed(range(len(self.scope))):
            if self.scope[axis] in names:
                logs = combine(logs.transpose(axis, *range(axis), *range(axis + 1, logs.ndim)))
        return Factor.from_logs([name for name in self.scope if name not in names], logs)


def product(factors: Sequence[Factor]) -> Factor:
    """The product of any number of factors; of none, the constant 1."""
    scope = tuple(dict.fromkeys(name for factor in factors for name in factor.scope))
    return Factor.from_logs(scope, sum((each.spread(scope) for each in factors), np.zeros(())))


def spread(table: NDArray[Number], scope: Sequence[str], wider: Sequence[str]) -> NDArray[Number]:
    """A view of a table over `scope`, with its axes arranged to broadcast over `wider`."""
    axes = [scope.index(name) for name in wider if name in scope]
    index = [slice(None) if name in scope else np.newaxis for name in wider]
    return np.asarray(table).transpose(axes)[(*index, ...)]


def log_sum(logs: Floats) -> Floats:
    """Add along the first axis, in logarithms. Taking out the peak keeps the terms in range."""
    if logs.size < 200:  # here numpy's own is quicker; on a large table it is far slower
        return np.asarray(np.logaddexp.reduce(logs))
    peak = np.maximum(logs.max(axis=0), np.finfo(float).min)
    terms = np.subtract(logs, peak, order="C")
    with np.errstate(divide="ignore"):
        return np.asarray(np.log(np.exp(terms, out=terms).sum(axis=0)) + peak)


def log_max(logs: Floats) -> Floats:
    """In place of `log_sum`, this turns sum-product into max-product."""
    return np.asarray(logs.max(axis=0))


def softmax(logs: Floats) -> Floats:
    """Each row of log weights as probabilities. One weight at least in a row is not zero."""
    weights = np.exp(logs - logs.max(axis=-1, keepdims=True))
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def normalised_rows(weights: Floats | Ints) -> Floats:
    """Each row scaled to sum to one. A row of zeros says nothing, so it is made uniform."""
    weights = np.where(weights.any(axis=-1, keepdims=True), weights, 1)
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _read_only(array: Floats) -> Floats:
    array = np.asarray(array)
    array.flags.writeable = False
    return array
