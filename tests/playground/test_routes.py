"""The playground over HTTP: links, files, views and limits."""

import gzip
from base64 import urlsafe_b64encode
from contextlib import suppress
from pathlib import Path
from random import Random
from urllib.parse import parse_qsl

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorbook import figures, formats
from factorbook.book import Book
from factorbook.bundled import CONTENT
from factorbook.errors import FactorbookError
from factorbook.formats import arrows
from factorbook.playground import limits, opening, views
from factorbook.playground.sharing import pack, read_file, unpack
from factorbook.questions.practice import GENERATED
from tests.playground import promised
from tests.reader import HTMX, Seen

BOOK = Book(CONTENT)
NETWORKS = Path(__file__).parents[3] / "shared/reference/networks"


def upload(reader, data, name):
    return reader.post("/playground/file", files={"file": (name, data)}, headers=HTMX)


def handed_over(reader, url):
    page = reader.open(url, headers={})
    assert "frame-ancestors 'none'" in page.response.headers["content-security-policy"]
    return dict(parse_qsl(page.tree.css_first("#playground").attributes["data-link"]))


def test_the_first_links_still_open(bundled):
    reply = bundled.post(
        "/playground/views/posterior?evidence=wet%3Dyes", data={"model": promised.MODEL}
    )
    assert Seen(bundled, reply).all("[data-node=rain] .value")[0] == f"{0.18 / 0.26:.3f}"


@pytest.mark.parametrize(
    ("model", "why"),
    [
        (promised.MODEL[:-9], "cut off"),
        ("v1.é", "damaged"),
        ("v2" + promised.MODEL[2:], "newer Factorbook"),
        ("v1." + urlsafe_b64encode(gzip.compress(b" " * 10**7)).decode(), "2,000,000 bytes"),
    ],
    ids=["cut", "foreign", "newer", "inflated"],
)
def test_a_bad_link_is_refused(bundled, model, why):
    reply = bundled.post("/playground/edit", json={"model": model}, headers=HTMX)
    assert reply.status_code == 400
    assert why in reply.text


@pytest.mark.parametrize(
    ("data", "name", "why"),
    [
        (b"graph: a -> b -> a", "m.yaml", "m.yaml:1: The edges form a cycle"),
        (b"a", "m.docx", "ends in one of"),
        (b"graph: " + b"[" * 500 + b"]" * 500, "m.yaml", "32"),
        (gzip.compress(gzip.compress(b"graph: a")), "m.yaml", "compressed twice"),
        (f"graph: {' -> '.join(map(str, range(501)))}".encode(), "m.yaml", "500 variables"),
        (rb"{graph: a, labels: {a: \nothing}}", "m.yaml", "nothing"),
    ],
    ids=["cycle", "extension", "nesting", "twice", "variables", "label"],
)
def test_a_bad_file_is_refused(bundled, data, name, why):
    reply = upload(bundled, data, name)
    assert reply.status_code == 400
    assert why in reply.text


def test_work_past_the_time_limit_is_stopped(publish):
    reader, random = publish(), Random(0)
    reader.app.state.pools["playground"].seconds = 1
    tangle = (sorted(random.sample(range(140), 2)) for _ in range(1400))
    text = "digraph {" + "".join(f"n{a} -> n{b};" for a, b in tangle) + "}"
    assert "longer than the 1 seconds" in upload(reader, text.encode(), "tangle.dot").text


@pytest.mark.skipif(not NETWORKS.exists(), reason="needs ../shared")
def test_the_largest_reference_network_opens_once_gzipped(bundled):
    file = NETWORKS / "pathfinder.bif"
    reply = upload(bundled, gzip.compress(file.read_bytes(), 1), file.name).json()
    assert len(unpack(reply["model"]).variables) == 109
    assert len(reply["model"]) > limits.MOST_IN_A_LINK


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from([*'ab{}[]",:|#&*\n ', "->", "--", "graph: ", "tables:", "variables:"])
        | st.characters(codec="utf-8")
    ).map("".join),
    st.sampled_from(["arrows", "yaml"]),
)
def test_any_typed_text_gives_a_model_or_a_located_error(text, notation):
    try:
        model = opening.read(text, notation, opening.starter())
    except FactorbookError as error:
        assert 1 <= error.line <= len(text.splitlines()) + 1
    else:
        assert unpack(pack(model)).variables == model.variables
    with suppress(FactorbookError):
        read_file(text.encode(), "typed.yaml")


@pytest.mark.parametrize(
    "model", [*map(BOOK.model, ["lawn", "friends", "thermometers"]), arrows.read("a -> b")]
)
def test_the_views_on_offer_are_those_that_can_be_drawn(model):
    def draws(kind):
        with suppress(FactorbookError):
            figure = figures.build(kind, model, {})
            return figure.view(figure.start) is not None

    taking = [kind for kind, figure in figures.KINDS.items() if figure.needs_model]
    assert set(views.offered(model)) - {"parameters"} == set(filter(draws, taking))


def test_a_figure_opens_in_the_playground_as_it_stands(bundled):
    seen = bundled.open("/models/lawn/posterior").click("state", "wet", "yes")
    link = handed_over(bundled, seen.tree.css_first(".more a").attributes["href"])
    assert formats.dumps(unpack(link["model"]), "yaml") == formats.dumps(BOOK.model("lawn"), "yaml")
    assert link["model"] not in seen.response.text
    there = bundled.post(f"/playground/views/{link['view']}?{link['state']}", data=link)
    assert Seen(bundled, there).status == seen.status


@pytest.mark.parametrize("slug", [entry.slug for entry in BOOK.entries])
def test_every_figure_with_a_model_can_be_handed_over(bundled, slug):
    for placed in bundled.book.lesson(slug).figures.values():
        figure = placed.figure
        if placed.number and figure.has_model:
            link = dict(parse_qsl(views.link_from(figure, figure.start)))
            assert unpack(link["model"]).variables == figure.model.variables
            needs_the_book = figure.kind == "terms" or getattr(figure.options, "data", "")
            assert link.get("view") == figure.kind or needs_the_book, placed.id


@pytest.mark.parametrize("kind", GENERATED)
def test_a_generated_question_opens_in_the_playground(bundled, kind):
    seen = bundled.open(f"/questions/practice/{kind}/1/7")
    link = handed_over(bundled, seen.tree.css_first("a[href^='/playground']").attributes["href"])
    asked = bundled.app.state.site.practice(kind, 7, 1).question.model
    assert unpack(link["model"]).variables == asked.variables


def test_a_written_question_opens_in_the_playground(publish):
    reader = publish("```{question} blanket\nid: it\nmodel: a -> b -> c\nnode: b\n```")
    href = reader.open("/lessons/test").tree.css_first(".question a[href^='/playground']")
    link = handed_over(reader, href.attributes["href"])
    assert unpack(link["model"]).graph.edges == (("a", "b"), ("b", "c"))


def test_only_the_playground_loads_its_script(bundled):
    assert "js/playground.js" in bundled.get("/playground").text
    assert "js/playground.js" not in bundled.get("/").text
