"""Plans for variable elimination, made from scopes and sizes alone.

Eliminating a variable multiplies the factors that mention it and sums it out. On the graph, that
joins its neighbours to each other (the fill-in edges) and removes it. The order decides how large
the tables grow. Finding the best order is NP-hard, so we choose greedily, by a heuristic.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from heapq import heapify, heappop, heappush
from itertools import combinations, cycle, islice
from math import prod
from random import Random

from factorbook.engine.graph import Edge

Scope = tuple[str, ...]
Sizes = Mapping[str, int]

MOST_CELLS = 50_000_000  # in all the tables of a plan that the engine will run
HOPELESS = 10**12  # planning stops at a table with more cells than this

_MOST_RESTARTS = 18
_CELLS_PER_STEP = 100  # planning one step or one fill-in edge takes as long as this many cells
_MOST_EFFORT = 5_000_000  # in cells; about half a second


def cells(scope: Iterable[str], sizes: Sizes) -> int:
    """How many entries a table over these variables has."""
    return prod(map(sizes.__getitem__, scope))


@dataclass(frozen=True)
class Step:
    """One elimination: a table of `cells` over the clique, summed to one over the neighbours."""

    variable: str
    neighbours: Scope
    fill_in: tuple[Edge, ...]
    cells: int

    @property
    def clique(self) -> Scope:
        return (self.variable, *self.neighbours)


@dataclass(frozen=True)
class Plan:
    """Eliminations in order. A greedy plan ends early if it meets a HOPELESS table."""

    steps: tuple[Step, ...]

    @property
    def order(self) -> Scope:
        return tuple(step.variable for step in self.steps)

    @cached_property
    def cost(self) -> int:
        return sum(step.cells for step in self.steps)

    @cached_property
    def largest(self) -> int:
        return max((step.cells for step in self.steps), default=1)

    @property
    def width(self) -> int:
        return max((len(step.neighbours) for step in self.steps), default=0)


class EliminationGraph:
    """The graph that is left part of the way through an elimination.

    It keeps count of each variable's missing edges as it changes. Counting afresh would take time
    in the square of the number of neighbours, at every step.
    """

    def __init__(self, scopes: Iterable[Scope], sizes: Sizes):
        self.sizes = dict(sizes)
        self.neighbours: dict[str, set[str]] = {name: set() for name in sizes}
        self.fill = dict.fromkeys(sizes, 0)  # pairs of neighbours that are not joined
        self.weighted_fill = dict.fromkeys(sizes, 0)  # each pair counts the product of its sizes
        self.cells = dict(sizes)
        self.weight = dict.fromkeys(sizes, 0)  # the sum of the neighbours' sizes
        self._rank = {name: i for i, name in enumerate(sizes)}
        self.changed: set[str] = set()
        for scope in scopes:
            self._connect(scope)

    def eliminate(self, name: str) -> Step:
        neighbours = tuple(sorted(self.neighbours[name], key=self._rank.__getitem__))
        self.changed = set(neighbours)
        step = Step(name, neighbours, self._connect(neighbours), self.cells[name])
        self._remove(name)
        return step

    def _connect(self, names: Scope) -> tuple[Edge, ...]:
        missing = tuple((a, b) for a, b in combinations(names, 2) if b not in self.neighbours[a])
        for a, b in missing:
            self._join(a, b)
        return missing

    def _join(self, a: str, b: str) -> None:
        sizes, common = self.sizes, self.neighbours[a] & self.neighbours[b]
        pair, shared = sizes[a] * sizes[b], 0
        for name in common:
            self.fill[name] -= 1
            self.weighted_fill[name] -= pair
            shared += sizes[name]
        self.changed |= common
        for name, new in ((a, b), (b, a)):
            self.fill[name] += len(self.neighbours[name]) - len(common)
            self.weighted_fill[name] += sizes[new] * (self.weight[name] - shared)
            self.neighbours[name].add(new)
            self.weight[name] += sizes[new]
            self.cells[name] *= sizes[new]

    def _remove(self, name: str) -> None:
        """Remove a variable whose neighbours are all joined to each other."""
        neighbours, size = self.neighbours.pop(name), self.sizes[name]
        for other in neighbours:
            self.neighbours[other].remove(name)
            self.weight[other] -= size
            self.cells[other] //= size
            shared = self.weight[name] - self.sizes[other]
            self.fill[other] -= len(self.neighbours[other]) - len(neighbours) + 1
            self.weighted_fill[other] -= size * (self.weight[other] - shared)
        self.changed.discard(name)


Heuristic = Callable[[EliminationGraph, str], float]

HEURISTICS: Mapping[str, Heuristic] = {
    "min-neighbours": lambda graph, name: len(graph.neighbours[name]),
    "min-weight": lambda graph, name: min(graph.cells[name], HOPELESS + 1),
    "min-fill": lambda graph, name: graph.fill[name],
    "weighted-min-fill": lambda graph, name: graph.weighted_fill[name],
}


def plan_in_order(scopes: Iterable[Scope], sizes: Sizes, order: Iterable[str]) -> Plan:
    """What it takes to eliminate these variables, each named once, in this order."""
    return Plan(tuple(map(EliminationGraph(scopes, sizes).eliminate, order)))


def greedy_plan(scopes: Iterable[Scope], sizes: Sizes, heuristic: Heuristic) -> Plan:
    """Always eliminate the cheapest variable next; of equals, the first in `sizes`."""
    return Plan(tuple(_greedy_steps(EliminationGraph(scopes, sizes), heuristic)))


def _greedy_steps(graph: EliminationGraph, heuristic: Heuristic) -> Iterator[Step]:
    rank = {name: i for i, name in enumerate(graph.sizes)}
    latest = {name: (heuristic(graph, name), rank[name], name) for name in graph.neighbours}
    queue = list(latest.values())
    heapify(queue)
    while queue:
        *_, name = entry = heappop(queue)
        if latest[name] is entry:
            if graph.cells[name] > HOPELESS:
                yield Step(name, tuple(sorted(graph.neighbours[name])), (), graph.cells[name])
                return
            yield graph.eliminate(name)
            for other in graph.changed:
                latest[other] = (heuristic(graph, other), rank[other], other)
                heappush(queue, latest[other])


def best_plan(scopes: Sequence[Scope], sizes: Sizes) -> Plan:
    """The cheapest of several greedy plans; always the same one for the same model.

    A little noise in the heuristic often halves the cost. The search goes on for about as long as
    it would take to run the best plan so far, so a small model is planned only once.
    """
    best = greedy_plan(scopes, sizes, HEURISTICS["weighted-min-fill"])
    effort = sum(_CELLS_PER_STEP * (1 + len(step.fill_in)) for step in best.steps)
    random = Random(0)
    for attempt, heuristic in enumerate(islice(cycle(_RIVALS), _MOST_RESTARTS), start=1):
        if attempt * effort > min(best.cost, _MOST_EFFORT) or best.cost > 100 * MOST_CELLS:
            break
        plan = greedy_plan(scopes, sizes, _noisy(heuristic, sizes, random))
        best = min(best, plan, key=lambda each: each.cost)
    return best


def _noisy(heuristic: Heuristic, names: Iterable[str], random: Random) -> Heuristic:
    noise = {name: random.uniform(1, 1.3) for name in names}
    return lambda graph, name: heuristic(graph, name) * noise[name]


def _fill_per_neighbour(graph: EliminationGraph, name: str) -> float:
    return graph.fill[name] / (1 + len(graph.neighbours[name]))


def _fill_per_state(graph: EliminationGraph, name: str) -> float:
    """Favours a variable with many states, whose removal shrinks its neighbours' tables most."""
    return graph.weighted_fill[name] / (1 + graph.weight[name]) / graph.sizes[name]


_RIVALS = (_fill_per_state, _fill_per_neighbour, HEURISTICS["weighted-min-fill"])
