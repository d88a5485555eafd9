"""Carrying a model's numbers over to a changed graph, or to changed states."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from math import log

import numpy as np

from factorbook.engine.discrete import BayesianNetwork, DiscreteModel, MarkovNetwork
from factorbook.engine.factor import Factor, Floats, spread
from factorbook.engine.gaussian import GaussianNetwork, LinearGaussian
from factorbook.engine.graph import Graph
from factorbook.engine.model import Model, Presentation, Variables
from factorbook.playground import limits

NEW_STATES = ("yes", "no")


def carried_over(model: Model, graph: Graph, shown: Presentation) -> Model:
    """A model of the same kind on another graph, with all the numbers that still apply."""
    if isinstance(model, GaussianNetwork):
        return GaussianNetwork([_gaussian(model, graph, name) for name in graph.nodes], shown)
    new = NEW_STATES if any(model.variables.values()) else ()
    variables = {name: model.variables.get(name, new) for name in graph.nodes}
    if isinstance(model, BayesianNetwork):
        return BayesianNetwork(variables, _tables(model, graph, variables), shown)
    if isinstance(model, MarkovNetwork):
        return MarkovNetwork(variables, _potentials(model, graph, variables), shown)
    bare = Model(graph, variables, shown)
    # Written down, a graph without edges would be read back as a directed one.
    return bare if graph.directed or graph.edges else with_tables(bare)


def with_tables(model: Model) -> DiscreteModel:
    """A bare graph, given tables in which every state is equally likely."""
    graph, shown = model.graph, model.presentation
    variables = {name: states or NEW_STATES for name, states in model.variables.items()}
    scopes = model.scopes if graph.directed else graph.edges
    limits.check_tables(scopes, variables)
    ones = [_ones(scope, variables) for scope in scopes]
    if not graph.directed:
        return MarkovNetwork(variables, ones, shown)
    return BayesianNetwork(variables, [Factor(f.scope, rescaled(f.table)) for f in ones], shown)


def with_factors(model: DiscreteModel, *changed: Factor) -> DiscreteModel:
    """The model with these in place of the factors over the same scopes."""
    new = {factor.scope: factor for factor in changed}
    factors = [new.get(factor.scope, factor) for factor in model.factors]
    return rebuilt(model, model.variables, factors, model.presentation)


def with_gaussians(model: GaussianNetwork, *changed: LinearGaussian) -> Model:
    gaussians = {**model.gaussians, **{each.scope[-1]: each for each in changed}}
    return GaussianNetwork(list(gaussians.values()), model.presentation)


def factors_of(model: DiscreteModel, names: Collection[str]) -> list[Factor]:
    """The variables' own tables, or the potentials that hold any of them."""
    start = -1 if model.graph.directed else 0
    return [f for f in model.factors if any(name in names for name in f.scope[start:])]


def rebuilt(
    model: DiscreteModel, variables: Variables, factors: Sequence[Factor], shown: Presentation
) -> DiscreteModel:
    kind = BayesianNetwork if model.graph.directed else MarkovNetwork
    return kind(variables, factors, shown)


def refitted(factor: Factor, scope: Sequence[str], variables: Variables) -> Factor:
    """Averaged over the variables that it loses, and repeated over those that it gains."""
    table, kept = factor.table, list(factor.scope)
    for name in (each for each in factor.scope if each not in scope):
        table = _average(table, kept.index(name), factor.is_energy)
        kept.remove(name)
    shape = [len(variables[name]) for name in scope]
    repeated = np.broadcast_to(spread(table, kept, scope), shape)
    return Factor(tuple(scope), repeated, factor.is_energy)


def restated(factor: Factor, name: str, sources: Sequence[int | None], directed: bool) -> Factor:
    """Each state of `name` takes the entries of the old state at its source; None is a new one."""
    if name not in factor.scope:
        return factor
    axis = factor.scope.index(name)
    own = directed and name == factor.scope[-1]
    average = _average(factor.table, axis, factor.is_energy)
    new = np.zeros_like(average) if own else average
    table = np.stack([new if i is None else factor.table.take(i, axis) for i in sources], axis)
    return Factor(factor.scope, rescaled(table) if own else table, factor.is_energy)


