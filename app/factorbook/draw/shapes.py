"""Boxes for nodes, and wires for the edges between them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import hypot

import numpy as np

Point = tuple[float, float]

HEAD_LENGTH = 10.0
HEAD_HALF_WIDTH = 4.5


@dataclass(frozen=True)
class Box:
    """A rounded rectangle, placed by its centre. With the largest radius it is a circle or pill."""

    width: float
    height: float
    radius: float = 0
    x: float = 0
    y: float = 0

    @classmethod
    def circle(cls, radius: float) -> "Box":
        return cls(2 * radius, 2 * radius, radius)

    @classmethod
    def around(cls, boxes: Sequence["Box"], margin: float = 0) -> "Box":
        left, top = min(b.left for b in boxes), min(b.top for b in boxes)
        right, bottom = max(b.left + b.width for b in boxes), max(b.top + b.height for b in boxes)
        box = cls(right - left, bottom - top, 0, (left + right) / 2, (top + bottom) / 2)
        return box.grown(margin)

    @property
    def left(self) -> float:
        return self.x - self.width / 2

    @property
    def top(self) -> float:
        return self.y - self.height / 2

    @cached_property
    def rect(self) -> str:
        """The attributes of its SVG <rect>."""
        return (
            f'x="{self.left:.1f}" y="{self.top:.1f}" '
            f'width="{self.width:g}" height="{self.height:g}" rx="{self.radius:g}"'
        )

    @cached_property
    def ring(self) -> str:
        """Those of a second outline, just outside the first."""
        return self.grown(4).rect

    @cached_property
    def centre(self) -> str:
        """Those that place a <text> in its middle."""
        return f'x="{self.x}" y="{self.y}"'

    @cached_property
    def view(self) -> str:
        """The viewBox that shows just this."""
        return f"{self.left:.1f} {self.top:.1f} {self.width:.1f} {self.height:.1f}"

    def at(self, x: float, y: float) -> "Box":
        return Box(self.width, self.height, self.radius, round(x, 1), round(y, 1))

    def grown(self, margin: float) -> "Box":
        width, height = self.width + 2 * margin, self.height + 2 * margin
        return Box(width, height, self.radius and max(self.radius + margin, 0), self.x, self.y)

    def distance(self, points: np.ndarray) -> np.ndarray:
        """How far outside the outline each point lies; negative inside."""
        across = np.abs(points[..., 0] - self.x) - (self.width / 2 - self.radius)
        down = np.abs(points[..., 1] - self.y) - (self.height / 2 - self.radius)
        outside = np.hypot(np.maximum(across, 0), np.maximum(down, 0))
        return np.asarray(outside + np.minimum(np.maximum(across, down), 0) - self.radius)

    def rim(self, towards: "Box") -> Point:
        """Where the line from this centre to another's leaves the outline."""
        dx, dy = towards.x - self.x, towards.y - self.y
        t = 1 / max(abs(dx) / (self.width / 2), abs(dy) / (self.height / 2), 1e-9)
        cx, cy = self.width / 2 - self.radius, self.height / 2 - self.radius
        if abs(dx) * t > cx and abs(dy) * t > cy:  # it leaves through a rounded corner
            along, square = abs(dx) * cx + abs(dy) * cy, dx * dx + dy * dy
            spare = along**2 - square * (cx * cx + cy * cy - self.radius**2)
            t = (along + max(spare, 0) ** 0.5) / square
        return self.x + dx * t, self.y + dy * t


@dataclass(frozen=True)
class Wire:
    """An edge: a straight line of two points, or the control points of joined cubic curves."""

    points: tuple[Point, ...]
    directed: bool

    @classmethod
    def straight(cls, tail: Box, head: Box, directed: bool) -> "Wire":
        return cls((tail.rim(head), head.grown(1.5 * directed).rim(tail)), directed)

    def reversed(self) -> "Wire":
        return Wire(self.points[::-1], self.directed)

    @cached_property
    def path(self) -> str:
        """SVG path data. An arrow's line stops inside its head, so that the tip stays sharp."""
        first, *rest = self.points
        if self.directed:
            rest[-1] = self._behind_tip(HEAD_LENGTH - 2, 0)
        return f"M{_pairs([first])}{'L' if len(rest) == 1 else 'C'}{_pairs(rest)}"

    @cached_property
    def head(self) -> str:
        """SVG path data for the arrowhead; empty for an undirected edge."""
        barbs = [self._behind_tip(HEAD_LENGTH, side * HEAD_HALF_WIDTH) for side in (-1, 1)]
        return f"M{_pairs([self.points[-1], *barbs])}Z" if self.directed else ""

    @cached_property
    def middle(self) -> Point:
        points = self.trace(9)
        x, y = points[len(points) // 2].round(1).tolist()
        return x, y

    def trace(self, count: int = 16) -> np.ndarray:
        """Points along the wire, `count` to each of its pieces."""
        t, points = np.linspace(0, 1, count)[:, None], np.array(self.points)
        if len(points) == 2:
            return np.asarray((1 - t) * points[0] + t * points[1])
        weights = np.hstack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3])
        return np.vstack([weights @ points[i : i + 4] for i in range(0, len(points) - 1, 3)])

    def _behind_tip(self, back: float, aside: float) -> Point:
        x, y = self.points[-1]
        far = (p for p in reversed(self.points) if hypot(x - p[0], y - p[1]) > HEAD_LENGTH)
        px, py = next(far, self.points[0])
        length = hypot(x - px, y - py) or 1
        ux, uy = (x - px) / length, (y - py) / length
        return x - back * ux - aside * uy, y - back * uy + aside * ux


def _pairs(points: Sequence[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
