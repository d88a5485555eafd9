"""Formulas, typeset by KaTeX in an embedded JavaScript engine that starts on first use."""

import os
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from itertools import count
from threading import Lock

import quickjs
from frozendict import frozendict
from markupsafe import Markup

from factorbook.bundled import STATIC
from factorbook.errors import FactorbookError, TooLarge

MOST_LENGTH = 20_000
NO_MACROS: Mapping[str, str] = frozendict()
MACROS = frozendict(
    {
        r"\parens": r"\mathopen{}\mathclose{\left(#1\right)}",
        r"\tr": r"\operatorname{tr}",
        r"\qed": r"\square",
        r"\textsc": r"\htmlStyle{font-variant:small-caps}{\text{#1}}",
        r"\indep": r'\mathrel{\html@mathml{\perp\mkern-10mu\perp}{\char"2AEB}}',
        r"\nindep": (
            r"\mathrel{\html@mathml{\mathrlap{\mkern2mu\not}{\perp}\mkern-10mu{\perp}}"
            r'{\char"2AEB\char"338}}'
        ),
        r"\Pa": r"\operatorname{Pa}",
        # Everyday LaTeX that KaTeX lacks.
        r"\mbox": r"\text{#1}",
        r"\label": r"\@firstoftwo{}{#1}",
    }
)

_TYPESET = r"""
function trust(use) {
  if (use.style === "font-variant:small-caps") return true;
  throw new katex.ParseError(use.command + " is not allowed");
}
function typeset(tex, displayMode, macros) {
  return katex.renderToString(
    tex, {displayMode, macros, trust, strict: "ignore", maxSize: 100, maxExpand: 5000});
}
"""
_ESCAPES = str.maketrans(
    {char: "\\" + char for char in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
)
_ADVICE = {
    "Undefined control sequence": "Check its spelling, or define it under `macros`.",
    "No such environment": "Use align, aligned, gather, cases, array or a matrix.",
    "only in display": "Put it between $$ and $$.",
    "Double su": "Group the first with braces, as in {x_a}_b.",
    "got '&'": r"Write \& for an ampersand, or put the lines in \begin{aligned}.",
    "got '#'": r"Write \# for a hash.",
    "got '_'": r"Write \_ for an underscore in text.",
    r"\right": r"Pair each \left with a \right, on the same line.",
    "'}'": r"Pair each { with a }, and write \% for a per cent sign.",
}
_calls = count(1)
_starting = Lock()


def render(tex: str, *, display: bool = False, macros: Mapping[str, str] = NO_MACROS) -> Markup:
    """A formula as HTML with MathML. `macros` maps names such as `\\E` to their TeX."""
    if len(tex) > MOST_LENGTH:
        raise TooLarge(f"A formula may have at most {MOST_LENGTH:,} characters.")
    return _render(tex, display, frozendict(macros))


def escape_tex(text: str) -> str:
    """Any text, made to stand for itself inside `\\text{...}`."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    escaped = printable.translate(_ESCAPES)
    # Part the pairs that TeX would join into dashes and quotes.
    escaped = re.sub(r"([-`'])(?=\1)", r"\1{}", escaped)
    # KaTeX reads many other characters as macros, some of which work only in math.
    return "".join(char if char.isascii() else rf"\char{ord(char)}{{}}" for char in escaped)


@lru_cache(maxsize=8192)
def _render(tex: str, display: bool, macros: Mapping[str, str]) -> Markup:
    with _starting:
        typeset = _katex(os.getpid())
    try:
        # Collecting garbage costs as much as fifteen formulas, so it is done now and then.
        html = typeset(tex, display, {**MACROS, **macros}, run_gc=next(_calls) % 500 == 0)
    except (quickjs.JSException, UnicodeError) as error:
        cause = _cause(error)
        advice = next((advice for sign, advice in _ADVICE.items() if sign in cause), "")
        raise FactorbookError(
            f"Cannot typeset ${_brief(tex)}$: {cause}. {advice}".strip()
        ) from None
    # Inside <mo> a browser reads <mspace/> as left open, and hides the rest of the page in it.
    return Markup(re.sub(r"<mspace\b([^<>]*)/>", r"<mspace\1></mspace>", html))


@cache
def _katex(process: int) -> quickjs.Function:
    """One engine for each process, since its thread does not survive a fork."""
    source = (STATIC / "vendor/katex/katex.min.js").read_text(encoding="utf-8")
    return quickjs.Function("typeset", source + _TYPESET, own_executor=True)


def _cause(error: Exception) -> str:
    if isinstance(error, quickjs.StackOverflow) or "call stack" in str(error):
        return "it is nested too deeply"
    first_line = str(error).partition("\n")[0].removeprefix("ParseError: KaTeX parse error: ")
    return re.split(r" at position \d+:| at end of input:", first_line)[0]


def _brief(tex: str) -> str:
    line = " ".join(tex.split())
    return line if len(line) <= 60 else line[:59] + "…"
