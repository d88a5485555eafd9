"""NOTEARS, round by round, on rows drawn from a linear-Gaussian network."""

from functools import cached_property, lru_cache
from math import sqrt
from typing import Literal

from pydantic import Field

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.gaussian import GaussianNetwork
from factorbook.engine.graph import Cycle
from factorbook.engine.learning.comparison import Comparison, compare
from factorbook.engine.learning.notears import ROUNDS, THRESHOLD, Round
from factorbook.errors import FactorbookError
from factorbook.figures.base import View
from factorbook.figures.limits import check_size
from factorbook.figures.options import Seed
from factorbook.figures.rewired import rewired
from factorbook.figures.stepper import Stepped, StepState

MOST_VARIABLES, LIGHT_VARIABLES = 12, 5
LOWEST_H, HIGHEST_H = 1e-8, 1e2  # on the plot


class NotearsState(StepState):
    count: int = Field(default=1000, ge=20, le=10_000)
    seed: Seed = 0
    units: Literal["raw", "standard"] = "raw"


class Notears(Stepped[NotearsState]):
    kind = "notears"
    title = "NOTEARS"
    State = NotearsState
    heavy = True

    @property
    def network(self) -> GaussianNetwork:
        if not isinstance(self.model, GaussianNetwork):
            raise FactorbookError("A notears figure needs a linear-Gaussian model.")
        return self.model

    def opening(self, state: NotearsState) -> NotearsState:
        check_size(self.kind, len(self.network.variables), MOST_VARIABLES)
        return state

    def is_heavy_for(self, query: str) -> bool:
        """Standardised data favour neither way round of an arrow, and take far more steps."""
        standardised = "standard" in query or self.start.units == "standard"
        return standardised or len(self.graph.nodes) > LIGHT_VARIABLES

    def last_step(self, state: NotearsState) -> int:
        return ROUNDS

    def on_again(self, state: NotearsState) -> NotearsState:
        return state.but(seed=state.seed + 1)

    def view_step(self, state: NotearsState) -> View:
        rounds = [
            _round(self.network, state.count, state.seed, state.units, i)
            for i in range(state.step + 1)
        ]
        now, true = rounds[-1], self.graph.edges
        arrows = now.arrows()
        return {
            "now": now,
            "found": rewired(self.picture, arrows),
            "given": rewired(self.picture, true),
            "edges": {edge: "open" for edge in arrows if edge not in true},
            "threshold": THRESHOLD,
            "truth": self._true_weights(state),
            "comparison": self._comparison(now),
            "plot": _plot([each.h for each in rounds]),
        }

    def _true_weights(self, state: NotearsState) -> dict[tuple[str, str], float]:
        """In the units of the data."""
        raw = state.units == "raw"
        deviations = dict.fromkeys(self.graph.nodes, 1.0) if raw else self._deviations
        return {
            (parent, child): weight * deviations[parent] / deviations[child]
            for child, factor in self.network.gaussians.items()
            for parent, weight in zip(factor.parents, factor.weights, strict=True)
        }

    @cached_property
    def _deviations(self) -> dict[str, float]:
        return {name: sqrt(row[1]) for name, row in self.network.posterior().items()}

    def _comparison(self, now: Round) -> Comparison | None:
        try:
            return compare(now.graph(), self.graph)
        except Cycle:
            return None


@lru_cache(maxsize=1024)
def _round(network: GaussianNetwork, count: int, seed: int, units: str, step: int) -> Round:
    if step:
        return _round(network, count, seed, units, step - 1).next()
    return Round.first(network.sample(count, seed), units == "standard")


def _plot(hs: list[float]) -> Plot:
    return Plot(
        "The weight of the cycles, h, falls towards zero as the penalty grows.",
        Axis("rounds", 0, ROUNDS, whole=True),
        Axis("h(W), log scale", LOWEST_H, HIGHEST_H, log=True),
        [Series("", range(len(hs)), hs), Series("", [len(hs) - 1], hs[-1:], shape="dots")],
        height=220,
    )
