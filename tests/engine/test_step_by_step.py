"""Elimination, belief propagation and the junction tree, against enumeration."""

from itertools import pairwise

import numpy as np
import pytest

import factorbook
from factorbook import BayesianNetwork, Factor, FactorbookError, MarkovNetwork
from factorbook.bundled import CONTENT
from factorbook.engine.exact import junction_tree
from factorbook.engine.exact.belief_propagation import factor_graph, loopy, max_product, sum_product
from factorbook.engine.exact.variable_elimination import Query
from factorbook.errors import ImpossibleEvidence, TooLarge
from tests import oracles

SEEDS = range(45)


def load(name):
    return factorbook.load(CONTENT / f"models/{name}.yaml")


def any_model(seed):
    if seed % 3 == 0:
        return oracles.random_bayesian_network(seed, count=5)
    return oracles.random_markov_network(seed, count=5, energy=500 * (seed % 3 == 1))


def any_forest(seed):
    """A random model, less each factor that would close a loop."""
    model, kept = any_model(seed), []
    part = {name: name for name in model.variables}
    for factor in model.factors:
        if len(joined := {part[name] for name in factor.scope}) == len(factor.scope):
            kept.append(factor)
            part = {name: min(joined) if old in joined else old for name, old in part.items()}
    return MarkovNetwork(model.variables, kept)


def assert_enumerated(method, model, evidence):
    if oracles.log_total(model, evidence) == -np.inf:
        with pytest.raises(ImpossibleEvidence):
            method(model, evidence)
        return
    exact = oracles.marginals(model, evidence)
    for name, marginal in method(model, evidence).items():
        assert marginal == pytest.approx(exact[name], abs=1e-9)


