"""Belief propagation on the factor graph: one message at a time, or round after loopy round."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import Annotated, Literal

import numpy as np
from markupsafe import Markup
from pydantic import Field

from factorbook.draw.layout import Layout
from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.exact import belief_propagation, message_passing
from factorbook.engine.exact.belief_propagation import Round, factor_graph
from factorbook.engine.exact.message_passing import MessageGraph, Route
from factorbook.engine.factor import Factor
from factorbook.engine.posterior import Posterior
from factorbook.errors import FactorbookError
from factorbook.figures import extra_wires
from factorbook.figures.base import View, is_heavy
from factorbook.figures.evidence import toggled_state
from factorbook.figures.exact import (
    LIGHT_VARIABLES,
    check_model,
    exact_answer,
    subscripted,
)
from factorbook.figures.factor_picture import FactorPicture, factor_picture
from factorbook.figures.labels import Label
from factorbook.figures.limits import check_size
from factorbook.figures.options import NOTHING, Evidence, Listed, Node
from factorbook.figures.picture import Mark
from factorbook.figures.plots import level
from factorbook.figures.stepper import Stepped, StepState
from factorbook.figures.tables import tabulate

ROUNDS = 30
DAMPING = 0.5
MOST_EDGES = 400
LIGHT_EDGES = 40
LIGHT_WORK = 1000  # the entries of each table, times its edges
STRETCH = 1.25

Schedule = tuple[Route, ...]
Sent = dict[Route, Factor]


class MessagesState(StepState):
    evidence: Evidence = NOTHING
    product: Literal["sum", "max"] = "sum"
    schedule: Literal["auto", "single", "loopy"] = "auto"
    root: Node = ""  # where the messages are collected; also the variable that is plotted
    damped: bool = False
    order: Annotated[tuple[Annotated[int, Field(ge=0)], ...], Listed] = ()  # the routes picked
    sender: str = ""
    receiver: str = ""  # a neighbour that the sender cannot send to now


class Messages(Stepped[MessagesState]):
    kind = "messages"
    title = "Belief propagation"
    State = MessagesState

    def opening(self, state: MessagesState) -> MessagesState:
        check_model(self.kind, self.discrete)
        check_size(self.kind, sum(map(len, self.model.scopes)), MOST_EDGES, "factor graph edges")
        return state.but(root=state.root or self.graph.order[-1])

    @cached_property
    def picture(self) -> FactorPicture:
        """A small graph is stretched, so that each edge has room for two arrowheads."""
        plain = factor_picture(self.model)
        if len(self.graph.nodes) > LIGHT_VARIABLES:
            return plain
        boxes = {key: box.at(box.x, STRETCH * box.y) for key, box in plain.layout.boxes.items()}
        wires = Layout(boxes, {}).route(plain.graph.edges, directed=False)
        return replace(plain, layout=Layout(boxes, wires))

    @cached_property
    def has_loops(self) -> bool:
        return factor_graph(self.model).has_loops

    @cached_property
    def heavy(self) -> bool:
        work = sum(factor.table.size * len(factor.scope) for factor in self.discrete.factors)
        large = work > LIGHT_WORK or len(self.picture.graph.edges) > LIGHT_EDGES
        return large or is_heavy(self.model)

    @cached_property
    def nodes(self) -> Mapping[str, message_passing.Node]:
        """The engine's node for each node of the picture."""
        factors = {key: i for i, key in enumerate(self.picture.factors)}
        return {**{name: name for name in self.graph.nodes}, **factors}

    def is_loopy(self, state: MessagesState) -> bool:
        return self.has_loops if state.schedule == "auto" else state.schedule == "loopy"

    def last_step(self, state: MessagesState) -> int:
        if self.is_loopy(state):
            return len(self._rounds(state)) - 1
        return len(self._schedule(state))

    def go_to(self, state: MessagesState, step: int) -> MessagesState:
        return state.but(step=step, sender="", receiver="")

    def on_restart(self, state: MessagesState, *pairs: str) -> MessagesState:
        return self.go_to(self.on_set(state, *pairs), 0).but(order=())

    def on_state(self, state: MessagesState, name: str, value: str) -> MessagesState:
        evidence = toggled_state(state.evidence, name, value)
        after = self._checked(vars(state.but(evidence=evidence)))
        last, finished = self.last_step(after), state.step >= self.last_step(state)
        return after.but(step=last if finished else min(state.step, last))

    def on_node(self, state: MessagesState, key: str) -> MessagesState:
        """The first click picks a sender, and a click on one of its neighbours sends."""
        self.picture.graph.check([key])
        if key not in self.picture.graph.neighbours.get(state.sender, ()) or self.is_loopy(state):
            return state.but(sender="" if key == state.sender else key, receiver="")
        graph, sent = self._graph(state), self._schedule(state)[: state.step]
        route = self.nodes[state.sender], self.nodes[key]
        if route in sent or graph.awaited(route, sent):
            return state.but(receiver=key)
        order = tuple(map(graph.routes.index, [*sent, route]))
        return self.go_to(state.but(order=order), len(order))

    def view_step(self, state: MessagesState) -> View:
        self.picture.graph.check(filter(None, [state.sender, state.receiver]))
        marks = {name: Mark("observed", value) for name, value in state.evidence.items()}
        exact, loopy = exact_answer(self.discrete, state.evidence), self.is_loopy(state)
        if loopy and state.product == "max":
            raise FactorbookError("Loopy propagation is shown only for sum-product.")
        view: View = {"marks": marks, "exact": exact, "loopy": loopy}
        return view | (self._round(state, exact) if loopy else self._single(state, marks))

    def _single(self, state: MessagesState, marks: dict[str, Mark]) -> View:
        graph = self._graph(state)
        sent = _run(graph, self._schedule(state)[: state.step])
        heard = [name for name in self.graph.nodes if set(graph.inputs(name)) <= sent.keys()]
        keys = [(self.key(a), self.key(b)) for a, b in sent]
        finished = len(sent) == len(graph.routes)
        return {
            "graph": graph,
            "arrows": extra_wires.arrows(self.picture.layout, keys),
            "beliefs": {name: graph.belief(name, sent).values for name in heard},
            "message": self._message(graph, sent) if sent else None,
            "best": self._best(state) if finished and graph.maximise else None,
            **self._choices(state, sent, marks),
        }

    def _message(self, graph: MessageGraph, sent: Sent) -> View:
        route = sender, receiver = next(reversed(sent))
        rows = [(self.name(each), sent[each]) for each in [*graph.inputs(*route), route]]
        return {
            "sender": sender,
            "receiver": receiver,
            "rows": [(name, f.scope[0], f.logs.tolist()) for name, f in rows],
            "summed": graph.summed_out(*route),
            "table": isinstance(sender, int)
            and tabulate(self.model, graph.factors[sender], most=8),
        }

    def _choices(self, state: MessagesState, sent: Sent, marks: dict[str, Mark]) -> View:
        """For each neighbour of the sender, whether its message has gone, and what it awaits."""
        if not state.sender:
            return {"choices": []}
        graph, sender, choices = self._graph(state), self.nodes[state.sender], []
        for other in graph.neighbours[sender]:
            awaited = [self.label(node) for node, _ in graph.awaited((sender, other), sent)]
            choices.append((self.key(other), (sender, other) in sent, awaited))
        ready = [key for key, gone, awaited in choices if not (gone or awaited)]
        waiting = [key for key, _, awaited in choices if awaited and key == state.receiver]
        new = dict.fromkeys(ready, Mark("right", "ready"))
        new |= dict.fromkeys(waiting, Mark("missing", "not ready"))
        for key, mark in (new | {state.sender: Mark("asked", "sender")}).items():
            marks[key] = replace(mark, style=f"{mark.style} {marks.get(key, Mark()).style}")
        return {"choices": choices, "ready": [self.picture.labels[key] for key in ready]}

    def _best(self, state: MessagesState) -> dict[str, str]:
        best, states = _traced(self._graph(state)), self.model.variables
        return {name: states[name][best[name]] for name in states if name not in state.evidence}

    def _round(self, state: MessagesState, exact: Posterior | None) -> View:
        rounds = self._rounds(state)[: state.step + 1]
        name, beliefs = state.root or self.start.root, rounds[-1].beliefs
        event = f"{self.labels[name]} = {self.model.variables[name][0]}"
        xs, ys = np.arange(len(rounds)), [each.beliefs[name][0] for each in rounds]
        end = max(self.last_step(state), 5)
        truth = level("exact", exact[name][0] if exact else None, 0, end)
        belief = [Series("approximate", xs, ys, "open"), Series("", xs, ys, "open", "dots")]
        plot = Plot(
            f"The belief in {event}, round by round. It is now {ys[-1]:.3f}.",
            Axis("round", 0, end, whole=True),
            Axis(f"belief in {event}", 0, 1),
            truth + belief,
            height=220,
        )
        worst = exact and max(np.abs(beliefs[each] - exact[each]).max() for each in beliefs)
        return {"round": rounds[-1], "beliefs": beliefs, "plot": plot, "worst": worst}

    def key(self, node: message_passing.Node) -> str:
        return node if isinstance(node, str) else self.picture.factors[node]

    def label(self, node: message_passing.Node) -> Label:
        return self.picture.labels[self.key(node)]

    def name(self, route: Route) -> Markup:
        return subscripted("μ", Markup("{}→{}").format(*map(self.label, route)))

    def _graph(self, state: MessagesState) -> MessageGraph:
        return _graph(self.discrete, state.evidence, state.product == "max", state.root)

    def _schedule(self, state: MessagesState) -> Schedule:
        """It is the same whatever the evidence."""
        return _schedule(self.discrete, state.root, state.order)

    def _rounds(self, state: MessagesState) -> list[Round]:
        return _rounds(self.discrete, state.evidence, DAMPING * state.damped)


_graph = lru_cache(maxsize=32)(factor_graph)
_traced = lru_cache(maxsize=32)(MessageGraph.trace_back)


@lru_cache(maxsize=64)
def _schedule(model: DiscreteModel, root: str, order: tuple[int, ...]) -> Schedule:
    graph = _graph(model, NOTHING, False, root)
    if any(i >= len(graph.routes) for i in order):
        raise FactorbookError("This link names a message that the graph does not have.")
    return graph.schedule(graph.routes[i] for i in order)


@lru_cache(maxsize=64)
def _run(graph: MessageGraph, schedule: Schedule) -> Sent:
    return dict(graph.send(schedule))


@lru_cache(maxsize=32)
def _rounds(model: DiscreteModel, evidence: Mapping[str, str], damping: float) -> list[Round]:
    return list(belief_propagation.loopy(model, evidence, ROUNDS, damping))
