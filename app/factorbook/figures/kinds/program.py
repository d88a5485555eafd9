"""A Bayesian network as sample and observe statements: one run line by line, then many."""

from functools import cached_property
from itertools import islice
from typing import Literal

import numpy as np
from pydantic import Field

from factorbook.engine.approximate.weighting import Weighted, likelihood_weighting
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.model import Assignment
from factorbook.engine.program import Executed, network, run, statements
from factorbook.figures.approximate import kept, lay_out_early
from factorbook.figures.base import File, View, is_heavy
from factorbook.figures.cards import cards_of
from factorbook.figures.evidence import cycled_state, toggled_state
from factorbook.figures.options import NOTHING, Evidence, Seed
from factorbook.figures.picture import Mark, edges_of
from factorbook.figures.stepper import Stepped, StepState
from factorbook.figures.tables import tabulate
from factorbook.formats.script import identifiers, line, script, table_cells

MOST_RUNS = 10_000
MOST_LINES = 12  # on show at once
LIGHT_SCRIPT = 10_000  # table entries


class ProgramState(StepState):
    mode: Literal["one", "many"] = "one"
    step: int = Field(default=1, ge=0)  # how many lines have run
    evidence: Evidence = NOTHING
    seed: Seed = 0
    count: int = Field(default=100, ge=1, le=MOST_RUNS)


class Program(Stepped[ProgramState]):
    kind = "program"
    title = "A probabilistic program"
    State = ProgramState

    def opening(self, state: ProgramState) -> ProgramState:
        network(self.model)
        lay_out_early(self)
        return state

    @cached_property
    def heavy(self) -> bool:
        return is_heavy(self.model) or table_cells(self.model) > LIGHT_SCRIPT

    def last_step(self, state: ProgramState) -> int:
        return len(self.graph.nodes)

    def on_again(self, state: ProgramState) -> ProgramState:
        return state.but(seed=state.seed + 1)

    def on_node(self, state: ProgramState, name: str) -> ProgramState:
        self.graph.check([name])
        return state.but(evidence=cycled_state(self.model, state.evidence, name))

    def on_state(self, state: ProgramState, name: str, value: str) -> ProgramState:
        return state.but(evidence=toggled_state(state.evidence, name, value))

    def file(self, state: ProgramState) -> File:
        return File("program.py", script(self.model, state.evidence))

    def view_step(self, state: ProgramState) -> View:
        return self._one(state) if state.mode == "one" else self._many(state)

    def _one(self, state: ProgramState) -> View:
        done = list(islice(run(self.model, state.evidence, state.seed), state.step))
        program, names = statements(self.model, state.evidence), identifiers(self.model)
        first = max(0, min(state.step - MOST_LINES // 2, len(program) - MOST_LINES))
        marks = {each.statement.variable: Mark("lit", each.value) for each in done}
        marks |= {name: Mark("observed", seen, "observed") for name, seen in state.evidence.items()}
        return {
            "first": first,
            "lines": [(line(each, names), each) for each in program[first : first + MOST_LINES]],
            "done": done,
            "factors": [each.log_chance for each in done if each.statement.observed is not None],
            "marks": marks,
            "edges": {},
        } | (self._latest(done[-1]) if done else {})

    def _latest(self, executed: Executed) -> View:
        table, row = executed.statement.table, tuple(self.model.encode(executed.given).values())
        return {
            "table": tabulate(self.model, table, row, most=4),
            "edges": dict.fromkeys(edges_of(self.graph, [table.scope]), "lit"),
        }

    def _many(self, state: ProgramState) -> View:
        exact = self.discrete.posterior(state.evidence)
        runs = _runs(self.discrete, state.evidence, state.seed).first(state.count)
        bars = {
            name: runs.marginal(name) if runs.matched else np.zeros(size)
            for name, size in self.model.sizes.items()
        }
        return {
            "cards": cards_of(self.model),
            "styles": dict.fromkeys(state.evidence, "observed"),
            "runs": runs,
            "bars": bars,
            "exact": exact,
            "worst": max(np.abs(bars[name] - exact[name]).max() for name in bars),
        }


@kept
def _runs(model: DiscreteModel, evidence: Assignment, seed: int) -> Weighted:
    """Always the same long series, so that more runs add to those already seen."""
    return likelihood_weighting(model, evidence, MOST_RUNS, seed)
