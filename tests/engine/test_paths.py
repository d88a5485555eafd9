from itertools import combinations, pairwise

import networkx as nx
import pytest

from factorbook.engine.paths import explain, judge, open_path
from factorbook.errors import FactorbookError
from tests.engine.graphs import chain, grid, questions, sketch, star

both_kinds = pytest.mark.parametrize("directed", [True, False])
LAWN = sketch("season>rain>wet>slippery>fall season>sprinkler>wet")


def every_path(graph, xs, ys, given):
    """Each simple path and whether it is open, straight from the definition."""
    network = graph.to_networkx()
    skeleton = network.to_undirected()

    def passes(a, b, c):
        if graph.directed and network.has_edge(a, b) and network.has_edge(c, b):
            return b in given or bool(nx.descendants(network, b) & given)
        return b not in given

    return {
        tuple(path): all(map(passes, path, path[1:], path[2:]))
        for x in xs
        for path in nx.all_simple_paths(skeleton, x, ys)
        if (xs | ys).isdisjoint(path[1:-1])
    }


@both_kinds
@pytest.mark.parametrize("limit", [1, 4, 12, 1000])
def test_the_paths_are_the_best_of_all_simple_paths(directed, limit):
    for graph, xs, ys, given in questions(250, directed):
        expected = every_path(graph, xs, ys, given)
        found = explain(graph, xs, ys, given, limit)
        ranks = sorted((not is_open, len(nodes)) for nodes, is_open in expected.items())
        assert [(not path.open, len(path.nodes)) for path in found.paths] == ranks[:limit]
        assert all(path.open == expected[path.nodes] for path in found.paths)
        assert len(set(found.paths)) == len(found.paths)
        assert found.complete == (len(expected) <= limit)
        assert found.separated == (not any(expected.values()))
        if leak := open_path(graph, xs, ys, given):
            assert (not expected[leak.nodes], len(leak.nodes)) == ranks[0]
        assert bool(leak) != found.separated


def test_a_collider_names_the_way_to_its_nearest_observed_descendant():
    opened = 0
    for graph, xs, ys, given in questions(600, directed=True):
        network = graph.to_networkx()
        for junction in {j for p in explain(graph, xs, ys, given).paths for j in p.junctions}:
            below = nx.shortest_path_length(network, junction.node)
            if junction.kind != "collider" or junction.observed or given.isdisjoint(below):
                assert junction.opened_by == ()
                continue
            opened += 1
            descent = junction.opened_by
            assert descent[0] == junction.node and descent[-1] in given
            assert nx.is_path(network, descent)
            assert len(descent) - 1 == min(below[node] for node in given if node in below)
    assert opened > 20


@pytest.mark.parametrize(
    ("nodes", "given", "blocks", "reason"),
    [
        ("rain season sprinkler", "season", True, "a fork, and it is observed"),
        ("rain season sprinkler", "", False, "a fork, and it is not observed"),
        ("season rain wet", "rain", True, "the middle of a chain, and it is observed"),
        ("wet rain season", "", False, "the middle of a chain, and it is not observed"),
        ("rain wet sprinkler", "wet fall", False, "a collider, and it is observed"),
        ("rain wet sprinkler", "fall", False, "a collider, and its descendant FALL is observed"),
        (
            "rain wet sprinkler",
            "",
            True,
            "a collider, and neither it nor any descendant is observed",
        ),
    ],
)
def test_reasons(nodes, given, blocks, reason):
    (junction,) = judge(LAWN, nodes.split(), given.split()).junctions
    assert junction.blocks == blocks
    assert junction.reason(str.upper) == f"{nodes.split()[1].upper()} is {reason}."


def test_text():
    assert judge(LAWN, ["rain", "wet", "sprinkler"]).text == "rain → wet ← sprinkler"
    path = judge(sketch("a-b-c", directed=False), ["c", "b", "a"], {"b"})
    assert (path.text, path.arrows, path.open) == ("c — b — a", ("—", "—"), False)
    assert path.junctions[0].kind == "link"
    assert path.junctions[0].reason() == "b is on the path, and it is observed."


@pytest.mark.parametrize(
    ("nodes", "given", "message"),
    [
        (["rain"], [], "at least two nodes"),
        (["rain", "wet", "rain"], [], "only once"),
        (["rain", "sprinkler"], [], 'no edge joins "rain" and "sprinkler"'),
        (["rain", "Wet"], [], 'Did you mean "wet"'),
        (["rain", "wet"], ["wet"], "both asked about and given"),
        ("rain", [], "bare string"),
    ],
)
def test_what_is_not_a_path_is_refused(nodes, given, message):
    with pytest.raises(FactorbookError, match=message):
        judge(LAWN, nodes, given)


def test_a_limit_must_leave_room_for_the_open_path():
    with pytest.raises(FactorbookError, match="at least one path"):
        explain(LAWN, {"rain"}, {"wet"}, limit=0)


@both_kinds
def test_a_long_chain_and_a_wide_star_have_one_path(directed):
    for graph, length in [(chain(2000, directed), 2000), (star(2000, directed), 3)]:
        found = explain(graph, {"n0"}, {"n1999"})
        assert [len(path.nodes) for path in found.paths] == [length]
        assert found.complete and not found.separated


@both_kinds
@pytest.mark.parametrize("gap", [0, 1])
def test_a_walled_grid(directed, gap):
    wall = {f"r20c{c}" for c in range(gap, 40)}
    found = explain(grid(40, directed), {"r0c0"}, {"r39c39"}, wall)
    assert [(path.open, len(path.nodes)) for path in found.paths] == [(bool(gap), 79)] * 12
    assert not found.complete


def test_a_long_open_path_is_found_behind_many_short_blocked_ones():
    detour = ">".join(["x", *(f"d{i}" for i in range(300)), "y"])
    graph = sketch(" ".join([*(f"x>c{i} y>c{i}" for i in range(50)), detour]))
    assert [len(path.nodes) for path in explain(graph, {"x"}, {"y"}).paths] == [302] + [3] * 11


def test_a_maze_that_leads_nowhere_does_not_hide_that_the_list_is_complete():
    maze = [f"{a}-{b}" for a, b in combinations(["m", *(f"k{i}" for i in range(40))], 2)]
    found = explain(sketch(" ".join(["x-m-y", *maze]), directed=False), {"x"}, {"y"})
    assert [path.text for path in found.paths] == ["x — m — y"]
    assert found.complete


def test_a_search_that_runs_out_of_work_says_that_it_is_incomplete(monkeypatch):
    monkeypatch.setattr("factorbook.engine.routes.SPARE_VISITS", -(10**6))
    graph = grid(5)
    found = explain(graph, {"r0c0"}, {"r4c4"}, limit=10**5)
    assert not found.separated and not found.complete
    assert len(found.paths) == 1 and set(pairwise(found.paths[0].nodes)) <= set(graph.edges)