@pytest.mark.parametrize("seed", SEEDS)
def test_elimination_in_any_order_equals_enumeration(seed):
    shuffled = np.random.default_rng(seed).permutation

    def eliminate(model, evidence):
        free = [name for name in model.variables if name not in evidence]
        queries = [Query(model, name, evidence, prune=seed % 2) for name in free]
        return {q.ask: q.answer(q.plan(shuffled(q.hidden).tolist())) for q in queries}

    model = any_model(seed)
    assert_enumerated(eliminate, model, oracles.random_evidence(model, seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_tables_made_are_those_that_the_plan_foresaw(seed):
    query = Query(any_model(seed), "v0", prune=False)
    for each in query.eliminate(query.plan(query.hidden[::-1])):
        assert (each.product.table.size, each.made.scope) == (each.step.cells, each.step.neighbours)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_junction_tree_equals_enumeration(seed):
    model = any_model(seed)
    assert_enumerated(junction_tree.marginals, model, oracles.random_evidence(model, seed))


@pytest.mark.parametrize("seed", SEEDS)
def test_propagation_on_trees_equals_enumeration(seed):
    model = any_forest(seed)
    evidence = oracles.random_evidence(model, seed)
    assert_enumerated(sum_product, model, evidence)
    assert_enumerated(lambda *given: list(loopy(*given))[-1].beliefs, model, evidence)
    if (best := oracles.log_weights(model, evidence).max()) > -np.inf:
        assert oracles.log_total(model, max_product(model, evidence)) == pytest.approx(best)


@pytest.mark.parametrize("seed", range(10))
def test_messages_may_go_in_any_order_in_which_they_are_ready(seed):
    graph, order = factor_graph(any_forest(seed)), []
    while ready := [r for r in graph.routes if r not in order and not graph.awaited(r, order)]:
        order.append(ready[seed % len(ready)])
    usual, picked = dict(graph.propagate()), dict(graph.propagate(order))
    assert list(picked) == order and len(order) == len(graph.routes)
    for route, message in picked.items():
        assert message.logs == pytest.approx(usual[route].logs)


def test_the_likeliest_pair_is_not_made_of_the_likeliest_states():
    assert max_product(load("left-right")) == {"left": "0", "right": "0"}
    assert sum_product(load("left-right"))["left"][1] == pytest.approx(11 / 19)


def test_max_product_does_not_mix_tied_answers():
    model = MarkovNetwork(dict.fromkeys("ab", ("0", "1")), [Factor(("a", "b"), 1 - np.eye(2))])
    assert set(max_product(model).values()) == {"0", "1"}


@pytest.mark.parametrize(
    "method",
    [
        sum_product,
        max_product,
        junction_tree.marginals,
        lambda model, evidence: Query(model, "cat", evidence).answer(),
    ],
)
def test_impossible_evidence_is_refused_even_in_another_part_of_the_graph(method):
    either = [[[1, 0], [1, 0]], [[1, 0], [0, 1]]]
    priors = {"cat": [0.5, 0.5], "key": [0.4, 0.6], "card": [0.5, 0.5]}
    tables = [
        *(Factor((n,), p) for n, p in priors.items()),
        Factor(("key", "card", "door"), either),
    ]
    model = BayesianNetwork(dict.fromkeys([*priors, "door"], ("yes", "no")), tables)
    with pytest.raises(ImpossibleEvidence, match="impossible"):
        method(model, {"key": "no", "card": "no", "door": "yes"})


def test_loopy_propagation_treats_the_two_parents_as_independent():
    *_, last = loopy(load("sales"))
    assert last.settled and last.beliefs["sales"][0] == pytest.approx(0.485)
    assert junction_tree.marginals(load("sales"))["sales"][0] == pytest.approx(0.479)


@pytest.mark.parametrize("seed", range(8))
def test_a_round_is_every_message_sent_singly(seed):
    model = oracles.random_bayesian_network(seed, zeros=0.3)
    name, column = next(reversed(model.sample(1, seed).items()))
    evidence = {name: model.variables[name][column[0]]}
    graph = factor_graph(model, evidence)
    sent = {(i, v): Factor((v,), np.ones(model.sizes[v])) for i, v in graph.edges}
    for each in loopy(model, evidence, rounds=4):
        for name, belief in each.beliefs.items():
            assert belief == pytest.approx(graph.belief(name, sent).values)
        asked = {(v, i): graph.message((v, i), sent) for i, v in graph.edges}
        sent = {route: graph.message(route, asked) for route in graph.edges}


def test_loopy_propagation_may_need_damping_to_settle():
    assert not any(each.settled for each in loopy(load("rivals"), rounds=60))
    assert list(loopy(load("rivals"), damping=0.5))[-1].settled


def test_a_long_chain_does_not_underflow():
    names = [f"v{i}" for i in range(1200)]
    factors = [Factor(pair, [[0.003, 0.001], [0.001, 0.001]]) for pair in pairwise(names)]
    model = MarkovNetwork(dict.fromkeys(names, ("0", "1")), factors)
    assert sum_product(model)["v7"] == pytest.approx(model.posterior()["v7"])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: Query(load("five"), "A"), 'Did you mean "a"'),
        (lambda: Query(load("five"), "a", {"a": "1"}), "is observed"),
        (lambda: Query(load("five"), "e").plan(["d"]), "to eliminate"),
        (lambda: Query(load("five"), "e").plan(["a", "a"]), "only once"),
        (lambda: Query(load("five"), "e").plan(heuristic="minfill"), "min-fill"),
        (lambda: sum_product(load("sales")), "has a loop"),
        (lambda: list(loopy(load("sales"), damping=1)), "damping"),
        (lambda: factor_graph(load("holmes")).schedule([("rain", 3)]), "must wait"),
        (lambda: factor_graph(load("holmes")).schedule([("rain", 1)]), "no edge"),
    ],
)
def test_a_mistake_is_named(call, words):
    with pytest.raises(FactorbookError, match=words):
        call()


def test_a_hopeless_order_is_costed_but_not_run():
    spokes = [f"x{i}" for i in range(45)]
    factors = [Factor(("h", name), np.ones((2, 2))) for name in spokes]
    query = Query(MarkovNetwork(dict.fromkeys(["h", *spokes], ("0", "1")), factors), "x0")
    assert query.plan(["h"]).cost == 2**47 - 4
    with pytest.raises(TooLarge):
        query.answer(query.plan(["h"]))
