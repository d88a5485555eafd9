import re

import pytest

from factorbook.book import PlacedFigure, PlacedQuestion
from tests.book.reading import formulas, html, problems, texts, tree

PICTURE = "\\begin{tikzpicture}\n\\node (z) {$z$};\n\n\\node at (1,0) {$x$};\n\\end{tikzpicture}"
QUESTION = """```{question} choice
id: first
prompt: Is $x$ right?
choices:
  - {text: It is., correct: true, feedback: SECRET}
  - text: It is not.
```"""


@pytest.mark.parametrize(
    ("opening", "shown", "id"),
    [
        (
            "**Definition (d-separation).**",
            "Definition 1.1 (d-separation).",
            "definition-d-separation",
        ),
        (
            "**Theorem (No need for $Z$).**",
            "Theorem 1.1 (No need for ⟨Z⟩).",
            "theorem-no-need-for-z",
        ),
        ("**Lemma ($p(x)$ (again)).**", "Lemma 1.1 (⟨p(x)⟩ (again)).", "lemma-p-x-again"),
        ("**Remark.**", "Remark 1.1.", "remark-1-1"),
        ("**Example**:", "Example 1.1.", "example-1-1"),
        ("**Proof.**", "Proof.", "proof-1-1"),
        ("**Proof (of Bayes' rule).**", "Proof (of Bayes’ rule).", "proof-of-bayes-rule"),
        ("**Proof of the lemma.**", "Proof of the lemma.", "proof-of-the-lemma"),
    ],
)
def test_callouts(lesson_of, opening, shown, id):
    lesson = lesson_of(f"> {opening} Body (**bold**).")
    assert texts(lesson, f"blockquote[@id='{id}']") == [f"{shown} Body (bold)."]


def test_other_quotes_stay_quotes(lesson_of):
    lesson = lesson_of("> **Examples abound.** Yes.\n\n> A **Theorem.**")
    assert "callout" not in html(lesson)
    assert texts(lesson, "blockquote") == ["Examples abound. Yes.", "A Theorem."]


def test_a_callout_holds_lists_displays_and_other_callouts(lesson_of):
    lesson = lesson_of(
        """
        > **Theorem (Two).**
        > 1. first
        >    - inner $a$
        >    $$
        >    b
        >    $$
        > 2. second
        >
        > > **Proof.** Plain.

        > **Theorem (Two).** Again.
        """
    )
    assert texts(lesson, "blockquote/ol/li") == ["first inner ⟨a⟩ ⟨b⟩", "second"]
    assert texts(lesson, "blockquote/blockquote") == ["Proof. Plain."]
    quotes = tree(lesson).iter("blockquote")
    assert [(each.get("id"), each.findtext("p/strong/a")) for each in quotes] == [
        ("theorem-two", "Theorem 1.1"),
        ("proof-1-1", "Proof"),
        ("theorem-two-2", "Theorem 1.2"),
    ]


def test_an_algorithm(lesson_of):
    lesson = lesson_of(
        r"""
        ```algorithm
        caption: $\textsc{Draw}(G)$, one sample
        for each $x$ do
            if $a // b$ then // why $c$

               format it
        return $x$
        ```
        """
    )
    assert texts(lesson, ".//figcaption") == [r"Algorithm 1.1. ⟨\textsc{Draw}(G)⟩, one sample"]
    assert [li.get("style")[-1] for li in tree(lesson).iter("li")] == ["0", "1", "2", "0"]
    assert texts(lesson, ".//li//b") == ["for each", "do", "if", "then", "return"]
    assert texts(lesson, ".//span[@class='comment']") == ["// why ⟨c⟩"]


def test_pictures_and_live_figures_share_a_count(lesson_of):
    lesson = lesson_of(
        f"Before\n$$\n% caption: Of $z \\to x$\n{PICTURE}\n$$\nafter.\n\n"
        f"```{{posterior}} shop\ncaption: A *live* $y$\n```\n\n{PICTURE}"
    )
    assert not lesson.problems
    assert texts(lesson, "p") == ["Before", "after."]
    assert texts(lesson, "figure/figcaption") == [r"Figure 1.1. Of ⟨z \to x⟩", "Figure 1.3."]
    live = lesson.figures["posterior-shop"]
    assert (live.number, live.caption[:15]) == ("1.2", "A <em>live</em>")


def test_a_picture_can_say_what_it_shows(lesson_of):
    lesson = lesson_of(f'$$\n% alt: From "z" to <x>\n{PICTURE}\n$$')
    assert 'role="img" aria-label="From &#34;z&#34; to &lt;x&gt;"' in "".join(lesson.parts)


def test_no_two_elements_share_an_id(lesson_of):
    cell = "$$\\begin{tikzpicture}\\node {a};\\end{tikzpicture}$$"
    lesson = lesson_of(
        f"## Same\n## Same\n## Same 2\n## fn1\n## First\n## ?\n$${PICTURE}$$\n$${PICTURE}$$\n\n"
        f"| {cell} | {cell} |\n|-|-|\n\nA[^a][^a]\n\n[^a]: Note\n\n{QUESTION}"
    )
    ids = [*re.findall(r' id="([^"]*)"', html(lesson)), *lesson.questions]
    assert not lesson.problems
    assert len(ids) == len(set(ids))
    assert ids[:2] == ["same", "same-2"]


def test_a_picture_says_what_it_could_not_draw(lesson_of):
    lesson = lesson_of("Text\n\n$$\n\\begin{tikzpicture}\\draw (0,0) -- (b);\\end{tikzpicture}\n$$")
    [(line, message)] = problems(lesson)
    assert (line, "(b)" in message, "<svg" in html(lesson)) == (3, True, True)


