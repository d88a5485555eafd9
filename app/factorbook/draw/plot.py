"""The geometry of a plot: two axes, with lines, bands and dots between them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil, floor, log10
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from factorbook.engine.factor import Floats

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Axis:
    label: str
    low: float
    high: float
    log: bool = False
    whole: bool = False  # ticks only at whole numbers

    def fraction(self, values: ArrayLike) -> Floats:
        """How far along the axis each value lies. Values off its ends stop at them."""
        low, high = self.low, self.high
        points = np.minimum(np.maximum(np.asarray(values, float), low), high)
        if self.log:
            points, low, high = np.log10(points), log10(low), log10(high)
        return np.asarray((points - low) / (high - low or 1))

    def ticks(self) -> list[tuple[float, str]]:
        if self.log:
            low, high = ceil(log10(self.low) - 1e-9), floor(log10(self.high) + 1e-9)
            powers = range(low, high + 1, max(1, ceil((high - low) / 5)))
            return [(10.0**k, f"{10**k:,g}" if -3 < k < 5 else power_of_ten(k)) for k in powers]
        rough = max((self.high - self.low) / 5, 1 if self.whole else 1e-12)
        step = next(s for k in (1, 2, 5, 10) if (s := k * 10 ** floor(log10(rough))) >= rough)
        steps = range(ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9) + 1)
        return [(i * step, f"{i * step:,.10g}".replace("-", "−")) for i in steps]


@dataclass(frozen=True)
class Series:
    """A line, dots or bars through (xs, ys), or a band between `ys` and `upper`.

    `style` names a colour by its meaning (asked, open, right, soft, ink), and may add `dashed`.
    """

    label: str
    xs: ArrayLike
    ys: ArrayLike
    style: str = "asked"
    shape: Literal["line", "dots", "band", "bars"] = "line"
    upper: ArrayLike = ()


class Rulings(NamedTuple):
    """What lies behind the series: two paths, and the ticks' numbers as SVG."""

    grid: str
    axis: str
    numbers: str


@dataclass(frozen=True)
class Plot:
    """`account` says in words what the plot shows, for those who cannot see it."""

    account: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    width: int = 380
    height: int = 240

    left = 52
    top = 24

    @property
    def right(self) -> int:
        return self.width - 22

    @property
    def bottom(self) -> int:
        return self.height - 40

    @property
    def rulings(self) -> Rulings:
        return _rulings(self.x, self.y, self.width, self.height)

    def across(self, xs: ArrayLike) -> Floats:
        return self.left + self.x.fraction(xs) * (self.right - self.left)

    def down(self, ys: ArrayLike) -> Floats:
        return self.bottom - self.y.fraction(ys) * (self.bottom - self.top)

    def path(self, series: Series) -> str:
        """SVG path data. A dot is a stroke of no length, with round caps."""
        xs, ys = self.across(series.xs), self.down(series.ys)
        if not len(xs):
            return ""
        if series.shape == "line":
            return f"M{_points(xs, ys)}"
        if series.shape == "band":
            return f"M{_points(xs, ys)}{_points(xs[::-1], self.down(series.upper)[::-1])}Z"
        return _points(xs, ys, "M", "h0" if series.shape == "dots" else f"V{self.down(0):.1f}")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_SUPERSCRIPT)


@lru_cache(maxsize=256)
def _rulings(x: Axis, y: Axis, width: int, height: int) -> Rulings:
    """Most clicks move a plot's series, and leave its axes be."""
    plot = Plot("", x, y, (), width, height)
    left, right, bottom = plot.left, plot.right, plot.bottom
    xs, ys = _placed(x, plot.across), _placed(y, plot.down)
    numbers = [f'<text class="y" x="{left - 7}" y="{at + 4:.1f}">{n}</text>' for at, n in ys]
    numbers += [f'<text class="x" x="{at:.1f}" y="{bottom + 18}">{n}</text>' for at, n in xs]
    return Rulings(
        "".join(f"M{left} {at:.1f}H{right}" for at, _ in ys),
        "".join(f"M{at:.1f} {bottom}v4" for at, _ in xs) + f"M{left} {bottom}H{right}",
        "".join(numbers),
    )


def _placed(axis: Axis, place: Callable[[ArrayLike], Floats]) -> list[tuple[float, str]]:
    ticks = dict(axis.ticks())
    return list(zip(place(list(ticks)).tolist(), ticks.values(), strict=True))


def _points(xs: Floats, ys: Floats, before: str = "", after: str = " ") -> str:
    """One long format is several times quicker than one for each point."""
    return (f"{before}%.1f,%.1f{after}" * len(xs)) % tuple(np.array([xs, ys]).T.ravel().tolist())
