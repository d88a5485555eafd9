"""A sigmoid belief net or an autoregressive model draws a picture, one unit at a time."""

from functools import cache, lru_cache
from itertools import islice
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from factorbook.draw.pixels import Pixels
from factorbook.engine.deep import trained
from factorbook.engine.deep.directed import Autoregressive, BeliefNet, Toss, draw_units, sample
from factorbook.engine.deep.neural import log_bernoulli
from factorbook.engine.deep.pictures import true_chance
from factorbook.errors import FactorbookError
from factorbook.figures.base import View
from factorbook.figures.binary_units import Thumbnail, Unit, thumbnail, to_bits, weight_pictures
from factorbook.figures.labels import Label
from factorbook.figures.options import Seed
from factorbook.figures.stepper import Stepped, StepState

GALLERY = 16


class DeepState(StepState):
    net: Literal["autoregressive", "belief"] = "autoregressive"
    step: int = Field(default=1, ge=0)  # how many units are drawn
    seed: Seed = 0
    chosen: str = Field(default="", pattern="^[01-]{0,25}$")  # a dash leaves a unit to chance


class Deep(Stepped[DeepState]):
    kind = "deep"
    title = "Networks as conditionals"
    State = DeepState
    needs_model = False

    def last_step(self, state: DeepState) -> int:
        return sum(_net(state.net).sizes)

    def on_net(self, state: DeepState, net: str) -> DeepState:
        return state.but(net=net, step=1, chosen="")

    def on_again(self, state: DeepState) -> DeepState:
        return state.but(seed=state.seed + 1, step=1, chosen="")

    def on_flip(self, state: DeepState, place: Annotated[int, Field(ge=0)]) -> DeepState:
        """Overrule one draw. Those after it use the same uniform numbers as before."""
        if place >= len(tosses := _tosses(state)):
            raise FactorbookError("That unit has not been drawn yet.")
        earlier = state.chosen[:place].ljust(place, "-")
        return state.but(chosen=earlier + to_bits([not tosses[place].on]))

    def view_step(self, state: DeepState) -> View:
        net, tosses = _net(state.net), _tosses(state)
        chosen = _chosen(state)
        units = [Unit(t.on, t.chance, "chosen" * (i in chosen)) for i, t in enumerate(tosses)]
        units += [Unit(style="due" * (i == 0)) for i in range(sum(net.sizes) - len(tosses))]
        on, logits = np.array([t.on for t in tosses], float), np.array([t.logit for t in tosses])
        view: View = {
            "units": units,
            "names": _names(net.sizes),
            "latent": sum(net.sizes[:-1]),
            "toss": tosses[-1] if tosses else None,
            "overruled": state.step - 1 in chosen,
            "log_so_far": float(log_bernoulli(on, logits)),
            "weights": _belief_weights() if state.net == "belief" else [],
            "gallery": _gallery(state.net, state.seed),
        }
        if state.step == len(units):
            x = on[-net.sizes[-1] :]
            view |= {"log_picture": float(net.log_probability(x)[0]), "truth": true_chance(x)}
        return view


def _net(name: str) -> BeliefNet | Autoregressive:
    return trained.belief_net() if name == "belief" else trained.autoregressive()


def _chosen(state: DeepState) -> dict[int, bool]:
    return {i: mark == "1" for i, mark in enumerate(state.chosen) if mark != "-"}


def _tosses(state: DeepState) -> list[Toss]:
    return list(islice(draw_units(_net(state.net), state.seed, _chosen(state)), state.step))


@cache
def _names(sizes: tuple[int, ...]) -> list[Label]:
    layers = zip("ghx"[-len(sizes) :], sizes, strict=True)
    return [Label.plain(f"{a}{i + 1}" if n > 1 else a) for a, n in layers for i in range(n)]


@cache
def _belief_weights() -> list[Pixels]:
    return weight_pictures(trained.belief_net().bottom.weights)


@lru_cache(maxsize=256)
def _gallery(name: str, seed: int) -> list[Thumbnail]:
    return [thumbnail(to_bits(x)) for x in sample(_net(name), GALLERY, (seed, 1)).tolist()]
