"""A linear-Gaussian network: observe or set a value, move it, and watch every density respond."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil, floor, log10, pi, sqrt
from typing import Annotated, Literal

import numpy as np
from frozendict import frozendict
from pydantic import AfterValidator

from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.gaussian import GaussianNetwork, GaussianPosterior
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.figures.base import Figure, View
from factorbook.figures.evidence import OBSERVED
from factorbook.figures.limits import check_size
from factorbook.figures.numbers import significant
from factorbook.figures.options import Context, Pairs, using_context
from factorbook.figures.picture import Mark
from factorbook.figures.state import State

MOST_VARIABLES, LIGHT_VARIABLES = 60, 12
MOST_TOLD = 3
REACH = 3.5  # standard deviations either side of the mean
NARROWEST = 1e-9  # a standard deviation, as a share of the mean: less cannot be plotted
UNMOVED = 1e-9
SPAN = np.linspace(-REACH, REACH, 49)
HEIGHTS = np.exp(-(SPAN**2) / 2)


def _network(model: Model | None) -> GaussianNetwork:
    if not isinstance(model, GaussianNetwork):
        raise FactorbookError("A gaussian figure needs a model with `gaussians`.")
    return model


def _values(context: Context, values: Mapping[str, float]) -> Mapping[str, float]:
    return frozendict(_network(context.model).values(values))


Values = Annotated[Mapping[str, float], Pairs, AfterValidator(using_context(_values))]


class GaussianState(State):
    evidence: Values = frozendict()
    do: Values = frozendict()
    mode: Literal["observe", "do"] = "observe"


class GaussianOptions(GaussianState):
    interventions: bool = False


@dataclass(frozen=True)
class Bell:
    mean: float
    deviation: float

    @property
    def peak(self) -> float:
        return 1 / (self.deviation * sqrt(2 * pi))

    @cached_property
    def step(self) -> float:
        """A round number that crosses the bell in a few dozen moves of a slider."""
        unit = 10.0 ** floor(log10(self.deviation / 4))
        return max(k * unit for k in (1, 2, 5) if k == 1 or k * unit <= self.deviation / 4)

    def rounded(self, value: float) -> float:
        return float(f"{round(value / self.step) * self.step:.14g}")

    @cached_property
    def ends(self) -> tuple[float, float]:
        reach = ceil(REACH * self.deviation / self.step) * self.step
        return self.rounded(self.mean - reach), self.rounded(self.mean + reach)

    def series(self, label: str, style: str) -> Series:
        return Series(label, self.mean + self.deviation * SPAN, self.peak * HEIGHTS, style)


@dataclass(frozen=True)
class Tile:
    name: str
    prior: Bell
    now: Bell  # with no deviation if the value is observed or set
    plot: Plot

    def shown(self, mean: float) -> float:
        """Rounded to the digits that matter beside the spread."""
        return round(mean, 2 - floor(log10(min(self.prior.deviation, self.now.deviation))))

    @cached_property
    def change(self) -> float:
        """In prior standard deviations."""
        moved = abs(self.now.mean - self.prior.mean) + abs(
            self.now.deviation - self.prior.deviation
        )
        return moved / self.prior.deviation


class Gaussian(Figure[GaussianState]):
    kind = "gaussian"
    title = "Gaussian posteriors"
    State = GaussianState
    Options = GaussianOptions

    def opening(self, state: GaussianState) -> GaussianState:
        check_size(self.kind, len(_network(self.model).variables), MOST_VARIABLES)
        for name, bell in self.priors.items():
            if bell.deviation <= NARROWEST * abs(bell.mean):
                raise FactorbookError(f'"{name}" needs a larger variance, or a mean nearer to 0.')
        return state

    @cached_property
    def heavy(self) -> bool:
        return len(self.graph.nodes) > LIGHT_VARIABLES

    @cached_property
    def priors(self) -> dict[str, Bell]:
        return _bells(_network(self.model).posterior())

    def on_node(self, state: GaussianState, name: str) -> GaussianState:
        """Observe or set a value a little above the prior mean; or take that back."""
        self.graph.check([name])
        evidence, do, prior = dict(state.evidence), dict(state.do), self.priors[name]
        changed, other = (do, evidence) if state.mode == "do" else (evidence, do)
        value = other.pop(name, prior.rounded(prior.mean + prior.deviation))
        if changed.pop(name, None) is None:
            changed[name] = value
        return state.but(evidence=evidence, do=do)

    def on_move(self, state: GaussianState, name: str, value: float) -> GaussianState:
        field = "do" if name in state.do else "evidence"
        return state.but(**{field: {**getattr(state, field), name: value}})

    def view(self, state: GaussianState) -> View:
        now = _bells(_network(self.model).posterior(state.evidence, state.do))
        tiles = [Tile(n, prior, now[n], self._plot(n, now[n])) for n, prior in self.priors.items()]
        hidden = sorted((t for t in tiles if t.now.deviation), key=lambda tile: -tile.change)
        marks = dict.fromkeys(state.evidence, OBSERVED)
        return {
            "tiles": tiles,
            "marks": marks | dict.fromkeys(state.do, Mark("observed open", says="set")),
            "edges": {(p, name): "cut" for name in state.do for p in self.graph.parents[name]},
            "moved": [tile for tile in hidden if tile.change > UNMOVED][:MOST_TOLD],
            "unmoved": [tile.name for tile in hidden if tile.change <= UNMOVED],
            "interventions": self.options.interventions or state.do or state.mode == "do",
        }

    def _plot(self, name: str, now: Bell) -> Plot:
        """The axis is the prior's, so that it holds still, unless the posterior has left it."""
        prior = self.priors[name]
        low, high = prior.ends
        low, high = min(low, now.mean - now.deviation), max(high, now.mean + now.deviation)
        top = 1.08 * max(prior.peak, now.peak if now.deviation else 0)
        shown = (
            now.series("", "asked")
            if now.deviation
            else Series("", [now.mean], [top], "ink", "bars")
        )
        account = (
            f"The density of {self.labels[name]}, with mean {significant(now.mean)} "
            f"and standard deviation {significant(now.deviation)}."
        )
        series = [prior.series("", "soft dashed"), shown]
        return Plot(account, Axis("", low, high), Axis("", 0, top), series, width=280, height=150)


def _bells(posterior: GaussianPosterior) -> dict[str, Bell]:
    return {name: Bell(float(mean), sqrt(variance)) for name, (mean, variance) in posterior.items()}
