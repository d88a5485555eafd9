"""What the step-by-step algorithms ask of a model and its evidence."""

from functools import lru_cache

import numpy as np

from factorbook.engine.factor import Factor, log_sum
from factorbook.engine.model import Assignment, Model
from factorbook.errors import ImpossibleEvidence


def indicators(model: Model, evidence: Assignment | None) -> dict[str, Factor]:
    """For each variable, 1 at the states that the evidence allows and 0 at the rest."""
    seen = model.encode({} if evidence is None else evidence)
    return {name: _indicator(name, size, seen.get(name)) for name, size in model.sizes.items()}


@lru_cache(maxsize=1024)
def _indicator(name: str, size: int, state: int | None) -> Factor:
    return Factor((name,), np.ones(size) if state is None else np.eye(1, size, state)[0])


def normalised(factor: Factor) -> Factor:
    check_possible(log_total := float(log_sum(factor.logs.ravel())))
    return Factor.from_logs(factor.scope, factor.logs - log_total)


def check_possible(log_total: float) -> None:
    """A total of zero, here, means that no assignment which agrees with the evidence has weight."""
    if log_total == -np.inf:
        raise ImpossibleEvidence("The evidence is impossible: the model gives it probability 0.")
