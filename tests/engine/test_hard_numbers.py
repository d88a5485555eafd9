"""Extremes of size and of range, against closed forms."""

import tracemalloc
from itertools import combinations, pairwise

import numpy as np
import pytest

from factorbook import BayesianNetwork, Factor, ImpossibleEvidence, MarkovNetwork, TooLarge
from factorbook.engine.elimination import MOST_CELLS

BINARY = ("0", "1")


def bayesian(*tables):
    variables = {table.scope[-1]: tuple(map(str, range(table.table.shape[-1]))) for table in tables}
    return BayesianNetwork(variables, tables)


def star(count, rows, prior=(0.3, 0.7)):
    return bayesian(
        Factor(("hub",), prior), *(Factor(("hub", f"x{i}"), rows) for i in range(count))
    )


def grid(side, states=BINARY):
    names = np.arange(side * side).astype(str).reshape(side, side)
    pairs = [pair for line in (*names.tolist(), *names.T.tolist()) for pair in pairwise(line)]
    table = 1 + np.eye(len(states))
    variables = dict.fromkeys(names.ravel().tolist(), states)
    return MarkovNetwork(variables, [Factor(pair, table) for pair in pairs])


@pytest.fixture(scope="module")
def big_star():
    return star(3001, [[0.9, 0.1], [0.1, 0.9]])


def test_3000_observations_that_pull_both_ways(big_star):
    """Half-way through, either state of the hub is 9^1500 times as likely as the other."""
    evidence = {f"x{i}": BINARY[i >= 1500] for i in range(3000)}
    result = big_star.posterior(evidence)
    assert result["hub"] == pytest.approx([0.3, 0.7], abs=1e-9)
    assert result["x3000"] == pytest.approx([0.34, 0.66], abs=1e-9)
    assert result.log_evidence == pytest.approx(1500 * np.log(0.09))
    best = big_star.most_probable(evidence)
    assert best.log_probability == pytest.approx(np.log(0.7 * 0.9))


def test_a_fully_observed_star(big_star):
    result = big_star.posterior(dict.fromkeys(big_star.variables, "0") | {"hub": "1"})
    assert result.log_evidence == pytest.approx(np.log(0.7) + 3001 * np.log(0.1))
    assert result["x7"].tolist() == [1, 0]


@pytest.mark.parametrize("pairs", [0, 10, 24, 25, 26, 49, 50, 51, 52, 53, 54, 60])
def test_there_is_no_seam_as_the_evidence_falls_through_the_range_of_floats(pairs):
    model = star(121, [[0.999999, 0.000001], [0.000001, 0.999999]])
    result = model.posterior({f"x{i}": BINARY[i >= pairs] for i in range(2 * pairs)})
    assert result["hub"] == pytest.approx([0.3, 0.7], rel=1e-11)
    assert result.log_evidence == pytest.approx(pairs * np.log(0.999999e-6), rel=1e-11)


def test_a_chain_of_2000():
    step = np.array([[0.9995, 0.0005], [0.001, 0.999]])
    names = [f"x{i}" for i in range(2000)]
    model = bayesian(Factor(("x0",), [0.5, 0.5]), *(Factor(pair, step) for pair in pairwise(names)))
    ends = 0.5 * np.linalg.matrix_power(step, 1999)
    result = model.posterior({"x1999": "1"})
    assert result["x0"] == pytest.approx(ends[:, 1] / ends[:, 1].sum())
    assert result.log_evidence == pytest.approx(np.log(ends[:, 1].sum()))
    assert model.joint(["x1999", "x0"]) == pytest.approx(ends.T)
    assert set(model.most_probable().states.values()) == {"0"}
    assert len(model.sample(3, seed=0)) == 2000


def test_evidence_on_the_unlikely_side_of_energies_of_500():
    agree = [[-500, 500], [500, -500]]
    factors = [Factor(pair, agree, is_energy=True) for pair in pairwise("abc")]
    factors += [Factor(("a",), [-500, 500], is_energy=True), Factor(("b",), [1, 3])]
    model = MarkovNetwork(dict.fromkeys("abc", BINARY), factors)
    assert model.log_z == pytest.approx(1500)
    result = model.posterior({"a": "1", "c": "0"})
    assert result["b"] == pytest.approx([0.25, 0.75])
    assert result.log_evidence == pytest.approx(-2000 + np.log(4))
    assert model.most_probable({"a": "1", "c": "0"}).states["b"] == "1"
    assert not any(column.any() for column in model.sample(100, seed=0).values())


def test_potentials_whose_product_overflows_or_underflows():
    for scale in (1e300, 1e-300):
        model = MarkovNetwork({"a": BINARY}, [Factor(("a",), [scale, 2 * scale])] * 3)
        assert model.posterior()["a"] == pytest.approx([1 / 9, 8 / 9])
        assert model.log_z == pytest.approx(3 * np.log(scale) + np.log(9))


def test_denormals_are_not_zeros():
    least = 5e-324
    model = star(2, [[1, least], [1, 2 * least]], prior=(0.5, 0.5))
    result = model.posterior({"x0": "1", "x1": "1"})
    assert result["hub"] == pytest.approx([0.2, 0.8])
    assert result.log_evidence == pytest.approx(2 * np.log(least) + np.log(2.5))


def test_one_zero_among_many_observations_is_found():
    with pytest.raises(ImpossibleEvidence):
        star(400, [[1, 0], [0.01, 0.99]]).posterior(
            {"hub": "0", **{f"x{i}": BINARY[i == 399] for i in range(400)}}
        )


def test_variables_of_one_state_add_no_width():
    names = [f"x{i}" for i in range(70)]
    factors = [Factor(pair, [[2]]) for pair in combinations(names, 2)]
    model = MarkovNetwork({**dict.fromkeys(names, ("only",)), "free": BINARY}, factors)
    assert model.posterior({"x3": "only"})["free"].tolist() == [0.5, 0.5]
    assert model.log_z == pytest.approx((len(factors) + 1) * np.log(2))
    assert not model.sample(5, seed=0)["x3"].any()


def test_a_variable_of_5000_states():
    prior = np.arange(5000) / np.arange(5000).sum()
    model = star(1, np.eye(2)[np.arange(5000) % 2], prior)
    odd = prior * (np.arange(5000) % 2)
    assert np.allclose(model.posterior({"x0": "1"})["hub"], odd / odd.sum(), rtol=1e-9, atol=0)
    drawn = model.sample(1000, seed=0)
    assert (drawn["x0"] == drawn["hub"] % 2).all()


def test_a_model_that_is_too_wide_answers_only_structure_questions():
    model = grid(40)
    assert model.blanket("0") == {"1", "40"}
    assert model.separated({"0"}, {"1599"}, {"1", "40"})
    assert model.free_parameters == 1600 + 2 * 40 * 39
    assert model.inference_cost > MOST_CELLS
    tracemalloc.start()
    queries = model.posterior, model.most_probable, lambda: model.log_z, lambda: model.sample(1)
    for query in (*queries, lambda: model.joint(["0"])):
        with pytest.raises(TooLarge, match=r"table of at least [\d,]+ entries"):
            query()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 10e6


def test_too_large_a_joint_table_is_refused():
    model = star(40, [[0.9, 0.1], [0.1, 0.9]])
    with pytest.raises(TooLarge, match="joint table"):
        model.joint(list(model.variables))
