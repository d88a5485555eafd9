"""A Boltzmann machine for stripes: its Gibbs chain, and how it learns."""

from functools import cache
from itertools import islice
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from factorbook.draw.pixels import Pixels
from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.deep.boltzmann import Block, BoltzmannMachine
from factorbook.engine.deep.neural import sigmoid
from factorbook.engine.deep.pictures import best_log_likelihood, stripes
from factorbook.engine.deep.trained import KEPT_EVERY, UPDATES, machines
from factorbook.engine.factor import Floats
from factorbook.figures.base import View
from factorbook.figures.binary_units import Unit, from_bits, thumbnail, to_bits, weight_pictures
from factorbook.figures.options import Seed
from factorbook.figures.plots import level
from factorbook.figures.stepper import Stepped, StepState

BLOCKS = 80
RECENT = 8
MACHINES = {"full": ("exact", UPDATES), "brief": ("exact", 100), "deep": ("deep", 150)}
METHODS = {"exact": "Exact", "cd10": "CD-10", "cd1": "CD-1"}
STYLES = {"exact": "asked", "cd10": "right dashed", "cd1": "open"}
STRIPES, TIMES = np.unique(stripes(), axis=0, return_counts=True)
THUMBNAILS = [thumbnail(to_bits(v)) for v in STRIPES]


class RbmState(StepState):
    mode: Literal["gibbs", "learn"] = "gibbs"
    step: int = Field(default=1, ge=0)  # blocks drawn, or fifties of updates
    machine: Literal["full", "brief", "deep"] = "full"
    picture: str = Field(default="1111000011110010", pattern="^[01]{16}$")  # where the chain starts
    unit: int = Field(default=1, ge=1, le=8)  # the hidden unit explained
    seed: Seed = 0
    method: Literal["exact", "cd10", "cd1"] = "exact"


class Rbm(Stepped[RbmState]):
    kind = "rbm"
    title = "A Boltzmann machine"
    State = RbmState
    needs_model = False

    def opening(self, state: RbmState) -> RbmState:
        if state.mode == "learn":
            for method in METHODS:
                _history(method)
        return state

    def last_step(self, state: RbmState) -> int:
        return BLOCKS if state.mode == "gibbs" else UPDATES // KEPT_EVERY

    def on_flip(self, state: RbmState, pixel: Annotated[int, Field(ge=0, lt=16)]) -> RbmState:
        """Start a new chain from the picture on show, with this pixel changed."""
        v = _blocks(state)[-1].units.v[0].copy()
        v[pixel] = 1 - v[pixel]
        return state.but(picture=to_bits(v), step=1)

    def on_again(self, state: RbmState) -> RbmState:
        return state.but(seed=state.seed + 1, step=min(state.step, 2))

    def view_step(self, state: RbmState) -> View:
        return self._gibbs(state) if state.mode == "gibbs" else self._learn(state)

    def _gibbs(self, state: RbmState) -> View:
        machine, blocks = _machine(state.machine), _blocks(state)
        units, chances = blocks[-1]
        v, h, g = (layer[0] for layer in units)
        seen = [thumbnail(to_bits(block.units.v[0].tolist())) for block in blocks[::2]]
        h_is_new, v_is_new = state.step % 2 == 1, state.step % 2 == 0 < state.step
        return {
            "pixels": _units(v, chances.v[0] if v_is_new else None),
            "hidden": _units(h, chances.h[0] if h_is_new else None),
            "top": _units(g, chances.g[0] if v_is_new else None),
            "weights": _weights(state.machine),
            "energy": float(machine.energy(units)[0]),
            "log_probability": float(machine.log_weight(v)[0]) - _log_z(state.machine),
            "recent": seen[-RECENT:],
            "visited": set(seen),
            "changed": int((v != blocks[max(state.step - 1, 0)].units.v[0]).sum()),
            **_arithmetic(machine, v, g, state.unit - 1),
        }

    def _learn(self, state: RbmState) -> View:
        chances = np.exp(_history(state.method)[state.step])
        return {
            "methods": METHODS,
            "updates": state.step * KEPT_EVERY,
            "log_likelihood": _curve(state.method)[state.step],
            "best": _best(),
            "plot": _plot(state),
            "pictures": list(zip(THUMBNAILS, chances.tolist(), strict=True)),
            "share": chances.sum(),
            "least": chances.min(),
        }


def _machine(name: str) -> BoltzmannMachine:
    run, updates = MACHINES[name]
    return machines(run)[updates // KEPT_EVERY]


@cache
def _weights(name: str) -> list[Pixels]:
    return weight_pictures(_machine(name).w.T)


@cache
def _log_z(name: str) -> float:
    return _machine(name).log_z()


def _blocks(state: RbmState) -> list[Block]:
    chain = _machine(state.machine).block_gibbs(from_bits(state.picture), state.seed)
    return list(islice(chain, min(state.step, BLOCKS) + 1))


def _units(states: Floats, chances: Floats | None) -> list[Unit]:
    shown = [None] * len(states) if chances is None else chances.tolist()
    return [Unit(bool(on), chance) for on, chance in zip(states, shown, strict=True)]


def _arithmetic(machine: BoltzmannMachine, v: Floats, g: Floats, j: int) -> View:
    logit = machine.hidden_logits(v, g)[j]
    return {
        "column": machine.w[:, j].tolist(),
        "terms": [machine.c[j], v @ machine.w[:, j], *([machine.u[j] @ g] if len(g) else [])],
        "logit": logit,
        "chance": float(sigmoid(logit)),
    }


_best = cache(best_log_likelihood)


@cache
def _history(method: str) -> Floats:
    """For each machine of a training run, the log probability of each of the stripes."""
    return np.array([machine.log_probability(STRIPES) for machine in machines(method)])


def _curve(method: str) -> Floats:
    return np.asarray(_history(method) @ TIMES / TIMES.sum())


def _plot(state: RbmState) -> Plot:
    updates = np.arange(state.step + 1) * KEPT_EVERY
    shown = dict.fromkeys(["exact", state.method])
    curves = [Series(METHODS[m], updates, _curve(m)[: len(updates)], STYLES[m]) for m in shown]
    now = _curve(state.method)[state.step]
    return Plot(
        f"After {updates[-1]} updates the mean log likelihood is {now:.2f}.",
        Axis("updates", 0, UPDATES),
        Axis("exact log likelihood, per picture", -12, -2),
        [
            *level("best possible", _best(), 0, UPDATES),
            *curves,
            Series("", updates[-1:], [now], STYLES[state.method], "dots"),
        ],
        height=270,
    )
