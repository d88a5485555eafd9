"""Bayesian networks over binary units, with a small neural network in place of each table.

Both kinds give the logit of every unit from the units before it, which is all that ancestral
sampling needs. The pixels come last.
"""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import accumulate, pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from factorbook.engine.deep.neural import (
    Layer,
    Network,
    binary_rows,
    every_state,
    log_bernoulli,
    log_bernoulli_table,
    sigmoid,
)
from factorbook.engine.deep.pictures import MOST_PICTURES
from factorbook.engine.factor import Floats, log_sum, softmax
from factorbook.engine.sampling import Seed, check_count, generator
from factorbook.errors import FactorbookError


class BeliefNet(NamedTuple):
    """A sigmoid belief net: top units g, then hidden units h, then pixels x."""

    top: Floats  # the logits of g
    middle: Layer
    bottom: Layer

    @classmethod
    def untrained(cls, pixels: int, hidden: int, top: int, seed: Seed = None) -> Self:
        random = generator(seed)
        middle = Layer.untrained(top, hidden, random, size=0.1)
        return cls(np.zeros(top), middle, Layer.untrained(hidden, pixels, random, size=0.1))

    @property
    def sizes(self) -> tuple[int, ...]:
        return len(self.top), *self.bottom.weights.shape

    @property
    def blocks(self) -> list[slice]:
        """Stretches of units, none of which looks at another in its own stretch."""
        return [slice(*ends) for ends in pairwise(accumulate(self.sizes, initial=0))]

    def logits(self, units: Floats) -> Floats:
        (g, h, x), logits = self.blocks, np.empty(units.shape)
        logits[:, g] = self.top
        logits[:, h] = self.middle(units[:, g])
        logits[:, x] = self.bottom(units[:, h])
        return logits

    def log_probability(self, pictures: ArrayLike) -> Floats:
        """log p(x), by a sum over every state of the latent units."""
        return log_sum(self._log_joint(binary_rows(pictures, self.sizes[-1]))[2].T)

    def gradient(self, pictures: ArrayLike) -> "BeliefNet":
        """Of the mean log likelihood: that of log p(g, h, x), averaged over the posterior."""
        x = binary_rows(pictures, self.sizes[-1])
        g, h, logs = self._log_joint(x)
        posterior = softmax(logs) / len(x)
        shares = posterior.sum(axis=0)[:, None]
        return BeliefNet(
            (shares * (g - sigmoid(self.top))).sum(axis=0),
            self.middle.backward(g, shares * (h - sigmoid(self.middle(g))))[0],
            self.bottom.backward(h, posterior.T @ x - shares * sigmoid(self.bottom(h)))[0],
        )

    def _log_joint(self, x: Floats) -> tuple[Floats, Floats, Floats]:
        """Every state of g and h, and log p(g, h, x) with a row for each picture."""
        g, h = np.split(every_state(sum(self.sizes[:2])), [len(self.top)], axis=1)
        prior = log_bernoulli(g, self.top) + log_bernoulli(h, self.middle(g))
        return g, h, prior + log_bernoulli_table(x, self.bottom(h))


class Autoregressive(NamedTuple):
    """The chain rule in full, with one masked network for all its factors (Germain et al., 2015).

    Each middle unit has a place in the order. It reads the pixels up to that place, and speaks
    only to those after it.
    """

    network: Network

    @classmethod
    def untrained(cls, pixels: int, width: int, seed: Seed = None) -> Self:
        return cls(_masked(Network.untrained(pixels, width, pixels, generator(seed))))

    @property
    def sizes(self) -> tuple[int, ...]:
        return (len(self.network.second.biases),)

    @property
    def blocks(self) -> list[slice]:
        return [slice(i, i + 1) for i in range(self.sizes[0])]

    def logits(self, units: Floats) -> Floats:
        return _masked(self.network)(units)

    def log_probability(self, pictures: ArrayLike) -> Floats:
        """log p(x), in one pass through the network."""
        x = binary_rows(pictures, self.sizes[-1])
        return log_bernoulli(x, self.logits(x))

    def gradient(self, pictures: ArrayLike) -> "Autoregressive":
        """Of the mean log likelihood."""
        x = binary_rows(pictures, self.sizes[-1])
        slopes = (x - sigmoid(self.logits(x))) / len(x)
        return Autoregressive(_masked(_masked(self.network).backward(x, slopes)[0]))


class Toss(NamedTuple):
    """One unit of one sample. It is on if `uniform` fell below `chance`, unless it was chosen."""

    logit: float
    chance: float
    uniform: float
    on: bool


def draw_units(
    net: BeliefNet | Autoregressive, seed: Seed = None, chosen: Mapping[int, bool] | None = None
) -> Iterator[Toss]:
    """Ancestral sampling, a unit at a time. `chosen` sets some of them, by their place from 0."""
    units, chosen = np.zeros((1, sum(net.sizes))), chosen or {}
    if not all(place in range(units.size) for place in chosen):
        raise FactorbookError(f"The units of this net are numbered from 0 to {units.size - 1}.")
    uniforms = generator(seed).random(units.size).tolist()
    for block in net.blocks:
        logits = net.logits(units)[0, block]
        pairs = zip(logits.tolist(), sigmoid(logits).tolist(), strict=True)
        for i, (logit, chance) in enumerate(pairs, block.start):
            units[0, i] = on = bool(chosen.get(i, uniforms[i] < chance))
            yield Toss(logit, chance, uniforms[i], on)


def sample(net: BeliefNet | Autoregressive, count: int, seed: Seed = None) -> Floats:
    """Many pictures at once. The first is the one that `draw_units` makes."""
    check_count("pictures", count, MOST_PICTURES)
    uniforms = generator(seed).random((count, sum(net.sizes)))
    units = np.zeros_like(uniforms)
    for block in net.blocks:
        units[:, block] = uniforms[:, block] < sigmoid(net.logits(units)[:, block])
    return units[:, -net.sizes[-1] :]


def _masked(network: Network) -> Network:
    first, second = network
    reads, speaks = _masks(*first.weights.shape)
    return Network(
        Layer(first.weights * reads, first.biases), Layer(second.weights * speaks, second.biases)
    )


@cache
def _masks(pixels: int, width: int) -> tuple[Floats, Floats]:
    reads = np.arange(pixels)[:, None] <= np.arange(width) % max(pixels - 1, 1)
    return reads.astype(float), (~reads).T.astype(float, order="C")
