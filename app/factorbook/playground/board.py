"""Where the nodes stand while a model is edited.

A figure rescales positions to suit itself, so that moving one node could move them all. Here a
position is taken as it is, in cells that are each one node and one gap across.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, count

import numpy as np

from factorbook.draw.layout import Layout
from factorbook.draw.shapes import Box, Point
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.figures.labels import labels_of
from factorbook.figures.picture import Picture, node_boxes, picture_of
from factorbook.playground import edits

GAP = (56, 36)
CLOSEST = 14  # between two nodes, which leaves room for an arrowhead
STEP = 0.5  # of a cell
SMALLEST = (340, 260)


@dataclass(frozen=True)
class Board:
    picture: Picture
    cell: Point

    @property
    def bounds(self) -> Box:
        """The picture, with room around it to move into."""
        inner = self.picture.layout.bounds.grown(24)
        width, height = map(max, (inner.width, inner.height), SMALLEST)
        return Box(width, height, 0, inner.x, inner.y)

    @property
    def positions(self) -> dict[str, Point]:
        return {name: self.in_cells(b.x, b.y) for name, b in self.picture.layout.boxes.items()}

    def in_cells(self, x: float, y: float) -> Point:
        return round(x / self.cell[0], 2), round(y / self.cell[1], 2)

    def in_the_way(self, name: str, place: Point) -> str | None:
        boxes = self.picture.layout.boxes
        moved = _placed(boxes[name], place, self.cell)
        return next((n for n, box in boxes.items() if n != name and _touch(box, moved)), None)


@lru_cache(maxsize=32)
def board_of(model: Model) -> Board:
    """At the model's own positions if they can be kept, or else arranged as in a figure."""
    graph, labels, positions = model.graph, labels_of(model), model.presentation.positions
    boxes = node_boxes({name: labels[name] for name in graph.nodes})
    width, height = np.mean([(box.width, box.height) for box in boxes.values()], axis=0) + GAP
    cell = float(width), float(height)
    widest = 12 + len(boxes)  # in cells; any wider, and the positions are in some other unit
    if len(positions) == len(boxes) and np.ptp([*positions.values()], axis=0).max() < widest:
        boxes = {name: _placed(box, positions[name], cell) for name, box in boxes.items()}
        if not any(_touch(*pair) for pair in combinations(boxes.values(), 2)):
            wires = Layout(boxes, {}).route(graph.edges, graph.directed)
            return Board(Picture(graph, labels, Layout(boxes, wires)), cell)
    return Board(picture_of(model), cell)


def move(model: Model, name: str, across: float, down: float) -> Model:
    """Move a node by so many pixels, to the nearest quarter of a cell."""
    model.graph.check([name])
    board = board_of(model)
    box = board.picture.layout.boxes[name]
    x, y = (round(4 * each) / 4 for each in board.in_cells(box.x + across, box.y + down))
    if other := board.in_the_way(name, (x, y)):
        raise FactorbookError(f'There is no room there: "{other}" is in the way.')
    return edits.presented(model, positions=board.positions | {name: (x, y)})


def nudge(model: Model, name: str, across: int, down: int) -> Model:
    """Move a node to the next free place in one direction."""
    model.graph.check([name])
    board = board_of(model)
    x, y = board.positions[name]
    places = ((x + STEP * i * across, y + STEP * i * down) for i in count(1))
    place = next(each for each in places if not board.in_the_way(name, each))
    return edits.presented(model, positions=board.positions | {name: place})


def settle(before: Model, after: Model) -> Model:
    """If the other nodes have places, give each new one a free place near its neighbours."""
    if not after.presentation.positions or after.variables.keys() <= before.variables.keys():
        return after
    placed = {
        name: at for name, at in board_of(before).positions.items() if name in after.variables
    }
    for name in (each for each in after.graph.order if each not in placed):
        placed[name] = next(_free_places(placed, _wanted(after, name, placed)))
    return edits.presented(after, positions=placed)


def _wanted(model: Model, name: str, placed: Mapping[str, Point]) -> Point:
    if near := [placed[each] for each in model.graph.neighbours[name] if each in placed]:
        x, y = np.mean(near, axis=0).tolist()
        return x, y + (1 if model.graph.parents[name] or not model.graph.directed else -1)
    return min(x for x, _ in placed.values()), max(y for _, y in placed.values())


def _free_places(placed: Mapping[str, Point], wanted: Point) -> Iterator[Point]:
    """Rows of four, from the place that is wanted."""
    for i in count():
        x, y = round(wanted[0] + i % 4, 2), round(wanted[1] + i // 4, 2)
        if all(max(abs(x - a), abs(y - b)) > 0.95 for a, b in placed.values()):
            yield x, y


def _placed(box: Box, place: Point, cell: Point) -> Box:
    return box.at(place[0] * cell[0], place[1] * cell[1])


def _touch(a: Box, b: Box) -> bool:
    across, down = (a.width + b.width) / 2 + CLOSEST, (a.height + b.height) / 2 + CLOSEST
    return abs(a.x - b.x) < across and abs(a.y - b.y) < down
