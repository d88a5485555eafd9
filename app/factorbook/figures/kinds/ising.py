"""A grid of spins under Gibbs sampling: a magnet at any temperature, or an image being cleaned."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from functools import cache, lru_cache
from itertools import islice
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from factorbook.draw import pixels
from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.approximate import ising
from factorbook.engine.factor import Floats, Ints
from factorbook.engine.sampling import generator
from factorbook.figures.base import View
from factorbook.figures.options import Seed
from factorbook.figures.plots import level
from factorbook.figures.stepper import Stepped, StepState

SIDE = 64
SWEEPS = {"magnet": 300, "denoise": 40}
MOST_STRETCHES = 1024  # to keep, at 10 kB each
STRETCH = 20  # sweeps that are computed, and kept, together

Bits = NDArray[np.uint8]  # a row for each grid, with eight spins to a byte


class IsingState(StepState):
    seed: Seed = 0
    mode: Literal["magnet", "denoise"] = "magnet"
    temperature: float = Field(default=4, ge=0.1, le=10)
    noise: float = Field(default=0.15, ge=0.01, le=0.5)
    # The grid when the temperature last changed: 4,096 bits in base 64. If empty it is random.
    grid: str = Field(default="", pattern=r"^([A-Za-z0-9_-]{683})?$")


class Ising(Stepped[IsingState]):
    kind = "ising"
    title = "The Ising model"
    State = IsingState
    needs_model = False
    batch = 20

    def last_step(self, state: IsingState) -> int:
        return SWEEPS[state.mode]

    def on_again(self, state: IsingState) -> IsingState:
        return state.but(seed=state.seed + 1, step=0, grid="")

    def on_adjust(self, state: IsingState, *pairs: str) -> IsingState:
        """A magnet carries on from the grid that it has reached; an image is cleaned afresh."""
        adjusted = self.on_set(state, *pairs)
        if state.mode == "denoise":
            return adjusted
        grid = _run(state.but(step=min(state.step, self.last_step(state))))[-1].tobytes()
        return adjusted.but(step=0, grid=urlsafe_b64encode(grid).decode().rstrip("="))

    def view_step(self, state: IsingState) -> View:
        run = _run(state)
        view = (_magnet if state.mode == "magnet" else _denoising)(state, run)
        return view | {"picture": pixels.binary(_unpacked(run[-1]))}


def _magnet(state: IsingState, run: Bits) -> View:
    exact, last = ising.magnetisation(state.temperature), SWEEPS["magnet"]
    shown = np.append(np.arange(0, state.step, 2), state.step)
    spins = _unpacked(run[-1])
    means = 2 * np.bitwise_count(run[shown].view(np.uint64)).sum(axis=1) / SIDE**2 - 1
    plot = Plot(
        "The size of the mean spin after each sweep.",
        Axis("sweeps", 0, last),
        Axis("size of the mean spin", 0, 1),
        [
            *level("exact, on an infinite grid", exact, 0, last),
            Series("this chain", shown, np.abs(means)),
        ],
    )
    return {
        "plot": plot,
        "mean": float(means[-1]),
        "exact": exact,
        "agreeing": float((spins * ising.neighbour_sums(spins)).mean() / 8 + 0.5),
        "critical": ising.CRITICAL_TEMPERATURE,
    }


def _denoising(state: IsingState, run: Bits) -> View:
    grids = _unpacked(run)
    # The noisy pixel breaks a tie, and stands alone before there are any samples.
    noisy, vote = grids[0], np.sign(2 * grids[1:].sum(axis=0, dtype=np.int8) + grids[0])
    images = {"noisy": noisy, "sample": grids[-1], "vote": vote}
    return {
        "original": _original_picture(),
        "noisy": pixels.binary(noisy),
        "vote": pixels.binary(vote),
        "wrong": {name: float((image != _original()).mean()) for name, image in images.items()},
    }


def _run(state: IsingState) -> Bits:
    """Everything from the start to this step."""
    settings = state.but(step=0)
    stretches = [_stretch(settings, i) for i in range(-(-state.step // STRETCH) + 1)]
    return np.concatenate(stretches)[: state.step + 1]


@lru_cache(maxsize=MOST_STRETCHES)
def _stretch(state: IsingState, index: int) -> Bits:
    """The first holds the start alone. Each later one carries on from the one before."""
    if index == 0:
        grids = [_start(state)]
    else:
        spins = _unpacked(_stretch(state, index - 1)[-1])
        sweeps = ising.sweeps(spins, 1 / state.temperature, _field(state), (state.seed, index))
        grids = list(islice(sweeps, STRETCH))
    return np.packbits(np.array(grids) > 0).reshape(len(grids), -1)


def _start(state: IsingState) -> Ints:
    if state.grid and state.mode == "magnet":
        return _unpacked(np.frombuffer(urlsafe_b64decode(state.grid + "="), np.uint8))
    uniforms = generator(state.seed).random((SIDE, SIDE))
    if state.mode == "denoise":
        return np.where(uniforms < state.noise, -_original(), _original())
    return np.where(uniforms < 0.5, -1, 1)


def _field(state: IsingState) -> Floats | float:
    return ising.field_of(_start(state), state.noise) if state.mode == "denoise" else 0.0


def _unpacked(bits: Bits) -> Ints:
    return 2 * np.unpackbits(bits).view(np.int8).reshape(*bits.shape[:-1], SIDE, SIDE) - 1


@cache
def _original_picture() -> pixels.Pixels:
    return pixels.binary(_original())


@cache
def _original() -> Ints:
    """A graph of three nodes, with two thick edges and a thin one."""
    y, x = np.indices((SIDE, SIDE)) + 0.5
    discs = [np.hypot(x - a, y - b) < 10.5 for a, b in ((15, 16), (49, 16), (32, 48))]
    thick = (abs(abs(x - 32) - (48 - y) * 17 / 32) < 3) & (y > 16) & (y < 48)
    thin = (y == 16.5) & (abs(x - 32) < 17)
    return np.where(np.any([*discs, thick, thin], axis=0), 1, -1)
