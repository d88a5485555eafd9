"""The junction tree algorithm, from moralising the graph to reading off the marginals."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import accumulate

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.exact.junction_tree import junction_tree, read_from
from factorbook.engine.exact.message_passing import MessageGraph, Route
from factorbook.engine.factor import Factor
from factorbook.errors import TooLarge
from factorbook.figures import extra_wires
from factorbook.figures.base import View
from factorbook.figures.clique_picture import CliquePicture, clique_picture, moral_picture
from factorbook.figures.evidence import OBSERVED, toggled_state
from factorbook.figures.exact import (
    LIGHT_VARIABLES,
    MOST_ENTRIES,
    check_model,
    exact_answer,
)
from factorbook.figures.options import NOTHING, Evidence, Node
from factorbook.figures.picture import Mark
from factorbook.figures.stepper import Stepped, StepState
from factorbook.figures.tables import Table, tabulate

MOST_ROWS = 8
LIGHT_CELLS = 20_000


class JunctionTreeState(StepState):
    evidence: Evidence = NOTHING
    node: Node = ""  # the variable whose cliques are lit, and whose marginal is read off


class JunctionTree(Stepped[JunctionTreeState]):
    kind = "junction-tree"
    title = "The junction tree"
    State = JunctionTreeState

    def opening(self, state: JunctionTreeState) -> JunctionTreeState:
        check_model(self.kind, self.discrete)
        if self.discrete.inference_cost > MOST_ENTRIES:
            raise TooLarge(
                f"The junction-tree figure allows at most {MOST_ENTRIES:,} entries in the "
                "tables of the cliques, and this model needs more."
            )
        chosen = "step" in self.options.model_fields_set
        return state if chosen else state.but(step=self.starts["Join"])

    @cached_property
    def heavy(self) -> bool:
        return len(self.graph.nodes) > LIGHT_VARIABLES or self.discrete.inference_cost > LIGHT_CELLS

    @cached_property
    def tree(self) -> CliquePicture:
        return clique_picture(self.discrete)

    @cached_property
    def starts(self) -> Mapping[str, int]:
        """The first step of each stage."""
        edges = len(self.tree.scopes) - 1
        lengths = {
            "Graph": 1,
            "Moralise": int(self.graph.directed),
            "Triangulate": len(self.discrete.plan.steps),
            "Join": 1,
            "Collect": edges,
            "Distribute": edges,
            "Read off": 1,
        }
        return dict(zip(lengths, accumulate(lengths.values(), initial=0), strict=False))

    @cached_property
    def stages(self) -> Mapping[int, str]:
        """Those stages that have a step, by their first."""
        return {start: stage for stage, start in self.starts.items()}

    @cached_property
    def made_by(self) -> list[int | None]:
        """For each elimination, the maximal clique that it makes, if it makes one."""
        index = {frozenset(scope): i for i, scope in enumerate(self.tree.scopes)}
        return [index.get(frozenset(step.clique)) for step in self.discrete.plan.steps]

    def last_step(self, state: JunctionTreeState) -> int:
        return self.starts["Read off"]

    def on_node(self, state: JunctionTreeState, name: str) -> JunctionTreeState:
        return state.but(node="" if name == state.node else name)

    def on_state(self, state: JunctionTreeState, name: str, value: str) -> JunctionTreeState:
        return state.but(evidence=toggled_state(state.evidence, name, value))

    def view_step(self, state: JunctionTreeState) -> View:
        start = max(start for start in self.stages if start <= state.step)
        count = max(state.step - self.starts["Triangulate"] + 1, 0)
        view: View = {"start": start, "stage": self.stages[start], "found": self.made_by[:count]}
        return view | self._graph(state, count) | self._messages(state)

    def _graph(self, state: JunctionTreeState, count: int) -> View:
        """The left half, after `count` eliminations."""
        (moral, married), plan = moral_picture(self.discrete), self.discrete.plan
        steps = plan.steps[:count]
        marks = dict.fromkeys(state.evidence, OBSERVED)
        if 0 < count <= len(plan.steps):
            marks |= dict.fromkeys(plan.order[:count], Mark("faint", says="eliminated"))
            marks |= dict.fromkeys(steps[-1].clique, Mark("lit", says="in this clique"))
        if state.node:
            marks[state.node] = Mark(f"asked {marks.get(state.node, Mark()).style}", says="picked")
        lines = (extra_wires.lines(moral.layout, step.fill_in) for step in steps)
        return {
            "picture": moral if state.step else self.picture,
            "married": married,
            "elimination": steps[-1] if steps else None,
            "marks": marks,
            "edges": dict.fromkeys(married, "lit") if not count else {},
            "extra": [(edge, wire, "fill-in") for each in lines for edge, wire in each.items()],
        }

    def _messages(self, state: JunctionTreeState) -> View:
        exact_answer(self.discrete, state.evidence)  # refuses impossible evidence
        view: View = {"joined": state.step >= self.starts["Join"]}
        if state.step < self.starts["Collect"]:
            return view
        graph, sent = _run(
            self.discrete, state.evidence, self._schedule[: state.step - self.starts["Join"]]
        )
        if state.step == self.last_step(state):
            return view | self._read_off(state, graph, sent)
        return view | self._message(graph, sent)

    @cached_property
    def _schedule(self) -> tuple[Route, ...]:
        return junction_tree(self.discrete).schedule()

    def _read_off(
        self, state: JunctionTreeState, graph: MessageGraph, sent: Mapping[Route, Factor]
    ) -> View:
        homes = _read_from(self.discrete)
        beliefs = {i: graph.belief(i, sent) for i in set(homes.values())}
        shown = state.node or min(self.graph.nodes, key=lambda name: name in state.evidence)
        return {
            "beliefs": {name: beliefs[i].marginal([name]).values for name, i in homes.items()},
            "shown": shown,
            "home": homes[shown],
            "table": self._table(beliefs[homes[shown]], last=shown),
        }

    def _message(self, graph: MessageGraph, sent: Mapping[Route, Factor]) -> View:
        route = sender, receiver = list(sent)[-1]
        return {
            "arrows": extra_wires.arrows(self.tree.layout, [(str(a), str(b)) for a, b in sent]),
            "route": route,
            "inputs": graph.inputs(*route),
            "summed": graph.summed_out(*route),
            "separator": self.graph.sorted(sent[route].scope),
            "gathered": self._table(graph.gather(sender, sent, but=receiver)),
            "table": self._table(sent[route]),
        }

    def _table(self, factor: Factor, last: str = "") -> Table:
        scope = sorted(self.graph.sorted(factor.scope), key=lambda name: name == last)
        return tabulate(self.model, factor.marginal(scope), most=MOST_ROWS)


_read_from = lru_cache(maxsize=32)(read_from)


@lru_cache(maxsize=32)
def _run(
    model: DiscreteModel, evidence: Mapping[str, str], schedule: tuple[Route, ...]
) -> tuple[MessageGraph, dict[Route, Factor]]:
    graph = junction_tree(model, evidence)
    return graph, dict(graph.send(schedule))
