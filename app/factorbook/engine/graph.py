"""The structure of a model: a directed acyclic graph, or an undirected graph."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import combinations
from typing import TYPE_CHECKING

from frozendict import frozendict

from factorbook.errors import FactorbookError, unknown

if TYPE_CHECKING:
    import networkx

Edge = tuple[str, str]
Adjacency = Mapping[str, tuple[str, ...]]


class Cycle(FactorbookError):
    """Arrows that lead back to where they started."""

    nodes: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Graph:
    """Nodes and edges, both kept in the order in which they were first given."""

    nodes: tuple[str, ...]
    edges: tuple[Edge, ...]
    directed: bool = True

    def __post_init__(self) -> None:
        distinct: dict[object, Edge] = {}
        for tail, head in self.edges:
            self.check((tail, head))
            if tail == head:
                raise _cycle([tail, head])
            distinct.setdefault(
                (tail, head) if self.directed else frozenset((tail, head)), (tail, head)
            )
        object.__setattr__(self, "edges", tuple(distinct.values()))
        _ = self.order  # refuses a cycle

    @cached_property
    def index(self) -> Mapping[str, int]:
        return frozendict({node: i for i, node in enumerate(self.nodes)})

    @cached_property
    def parents(self) -> Adjacency:
        """Each node's parents. In an undirected graph nothing has parents or children."""
        return self._adjacency((head, tail) for tail, head in self.edges if self.directed)

    @cached_property
    def children(self) -> Adjacency:
        return self._adjacency(edge for edge in self.edges if self.directed)

    @cached_property
    def neighbours(self) -> Adjacency:
        """The nodes joined to each node, whichever way the edge points."""
        return self._adjacency(pair for a, b in self.edges for pair in ((a, b), (b, a)))

    @cached_property
    def order(self) -> tuple[str, ...]:
        """The nodes with every parent before its children; the given order if it is already so."""
        if not self.directed or all(self.index[a] < self.index[b] for a, b in self.edges):
            return self.nodes
        try:
            return tuple(TopologicalSorter(self.parents).static_order())
        except CycleError as error:
            raise _cycle(error.args[1]) from None

    def check(self, names: Iterable[str]) -> None:
        """Refuse any name that is not a node."""
        for name in names:
            if name not in self.index:
                raise unknown("variable", name, self.nodes)

    def check_directed(self, what: str = "This") -> None:
        if not self.directed:
            raise FactorbookError(f"{what} needs a directed graph; this one is undirected.")

    def sorted(self, names: Iterable[str]) -> tuple[str, ...]:
        """The names, once each, in the order of the nodes."""
        distinct = set(names)
        self.check(distinct)
        return tuple(sorted(distinct, key=self.index.__getitem__))

    def ancestors(self, names: Collection[str]) -> set[str]:
        """The given nodes, and every node with a directed path to one of them."""
        return reach(names, self.parents)

    def descendants(self, names: Collection[str]) -> set[str]:
        """The given nodes, and every node that a directed path from one of them reaches."""
        return reach(names, self.children)

    def moral(self) -> "Graph":
        """Marry the parents of every node, and drop the arrowheads."""
        marriages = (pair for group in self.parents.values() for pair in combinations(group, 2))
        return Graph(self.nodes, (*self.edges, *marriages), directed=False)

    def maximal_cliques(self) -> list[tuple[str, ...]]:
        """Ignoring any arrowheads, the fully joined sets to which no node can be added."""
        import networkx

        cliques = map(self.sorted, networkx.find_cliques(self.to_networkx().to_undirected()))
        return sorted(cliques, key=lambda clique: [self.index[name] for name in clique])

    def to_networkx(self) -> "networkx.Graph":
        # Imported here: it would double the start-up time of `factorbook query`.
        import networkx

        graph = networkx.DiGraph() if self.directed else networkx.Graph()
        graph.add_nodes_from(self.nodes)
        graph.add_edges_from(self.edges)
        return graph

    def _adjacency(self, pairs: Iterable[Edge]) -> Adjacency:
        lists: dict[str, list[str]] = {node: [] for node in self.nodes}
        for node, other in pairs:
            lists[node].append(other)
        return frozendict({node: tuple(others) for node, others in lists.items()})


def reach(start: Collection[str], steps: Mapping[str, Iterable[str]]) -> set[str]:
    """The start, and whatever any number of steps lead to."""
    reached, frontier = set(start), list(start)
    while frontier:
        for node in steps[frontier.pop()]:
            if node not in reached:
                reached.add(node)
                frontier.append(node)
    return reached


def _cycle(nodes: list[str]) -> Cycle:
    error = Cycle(f"The edges form a cycle: {' -> '.join(nodes)}. Remove or reverse one of them.")
    error.nodes = tuple(nodes)
    return error
