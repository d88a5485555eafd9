"""Turn a graph into another, and see which independences survive."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import islice
from math import comb, prod
from typing import Annotated, Literal

import numpy as np
from pydantic import NonNegativeInt

from factorbook.draw.layout import Layout, lay_out
from factorbook.draw.shapes import Point, Wire
from factorbook.engine import conversion
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.equivalence import distinguishing, equivalent, equivalent_dags, immoralities
from factorbook.engine.factor import Floats, spread
from factorbook.engine.graph import Cycle, Edge, Graph
from factorbook.engine.paths import open_path
from factorbook.engine.separators import smallest_separator
from factorbook.errors import FactorbookError
from factorbook.figures.base import View
from factorbook.figures.evidence import ASKED, OBSERVED
from factorbook.figures.limits import check_size
from factorbook.figures.options import Listed
from factorbook.figures.path_marks import mark_paths
from factorbook.figures.picture import Mark, Picture, node_boxes
from factorbook.figures.state import toggled
from factorbook.figures.stepper import Stepped, StepState
from factorbook.figures.tables import Table, tabulate

MOST_VARIABLES, MOST_EDGES = 150, 1_000
LIGHT_VARIABLES = 20
MOST_LOST = 6
MOST_COUNTED = 100
MOST_CELLS = 4096
MOST_TABLES = 3


class ConvertState(StepState):
    mode: Literal["moralise", "reverse"] = "moralise"
    turned: Annotated[tuple[NonNegativeInt, ...], Listed] = ()  # edges, counted from 1


class Convert(Stepped[ConvertState]):
    kind = "convert"
    title = "From one graph to another"
    State = ConvertState

    def opening(self, state: ConvertState) -> ConvertState:
        joins = len(self.graph.edges) + sum(comb(len(p), 2) for p in self.graph.parents.values())
        check_size(self.kind, len(self.graph.nodes), MOST_VARIABLES)
        check_size(self.kind, joins, MOST_EDGES, "edges and pairs of parents")
        if not self.graph.edges:
            raise FactorbookError("A convert figure needs a graph with at least one edge.")
        return state if self.graph.directed else state.but(mode="reverse")

    @cached_property
    def heavy(self) -> bool:
        return len(self.graph.nodes) > LIGHT_VARIABLES

    @cached_property
    def marriages(self) -> list[conversion.Marriage]:
        return list(conversion.marriages(self.graph))

    def last_step(self, state: ConvertState) -> int:
        return len(self.marriages) + 1

    def on_reverse(self, state: ConvertState, number: int) -> ConvertState:
        return state.but(turned=tuple(sorted(toggled(state.turned, number))))

    def view_step(self, state: ConvertState) -> View:
        if state.mode == "reverse":
            return self._reversed(state)
        if not self.graph.directed:
            raise FactorbookError("This graph is undirected already.")
        return self._moralised(state.step)

    def _moralised(self, step: int) -> View:
        done, finished = self.marriages[:step], step > len(self.marriages)
        added = [(edge, marriage.child) for marriage in done for edge in marriage.edges]
        now = done[-1] if done and not finished else None
        marks = {
            name: Mark("lit", says="married") for e in (now.edges if now else ()) for name in e
        }
        if now:
            marks[now.child] = Mark("asked", says="their child")
        return {
            "picture": self._picture(Graph(self.graph.nodes, self.graph.edges, not finished)),
            "extra": [(edge, self._plain[edge], "open") for edge, _ in added],
            "marks": marks,
            "now": now,
            "added": len(added),
            "lost": [
                (a, b, _separator(self.graph, a, b), child) for (a, b), child in added[-MOST_LOST:]
            ],
        }

    def _reversed(self, state: ConvertState) -> View:
        graph = self._turned(state.turned)
        view: View = {
            "picture": self._picture(graph),
            "handles": zip(graph.edges, self._handles, strict=True),
            "immoralities": immoralities(graph),
            "marks": {},
            "edges": {graph.edges[number - 1]: "lit" for number in state.turned},
            "difference": None,
            "numbers": self._numbers(graph),
        }
        return view | self._difference(graph)

    def _turned(self, numbers: tuple[int, ...]) -> Graph:
        edges = self.arrows.edges
        if not all(1 <= number <= len(edges) for number in numbers):
            raise FactorbookError(f"The edges are numbered from 1 to {len(edges):,}.")
        try:
            return conversion.reverse(self.arrows, {edges[number - 1] for number in numbers})
        except Cycle as error:
            loop = " → ".join(str(self.labels[name]) for name in error.nodes)
            raise FactorbookError(f"That would make a cycle: {loop}.") from None

    def _difference(self, graph: Graph) -> View:
        """An independence that only one graph implies, and the path that the other opens."""
        if not (found := distinguishing(self.graph, graph)):
            return {}
        gained, given = found.implied_by is graph, graph.sorted(found.given)
        x, y = graph.sorted([found.x, found.y])
        path = open_path(self.graph if gained else graph, [x], [y], given)
        marks = dict.fromkeys(given, OBSERVED)
        marks |= dict.fromkeys((x, y), ASKED)
        view: View = {"difference": (x, y), "gained": gained, "given": given, "path": path}
        return (
            view
            | {"marks": marks}
            | ({"edges": mark_paths([path])[1]} if path and not gained else {})
        )

    def _numbers(self, graph: Graph) -> View | None:
        """The tables that the new arrows call for, and how far their product is from the joint."""
        if not self.has_tables or prod(self.model.sizes.values()) > MOST_CELLS:
            return None
        families = {name: (*graph.parents[name], name) for name in graph.nodes}
        factors = (_conditional(self.discrete, family) for family in families.values())
        joint = prod(spread(each.values, each.scope, graph.nodes) for each in factors)
        changed_first = sorted(
            families, key=lambda n: {*graph.parents[n]} == {*self.graph.parents[n]}
        )
        shown = graph.sorted(changed_first[:MOST_TABLES])
        return {
            "gap": round(float(np.abs(joint - self._joint).max()), 12),
            "tables": [_table(self.discrete, families[name]) for name in shown],
        }

    @cached_property
    def _joint(self) -> Floats:
        return self.discrete.joint(self.graph.nodes)

    @cached_property
    def _handles(self) -> list[Point]:
        """An arrow keeps its course when it turns, so its handle stays still."""
        return [*self._picture(self.arrows).layout.handles.values()]

    @cached_property
    def arrows(self) -> Graph:
        """The directed graph that the reader starts from."""
        return self.graph if self.graph.directed else conversion.orient(self.graph)

    @cached_property
    def equivalents(self) -> str:
        """How many directed graphs are equivalent to the model's; empty if there is none."""
        if not equivalent(self.graph, self.arrows):
            return ""
        count = len(list(islice(equivalent_dags(self.arrows), MOST_COUNTED + 1)))
        return f"over {MOST_COUNTED}" if count > MOST_COUNTED else str(count)

    def _picture(self, graph: Graph) -> Picture:
        wires = self._pointed if graph.directed else self._plain
        layout = Layout(self._layout.boxes, {edge: wires[edge] for edge in graph.edges})
        return Picture(graph, self.labels, layout)

    @cached_property
    def _layout(self) -> Layout:
        """Roomier than usual, to leave space on each edge for its handle."""
        boxes = node_boxes({name: self.labels[name] for name in self.graph.nodes})
        gap = (72, 56) if len(boxes) <= LIGHT_VARIABLES else (30, 56)
        return lay_out(self.graph, boxes, self.model.presentation.positions, gap=gap)

    @cached_property
    def _pointed(self) -> Mapping[Edge, Wire]:
        wires = self._layout.route(self.graph.edges, True)
        return wires | {(b, a): wire.reversed() for (a, b), wire in wires.items()}

    @cached_property
    def _plain(self) -> Mapping[Edge, Wire]:
        added = [edge for marriage in self.marriages for edge in marriage.edges]
        return self._layout.route([*self.graph.edges, *added], False)


_conditional = lru_cache(maxsize=256)(conversion.conditional)


@lru_cache(maxsize=256)
def _table(model: DiscreteModel, family: tuple[str, ...]) -> Table:
    """A family's table is the same in every graph that has that family."""
    return tabulate(model, _conditional(model, family), most=8)


@lru_cache(maxsize=1024)
def _separator(graph: Graph, a: str, b: str) -> tuple[str, ...]:
    return graph.sorted(smallest_separator(graph, {a}, {b}) or ())
