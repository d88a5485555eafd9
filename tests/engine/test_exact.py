"""Every exact query against enumeration."""

from functools import partial
from itertools import pairwise

import numpy as np
import pytest

from factorbook import Factor, ImpossibleEvidence, MarkovNetwork, TooLarge
from factorbook.engine import inference
from tests import oracles

MAKERS = {
    "bayesian": oracles.random_bayesian_network,
    "markov": oracles.random_markov_network,
    "extreme": partial(oracles.random_markov_network, energy=500),
}


@pytest.fixture(autouse=True, params=[0, inference.FEW_CELLS], ids=["planned", "whole"])
def _both_ways_to_a_joint(request, monkeypatch):
    monkeypatch.setattr(inference, "FEW_CELLS", request.param)


def check_queries(model, evidence, do=None):
    names = list(model.variables)[::-2]
    log_evidence = oracles.log_evidence(model, evidence, do)
    if log_evidence == -np.inf:
        for query in (model.posterior, model.most_probable, partial(model.joint, names)):
            with pytest.raises(ImpossibleEvidence, match="impossible"):
                query(evidence, do)
        return
    result = model.posterior(evidence, do)
    assert list(result) == list(model.variables)
    assert result.log_evidence == pytest.approx(log_evidence, abs=1e-9)
    for name, expected in oracles.marginals(model, evidence, do).items():
        assert np.allclose(result[name], expected, rtol=1e-9, atol=1e-100)
    expected = oracles.joint(model, names, evidence, do)
    assert np.allclose(model.joint(names, evidence, do), expected, rtol=1e-9, atol=1e-100)
    best, table = model.most_probable(evidence, do), oracles.joint(model, None, evidence, do)
    assert table[tuple(model.encode(best.states).values())] == pytest.approx(table.max())
    assert best.log_probability == pytest.approx(np.log(table.max()), abs=1e-9)


@pytest.mark.parametrize("seed", range(25))
@pytest.mark.parametrize("kind", MAKERS)
def test_queries_match_enumeration(kind, seed):
    model = MAKERS[kind](seed)
    assert model.log_z == pytest.approx(oracles.log_total(model), abs=1e-9)
    check_queries(model, oracles.random_evidence(model, seed))


@pytest.mark.parametrize("seed", range(25))
def test_interventions_match_enumeration(seed):
    model = oracles.random_bayesian_network(seed)
    do = oracles.random_evidence(model, 100 + seed, most=2)
    check_queries(model, oracles.random_evidence(model, seed), do)


@pytest.mark.parametrize("names", [[], ["v3"], ["v5", "v0", "v3", "v1", "v4", "v2"]])
@pytest.mark.parametrize("kind", MAKERS)
def test_a_joint_over_none_one_or_all_of_the_variables(kind, names):
    model = MAKERS[kind](2, zeros=0)
    for evidence in ({}, {"v3": model.variables["v3"][-1]}):
        assert np.allclose(model.joint(names, evidence), oracles.joint(model, names, evidence))


def test_a_joint_too_wide_for_one_clique_is_made_by_the_chain_rule(monkeypatch):
    random = np.random.default_rng(0)
    links = [
        Factor(pair, random.random((3, 3)) * ~np.eye(3, dtype=bool)) for pair in pairwise("abcdef")
    ]
    model = MarkovNetwork(dict.fromkeys("abcdef", ("0", "1", "2")), links)
    monkeypatch.setattr(inference, "FEW_CELLS", 0)
    monkeypatch.setattr(inference, "MOST_CELLS", model.plan.cost)
    names, evidence = list("faceb"), {"c": "1"}
    assert np.allclose(model.joint(names, evidence), oracles.joint(model, names, evidence))
    monkeypatch.setattr(inference, "MOST_JOINT_WORK", 0)
    with pytest.raises(TooLarge):
        model.joint(names, evidence)
