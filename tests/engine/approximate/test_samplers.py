from itertools import count, islice, product
from math import exp

import numpy as np
import pytest

from factorbook import BayesianNetwork, Factor, FactorbookError, MarkovNetwork, load
from factorbook.bundled import CONTENT
from factorbook.engine.approximate import ising
from factorbook.engine.approximate.annealing import anneal
from factorbook.engine.approximate.entries import NoSampleMatched
from factorbook.engine.approximate.gibbs import conditional, gibbs_sampling, updates
from factorbook.engine.approximate.schedule import is_tiny
from factorbook.engine.approximate.weighting import (
    Weighted,
    likelihood_weighting,
    rejection_sampling,
    weigh,
)
from tests import oracles

CLOUDY, ASIA = (load(CONTENT / f"models/{name}.yaml") for name in ("cloudy", "asia"))
MODELS = [
    *(oracles.random_bayesian_network(seed) for seed in range(5)),
    *(oracles.random_markov_network(seed) for seed in range(3)),
]
POSITIVE = [
    *(oracles.random_bayesian_network(seed, zeros=0) for seed in range(3)),
    *(oracles.random_markov_network(seed, zeros=0) for seed in range(3)),
]


def possible_evidence(model):
    sample = model.sample(1, seed=1)
    return {name: model.variables[name][sample[name][0]] for name in ("v1", "v4")}


def grid(side, coupling, field):
    names = {cell: f"{cell}" for cell in product(range(side), repeat=2)}
    pair = -coupling * np.array([[1, -1], [-1, 1]])
    factors = [Factor((names[c],), [field[c], -field[c]], is_energy=True) for c in names]
    for (i, j), name in names.items():
        for other in (((i + 1) % side, j), (i, (j + 1) % side)):
            factors.append(Factor((name, names[other]), pair, is_energy=True))
    return MarkovNetwork(dict.fromkeys(names.values(), ("down", "up")), factors)


@pytest.mark.parametrize("method", [rejection_sampling, likelihood_weighting])
@pytest.mark.parametrize("model", MODELS)
def test_weighted_samples_fall_within_bounds_of_enumeration(method, model):
    evidence = possible_evidence(model)
    run = method(model, evidence, 40_000, seed=0)
    for name, exact in oracles.marginals(model, evidence).items():
        assert run.marginal(name) == pytest.approx(exact, abs=2.5 / run.effective_size**0.5)
    exact = oracles.log_evidence(model, evidence)
    assert run.log_mean_weight == pytest.approx(exact, abs=5 / run.effective_size**0.5)


@pytest.mark.parametrize("method", [rejection_sampling, likelihood_weighting])
def test_two_standard_errors_cover_the_truth_nineteen_times_in_twenty(method):
    exact = oracles.marginals(CLOUDY, {"wet": "yes"})["rain"][0]
    runs = [method(CLOUDY, {"wet": "yes"}, 500, s).probability({"rain": "yes"}) for s in range(400)]
    assert 0.92 < np.mean([abs(p - exact) < 2 * error for p, error in runs]) < 0.98


@pytest.mark.parametrize("spread", [1, 2000])
def test_running_estimates_are_those_of_each_opening_stretch(spread):
    random = np.random.default_rng(0)
    logs, rain = np.sort(random.normal(0, spread, 200)), random.integers(2, size=200)
    logs[:3] = logs[20:60] = -np.inf
    run = Weighted(CLOUDY, {"rain": rain}, logs)
    counts, estimates, errors = run.running({"rain": "yes"}, [1, 3, 4, 20, 50, 199])
    assert counts.tolist() == [4, 20, 50, 199]
    for n, estimate, error in zip(counts, estimates, errors, strict=True):
        weights, hits = np.exp(logs[:n] - logs[:n].max()), rain[:n] == 0
        assert estimate == pytest.approx(mean := np.average(hits, weights=weights))
        assert error == pytest.approx(np.linalg.norm(weights * (hits - mean)) / weights.sum())


