"""The ways in: a model to start from, or one that is typed."""

from typing import Literal

from factorbook import formats
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError
from factorbook.formats import arrows
from factorbook.playground import board, edits, limits

Notation = Literal["arrows", "yaml"]

STARTER = """\
title: Late for class
variables:
  alarm: [rings, fails]
  bus: [on time, delayed]
  late: [yes, no]
tables:
  alarm: [0.9, 0.1]
  bus: [0.8, 0.2]
  late | alarm, bus:
    rings, on time: [0.05, 0.95]
    rings, delayed: [0.6, 0.4]
    fails, on time: [0.7, 0.3]
    fails, delayed: [0.95, 0.05]
positions:
  alarm: [0, 0]
  bus: [1.5, 0]
  late: [0.75, 1.25]
"""


def starter() -> Model:
    return formats.loads(STARTER, "starter.yaml")


def write(model: Model, notation: Notation) -> str:
    return arrows.write(model) if notation == "arrows" else formats.dumps(model, ".yaml")


def read(text: str, notation: Notation, before: Model) -> Model:
    """YAML is a whole model. Arrows are a graph, which takes its numbers from the one `before`."""
    try:
        if notation == "yaml":
            return formats.loads(text, "typed.yaml")
        graph = limits.check_model(arrows.read(text))
    except FactorbookError as error:
        error.file, error.line = None, error.line or 1
        raise
    return board.settle(before, edits.set_graph(before, graph.graph))
