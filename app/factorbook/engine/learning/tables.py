"""Learning the tables from complete data: count, add the pseudocounts, and normalise each row."""

from collections.abc import Mapping
from numbers import Real

import numpy as np

from factorbook.engine.discrete import BayesianNetwork
from factorbook.engine.factor import Factor, Floats, Ints, normalised_rows
from factorbook.engine.graph import Graph
from factorbook.engine.learning.data import Data
from factorbook.engine.model import Variables
from factorbook.errors import FactorbookError

Family = tuple[str, ...]  # (*parents, child)
Counts = Mapping[Family, Floats | Ints]

MOST_PRIOR = 1e9


def fit(graph: Graph, data: Data, prior: float = 0) -> BayesianNetwork:
    """The maximum likelihood tables or, with `prior` added to every count, the posterior mean."""
    return from_counts(data.variables, count(graph, data), prior)


def count(graph: Graph, data: Data) -> Counts:
    return {family: data.counts(family) for family in families(graph)}


def from_counts(variables: Variables, counts: Counts, prior: float = 0) -> BayesianNetwork:
    check_prior(prior)
    tables = [
        Factor(family, normalised_rows(np.add(table, prior))) for family, table in counts.items()
    ]
    return BayesianNetwork({family[-1]: variables[family[-1]] for family in counts}, tables)


def check_prior(prior: float) -> None:
    if not isinstance(prior, Real) or not 0 <= prior <= MOST_PRIOR:
        raise FactorbookError(
            f"The prior is a pseudocount from 0 to {MOST_PRIOR:g}, not {prior!r}."
        )


def families(graph: Graph) -> list[Family]:
    graph.check_directed("Learning")
    return [(*graph.parents[name], name) for name in graph.nodes]


def row_logs(model: BayesianNetwork, data: Data) -> Floats:
    """The log probability of each row of complete data."""
    check_states(model, data)
    logs = (table.logs.ravel()[data.cells(table.scope)] for table in model.factors)
    return sum(logs, np.zeros(len(data)))


def table_error(estimate: BayesianNetwork, truth: BayesianNetwork) -> float:
    """The mean absolute difference between the entries of two networks on one graph."""
    pairs = ((estimate.tables[name], table) for name, table in truth.tables.items())
    errors = [np.abs(np.exp(ours.spread(true.scope)) - true.values).ravel() for ours, true in pairs]
    return float(np.concatenate(errors).mean())


def check_states(model: BayesianNetwork, data: Data) -> None:
    for name, states in model.variables.items():
        if data.variables.get(name) != states:
            raise FactorbookError(f'The data must give "{name}" the states {", ".join(states)}.')
