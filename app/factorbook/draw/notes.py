"""Room beside each node for a note of a few words, clear of the edges and the other nodes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from factorbook.draw.layout import LARGE, Layout
from factorbook.draw.shapes import Box

NOTE = Box(66, 26)  # two short lines
GAP = 8


@dataclass(frozen=True)
class Spot:
    box: Box
    anchor: str  # SVG's text-anchor

    @cached_property
    def x(self) -> float:
        offset = {"start": -1, "middle": 0, "end": 1}[self.anchor] * self.box.width / 2
        return round(self.box.x + offset, 1)


def note_spots(layout: Layout) -> dict[str, Spot]:
    if len(layout.boxes) > LARGE:
        return {name: _around(box)[0] for name, box in layout.boxes.items()}
    edges = np.vstack([np.empty((0, 2)), *(wire.trace(24) for wire in layout.wires.values())])
    texts = np.vstack([_filled(box) for box in layout.boxes.values()])
    spots, note = {}, _filled(NOTE)
    for name, box in layout.boxes.items():
        near = [each[box.distance(each) < 1.5 * NOTE.width] for each in (texts, edges)]
        best = spots[name] = _best(_around(box), near, layout.bounds)
        texts = np.vstack([texts, note + np.array([best.box.x, best.box.y])])
    return spots


def _around(box: Box) -> list[Spot]:
    dx, dy = (box.width + NOTE.width) / 2 + GAP, (box.height + NOTE.height) / 2 + GAP / 2
    inset = 0.3 * box.radius  # a round corner lets a note come closer
    sides = [(dx, 0, "start"), (-dx, 0, "end"), (0, dy, "middle"), (0, -dy, "middle")]
    corners = [
        (h * (dx - inset - 3), v * (dy - inset - 3), "start" if h > 0 else "end")
        for v in (-1, 1)
        for h in (1, -1)
    ]
    return [Spot(NOTE.at(box.x + x, box.y + y), anchor) for x, y, anchor in sides + corners]


def _best(spots: list[Spot], obstacles: list[np.ndarray], bounds: Box) -> Spot:
    """Covering text is worst, then covering an edge, then widening what a phone must fit."""
    centres = np.array([[(spot.box.x, spot.box.y)] for spot in spots])
    covered = [(NOTE.distance(points - centres) < 1).sum(axis=1) for points in obstacles]
    overhang = np.abs(centres[:, 0, 0] - bounds.x) + (NOTE.width - bounds.width) / 2
    costs = list(zip(*covered, np.maximum(overhang, 0).round() // 24, strict=True))
    return spots[costs.index(min(costs))]


def _filled(box: Box) -> np.ndarray:
    across, down = (np.linspace(-size / 2, size / 2, 7) for size in (box.width, box.height))
    points = np.stack(np.meshgrid(box.x + across, box.y + down), axis=-1).reshape(-1, 2)
    return points[box.distance(points) <= 1]
