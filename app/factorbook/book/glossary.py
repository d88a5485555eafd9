"""The terms that a book defines: one for each definition that has a name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import urljoin

from markdown_it.token import Token
from markupsafe import Markup

from factorbook.book import markdown
from factorbook.book.article import Article
from factorbook.book.book import Book
from factorbook.book.entry import Entry
from factorbook.book.extracts import Extract, extracts
from factorbook.book.outline import slug
from factorbook.book.words import fold
from factorbook.errors import FactorbookError

_LINK = re.compile(r'(<a\b[^>]* href=")(?!\w+:|/)([^"]*)')
_LEFT_IN_THE_LESSON = ("figure", "question", "model", "footnote_ref")


@dataclass(frozen=True)
class Term:
    entry: Entry
    definition: Extract

    @cached_property
    def plain_name(self) -> str:
        return markdown.plain_text(self.definition.name)

    @cached_property
    def key(self) -> str:
        return key_of(self.definition.name)

    @property
    def initial(self) -> str:
        return self.key[0].upper() if self.key[:1].isalpha() else "#"

    @property
    def url(self) -> str:
        return self.entry.url_of(self.definition.target.id)

    @property
    def name(self) -> Markup:
        return self.entry.author.label(self.definition.name)

    @property
    def body(self) -> Markup:
        """Its links lead where they do in the lesson."""
        html = Article(self.entry.author).html(_quotable(self.definition.tokens))
        return Markup(_LINK.sub(lambda link: link[1] + urljoin(self.entry.url, link[2]), html))


def key_of(name: str) -> str:
    """The same for two spellings that differ only in case, accents, spaces or hyphens."""
    return re.sub(r"[\s\u2010-\u2015-]+", " ", fold(markdown.plain_text(name))).strip()


def terms(book: Book) -> list[Term]:
    """In reading order."""
    return [
        Term(entry, extract)
        for entry in book.entries
        for extract in extracts(entry)
        if extract.kind == "Definition" and extract.name.strip()
    ]


def first_definitions(book: Book) -> dict[str, Term]:
    return {term.key: term for term in reversed(terms(book))}


def glossary(book: Book) -> dict[str, Term]:
    """In alphabetical order, each under its id on the glossary's page."""
    found: dict[str, Term] = {}
    for term in sorted(terms(book), key=lambda term: (term.initial != "#", term.key)):
        id = f"term-{slug(term.plain_name)}"
        found[f"{id}--{len(found)}" if id in found else id] = term
    return found


def problems(book: Book) -> Iterator[FactorbookError]:
    firsts = first_definitions(book)
    for term in terms(book):
        if (first := firsts[term.key]) != term:
            place = f"line {first.definition.line} of {first.entry.file.name}"
            message = f'"{term.plain_name}" is defined on {place}. Link to that, or rename this.'
            yield FactorbookError(message, file=term.entry.file, line=term.definition.line)


def _quotable(tokens: Sequence[Token]) -> list[Token]:
    return [
        token.copy(children=_quotable(token.children)) if token.children else token
        for token in tokens
        if token.type not in _LEFT_IN_THE_LESSON
    ]
