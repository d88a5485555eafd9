"""A book's symbols, each tied by book.yaml to the definition that brings it in."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from markupsafe import Markup

from factorbook.book.book import Book
from factorbook.book.glossary import Term, first_definitions, key_of
from factorbook.errors import FactorbookError, unknown


@dataclass(frozen=True)
class Symbol:
    html: Markup
    meaning: Markup
    term: Term


def notation(book: Book) -> list[Symbol]:
    """In the order of their definitions, and without those that are at fault."""
    symbols = [each for each in _symbols(book) if isinstance(each, Symbol)]
    places = {entry: place for place, entry in enumerate(book.entries)}
    return sorted(symbols, key=lambda each: (places[each.term.entry], each.term.definition.line))


def problems(book: Book) -> list[FactorbookError]:
    return [each for each in _symbols(book) if isinstance(each, FactorbookError)]


def _symbols(book: Book) -> Iterator[Symbol | FactorbookError]:
    terms = first_definitions(book)
    for tex, written in book.notation.items():
        try:
            yield _symbol(tex, written, terms)
        except FactorbookError as error:
            line = book.line_of("notation", tex)
            yield FactorbookError(error.message, file=book.folder.settings, line=line)


def _symbol(tex: str, written: str, terms: Mapping[str, Term]) -> Symbol:
    """`written` is a definition's name, and then perhaps a semicolon and the symbol's meaning."""
    name, _, meaning = written.partition(";")
    if not (term := terms.get(key_of(name))):
        raise unknown("definition of", name.strip(), (each.plain_name for each in terms.values()))
    author = term.entry.author
    html = author.math(tex.strip().strip("$"))
    return Symbol(html, author.prose(meaning.strip()) or term.name, term)
