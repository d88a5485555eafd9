import re
from concurrent.futures import ThreadPoolExecutor
from html import unescape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from factorbook.bundled import STATIC
from factorbook.errors import FactorbookError
from factorbook.typeset.tex import MACROS, MOST_LENGTH, escape_tex, render


def spoken(html):
    """The text of a formula's MathML."""
    mathml = re.search("<semantics>(.*?)<annotation", html, re.DOTALL)[1]
    return unescape(re.sub("<[^>]*>", "", mathml)).replace("\xa0", " ")


def test_a_formula_has_html_and_mathml():
    assert spoken(render(r"\alpha + 1")) == "α+1"
    assert "katex-display" not in render("x")
    assert "katex-display" in render("x", display=True)


@pytest.mark.parametrize("name", MACROS)
def test_every_built_in_macro_works(name):
    assert spoken(render(f"a {name}{{x}} b")).startswith("a")


def test_no_mathml_element_closes_itself():
    html = render(r"a \mathrel{\perp\mkern-9mu\perp} b")
    assert "</mspace>" in html
    assert "/>" not in html


def test_an_authors_macro_wins_and_leaks_nowhere():
    assert spoken(render(r"\tr", macros={r"\tr": "T"})) == "T"
    assert spoken(render(r"\gdef\leak{x}\tr")).startswith("tr")
    with pytest.raises(FactorbookError):
        render(r"\leak")


@pytest.mark.parametrize(
    ("tex", "cause"),
    [
        (r"\foo", r"Undefined control sequence: \foo"),
        (r"\frac{a}{", "Unexpected end of input"),
        (r"\href{/a}{b}", "not allowed"),
        (r"\htmlStyle{position:fixed}{b}", "not allowed"),
        (r"\def\a{\a}\a", "Too many expansions"),
        ("{" * 5000 + "}" * 5000, "nested too deeply"),
        ("x" * (MOST_LENGTH + 1), "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_names_its_cause(tex, cause):
    with pytest.raises(FactorbookError, match=re.escape(cause)):
        render(tex)


@pytest.mark.parametrize(
    "text", ["<b>", "a&b", "$x", r"\frac", "a--b", "5% #1 ^_~{", "café 中文", "⩴"]
)
def test_escaped_text_stands_for_itself(text):
    assert spoken(render(rf"\text{{{escape_tex(text)}}}")) == text


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.text(max_size=12))
def test_any_escaped_text_can_be_typeset(text):
    assert "katex" in render(rf"\text{{{escape_tex(text)}}}")


def test_threads_each_get_their_own_formula():
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda n: spoken(render(f"q+{n}")), range(64)))
    assert found == [f"q+{n}" for n in range(64)]


def test_every_font_that_the_stylesheet_names_is_there():
    folder = STATIC / "vendor/katex"
    named = set(re.findall(r"url\((.*?)\)", (folder / "katex.min.css").read_text()))
    assert named == {f"fonts/{font.name}" for font in (folder / "fonts").iterdir()}
