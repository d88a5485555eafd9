"""Mean field, an update at a time: the ELBO rises under log Z, and the gap is what q misses."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Literal

import numpy as np
from frozendict import frozendict

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.approximate import mean_field
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Floats
from factorbook.figures.approximate import Approximate, ApproximateState, kept
from factorbook.figures.base import View
from factorbook.figures.cards import cards_of
from factorbook.figures.options import Nodes
from factorbook.figures.plots import level
from factorbook.figures.tables import joint_rows

MOST_SWEEPS = 20
SETTLED = 5e-4  # too small a move to see in three decimals
NOISY_STEPS = 60
SAMPLES = 10
MOST_JOINT_ROWS = 16


class MeanFieldState(ApproximateState):
    method: Literal["coordinate", "stochastic"] = "coordinate"
    ask: Nodes = ()


@dataclass(frozen=True)
class Stage:
    q: Mapping[str, Floats]
    elbo: float
    update: mean_field.Update | None = None


class MeanField(Approximate[MeanFieldState]):
    kind = "mean-field"
    title = "Mean field"
    State = MeanFieldState

    @cached_property
    def has_zeros(self) -> bool:
        return any(np.isinf(factor.logs).any() for factor in self.discrete.factors)

    def opening(self, state: MeanFieldState) -> MeanFieldState:
        self._stages(super().opening(state))  # refuses evidence from which it cannot start
        return state

    def last_step(self, state: MeanFieldState) -> int:
        return NOISY_STEPS if state.method == "stochastic" else len(self._stages(state)) - 1

    def on_again(self, state: MeanFieldState) -> MeanFieldState:
        return state.but(seed=state.seed + 1, step=0)

    def on_restart(self, state: MeanFieldState, field: str, value: str) -> MeanFieldState:
        return self.on_set(state, field, value).but(step=0)

    def view_step(self, state: MeanFieldState) -> View:
        exact, stages = self.exact(state), self._stages(state)
        now, last = stages[state.step], self.last_step(state)
        log_z = self.discrete.log_z + exact.log_evidence if exact else None
        free = len(self.graph.nodes) - len(state.evidence)
        updated = [now.update.variable] if now.update else []
        return {
            "cards": cards_of(self.model),
            "now": now,
            "rise": now.elbo - stages[max(state.step - 1, 0)].elbo,
            "settled": state.step == last and _is_settled(stages, free),
            "exact": exact,
            "log_z": log_z,
            "samples": SAMPLES,
            "styles": dict.fromkeys(updated, "asked") | dict.fromkeys(state.evidence, "observed"),
            "joint": self._joint(state, now) if exact else [],
            "plot": _plot([stage.elbo for stage in stages], state.step, last, log_z),
        }

    def _stages(self, state: MeanFieldState) -> list[Stage]:
        """Every update, since only making them counts them. But of the noisy steps, just the first
        1, 2, 4, 8 and so on, to reach the one on show."""
        enough = min(2 ** max(state.step - 1, 0).bit_length(), NOISY_STEPS)
        steps = enough if state.method == "stochastic" else None
        return _stages(self.discrete, frozendict(state.evidence), state.seed, steps)

    def _joint(self, state: MeanFieldState, now: Stage) -> list[tuple[object, float, float]]:
        """For the variables asked about, each joint state with its q and its p."""
        if len(state.ask) < 2 or prod(self.model.shape(state.ask)) > MOST_JOINT_ROWS:
            return []
        qs = [float(prod(each)) for each in product(*(now.q[name] for name in state.ask))]
        rows = joint_rows(self.model, state.ask, self.discrete.joint(state.ask, state.evidence))
        return [(states, q, p) for (states, p), q in zip(rows, qs, strict=True)]


@kept
def _stages(
    model: DiscreteModel, evidence: Mapping[str, str], seed: int, steps: int | None
) -> list[Stage]:
    fit = mean_field.MeanField(model, evidence, seed)
    stages = [Stage(dict(fit.q), fit.elbo)]
    if steps is None:
        updates = fit.updates(MOST_SWEEPS, SETTLED)
        return stages + [Stage(dict(fit.q), update.elbo, update) for update in updates]
    for step in range(steps):
        fit.climb(SAMPLES, rate=1 / (1 + step / 20))
        stages.append(Stage(dict(fit.q), fit.elbo))
    return stages


def _is_settled(stages: list[Stage], free: int) -> bool:
    before, after = stages[max(len(stages) - 1 - free, 0)].q, stages[-1].q
    return all(abs(after[name] - before[name]).max() < SETTLED for name in after)


def _plot(elbos: list[float], step: int, last: int, log_z: float | None) -> Plot:
    low, high = min(elbos), max(elbos) if log_z is None else log_z
    margin = max(high - low, 0.1) / 12
    steps = [*range(0, step, step // 120 + 1), step]
    return Plot(
        "The ELBO after each step, which stays below log Z.",
        Axis("steps", 0, max(last, 1), whole=True),
        Axis("nats", low - margin, high + margin),
        [
            *level("log Z, exact", log_z, 0, last + 1),
            Series("ELBO", steps, [elbos[i] for i in steps]),
            Series("", [step], [elbos[step]], shape="dots"),
        ],
        height=210,
    )
