"""Ancestral sampling: one draw at a time with its table row, then thousands of samples."""

from itertools import accumulate
from math import log
from typing import Literal

import numpy as np
from pydantic import Field

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.factor import Factor, Ints
from factorbook.engine.sampling import Draw, draw_one
from factorbook.figures.approximate import lay_out_early
from factorbook.figures.base import View
from factorbook.figures.cards import cards_of
from factorbook.figures.options import NOTHING, Evidence, Seed
from factorbook.figures.picture import Mark
from factorbook.figures.plots import level
from factorbook.figures.stepper import Stepped, StepState
from factorbook.figures.tables import tabulate

MOST_SAMPLES = 10_000
COUNTS = np.unique(np.geomspace(1, MOST_SAMPLES, 121).round().astype(int))


class SampleState(StepState):
    step: int = Field(default=1, ge=0)  # how many variables of the one sample are drawn
    seed: Seed = 0
    mode: Literal["one", "many"] = "one"
    count: int = Field(default=10, ge=1, le=MOST_SAMPLES)
    watch: Evidence = NOTHING  # the event whose running frequency is plotted


class Sample(Stepped[SampleState]):
    kind = "sample"
    title = "Ancestral sampling"
    State = SampleState

    def opening(self, state: SampleState) -> SampleState:
        watch = state.watch or self.discrete.decode(self.graph.order[-1:], 0)
        lay_out_early(self)
        return state.but(watch=watch)

    @property
    def tables(self) -> tuple[Factor, ...]:
        return self.discrete.conditionals

    def last_step(self, state: SampleState) -> int:
        return len(self.graph.nodes)

    def on_again(self, state: SampleState) -> SampleState:
        return state.but(seed=state.seed + 1, step=1)

    def on_state(self, state: SampleState, name: str, value: str) -> SampleState:
        return state.but(watch={name: value})

    def view_step(self, state: SampleState) -> View:
        return self._one(state) if state.mode == "one" else self._many(state)

    def _one(self, state: SampleState) -> View:
        draws = draw_one(self.discrete, state.seed)[: state.step]
        states = {d.variable: self.model.variables[d.variable][d.state] for d in draws}
        marks = {name: Mark("lit", value) for name, value in states.items()}
        chances = [draw.row[draw.state] for draw in draws]
        view: View = {
            "marks": marks,
            "states": states,
            "chances": chances,
            "draw": None,
            "edges": {},
        }
        if draws:
            marks[draws[-1].variable] = Mark("asked", marks[draws[-1].variable].note, "just drawn")
            view |= self._draw(draws[-1], self.tables[len(draws) - 1])
        return view | {"log_probability": sum(map(log, chances))}

    def _draw(self, draw: Draw, table: Factor) -> View:
        earlier = table.scope[:-1]
        ends = list(accumulate(draw.row))
        return {
            "draw": draw,
            "given": {name: self.model.variables[name][draw.given[name]] for name in earlier},
            "table": tabulate(self.model, table, tuple(draw.given[n] for n in earlier), most=8),
            "slices": list(
                zip(self.model.variables[draw.variable], [0, *ends], ends, strict=False)
            ),
            "edges": {e: "lit" for n in earlier for e in ((n, draw.variable), (draw.variable, n))},
        }

    def _many(self, state: SampleState) -> View:
        # Always the same long run, cut short, so that more samples add to those already seen.
        run = self.discrete.sample(MOST_SAMPLES, state.seed)
        samples = {name: column[: state.count] for name, column in run.items()}
        exact = self.discrete.posterior()
        bars = {
            name: np.bincount(samples[name], minlength=len(states)) / state.count
            for name, states in self.model.variables.items()
        }
        return {
            "cards": cards_of(self.model),
            "bars": bars,
            "ticks": exact,
            "worst": max(np.abs(bars[name] - exact[name]).max() for name in bars),
            **self._watched(state, samples),
        }

    def _watched(self, state: SampleState, samples: dict[str, Ints]) -> View:
        watch = state.watch or self.start.watch
        codes = self.model.encode(watch)
        hits = np.all([samples[name] == code for name, code in codes.items()], axis=0).cumsum()
        p = float(self.discrete.joint(list(codes))[tuple(codes.values())])
        seen = np.append(COUNTS[state.count > COUNTS], state.count)
        error = 2 * np.sqrt(max(p * (1 - p), 0) / COUNTS)
        plot = Plot(
            f"The share of samples nears the exact probability, {p:.3f}.",
            Axis("samples", 1, MOST_SAMPLES, log=True),
            Axis("share of samples", 0, 1),
            [
                Series("± 2 standard errors", COUNTS, p - error, "soft", "band", p + error),
                *level("exact", p, 1, MOST_SAMPLES),
                Series("sampled", seen, hits[seen - 1] / seen),
            ],
            height=200,
        )
        return {"watch": watch, "hits": int(hits[-1]), "exact": p, "plot": plot}
