"""Data: a column for each variable and a row for each case, with some cells perhaps empty."""

from collections.abc import Collection, Mapping, Sequence
from copy import copy
from functools import cached_property
from math import prod

import numpy as np
from frozendict import frozendict
from numpy.typing import ArrayLike

from factorbook.engine import validation
from factorbook.engine.elimination import cells
from factorbook.engine.factor import Ints
from factorbook.engine.model import Model, Variables
from factorbook.engine.sampling import Seed, generator
from factorbook.errors import FactorbookError, TooLarge, unknown

EMPTY = -1
MOST_TABLE = 1_000_000  # cells


class Data:
    """Each cell holds the index of a state, or EMPTY. A variable with no column is hidden."""

    def __init__(self, variables: Variables, columns: Mapping[str, ArrayLike]):
        validation.check_variables(variables)
        self.variables: Variables = frozendict({n: tuple(s) for n, s in variables.items()})
        self.sizes = {name: len(states) for name, states in variables.items()}
        given = {name: self._checked(name, column) for name, column in columns.items()}
        if len(lengths := set(map(len, given.values()))) != 1:
            raise FactorbookError("Data need at least one column, and all must be equally long.")
        self.count = lengths.pop()
        hidden = np.broadcast_to(np.int8(EMPTY), self.count)
        self.columns = frozendict({name: given.get(name, hidden) for name in variables})

    @classmethod
    def drawn(cls, model: Model, count: int, seed: int | None = None) -> "Data":
        return cls(model.variables, model.sample(count, seed))

    def __len__(self) -> int:
        return self.count

    def __repr__(self) -> str:
        return f"<Data with {self.count:,} rows of {len(self.variables)} variables>"

    @cached_property
    def empty_cells(self) -> int:
        return sum(int(np.count_nonzero(column == EMPTY)) for column in self.columns.values())

    def rows(self, which: slice | np.ndarray) -> "Data":
        return self._with({name: column[which] for name, column in self.columns.items()})

    def complete(self) -> "Data":
        """Only the rows with no empty cell."""
        return self.rows(np.all([column != EMPTY for column in self.columns.values()], axis=0))

    def hiding(self, names: Collection[str]) -> "Data":
        self._check_names(names)
        blank = {name: np.full_like(self.columns[name], EMPTY) for name in names}
        return self._with({**self.columns, **blank})

    def with_gaps(self, share: float, seed: Seed = None) -> "Data":
        """Rub out each cell with this probability. The first rows' gaps ignore how many follow."""
        if not 0 <= share <= 1:
            raise FactorbookError(f"The share of empty cells lies between 0 and 1, not at {share}.")
        gaps = share > generator(seed).random((self.count, len(self.columns))).T
        columns = zip(self.columns.items(), gaps, strict=True)
        return self._with({name: np.where(gap, EMPTY, column) for (name, column), gap in columns})

    def distinct(self) -> tuple["Data", Ints]:
        """Each different row once, and how often it occurs."""
        _, firsts, repeats = np.unique(self._keys(), return_index=True, return_counts=True)
        return self.rows(firsts), repeats

    def kinds(self) -> tuple["Data", Ints]:
        """Each different row once, and for each row of the data which of them it is."""
        _, firsts, which = np.unique(self._keys(), return_index=True, return_inverse=True)
        return self.rows(firsts), which

    def shape(self, scope: Sequence[str]) -> tuple[int, ...]:
        self._check_names(scope)
        if cells(scope, self.sizes) > MOST_TABLE:
            raise TooLarge(f'The table of "{scope[-1]}" may have at most {MOST_TABLE:,} cells.')
        return tuple(self.sizes[name] for name in scope)

    def cells(self, scope: Sequence[str]) -> Ints:
        """For each row, the cell that it falls in of a flattened table over `scope`."""
        if self.empty_cells:
            raise FactorbookError("This needs complete data. Use EM, or keep the complete() rows.")
        found = np.zeros(self.count, np.int32)
        for name, size in zip(scope, self.shape(scope), strict=True):
            found *= size
            found += self.columns[name]
        return found

    def counts(self, scope: Sequence[str]) -> Ints:
        """How many rows have each assignment, with an axis for each variable."""
        tally = np.bincount(self.cells(scope), minlength=cells(scope, self.sizes))
        return tally.reshape(self.shape(scope))

    def _keys(self) -> np.ndarray:
        """Each row as one value: a number if it fits in one, since numbers sort far quicker."""
        if (most := prod(size + 1 for size in self.sizes.values())) >= 2**63:
            table = np.stack(list(self.columns.values()), axis=1)
            return table.view(f"V{table.strides[0]}").ravel()
        keys = np.zeros(self.count, np.min_scalar_type(-most - 1))
        for name, column in self.columns.items():
            keys = keys * (self.sizes[name] + 1) + column + 1
        return keys

    def _with(self, columns: Mapping[str, Ints]) -> "Data":
        """Columns made from these need no checking."""
        data = copy(self)
        vars(data).pop("empty_cells", None)
        for column in columns.values():
            column.flags.writeable = False
        data.columns, data.count = frozendict(columns), len(next(iter(columns.values())))
        return data

    def _check_names(self, names: Collection[str]) -> None:
        for name in names:
            if name not in self.variables:
                raise unknown("variable", name, self.variables, "in the data")

    def _checked(self, name: str, values: ArrayLike) -> Ints:
        self._check_names([name])
        column, size = np.asarray(values), self.sizes[name]
        whole = column.ndim == 1 and (column.dtype.kind in "iu" or not column.size)
        if not whole or not EMPTY <= column.min(initial=0) <= column.max(initial=0) < size:
            raise FactorbookError(
                f'The column "{name}" must be a list of state indices from 0 to {size - 1}, '
                f"with {EMPTY} for an empty cell."
            )
        column = column.astype(np.min_scalar_type(-size))
        column.flags.writeable = False
        return column
