"""A lesson cut into the parts that can be looked up. Nothing is typeset, and no figure is built.

Questions are left out whole, since their text holds their answers.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from markdown_it.token import Token
from markupsafe import Markup

from factorbook.book import algorithm, markdown, sanitise
from factorbook.book.entry import Entry
from factorbook.book.outline import Outline, Target, comment

HOLE = "\ufffc"
_TYPESET = ("math_inline", "math_display", "role", "equation_reference")


@dataclass
class Text:
    """Plain words, with a `HOLE` for each formula, role or label, whose tokens are in `holes`."""

    plain: str = ""
    holes: list[Sequence[Token]] = field(default_factory=list)

    @classmethod
    def of(cls, source: str) -> "Text":
        text = cls()
        text.add(markdown.parse_inline(source.strip()))
        return text

    def add(self, tokens: Sequence[Token]) -> None:
        flat = list(markdown.walk(tokens))
        self.plain += "".join(self._piece(flat, at) for at in range(len(flat))) + " "

    def _piece(self, tokens: Sequence[Token], at: int) -> str:
        token = tokens[at]
        is_label = token.type == "link_open" and tokens[at + 1].type == "link_close"
        if is_label or token.type in _TYPESET:
            self.holes.append(tokens[at : at + 1 + is_label])
            return f" {HOLE} " if token.type == "math_display" else HOLE
        if token.type in ("softbreak", "hardbreak"):
            return " "
        if token.type == "html_block" and not markdown.LIVE_FENCE.search(token.content):
            return Markup(sanitise.clean(token.content)).striptags().replace(HOLE, "")
        return token.content.replace(HOLE, "") if token.type in ("text", "code_inline") else ""


@dataclass
class Extract:
    kind: str  # "Lesson", "Section", "Caption", "Footnote", or a callout's
    target: Target  # whose id is empty for the top of the lesson
    name: str = ""  # Markdown
    text: Text = field(default_factory=Text)
    line: int = 1
    tokens: Sequence[Token] = ()  # of a definition's body


def extracts(entry: Entry) -> Sequence[Extract]:
    return _extracts(entry.body, entry.number, entry.written_title, entry.front.summary)


# By the text, so that a save costs one lesson. The outline itself is large, and is not kept.
@lru_cache(maxsize=1024)
def _extracts(body: str, number: int, title: str, summary: str) -> Sequence[Extract]:
    top = Extract("Lesson", Target(""), title, Text.of(summary))
    return [top, *_cut(Outline(body, number, title).tokens, top)]


def _cut(tokens: Sequence[Token], section: Extract) -> Iterator[Extract]:
    """Add running text to the section that it is in, and yield each new extract."""
    at = 0
    while at < len(tokens):
        token, target = tokens[at], tokens[at].meta.get("target")
        if token.type == "heading_open" and target:
            yield (section := Extract("Section", target, target.label))
            at = markdown.closing(tokens, at)
        elif token.type == "footnote_open":
            serial = token.meta["id"] + 1
            yield (section := Extract("Footnote", Target(f"fn{serial}", f"Footnote {serial}")))
        elif token.type == "blockquote_open" and target:
            start, at = at + 1, markdown.closing(tokens, at)
            yield from _callout(token, tokens[start:at])
        elif token.type in ("th_close", "td_close"):  # or its cells would read as one sentence
            section.text.plain += "· "
        elif token.type in ("inline", "html_block"):
            section.text.add([token])
        elif target and (caption := _caption(token)):
            yield Extract("Caption", target, text=Text.of(caption))
        at += 1


def _callout(opening: Token, body: Sequence[Token]) -> Iterator[Extract]:
    kind, target, name = (opening.meta[key] for key in ("kind", "target", "name"))
    kept = body if kind == "Definition" else ()
    yield (callout := Extract(kind, target, name, Text(), markdown.line_of(opening), kept))
    yield from _cut(body, callout)


def _caption(token: Token) -> str:
    if token.type == "picture":
        return comment(token.content, "caption")
    if token.type == "algorithm":
        caption, _ = algorithm.read(token.content)
        return caption.text if caption else ""
    if token.type == "figure" and "document" in token.meta:
        written = (token.meta["document"].value or {}).get("caption")
        return written if isinstance(written, str) else ""
    return ""
