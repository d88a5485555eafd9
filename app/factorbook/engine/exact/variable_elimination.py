"""Variable elimination: to sum out a variable, multiply only the factors that mention it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import inf

import numpy as np

from factorbook.engine.discrete import require_tables
from factorbook.engine.elimination import (
    HEURISTICS,
    MOST_CELLS,
    EliminationGraph,
    Plan,
    Scope,
    Step,
    best_plan,
    cells,
    greedy_plan,
    plan_in_order,
)
from factorbook.engine.exact.evidence import normalised
from factorbook.engine.factor import Factor, Floats
from factorbook.engine.model import Assignment, Model
from factorbook.errors import FactorbookError, TooLarge, unknown


@dataclass(frozen=True)
class Elimination:
    """One step of a plan, carried out. The eliminated variable is the last axis of `product`."""

    step: Step
    product: Factor
    made: Factor


class Query:
    """p(ask | evidence), as a product of `factors` and the `hidden` variables to sum out of it."""

    def __init__(
        self, model: Model, ask: str, evidence: Assignment | None = None, prune: bool = True
    ):
        seen = require_tables(model).encode({} if evidence is None else evidence)
        model.graph.check([ask])
        if ask in seen:
            raise FactorbookError(f'"{ask}" is observed, so there is nothing to ask about it.')
        self.ask = ask
        self.barren = barren(model, [ask, *seen]) if prune else ()
        dropped = set(self.barren)
        self.originals = [f for f in require_tables(model).factors if dropped.isdisjoint(f.scope)]
        self.factors = [factor.reduce(seen) for factor in self.originals]
        self.scopes = [factor.scope for factor in self.factors]
        self.sizes = {n: v for n, v in model.sizes.items() if n not in seen and n not in dropped}
        self.hidden = tuple(name for name in self.sizes if name != ask)

    @property
    def enumeration_cost(self) -> int:
        """How many products there are to add up, if no sum is pushed inwards."""
        return cells(self.sizes, self.sizes)

    def operations(self, cost: int) -> tuple[int, int, int]:
        """The products summed, the terms of p(evidence), and the divisions by it."""
        return cost, self.sizes[self.ask], self.sizes[self.ask]

    def plan(self, first: Sequence[str] = (), heuristic: str = "min-fill") -> Plan:
        """Eliminate these variables first, and let the heuristic order the rest."""
        if heuristic not in HEURISTICS:
            raise unknown("heuristic", heuristic, HEURISTICS)
        for name in first:
            if name not in self.hidden:
                raise unknown("variable", name, self.hidden, "to eliminate")
        fixed = {name: i - len(first) for i, name in enumerate(first)} | {self.ask: inf}
        if len(fixed) <= len(first):
            raise FactorbookError("A variable can be eliminated only once.")

        def score(graph: EliminationGraph, name: str) -> float:
            return fixed[name] if name in fixed else HEURISTICS[heuristic](graph, name)

        greedy = greedy_plan(self.scopes, self.sizes, score)
        if greedy.order[-1] == self.ask:  # unless it gave up at a hopeless table
            return Plan(greedy.steps[:-1])
        return self._completed([*first, *greedy.order])

    @cached_property
    def best_plan(self) -> Plan:
        """The cheapest plan that the heuristics find. There may be a cheaper one still."""
        plans = [self.plan(heuristic=name) for name in HEURISTICS]
        plans.append(self._completed(best_plan(self.scopes, self.sizes).order))
        return min(plans, key=lambda plan: plan.cost)

    def _completed(self, order: Sequence[str]) -> Plan:
        names = (name for name in dict.fromkeys([*order, *self.hidden]) if name != self.ask)
        return plan_in_order(self.scopes, self.sizes, names)

    def buckets(self, plan: Plan) -> list[list[int]]:
        """The factors that each step multiplies, and last those that are left at the end.

        A factor goes to the first step that eliminates one of its variables. They are numbered
        as in `factors`, and then in the order in which the steps make them.
        """
        end = len(plan.steps)
        when = {name: i for i, name in enumerate(plan.order)}
        buckets: list[list[int]] = [[] for _ in range(end + 1)]
        for i, scope in enumerate([*self.scopes, *(step.neighbours for step in plan.steps)]):
            buckets[min((when.get(name, end) for name in scope), default=end)].append(i)
        return buckets

    def eliminate(self, plan: Plan) -> Iterator[Elimination]:
        """Carry out the plan, one variable at a time."""
        if plan.cost > MOST_CELLS:
            raise TooLarge(f"This order needs more than {MOST_CELLS:,} table entries, the limit.")
        factors = list(self.factors)
        for step, bucket in zip(plan.steps, self.buckets(plan), strict=False):
            table = self._multiply([factors[i] for i in bucket], (*step.neighbours, step.variable))
            factors.append(table.sum_out([step.variable]))
            yield Elimination(step, table, factors[-1])

    def finish(self, plan: Plan, made: Sequence[Factor]) -> Factor:
        """The product of what is left when every step is done: the answer, but for a constant."""
        factors = [*self.factors, *made]
        return self._multiply([factors[i] for i in self.buckets(plan)[-1]], (self.ask,))

    def answer(self, plan: Plan | None = None) -> Floats:
        plan = plan or self.best_plan
        return normalised(self.finish(plan, [each.made for each in self.eliminate(plan)])).values

    def _multiply(self, factors: Sequence[Factor], scope: Scope) -> Factor:
        # Starting from ones gives an axis even to a variable that no factor mentions.
        ones = np.zeros([self.sizes[name] for name in scope])
        return Factor.from_logs(scope, sum((factor.spread(scope) for factor in factors), ones))


def barren(model: Model, needed: Sequence[str]) -> Scope:
    """The variables with no descendant among those needed. Their tables sum to one and vanish."""
    kept = model.graph.ancestors(needed)
    return tuple(name for name in model.variables if model.graph.directed and name not in kept)
