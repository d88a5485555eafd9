"""Tokens to sanitised HTML.

Whatever we make ourselves (a formula, a picture, a live block) would not survive the sanitiser,
so it waits in a numbered slot while the author's HTML is cleaned, and is put in afterwards.
"""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby
from secrets import token_hex
from typing import TYPE_CHECKING

from markdown_it.token import Token
from markupsafe import Markup, escape

from factorbook.book import makers, markdown, references, sanitise
from factorbook.book.lesson import Link, Part
from factorbook.book.markdown import line_of
from factorbook.errors import FactorbookError

if TYPE_CHECKING:
    from factorbook.book.render import Author

_SECRET = token_hex(8)  # so that an author cannot write a slot
_SLOT = re.compile(rf'<data value="{_SECRET}-(\d+)"></data>')


class Article:
    """Renders tokens whose first line is the author's."""

    def __init__(self, author: "Author"):
        self._author = author
        self._lesson = author.lesson
        self._slots: list[Part] = []
        self._served: dict[str, str] = {}  # the address of each file, by the link as written

    def parts(self, tokens: Sequence[Token]) -> list[Part]:
        return self._filled(self._render(tokens))

    def html(self, tokens: Sequence[Token]) -> Markup:
        return Markup().join(part for part in self.parts(tokens) if isinstance(part, Markup))

    def _filled(self, html: str) -> list[Part]:
        pieces = enumerate(_SLOT.split(sanitise.clean(html, self._served)))
        parts = (self._slots[int(piece)] if i % 2 else Markup(piece) for i, piece in pieces)
        joined: list[Part] = []
        for is_html, run in groupby(parts, key=lambda part: isinstance(part, Markup)):
            group = list(run)
            joined += [Markup().join(map(escape, group))] if is_html else group
        return joined

    def _slot(self, part: Part) -> str:
        self._slots.append(part)
        return f'<data value="{_SECRET}-{len(self._slots) - 1}"></data>'

    def _at(self, token: Token) -> "Author":
        return self._author.at(self._author.line + line_of(token) - 1)

    def _render(self, tokens: Sequence[Token]) -> str:
        return "".join(self._pieces(tokens))

    def _pieces(self, tokens: Sequence[Token]) -> Iterator[str]:
        at = 0
        while at < len(tokens):
            token = tokens[at]
            if token.type in _WHOLES and (token.type == "link_open" or "target" in token.meta):
                end = markdown.closing(tokens, at)
                yield _WHOLES[token.type](self, token, tokens[at + 1 : end])
                at = end
            else:
                yield self._single(tokens, at)
            at += 1

    def _single(self, tokens: Sequence[Token], at: int) -> str:
        token = tokens[at]
        if token.type in makers.MAKERS:
            return self._slot(makers.made(token, self._at(token)))
        if token.type == "inline":
            return self._render(token.children or ())
        if token.type in ("html_block", "html_inline"):
            return self._raw(token)
        if token.type == "image":
            self._note(token, str(token.attrs["src"]), is_image=True)
        return markdown.stock_html(tokens, at)

    def _raw(self, token: Token) -> str:
        is_comment = token.content.lstrip().startswith("<!--")
        if not is_comment and markdown.LIVE_FENCE.search(token.content):
            # Markdown takes the fence for more HTML, and a question's text holds its answer.
            error = FactorbookError("Leave a blank line between this HTML and the block under it.")
            return self._slot(self._at(token).report(error, block=True))
        found = sanitise.survey(token.content)
        for tag, address in found.addresses:
            self._note(token, address, is_image=tag == "img")
        if not found.refused:
            return token.content
        if token.type == "html_inline":  # most likely not meant as a tag, as in List<int>
            return escape(token.content)
        error = FactorbookError(
            f"A lesson cannot hold the HTML tag <{found.refused[0]}>. Remove it."
        )
        # Cleaned apart from the rest, which an unclosed <style> would take with it.
        return self._slot(self._at(token).report(error, block=True)) + sanitise.clean(token.content)

    def _note(self, token: Token, href: str, *, is_image: bool = False) -> None:
        self._lesson.links.add(Link(href, self._at(token).line, is_image))
        with suppress(FactorbookError):  # not a file, so it stays as written
            self._served[href] = references.attach(href, self._lesson)

    def _link(self, token: Token, inside: Sequence[Token]) -> str:
        author, href = self._at(token), str(token.attrs["href"])
        text = self._render(inside)
        try:
            text = text or self._slot(references.label(href, author))
            self._note(token, href)
        except FactorbookError as error:
            return self._slot(author.report(error))
        return f"{markdown.stock_html([token], 0)}{text}</a>"

    def _heading(self, token: Token, inside: Sequence[Token]) -> str:
        target, text = token.meta["target"], self._render(inside)
        return f'<{token.tag} id="{target.id}">{text}</{token.tag}>\n'

    def _callout(self, token: Token, inside: Sequence[Token]) -> str:
        target, kind, author = token.meta["target"], token.meta["kind"], self._at(token)
        name, rest = author.inline(token.meta["name"]), author.inline(token.meta["rest"])
        head = Markup('<strong><a class="self" href="#{}">{}</a>{}.</strong> ').format(
            target.id, target.label, Markup(" ({})").format(name) if name else rest and " " + rest
        )
        body = self._render(inside).replace("<p>", f"<p>{self._slot(head)}", 1)
        return f'<blockquote class="callout {kind.lower()}" id="{target.id}">{body}</blockquote>\n'


# These are rendered together with everything up to their closing token.
_WHOLES = {
    "link_open": Article._link,
    "heading_open": Article._heading,
    "blockquote_open": Article._callout,
}
