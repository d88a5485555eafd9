"""Message passing between nodes that each hold a factor, for factor graphs and junction trees.

One rule serves both. To send to a neighbour, a node multiplies its own factor by the messages from
all its other neighbours, and sums out whatever the receiver does not mention.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from factorbook.engine.exact.evidence import normalised
from factorbook.engine.factor import Factor
from factorbook.errors import FactorbookError

if TYPE_CHECKING:
    import networkx

Node = str | int  # a variable's name, or the index of a factor or a clique
Route = tuple[Node, Node]  # sender and receiver
Messages = Mapping[Route, Factor]


@dataclass(frozen=True, eq=False)
class MessageGraph:
    """The first of the `factors` in each connected part is that part's root."""

    factors: Mapping[Node, Factor]
    edges: tuple[Route, ...]
    maximise: bool = False  # max-product, in place of sum-product

    @cached_property
    def neighbours(self) -> Mapping[Node, Sequence[Node]]:
        found: dict[Node, list[Node]] = {node: [] for node in self.factors}
        for node, other in self.routes:
            found[node].append(other)
        return found

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        return tuple(route for a, b in self.edges for route in ((a, b), (b, a)))

    @property
    def has_loops(self) -> bool:
        return len(self._in_and_out) < len(self.routes)

    def inputs(self, sender: Node, receiver: Node | None = None) -> list[Route]:
        """The messages to the sender from all its neighbours but the receiver."""
        return [(other, sender) for other in self.neighbours[sender] if other != receiver]

    def awaited(self, route: Route, sent: Collection[Route]) -> list[Route]:
        """What must still arrive before this message is ready."""
        return [each for each in self.inputs(*route) if each not in sent]

    def summed_out(self, sender: Node, receiver: Node) -> list[str]:
        kept = self.factors[receiver].scope
        return [name for name in self.factors[sender].scope if name not in kept]

    def gather(self, node: Node, sent: Messages, but: Node | None = None) -> Factor:
        """The node's factor times the messages to it, leaving out the one from `but`."""
        own = self.factors[node]
        heard = [sent[route].spread(own.scope) for route in self.inputs(node, but)]
        return Factor.from_logs(own.scope, sum(heard, own.logs)) if heard else own

    def message(self, route: Route, sent: Messages) -> Factor:
        sender, receiver = route
        table, others = self.gather(sender, sent, but=receiver), self.summed_out(*route)
        if not others:
            return table
        return table.max_out(others) if self.maximise else table.sum_out(others)

    def belief(self, node: Node, sent: Messages) -> Factor:
        return normalised(self.gather(node, sent))

    def schedule(self, first: Iterable[Route] = ()) -> tuple[Route, ...]:
        """These messages, then the rest: in to the root and out again. No loop is ever entered."""
        order: dict[Route, None] = {}
        for route in first:
            self._check(route, order)
            order[route] = None
        for route in self._in_and_out:
            if not self.awaited(route, order):
                order[route] = None
        return tuple(order)

    def propagate(self, first: Iterable[Route] = ()) -> Iterator[tuple[Route, Factor]]:
        """Send every message that can be sent, one at a time."""
        return self.send(self.schedule(first))

    def send(self, schedule: Iterable[Route]) -> Iterator[tuple[Route, Factor]]:
        """Just these messages, each of which is ready in its turn."""
        sent: dict[Route, Factor] = {}
        for route in schedule:
            sent[route] = self.message(route, sent)
            yield route, sent[route]

    def beliefs(self) -> dict[Node, Factor]:
        """Every node's belief, once all the messages have been sent."""
        sent = self._all_messages()
        return {node: self.belief(node, sent) for node in self.factors}

    def trace_back(self) -> dict[str, int]:
        """After max-product, let each node from the root outwards pick its best states.

        Each keeps to the choices already made. Picking alone could mix two assignments that tie.
        """
        beliefs, states = self.beliefs(), dict[str, int]()
        for _, node in self._walk("forward"):
            options = beliefs[node].reduce(states)
            best = np.unravel_index(options.logs.argmax(), options.logs.shape)
            states.update(zip(options.scope, map(int, best), strict=True))
        return states

    def _all_messages(self) -> Messages:
        if self.has_loops:
            raise FactorbookError(
                "This graph has a loop, so some messages wait for each other for ever. "
                "Use a junction tree, or loopy propagation."
            )
        return dict(self.propagate())

    def _check(self, route: Route, sent: Collection[Route]) -> None:
        name = f"from {route[0]!r} to {route[1]!r}"
        if route[1] not in self.neighbours.get(route[0], ()):
            raise FactorbookError(f"There is no edge {name}.")
        if route in sent:
            raise FactorbookError(f"The message {name} is sent twice.")
        if awaited := self.awaited(route, sent):
            raise FactorbookError(f"The message {name} must wait for one from {awaited[0][0]!r}.")

    @cached_property
    def _in_and_out(self) -> list[Route]:
        inwards = [(child, parent) for parent, child in self._walk("reverse") if parent != child]
        return inwards + [(a, b) for a, b in self._walk("forward") if a != b]

    def _walk(self, way: str) -> list[Route]:
        """(parent, child) as a depth-first search goes down or comes back. A root is both."""
        import networkx

        return [(a, b) for a, b, label in networkx.dfs_labeled_edges(self._graph) if label == way]

    @cached_property
    def _graph(self) -> "networkx.Graph":
        import networkx

        graph = networkx.Graph()
        graph.add_nodes_from(self.factors)
        graph.add_edges_from(self.edges)
        return graph
