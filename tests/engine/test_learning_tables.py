from collections import Counter
from itertools import islice, product

import numpy as np
import pytest

from factorbook import FactorbookError, Graph, ImpossibleEvidence, load
from factorbook.bundled import CONTENT
from factorbook.engine.learning import completion, em, row_tree, tables
from factorbook.engine.learning.data import EMPTY, Data
from factorbook.engine.learning.entries import Entries, logarithms
from tests import oracles

LAWN = load(CONTENT / "models/lawn.yaml")
COIN = {"coin": ("heads", "tails", "edge")}


def test_counts_and_pseudocounts():
    data, graph = Data(COIN, {"coin": [0, 0, 0, 1]}), Graph(("coin",), ())
    assert tables.fit(graph, data).tables["coin"].values.tolist() == [0.75, 0.25, 0]
    assert tables.fit(graph, data, 2).tables["coin"].values == pytest.approx([0.5, 0.3, 0.2])
    assert tables.fit(graph, data.rows(slice(0))).tables["coin"].values == pytest.approx(1 / 3)


@pytest.mark.parametrize("seed", range(5))
def test_learned_tables_approach_the_true_ones(seed):
    data = Data.drawn(LAWN, 100_000, seed)
    few, many = (tables.fit(LAWN.graph, data.rows(slice(n))) for n in (100, 100_000))
    assert tables.table_error(many, LAWN) < min(0.005, tables.table_error(few, LAWN) / 4)
    assert np.abs(oracles.joint(many) - oracles.joint(LAWN)).max() < 0.005


@pytest.fixture(params=["listed", "on a clique tree"])
def either_e_step(request, monkeypatch):
    if request.param != "listed":
        monkeypatch.setattr(completion, "MOST_LISTED", 0)
        monkeypatch.setattr(row_tree, "BATCH_CELLS", 500)


@pytest.mark.parametrize("seed", range(12))
def test_the_e_step_equals_enumeration(seed, either_e_step):
    model = oracles.random_bayesian_network(seed, count=5, zeros=0.3)
    data = Data.drawn(model, 40, seed).with_gaps(0.4, seed)
    joint, expected, likelihood = oracles.joint(model), 0, 0
    for row in zip(*data.columns.values(), strict=True):
        agreeing = np.zeros_like(joint)
        cells = tuple(slice(None) if code == EMPTY else code for code in row)
        agreeing[cells] = joint[cells]
        expected += agreeing / agreeing.sum()
        likelihood += np.log(agreeing.sum())
    first = next(em.em(model, data))
    assert first.log_likelihood == pytest.approx(likelihood)
    for family, counts in first.counts.items():
        axes = [model.graph.index[name] for name in family]
        assert counts == pytest.approx(np.einsum(expected, range(5), axes))


@pytest.mark.parametrize("seed", range(4))
def test_the_guess_at_an_empty_cell_is_its_posterior(seed, either_e_step):
    model = oracles.random_bayesian_network(seed, count=5, zeros=0.3)
    data = Data.drawn(model, 5, seed).with_gaps(0.5, seed)
    entries = Entries(model.graph, data)
    guesses = completion.completer(entries, data).marginals(logarithms(entries.of(model)))
    for row in range(len(data)):
        codes = {name: column[row] for name, column in data.columns.items()}
        seen = {name: model.variables[name][i] for name, i in codes.items() if i != EMPTY}
        for name, marginal in model.posterior(seen).items():
            assert guesses[name][row] == pytest.approx(marginal)


def test_a_long_row_does_not_round_to_zero(either_e_step):
    variables = {f"v{i}": COIN["coin"] for i in range(800)}
    data = Data(variables, {name: [0, 1] for name in variables}).hiding(["v0"])
    model = em.uniform_start(Graph(tuple(variables), ()), data)
    assert em.log_likelihood(model, data) == pytest.approx(-2 * 799 * np.log(3))


@pytest.mark.parametrize("width", [2, 31, 32, 60])
def test_distinct_rows_are_counted_however_long(width):
    table = np.random.default_rng(0).integers(-1, 3, (6, width))[[0, 1, 0, 2, 3, 4, 5, 0, 5]]
    names = [f"v{i}" for i in range(width)]
    data = Data(dict.fromkeys(names, COIN["coin"]), dict(zip(names, table.T, strict=True)))
    rows, repeats = data.distinct()
    found = zip(zip(*rows.columns.values(), strict=True), repeats, strict=True)
    assert dict(found) == Counter(map(tuple, table))


@pytest.mark.parametrize(("seed", "prior"), list(product(range(6), (0, 0.5, 10))))
def test_em_never_lowers_its_objective(seed, prior):
    model = oracles.random_bayesian_network(seed, zeros=0.3)
    data = Data.drawn(model, 60, seed).hiding(["v0"]).with_gaps(0.3, seed)
    run = islice(em.em(em.random_start(model.graph, data, seed), data, prior), 15)
    objectives = [iteration.objective for iteration in run]
    assert np.diff(objectives).min() > -1e-9
    assert objectives[-1] > objectives[0]


def test_on_complete_data_one_iteration_is_counting():
    data = Data.drawn(LAWN, 50, 0)
    _, first = islice(em.em(em.random_start(LAWN.graph, data, 0), data, 1), 2)
    assert tables.table_error(first.model, tables.fit(LAWN.graph, data, 1)) < 1e-12
    assert first.log_likelihood == pytest.approx(em.log_likelihood(first.model, data))


def test_em_recovers_the_tables_from_half_the_cells():
    data = Data.drawn(LAWN, 50_000, 0).with_gaps(0.5, 1)
    run = em.until_settled(em.em(em.uniform_start(LAWN.graph, data), data), tolerance=0.01)
    assert tables.table_error(run[-1].model, LAWN) < 0.01


def test_an_impossible_row_has_no_likelihood_and_em_says_so(either_e_step):
    data = Data(COIN, {"coin": [0, 2, EMPTY]})
    model = tables.fit(Graph(("coin",), ()), data.rows(slice(1)))
    for rows in (data, data.rows(slice(1, 2))):
        assert em.log_likelihood(model, rows) == -np.inf
        with pytest.raises(ImpossibleEvidence):
            next(em.em(model, rows))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda data: Data(COIN, {"coin": [3]}), "from 0 to 2"),
        (lambda data: Data(COIN, {"coin": ["heads"]}), "state indices"),
        (lambda data: Data(LAWN.variables, {"rain": [0], "wet": [0, 1]}), "equally long"),
        (lambda data: data.hiding(["rian"]), 'Did you mean "rain"'),
        (lambda data: tables.fit(LAWN.graph, data.hiding(["rain"])), "Use EM"),
        (lambda data: tables.fit(LAWN.graph, data, -1), "pseudocount"),
        (lambda data: tables.fit(LAWN.graph.moral(), data), "directed"),
        (lambda data: em.log_likelihood(LAWN, Data(COIN, {"coin": [0]})), "the states"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(FactorbookError, match=words):
        call(Data.drawn(LAWN, 5, 0))
