"""Rejection sampling and likelihood weighting. Both give each ancestral sample a weight.

Rejection draws every variable, and gives weight 1 or 0 as the sample matches the evidence or not.
Likelihood weighting fixes the observed variables, and weighs by their chance of coming up so.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import fsum, log

import numpy as np
from numpy.typing import ArrayLike

from factorbook.engine import sampling
from factorbook.engine.approximate.entries import (
    Columns,
    Entry,
    NoSampleMatched,
    entry,
    log_product,
    observed,
)
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Factor, Floats, Ints, softmax
from factorbook.engine.model import Assignment
from factorbook.engine.sampling import MOST_SAMPLES, Seed, check_count


@dataclass(frozen=True, eq=False)
class Weighted:
    """Samples with weights. Any estimate from them raises NoSampleMatched if all are zero."""

    model: DiscreteModel
    samples: Columns
    log_weights: Floats

    @property
    def count(self) -> int:
        return len(self.log_weights)

    def marginal(self, name: str) -> Floats:
        """Each state's share of the weight."""
        self.model.graph.check([name])
        return np.bincount(self.samples[name], self.shares, self.model.sizes[name]).astype(float)

    def first(self, count: int) -> "Weighted":
        samples = {name: column[:count] for name, column in self.samples.items()}
        return Weighted(self.model, samples, self.log_weights[:count])

    def states(self, index: int) -> dict[str, str]:
        """One sample, by state names."""
        return {name: self.model.variables[name][at[index]] for name, at in self.samples.items()}

    @cached_property
    def matched(self) -> int:
        """How many samples have a weight that is not zero."""
        return int(np.count_nonzero(np.isfinite(self.log_weights)))

    @cached_property
    def shares(self) -> Floats:
        """The weights, scaled to sum to one."""
        if not self.matched:
            raise NoSampleMatched.among(self.count)
        return softmax(self.log_weights)

    @property
    def effective_size(self) -> float:
        return float(1 / np.square(self.shares).sum())

    @property
    def log_mean_weight(self) -> float:
        """The mean weight estimates P(evidence); or, after annealing, Z."""
        return float(self.log_weights.max() - log(self.shares.max() * self.count))

    def probability(self, event: Assignment) -> tuple[float, float]:
        """The event's estimated probability, and the standard error of that estimate."""
        _, [estimate], [error] = self.running(event, [self.count])
        return float(estimate), float(error)

    def running(self, event: Assignment, counts: ArrayLike) -> tuple[Ints, Floats, Floats]:
        """Of these rising counts, those by which a sample had matched; and by each of them, the
        event's estimated probability and its standard error."""
        counts = np.asarray(counts)
        logs, starts = self.log_weights[: counts[-1]], np.concatenate([[0], counts[:-1]])
        hits = holds(self.model.encode(event), self.samples)[: len(logs)]
        peaks = np.maximum.reduceat(logs, starts)
        if not (matched := np.maximum.accumulate(peaks) > -np.inf).any():
            raise NoSampleMatched.among(len(logs))
        # Each stretch is scaled by its own largest weight, lest a later one round it to zero.
        peaks[peaks == -np.inf] = 0
        weights = np.exp(logs - peaks.repeat(counts - starts))
        parts = weights * np.array([hits, ~hits])
        with np.errstate(divide="ignore"):
            sums, squares = (
                np.logaddexp.accumulate(np.log(np.add.reduceat(part, starts, 1)) + scale, 1)
                for part, scale in ((parts, peaks), (parts * weights, 2 * peaks))
            )
        total = np.logaddexp(*sums[:, matched])
        yes, no = np.exp(sums[:, matched] - total)
        square_yes, square_no = np.exp(squares[:, matched] - 2 * total)
        return counts[matched], yes, np.sqrt(square_yes * no**2 + square_no * yes**2)


@dataclass(frozen=True)
class Weight:
    """A sample's likelihood weight: one entry from the table of each observed variable."""

    entries: tuple[Entry, ...]

    @property
    def log(self) -> float:
        return fsum(each.log for each in self.entries)


def rejection_sampling(
    model: DiscreteModel, evidence: Assignment | None, count: int, seed: Seed = None
) -> Weighted:
    seen = observed(model, evidence)
    check_count("samples", count, MOST_SAMPLES)
    samples = sampling.sample(model, count, seed)
    return Weighted(model, samples, np.where(holds(seen, samples), 0.0, -np.inf))


def likelihood_weighting(
    model: DiscreteModel, evidence: Assignment | None, count: int, seed: Seed = None
) -> Weighted:
    seen = observed(model, evidence)
    check_count("samples", count, MOST_SAMPLES)
    samples = sampling.sample(model, count, seed, fixed=seen)
    return Weighted(model, samples, log_product(_tables_of(model, seen), samples))


def weigh(model: DiscreteModel, sample: Assignment, evidence: Assignment) -> Weight:
    """The weight of one sample, which need name only the variables that were drawn."""
    tables = _tables_of(model, observed(model, evidence))
    model.encode(sample)
    return Weight(tuple(entry(model, table, {**sample, **evidence}) for table in tables))


def holds(event: Mapping[str, int], samples: Columns) -> np.ndarray:
    """Whether each sample has all these states."""
    hits = np.ones(next(iter(samples.values())).shape, bool)
    for name, state in event.items():
        hits &= samples[name] == state
    return hits


def _tables_of(model: DiscreteModel, seen: Mapping[str, int]) -> list[Factor]:
    return [table for table in model.conditionals if table.scope[-1] in seen]
