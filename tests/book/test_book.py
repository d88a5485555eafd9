from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from factorbook.book import Book, check
from factorbook.book.front_matter import Source
from factorbook.errors import FactorbookError, UnknownName
from tests.book.reading import html, problems, texts

EXAMPLES = Path(__file__).parents[3] / "shared/examples"
LESSON = """---
title: On $Z$, again
summary: >
  With $11$ numbers.
topics: one, two
sources: [{book: Pearl, ref: Chapter 3}, Bishop]
author: unknown fields are ignored
---
> **Lemma.** So
> $$
> x
> $$

```{posterior} shop
caption: Café
```
"""


def test_front_matter(lesson_of):
    entry = lesson_of(LESSON).entry
    assert (entry.plain_title, entry.topics, entry.minutes) == ("On Z, again", ("one", "two"), 1)
    assert entry.sources == (Source(book="Pearl", ref="Chapter 3"), Source(book="Bishop"))
    assert "katex" in entry.title
    assert "katex" in entry.summary


@pytest.mark.parametrize(
    ("source", "title", "body"),
    [
        ("<!-- draft -->\n# My *title*\nText", "My title", ["Text"]),
        ("---\n---\nMy title\n===\nText", "My title", ["Text"]),
        ("---\ntitle: Same\n---\n# Same\nText", "Same", ["Text"]),
        ("---\ntitle: One\n---\n# Other\nText", "One", ["Other", "Text"]),
        ("---\ntitle: 1. Why <b\n---\nText", "1. Why <b", ["Text"]),
        ("```\n# comment\n```", "One", ["# comment"]),
        ("", "One", []),
    ],
)
def test_the_title(lesson_of, source, title, body):
    lesson = lesson_of(source)
    assert (lesson.entry.plain_title, texts(lesson, "*"), lesson.problems) == (title, body, [])


def test_a_bad_field_is_reported_and_the_rest_are_kept(lesson_of):
    lesson = lesson_of("---\ntitle: Kept\norder: soon\nsummary: $\\foo$\nmodule:\n---\nText")
    assert [line for line, _ in problems(lesson)] == [3, 4]
    assert (lesson.entry.title, texts(lesson, "p")) == ("Kept", ["Text"])


def test_broken_front_matter_leaves_the_lesson_readable(lesson_of):
    lesson = lesson_of("---\nmodule: A\ntitle: a: b\n---\nText")
    assert [line for line, _ in problems(lesson)] == [3]
    assert texts(lesson, "*")[0].startswith("01-one.md:3")
    assert texts(lesson, "p") == ["Text"]


@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_line_ends_and_a_byte_order_mark_change_nothing(lesson_of, line_end):
    saved = lesson_of(LESSON.replace("\n", line_end).encode("utf-8-sig"))
    assert (html(saved), saved.entry.title) == (html(clean := lesson_of(LESSON)), clean.entry.title)
    assert saved.figures["posterior-shop"].caption == "Café"


def test_spaces_and_accents_in_file_names(write_book):
    folder = write_book(
        {
            "lessons/01-Cafe\u0301 noir.MD": "{parameters}`thé vert` [](</lessons/Café noir>)",
            "lessons/._01-resource-fork.md": b"\xff",
            "models/the\u0301 vert.yaml": "variables: {a: [x, y]}\ngraph: a",
            "models/README.md": "Not a model.",
        }
    )
    assert check(folder) == []
    assert 'href="/models/th%C3%A9%20vert/parameters"' in html(Book(folder).lesson("Café noir"))


@pytest.mark.parametrize(
    ("tops", "expected"),
    [
        ({"10-c": "", "2-b": "", "1-a": ""}, [("a", 1), ("b", 2), ("c", 3)]),
        ({"a": "order: 202", "b": "", "c": "order: 101"}, [("c", 1), ("b", 2), ("a", 3)]),
        ({"a": "lessonNumber: 9", "b": "lessonNumber: 4"}, [("b", 4), ("a", 9)]),
        (
            {"a": "moduleNumber: 2\nlessonNumber: 1", "b": "moduleNumber: 1\nlessonNumber: 1"},
            [("b", 1), ("a", 2)],
        ),
    ],
)
def test_reading_order_and_numbers(write_book, tops, expected):
    book = Book(
        write_book({f"lessons/{name}.md": f"---\n{top}\n---\n" for name, top in tops.items()})
    )
    assert [(entry.slug, entry.number) for entry in book.entries] == expected


def test_settings(write_book):
    settings = "id: pgm\ntitle: T\nsubtitle: S\nmacros: {\\mine: x}"
    book = Book(write_book({"book.yaml": settings, "lessons/a.md": r"$\mine$"}))
    assert (book.id, book.title, book.subtitle) == ("pgm", "T", "S")
    assert not book.lesson("a").problems


@pytest.mark.parametrize("name", ["notes.md", "lessons/01-notes.md"])
def test_one_file_is_a_book(write_book, name):
    book = Book(write_book({name: "# Mine\n{parameters}`shop`", "lessons/other.md": ""}) / name)
    assert (book.title, [entry.slug for entry in book.entries]) == ("Mine", ["notes"])
    assert texts(book.lesson("notes"), "p") == ["9"]


def test_what_is_not_a_book_is_refused(tmp_path):
    with pytest.raises(FactorbookError, match="no such file"):
        Book(tmp_path / "nowhere")
    assert "no lessons" in check(tmp_path)[0].message


