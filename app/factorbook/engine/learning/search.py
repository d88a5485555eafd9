"""Hill climbing: add, remove or reverse one arrow at a time, always for the greatest gain in score.

A move changes the parents of one node, or of two if it is a reversal. So after a move, only the
gains of arrows into those nodes need to be worked out again.
"""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Literal, NamedTuple

import numpy as np

from factorbook.engine.factor import Floats
from factorbook.engine.graph import Graph, reach
from factorbook.engine.learning.data import Data
from factorbook.engine.learning.score import Bic, Parents, Score
from factorbook.errors import FactorbookError, TooLarge, unknown

MOST_VARIABLES = 500
DECIMALS = 6  # gains that agree to these are ties, which go to the earlier nodes


class Move(NamedTuple):
    """`tail → head` is the arrow to add, the arrow to remove, or what a reversal leaves."""

    kind: Literal["add", "remove", "reverse"]
    tail: str
    head: str
    gain: float

    def made_on(self, parents: Parents) -> Parents:
        """The new parents of the nodes that this move changes."""
        changed = {self.head: parents[self.head] ^ {self.tail}}
        if self.kind == "reverse":
            changed[self.tail] = parents[self.tail] - {self.head}
        return changed


@dataclass(frozen=True, eq=False)
class Position:
    """A graph on the way, and the move that led to it."""

    bic: Bic
    parents: Parents
    toggles: Floats  # [i, j]: the gain from making i a parent of j, or from ceasing to
    move: Move | None = None

    @classmethod
    def at(cls, bic: Bic, graph: Graph | None = None) -> "Position":
        """At this graph, or else at the one with no arrows."""
        graph = graph or Graph(tuple(bic.data.variables), ())
        if len(graph.nodes) > MOST_VARIABLES:
            raise TooLarge(f"The search allows at most {MOST_VARIABLES} variables.")
        bic(graph)  # refuses a graph that does not suit the data
        parents = {name: frozenset(graph.parents[name]) for name in graph.nodes}
        return cls(bic, parents, np.array([_toggles(bic, parents, head) for head in parents]).T)

    @cached_property
    def graph(self) -> Graph:
        nodes = tuple(self.parents)
        return Graph(nodes, tuple((a, b) for b in nodes for a in nodes if a in self.parents[b]))

    @cached_property
    def score(self) -> Score:
        return self.bic.total(self.parents)

    def moves(self) -> Iterator[Move]:
        """Every move that makes no cycle, best first."""
        nodes, gains = tuple(self.parents), self._gains
        for cell in (-gains).argsort(axis=None, kind="stable"):
            if (gain := gains.item(cell)) == -np.inf:
                return
            i, j = divmod(int(cell), len(nodes))
            if not self._closes_a_cycle(nodes[i], nodes[j]):
                yield self._move(nodes[i], nodes[j], gain)

    def find(self, tail: str, head: str) -> Move:
        """The move that removes this arrow if it is there, and otherwise makes it."""
        nodes = tuple(self.parents)
        for name in (tail, head):
            if name not in nodes:
                raise unknown("variable", name, nodes)
        gain = self._gains.item(nodes.index(tail), nodes.index(head))
        if (cycle := tail == head or self._closes_a_cycle(tail, head)) or gain == -np.inf:
            fault = "a cycle" if cycle else "too large a table"
            raise FactorbookError(f'An arrow from "{tail}" to "{head}" would make {fault}.')
        return self._move(tail, head, gain)

    def after(self, move: Move) -> "Position":
        changed, toggles = move.made_on(self.parents), self.toggles.copy()
        parents = {**self.parents, **changed}
        for name in changed:
            toggles[:, [*parents].index(name)] = _toggles(self.bic, parents, name)
        return Position(self.bic, parents, toggles, move)

    def _move(self, tail: str, head: str, gain: float) -> Move:
        if tail in self.parents[head]:
            return Move("remove", tail, head, gain)
        return Move("reverse" if head in self.parents[tail] else "add", tail, head, gain)

    def _closes_a_cycle(self, tail: str, head: str) -> bool:
        """Whether a path of two arrows or more leads back from the head to the tail."""
        return head in reach(self.parents[tail] - {head}, self.parents)

    @cached_property
    def _gains(self) -> Floats:
        """[i, j]: the gain of the move on i → j. A reversal also takes j from i's parents."""
        gains, index = self.toggles.copy(), {name: i for i, name in enumerate(self.parents)}
        for i, parents in enumerate(self.parents.values()):
            for j in map(index.__getitem__, parents):
                gains[i, j] += self.toggles[j, i]
        return gains.round(DECIMALS) + 0.0


def climb(position: Position) -> Iterator[Position]:
    """The start, and each position after it, until no move raises the score."""
    yield position
    while (move := next(position.moves(), None)) and move.gain > 0:
        yield (position := position.after(move))


def tabu_search(position: Position, patience: int = 30) -> Iterator[Position]:
    """Climb, and at a peak press on by the least bad move, leaving alone the pairs of nodes last
    changed. Gives up after `patience` moves with no new best."""
    *_, best = path = list(climb(position))
    yield from path
    position, idle = best, 0
    recent: deque[set[str]] = deque(maxlen=len(position.parents) // 2)
    while idle < patience:
        allowed = (each for each in position.moves() if {each.tail, each.head} not in recent)
        if not (move := next(allowed, None)):
            return
        recent.append({move.tail, move.head})
        yield (position := position.after(move))
        better = round(position.score.bic - best.score.bic, DECIMALS) > 0
        best, idle = (position, 0) if better else (best, idle + 1)


def learn_graph(data: Data, patience: int = 30) -> Graph:
    """The best graph met on a search from the empty one. With no patience, plain hill climbing."""
    return highest(tabu_search(Position.at(Bic(data)), patience)).graph


def highest(path: Iterable[Position]) -> Position:
    """The first of those with the best score."""
    return max(path, key=lambda position: round(position.score.bic, DECIMALS))


def count_dags(n: int) -> int:
    """By Robinson's recurrence: inclusion and exclusion on the k nodes that have no parents."""
    dags = [1]
    for m in range(1, n + 1):
        terms = (comb(m, k) * 2 ** (k * (m - k)) * dags[m - k] for k in range(1, m + 1))
        dags.append(sum(term * (-1) ** i for i, term in enumerate(terms)))
    return dags[n]


def _toggles(bic: Bic, parents: Parents, head: str) -> list[float]:
    now = bic.family(head, parents[head]).bic
    return [
        bic.family(head, others).bic - now if tail != head and bic.fits(head, others) else -np.inf
        for tail in parents
        for others in [parents[head] ^ {tail}]
    ]
