"""Edits keep the numbers that they can. Brute-force enumeration says what those are."""

from contextlib import suppress
from random import Random

import numpy as np
import pytest
from numpy.testing import assert_allclose

from factorbook import formats
from factorbook.errors import FactorbookError, TooLarge
from factorbook.formats import arrows
from factorbook.playground import board, edits, opening
from factorbook.playground.editor import Editor
from factorbook.playground.randomising import randomise
from factorbook.playground.sharing import pack, unpack
from tests import oracles

LATE = opening.starter()
MARKS = formats.loads(
    "gaussians:\n  a: {mean: 3, variance: 1}\n  b | a: {mean: 1, weights: [2], variance: 1}",
    "marks.yaml",
)
BOTH_KINDS = [oracles.random_bayesian_network, oracles.random_markov_network]


def acted(model, *actions):
    editor = Editor(model)
    for action in actions:
        editor = editor.act(action)
    return editor


def assert_same(one, other):
    names = list(one.variables)
    assert_allclose(oracles.joint(other, names), oracles.joint(one, names), atol=1e-12)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("random_model", BOTH_KINDS)
def test_new_nodes_and_edges_and_the_other_kind_of_graph_keep_the_distribution(random_model, seed):
    model = random_model(seed, zeros=0)
    first, *_, last = model.graph.order
    grown = edits.connect(edits.connect(edits.add(model, "new"), first, "new"), "new", last)
    assert_same(model, grown)
    assert_same(model, edits.delete(grown, "new"))
    turned = edits.set_directed(model, not model.graph.directed)
    assert turned.graph.directed != model.graph.directed
    assert_same(model, turned)


def test_removing_a_parent_averages_its_rows_and_says_so():
    editor = acted(LATE, ("disconnect", "bus", "late"))
    assert_allclose(editor.model.tables["late"].table, [[0.325, 0.675], [0.825, 0.175]])
    assert "The rows of late were averaged over bus." in editor.note
    assert "repeated for each state of bus" in editor.act(("connect", "bus", "late")).note


@pytest.mark.parametrize("seed", range(5))
def test_reversing_a_covered_arrow_keeps_the_distribution(seed):
    model = randomise(arrows.read("b -> d; {a b} -> c; {a c} -> d; a -> b"), "abcd", seed)
    editor = acted(model, ("reverse", "c", "d"))
    assert ("d", "c") in editor.model.graph.edges
    assert "the distribution is the same" in editor.note
    assert_same(model, editor.model)


def test_reversing_another_arrow_keeps_the_dependence():
    editor = acted(LATE, ("reverse", "bus", "late"))
    # With alarm averaged out, p(late | bus) is 0.375 or 0.775.
    expected = 0.8 * 0.375 / (0.8 * 0.375 + 0.2 * 0.775)
    assert editor.model.tables["bus"].table[0, 0] == pytest.approx(expected)
    assert "averaging" in editor.note


@pytest.mark.parametrize(
    ("states", "own", "rows"),
    [
        ("delayed, on time", [0.2, 0.8], [0.6, 0.05]),
        ("prompt, delayed", [0.8, 0.2], [0.05, 0.6]),
        ('on time, "early, just", delayed', [0.8, 0, 0.2], [0.05, 0.325, 0.6]),
        ("delayed", [1], [0.6]),
    ],
)
def test_states_keep_their_numbers(states, own, rows):
    model = acted(LATE, ("describe", "bus", "train", states)).model
    assert_allclose(model.tables["train"].table, own)
    assert_allclose(model.tables["late"].table[0, :, 0], rows)


def test_a_lost_gaussian_parent_is_held_at_its_mean():
    assert edits.delete(MARKS, "a").gaussians["b"].mean == pytest.approx(7)


def test_a_grid_reads_fractions_fills_gaps_and_leaves_the_rest_exact():
    editor = acted(LATE, ("node", "bus"), ("numbers", "1/3", ""))
    assert editor.open_grid.rows == [({}, ["0.3333", "0.6667"])]
    again = editor.act(("numbers", "0.3333", "0.6667"))
    assert_allclose(again.model.tables["bus"].table, [1 / 3, 2 / 3], rtol=1e-14)