def test_live_blocks_may_sit_in_lists_and_quotes(lesson_of):
    quoted = "> " + QUESTION.replace("\n", "\n> ")
    lesson = lesson_of(f"- Item\n  ```{{blanket}} a -> b\n  id: small\n  ```\n\n{quoted}")
    live = [type(part) for part in lesson.parts if not isinstance(part, str)]
    assert live == [PlacedFigure, PlacedQuestion]
    assert (texts(lesson, "ul/li"), texts(lesson, "blockquote")) == (["Item[small]"], ["[first]"])
    assert lesson.questions["first"].number == 1


@pytest.mark.parametrize(
    ("block", "line", "cause"),
    [
        ("{posterier} shop", 3, 'Did you mean "posterior"'),
        ("{posterior} shpo", 3, 'Did you mean "shop"'),
        ("{posterior}", 3, "needs a model"),
        ("{blanket} a -> b -> a", 3, "cycle"),
        ("{posterior} shop\nid: ok\nevidence: {sale: yes}", 5, 'Did you mean "sales"'),
        ("{posterior} xor\nevidence: {a: 0, b: 0, c: 1}", 3, "impossible"),
        ("{posterior} shop\nid: ok\ncaption: a: b", 5, "not valid YAML"),
        ("{posterior} shop\ncaption: [a]", 4, "caption is text"),
        ("{posterior} shop\n- a", 4, "key: value"),
        ("{posterior} shop\nid: a/b", 4, "An id is"),
        ("{question} choice\nprompt: SECRET", 3, 'needs an "id"'),
        ("{question} choise\nid: q\nprompt: SECRET", 3, 'Did you mean "choice"'),
        ("{question} choice\nid: q\nprompt: SECRET: b", 5, "not valid YAML"),
    ],
)
def test_a_broken_block_shows_its_error_and_never_its_source(lesson_of, block, line, cause):
    lesson = lesson_of(f"Before.\n\n```{block}\n```\n\nAfter $x$.")
    [(found, message)] = problems(lesson)
    assert (found, cause in message) == (line, True), message
    assert texts(lesson, "*") == ["Before.", f"01-one.md:{line} {message}", "After ⟨x⟩."]
    assert "SECRET" not in html(lesson)


def test_each_wrong_option_has_its_own_line(lesson_of):
    lesson = lesson_of("```{posterior} shop\ncolour: red\nevidence: {ads: maybe}\n```")
    assert sorted(line for line, _ in problems(lesson)) == [2, 3]


def test_a_bad_formula_in_a_question_is_found_at_its_option(lesson_of):
    lesson = lesson_of(QUESTION.replace("It is not.", r"$\foo$"))
    assert [line for line, _ in problems(lesson)] == [6]


def test_a_bad_caption_leaves_its_figure_working(lesson_of):
    lesson = lesson_of("```{posterior} shop\nid: a\ncaption: $\\foo$\n```")
    assert [line for line, _ in problems(lesson)] == [3]
    assert "problem" in lesson.figures["a"].caption


def test_a_repeated_id_is_refused_the_second_time(lesson_of):
    lesson = lesson_of(f"{QUESTION}\n```{{posterior}} shop\nid: first\n```")
    assert problems(lesson) == [(9, 'The id "first" is already used on line 2. Choose another.')]
    assert (list(lesson.questions), list(lesson.figures)) == (["first"], [])


def test_an_unclosed_formula_cannot_swallow_a_question(lesson_of):
    lesson = lesson_of(f"$$\nx\n{QUESTION}\n$$")
    assert "first" in lesson.questions
    assert "SECRET" not in html(lesson)


def test_html_cannot_swallow_a_question(lesson_of):
    lesson = lesson_of(f"<!--\n{QUESTION}\n-->\n\n<details>\n{QUESTION}\n</details>")
    assert [line for line, _ in problems(lesson)] == [11]
    assert "SECRET" not in html(lesson)


def test_headings_and_footnotes(lesson_of):
    lesson = lesson_of("## Café $Z$ [here](/)[^n]\n\n### Байес\n\n[^n]: Holds $y$.\n\nLost[^m].")
    assert re.findall(r'<h(\d) id="(.*?)"', html(lesson)) == [("2", "café-z-here"), ("3", "байес")]
    assert formulas(lesson) == ["Z", "y"]
    assert [(line, "[^m]" in message) for line, message in problems(lesson)] == [(7, True)]


@pytest.mark.parametrize(
    "source",
    [
        "<script>alert(1)</script>",
        "A <script>alert(1)</script> tag",
        "A <style> tag",
        "<iframe>",
        "<img src=x onerror=alert(1)>",
        '<a href="javascript:alert(1)">x</a>',
        '<div hx-get="/" style="position:fixed">x</div>',
        "<form><input></form>",
        "<svg onload=alert(1)>",
        "<![unknown[ x ]]>",
    ],
)
def test_an_authors_html_is_made_harmless(lesson_of, source):
    lesson = lesson_of(f"{source}\n\nAfter $x$.")
    assert not re.search(
        r"<(script|style|iframe|form|svg)| onerror|javascript|hx-|fixed", html(lesson)
    )
    assert texts(lesson, "p")[-1] == "After ⟨x⟩."


def test_ordinary_html_is_kept(lesson_of):
    lesson = lesson_of(
        "<details><summary>Hint</summary>\n\nH<sub>2</sub> $x$ List<int>\n\n</details>"
    )
    assert texts(lesson, "details/p") == ["H2 ⟨x⟩ List<int>"]
    assert not lesson.problems


def test_a_column_keeps_its_alignment(lesson_of):
    assert tree(lesson_of("| a |\n|--:|\n| 1 |")).find(".//td").get("style") == "text-align:right"
