"""Linear-Gaussian networks: each variable is a weighted sum of its parents, plus Gaussian noise.

Divide a variable's noise by its standard deviation, and call that its *surprise*. The joint density
is proportional to exp(-½ Σ surprise²), and each surprise is linear in the variables. So whatever is
observed, the rest are Gaussian, and their means are the values with the least squared surprise.
An intervention deletes a variable's factor, and so leaves its surprise out of the sum.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import isfinite, log, nan, pi

import numpy as np
from frozendict import frozendict

from factorbook.engine import sampling
from factorbook.engine.factor import Floats
from factorbook.engine.graph import Graph
from factorbook.engine.model import PLAIN, Model, Presentation
from factorbook.engine.posterior import Posterior
from factorbook.engine.validation import check_agreement, distinct_names, repeated
from factorbook.errors import FactorbookError, TooLarge

Values = Mapping[str, float | str]

MOST_VARIABLES = 1_000  # in a posterior, which takes n³ steps
MOST_DRAWS = 10**8  # samples times variables
LARGEST = 1e100
_OVERFLOW = "The weights multiply to numbers too large to hold. Rescale the variables."


@dataclass(frozen=True)
class LinearGaussian:
    """p(child | parents) = N(mean + weights · parents, variance), over (*parents, child)."""

    scope: tuple[str, ...]
    mean: float = 0
    weights: tuple[float, ...] = ()
    variance: float = 1

    def __post_init__(self) -> None:
        if isinstance(self.scope, str) or not self.scope:
            raise FactorbookError('Give a scope as the parents and then the child: ("x", "y").')
        of = f'of "{self.scope[-1]}"'
        vars(self).update(
            scope=tuple(self.scope),
            mean=_number(self.mean, f"The mean {of}"),
            weights=tuple(_number(each, f"A weight {of}") for each in self.weights),
            variance=_number(self.variance, f"The variance {of}"),
        )
        if len(set(self.scope)) < len(self.scope):
            raise FactorbookError(f"The factor {of} names a variable twice.")
        if len(self.weights) != len(self.parents):
            counts = f"{len(self.parents)}, not {len(self.weights)}"
            raise FactorbookError(f"The factor {of} needs one weight for each parent: {counts}.")
        if self.variance <= 0:
            raise FactorbookError(f"The variance {of} must be above 0, not {self.variance:g}.")

    @property
    def parents(self) -> tuple[str, ...]:
        return self.scope[:-1]

    @property
    def deviation(self) -> float:
        return float(np.sqrt(self.variance))


class GaussianPosterior(Posterior):
    """Each variable's `[mean, variance]`. `log_evidence` is the logarithm of a density."""

    def __init__(self, graph: Graph, means: Floats, root: Floats, log_evidence: float):
        """The covariance matrix is `root @ root.T`."""
        moments = np.column_stack([means, (root**2).sum(axis=1)]).ravel()
        if not (np.isfinite(moments).all() and isfinite(log_evidence)):
            raise TooLarge(_OVERFLOW)
        places = {name: slice(2 * i, 2 * i + 2) for name, i in graph.index.items()}
        super().__init__(moments, places, log_evidence)
        self._graph, self._root = graph, root

    def covariance(self, names: Sequence[str]) -> Floats:
        rows = self._root[[self._graph.index[n] for n in distinct_names(names, self._graph)]]
        return rows @ rows.T