def turned_round(model: BayesianNetwork, tail: str, head: str) -> list[Factor]:
    """Bayes' rule for one arrow. It is exact if the two ends have the same other parents."""
    first, second = model.tables[tail], model.tables[head]
    others = tuple(name for name in second.scope[:-1] if name != tail)
    shared = tuple(name for name in others if name in first.scope)

    def joint(narrow: Factor, scope: tuple[str, ...], other: Factor) -> Floats:
        limits.check_tables([scope], model.variables)
        kept = (*shared, *dict.fromkeys((tail, narrow.scope[-1])))
        averaged = spread(refitted(narrow, kept, model.variables).table, kept, scope)
        return averaged * spread(other.table, other.scope, scope)

    given = (*first.scope[:-1], head, tail)
    return [
        Factor(given, rescaled(joint(second, given, first))),
        Factor((*others, head), joint(first, (*others, head, tail), second).sum(axis=-1)),
    ]


def rescaled(table: Floats) -> Floats:
    """Each row made to sum to 1. One that holds nothing becomes uniform."""
    table = np.where(table.sum(axis=-1, keepdims=True) > 0, table, 1)
    return np.asarray(table / table.sum(axis=-1, keepdims=True))


def _average(table: Floats, axis: int, is_energy: bool) -> Floats:
    if is_energy:
        return np.asarray(log(table.shape[axis]) - np.logaddexp.reduce(-table, axis))
    return np.asarray((table / table.shape[axis]).sum(axis))


def _ones(scope: Sequence[str], variables: Variables) -> Factor:
    return Factor(tuple(scope), np.ones([len(variables[name]) for name in scope]))


def _tables(model: BayesianNetwork, graph: Graph, variables: Variables) -> list[Factor]:
    scopes = [(*graph.parents[name], name) for name in graph.nodes]
    limits.check_tables(scopes, variables)
    uniform = np.full(len(NEW_STATES), 1 / len(NEW_STATES))
    return [
        refitted(model.tables.get(scope[-1]) or Factor(scope[-1:], uniform), scope, variables)
        for scope in scopes
    ]


def _potentials(model: MarkovNetwork, graph: Graph, variables: Variables) -> list[Factor]:
    kept = [(factor, scope) for factor in model.factors for scope in _remains(factor.scope, graph)]
    limits.check_tables((scope for _, scope in kept), variables)
    joined = {frozenset(pair) for _, scope in kept for pair in combinations(scope, 2)}
    new = [_ones(edge, variables) for edge in graph.edges if frozenset(edge) not in joined]
    return [*(refitted(factor, scope, variables) for factor, scope in kept), *new]


def _remains(scope: tuple[str, ...], graph: Graph) -> Iterator[tuple[str, ...]]:
    """The largest parts of a potential's scope that are still cliques, but not stranded nodes."""
    nodes = tuple(name for name in scope if name in graph.index)
    edges = tuple((a, b) for a, b in combinations(nodes, 2) if b in graph.neighbours[a])
    cliques = Graph(nodes, edges, directed=False).maximal_cliques()
    return (clique for clique in cliques if len(clique) > 1 or clique == scope)


def _gaussian(model: GaussianNetwork, graph: Graph, name: str) -> LinearGaussian:
    """A new parent has weight 0, and a lost one is held at its mean."""
    old, parents = model.gaussians.get(name) or LinearGaussian((name,)), graph.parents[name]
    weights = dict(zip(old.parents, old.weights, strict=True))
    lost = sum(w * model.posterior()[p][0] for p, w in weights.items() if p not in parents)
    kept = tuple(weights.get(parent, 0) for parent in parents)
    return LinearGaussian((*parents, name), old.mean + lost, kept, old.variance)
