"""The few lines that a search result shows, with the matches marked and the formulas typeset."""

import re
from collections.abc import Iterator, Sequence

from markdown_it.token import Token
from markupsafe import Markup

from factorbook.book.article import Article
from factorbook.book.extracts import HOLE, Text
from factorbook.book.query import Query
from factorbook.book.render import Author
from factorbook.book.sanitise import without_links
from factorbook.book.words import WORD, fold

LENGTH = 220  # characters
_LEAD = 90  # at most, before the first match
_SENTENCE_END = re.compile(r"[.?!] +")
_PIECE = re.compile(f"({WORD.pattern}|{HOLE})")
_NEEDS_A_DISPLAY = re.compile(r"\\begin|\\tag|\\\\")


def snippet(text: Text, query: Query, author: Author) -> Markup:
    plain = text.plain.rstrip()
    match = _best_match(plain, query)
    earliest = max(0, match - _LEAD)
    sentence = _SENTENCE_END.search(plain, earliest, match) if earliest else None
    start = sentence.end() if sentence else earliest and _break(plain, earliest, match)
    end = _break(plain, start + LENGTH, start + LENGTH + 40)
    shown = Text(plain[start:end], text.holes[plain.count(HOLE, 0, start) :])
    before, after = "… " * bool(start and not sentence), "\u00a0…" * (end < len(plain))
    return before + highlighted(shown, query, author) + after


def highlighted(text: Text, query: Query, author: Author) -> Markup:
    return Markup().join(_pieces(text, query, author))


def _pieces(text: Text, query: Query, author: Author) -> Iterator[str]:
    holes = iter(text.holes)
    for piece in _PIECE.split(text.plain.strip()):
        if piece == HOLE:
            yield _filled(next(holes), author)
        elif query.matched_by(fold(piece)):
            yield Markup("<mark>{}</mark>").format(piece)
        else:
            yield piece


def _filled(hole: Sequence[Token], author: Author) -> Markup:
    if hole[0].type == "math_display":
        if _NEEDS_A_DISPLAY.search(hole[0].content):
            return Markup("…")
        hole = [hole[0].copy(type="math_inline", block=False)]
    return without_links(Article(author).html(hole))


def _best_match(plain: str, query: Query) -> int:
    """Where the first stretch with the most words of the query starts."""
    matches = [
        (word.start(), places)
        for word in WORD.finditer(plain)
        if (places := query.matched_by(fold(word[0])))
    ]

    def variety(first: int) -> int:
        reach = matches[first][0] + LENGTH - _LEAD
        return len(set().union(*(each for at, each in matches[first : first + 20] if at < reach)))

    return matches[max(range(len(matches)), key=variety)][0] if matches else 0


def _break(plain: str, start: int, limit: int) -> int:
    """The first space from `start` on, or else the limit."""
    space = plain.find(" ", start, limit)
    return limit if space < 0 else space
