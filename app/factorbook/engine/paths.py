"""The reasons behind a separation verdict: the paths, and what happens at each node on them."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property, lru_cache
from itertools import chain, islice, pairwise

from factorbook.engine.graph import Graph
from factorbook.engine.routes import Routes
from factorbook.engine.separation import Names, Nodes, checked, node_set
from factorbook.errors import FactorbookError

FEW_EDGES = 10  # five nodes, all joined, have 16 paths between a pair


class Kind(StrEnum):
    """How a path's two edges meet at a node."""

    FORK = "fork"
    CHAIN = "chain"
    COLLIDER = "collider"
    LINK = "link"


_KINDS = {"←→": Kind.FORK, "→→": Kind.CHAIN, "←←": Kind.CHAIN, "→←": Kind.COLLIDER, "——": Kind.LINK}
_ROLES = {
    Kind.FORK: "a fork",
    Kind.CHAIN: "the middle of a chain",
    Kind.COLLIDER: "a collider",
    Kind.LINK: "on the path",
}


@dataclass(frozen=True)
class Junction:
    """An inner node of a path.

    For an unobserved collider, `opened_by` is the directed path from it down to its nearest
    observed descendant, if it has one.
    """

    node: str
    kind: Kind
    observed: bool
    opened_by: tuple[str, ...] = ()

    @property
    def blocks(self) -> bool:
        if self.kind is Kind.COLLIDER:
            return not (self.observed or self.opened_by)
        return self.observed

    def reason(self, name: Callable[[str], str] = str) -> str:
        """Why this node blocks the path or lets it through, with each name written by `name`."""
        if self.observed:
            state = "it is observed"
        elif self.opened_by:
            state = f"its descendant {name(self.opened_by[-1])} is observed"
        elif self.kind is Kind.COLLIDER:
            state = "neither it nor any descendant is observed"
        else:
            state = "it is not observed"
        return f"{name(self.node)} is {_ROLES[self.kind]}, and {state}."


@dataclass(frozen=True)
class Path:
    """A simple path, with an arrow for each edge and a junction for each inner node."""

    nodes: tuple[str, ...]
    arrows: tuple[str, ...]
    junctions: tuple[Junction, ...]

    @cached_property
    def open(self) -> bool:
        return not any(junction.blocks for junction in self.junctions)

    @property
    def text(self) -> str:
        """As in `rain → wet ← sprinkler`."""
        steps = zip(self.arrows, self.nodes[1:], strict=True)
        return " ".join(chain(self.nodes[:1], *steps))


@dataclass(frozen=True)
class Reasons:
    """A verdict and the paths behind it. They are `complete` if no other path joins the sides."""

    separated: bool
    paths: tuple[Path, ...]
    complete: bool


def explain(graph: Graph, xs: Names, ys: Names, given: Names = (), limit: int = 12) -> Reasons:
    """Up to `limit` paths from `xs` to `ys`: the open ones first, and shorter before longer.

    No path has a node of either side inside it, since part of that path would say the same.
    If the sides are not separated, the first path is a shortest open one.
    """
    if limit < 1:
        raise FactorbookError(f"An explanation needs room for at least one path, not {limit}.")
    xs, ys, given = checked(graph, xs, ys, given)
    judged = _Judge(graph, given)
    if len(graph.edges) <= FEW_EDGES:
        ranked = sorted(map(judged, _every_route(graph, xs, ys)), key=lambda path: not path.open)
        separated = not (ranked and ranked[0].open)
        return Reasons(separated, tuple(ranked[:limit]), complete=len(ranked) <= limit)
    open_routes, all_routes = Routes(graph, xs, ys, given), Routes(graph, xs, ys, None)

    def in_order() -> Iterator[Path]:
        yield from map(judged, open_routes)
        if open_routes.exhausted:
            yield from (path for path in map(judged, all_routes) if not path.open)

    paths = tuple(islice(in_order(), limit + 1))
    separated = not any(path.open for path in paths)
    return Reasons(separated, paths[:limit], complete=all_routes.exhausted)


def open_path(graph: Graph, xs: Names, ys: Names, given: Names = ()) -> Path | None:
    """A shortest open path from `xs` to `ys`, or None if they are separated."""
    xs, ys, given = checked(graph, xs, ys, given)
    return next(map(_Judge(graph, given), Routes(graph, xs, ys, given)), None)


def judge(graph: Graph, nodes: Sequence[str], given: Names = ()) -> Path:
    """What happens at each inner node of the path through `nodes`."""
    if len(node_set(graph, nodes)) < max(2, len(nodes)):
        raise FactorbookError("A path needs at least two nodes, and visits each only once.")
    for a, b in pairwise(nodes):
        if b not in graph.neighbours[a]:
            raise FactorbookError(f'This is not a path: no edge joins "{a}" and "{b}".')
    _, _, given = checked(graph, nodes[:1], nodes[-1:], given)
    return _Judge(graph, given)(nodes)


@lru_cache(maxsize=1024)
def _every_route(graph: Graph, xs: Nodes, ys: Nodes) -> Sequence[Sequence[str]]:
    """The paths of a small graph are the same whatever is observed, so they are found once."""
    return tuple(Routes(graph, xs, ys, None))


class _Judge:
    """Applies the rules of separation to any number of paths, under the same observations."""

    def __init__(self, graph: Graph, given: Nodes):
        self.graph, self.given = graph, given
        self.towards_observed = _towards_observed(graph, given)

    def __call__(self, nodes: Sequence[str]) -> Path:
        arrows = tuple(self._arrow(a, b) for a, b in pairwise(nodes))
        kinds = (_KINDS[before + after] for before, after in pairwise(arrows))
        return Path(tuple(nodes), arrows, tuple(map(self._junction, nodes[1:-1], kinds)))

    def _arrow(self, a: str, b: str) -> str:
        if not self.graph.directed:
            return "—"
        return "→" if a in self.graph.parents[b] else "←"

    def _junction(self, node: str, kind: Kind) -> Junction:
        if kind is not Kind.COLLIDER or node not in self.towards_observed:
            return Junction(node, kind, observed=node in self.given)
        descent = [node]
        while descent[-1] not in self.given:
            descent.append(self.towards_observed[descent[-1]])
        return Junction(node, kind, observed=False, opened_by=tuple(descent))


def _towards_observed(graph: Graph, given: Nodes) -> dict[str, str]:
    """For each unobserved ancestor of an observed node, its child on the shortest way to one."""
    towards: dict[str, str] = {}
    queue = deque(graph.sorted(given))
    while queue:
        child = queue.popleft()
        for parent in graph.parents[child]:
            if parent not in towards and parent not in given:
                towards[parent] = child
                queue.append(parent)
    return towards
