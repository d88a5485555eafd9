"""One distribution, described by another graph: undirected, redirected, or regrouped."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations, groupby, islice
from typing import NamedTuple

from factorbook.engine.discrete import BayesianNetwork, DiscreteModel
from factorbook.engine.elimination import Scope
from factorbook.engine.equivalence import immoralities
from factorbook.engine.factor import Factor, normalised_rows
from factorbook.engine.graph import Edge, Graph
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError, TooLarge

MOST_CLIQUES = 2_000


class Marriage(NamedTuple):
    """The new edges that put a child and all its parents in one clique."""

    child: str
    edges: tuple[Edge, ...]


def marriages(graph: Graph) -> Iterator[Marriage]:
    """The steps of moralising. What remains after them is to drop the arrowheads."""
    married: set[Edge] = set()
    for child, group in groupby(immoralities(graph), key=lambda each: each.collider):
        if new := tuple((a, b) for a, _, b in group if (a, b) not in married):
            married.update(new)
            yield Marriage(child, new)


def orient(graph: Graph) -> Graph:
    """Give every edge a direction, with no cycle; and if it can be done, with no immorality.

    This is maximum cardinality search: the next node is one with the most neighbours so far.
    """
    waiting, rank = dict.fromkeys(graph.nodes, 0), dict[str, int]()
    while waiting:
        node = max(waiting, key=waiting.__getitem__)
        rank[node] = len(rank)
        del waiting[node]
        for other in waiting.keys() & graph.neighbours[node]:
            waiting[other] += 1
    edges = tuple((a, b) if rank[a] < rank[b] else (b, a) for a, b in graph.edges)
    return Graph(graph.nodes, edges)


def reverse(graph: Graph, edges: Collection[Edge]) -> Graph:
    """The graph with these arrows turned round. Refuses to make a cycle."""
    if missing := set(edges) - set(graph.edges if graph.directed else ()):
        raise FactorbookError("There is no arrow {} -> {} to reverse.".format(*min(missing)))
    return Graph(graph.nodes, tuple((b, a) if (a, b) in edges else (a, b) for a, b in graph.edges))


def refit(model: DiscreteModel, graph: Graph) -> BayesianNetwork:
    """The network on another directed graph whose tables are the model's own conditionals.

    It is the same distribution exactly when the model has every independence that `graph` implies.
    """
    if not graph.directed or set(graph.nodes) != set(model.variables):
        raise FactorbookError("This needs a directed graph over the model's own variables.")
    tables = [conditional(model, scope) for scope in Model(graph).scopes]
    return BayesianNetwork(model.variables, tables, model.presentation)


def conditional(model: DiscreteModel, family: Scope) -> Factor:
    """The model's distribution of the last of these variables, given the others."""
    return Factor(family, normalised_rows(model.joint(family)))


def by_clique(scopes: Sequence[Scope], nodes: Sequence[str]) -> dict[Scope, list[int]]:
    """Each maximal clique of the undirected graph, with the factors to multiply into it."""
    import networkx

    edges = tuple(pair for scope in scopes for pair in combinations(scope, 2))
    graph = Graph(tuple(nodes), edges, directed=False)
    if any(islice(networkx.find_cliques(graph.to_networkx()), MOST_CLIQUES, None)):
        raise TooLarge(f"Factors can be gathered into at most {MOST_CLIQUES:,} cliques.")
    groups: dict[Scope, list[int]] = {clique: [] for clique in graph.maximal_cliques()}
    for i, scope in enumerate(scopes):
        groups[next(filter(set(scope).issubset, groups))].append(i)
    return groups
