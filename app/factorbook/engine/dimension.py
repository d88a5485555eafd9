"""How many free parameters a family of Markov networks has.

Potentials that overlap can trade numbers without changing the distribution, so counting their
cells overstates it. In the canonical form every non-empty subset of a scope has one term, with a
parameter for each assignment that avoids every variable's first state.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import prod

from factorbook.errors import TooLarge

Family = frozenset[tuple[str, ...]]

MOST_WORK = 2_000_000  # the count is #P-hard in general


def dimension(scopes: Iterable[Iterable[str]], sizes: Mapping[str, int]) -> int:
    """The sum, over the distinct non-empty subsets of the scopes, of the product of (size - 1).

    A scope of 40 variables has too many subsets to list. So subsets are grouped by their first
    variable, and groups whose remaining choices are the same are counted together.
    """
    start = frozenset(tuple(sorted(name for name in scope if sizes[name] > 1)) for scope in scopes)
    groups, total, work = {start: 1}, 0, 0
    while groups:
        following: dict[Family, int] = defaultdict(int)
        for family, weight in groups.items():
            if len(family) == 1:
                total += weight * (prod(sizes[name] for name in min(family)) - 1)
                continue
            if (work := work + sum(map(len, family))) > MOST_WORK:
                raise TooLarge("The factors overlap in too many ways to count the parameters.")
            for name, rest in _by_first_variable(family).items():
                total += weight * (sizes[name] - 1)
                following[frozenset(rest)] += weight * (sizes[name] - 1)
        groups = following
    return total


def _by_first_variable(family: Family) -> dict[str, set[tuple[str, ...]]]:
    """For each variable, what may follow it in a subset that it starts."""
    rests = defaultdict(set)
    for scope in family:
        for i, name in enumerate(scope):
            rests[name].add(scope[i + 1 :])
    return rests
