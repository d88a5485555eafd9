"""What the deep models share: binary units, and layers that know their own gradients."""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from factorbook.engine.factor import Floats
from factorbook.errors import FactorbookError, TooLarge

MOST_SUMMED = 16  # units whose states are listed in an exact sum
_LEAST = 1e-11


def softplus(a: Floats) -> Floats:
    """log(1 + eᵃ), without overflow."""
    return np.asarray(np.maximum(a, 0) + np.log1p(np.exp(-np.abs(a))))


def sigmoid(a: Floats) -> Floats:
    """1 / (1 + e⁻ᵃ): the probability that a unit with logit a is on.

    It is never 0 or 1, so we keep rounding from making it so.
    """
    return np.asarray(np.minimum(np.maximum(0.5 + 0.5 * np.tanh(a / 2), _LEAST), 1 - _LEAST))


def log_bernoulli(x: Floats, logits: Floats) -> Floats:
    """The log probability of a row of units. Its gradient in the logits is x − sigmoid(logits)."""
    return np.asarray((x * logits - softplus(logits)).sum(axis=-1))


def log_bernoulli_table(x: Floats, logits: Floats) -> Floats:
    """The same for every row of x against every row of logits."""
    return np.asarray(x @ logits.T - softplus(logits).sum(axis=-1))


def toss(chances: Floats, random: np.random.Generator) -> Floats:
    return (random.random(chances.shape) < chances).astype(float)


def every_state(units: int) -> Floats:
    """All 2ⁿ states of n units, one to a row."""
    if units > MOST_SUMMED:
        raise TooLarge(f"An exact sum allows at most {MOST_SUMMED} units, and this has {units}.")
    return (np.arange(2**units)[:, None] >> np.arange(units) & 1).astype(float)


def binary_rows(pictures: ArrayLike, width: int) -> Floats:
    """One picture or several, as a matrix with a row for each."""
    refusal = FactorbookError(f"Each picture must be a row of {width} pixels, each 0 or 1.")
    try:
        rows = np.array(pictures, float, ndmin=2)
    except (TypeError, ValueError):
        raise refusal from None
    if rows.shape[1:] != (width,) or not rows.size or ((rows != 0) & (rows != 1)).any():
        raise refusal
    return rows


class Layer(NamedTuple):
    """Each output is a weighted sum of the inputs, plus a bias."""

    weights: Floats
    biases: Floats

    @classmethod
    def untrained(
        cls, inputs: int, outputs: int, random: np.random.Generator, size: float = 1
    ) -> Self:
        weights = random.normal(0, size, (inputs, outputs)) / np.sqrt(inputs + 1)
        return cls(weights, np.zeros(outputs))

    def __call__(self, inputs: Floats) -> Floats:
        return inputs @ self.weights + self.biases

    def backward(self, inputs: Floats, slopes: Floats) -> tuple["Layer", Floats]:
        """From a gradient in the outputs, those in the parameters and in the inputs."""
        return Layer(inputs.T @ slopes, slopes.sum(axis=0)), slopes @ self.weights.T


class Network(NamedTuple):
    """Two layers with tanh between them."""

    first: Layer
    second: Layer

    @classmethod
    def untrained(cls, inputs: int, width: int, outputs: int, random: np.random.Generator) -> Self:
        return cls(Layer.untrained(inputs, width, random), Layer.untrained(width, outputs, random))

    def __call__(self, inputs: Floats) -> Floats:
        return self.second(np.tanh(self.first(inputs)))

    def backward(self, inputs: Floats, slopes: Floats) -> tuple["Network", Floats]:
        """Backpropagation: the chain rule of calculus, last layer first."""
        middle = np.tanh(self.first(inputs))
        second, slopes = self.second.backward(middle, slopes)
        first, slopes = self.first.backward(inputs, slopes * (1 - middle**2))
        return Network(first, second), slopes
