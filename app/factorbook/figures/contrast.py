"""The numbers beside a verdict about paths, where the model has some and they are few."""

from collections.abc import Sequence
from math import prod

from factorbook.engine.dependence import Contrast, contrast
from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.model import Model
from factorbook.errors import TooLarge

MOST_CELLS = 4096


def strongest_contrast(
    model: Model, xs: Sequence[str], ys: Sequence[str], given: Sequence[str]
) -> Contrast | None:
    """The most that `ys` can move `xs`."""
    if not isinstance(model, DiscreteModel) or prod(model.shape([*xs, *ys, *given])) > MOST_CELLS:
        return None
    try:
        return contrast(model, xs, ys, given)
    except TooLarge:  # the paths need no numbers
        return None
