"""A model's numbers, filled at random."""

from collections.abc import Collection

import numpy as np

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.factor import Factor, Floats
from factorbook.engine.gaussian import GaussianNetwork, LinearGaussian
from factorbook.engine.model import Model
from factorbook.playground import tables


def randomise(model: Model, names: Collection[str], seed: int) -> Model:
    """New numbers for these variables, short enough to read."""
    model.graph.check(names)
    random = np.random.default_rng(seed)
    if isinstance(model, GaussianNetwork):
        drawn = (_any_gaussian(model.gaussians[name], random) for name in names)
        return tables.with_gaussians(model, *drawn)
    discrete = model if isinstance(model, DiscreteModel) else tables.with_tables(model)
    draw = _any_table if model.graph.directed else _any_potential
    old = tables.factors_of(discrete, names)
    factors = [Factor(factor.scope, draw(factor.table.shape, random)) for factor in old]
    return tables.with_factors(discrete, *factors)


def _any_table(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    """Whole hundredths, and never zero, so that no evidence is impossible."""
    chances = random.dirichlet(np.ones(shape[-1]), shape[:-1])
    return np.asarray((1 + random.multinomial(100 - shape[-1], chances)) / 100)


def _any_potential(shape: tuple[int, ...], random: np.random.Generator) -> Floats:
    return random.integers(1, 10, shape).astype(float)


def _any_gaussian(old: LinearGaussian, random: np.random.Generator) -> LinearGaussian:
    mean, *weights = random.uniform(-2, 2, len(old.scope)).round(1).tolist()
    return LinearGaussian(old.scope, mean, tuple(weights), round(random.uniform(0.5, 2), 1))
