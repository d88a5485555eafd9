"""What each of the dialect's own tokens turns into, or the notice that stands in for it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from markdown_it.token import Token
from markupsafe import Markup

from factorbook.book import blocks, equations
from factorbook.book.lesson import Part
from factorbook.errors import FactorbookError
from factorbook.figures.options import BadOptions

if TYPE_CHECKING:
    from factorbook.book.render import Author


def _formula(token: Token, author: "Author") -> Markup:
    return _with_its_stop(author.math(token.content), token)


def _role(token: Token, author: "Author") -> Markup:
    return _with_its_stop(author.role(token.info, token.content), token)


def _with_its_stop(html: Markup, token: Token) -> Markup:
    """Browsers would otherwise start a line with the comma that follows a formula or a role."""
    stop = token.meta.get("stop")
    return Markup('<span class="unbroken">{}{}</span>').format(html, stop) if stop else html


def _display(token: Token, author: "Author") -> Markup:
    blocks.raise_any_fault(token)
    numbers = token.meta.get("numbers", ())
    html = author.math(equations.with_tag(token.content, numbers), display=True)
    anchors = (Markup('<span id="{}"></span>').format(id) for id in token.meta.get("ids", ()))
    return Markup().join(anchors) + equations.with_numbers(html, numbers)


def _equation_reference(token: Token, author: "Author") -> Markup:
    entry = author.lesson.entry
    target, text = entry.outline.cited(token.info, token.content)
    # The whole address, since a caption is also shown on its figure's own page.
    href = entry.url_of(target.id)
    number = author.math(rf"\text{{{text}}}") if set(text) & set("$\\") else text
    return Markup('<a href="{}">{}</a>').format(href, number)


def _unclosed(token: Token, author: "Author") -> Markup:
    closer = token.markup.replace("begin", "end").replace("[", "]")
    raise FactorbookError(f"This {token.markup} is never closed. End the formula with {closer}.")


def _lost_footnote(token: Token, author: "Author") -> Markup:
    mark = f"[^{token.content}]"
    raise FactorbookError(f"There is no footnote {mark}. Add a line that starts with {mark}:")


def _spare_footnote(token: Token, author: "Author") -> Markup:
    raise FactorbookError(f"Nothing cites this footnote. Put [^{token.content}] in the text.")


def _repeated_footnote(token: Token, author: "Author") -> Markup:
    raise FactorbookError(f"There is already a footnote [^{token.content}]. Rename one of them.")


MAKERS: dict[str, Callable[[Token, "Author"], Part]] = {
    "math_inline": _formula,
    "math_display": _display,
    "equation_reference": _equation_reference,
    "math_unclosed": _unclosed,
    "role": _role,
    "lost_footnote": _lost_footnote,
    "spare_footnote": _spare_footnote,
    "repeated_footnote": _repeated_footnote,
    "picture": blocks.picture,
    "algorithm": blocks.pseudocode,
    "model": blocks.model,
    "figure": blocks.figure,
    "question": blocks.question,
}


def made(token: Token, author: "Author") -> Part:
    try:
        return MAKERS[token.type](token, author)
    except FactorbookError as error:
        notices = (author.report(each, block=token.block) for each in _faults(error, token))
        return Markup().join(notices) + str(token.meta.get("stop", ""))


def _faults(error: FactorbookError, token: Token) -> list[FactorbookError]:
    """One error for each wrong option, at that option's line."""
    if not isinstance(error, BadOptions) or "document" not in token.meta:
        return [error]
    document = token.meta["document"]
    return [FactorbookError(text, line=document.line(*path)) for path, text in error.problems]
