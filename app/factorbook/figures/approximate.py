"""What the figures of approximate inference share: evidence, and the exact answer."""

from collections.abc import Callable, Mapping
from functools import cached_property, lru_cache
from typing import Any, TypeVar

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.elimination import MOST_CELLS
from factorbook.engine.posterior import Posterior
from factorbook.errors import ImpossibleEvidence, TooLarge
from factorbook.figures.base import Figure
from factorbook.figures.cards import cards_of
from factorbook.figures.evidence import toggled_state
from factorbook.figures.limits import check_size
from factorbook.figures.options import NOTHING, Evidence, Seed
from factorbook.figures.picture import Mark, picture_of
from factorbook.figures.stepper import Stepped, StepState

MOST_VARIABLES = 250
FEW_VARIABLES = 12

R = TypeVar("R")


def kept(run: Callable[..., R]) -> Callable[..., R]:
    """Keep some recent runs of small models, and just the latest of any other: it can be megabytes.
    The model is the run's first argument."""
    small, large = lru_cache(maxsize=32)(run), lru_cache(maxsize=1)(run)

    def recall(model: DiscreteModel, *settings: Any) -> R:
        return (small if len(model.variables) <= FEW_VARIABLES else large)(model, *settings)

    return recall


def lay_out_early(figure: Figure[Any]) -> None:
    """Draw a small model both ways now, so that a change of mode does not wait for a layout."""
    if len(figure.model.variables) <= FEW_VARIABLES:
        _ = picture_of(figure.model).annotated
        cards_of(figure.model)


class ApproximateState(StepState):
    seed: Seed = 0
    evidence: Evidence = NOTHING


class WatchingState(ApproximateState):
    watch: Evidence = NOTHING  # the event whose estimate is followed


S = TypeVar("S", bound=ApproximateState)
W = TypeVar("W", bound=WatchingState)


class Approximate(Stepped[S]):
    light_variables = 5  # with more, a new run takes too long for the process that serves everyone

    def opening(self, state: S) -> S:
        check_size(self.kind, len(self.discrete.variables), MOST_VARIABLES)
        lay_out_early(self)
        return state

    @cached_property
    def heavy(self) -> bool:
        return super().heavy or len(self.model.variables) > self.light_variables

    @property
    def too_wide(self) -> bool:
        """For an exact answer. A Bayesian network can be sampled however wide it is."""
        return self.discrete.inference_cost > MOST_CELLS

    def on_again(self, state: S) -> S:
        return state.but(seed=state.seed + 1, step=min(state.step, 1))

    def on_state(self, state: S, name: str, value: str) -> S:
        return state.but(evidence=toggled_state(state.evidence, name, value), step=0)

    def exact(self, state: S) -> Posterior | None:
        """None if the evidence is impossible, or the model too wide."""
        try:
            return self.discrete.posterior(state.evidence)
        except (ImpossibleEvidence, TooLarge):
            return None

    def marks(self, state: S, states: Mapping[str, str]) -> dict[str, Mark]:
        """Each node with its state beside it, and shaded if it is observed."""
        return {
            name: Mark("observed", value, "observed") if name in state.evidence else Mark("", value)
            for name, value in states.items()
        }


class Watching(Approximate[W]):
    def exact_chance(self, state: W, exact: Posterior | None) -> float | None:
        if not exact:
            return None
        cell = self.model.encode(self.event(state))
        first, *others = cell
        table = self.discrete.joint(list(cell), state.evidence) if others else exact[first]
        return float(table[tuple(cell.values())])

    def event(self, state: W) -> Mapping[str, str]:
        free = [name for name in self.graph.nodes if name not in state.evidence]
        return state.watch or self.model.decode((free or self.graph.nodes)[:1], 0)
