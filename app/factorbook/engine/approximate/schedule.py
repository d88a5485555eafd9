"""The order of a Gibbs sweep, and the tables that make it quick.

Variables that share no factor do not look at each other, so updating them together is the same as
updating them in turn. We colour the variables so, and update a whole colour in every chain with a
few array operations.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate, count, groupby
from math import prod

import numpy as np

from factorbook.engine.approximate.entries import Lookup, mentions
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Factor, Floats, Ints, product, softmax
from factorbook.engine.sampling import stretch_ends

_TINY_VARIABLES, _TINY_STATES = 8, 256
_KEPT_CELLS = 5000  # a schedule is kept for next time if the model's tables have no more

Move = tuple[list[float], list[int]]  # where each stretch of [0, 1) ends, and where it leads


def schedule(model: DiscreteModel, observed: Iterable[str] = ()) -> "Schedule":
    small = sum(factor.table.size for factor in model.factors) <= _KEPT_CELLS
    return (_kept_schedule if small else Schedule)(model, frozenset(observed))


def is_tiny(model: DiscreteModel) -> bool:
    """Whether it has so few assignments that the `moves` from all of them can be listed."""
    return _are_few(model, model.variables)


class Schedule:
    """It depends on which variables are observed, but not on their states."""

    def __init__(self, model: DiscreteModel, observed: frozenset[str]):
        around = mentions(model.variables, model.factors)
        groups = _groups({n: around[n] for n in around if n not in observed}, model.sizes)
        self.model, self.order = model, tuple(name for group in groups for name in group)
        self.groups = [_Group(model, group, around) for group in groups]

    @cached_property
    def factors(self) -> Lookup:
        factors = self.model.factors or [Factor((), np.ones(()))]
        return Lookup(self.model, [(f.scope, f.logs) for f in factors])

    @cached_property
    def every(self) -> Ints:
        """A column for each assignment."""
        return np.indices(tuple(self.model.sizes.values())).reshape(len(self.model.sizes), -1)

    @cached_property
    def moves(self) -> list[list[Move]]:
        """For each update of a sweep, its move from each assignment."""
        sizes = list(self.model.sizes.values())
        return [
            _moves(logs, self.every[variable], stride=prod(sizes[variable + 1 :]))
            for group in self.groups
            for variable, logs in zip(group.variables, group.logs(self.every), strict=True)
        ]


_kept_schedule = lru_cache(maxsize=16)(Schedule)


def _moves(logs: Floats, states: Ints, stride: int) -> list[Move]:
    """No chain is ever at an assignment whose row is all zeros, so any move will do for it."""
    ends = stretch_ends(softmax(np.maximum(logs, np.finfo(float).min)))
    leads = (np.arange(len(logs)) - stride * states)[:, None] + stride * np.arange(logs.shape[1])
    return list(zip(ends.tolist(), leads.tolist(), strict=True))


class _Group:
    """Variables of one colour and size. A term is one of them with a factor that mentions it.
    Each term's table has a row for each state of the rest of its scope."""

    def __init__(
        self, model: DiscreteModel, names: Sequence[str], around: Mapping[str, Sequence[Factor]]
    ):
        factors = [_merged(model, name, around[name]) for name in names]
        terms = [(name, f) for name, its in zip(names, factors, strict=True) for f in its]
        rests = [[each for each in f.scope if each != name] for name, f in terms]
        tables = [f.spread([*rest, name]) for (name, f), rest in zip(terms, rests, strict=True)]
        self.variables = np.array([model.graph.index[name] for name in names])
        self.terms = Lookup(model, list(zip(rests, tables, strict=True)))
        self.first_terms = np.array(list(accumulate(map(len, factors[:-1]), initial=0)))

    def logs(self, states: Ints) -> Floats:
        """For each variable and chain, the log weight of each of the variable's states."""
        terms = self.terms(states)
        one_each = len(terms) == len(self.variables)
        return terms if one_each else np.add.reduceat(terms, self.first_terms)

    def update(self, states: Ints, power: float, random: np.random.Generator) -> None:
        """With Gumbel noise added, each state's chance of being largest is in proportion to its
        weight. So there is nothing to normalise, and nothing can overflow."""
        logs = self.logs(states)
        if logs.shape[2] == 2:  # only the difference of two noises matters, and that is logistic
            noise = random.logistic(0, 1 / power, logs.shape[:2])
            states[self.variables] = logs[..., 1] + noise > logs[..., 0]
        else:
            states[self.variables] = (logs + random.gumbel(0, 1 / power, logs.shape)).argmax(axis=2)


def _merged(model: DiscreteModel, name: str, factors: Sequence[Factor]) -> Sequence[Factor]:
    """The factors that mention a variable: multiplied into one, if that stays small."""
    scope = {name, *(each for factor in factors for each in factor.scope)}
    if factors and not _are_few(model, scope):
        return factors
    return [product([Factor((name,), np.ones(model.sizes[name])), *factors])]


def _are_few(model: DiscreteModel, names: Collection[str]) -> bool:
    return len(names) <= _TINY_VARIABLES and prod(model.shape(list(names))) <= _TINY_STATES


def _groups(around: Mapping[str, Sequence[Factor]], sizes: Mapping[str, int]) -> list[list[str]]:
    """Give each variable the first colour that none of its blanket has."""
    colours: dict[str, int] = {}
    for name, factors in around.items():
        taken = {colours.get(other) for factor in factors for other in factor.scope}
        colours[name] = next(colour for colour in count() if colour not in taken)
    kinds = {name: (colour, sizes[name]) for name, colour in colours.items()}
    return [list(names) for _, names in groupby(sorted(kinds, key=kinds.__getitem__), kinds.get)]
