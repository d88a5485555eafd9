"""Rejection sampling and likelihood weighting, beside the exact answer."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from pydantic import Field

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.approximate.weighting import (
    Weighted,
    likelihood_weighting,
    rejection_sampling,
    weigh,
)
from factorbook.engine.model import Assignment
from factorbook.engine.posterior import Posterior
from factorbook.figures.approximate import Watching, WatchingState, kept
from factorbook.figures.base import View
from factorbook.figures.cards import cards_of
from factorbook.figures.picture import Mark
from factorbook.figures.plots import level

MOST_SAMPLES = 10_000
ONE_BY_ONE = 40
ROWS_SHOWN = 5
METHODS = {"rejection": rejection_sampling, "weighting": likelihood_weighting}
LONG_RUNS = {method: kept(draw) for method, draw in METHODS.items()}
COUNTS = np.unique(np.geomspace(1, MOST_SAMPLES, 49).round().astype(int))


class EstimateState(WatchingState):
    step: int = Field(default=1, ge=0)  # how many samples have been drawn one by one
    mode: Literal["one", "many"] = "one"
    method: Literal["rejection", "weighting"] = "weighting"
    count: int = Field(default=100, ge=1, le=MOST_SAMPLES)


@dataclass(frozen=True)
class Summary:
    estimate: float
    error: float
    effective_size: float
    log_evidence: float


class Estimate(Watching[EstimateState]):
    kind = "estimate"
    title = "Estimating with samples"
    State = EstimateState
    light_variables = 12

    def opening(self, state: EstimateState) -> EstimateState:
        self.discrete.sample(0)  # refuses a Markov network that is too wide to sample
        return super().opening(state)

    def last_step(self, state: EstimateState) -> int:
        return ONE_BY_ONE

    def view_step(self, state: EstimateState) -> View:
        exact = self.exact(state)
        chance = self.exact_chance(state, exact)
        view = self._one(state) if state.mode == "one" else self._many(state, exact, chance)
        return view | {"watch": self.event(state), "exact": chance}

    def _one(self, state: EstimateState) -> View:
        run = METHODS[state.method](self.discrete, state.evidence, ONE_BY_ONE, state.seed)
        shown = range(max(state.step - ROWS_SHOWN, 0), state.step)
        rows = [(i + 1, run.states(i), float(run.log_weights[i])) for i in shown]
        sample = rows[-1][1] if rows else state.evidence
        clashes = {name: sample[name] for name, v in state.evidence.items() if sample[name] != v}
        marks = {name: Mark("open", value, "not as observed") for name, value in clashes.items()}
        return {
            "marks": self.marks(state, sample) | marks,
            "rows": rows,
            "clashes": clashes,
            "weight": weigh(self.discrete, sample, state.evidence) if rows else None,
            "summary": self._summary(state, run.first(state.step)),
        }

    def _many(self, state: EstimateState, exact: Posterior | None, chance: float | None) -> View:
        # Always the same long run, cut short, so that more samples add to those already seen.
        runs = {
            method: draw(self.discrete, state.evidence, MOST_SAMPLES, state.seed).first(state.count)
            for method, draw in LONG_RUNS.items()
        }
        run = runs[state.method]
        blank = {name: np.zeros(size) for name, size in self.model.sizes.items()}
        bars = {name: run.marginal(name) for name in blank} if run.matched else blank
        return {
            "cards": cards_of(self.model),
            "bars": bars,
            "ticks": exact or bars,
            "styles": dict.fromkeys(self.event(state), "asked")
            | dict.fromkeys(state.evidence, "observed"),
            "log_evidence": exact.log_evidence if exact else -np.inf,
            "summaries": {method: self._summary(state, each) for method, each in runs.items()},
            "plot": _plot(run, self.event(state), chance),
        }

    def _summary(self, state: EstimateState, run: Weighted) -> Summary | None:
        if not run.matched:
            return None
        return Summary(*run.probability(self.event(state)), run.effective_size, run.log_mean_weight)


def _plot(run: Weighted, event: Assignment, exact: float | None) -> Plot:
    band, line = [], Series("estimate", [], [])
    if run.matched:
        counts, estimates, errors = run.running(event, [*COUNTS[run.count > COUNTS], run.count])
        low, high = estimates - 2 * errors, estimates + 2 * errors
        band = [Series("± 2 standard errors", counts, low, "asked", "band", high)]
        line = Series("estimate", counts, estimates)
    return Plot(
        "The estimate and its error band, as the samples come in.",
        Axis("samples drawn", 1, MOST_SAMPLES, log=True),
        Axis("estimate", 0, 1),
        [*band, *level("exact", exact, 1, MOST_SAMPLES), line],
        height=210,
    )
