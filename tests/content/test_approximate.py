"""Lessons 13 to 15 say what their figures show, and their numbers and answer keys are right."""

from math import exp, log

import numpy as np
import pytest

from factorbook.book import Book
from factorbook.bundled import CONTENT
from factorbook.engine.approximate import ising
from factorbook.engine.approximate.gibbs import gibbs_sampling
from factorbook.engine.approximate.mean_field import MeanField
from factorbook.engine.approximate.weighting import Weighted
from tests import oracles

BOOK = Book(CONTENT)
CLOUDY, TWINS = BOOK.model("cloudy"), BOOK.model("twins")
CARLO, GIBBS, FIELD = "monte-carlo", "gibbs-sampling", "variational-inference"


def view(slug, name, query=""):
    frame = BOOK.lesson(slug).figures[name].figure.respond(query)
    assert frame.error is None
    return frame.view


def weighted(weights):
    rain = np.array([0, 0, 1, 1])
    return Weighted(CLOUDY, {"rain": rain}, np.log(weights))


def kim_given(lee):
    fit = MeanField(TWINS)
    fit.q["Lee"] = np.array([lee, 1 - lee])
    return fit.update("Kim").after[0]


def test_the_answer_keys():
    keys = {
        (CARLO, "samples-to-draw"): 500 / 0.002,
        (CARLO, "weighted-share"): weighted([0.1, 0.1, 0.2, 0.4]).marginal("rain")[0],
        (CARLO, "effective-size"): weighted([1, 1, 1, 7]).effective_size,
        (GIBBS, "redraw-a-spin"): exp(2 / 2) / (exp(2 / 2) + exp(-2 / 2)),
        (FIELD, "find-the-gap"): -2.0 + 2.7,
        (FIELD, "update-a-twin"): kim_given(0.75),
    }
    for (slug, name), value in keys.items():
        answer = BOOK.lesson(slug).questions[name].question.options.answer
        assert float(answer) == pytest.approx(value, rel=2e-3)


def test_the_gardens_weights():
    rows = view(CARLO, "garden-days", "method=weighting&step=5")["rows"]
    weights = {(day["cloudy"], day["rain"]): exp(weight) for _, day, weight in rows}
    assert (weights["no", "no"], weights["yes", "yes"]) == pytest.approx((0.45, 0.099))


def test_rare_evidence_at_the_clinic():
    rejection, weighting = view(CARLO, "clinic", "count=10000")["summaries"].values()
    assert round(rejection.effective_size) == 14 and weighting.effective_size > 2000
    assert round(rejection.error / weighting.error) == 12
    top = view(CARLO, "clinic", "count=10000&act=state&act=xray&act=abnormal")["summaries"]
    assert top["weighting"].effective_size == pytest.approx(10_000)


def test_the_error_band_lies_until_a_sick_patient_is_drawn():
    none, few = view(CARLO, "three-tests")["summaries"].values()
    assert none is None
    assert (few.estimate, few.error, few.effective_size) == pytest.approx((0, 0, 100))
    more = view(CARLO, "three-tests", "count=1000")["summaries"]["weighting"]
    assert more.estimate > 0.8 and more.effective_size < 2
    assert (round(0.999**100, 1), round(0.9**3 / 0.05**3)) == (0.9, 5832)


def test_the_gardens_updates_and_chains():
    first, second = (view(GIBBS, "one-update", f"step={i}")["update"].conditional for i in (1, 2))
    assert np.exp(first.logs) == pytest.approx([0.01, 0.2])
    assert (second.variable, second.probabilities[1]) == ("sprinkler", 0)
    chains = view(GIBBS, "one-update", "mode=chains")
    assert chains["shares"] == pytest.approx([chains["exact"]] * 4, abs=0.1)


def test_burn_in_helps_and_slow_or_stuck_chains_disagree():
    before, after = view(GIBBS, "burn-in"), view(GIBBS, "burn-in", "burn_in=100")
    assert (round(before["pooled"], 2), round(after["pooled"], 2)) == (0.79, 0.97)
    assert before["agreed"] and not view(GIBBS, "slow-twins")["agreed"]
    assert set(view(GIBBS, "stuck")["shares"]) == {0, 1}


def test_300_sweeps_of_the_twins_are_worth_six_samples():
    trace = gibbs_sampling(TWINS, {}, 300, seed=0, chains=4000).trace({"Kim": "red"})
    assert (trace[1:] != trace[:-1]).mean() == pytest.approx(2 * 0.01 * 0.99, rel=0.05)
    assert 6 < 0.25 / trace.mean(axis=0).var() < 7


def test_the_magnet_and_the_picture():
    assert round(ising.CRITICAL_TEMPERATURE, 2) == 2.27
    wrong = view(GIBBS, "denoise", "step=40")["wrong"]
    assert (round(wrong["noisy"], 2), round(wrong["vote"], 2)) == (0.15, 0.02)
    assert view(GIBBS, "denoise", "step=40&temperature=4")["wrong"]["vote"] > 0.1


def test_more_stages_find_z():
    exact = BOOK.model("magnet").log_z
    assert view(GIBBS, "anneal")["run"].log_mean_weight < exact - 10
    assert view(GIBBS, "anneal", "stages=100")["run"].log_mean_weight == pytest.approx(
        exact, abs=0.3
    )


def settled(name, query=""):
    end = view(FIELD, name, f"{query}&act=last")
    return end["now"].q, round(end["now"].elbo, 3), round(end["log_z"] - end["now"].elbo, 3)


def test_mean_field_on_holmes():
    q, elbo, gap = settled("holmes-field")
    assert (round(q["rain"][0], 3), gap) == (0.987, 0.349)
    q, lower, _ = settled("holmes-field", "seed=3")
    assert q["sprinkler"][0] > 0.8 and lower < elbo
    assert settled("holmes-field", "evidence=holmes=wet&evidence=rain=yes")[2] == 0
    assert settled("noisy-climb")[1] == pytest.approx(elbo, abs=0.02)
    assert min(view(FIELD, "noisy-climb", f"step={i}")["rise"] for i in range(20)) < -0.01


def test_mean_field_picks_one_colour_for_the_twins():
    (blue, elbo, gap), (red, *_) = settled("twins-field"), settled("twins-field", "seed=1")
    assert (round(blue["Kim"][1], 3), round(red["Kim"][0], 3)) == (0.989, 0.989)
    assert (elbo, gap, round(log(99) / 2 + 2 * log(2), 3)) == (4.616, 0.682, 3.684)


@pytest.mark.parametrize("positives", range(4))
def test_two_numbers_serve_every_patient(positives):
    results = ["pos"] * positives + ["neg"] * (3 - positives)
    evidence = dict(zip(("blood", "scan", "swab"), results, strict=True))
    sick, well = oracles.marginals(BOOK.model("screening"), evidence)["disease"]
    assert log(sick / well) == pytest.approx(-13.66 + 5.14 * positives, abs=0.01)
