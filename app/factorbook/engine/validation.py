"""The checks that a model's variables and tables must pass."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence, Set

import numpy as np

from factorbook.engine.factor import Factor
from factorbook.engine.graph import Graph
from factorbook.engine.model import Variables
from factorbook.errors import FactorbookError, ImpossibleEvidence, unknown

ROW_TOLERANCE = 0.01
MOST_ENERGY = 1e9  # next to a larger one, an ordinary energy would be lost to rounding


class BadRow(FactorbookError):
    """A row of a conditional table that is not a distribution."""

    variable: str = ""
    row: tuple[int, ...] = ()  # the parents' state indices


def repeated(names: Sequence[str]) -> str | None:
    """A name that comes up more than once, if there is one."""
    return Counter(names).most_common(1)[0][0] if len(set(names)) < len(names) else None


def check_variables(variables: Variables) -> None:
    if not variables:
        raise FactorbookError("A model needs at least one variable.")
    for name, states in variables.items():
        listed = isinstance(states, Collection) and not isinstance(states, str | Set)
        if not listed or not all(isinstance(each, str) for each in (name, *states)):
            raise FactorbookError(
                f"The name of {name!r} and its list of states must be given as text."
            )
        if len(states) == 0:
            raise FactorbookError(f'"{name}" needs at least one state.')
        if (twice := repeated(states)) is not None:
            raise FactorbookError(f'"{name}" lists the state "{twice}" twice.')


def distinct_names(names: Iterable[str], graph: Graph) -> tuple[str, ...]:
    if isinstance(names, str | Set) or not isinstance(names, Iterable):
        raise FactorbookError('Give the variables in order, as a list such as ["a", "b"].')
    graph.check(names := tuple(names))
    if (twice := repeated(names)) is not None:
        raise FactorbookError(f'"{twice}" is asked for twice.')
    return names


def check_agreement(evidence: Mapping[str, object], do: Mapping[str, object]) -> None:
    """A variable may be both set and observed, but only to one value."""
    for name, value in do.items():
        if evidence.get(name, value) != value:
            raise ImpossibleEvidence(
                f'The evidence is impossible: "{name}" is set to {value} by intervention, '
                f"so it cannot be observed as {evidence[name]}."
            )


def check_shape(factor: Factor, variables: Variables) -> None:
    for name in factor.scope:
        if name not in variables:
            raise unknown("variable", name, variables)
    shape = tuple(len(variables[name]) for name in factor.scope)
    if factor.table.shape != shape:
        raise FactorbookError(
            f"The table over {', '.join(factor.scope)} has the shape {factor.table.shape}, "
            f"but its variables' states call for {shape}."
        )


def check_potential(factor: Factor, variables: Variables) -> None:
    check_shape(factor, variables)
    table, names = factor.table, ", ".join(factor.scope)
    if factor.is_energy:
        valid = (np.abs(table) <= MOST_ENERGY) | (table == np.inf)
        rule = f"Energies lie within ±{MOST_ENERGY:g}, or are inf for what cannot happen"
    else:
        valid, rule = (table >= 0) & (table < np.inf), "Potentials are finite and not negative"
    if not valid.all():
        raise FactorbookError(f"{rule}, but the table over {names} holds {table[~valid][0]:g}.")
    if (factor.logs == -np.inf).all():
        raise FactorbookError(f"The table over {names} rules out every assignment.")


def one_table_each(tables: Sequence[Factor], variables: Variables) -> dict[str, Factor]:
    """Each variable's table, in the order of the variables, with its rows summing to one."""
    found: dict[str, Factor] = {}
    for table in tables:
        check_shape(table, variables)
        if not table.scope:
            raise FactorbookError("A conditional table must name its variable.")
        if table.scope[-1] in found:
            raise FactorbookError(f'"{table.scope[-1]}" has two tables.')
        found[table.scope[-1]] = _rescaled(table, variables)
    for name in variables:
        if name not in found:
            raise FactorbookError(f'"{name}" has no table.')
    return {name: found[name] for name in variables}


def _rescaled(table: Factor, variables: Variables) -> Factor:
    with np.errstate(over="ignore", invalid="ignore"):
        totals = table.values.sum(axis=-1, keepdims=True)
    error = np.abs(totals - 1)
    # The margin admits 0.33 + 0.33 + 0.33, which in binary misses 1 by a shade over 0.01.
    valid = (error <= ROW_TOLERANCE + 1e-12) & (table.values >= 0)
    if not valid.all():
        raise _bad_row(table, tuple(np.argwhere(~valid)[0][:-1].tolist()), variables)
    if error.max() < 1e-14:  # so that a model written out and read back has the very same numbers
        return table
    return Factor(table.scope, table.values / totals)


def _bad_row(table: Factor, row: tuple[int, ...], variables: Variables) -> BadRow:
    *parents, child = table.scope
    given = ", ".join(f"{name}={variables[name][i]}" for name, i in zip(parents, row, strict=True))
    values = table.values[row].tolist()
    wrong = [value for value in values if not 0 <= value < np.inf]
    fault = f"holds {wrong[0]:g}, which is not a probability" if wrong else ""
    error = BadRow(
        f'The row of "{child}"{given and " for " + given} '
        f"{fault or f'sums to {sum(values):.6g}, not 1'}."
    )
    error.variable, error.row = child, row
    return error