def test_one_weight_comes_with_its_entries():
    weight = weigh(CLOUDY, {"cloudy": "yes", "rain": "no"}, {"sprinkler": "on", "wet": "yes"})
    assert [exp(each.log) for each in weight.entries] == pytest.approx([0.1, 0.9])
    assert exp(weight.log) == pytest.approx(0.09)
    with pytest.raises(FactorbookError, match='a state for "rain"'):
        weigh(CLOUDY, {"sprinkler": "on"}, {"wet": "yes"})


def test_every_sampler_says_that_no_sample_matched():
    either = [[[1, 0], [1, 0]], [[1, 0], [0, 1]]]
    tables = [Factor(("Key",), [0.4, 0.6]), Factor(("Card",), [0.5, 0.5])]
    door = BayesianNetwork(
        dict.fromkeys(["Key", "Card", "Door"], ("yes", "no")),
        [*tables, Factor(("Key", "Card", "Door"), either)],
    )
    evidence = {"Key": "no", "Card": "no", "Door": "yes"}
    for method in (rejection_sampling, likelihood_weighting, gibbs_sampling):
        with pytest.raises(NoSampleMatched, match="No sample matched"):
            method(door, evidence, 100, seed=0).marginal("Key")
    with pytest.raises(NoSampleMatched):
        next(updates(door, evidence))


@pytest.mark.parametrize("bad", [0, -1, 2.5, "7", True, 10**12])
def test_a_bad_count_is_refused(bad):
    for method in (rejection_sampling, likelihood_weighting, gibbs_sampling):
        with pytest.raises(FactorbookError, match="The number of"):
            method(CLOUDY, {}, bad)


@pytest.mark.parametrize("model", [*MODELS, oracles.random_markov_network(1, energy=500)])
def test_each_update_uses_the_true_conditional_and_stays_possible(model):
    weights, evidence = oracles.log_weights(model), possible_evidence(model)
    for update in islice(updates(model, evidence, seed=0), 12):
        at = model.encode(update.before) | {update.conditional.variable: slice(None)}
        logs = weights[tuple(at.values())]
        exact = np.exp(logs - np.logaddexp.reduce(logs))
        assert update.conditional.probabilities == pytest.approx(exact)
        assert np.isfinite(weights[tuple(model.encode(update.after).values())])
        assert evidence.items() <= update.after.items()


def test_a_conditional_needs_only_the_blanket():
    found = conditional(CLOUDY, "cloudy", {"sprinkler": "on", "rain": "yes"})
    assert found.probabilities == pytest.approx([4 / 9, 5 / 9])


@pytest.mark.parametrize("model", POSITIVE)
def test_chains_from_anywhere_fall_within_bounds_of_enumeration(model):
    evidence = possible_evidence(model)
    run = gibbs_sampling(model, evidence, 100, seed=0, burn_in=30, scattered=True)
    for name, exact in oracles.marginals(model, evidence).items():
        assert run.marginal(name) == pytest.approx(exact, abs=0.025)
        assert run.r_hat({name: "s0"}) < 1.1


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("make", [oracles.random_bayesian_network, oracles.random_markov_network])
def test_a_few_long_chains_on_a_tiny_model_match_enumeration(make, seed):
    model = next(m for s in count(20 * seed) if is_tiny(m := make(s, zeros=0)))
    evidence = possible_evidence(model)
    run = gibbs_sampling(model, evidence, 5000, seed=0, chains=4, burn_in=30, scattered=True)
    for name, exact in oracles.marginals(model, evidence).items():
        assert run.marginal(name) == pytest.approx(exact, abs=0.025)


def test_a_few_long_chains_never_reach_an_impossible_state():
    run = gibbs_sampling(ASIA, {"xray": "abnormal"}, 500, seed=0, chains=16, scattered=True)
    assert np.isfinite(oracles.log_weights(ASIA)[tuple(run.samples.values())]).all()


