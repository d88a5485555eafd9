"""Mean field: fit a product q of one distribution for each variable, by raising the ELBO.

ELBO = E_q[log of the product of the factors] + H(q), and log Z − ELBO = KL(q ‖ p) ≥ 0.
With evidence, Z is the sum over the assignments that agree with it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import fsum

import numpy as np

from factorbook.engine.approximate.chains import Chains
from factorbook.engine.approximate.entries import log_product, mentions, observed
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Factor, Floats, softmax
from factorbook.engine.model import Assignment
from factorbook.engine.sampling import Seed, check_count, generator
from factorbook.errors import FactorbookError

MOST_SWEEPS = 100_000
MOST_SAMPLES = 100_000


@dataclass(frozen=True, eq=False)
class Update:
    """Each factor that mentions the variable scores each state by its expected logarithm."""

    variable: str
    scores: tuple[tuple[Factor, Floats], ...]
    total: Floats
    before: Floats
    after: Floats
    elbo: float


class MeanField:
    """`q` holds a distribution for each variable; an observed one is certain. It starts at random.
    The updates change it, and keep `elbo` in step."""

    def __init__(self, model: DiscreteModel, evidence: Assignment | None = None, seed: Seed = None):
        seen = observed(model, evidence)
        self.model, self._random = model, generator(seed)
        self.free = tuple(name for name in model.variables if name not in seen)
        self._around = mentions(model.variables, model.factors)
        self._reduced = {factor: factor.reduce(seen) for factor in model.factors}
        with_zeros = [f for f, reduced in self._reduced.items() if np.isinf(reduced.logs).any()]
        if with_zeros:
            # Any weight on an impossible state makes the ELBO −∞, so begin on a possible one.
            walk = Chains(model, evidence or {}, 1, self._random)
            walk.start()
            start = walk.columns()
            seen |= {name: int(start[name][0]) for f in with_zeros for name in f.scope}
        self.has_zeros = bool(with_zeros)
        self.q: dict[str, Floats] = {
            name: (np.arange(size) == seen[name]).astype(float)
            if name in seen
            else self._random.dirichlet(np.full(size, 4))
            for name, size in model.sizes.items()
        }
        self.elbo = self._elbo()

    def update(self, name: str) -> Update:
        """Make this variable's distribution the best one, given all the others."""
        self.model.graph.check([name])
        if name not in self.free:
            raise FactorbookError(f'"{name}" is observed, so it has nothing to update.')
        scores = tuple((factor, self._expected(factor, name)) for factor in self._around[name])
        total = sum((score for _, score in scores), np.zeros(self.model.sizes[name]))
        before, after = self.q[name], softmax(total)
        self.q[name] = after
        self.elbo += self._part(after, total) - self._part(before, total)
        return Update(name, scores, total, before, after, self.elbo)

    def updates(self, sweeps: int = 1000, tolerance: float = 1e-9) -> Iterator[Update]:
        """Take the variables in turn, until a sweep moves no probability by the tolerance."""
        check_count("sweeps", sweeps, MOST_SWEEPS)
        for _ in range(sweeps):
            moved = 0.0
            for name in self.free:
                yield (update := self.update(name))
                moved = max(moved, *abs(update.after - update.before).tolist())
            if moved < tolerance:
                return

    def climb(self, samples: int, rate: float) -> None:
        """One step up a noisy gradient of the ELBO, which samples from q estimate."""
        check_count("samples", samples, MOST_SAMPLES, least=2)
        if self.has_zeros:
            raise FactorbookError(
                "A gradient step needs factors with no zeros: one impossible sample scores −∞."
            )
        q, uniforms = self.q, self._random.random((len(self.q), samples))
        drawn = {}
        for name, row in zip(q, uniforms, strict=True):
            ends = q[name].cumsum()
            drawn[name] = ends.searchsorted(row * ends[-1], side="right")
        with np.errstate(divide="ignore"):
            logs = {name: np.log(q[name]) for name in self.free}
        scores = log_product(self.model.factors, drawn)
        for name in self.free:
            scores -= logs[name].take(drawn[name])
        # Judging each sample against the mean of the others cuts the noise, and adds no bias.
        advantages = (scores - scores.sum() / samples) * (rate / (samples - 1))
        for name in self.free:
            q[name] = softmax(logs[name] + np.bincount(drawn[name], advantages, len(q[name])))
        self.elbo = self._elbo()

    def _elbo(self) -> float:
        energies = [float(self._expected(factor)) for factor in self.model.factors]
        return fsum([*energies, entropy(np.concatenate(list(self.q.values())))])

    def _part(self, q: Floats, scores: Floats) -> float:
        """The part of the ELBO that depends on one variable's distribution."""
        return float(self._mean(q, scores)) + entropy(q)

    def _expected(self, factor: Factor, keep: str | None = None) -> Floats:
        """The factor's logarithm, averaged under q over all of its variables but `keep`."""
        reduced = self._reduced[factor]
        logs = reduced.logs
        for axis, name in reversed(list(enumerate(reduced.scope))):
            if name != keep:
                logs = self._mean(self.q[name], logs.swapaxes(axis, -1))
        return logs

    def _mean(self, q: Floats, logs: Floats) -> Floats:
        """Along the last axis. A state with no weight counts for nothing, even at a score of −∞."""
        if self.has_zeros:
            return np.asarray((logs[..., q > 0] * q[q > 0]).sum(axis=-1))
        return np.asarray(logs.dot(q))


def mean_field(
    model: DiscreteModel, evidence: Assignment | None = None, seed: Seed = None, sweeps: int = 1000
) -> MeanField:
    fit = MeanField(model, evidence, seed)
    for _ in fit.updates(sweeps):
        pass
    return fit


def entropy(q: Floats) -> float:
    possible = q[q > 0]
    return -float(possible.dot(np.log(possible)))
