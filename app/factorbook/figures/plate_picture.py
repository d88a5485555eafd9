"""A model with plates made ready to draw: rolled up inside its frames, or unrolled."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from factorbook.draw.layout import lay_out
from factorbook.draw.shapes import Box, Point
from factorbook.draw.text import shorten, text_width
from factorbook.engine.model import Model
from factorbook.engine.plates import Unrolled, plates_of, unroll
from factorbook.errors import FactorbookError
from factorbook.figures.labels import Label, Labels, Run, labels_of
from factorbook.figures.picture import Picture, node_boxes

MARGIN, FOOT = 12, 12  # round a plate's contents, and below them for its name
LONGEST_NAME = 12


@dataclass(frozen=True)
class Rolled:
    picture: Picture
    labels: Labels
    frames: Mapping[str, tuple[Box, Label]]

    @property
    def bounds(self) -> Box:
        return Box.around([self.picture.layout.bounds, *(b for b, _ in self.frames.values())], 2)


@lru_cache(maxsize=64)
def rolled(model: Model) -> Rolled:
    """At the author's positions, unless a frame would then take in a stranger."""
    labels = Labels(model)
    labels |= {name: _indexed(model, name, _letters(model, name)) for name in model.variables}
    boxes = node_boxes(labels)
    room = max(len(plates_of(model, name)) for name in boxes) * MARGIN + 24
    for positions in (model.presentation.positions, _lanes(model)):
        for gap in (room, 1.5 * room, 2 * room, 4 * room):
            layout = lay_out(model.graph, boxes, positions, gap=(gap, gap))
            if frames := _frames(model, layout.boxes):
                return Rolled(Picture(model.graph, labels, layout), labels, frames)
    raise FactorbookError(
        "These plates cross too often to draw. Each needs a rectangle of its own."
    )


@lru_cache(maxsize=128)
def unrolled(model: Model, counts: tuple[int, ...]) -> tuple[Unrolled, Labels, Picture]:
    whole = unroll(model, dict(zip(model.presentation.plates, counts, strict=True)))
    labels = Labels(whole.model)
    for name, copies in whole.copies.items():
        for copy, index in copies.items():
            labels[copy] = _indexed(model, name, [str(number) for number in index.values()])
    layout = lay_out(whole.model.graph, node_boxes(labels), gap=(12, 38))
    return whole, labels, Picture(whole.model.graph, labels, layout)


def _letters(model: Model, name: str) -> list[str]:
    """The plate N is indexed by n."""
    return [plate[:1].lower() for plate in plates_of(model, name)]


def _indexed(model: Model, name: str, index: Sequence[str]) -> Label:
    """The label with a subscript, in place of any x_n that the author has written already."""
    label = labels_of(model)[name]
    if not index:
        return label
    written = "".join(run.text for run in label.runs if run.level < 0).replace(",", "")
    runs = [r for r in label.runs if r.level >= 0 or written != "".join(_letters(model, name))]
    text = "," * (runs[-1].level < 0) + ("," * index[0].isdigit()).join(index)
    return replace(label, runs=(*runs, Run(text, italic=text.isalpha(), level=-1)))


def _frames(model: Model, boxes: Mapping[str, Box]) -> dict[str, tuple[Box, Label]] | None:
    """A frame round each plate's members and the plates within it; None if one holds a stranger."""
    plates = model.presentation.plates
    frames: dict[str, tuple[Box, Label]] = {}
    for plate in reversed(plates_of(model, *boxes)):
        members, name = set(plates[plate]), shorten(plate, LONGEST_NAME)
        inner = [box for other, (box, _) in frames.items() if set(plates[other]) <= members]
        crossed = sum(not members.isdisjoint(plates[other]) for other in frames) - len(inner)
        box = Box.around([*(boxes[each] for each in members), *inner], MARGIN * (1 + crossed))
        foot = FOOT * (1 + crossed)
        width = max(box.width, text_width(name, 15) + 16)
        box = Box(width, box.height + foot, 8, box.x, box.y + foot / 2)
        if any(_overlap(box, other) for each, other in boxes.items() if each not in members):
            return None
        frames[plate] = (box, Label.plain(name))
    return frames


def _overlap(a: Box, b: Box) -> bool:
    return (
        2 * abs(a.x - b.x) < a.width + b.width + 8 and 2 * abs(a.y - b.y) < a.height + b.height + 8
    )


def _lanes(model: Model) -> dict[str, Point]:
    """Columns for each combination of plates, side by side, with children below their parents."""
    depth: dict[str, int] = {}
    for name in model.graph.order:
        depth[name] = max((depth[parent] + 1 for parent in model.graph.parents[name]), default=0)
    positions: dict[str, Point] = {}
    left = 0
    for lane in sorted({plates_of(model, name) for name in depth}):
        filled = Counter[int]()
        for name in (name for name in depth if plates_of(model, name) == lane):
            positions[name] = (left + filled[depth[name]], depth[name])
            filled[depth[name]] += 1
        left += max(filled.values())
    return positions
