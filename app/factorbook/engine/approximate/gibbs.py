"""Gibbs sampling: redraw one variable at a time, given its Markov blanket."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import fsum

import numpy as np

from factorbook.engine.approximate.chains import MOST_CHAINS, Chains
from factorbook.engine.approximate.entries import Entry, entry, observed
from factorbook.engine.approximate.weighting import holds
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Floats, Ints, softmax
from factorbook.engine.model import Assignment
from factorbook.engine.sampling import MOST_DRAWS, Seed, check_count, generator
from factorbook.errors import ImpossibleEvidence

MOST_SWEEPS = 10**6


@dataclass(frozen=True, eq=False)
class Conditional:
    """P(variable | all the rest). For each of its states, `entries` holds an entry of each factor
    that mentions it, and `logs` the logarithm of their product."""

    variable: str
    blanket: Assignment
    entries: tuple[tuple[Entry, ...], ...]
    logs: Floats

    @property
    def probabilities(self) -> Floats:
        return softmax(self.logs)


@dataclass(frozen=True, eq=False)
class Update:
    model: DiscreteModel
    variable: str
    before: Assignment
    after: Assignment

    @cached_property
    def conditional(self) -> Conditional:
        return conditional(self.model, self.variable, self.before)


@dataclass(frozen=True, eq=False)
class Run:
    """For each variable, its state after each sweep (a row) in each chain (a column)."""

    model: DiscreteModel
    samples: dict[str, Ints]

    def between(self, start: int, stop: int) -> "Run":
        return Run(self.model, {name: rows[start:stop] for name, rows in self.samples.items()})

    def marginal(self, name: str) -> Floats:
        self.model.graph.check([name])
        states = self.samples[name].ravel()
        return np.asarray(np.bincount(states, minlength=self.model.sizes[name]) / len(states))

    def trace(self, event: Assignment) -> np.ndarray:
        """Whether the event holds, after each sweep in each chain."""
        return holds(self.model.encode(event), self.samples)

    def r_hat(self, event: Assignment) -> float:
        """The spread of all the samples over the spread within a chain. It is near 1 if the chains
        agree about the event, and infinite if each is frozen and they differ."""
        trace = self.trace(event)
        overall, within = float(trace.var()), float(trace.var(axis=0).mean())
        return (overall / within) ** 0.5 if within else np.inf if overall else 1.0


def conditional(model: DiscreteModel, name: str, states: Assignment) -> Conditional:
    """`states` must cover the variable's blanket. Whatever else it holds makes no difference."""
    observed(model, states)
    model.graph.check([name])
    factors = [factor for factor in model.factors if name in factor.scope]
    entries = tuple(
        tuple(entry(model, factor, {**states, name: state}) for factor in factors)
        for state in model.variables[name]
    )
    logs = np.array([fsum(each.log for each in row) for row in entries])
    if np.isinf(logs).all():
        raise ImpossibleEvidence(f'This state of its blanket leaves "{name}" no possible state.')
    blanket = {each: states[each] for each in model.graph.sorted(model.blanket(name))}
    return Conditional(name, blanket, entries, logs)


def gibbs_sampling(
    model: DiscreteModel,
    evidence: Assignment | None,
    sweeps: int,
    seed: Seed = None,
    *,
    chains: int = 256,
    burn_in: int = 100,
    scattered: bool = False,
) -> Run:
    """Discard `burn_in` sweeps of each chain, and keep the next `sweeps`."""
    observed(model, evidence)
    check_count("chains", chains, MOST_CHAINS)
    most = min(MOST_SWEEPS, MOST_DRAWS // (chains * len(model.variables)))
    check_count("sweeps", sweeps, most)
    check_count("sweeps of burn-in", burn_in, most, least=0)
    walk = Chains(model, evidence or {}, chains, generator(seed))
    walk.start(scattered)
    for _ in range(burn_in):
        walk.sweep()
    return Run(model, walk.columns(walk.run(sweeps).swapaxes(0, 1)))


def updates(
    model: DiscreteModel, evidence: Assignment | None = None, seed: Seed = None
) -> Iterator[Update]:
    """One chain from a scattered start, an update at a time, for as long as you ask."""
    observed(model, evidence)
    walk = Chains(model, evidence or {}, 1, generator(seed))
    walk.start(scattered=True)
    now = _named(walk)
    while walk.order:
        walk.sweep()
        swept = _named(walk)
        for name in walk.order:
            before, now = now, {**now, name: swept[name]}
            yield Update(model, name, before, now)


def _named(walk: Chains) -> dict[str, str]:
    return {name: walk.model.variables[name][at[0]] for name, at in walk.columns().items()}
