"""How much a stranger may bring. The formats' own limits, such as on nesting, hold as well."""

from collections.abc import Iterable, Sequence
from math import prod

from factorbook.engine.discrete import DiscreteModel
from factorbook.engine.model import Model, Variables
from factorbook.formats.limits import SCOPE, check

MOST_BYTES = 2_000_000  # of text, after decompression
MOST_PACKED = 1_000_000  # characters, so that a model fits in a request
MOST_IN_A_LINK = 60_000  # characters; some browsers cut an address not far past this
MOST_VARIABLES = 500
MOST_EDGES = 1_500
MOST_STATES = 100  # of one variable
MOST_CELLS = 200_000
MOST_SECONDS = 15


def check_model(model: Model) -> Model:
    check(len(model.variables), MOST_VARIABLES, "variables")
    check(len(model.graph.edges), MOST_EDGES, "edges")
    check(max(map(len, model.variables.values())), MOST_STATES, "states in one variable")
    if isinstance(model, DiscreteModel):
        check_tables(model.scopes, model.variables)
    return model


def check_tables(scopes: Iterable[Sequence[str]], variables: Variables) -> None:
    """Refuse tables over these scopes before they are made."""
    cells = 0
    for scope in scopes:
        cells += prod(len(variables[name]) for name in scope)
        check(cells, MOST_CELLS, "table entries")
        check(len(scope), SCOPE, "variables in one table")
