"""Lessons 1 to 7 say what the engine computes, and their answer keys are right."""

import re
from fractions import Fraction
from html import unescape
from itertools import combinations, product
from math import e, exp

import networkx as nx
import numpy as np
import pytest
from fastapi.testclient import TestClient

import factorbook
from factorbook.book import Book
from factorbook.bundled import CONTENT
from factorbook.web.app import create_app

BOOK = Book(CONTENT)
SLUGS = [
    "why-factor",
    "bayesian-networks",
    "ancestral-sampling",
    "three-small-graphs",
    "d-separation",
    "markov-random-fields",
    "markov-blankets",
]
LIKELIEST_MORNING = {
    "season": "summer",
    "rain": "no",
    "sprinkler": "on",
    "wet": "yes",
    "slippery": "yes",
}


def plain(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def prose(slug):
    return plain("".join(part for part in BOOK.lesson(slug).parts if isinstance(part, str)))


def chance(name, event, **evidence):
    model = BOOK.model(name)
    return model.joint(list(event), evidence)[tuple(model.encode(event).values())]


@pytest.fixture(scope="module")
def figure():
    """The HTML of a lesson's figure, in the state that the query describes."""
    with TestClient(create_app(BOOK)) as client:

        def get(path):
            reply = client.get(f"/figures/{path}", headers={"HX-Request": "true"})
            assert reply.status_code == 200, reply.text
            return reply.text

        yield get


def lit_factors(html):
    return [plain(term) for term in re.findall(r'<a class="term lit".*?</a>', html, re.DOTALL)]


@pytest.mark.parametrize("slug", SLUGS)
def test_a_lesson_is_whole(slug):
    lesson = BOOK.lesson(slug)
    figures = [placed for placed in lesson.figures.values() if placed.number]
    assert not lesson.problems
    assert len(figures) >= 2
    assert all(placed.caption for placed in figures)
    assert len(lesson.questions) >= 4
    assert re.findall("(?m)^## (.*)", lesson.entry.body)[-2:] == ["Summary", "Questions"]


@pytest.mark.parametrize("slug", SLUGS)
def test_every_wrong_choice_has_feedback(slug):
    questions = [placed.question for placed in BOOK.lesson(slug).questions.values()]
    choices = [c for q in questions if q.kind == "choice" for c in q.options.choices]
    assert choices
    assert all(choice.correct or choice.feedback for choice in choices)


def test_five_needs_11_numbers_against_31(figure):
    five = BOOK.model("five")
    assert (five.free_parameters, five.joint(list(five.variables)).size - 1) == (11, 31)
    assert "11 numbers, against 31" in prose("why-factor")
    assert "need 11 free parameters. The full table needs 31" in plain(
        figure("why-factor/five-count")
    )


def test_with_ten_states_five_needs_1179_against_99999(figure):
    five = BOOK.model("five")
    assert five.parameters_in(five.scopes, dict.fromkeys(five.variables, 10)) == 1179
    assert "1,179 numbers, against 99,999" in prose("why-factor")
    shown = plain(figure("why-factor/five-count?states=10"))
    assert "need 1,179 free parameters. The full table needs 99,999" in shown


def test_the_bound_is_80_against_1048575(figure):
    assert "the bound is 80, against 1,048,575" in prose("why-factor")
    shown = plain(figure("why-factor/growth"))
    assert "need 75 free parameters" in shown
    assert "= 80. The full table needs 1,048,575" in shown


def test_c_lights_two_factors_and_two_potentials(figure):
    directed = figure("bayesian-networks/five-factors?node=c")
    assert lit_factors(directed) == ["p(c | a, b)", "p(e | c)"]
    undirected = figure("markov-random-fields/five-potentials?node=c")
    assert lit_factors(undirected) == ["ϕ(a, b, c)", "ϕ(c, e)"]


def test_the_first_sample_is_the_likeliest_morning(figure):
    assert chance("lawn", LIKELIEST_MORNING) == pytest.approx(0.2268)
    assert dict(BOOK.model("lawn").most_probable().states) == LIKELIEST_MORNING
    assert "you get 0.2268" in prose("ancestral-sampling")
    seed = BOOK.lesson("ancestral-sampling").figures["one-morning"].figure.start.seed
    shown = plain(figure(f"ancestral-sampling/one-morning?seed={seed}&step=5"))
    assert "0.5 × 0.9 × 0.8 × 0.9 × 0.7 = 0.2268" in shown


def test_the_neighbours_lawn_explains_the_sprinkler_away():
    stages = [{}, {"holmes": "wet"}, {"holmes": "wet", "neighbour": "wet"}]
    rain = [chance("holmes", {"rain": "yes"}, **seen) for seen in stages]
    sprinkler = [chance("holmes", {"sprinkler": "on"}, **seen) for seen in stages]
    assert rain[0] < rain[1] < rain[2]
    assert sprinkler[0] < sprinkler[2] < sprinkler[1]
    assert all(f"{p:.3f}" in prose("three-small-graphs") for p in rain + sprinkler)


def test_shoes_agrees_with_holmes():
    shared = ["rain", "holmes"]
    assert BOOK.model("shoes").joint(shared) == pytest.approx(BOOK.model("holmes").joint(shared))


def test_rain_and_sprinkler_are_independent_only_given_the_season():
    def rain(**evidence):
        return chance("lawn", {"rain": "yes"}, **evidence)

    assert rain(sprinkler="on") < rain(sprinkler="off")
    assert rain(sprinkler="on", season="summer") == pytest.approx(rain(season="summer"))
    assert r"\text{rain} \nindep \text{sprinkler}" in prose("three-small-graphs")


def test_an_open_path_need_not_carry_dependence(figure):
    assert not BOOK.model("switches").separated({"lamp"}, {"top"})
    assert BOOK.model("switches").joint(["lamp", "top"]) == pytest.approx(np.full((2, 2), 0.25))
    assert "these tables have none" in plain(figure("d-separation/stair-lamp"))


def test_three_nodes_close_the_clinics_long_path():
    asia, seen = BOOK.model("asia"), {"xray", "cancer", "dyspnoea"}
    others = set(asia.variables) - seen - {"visit", "smoker"}
    closing = {name for name in others if asia.separated({"visit"}, {"smoker"}, seen | {name})}
    assert closing == {"tuberculosis", "either", "bronchitis"}


def test_asia_has_the_published_numbers():
    reference = CONTENT.parents[1] / "shared/reference/networks/asia.bif"
    if not reference.exists():
        pytest.skip("The reference networks are not beside the repository.")
    theirs = ["asia", "smoke", "tub", "lung", "bronc", "either", "xray", "dysp"]
    asia = BOOK.model("asia")
    assert asia.joint(list(asia.variables)) == pytest.approx(
        factorbook.load(reference).joint(theirs)
    )


def test_the_pair_has_z_of_3_plus_e(figure):
    pair = BOOK.model("pair")
    assert exp(pair.log_z) == pytest.approx(3 + e)
    assert pair.joint(["left", "right"]).ravel() == pytest.approx(np.array([1, 1, 1, e]) / (3 + e))
    for text in (prose("markov-random-fields"), plain(figure("markov-random-fields/pair-energy"))):
        assert all(number in text for number in ("5.718", "0.475", "0.175"))


def test_ann_and_bob_are_outvoted():
    friends = BOOK.model("friends")
    weights = friends.joint(["Ann", "Bob"]) * exp(friends.log_z)
    assert weights == pytest.approx(np.array([[2 * 10, 26], [26, 2 * 10]]))


def test_the_ring_has_its_independences_but_no_product():
    patterns = re.search(r"begin\{matrix\}(.*?)\\end", prose("markov-random-fields"))[1]
    ring = re.findall("[01]{4}", patterns)
    assert len(set(ring)) == 8
    for i, fixed in product((0, 1), product("01", repeat=2)):
        free = [x[1 - i :: 2] for x in ring if tuple(x[i::2]) == fixed]
        assert 1 in (len({x[0] for x in free}), len({x[1] for x in free}))
    assert all(len({(x[i - 1], x[i]) for x in ring}) == 4 for i in range(4))


@pytest.mark.parametrize(
    ("name", "node", "members"),
    [
        ("lawn", "rain", {"season", "sprinkler", "wet"}),
        ("seven", "x5", {"x1", "x3", "x4", "x7"}),
        ("seven", "x7", {"x4", "x5"}),
        ("seven", "x2", {"x1", "x3", "x4"}),
        ("five-undirected", "c", {"a", "b", "e"}),
    ],
)
def test_the_full_conditional_varies_with_the_blanket_and_nothing_else(name, node, members):
    model = BOOK.model(name)
    others = [other for other in model.variables if other != node]
    joint = model.joint([node, *others])
    full = joint[0] / joint.sum(axis=0)
    moving = {other for axis, other in enumerate(others) if np.ptp(full, axis=axis).max() > 1e-9}
    assert moving == members == model.blanket(node)


def share(weights, event, given=lambda *_: True):
    """A conditional probability, by listing the cases."""
    cases = {x: weight for x, weight in weights.items() if given(*x)}
    return sum(weight for x, weight in cases.items() if event(*x)) / sum(cases.values())


def number_keys():
    table = {(0, 1): 0.1, (1, 1): 0.3, (0, 0): 0.4, (1, 0): 0.2}
    lawn = nx.Graph(list(BOOK.model("lawn").graph.edges))
    agree = [[3, 1], [1, 3]]
    spread = Fraction("0.02") ** 2 * 400
    return {
        "normalise-two-rows": share(table, lambda a, b: a, lambda a, b: b),
        "samples-needed": spread / Fraction("0.005") ** 2,
        "count-the-paths": len(list(nx.all_simple_paths(lawn, "rain", "slippery"))),
        "find-z": np.einsum("ab,bc->", agree, agree),
        "energy-gap": exp(-1) / exp(-3),
    }


@pytest.mark.parametrize(
    ("slug", "name", "told"),
    [
        ("why-factor", "rare-fault", [f"{0.009 / 0.108:.3f}"]),
        ("three-small-graphs", "at-least-one-head", ["2/3"]),
        ("three-small-graphs", "the-other-coin", ["down"]),
        ("three-small-graphs", "no-bell-heard", ["unchanged"]),
        ("d-separation", "visit-and-bronchitis", ["yes"]),
        ("d-separation", "close-what-was-opened", ["cancer", "bronchitis"]),
        ("markov-random-fields", "consult-the-rest", ["3/7"]),
    ],
)
def test_the_engine_agrees_with_the_story_that_a_question_tells(slug, name, told):
    assert BOOK.lesson(slug).questions[name].question.attempt(told).verdict.correct


def test_the_patio_puzzle_quotes_the_case_that_its_figure_shows(figure):
    shown = plain(figure("d-separation/lawn-paths?x=sprinkler&y=rain&given=season&given=slippery"))
    for rain in ("yes", "no"):
        p = chance("lawn", {"sprinkler": "on"}, season="winter", slippery="yes", rain=rain)
        assert f"{p:.3f}" in shown
        assert f"{p:.3f}" in prose("d-separation")


def test_every_number_question_has_the_right_key_and_distinct_mistakes():
    questions = {
        placed.id: placed.question
        for slug in SLUGS
        for placed in BOOK.lesson(slug).questions.values()
        if placed.question.kind == "number"
    }
    keys = number_keys()
    assert questions.keys() == keys.keys()
    for name, question in questions.items():
        assert question.options.answer == pytest.approx(float(keys[name]), rel=1e-3), name
        assert question.grade(float(keys[name])).correct, name
        answers = [question.options.answer, *(each.answer for each in question.options.mistakes)]
        assert all(abs(a - b) >= 10**-question.decimals for a, b in combinations(answers, 2)), name
