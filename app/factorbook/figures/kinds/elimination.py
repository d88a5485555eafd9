"""Variable elimination: pick the order, and see each factor, each fill-in edge and the cost."""

from collections.abc import Mapping
from functools import cached_property, lru_cache
from itertools import accumulate, combinations
from typing import Literal

from markupsafe import Markup

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.elimination import Plan, Scope
from factorbook.engine.exact import variable_elimination
from factorbook.engine.exact.evidence import normalised
from factorbook.engine.exact.variable_elimination import Query
from factorbook.engine.graph import Edge
from factorbook.errors import FactorbookError
from factorbook.figures import extra_wires
from factorbook.figures.base import View, is_heavy
from factorbook.figures.evidence import ASKED, cycled_state, forgotten
from factorbook.figures.exact import (
    LIGHT_VARIABLES,
    MOST_ENTRIES,
    check_model,
    exact_answer,
    subscripted,
)
from factorbook.figures.labels import formula
from factorbook.figures.options import NOTHING, Evidence, Node, Nodes
from factorbook.figures.picture import Mark
from factorbook.figures.stepper import Stepped, StepState
from factorbook.figures.tables import tabulate

MOST_ROWS = 8


class EliminationState(StepState):
    ask: Node = ""
    evidence: Evidence = NOTHING
    order: Nodes = ()  # the reader's choices; the heuristic orders the rest
    heuristic: Literal["min-fill", "min-neighbours", "min-weight", "weighted-min-fill"] = "min-fill"
    prune: bool = True
    mode: Literal["eliminate", "ask", "observe"] = "eliminate"


