"""Annealed importance sampling (Neal, 2001): estimate Z by turning the factors on gradually."""

from math import log

import numpy as np

from factorbook.engine.approximate.chains import MOST_CHAINS, Chains
from factorbook.engine.approximate.entries import observed
from factorbook.engine.approximate.weighting import Weighted
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.sampling import MOST_DRAWS, Seed, check_count, generator

MOST_STAGES = 100_000


def anneal(model: DiscreteModel, stages: int, runs: int, seed: Seed = None) -> Weighted:
    """The mean weight estimates Z. With one stage this is importance sampling from the uniform."""
    observed(model, None)
    check_count("runs", runs, MOST_CHAINS)
    check_count("stages", stages, min(MOST_STAGES, MOST_DRAWS // (runs * len(model.variables))))
    walk = Chains(model, {}, runs, generator(seed))
    log_weights = np.full(runs, sum(map(log, model.sizes.values())))  # Z, with the factors off
    for stage in range(stages):
        if stage:
            walk.sweep(power=stage / stages)
        log_weights += walk.log_product() / stages
    return Weighted(model, walk.columns(), log_weights)
