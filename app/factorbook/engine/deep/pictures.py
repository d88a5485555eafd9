"""The training data: small black-and-white pictures, each a row of pixels in reading order."""

from functools import cache

import numpy as np

from factorbook.engine.deep.neural import every_state, sigmoid, toss
from factorbook.engine.factor import Floats
from factorbook.engine.sampling import Seed, check_count, generator

STRIPE_SIDE = 4
STROKE_SIDE = 12
MOST_PICTURES = 100_000


@cache
def stripes() -> Floats:
    """Toss a coin for rows or columns, then one for each line: 32 equally likely outcomes.

    The blank picture and the full one each come up twice.
    """
    lines = every_state(STRIPE_SIDE)
    pictures = np.vstack([lines.repeat(STRIPE_SIDE, axis=1), np.tile(lines, STRIPE_SIDE)])
    pictures.flags.writeable = False  # every caller shares it
    return pictures


def true_chance(picture: Floats) -> float:
    """The probability that the coins of `stripes` make this picture."""
    return float((stripes() == picture).all(axis=1).mean())


def best_log_likelihood() -> float:
    """The mean log probability of the stripes under the truth, which no model can beat."""
    return float(np.log([true_chance(picture) for picture in stripes()]).mean())


def strokes(count: int, seed: Seed = None) -> Floats:
    """Pen strokes with ragged edges. Two hidden numbers make each: its tilt and its bend."""
    check_count("pictures", count, MOST_PICTURES)
    random = generator(seed)
    tilt, bend = random.uniform(-1, 1, (2, count, 1))
    down, across = np.indices((STROKE_SIDE, STROKE_SIDE)).reshape(2, -1) / (STROKE_SIDE - 1) * 2 - 1
    along = down * np.cos(tilt) + across * np.sin(tilt)
    aside = across * np.cos(tilt) - down * np.sin(tilt) - bend * (along**2 - 0.35)
    distance = np.abs(aside) / np.hypot(1, 2 * bend * along)
    return toss(sigmoid(22 * (0.22 - np.maximum(distance, np.abs(along) - 0.7))), random)
