from itertools import combinations, islice, permutations, product
from math import factorial

import networkx as nx
import numpy as np
import pytest

from factorbook import FactorbookError, Graph, load
from factorbook.bundled import CONTENT
from factorbook.engine.equivalence import equivalent, equivalent_dags
from factorbook.engine.gaussian import GaussianNetwork, LinearGaussian
from factorbook.engine.learning import lagrangian, notears, search, tables
from factorbook.engine.learning.comparison import compare
from factorbook.engine.learning.data import Data
from factorbook.engine.learning.score import Bic
from factorbook.engine.learning.search import Position
from factorbook.formats import arrows
from tests import oracles


def acyclic(edges):
    return nx.is_directed_acyclic_graph(nx.DiGraph(edges))


def all_dags(nodes):
    choices = [((), ((a, b),), ((b, a),)) for a, b in combinations(nodes, 2)]
    candidates = (sum(choice, ()) for choice in product(*choices))
    return [Graph(tuple(nodes), edges) for edges in candidates if acyclic(edges)]


def planted(seed, n=6):
    """About one arrow for each variable, with weights of size 0.5 to 2, and equal noise."""
    random = np.random.default_rng(seed)
    order, factors = [f"x{i}" for i in random.permutation(n)], []
    for i, child in enumerate(order):
        parents = [name for name in order[:i] if random.random() < 2 / (n - 1)]
        weights = random.uniform(0.5, 2, len(parents)) * random.choice([-1, 1], len(parents))
        factors.append(LinearGaussian((*parents, child), 0, tuple(weights)))
    return GaussianNetwork(sorted(factors, key=lambda factor: factor.scope[-1]))


@pytest.mark.parametrize("seed", range(6))
def test_the_bic_follows_its_definition_and_ignores_equivalence(seed):
    model = oracles.random_bayesian_network(seed, count=5)
    data = Data.drawn(model, 200, seed)
    joint = oracles.joint(tables.fit(model.graph, data))
    fit = np.log(joint[tuple(data.columns.values())]).sum()
    for graph in islice(equivalent_dags(model.graph), 8):
        assert Bic(data)(graph).bic == pytest.approx(fit - np.log(200) / 2 * model.free_parameters)


