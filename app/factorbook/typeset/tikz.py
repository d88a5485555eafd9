"""TikZ pictures, drawn by tikra and made fit to sit in a page beside one another."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import tikra
from markupsafe import Markup

from factorbook.errors import FactorbookError, TooLarge
from factorbook.typeset.tex import MACROS, MOST_LENGTH, NO_MACROS

ADVICE = "Check its spelling, or draw it with plain nodes and paths, or use an image."
# TeX sets labels at 10 pt; this brings them to the size of the lesson's text.
_PIXELS_PER_POINT = 1.9
# Built-in macros whose definitions only KaTeX understands. tikra has its own \textsc.
_KATEX_ONLY = {r"\textsc", r"\label", r"\mbox"}
_MACROS = {name: body for name, body in MACROS.items() if name not in _KATEX_ONLY} | {
    r"\indep": r"\mathrel{\perp\mkern-10mu\perp}",
    r"\nindep": r"\mathrel{{\perp}\mkern-10mu{\perp}\mkern-13.5mu{/}\mkern4.5mu}",
}


@dataclass(frozen=True)
class Picture:
    svg: Markup
    warnings: tuple[str, ...]  # what was skipped; the rest is drawn


def draw(code: str, *, prefix: str, macros: Mapping[str, str] = NO_MACROS) -> Picture:
    """A `tikzpicture` as inline SVG, all of whose ids start with `prefix`."""
    if len(code) > 5 * MOST_LENGTH:
        raise TooLarge(f"A picture may have at most {5 * MOST_LENGTH:,} characters.")
    # tikra takes the closing brace of \^{} for the letter under the accent.
    code = re.sub(r"\\\^\{ *\}|\\textasciicircum\b(?:\{\})?", r"\\text{^}", code)
    try:
        drawn = _render(_definitions({**_MACROS, **macros}) + code)
    except ValueError as error:
        cause = str(error).removeprefix("figure: ")
        raise FactorbookError(f"Cannot draw this picture: {cause}. {ADVICE}") from None
    return Picture(_inline(drawn["svg"], prefix), tuple(dict.fromkeys(drawn["warnings"])))


_render = lru_cache(maxsize=128)(tikra.render)


def _definitions(macros: Mapping[str, str]) -> str:
    def define(name: str, body: str) -> str:
        arguments = max(map(int, re.findall(r"#(\d)", body)), default=0)
        return rf"\newcommand{{{name}}}[{arguments}]{{{body}}}"

    return "".join(define(name, body) + "\n" for name, body in macros.items())


def _inline(svg: str, prefix: str) -> Markup:
    svg = re.sub(r"<metadata>.*?</metadata>", "", svg, count=1, flags=re.DOTALL)
    # tikra numbers its glyphs, clips and gradients afresh in each picture.
    svg = re.sub(r'((?: id|edby)="|href="#|url\(#)tr-', lambda use: f"{use[1]}{prefix}.", svg)
    return Markup(re.sub(r' (width|height)="([\d.]+)pt"', _in_pixels, svg, count=2))


def _in_pixels(size: re.Match[str]) -> str:
    return f' {size[1]}="{float(size[2]) * _PIXELS_PER_POINT:.0f}"'
