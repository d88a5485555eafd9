"""Binary units and small square pictures, as the figures on deep models show them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import isqrt
from typing import NamedTuple

import numpy as np

from factorbook.draw import pixels
from factorbook.engine.deep.pictures import true_chance
from factorbook.engine.factor import Floats
from factorbook.figures.numbers import probability


class Unit(NamedTuple):
    """`on` is None until it is drawn. `chance` is the probability that it had of being on."""

    on: bool | None = None
    chance: float | None = None
    style: str = ""

    @property
    def shown(self) -> tuple[str, str, str]:
        """Its classes, what is written in it, and what is said of it after its name."""
        word = {True: "on", False: "off", None: "undrawn"}[self.on]
        if self.chance is None:
            return f"{word} {self.style}", "?" * (self.style == "due"), word
        chance = probability(self.chance, 2)
        return f"{word} {self.style}", chance.replace("0.", "."), f"{word}, chance {chance}"


@dataclass(frozen=True)
class Thumbnail:
    bits: str

    @cached_property
    def picture(self) -> pixels.Pixels:
        return pixels.binary(square(from_bits(self.bits)))

    @cached_property
    def is_stripes(self) -> bool:
        return true_chance(from_bits(self.bits)) > 0

    @cached_property
    def account(self) -> str:
        side = isqrt(len(self.bits))
        return "Rows " + ", ".join(self.bits[i : i + side] for i in range(0, side**2, side))


thumbnail = lru_cache(maxsize=1024)(Thumbnail)


def square(row: Floats) -> Floats:
    return row.reshape(isqrt(row.size), -1)


def to_bits(row: Iterable[float]) -> str:
    return "".join(["1" if on else "0" for on in row])


def from_bits(bits: str) -> Floats:
    return np.array(list(bits), float)


def weight_pictures(weights: Floats) -> list[pixels.Pixels]:
    """For each hidden unit's row of weights to the pixels, a picture on one shared scale."""
    return [pixels.signed(square(row), np.abs(weights).max()) for row in weights]