def test_a_long_table_is_edited_a_page_at_a_time():
    model = acted(arrows.read("{a b c d e f g} -> z"), ("tabulate",)).model
    editor = acted(model, ("node", "z"), ("table", "0", "1"), ("numbers", *["1", "0"] * 28))
    assert editor.model.tables["z"].table[..., 0].ravel().tolist() == [0.5] * 100 + [1] * 28


def test_typed_arrows_keep_the_numbers_and_place_new_nodes():
    model = opening.read("{bus alarm} -> late -> cross", "arrows", LATE)
    assert_same(LATE, model)
    assert model.presentation.positions["cross"][1] > model.presentation.positions["late"][1]


def test_moving_one_node_moves_no_other():
    before = board.board_of(LATE).picture.layout.boxes
    after = board.board_of(board.nudge(LATE, "bus", 1, 0)).picture.layout.boxes
    assert [name for name in before if before[name] != after[name]] == ["bus"]
    assert after["bus"].x > before["bus"].x


def test_an_undirected_graph_stays_so_without_its_last_edge():
    model = edits.disconnect(arrows.read("a -- b"), "b", "a")
    assert not unpack(pack(model)).graph.directed


@pytest.mark.parametrize(
    ("actions", "why"),
    [
        ([("connect", "late", "bus")], "cycle: late → bus → late"),
        ([("connect", "alarm", "bus"), ("reverse", "alarm", "late")], "cycle"),
        ([("connect", "bus", "late")], "joined already"),
        ([("describe", "bus", "late")], 'a variable "late" already'),
        ([("describe", "bus", " ")], "cannot be blank"),
        ([("describe", "bus", "bus", "a, a")], 'the state "a" twice'),
        ([("node", "bus"), ("numbers", "0.5", "0.9")], "sums to 1.4"),
        ([("node", "bus"), ("numbers", "half", "")], 'Cannot read "half"'),
        ([("move", "bus", "-170", "0")], '"alarm" is in the way'),
        ([("move", "bus", "nan", "0")], "wrong arguments"),
        ([("delete", name) for name in LATE.variables], "at least one variable"),
    ],
)
def test_a_refusal_says_why(actions, why):
    with pytest.raises(FactorbookError, match=why):
        acted(LATE, *actions)


def test_a_huge_table_is_refused_before_it_is_made():
    parents = " ".join(f"p{i}" for i in range(60))
    with pytest.raises(TooLarge, match="200,000 table entries"):
        opening.read(f"{{{parents}}} -> child", "arrows", LATE)


def any_action(random, model):
    a, b = random.choices(model.graph.nodes, k=2)
    edge = random.choice(model.graph.edges or [(a, b)])
    name = random.choice(
        ["<b>", "a&b", "$x", r"\frac", "a | b", '"', "x, y", "é", "- a", "no", "#"]
    )
    return random.choice(
        [
            *[("add",), ("connect", a, b), ("connect", b, a), ("delete", a), ("node", a)],
            *[("disconnect", *edge), ("reverse", *edge), ("select", *edge), ("arrange",)],
            *[("describe", a, name), ("describe", a, a, f"{name}, on"), ("describe", a, a, "")],
            *[("directed", random.choice("01")), ("randomise", "1"), ("potential", a)],
            *[("nudge", a, "left"), ("move", a, "90", "-200"), ("title", name), ("tabulate",)],
        ]
    )


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_give_a_refusal_or_a_model_that_a_link_can_hold(seed):
    starts = [LATE, MARKS, arrows.read("a -- b -- c"), oracles.random_markov_network(seed)]
    random, editor = Random(seed), Editor(starts[seed % 4])
    for _ in range(40):
        with suppress(FactorbookError):
            editor = editor.act(any_action(random, editor.model))
        model, again = editor.model, unpack(pack(editor.model))
        assert again.variables == model.variables
        assert set(map(frozenset, again.graph.edges)) == set(map(frozenset, model.graph.edges))
        assert not any(np.isnan(f.table).any() for f in getattr(model, "factors", ()))