class Elimination(Stepped[EliminationState]):
    kind = "elimination"
    title = "Variable elimination"
    State = EliminationState

    def opening(self, state: EliminationState) -> EliminationState:
        check_model(self.kind, self.discrete)
        if not (free := [name for name in self.graph.order if name not in state.evidence]):
            raise FactorbookError("An elimination figure needs a variable that is not observed.")
        deepest = max(reversed(free), key=lambda name: len(self.graph.ancestors([name])))
        return state.but(ask=state.ask or deepest)

    @cached_property
    def heavy(self) -> bool:
        return len(self.graph.nodes) > LIGHT_VARIABLES or is_heavy(self.model)

    def last_step(self, state: EliminationState) -> int:
        return len(self._query(state).hidden)

    def on_node(self, state: EliminationState, name: str) -> EliminationState:
        self.graph.check([name])
        if state.mode == "eliminate":
            return self._eliminated(state, name)
        restarted = state.but(order=(), step=0)
        if state.mode == "ask":
            return restarted.but(ask=name, evidence=forgotten(state.evidence, name))
        return restarted.but(evidence=cycled_state(self.model, state.evidence, name))

    def on_prune(self, state: EliminationState) -> EliminationState:
        return state.but(prune=not state.prune, order=(), step=0)

    def _eliminated(self, state: EliminationState, name: str) -> EliminationState:
        query = self._query(state)
        done = _plan(query, state.order, state.heuristic).order[: state.step]
        for names, reason in [
            ([query.ask], "is the variable we are asking about, so it must stay"),
            (state.evidence, "is observed, so there is no sum over it"),
            (query.barren, "is barren, and has been pruned"),
            (done, "is already eliminated"),
        ]:
            if name in names:
                raise FactorbookError(f'"{self.labels[name]}" {reason}.')
        return state.but(order=(*done, name), step=len(done) + 1)

    def _query(self, state: EliminationState) -> Query:
        return _query(self.discrete, state.ask or self.start.ask, state.evidence, state.prune)

    def view_step(self, state: EliminationState) -> View:
        query = self._query(state)
        plan = _plan(query, state.order, state.heuristic)
        done = Plan(plan.steps[: state.step])
        prunable = variable_elimination.barren(self.model, [query.ask, *state.evidence])
        return {
            "query": query,
            "done": done,
            "prunable": prunable,
            "marks": self._marks(state, query, done),
            **self._edges(query, done),
            **self._factors(state, query, plan),
            **self._numbers(query, plan, state.step),
        }

    def _marks(self, state: EliminationState, query: Query, done: Plan) -> dict[str, Mark]:
        marks = {name: Mark("faint", "barren") for name in query.barren}
        marks |= {name: Mark("observed", value) for name, value in state.evidence.items()}
        for step in done.steps[-1:]:
            marks |= dict.fromkeys(step.neighbours, Mark("lit", says="in the new factor"))
        for i, name in enumerate(done.order, start=1):
            marks[name] = Mark("faint", f"step {i}", "eliminated")
        return marks | {query.ask: ASKED}

    def _edges(self, query: Query, done: Plan) -> View:
        """An edge is solid while both of its ends are still in play and share a factor."""
        layout, left = self.picture.layout, query.sizes.keys() - set(done.order)
        shared = dict.fromkeys(
            self.graph.sorted(pair) for scope in query.scopes for pair in combinations(scope, 2)
        )
        married = tuple((a, b) for a, b in shared if b not in self.graph.neighbours[a])
        groups = [(married, ""), *((step.fill_in, "fill-in") for step in done.steps)]

        def faded(edge: Edge) -> str:
            return "" if left.issuperset(edge) else " faint"

        extra = [
            (edge, wire, style + faded(edge))
            for edges, style in groups
            for edge, wire in extra_wires.lines(layout, edges).items()
        ]
        return {"edges": {edge: faded(edge) for edge in layout.wires}, "extra": extra}

    def _factors(self, state: EliminationState, query: Query, plan: Plan) -> View:
        names = [self._name(factor.scope, state.evidence) for factor in query.originals]
        for i, step in enumerate(plan.steps[: state.step], start=1):
            names.append(subscripted("τ", i, self.labels.commas(step.neighbours)))
        buckets = query.buckets(plan)[: state.step]
        gone = {i for bucket in buckets for i in bucket}
        return {
            "left": [name for i, name in enumerate(names) if i not in gone],
            "used": [names[i] for bucket in buckets[-1:] for i in bucket],
        }

    def _name(self, scope: Scope, evidence: Mapping[str, str]) -> Markup:
        """A factor's usual name, with its observed variables fixed."""
        items = [
            self.labels.assignment({n: evidence[n]}) if n in evidence else self.labels[n].html
            for n in scope
        ]
        if self.graph.directed:
            return formula("p", items[-1], Markup(", ").join(items[:-1]))
        return formula("ϕ", Markup(", ").join(items))

    def _numbers(self, query: Query, plan: Plan, count: int) -> View:
        run, view = _run(query, Plan(plan.steps[:count])), View(table=None, answer=None)
        if 0 < count <= len(run):
            table = tabulate(self.model, run[count - 1].product, most=MOST_ROWS)
            view |= {"table": table, "sums": run[count - 1].made.logs.ravel()[:MOST_ROWS].tolist()}
        if count == len(plan.steps) == len(run):
            weights = query.finish(plan, [each.made for each in run])
            view |= {"weights": weights, "answer": normalised(weights).values}
        return view


@lru_cache(maxsize=64)
def _query(model: DiscreteModel, ask: str, evidence: Mapping[str, str], prune: bool) -> Query:
    exact_answer(model, evidence)  # refuses impossible evidence
    return Query(model, ask, evidence, prune)


@lru_cache(maxsize=256)
def _plan(query: Query, first: Scope, heuristic: str) -> Plan:
    return query.plan(first, heuristic)


@lru_cache(maxsize=32)
def _run(query: Query, plan: Plan) -> list[variable_elimination.Elimination]:
    """As much of the plan as is small enough to fill in."""
    costs = accumulate(step.cells for step in plan.steps)
    affordable = sum(cost <= MOST_ENTRIES for cost in costs)
    return list(query.eliminate(Plan(plan.steps[:affordable])))