def test_lessons_and_models_are_prepared_once(write_book):
    book = Book(write_book({"lessons/first.md": LESSON}))
    assert not book.is_compiled("first")
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(book.lesson, ["first"] * 4))) == 1
    assert book.is_compiled("first")
    assert book.model("shop") is book.lesson("first").figures["posterior-shop"].figure.model
    with pytest.raises(UnknownName, match='Did you mean "first"'):
        book.lesson("frist")


def test_lessons_cite_each_other_without_compiling_each_other(write_book):
    first = "## On $Z$\n[](/lessons/b), [](/lessons/b#lemma-big), [](b#live), [](/figures/b/live)"
    second = (
        "> **Lemma (Big).** [](/lessons/a#on-z), [](#live)\n\n```{posterior} shop\nid: live\n```"
    )
    book = Book(write_book({"lessons/a.md": first, "lessons/b.md": second}))
    assert texts(book.lesson("a"), "p") == ["Lesson 2, Lemma 2.1, Figure 2.1, Figure 2.1"]
    assert not book.is_compiled("b")
    assert texts(book.lesson("b"), "blockquote") == ["Lemma 2.1 (Big). On ⟨Z⟩, Figure 2.1"]


def test_check_finds_every_problem_in_one_run(write_book):
    folder = write_book(
        {
            "book.yaml": "title: [a]",
            "lessons/01-a.md": "$\\foo$\n{p}`broken: a=x`\n{parameters}`broken`\n[gone](/away)[^n]",
            "lessons/02-a.md": "Same slug.",
            "lessons/03-latin.md": b"Fine\ncaf\xe9",
            "models/broken.yaml": "variables: {a: [x, y]}\ntables:\n  a: [0.5, 0.2]",
            "models/unused.yaml": "graph: a -> b -> a",
            "models/shop.yml": "graph: a",
        }
    )
    assert [f"{Path(each.file).name}:{each.line}" for each in check(folder)] == [
        *["book.yaml:1", "01-a.md:1", "01-a.md:4", "01-a.md:4", "02-a.md:1", "03-latin.md:2"],
        *["broken.yaml:3", "shop.yml:1", "unused.yaml:1"],
    ]
    assert str(folder) not in html(Book(folder).lesson("a"))


@pytest.mark.parametrize(
    ("link", "alive"),
    [
        *[(f"[x]({href})", True) for href in ("/", "/openapi.json", "b", "#", "#top-é", "#mine")],
        *[(f"[x]({href})", False) for href in ("/away", "/lessons/c", "b#none", "#none", "b.md")],
        ("[x](https://example.org/a) <mailto:a@example.org>", True),
        ("[x](/figures/b/live?evidence=ads%3Dyes) [x](/models/shop/blanket)", True),
        ("[x](/figures/b/live?evidence=ads%3Dmaybe)", False),
        ("[x](/figures/b/none)", False),
        ("[x](/models/none/blanket)", False),
        ("[x](/models/shop/none)", False),
        ("[](#none)", False),
        ("[](https://example.org)", False),
        ("![x](missing.png)", False),
        ("![x](https://example.org/a.png)", False),
        ('<a href="/away">x</a>', False),
    ],
)
def test_links(write_book, link, alive):
    first = f'## Top é\nText <a id="mine"></a> and\n{link}'
    folder = write_book(
        {"lessons/a.md": first, "lessons/b.md": "```{posterior} shop\nid: live\n```"}
    )
    assert [each.line for each in check(folder)] == ([] if alive else [3])


def test_a_dead_link_renders_as_written_and_is_found_in_a_caption_too(write_book):
    folder = write_book(
        {"lessons/a.md": "[x](/away)\n```{posterior} shop\ncaption: A [y](/gone)\n```"}
    )
    assert 'href="/away"' in html(Book(folder).lesson("a"))
    assert [each.line for each in check(folder)] == [1, 3]


PIECES = [
    *["$", "$$", "\n", "\n\n", "> ", "- ", "1. ", "    ", "|", "|-|\n", "`", "```", "\\", "x", " "],
    *[
        "## ",
        "**Lemma (",
        ").**",
        "**Proof.**",
        "[",
        "](#x)",
        "[](#x)",
        "[^a]",
        "[^a]: ",
        "{p}",
        "!",
    ],
    *[
        "<div>",
        "<b",
        "\\begin{tikzpicture}",
        "\\end{tikzpicture}",
        "---\n",
        "algorithm\n",
        "é",
        "\t",
    ],
    *["```{posterior} shop\n", "```{question} choice\n", "id: x\n", "caption: ", "](//[)", "\0"],
]


@settings(
    max_examples=200, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(PIECES), max_size=25))
def test_any_text_gives_a_lesson_with_located_problems(write_book, pieces):
    text = "".join(pieces)
    for problem in check(write_book({"lessons/a.md": text.encode()})):
        assert 1 <= problem.line <= text.count("\n") + 2


@pytest.mark.skipif(not EXAMPLES.is_dir(), reason="The example book is not beside the repository.")
def test_the_example_book_renders_whole():
    assert check(EXAMPLES) == []
    lesson = Book(EXAMPLES).lesson("lawn")
    numbers = [text for text in texts(lesson, ".//a[@class='role']") if text[0].isdigit()]
    assert numbers == ["11", "0.642", "0.236"]
    callouts = texts(lesson, ".//blockquote[@id]")
    assert (len(lesson.figures), len(lesson.questions), len(callouts)) == (4, 2, 3)
