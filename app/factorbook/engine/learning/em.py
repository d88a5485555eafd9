"""Expectation maximisation: learning the tables when some cells, or whole columns, are empty.

The E step shares each row among its completions, in proportion to their posterior probability. The
M step treats these expected counts as if they were real. See Dempster, Laird and Rubin (1977).
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import numpy as np

from factorbook.engine.discrete import BayesianNetwork
from factorbook.engine.factor import Floats
from factorbook.engine.graph import Graph
from factorbook.engine.learning.completion import Completer, completer
from factorbook.engine.learning.data import Data
from factorbook.engine.learning.entries import Entries, logarithms
from factorbook.engine.learning.tables import Counts, check_prior, check_states, row_logs
from factorbook.engine.sampling import Seed
from factorbook.errors import ImpossibleEvidence


@dataclass(eq=False)
class Iteration:
    """Some tables, how well they do, and the expected counts from which the next will be made."""

    entries: Entries
    estimates: Floats  # for each entry
    expected: Floats  # likewise
    log_likelihood: float
    objective: float  # the log likelihood plus the log prior, up to a constant

    @cached_property
    def model(self) -> BayesianNetwork:
        return self.entries.network(self.estimates)

    @property
    def counts(self) -> Counts:
        return self.entries.tables(self.expected)


def em(start: BayesianNetwork, data: Data, prior: float = 0) -> Iterator[Iteration]:
    """The start, and then each iteration, without end."""
    e_step = _completer(start, data)
    return iterate(e_step, e_step.entries.of(start), prior)


def iterate(e_step: Completer, estimates: Floats, prior: float = 0) -> Iterator[Iteration]:
    check_prior(prior)
    while True:
        now = judged(e_step, estimates, prior)
        if now.log_likelihood == -np.inf:
            raise ImpossibleEvidence("EM cannot start from tables that make a row impossible.")
        yield now
        estimates = e_step.entries.normalised(now.expected, prior)  # the M step


def judged(e_step: Completer, estimates: Floats, prior: float = 0) -> Iteration:
    """The log prior is what `prior` imaginary rows in every cell add to the log likelihood."""
    logs = logarithms(estimates)
    expected, likelihood = e_step.expected_counts(logs)
    log_prior = prior and prior * float(logs.sum())
    return Iteration(e_step.entries, estimates, expected, likelihood, likelihood + log_prior)


def until_settled(
    iterations: Iterator[Iteration], most: int = 1000, tolerance: float = 1e-6
) -> list[Iteration]:
    """The start and at most `most` iterations, ending with one that gains under `tolerance`."""
    run = [next(iterations)]
    for iteration in islice(iterations, most):
        run.append(iteration)
        if iteration.objective - run[-2].objective < tolerance:
            break
    return run


def log_likelihood(model: BayesianNetwork, data: Data) -> float:
    """The log probability of the cells that are filled in."""
    if not data.empty_cells:
        return float(row_logs(model, data).sum())
    e_step = _completer(model, data)
    return judged(e_step, e_step.entries.of(model)).log_likelihood


def random_start(graph: Graph, data: Data, seed: Seed = None) -> BayesianNetwork:
    entries = Entries(graph, data)
    return entries.network(entries.drawn(seed))


def uniform_start(graph: Graph, data: Data) -> BayesianNetwork:
    entries = Entries(graph, data)
    return entries.network(entries.uniform)


def _completer(model: BayesianNetwork, data: Data) -> Completer:
    """Equal rows are done once."""
    check_states(model, data)
    return completer(Entries(model.graph, data), *data.distinct())
