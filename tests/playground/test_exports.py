"""Exports stand alone, and awkward names stay text in all of them."""

import pytest
from defusedxml.ElementTree import fromstring

from factorbook.book import Book
from factorbook.bundled import CONTENT
from factorbook.formats import arrows
from factorbook.playground import drawings, edits, exports, views
from factorbook.playground.board import board_of
from factorbook.playground.randomising import randomise
from factorbook.playground.sharing import pack
from factorbook.typeset import tikz
from tests.reader import Seen

NAMES = ["<b>", "a&b", "$x", r"\frac", "```", '5% {of} #1 "é"', "<>"]
CHAIN = arrows.read(" -> ".join(map(arrows.spell, NAMES)))
AWKWARD = edits.presented(
    edits.set_states(randomise(CHAIN, NAMES, 1), "<b>", ["<i>", "a: b"]),
    title='../<b> "a&b"\\frac',
)
BENT = edits.presented(
    arrows.read("a -> b -> c; a -> c"), positions={"a": (0, 0), "b": (1, 0), "c": (2, 0)}
)
SVG = "{http://www.w3.org/2000/svg}"


def test_the_svg_holds_the_names_as_text_and_needs_no_styles():
    text = drawings.svg(board_of(AWKWARD).picture)
    assert ["".join(each.itertext()) for each in fromstring(text).iter(f"{SVG}text")] == NAMES
    assert "class=" not in text
    assert "var(" not in text


@pytest.mark.parametrize("model", [AWKWARD, BENT, Book(CONTENT).model("friends")])
def test_our_own_typesetter_draws_the_tikz(model):
    code = drawings.tikz(board_of(model).picture)
    assert tikz.draw(code, prefix="it").warnings == ()
    assert code.count(r"\node") == len(model.variables)
    assert code.count(r"\draw") == len(model.graph.edges)
    assert ("controls" in code) == (model is BENT)
    assert r"\frac" not in code


def test_a_file_name_is_only_words():
    assert exports.stem(AWKWARD) == "b-a-b-frac"


def test_the_editor_shows_the_names_as_text(bundled):
    reply = bundled.post("/playground/edit", json={"model": pack(AWKWARD), "selected": ["<b>"]})
    html = reply.json()["html"]
    assert "<b>" not in html
    assert "<i>" not in html
    assert "&lt;b&gt;" in html


@pytest.mark.parametrize("kind", views.offered(AWKWARD))
def test_the_block_gives_the_same_figure_in_a_lesson(bundled, publish, kind):
    def post(url):
        return bundled.post(url, data={"model": pack(AWKWARD)})

    seen = Seen(bundled, post(f"/playground/views/{kind}"))
    clicks = [link.attributes["href"] for link in seen.tree.css(".stage a[href*='act=']")]
    seen = Seen(bundled, post(clicks[-1])) if clicks else seen
    state = seen.tree.css_first("figure").attributes["data-state"] or ""
    reader = publish(post(f"/playground/views/{kind}/block?{state}").json()["text"])
    assert reader.problems == []
    pasted = reader.open("/lessons/test", headers={})
    assert (pasted.status, pasted.text(".stage")) == (seen.status, seen.text(".stage"))
