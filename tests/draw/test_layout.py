import random
from itertools import combinations

import numpy as np
import pytest

from factorbook.draw.layout import lay_out
from factorbook.draw.plot import Axis, Plot, Series
from factorbook.draw.shapes import Box
from factorbook.engine.graph import Graph


def random_case(seed):
    rng = random.Random(seed)
    nodes = tuple("abcdefghi"[: rng.randint(1, 9)])
    edges = tuple(pair for pair in combinations(nodes, 2) if rng.random() < 0.35)
    boxes = {n: Box(rng.randint(50, 150), 42, 21) if seed % 2 else Box.circle(23) for n in nodes}
    grid = rng.sample([(x, y) for x in range(4) for y in range(3)], len(nodes))
    positions = dict(zip(nodes, grid, strict=True)) if seed % 3 == 0 else None
    return Graph(nodes, edges, directed=seed % 5 > 1), boxes, positions


@pytest.mark.parametrize("seed", range(60))
def test_no_node_overlaps_another_and_no_edge_crosses_one(seed):
    layout = lay_out(*random_case(seed))
    for a, b in combinations(layout.boxes.values(), 2):
        assert (
            abs(a.x - b.x) > (a.width + b.width) / 2 or abs(a.y - b.y) > (a.height + b.height) / 2
        )
    for (tail, head), wire in layout.wires.items():
        points = wire.trace(50)
        assert all(box.distance(points).min() > -1.5 for box in layout.boxes.values())
        assert layout.boxes[tail].distance(points[0]) < 10 > layout.boxes[head].distance(points[-1])
        assert (layout.bounds.distance(points) < 0).all()


def test_an_authors_positions_are_kept_up_to_scale():
    graph, boxes = Graph(tuple("abc"), ()), dict.fromkeys("abc", Box.circle(20))
    placed = lay_out(graph, boxes, {"a": (0, 0), "b": (300, 0), "c": (100, 50)}).boxes
    assert placed["a"].y == placed["b"].y < placed["c"].y
    assert placed["c"].x / placed["b"].x == pytest.approx(1 / 3, abs=0.01)


def test_nodes_given_the_same_position_are_laid_out_afresh():
    graph, boxes = Graph(tuple("ab"), ()), dict.fromkeys("ab", Box.circle(20))
    placed = lay_out(graph, boxes, dict.fromkeys("ab", (5, 5))).boxes
    assert abs(placed["a"].x - placed["b"].x) > 40


def test_axes_place_values_and_choose_round_ticks():
    log = Axis("", 1, 1000, log=True)
    assert log.fraction([0, 10, 1e9]) == pytest.approx(np.array([0, 1 / 3, 1]))
    assert [text for _, text in log.ticks()] == ["1", "10", "100", "1,000"]
    assert [text for _, text in Axis("", -0.25, 0.65).ticks()] == ["−0.2", "0", "0.2", "0.4", "0.6"]


def test_a_plot_puts_each_shape_between_its_axes():
    plot = Plot("", Axis("", 0, 10), Axis("", 0, 1), [], width=174, height=164)
    shapes = ("line", "dots", "bars", "band")
    assert [plot.path(Series("", [0, 5], [0, 0.5], "", s, [1, 2])).strip() for s in shapes] == [
        "M52.0,124.0 102.0,74.0",
        "M52.0,124.0h0M102.0,74.0h0",
        "M52.0,124.0V124.0M102.0,74.0V124.0",
        "M52.0,124.0 102.0,74.0 102.0,24.0 52.0,24.0 Z",
    ]
    assert plot.path(Series("", [], [])) == ""
    assert '<text class="y" x="45" y="28.0">1</text>' in plot.rulings.numbers


def test_edges_that_cross_in_the_middle_can_each_be_picked():
    graph = Graph(tuple("abcd"), (("a", "d"), ("b", "c")))
    square = {"a": (0, 0), "b": (1, 0), "c": (0, 1), "d": (1, 1)}
    first, second = lay_out(graph, dict.fromkeys("abcd", Box.circle(23)), square).handles.values()
    assert np.hypot(*np.subtract(first, second)) > 20
