"""The Ising model: a grid of spins, each −1 or +1, whose opposite edges are joined.

p(x) ∝ exp(coupling · Σ xᵢxⱼ + Σ fieldᵢ xᵢ), where the first sum is over neighbouring pairs.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import log, sqrt

import numpy as np
from numpy.typing import ArrayLike

from factorbook.engine.factor import Floats, Ints
from factorbook.engine.sampling import Seed, generator
from factorbook.errors import FactorbookError

CRITICAL_TEMPERATURE = 2 / log(1 + sqrt(2))  # of an infinite grid, with coupling 1 / temperature

_DRAWN_TOGETHER = 20 * 64**2  # uniform numbers


def sweeps(
    spins: ArrayLike, coupling: float, field: ArrayLike = 0, seed: Seed = None
) -> Iterator[Ints]:
    """The grid after each Gibbs sweep, for as long as you ask.

    No two squares of one colour on a chessboard are neighbours, so each colour is updated at once.
    """
    grid, pulls = _checked(spins, coupling, field)
    random, board, ups = generator(seed), _board(*grid.shape), (grid > 0).view(np.int8)
    # A spin's chance of becoming +1 if 0, 1, 2, 3 or 4 of its neighbours are, out of 2³².
    chances = (1 + np.tanh(np.add.outer(coupling * np.arange(-4, 5, 2), pulls))) / 2
    chances = np.minimum(chances * 2**32, 2**32 - 1).astype(np.uint32)
    beats = np.greater_equal if coupling >= 0 else np.less
    count = max(_DRAWN_TOGETHER // grid.size, 1)
    while True:
        words = random.bit_generator.random_raw(count * grid.size // 2).astype("<u8", copy=False)
        uniforms = words.view("<u4").reshape(count, *grid.shape)
        # So its uniform number settles beforehand how many such neighbours it will need.
        needed = np.zeros(uniforms.shape, np.int8)
        for chance in chances:
            needed += beats(uniforms, chance).view(np.int8)
        grids = board.sweep(ups, needed, beats)
        ups = grids[-1]
        yield from grids + grids - 1


class _Board:
    """A grid inside a border that repeats its opposite edges. With the rows laid end to end, the
    neighbours on each side are one unbroken slice, which numpy adds quickly."""

    def __init__(self, height: int, width: int):
        places = np.arange((height + 2) * (width + 2)).reshape(height + 2, width + 2)
        self.inside = places[1:-1, 1:-1].ravel()
        sources = np.pad(places[1:-1, 1:-1], 1, "wrap")
        self.border, self.sources = places[places != sources], sources[places != sources]
        self.dark = (np.indices(places.shape).sum(axis=0) % 2).astype(np.int8).ravel()

    def sweep(self, ups: Ints, needed: Ints, beats: np.ufunc) -> Ints:
        """Which spins are +1 after a sweep for each grid of `needed`.

        It is quicker to update every square twice than to pick out a colour. We keep the dark ones
        of the first pass, and the light ones of the second, which look only at those.
        """
        count, height, width = needed.shape
        cells, border, sources = np.zeros_like(self.dark), self.border, self.sources
        cells[self.inside] = ups.ravel()
        row, size = width + 2, height * (width + 2) - 2
        north, west, own, east, south = (cells[row + 1 + i :][:size] for i in (-row, -1, 0, 1, row))
        needs, answers = np.zeros((count, height, row), np.int8), own.view(bool)
        needs[..., :width] = needed
        first, second = np.empty((2, count, len(cells)), np.int8)
        for i, need in enumerate(needs.reshape(count, -1)[:, :size]):
            for kept in (first, second):
                cells[border] = cells[sources]
                beats(north + south + west + east, need, answers)
                kept[i] = cells
        grids = second ^ (self.dark & (first ^ second))
        return np.ascontiguousarray(grids.reshape(count, -1, row)[:, 1:-1, 1:-1])


_board = lru_cache(maxsize=2)(_Board)


def neighbour_sums(grid: Ints) -> Ints:
    tall = np.concatenate([grid[-1:], grid, grid[:1]])
    wide = np.concatenate([grid[:, -1:], grid, grid[:, :1]], axis=1)
    return np.asarray(tall[:-2] + tall[2:] + wide[:, :-2] + wide[:, 2:])


def field_of(noisy: ArrayLike, noise: float) -> Floats:
    """The pull of an observed image, each of whose pixels was flipped with chance `noise`."""
    if not 0 < noise < 1:
        raise FactorbookError(f"The noise must lie strictly between 0 and 1, not {noise}.")
    return np.asarray(np.multiply(noisy, log((1 - noise) / noise) / 2), float)


def magnetisation(temperature: float) -> float:
    """The exact size of the mean spin on an infinite grid (Onsager, 1949; Yang, 1952)."""
    if not temperature > 0:
        raise FactorbookError(f"The temperature must be above 0, not {temperature}.")
    sinh = np.sinh(min(2 / temperature, 100))
    return float((1 - sinh**-4) ** (1 / 8)) if sinh > 1 else 0.0


def _checked(spins: ArrayLike, coupling: float, field: ArrayLike) -> tuple[Floats, Floats]:
    try:
        grid = np.asarray(spins, float)
        pulls = np.asarray(field, float)
        np.broadcast_to(pulls, grid.shape)
        finite = np.isfinite(pulls).all() and np.isfinite(float(coupling))
    except (TypeError, ValueError):
        finite = False
    if not finite:
        raise FactorbookError(
            "Give a grid of spins, a finite coupling, and a finite field for all or for each."
        )
    even = grid.ndim == 2 and all(side > 0 and side % 2 == 0 for side in grid.shape)
    if not even or (abs(grid) != 1).any():
        raise FactorbookError("The spins must be −1 or +1, in a grid whose two sides are even.")
    return grid, pulls
