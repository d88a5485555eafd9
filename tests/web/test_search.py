import random
from concurrent.futures import ThreadPoolExecutor
from threading import Event
from urllib.parse import urlencode

import pytest

from factorbook.book.glossary import terms
from factorbook.book.query import Query
from factorbook.book.search import Index
from factorbook.web import site
from tests.reader import Reader, write_book

LESSON = f"""---
title: Strips and bands
summary: A gentle opening.
topics: [topology]
---

## In passing

A collider, a collider, and one more collider. The Möbius strip has probabilities and a matrix.
Compare `<b>` with a&b. <!-- hiddenremark -->

## Colliders at work

{"Filler words go on and on. " * 30}
The quotient $a/b$ is {{p}}`lawn: rain=yes`, as in [](#lawn).[^n]

> **Definition (Collider).** Two arrows meet.

> **Definition (d-separation).** Blocking.

```{{posterior}} lawn
id: lawn
caption: A dewy garden.
```

```{{question}} choice
id: quiz
prompt: Which?
choices:
  - {{text: secretanswer, correct: true}}
  - {{text: other, feedback: secretfeedback}}
explanation: secretexplanation
```

<div>
```{{question}} number
answer: secretswallowed
```
</div>

<p>Handwritten markup.</p>

| Herb | Use |
|---|---|
| sage | stuffing |

[^n]: An afterthought.
"""


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    with Reader(write_book(tmp_path_factory.mktemp("book"), LESSON, {})) as reader:
        yield lambda q, headers={}: reader.open(f"/search?{urlencode({'q': q})}", headers)


def anchors(seen):
    return [a.attributes["href"].partition("#")[2] for a in seen.tree.css(".results a")]


@pytest.mark.parametrize(
    ("q", "anchor", "marked"),
    [
        ("bands", "", ["bands"]),
        ("gentle", "", ["gentle"]),
        ("topology", "", []),
        ("MOBIUS", "in-passing", ["Möbius"]),
        ("mo\u0308bius", "in-passing", ["Möbius"]),
        ("probability matrices", "in-passing", ["probabilities", "matrix"]),
        ("d separation", "definition-d-separation", ["d", "separation"]),
        ("quoti", "colliders-at-work", ["quotient"]),
        ("dewy", "lawn", ["dewy"]),
        ("handwritten", "colliders-at-work", ["Handwritten"]),
        ("afterthought", "fn1", ["afterthought"]),
    ],
)
def test_what_is_found_and_marked(search, q, anchor, marked):
    seen = search(q)
    assert (anchors(seen), seen.all("mark")) == ([anchor], marked)


def test_a_tables_cells_do_not_run_together(search):
    assert "Use · sage · stuffing" in search("sage").all(".snippet")[0]


def test_a_definition_comes_before_a_heading_and_that_before_prose(search):
    assert anchors(search("colliders")) == [
        "definition-collider",
        "colliders-at-work",
        "in-passing",
    ]


@pytest.mark.parametrize("q", ["secret", "hiddenremark"])
def test_answers_are_neither_found_nor_suggested(search, q):
    assert anchors(search(q)) == []
    assert search("secretanswe").all(".suggestion") == []


def test_a_snippet_is_short_with_its_formulas_numbers_and_labels(search):
    seen = search("quotient")
    assert seen.all(".snippet annotation") == ["a/b"]
    assert "is 0.350, as in Figure 1.1." in seen.text(".snippet")
    assert len(seen.text(".snippet")) < 300


def test_a_miss_suggests_what_would_be_found(search):
    assert search("colider").text(".suggestion") == "collider"
    assert search("dewy zebra").text(".suggestion") == "dewy"
    assert "Nothing matches “zebra”" in search("zebra").text(".tally")


def test_text_stays_text(search):
    typed = '"><b>$x \\frac a&b'
    seen = search(typed)
    assert seen.tree.css_first("input[name=q]").attributes["value"] == typed
    assert typed in seen.text(".tally")
    assert "Compare <b> with a&b." in search("compare").text(".snippet")
    assert seen.all("main b") == search("compare").all("main b") == []


def test_any_query_gets_a_page(search):
    pieces = [*"\"*()^:-+' \0\u0301\ufffc½ﷺ⑴ßİ中_%", "AND", "NOT", "NEAR", "name:", "collider", "a"]
    rng = random.Random(0)
    for _ in range(150):
        assert search("".join(rng.choices(pieces, k=rng.randrange(7)))).code == 200


def test_a_long_query_is_cut_and_says_so(search):
    seen = search("dewy " * 2000 + "zebra")
    assert anchors(seen) == ["lawn"]
    assert "only its start" in seen.text(".tally")


def test_typing_gets_the_same_results_alone(search):
    fragment = search("dewy", {"HX-Request": "true"}).response.text
    assert fragment.startswith('<div id="results">')
    assert fragment in search("dewy").response.text


def test_every_term_of_our_book_finds_its_definition_first(bundled):
    index = Index(bundled.book)
    for term in terms(bundled.book)[::7]:
        assert index.search(Query(term.plain_name)).results[0].url == term.url


@pytest.mark.parametrize(
    ("q", "first"),
    [
        ("markov blank", "Markov blanket"),
        ("markov b", "Markov blanket"),
        ("EM", "Expectation maximisation"),
        ("dags", "Directed acyclic graph"),
        ("ising", "Ising model"),
    ],
)
def test_half_typed_words_and_abbreviations(bundled, q, first):
    assert bundled.open(f"/search?{urlencode({'q': q})}", {}).all(".results a")[0] == first


def test_others_read_on_while_many_searches_wait_for_the_index(publish, monkeypatch):
    reader, started, finish = publish("Some words."), Event(), Event()

    def slowly(book):
        started.set()
        assert finish.wait(30)
        return Index(book)

    monkeypatch.setattr(site, "Index", slowly)
    with ThreadPoolExecutor(50) as readers:  # more than the server has threads
        searches = [readers.submit(reader.get, "/search?q=words") for _ in range(50)]
        assert started.wait(30)
        assert [reader.get(url).status_code for url in ("/", "/lessons/test")] == [200, 200]
        assert not any(each.done() for each in searches)
        finish.set()
    assert all("<mark>words</mark>" in each.result().text for each in searches)
