"""Numbers as a reader sees them."""

from math import exp, floor, isinf, log, log10, ulp

from factorbook.draw.plot import power_of_ten


def probability(p: float, decimals: int = 3) -> str:
    """To fixed decimals, but never rounded to a certainty that it is not."""
    text = f"{p:.{decimals}f}"
    unit = 10.0**-decimals
    if unit <= p <= 1 - unit:
        return text
    if 0 < p < unit and not float(text):
        return f"<{unit:.{decimals}f}"
    return f">{1 - unit:.{decimals}f}" if p < 1 - 1e-12 and float(text) == 1 else text


def chance(logarithm: float) -> float:
    """A probability from its logarithm, which is 0 only if the event is impossible."""
    return 0.0 if isinf(logarithm) else max(exp(logarithm), ulp(0))


def significant(x: float, digits: int = 4) -> str:
    """To a few significant digits, with a power of ten if it is very large or small."""
    if isinf(x):
        return "∞" if x > 0 else "−∞"
    if x == 0 or 1e-4 <= abs(x) < 1e6:
        whole = abs(x) >= 10**digits
        return (f"{x:,.0f}" if whole else f"{x + 0.0:,.{digits}g}").replace("-", "−")
    return ("−" if x < 0 else "") + _scientific(log10(abs(x)), digits)


def fixed(x: float, decimals: int = 2) -> str:
    """To fixed decimals, with a true minus sign and no negative zero."""
    return significant(x) if isinf(x) else f"{x:z,.{decimals}f}".replace("-", "−")


def from_log(logarithm: float, digits: int = 4) -> str:
    """e to this power, even where no float could hold it."""
    if abs(logarithm) < 600 or isinf(logarithm):
        return significant(exp(logarithm), digits)
    return _scientific(logarithm / log(10), digits)


def count(n: int) -> str:
    return f"{n:,}" if n < 10**15 else _scientific(log10(n), 3)


def plural(n: int, noun: str, nouns: str = "") -> str:
    return f"{count(n)} {noun if n == 1 else nouns or noun + 's'}"


def _scientific(tens: float, digits: int) -> str:
    exponent = floor(tens)
    mantissa = round(10 ** (tens - exponent), digits - 1)
    if mantissa >= 10:
        mantissa, exponent = 1, exponent + 1
    return f"{mantissa:g}×{power_of_ten(exponent)}"