@pytest.mark.parametrize("seed", range(6))
def test_the_moves_are_all_the_acyclic_neighbours_with_their_true_gains(seed):
    model = oracles.random_bayesian_network(seed, count=5)
    bic = Bic(Data.drawn(model, 300, seed))
    for position in islice(search.tabu_search(Position.at(bic, model.graph)), 6):
        edges = set(position.graph.edges)
        near = [(edges ^ {(a, b)}) - {(b, a)} for a, b in permutations(model.variables, 2)]
        after = {move: position.after(move).graph for move in position.moves()}
        assert {frozenset(g.edges) for g in after.values()} == set(
            map(frozenset, filter(acyclic, near))
        )
        gains = [bic(graph).bic - position.score.bic for graph in after.values()]
        assert [move.gain for move in after] == pytest.approx(sorted(gains)[::-1], abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_tabu_search_finds_the_best_of_all_543_graphs(seed):
    data = Data.drawn(load(CONTENT / "models/cloudy.yaml"), 2000, seed)
    bic, dags = Bic(data), all_dags(data.variables)
    assert len(dags) == search.count_dags(4) == 543
    assert bic(search.learn_graph(data)).bic == pytest.approx(max(bic(dag).bic for dag in dags))


@pytest.mark.parametrize(
    ("name", "climbing", "tabu"), [("five", 20, 20), ("cloudy", 3, 20), ("seven", 13, 20)]
)
def test_how_many_of_20_planted_graphs_the_search_recovers(name, climbing, tabu):
    model = load(CONTENT / f"models/{name}.yaml")
    sets = [Data.drawn(model, 10_000, seed) for seed in range(20)]
    for patience, rate in ((0, climbing), (30, tabu)):
        found = (search.learn_graph(data, patience) for data in sets)
        assert sum(equivalent(graph, model.graph) for graph in found) == rate


def test_a_comparison_sorts_the_differences():
    truth = arrows.read("a -> b -> c <- d, c -> e").graph
    found = compare(arrows.read("b -> a, c -> b, d -> c, a -> e").graph, truth)
    assert (found.turned, found.misdirected) == ((("b", "a"),), (("c", "b"),))
    assert (found.missing, found.extra) == ((("c", "e"),), (("a", "e"),))


@pytest.mark.parametrize("seed", range(20))
def test_h_is_zero_just_for_dags(seed):
    random = np.random.default_rng(seed)
    weights = random.choice([-1, 1, 0, 0, 0, 0, 0, 0], (4, 4)) * (1 - np.eye(4))
    assert (lagrangian.acyclicity(weights)[0] < 1e-12) == acyclic(weights)


@pytest.mark.parametrize("size", [1e-3, 0.3, 1])
def test_h_is_the_trace_of_the_series(size):
    weights = np.random.default_rng(0).normal(0, size, (6, 6)) * (1 - np.eye(6))
    terms = (np.linalg.matrix_power(weights**2, t).trace() / factorial(t) for t in range(1, 60))
    assert lagrangian.acyclicity(weights)[0] == pytest.approx(sum(terms), rel=1e-5, abs=0)


def test_the_derivatives_match_finite_differences():
    random, free = np.random.default_rng(0), ~np.eye(4, dtype=bool)
    weights, rows = random.normal(0, 0.5, (4, 4)) * free, random.normal(size=(30, 4))
    covariance, nudges = rows.T @ rows / 30, 1e-6 * np.eye(16).reshape(4, 4, 4, 4)[free]
    loss = lagrangian.squared_error(weights, covariance)[0]
    assert loss == pytest.approx(((rows - rows @ weights) ** 2).sum() / 60)
    objective = lagrangian.Lagrangian(covariance, rho=2, alpha=3)
    here, pairs = (
        objective.at(weights),
        [[*map(objective.at, (weights + d, weights - d))] for d in nudges],
    )
    slopes = [(up.value - down.value) / 2e-6 for up, down in pairs]
    bends = np.array([(up.slope - down.slope)[free] / 2e-6 for up, down in pairs])
    assert here.slope[free] == pytest.approx(slopes, abs=1e-6)
    assert objective.hessian(here) == pytest.approx(bends, abs=1e-3)  # Simpson is not exact


@pytest.mark.parametrize(("n", "standardise"), [(5, False), (5, True), (15, False)])
def test_no_nudge_improves_on_a_round(n, standardise):
    nudges = 0.01 * np.eye(n * n).reshape(n, n, n, n)[~np.eye(n, dtype=bool)]
    for each in list(notears.notears(planted(0, n).sample(1000, 0), standardise))[1::3]:
        at = lagrangian.Lagrangian(each.covariance, each.rho, each.alpha).at
        assert min(at(each.weights + d).value for d in (*nudges, *-nudges)) > at(each.weights).value


def test_notears_copes_with_a_column_that_repeats():
    x, y = np.random.default_rng(0).normal(size=(2, 100))
    *_, last = notears.notears({"a": x, "b": x, "c": 2 * x, "d": x + y})
    assert last.h < 1e-6 and last.graph().edges


def test_notears_recovers_most_planted_graphs():
    recovered = 0
    for seed in range(6):
        model = planted(seed)
        *_, last = notears.notears(model.sample(1000, seed))
        assert last.h < 1e-6
        recovered += set(last.graph().edges) == set(model.graph.edges)
    assert recovered >= 5


@pytest.mark.parametrize(("a", "b", "arrow"), [(1, 1, "ab"), (1e-9, 1e-9, "ab"), (3, 1, "ba")])
def test_the_arrow_points_at_the_larger_variance(a, b, arrow):
    x, noise = np.random.default_rng(0).normal(size=(2, 1000))
    *_, last = notears.notears({"a": a * x, "b": b * (x + noise)})
    assert last.arrows() == (tuple(arrow),)


@pytest.mark.parametrize(
    ("column", "words"),
    [([1, 1, 1], "vary"), ([1, 2, np.nan], "vary"), ([1, 2], "equally long"), ("abc", "numbers")],
)
def test_notears_names_a_bad_column(column, words):
    with pytest.raises(FactorbookError, match=words):
        next(notears.notears({"a": [1, 2, 4], "b": column}))