def test_chains_that_zeros_trap_are_exposed_and_by_default_shared_out_fairly():
    evidence = {"xray": "abnormal", "dyspnoea": "yes"}
    run = gibbs_sampling(ASIA, evidence, 20, seed=0, chains=2000, burn_in=10)
    assert run.r_hat({"either": "yes"}) == np.inf
    for name, exact in oracles.marginals(ASIA, evidence).items():
        assert run.marginal(name) == pytest.approx(exact, abs=0.06)


def test_gibbs_runs_on_a_field_too_wide_for_exact_inference():
    names = [f"x{i}" for i in range(40)]
    factors = [Factor((a, b), np.ones((2, 2))) for a in names for b in names if a < b]
    model = MarkovNetwork(dict.fromkeys(names, ("0", "1")), [*factors, Factor(("x0",), [1, 3])])
    run = gibbs_sampling(model, {}, 20, seed=0, burn_in=1)
    assert run.marginal("x0") == pytest.approx([0.25, 0.75], abs=0.03)


@pytest.mark.parametrize("stages", [1, 20])
@pytest.mark.parametrize("model", MODELS[4:])
def test_annealing_estimates_z(model, stages):
    run = anneal(model, stages, 4000, seed=0)
    bound = 5 * (1 / run.effective_size - 1 / 4000) ** 0.5
    assert run.log_mean_weight == pytest.approx(oracles.log_total(model), abs=bound)


@pytest.mark.parametrize("spokes", [0, 80])
def test_chains_need_neither_factors_nor_choices(spokes):
    variables = {"hub": ("a", "b")} | {f"x{i}": ("only",) for i in range(spokes)}
    model = MarkovNetwork(variables, [Factor(("hub", f"x{i}"), [[1], [1]]) for i in range(spokes)])
    run = gibbs_sampling(model, {}, 500, seed=0, chains=4, burn_in=0, scattered=True)
    assert run.marginal("hub") == pytest.approx([0.5, 0.5], abs=0.04)
    assert anneal(model, 3, 10, seed=0).log_mean_weight == pytest.approx(np.log(2))


@pytest.mark.parametrize("coupling", [0.25, -0.25])
def test_ising_sweeps_match_exact_inference_on_a_small_grid(coupling):
    field = np.random.default_rng(0).normal(0, 0.6, (4, 4))
    means = np.mean(
        list(islice(ising.sweeps(np.ones((4, 4)), coupling, field, seed=0), 8000)), axis=0
    )
    exact = [up - down for down, up in grid(4, coupling, field).posterior().values()]
    assert means.ravel() == pytest.approx(exact, abs=0.07)


@pytest.mark.parametrize("shape", [(2, 2), (4, 10), (64, 64)])
def test_a_frozen_sweep_follows_the_majority_one_colour_at_a_time(shape):
    random = np.random.default_rng(0)
    spins, tie_break = random.choice([-1, 1], (2, *shape))
    dark = np.indices(shape).sum(axis=0) % 2 == 1
    for swept in islice(ising.sweeps(spins, 100, 50 * tie_break, seed=0), 25):
        for colour in (dark, ~dark):
            around = sum(np.roll(spins, step, axis) for step in (-1, 1) for axis in (0, 1))
            spins = np.where(colour, np.sign(2 * around + tie_break), spins)
        assert (swept == spins).all()


def test_a_large_cold_grid_has_onsagers_magnetisation():
    run = islice(ising.sweeps(np.ones((64, 64)), 1 / 2, seed=0), 50, 450)
    assert ising.magnetisation(2) == pytest.approx(0.9113, abs=1e-4)
    assert np.mean(list(run)) == pytest.approx(0.9113, abs=0.01)


@pytest.mark.parametrize("spins", [np.ones((3, 4)), np.zeros((2, 2)), [1, 1], "up"])
def test_a_bad_grid_is_refused(spins):
    with pytest.raises(FactorbookError, match="spins"):
        next(ising.sweeps(spins, 1))
