"""Many Gibbs chains at once: where they start, and how they move."""

from bisect import bisect
from contextlib import suppress
from itertools import cycle

import numpy as np

from factorbook.engine.approximate.entries import NoSampleMatched, log_product
from factorbook.engine.approximate.schedule import is_tiny, schedule
from factorbook.engine.approximate.weighting import likelihood_weighting
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Floats, Ints
from factorbook.engine.model import Assignment
from factorbook.errors import TooLarge

TRIES = 5000  # samples among which to look for a start
MOST_CHAINS = 4096
_FEW_CHAINS = 16


class Chains:
    """`states` has a row for each variable and a column for each chain. They start uniformly at
    random but for the evidence, which never changes."""

    def __init__(
        self, model: DiscreteModel, evidence: Assignment, chains: int, random: np.random.Generator
    ):
        self.model, self.evidence, self.random = model, evidence, random
        self.states = self._guesses(chains)
        self._schedule = schedule(model, evidence)
        self.order = self._schedule.order

    def sweep(self, power: float = 1) -> None:
        """Update every unobserved variable once, with the factors raised to a positive power."""
        for group in self._schedule.groups:
            group.update(self.states, power, self.random)

    def run(self, sweeps: int) -> Ints:
        """The `states` after each of these sweeps."""
        sizes = self.model.sizes.values()
        kept = np.empty((sweeps, *self.states.shape), np.min_scalar_type(max(sizes)))
        if sweeps and self.order and self.states.shape[1] <= _FEW_CHAINS and is_tiny(self.model):
            self._look_up(kept)
            return kept
        for row in kept:
            self.sweep()
            row[:] = self.states
        return kept

    def log_product(self) -> Floats:
        """For each chain, the logarithm of the product of all the factors."""
        return np.asarray(self._schedule.factors(self.states).sum(axis=0))

    def _look_up(self, kept: Ints) -> None:
        """For a few chains, an array operation costs more to set going than to do. So each walks
        alone, through a list of the moves from every assignment."""
        every, moves, updates = self._schedule.every, self._schedule.moves, len(self.order)
        starts = np.ravel_multi_index(tuple(self.states), tuple(self.model.sizes.values()))
        for chain, at in enumerate(starts.tolist()):
            path, uniforms = [], self.random.random(len(kept) * updates).tolist()
            for move, uniform in zip(cycle(moves), uniforms):
                ends, leads = move[at]
                path.append(at := leads[bisect(ends, uniform)])
            kept[..., chain] = every.T.take(path[updates - 1 :: updates], axis=0)
        self.states[:] = kept[-1]

    def columns(self, states: Ints | None = None) -> dict[str, Ints]:
        rows = self.states if states is None else states
        return dict(zip(self.model.variables, rows, strict=True))

    def start(self, scattered: bool = False) -> None:
        """Move each chain to a possible state: a likely one, or if `scattered` any at all.

        Zeros can shut a chain into one part of the distribution for ever. Likely starts put about
        the right share of the chains into each part.
        """
        if scattered and self._scatter():
            return
        with suppress(TooLarge):  # a wide Markov network has no ancestral sampler
            self._resample()
            return
        if not self._scatter():
            raise NoSampleMatched.among(TRIES)

    def _scatter(self) -> bool:
        guesses, chains = self._guesses(TRIES), self.states.shape[1]
        for tried in (guesses[:, : 16 * chains], guesses):  # the first few are usually enough
            logs = log_product(self.model.factors, self.columns(tried))
            if len(possible := np.flatnonzero(np.isfinite(logs))) >= chains:
                break
        if len(possible):
            self.states = guesses[:, np.resize(possible, chains)]
        return bool(len(possible))

    def _resample(self) -> None:
        seed = int(self.random.integers(2**63))
        run = likelihood_weighting(self.model, self.evidence, TRIES, seed)
        chosen = self.random.choice(TRIES, self.states.shape[1], p=run.shares)
        self.states = np.array([column[chosen] for column in run.samples.values()], np.int32)

    def _guesses(self, chains: int) -> Ints:
        seen, random = self.model.encode(self.evidence), self.random
        rows = [
            np.full(chains, seen[name]) if name in seen else random.integers(size, size=chains)
            for name, size in self.model.sizes.items()
        ]
        return np.array(rows, np.int32)
