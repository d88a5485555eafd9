"""An array as a picture with one pixel for each entry, small enough to travel inside the page."""

from base64 import b64encode
from dataclasses import dataclass
from functools import cache
from io import BytesIO

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image

# The same in both themes, so that what the prose calls black is black for every reader.
WHITE, BLACK, BLUE, ORANGE = (250, 249, 244), (34, 33, 30), (33, 73, 201), (226, 122, 52)

Colours = tuple[tuple[int, int, int], ...]


@dataclass(frozen=True)
class Pixels:
    """A template draws it with `ui.pixels(picture, account)`."""

    source: str  # a data: address
    width: int
    height: int


def binary(values: ArrayLike) -> Pixels:
    """Black where the value is positive, and white elsewhere: for 0 and 1, or for −1 and +1."""
    return _png(np.atleast_2d(np.greater(values, 0)).view(np.uint8), _palette((WHITE, BLACK), 2))


def grey(values: ArrayLike, low: float = 0, high: float = 1) -> Pixels:
    """From white at `low` to black at `high`."""
    return _painted((np.asarray(values) - low) / (high - low or 1), (WHITE, BLACK))


def signed(values: ArrayLike, limit: float | None = None) -> Pixels:
    """Orange at `-limit`, white at 0 and blue at `limit`, by default the largest size there is."""
    array = np.asarray(values, float)
    reach = limit or np.abs(array).max() or 1
    return _painted((array / reach + 1) / 2, (ORANGE, WHITE, BLUE))


def _painted(shares: ArrayLike, colours: Colours, levels: int = 33) -> Pixels:
    """Each share of the way from 0 to 1 takes the nearest of a few shades along the colours."""
    shades = np.rint(np.clip(np.atleast_2d(shares), 0, 1) * (levels - 1)).astype(np.uint8)
    return _png(shades, _palette(colours, levels))


@cache
def _palette(colours: Colours, levels: int) -> bytes:
    places, stops = np.linspace(0, 1, levels), np.linspace(0, 1, len(colours))
    palette = np.transpose([np.interp(places, stops, channel) for channel in np.transpose(colours)])
    return bytes(palette.round().astype(np.uint8).tobytes())


def _png(shades: np.ndarray, palette: bytes) -> Pixels:
    image, png = Image.frombytes("P", shades.shape[::-1], shades.tobytes()), BytesIO()
    image.putpalette(palette)
    image.save(png, "PNG")
    return Pixels(f"data:image/png;base64,{b64encode(png.getvalue()).decode()}", *image.size)
