"""A variational autoencoder of pen strokes: its latent plane, and its encoder beside the truth."""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from factorbook.draw import pixels
from factorbook.draw.plot import Axis, Plot, Series
from factorbook.engine.deep.neural import toss
from factorbook.engine.deep.pictures import strokes
from factorbook.engine.deep.trained import autoencoder
from factorbook.engine.deep.vae import Encoding, Plane
from factorbook.engine.sampling import generator
from factorbook.figures.base import Figure, View
from factorbook.figures.binary_units import square
from factorbook.figures.options import Seed
from factorbook.figures.state import State

TILE = 0.75
TICKS = (np.arange(-3, 4) * TILE).tolist()
PLACES = [(z1, z2, f"z = ({z1:g}, {z2:g})") for z2 in reversed(TICKS) for z1 in TICKS]
REACH = 2.5
EXAMPLES = 6


class VaeState(State):
    mode: Literal["decode", "encode"] = "decode"
    z1: float = Field(default=0.75, ge=-REACH, le=REACH)
    z2: float = Field(default=0.75, ge=-REACH, le=REACH)
    seed: Seed = 0
    example: int = Field(default=1, ge=1, le=EXAMPLES)


class Example(NamedTuple):
    picture: pixels.Pixels
    rebuilt: pixels.Pixels
    explanation: Encoding
    plot: Plot


class Vae(Figure[VaeState]):
    kind = "vae"
    title = "A variational autoencoder"
    State = VaeState
    needs_model = False

    def on_point(self, state: VaeState, z1: float, z2: float) -> VaeState:
        return state.but(mode="decode", z1=z1, z2=z2)

    def on_again(self, state: VaeState) -> VaeState:
        return state.but(seed=state.seed + 1)

    def view(self, state: VaeState) -> View:
        plane: View = {
            "mosaic": _mosaic(),
            "places": PLACES,
            "span": TILE * len(TICKS),
            "reach": REACH,
        }
        if state.mode == "encode":
            return plane | {"examples": _examples(), **_examples()[state.example - 1]._asdict()}
        chances = square(autoencoder().decode([state.z1, state.z2]))
        return plane | {
            "chances": pixels.grey(chances),
            "drawn": pixels.binary(toss(chances, generator(state.seed))),
            "ink": chances.sum(),
            "density": np.exp(-(state.z1**2 + state.z2**2) / 2),
        }


@cache
def _mosaic() -> pixels.Pixels:
    """What each place decodes to, all in one picture."""
    rows = [[square(autoencoder().decode([z1, z2])) for z1 in TICKS] for z2 in reversed(TICKS)]
    return pixels.grey(np.block(rows))


def _decoded(*z: float) -> pixels.Pixels:
    return pixels.grey(square(autoencoder().decode(z)))


@cache
def _examples() -> list[Example]:
    """Strokes that were not in the training data; and last, two at once, like nothing that was."""
    fresh, plane = strokes(12, seed=1), Plane(autoencoder())
    pictures = [*fresh[[2, 1, 8, 3, 6]], np.maximum(fresh[11], fresh[4])]
    return [
        Example(pixels.binary(square(x)), _decoded(*told.mean), told, _plot(plane, told))
        for x, told in zip(pictures, map(plane.explain, pictures), strict=True)
    ]


def _plot(plane: Plane, told: Encoding) -> Plot:
    """The two densities of z₂, with z₁ integrated out."""
    exact, mean, spread = told.posterior.sum(axis=0) / plane.step, told.mean[1], told.spread[1]
    centre = float(exact @ plane.ticks * plane.step)
    low, high = min(mean, centre) - 0.6, max(mean, centre) + 0.6
    zs, near = np.linspace(low, high, 121), (plane.ticks >= low) & (plane.ticks <= high)
    q = np.exp(-(((zs - mean) / spread) ** 2) / 2) / (spread * np.sqrt(2 * np.pi))
    return Plot(
        f"The encoder puts z₂ near {mean:.2f}, and the exact posterior near {centre:.2f}.",
        Axis("z₂", low, high),
        Axis("density", 0, max(4, np.ceil(max(q.max(), exact.max())))),
        [
            Series("exact posterior", plane.ticks[near], exact[near], "soft", "dots"),
            Series("encoder’s approximation", zs, q),
        ],
        height=170,
    )
