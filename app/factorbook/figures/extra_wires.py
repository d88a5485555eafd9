"""Wires to draw over a picture: edges that it lacks, and messages along those that it has."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations

from factorbook.draw.layout import Layout
from factorbook.draw.shapes import Wire
from factorbook.engine.graph import Edge

FEW_NODES = 12  # so few that every pair is routed at once, and no click waits for Graphviz
MOST_ROUTED = 30  # past this many new edges at once, steering them round the nodes takes too long
MOST_AVOIDED = 40  # and so it does past this many nodes, for a figure that routes at every step


@lru_cache(maxsize=512)
def lines(layout: Layout, edges: tuple[Edge, ...]) -> dict[Edge, Wire]:
    """Wires with no arrowheads, for edges that the picture itself lacks."""
    if len(layout.boxes) <= FEW_NODES:
        wires = _every_line(layout)
        return {edge: wires[edge] for edge in edges}
    if len(edges) <= MOST_ROUTED and len(layout.boxes) <= MOST_AVOIDED:
        return layout.route(edges, directed=False)
    return {(a, b): Wire.straight(layout.boxes[a], layout.boxes[b], False) for a, b in edges}


@lru_cache(maxsize=64)
def _every_line(layout: Layout) -> dict[Edge, Wire]:
    wires = layout.route(combinations(layout.boxes, 2), directed=False)
    return wires | {(b, a): wire.reversed() for (a, b), wire in wires.items()}


def arrows(layout: Layout, sent: Sequence[Edge]) -> dict[str, list[Wire]]:
    """An arrow along an edge for each message, with the latest one lit and alone on its edge."""
    earlier = [_arrow(layout, edge) for edge in sent[:-1] if edge[::-1] != sent[-1]]
    return {"sent": earlier, "lit": [_arrow(layout, edge) for edge in sent[-1:]]}


@lru_cache(maxsize=4096)
def _arrow(layout: Layout, edge: Edge) -> Wire:
    line = layout.wires.get(edge) or layout.wires[edge[::-1]].reversed()
    return Wire(line.points, directed=True)
