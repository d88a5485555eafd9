"""What the figures of exact inference share: their limits, the answer, and the names of sums."""

from collections.abc import Mapping

from markupsafe import Markup

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.elimination import MOST_CELLS
from factorbook.engine.posterior import Posterior
from factorbook.figures.limits import check_size

MOST_VARIABLES = 100
MOST_ENTRIES = 100_000
LIGHT_VARIABLES = 16


def check_model(kind: str, model: DiscreteModel) -> None:
    entries = sum(factor.table.size for factor in model.factors)
    check_size(kind, len(model.variables), MOST_VARIABLES)
    check_size(kind, entries, MOST_ENTRIES, "table entries")


def exact_answer(model: DiscreteModel, evidence: Mapping[str, str]) -> Posterior | None:
    """None if the model is too wide. Refuses impossible evidence before any step."""
    return model.posterior(evidence) if model.inference_cost <= MOST_CELLS else None


def subscripted(symbol: str, index: object, inside: str = "") -> Markup:
    """As in τ₂(a, b), or without brackets for a constant."""
    return Markup('<span class="math"><var>{}</var><sub>{}</sub>{}</span>').format(
        symbol, index, Markup("({})").format(inside) if inside else ""
    )