class GaussianNetwork(Model):
    """A `LinearGaussian` for each variable. Evidence is numbers, or numbers as text."""

    gaussians: Mapping[str, LinearGaussian]

    def __init__(self, gaussians: Sequence[LinearGaussian], presentation: Presentation = PLAIN):
        own = {each.scope[-1]: each for each in gaussians}
        if not own:
            raise FactorbookError("A model needs at least one variable.")
        if (twice := repeated([each.scope[-1] for each in gaussians])) is not None:
            raise FactorbookError(f'"{twice}" has two factors.')
        edges = tuple((parent, child) for child in own for parent in own[child].parents)
        super().__init__(Graph(tuple(own), edges), presentation=presentation)
        vars(self).update(gaussians=frozendict(own))

    @cached_property
    def free_parameters(self) -> int:
        return self.parameters_in(self.scopes, {})

    def parameters_in(self, scopes: Sequence[tuple[str, ...]], sizes: Mapping[str, int]) -> int:
        """A mean, a variance, and a weight for each parent."""
        return sum(len(scope) + 1 for scope in scopes)

    def shape(self, scope: Collection[str]) -> tuple[int, ...]:
        raise self._no_tables()

    def read_assignment(self, pairs: Collection[str]) -> dict[str, str]:
        """Read `VAR=NUMBER` texts."""
        assignment: dict[str, str] = {}
        for name, equals, text in (pair.rpartition("=") for pair in pairs):
            if not equals:
                raise FactorbookError(f'"{text}" should have the form VARIABLE=NUMBER.')
            name = name if name in self.variables else name.strip()
            first = assignment.setdefault(name, text.strip())
            if self.values({name: first}) != self.values({name: text}):
                raise FactorbookError(f'"{name}" cannot be both {first} and {text}.')
        return assignment

    def values(self, given: Values | None) -> dict[str, float]:
        """The values as numbers, once it is sure that they and their variables are valid."""
        if not isinstance(given := {} if given is None else given, Mapping):
            raise FactorbookError("Give a mapping from variables to their values.")
        self.graph.check(given)
        return {name: _number(value, f'The value of "{name}"') for name, value in given.items()}

    @np.errstate(all="ignore")
    def posterior(
        self, evidence: Values | None = None, do: Values | None = None
    ) -> GaussianPosterior:
        """Every variable's exact mean and variance, given the evidence and the interventions."""
        fixed, forced = self._question(evidence, do)
        hidden = [name for name in reversed(self.graph.order) if name not in fixed]
        factors = [*hidden, *(name for name in fixed if name not in forced)]
        h, columns = len(hidden), [self.graph.index[name] for name in hidden]

        # Rotate the surprises until each involves one hidden variable fewer than the last.
        triangle = _triangulate(self._surprises(factors, hidden, fixed))
        means = np.array([fixed.get(name, 0.0) for name in self.graph.nodes])
        root = np.zeros((len(means), h))
        try:
            root[columns] = np.linalg.inv(triangle[:h, :h])
        except np.linalg.LinAlgError:
            raise TooLarge(_OVERFLOW) from None
        means[columns] = root[columns] @ triangle[:h, h]

        spread = sum(log(self.gaussians[name].deviation) for name in factors)
        spread += np.log(np.abs(triangle.diagonal()[:h])).sum()
        seen, unexplained = len(factors) - h, (triangle[h:, h] ** 2).sum()
        log_evidence = -spread - (unexplained + seen * log(2 * pi)) / 2 if seen else 0
        return GaussianPosterior(self.graph, means, root, float(log_evidence))

    @np.errstate(all="ignore")
    def sample(  # type: ignore[override]
        self, count: int, seed: sampling.Seed = None, do: Values | None = None
    ) -> dict[str, Floats]:
        """Ancestral sampling. The draws are values, where a discrete model's are state indices."""
        most = min(sampling.MOST_SAMPLES, MOST_DRAWS // len(self.variables))
        sampling.check_count("samples", count, most, least=0)
        random = sampling.generator(seed)
        drawn = {name: np.full(count, value) for name, value in self.values(do).items()}
        for name in self.graph.order:
            if name not in drawn:
                own = self.gaussians[name]
                drawn[name] = random.normal(own.mean, own.deviation, count)
                for parent, weight in zip(own.parents, own.weights, strict=True):
                    drawn[name] += weight * drawn[parent]
                if not np.isfinite(drawn[name]).all():
                    raise TooLarge(_OVERFLOW)
        return {name: drawn[name] for name in self.variables}

    def dependent(self, xs: Sequence[str], ys: Sequence[str], given: Sequence[str] = ()) -> bool:
        """Gaussians are independent exactly when uncorrelated, whatever the values observed."""
        covariance = self.posterior(dict.fromkeys(given, 0)).covariance([*xs, *ys])
        deviations = np.sqrt(covariance.diagonal())
        beyond_rounding = np.abs(covariance) > 1e-12 * np.outer(deviations, deviations)
        return bool(beyond_rounding[: len(xs), len(xs) :].any())

    def _question(
        self, evidence: Values | None, do: Values | None
    ) -> tuple[dict[str, float], dict[str, float]]:
        """Every value that is known, and those of them that were set."""
        if len(self.variables) > MOST_VARIABLES:
            raise TooLarge(f"A Gaussian posterior can have at most {MOST_VARIABLES:,} variables.")
        seen, forced = self.values(evidence), self.values(do)
        check_agreement(seen, forced)
        return seen | forced, forced

    def _surprises(
        self, factors: Sequence[str], hidden: Sequence[str], fixed: Mapping[str, float]
    ) -> Floats:
        """A row [a, b] for each factor, whose surprise is a · hidden − b."""
        column = {name: i for i, name in enumerate(hidden)}
        rows = np.zeros((len(factors), len(hidden) + 1))
        for row, own in zip(rows, (self.gaussians[name] for name in factors), strict=True):
            row[-1] = own.mean
            for name, slope in zip(own.scope, (*(-w for w in own.weights), 1), strict=True):
                if name in fixed:
                    row[-1] -= slope * fixed[name]
                else:
                    row[column[name]] = slope
            row /= own.deviation
        return rows

    def _no_tables(self) -> FactorbookError:
        return FactorbookError(
            "This needs variables with states, and a linear-Gaussian model's are continuous. "
            "Ask for the posterior: its means are also the likeliest values together."
        )


def _triangulate(rows: Floats) -> Floats:
    """Givens rotations, which keep the sum of squares and clear what is below the diagonal.

    numpy's QR would lose a vague factor's digits beside a very precise one's.
    """
    for j in range(rows.shape[1] - 1):
        for i in (j + 1 + np.flatnonzero(rows[j + 1 :, j])).tolist():
            cos, sin = rows[[j, i], j] / np.hypot(rows[j, j], rows[i, j])
            rows[[j, i], j:] = np.array([[cos, sin], [-sin, cos]]) @ rows[[j, i], j:]
            rows[i, j] = 0
    return rows


def _number(value: float | str, what: str) -> float:
    try:
        number = float(value.replace("−", "-") if isinstance(value, str) else value)
    except (TypeError, ValueError, OverflowError):
        number = nan
    if not abs(number) <= LARGEST:
        shown = str(value)[:40]
        raise FactorbookError(f'{what} should be a number within ±{LARGEST:g}, not "{shown}".')
    return number
