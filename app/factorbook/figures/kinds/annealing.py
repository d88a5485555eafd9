"""Estimating Z by annealed importance sampling, beside the exact value."""

from functools import cached_property, lru_cache
from math import ceil, floor

import numpy as np
from pydantic import Field

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.approximate.annealing import anneal
from factorbook.engine.approximate.schedule import schedule
from factorbook.errors import TooLarge
from factorbook.figures.approximate import MOST_VARIABLES
from factorbook.figures.base import Figure, View
from factorbook.figures.limits import check_size
from factorbook.figures.options import Seed
from factorbook.figures.plots import level
from factorbook.figures.state import State

RUNS = 50
MOST_STAGES = 100
LIGHT_STATES, LIGHT_CELLS, LIGHT_GROUPS = 50, 200, 3

_anneal = lru_cache(maxsize=64)(anneal)  # 50 kB each at most


class AnnealingState(State):
    seed: Seed = 0
    stages: int = Field(default=1, ge=1, le=MOST_STAGES)


class Annealing(Figure[AnnealingState]):
    kind = "annealing"
    title = "Estimating Z"
    State = AnnealingState

    def opening(self, state: AnnealingState) -> AnnealingState:
        check_size(self.kind, len(self.discrete.variables), MOST_VARIABLES)
        return state

    @cached_property
    def heavy(self) -> bool:
        """A stage's time grows with the states, the tables, and the groups in a sweep."""
        model = self.discrete
        return (
            sum(model.sizes.values()) > LIGHT_STATES
            or sum(factor.table.size for factor in model.factors) > LIGHT_CELLS
            or len(schedule(model).groups) > LIGHT_GROUPS
        )

    @cached_property
    def log_z(self) -> float | None:
        try:
            return self.discrete.log_z
        except TooLarge:
            return None

    def on_again(self, state: AnnealingState) -> AnnealingState:
        return state.but(seed=state.seed + 1)

    def view(self, state: AnnealingState) -> View:
        run = _anneal(self.discrete, state.stages, RUNS, state.seed)
        if not run.matched:
            return {"run": run}
        possible = np.flatnonzero(np.isfinite(run.log_weights))
        logs, estimate = run.log_weights[possible], run.log_mean_weight
        heights = [*logs, estimate, estimate if self.log_z is None else self.log_z]
        plot = Plot(
            "The log weight of each run, against the estimate and the exact log Z.",
            Axis("run", 0, RUNS, whole=True),
            Axis("log weight", floor(min(heights)) - 1, ceil(max(heights)) + 1),
            [
                Series("one run", possible + 1, logs, "soft", "dots"),
                Series("estimate", [0, RUNS], [estimate, estimate]),
                *level("exact", self.log_z, 0, RUNS),
            ],
        )
        return {"run": run, "plot": plot}
