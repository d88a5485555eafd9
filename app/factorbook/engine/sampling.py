"""Ancestral sampling: draw each variable from its table, given the variables drawn before it.

A draw takes one uniform number, and picks the state whose stretch of [0, 1) it falls in.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from numbers import Integral
from typing import TYPE_CHECKING, Any

import numpy as np

from factorbook.engine.factor import Factor, Floats, Ints
from factorbook.errors import FactorbookError, TooLarge

if TYPE_CHECKING:
    from factorbook.engine.discrete import DiscreteModel

Seed = int | tuple[int, ...] | None

MOST_SAMPLES = 10**7
MOST_DRAWS = 10**9  # samples times variables

_WORTH_A_GUIDE = 5000  # samples
_KEPT_CELLS = 64  # in a table whose guide is kept for next time
_DOUBT = -1
_NEARLY_ONE = np.nextafter(1, 0)


@dataclass(frozen=True)
class Draw:
    """One step of one sample: `uniform` picked `state` from the `row` that `given` selects."""

    variable: str
    given: Mapping[str, int]
    row: tuple[float, ...]
    uniform: float
    state: int


def draw_one(model: "DiscreteModel", seed: Seed) -> list[Draw]:
    """The steps that lead to `model.sample(1, seed)`."""
    random = generator(seed)
    draws: dict[str, Draw] = {}
    for table in model.conditionals:
        *earlier, name = table.scope
        given = {each: draws[each].state for each in earlier}
        row, uniform = table.values[tuple(given.values())], random.random(1)
        state = _search(stretch_ends(row), np.zeros(1, int), uniform).item()
        draws[name] = Draw(name, given, tuple(row.tolist()), uniform.item(), state)
    return list(draws.values())


def sample(
    model: "DiscreteModel", count: int, seed: Seed = None, fixed: Mapping[str, int] | None = None
) -> dict[str, Ints]:
    """Draw a whole column of states at a time, for each variable in turn that is not `fixed`."""
    check_count("samples", count, min(MOST_SAMPLES, MOST_DRAWS // len(model.variables)), least=0)
    random = generator(seed)
    drawn: dict[str, Ints] = {}
    for table in model.conditionals:
        *earlier, name = table.scope
        if fixed and name in fixed:
            drawn[name] = np.full(count, fixed[name], _small_type(model.sizes[name]))
            continue
        drawer = (_kept_drawer if table.table.size <= _KEPT_CELLS else _Drawer)(table)
        rows = np.zeros(count, _small_type(len(drawer.ends)))
        for each in earlier:
            rows *= model.sizes[each]
            rows += drawn[each]
        drawn[name] = drawer.column(rows, random)
    return {name: drawn[name] for name in model.variables}


def stretch_ends(table: Floats) -> Floats:
    """For each row, where each state's stretch ends. The last is exactly 1."""
    ends = table.reshape(-1, table.shape[-1]).cumsum(axis=1)
    ends /= ends[:, -1:]
    return ends


def _search(ends: Floats, rows: Ints, uniforms: Floats) -> Ints:
    """In each given row, bisect for the first state whose stretch ends above the uniform."""
    left = size = ends.shape[1]
    found = (starts := rows.astype(np.intp) * size).copy()
    while half := left // 2:
        found += half * (uniforms >= ends.ravel()[half - 1 :].take(found))
        left -= half
    return np.asarray(found - starts, _small_type(size))


class _Drawer:
    """Draws from one table."""

    def __init__(self, table: Factor):
        self.ends = stretch_ends(table.values)

    def column(self, rows: Ints, random: np.random.Generator) -> Ints:
        """The first byte of a uniform number nearly always settles the state. So in a long column
        we draw that byte alone, and the rest of the number only where the byte leaves a doubt."""
        ends = self.ends
        if len(rows) < _WORTH_A_GUIDE + 32 * len(ends):
            return _search(ends, rows, random.random(len(rows)))
        words = random.bit_generator.random_raw(len(rows) // 8 + 1)
        first_bytes = words.astype("<u8", copy=False).view(np.uint8)[: len(rows)]
        places = rows.astype(_small_type(256 * len(ends)))
        places *= 256
        places += first_bytes
        states = self.guide.take(places)
        [doubts] = (states == _DOUBT).nonzero()
        uniforms = (first_bytes[doubts] + random.random(len(doubts))) / 256
        states[doubts] = _search(ends, rows[doubts], np.minimum(uniforms, _NEARLY_ONE))
        return states

    @cached_property
    def guide(self) -> Ints:
        """For each row and each 256th of [0, 1), its state, or _DOUBT if a stretch ends inside."""
        count, size = self.ends.shape
        whole, part = np.divmod(self.ends.ravel() * 256, 1)
        stops = whole.astype(np.intp) + 256 * np.arange(count).repeat(size)
        states = np.tile(np.arange(size, dtype=_small_type(size)), count)
        guide = states.repeat(np.diff(stops, prepend=0))
        guide[stops[part > 0]] = _DOUBT
        return guide


_kept_drawer = lru_cache(maxsize=256)(_Drawer)


def _small_type(largest: int) -> np.dtype[np.integer[Any]]:
    """The narrowest signed integer that holds this number. Narrow arithmetic is quicker."""
    return np.min_scalar_type(-largest - 1)


def check_count(what: str, count: int, most: int, least: int = 1) -> None:
    """For a number of samples, sweeps, chains or the like."""
    if not _is_natural(count) or count < least:
        raise FactorbookError(
            f"The number of {what} must be a whole number ≥ {least}, not {count!r}."
        )
    if count > most:
        raise TooLarge(f"The number of {what} may be at most {most:,} here.")


def generator(seed: Seed) -> np.random.Generator:
    parts = seed if isinstance(seed, tuple) else (seed,)
    if seed is not None and not (parts and all(map(_is_natural, parts))):
        raise FactorbookError(f"A seed is a whole number ≥ 0, or a tuple of them, not {seed!r}.")
    return np.random.default_rng(seed)


def _is_natural(number: object) -> bool:
    return isinstance(number, Integral) and not isinstance(number, bool) and int(number) >= 0
