"""Searching a book. SQLite's full-text index finds the candidates, and `_rank` orders them."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from weakref import finalize

from markupsafe import Markup

from factorbook.book.book import Book
from factorbook.book.entry import Entry
from factorbook.book.extracts import Extract, Text, extracts
from factorbook.book.query import Query
from factorbook.book.snippets import highlighted, snippet
from factorbook.book.words import WORD, fold, words

MOST_RESULTS = 30
_MOST_CANDIDATES = 200
_FILL = """
    INSERT INTO places(rowid, name, text)
    SELECT key, json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(?)
"""
_KINDS = {"Definition": 3, "Lesson": 2, "Section": 1}  # between two that match equally well


@dataclass(frozen=True)
class Place:
    entry: Entry
    extract: Extract
    name: Text

    @cached_property
    def name_words(self) -> list[str]:
        return words(self.name.plain)

    @property
    def abbreviations(self) -> list[str]:
        """Of a defined term: its text's words in capitals that start as the name does."""
        text = self.extract.text.plain if self.extract.kind == "Definition" else ""
        capitals = (fold(word) for word in WORD.findall(text) if word.isupper() and len(word) > 1)
        return [word for word in capitals if word[:1] == "".join(self.name_words)[:1]]

    @property
    def text_words(self) -> list[str]:
        topics = self.entry.topics if self.extract.kind == "Lesson" else ()
        return words(" ".join([self.extract.text.plain, *topics]))


@dataclass(frozen=True)
class Result:
    entry: Entry
    url: str
    label: str  # "Definition 5.3", or "" for a lesson or a section
    name: Markup
    snippet: Markup


@dataclass(frozen=True)
class Found:
    results: Sequence[Result] = ()
    count: int = 0  # of all the matches, shown or not
    suggestion: str = ""  # a query like this one, which does find something


class Index:
    """Use it from one thread at a time.

    Rows go in and out in as few steps as they can. Python gives up its lock at each step of SQLite,
    and while another thread compiles lessons, every one of them is a wait to get it back.
    """

    def __init__(self, book: Book):
        self._places = [
            Place(entry, extract, Text.of(extract.name))
            for entry in book.entries
            for extract in extracts(entry)
        ]
        self._db = db = sqlite3.connect(":memory:", check_same_thread=False)
        finalize(self, db.close)
        # The words arrive folded and parted by spaces, so the plainest tokeniser will do.
        db.execute("CREATE VIRTUAL TABLE places USING fts5(name, text, content='', tokenize=ascii)")
        db.execute("CREATE VIRTUAL TABLE vocabulary USING fts5vocab(places, row)")
        rows = [(" ".join(each.name_words), " ".join(each.text_words)) for each in self._places]
        db.execute(_FILL, [json.dumps(rows, ensure_ascii=False)])

    def search(self, query: Query) -> Found:
        if not (count := self._count(query)):
            return Found(suggestion=self._suggestion(query))
        best = sorted(self._candidates(query), key=lambda place: _rank(place, query), reverse=True)
        return Found([_result(place, query) for place in best[:MOST_RESULTS]], count)

    def _count(self, query: Query) -> int:
        """How many places have every word."""
        sql = "SELECT count(*) FROM places WHERE places MATCH ?"
        return int(self._db.execute(sql, [query.expression]).fetchone()[0]) if query.words else 0

    def _candidates(self, query: Query) -> list[Place]:
        sql = "SELECT rowid FROM places WHERE places MATCH ? ORDER BY bm25(places, 20, 1) LIMIT ?"
        rows = self._db.execute(sql, [query.expression, _MOST_CANDIDATES])
        return [self._places[row] for (row,) in rows]

    def _suggestion(self, query: Query) -> str:
        """Each word that the book lacks is respelt, or else left out."""
        kept = [word if self._count(Query(word)) else self._respelt(word) for word in query.words]
        kept = list(filter(None, kept))
        tries = (" ".join(kept[:length]) for length in range(len(kept), 0, -1))
        return next((each for each in tries if self._count(Query(each))), "")

    def _respelt(self, word: str) -> str:
        sql = "SELECT term FROM vocabulary WHERE term BETWEEN ? AND ?"
        alike = [term for (term,) in self._db.execute(sql, [word[0], word[0] + "\U0010ffff"])]
        return "".join(get_close_matches(word, alike, n=1, cutoff=0.75))


def _rank(place: Place, query: Query) -> tuple[int, ...]:
    """What is named by the query comes first. Ties keep their order."""
    name, text = query.fit(place.name_words), query.fit(place.text_words)
    is_the_name = name > 0 and len(place.name_words) == len(query.words)
    if not name and query.fit(place.abbreviations) > 1:
        name, is_the_name = 3, True
    kind = _KINDS.get(place.extract.kind, 0)
    if name:
        return max(name, text) > 1 or not query.is_short, name, is_the_name, kind
    return text > 1, 0, text, place.extract.kind == "Definition"


def _result(place: Place, query: Query) -> Result:
    entry, extract = place.entry, place.extract
    author, url = entry.author, entry.url_of(extract.target.id)
    label = "" if extract.kind in ("Lesson", "Section") else extract.target.label
    name = highlighted(place.name, query, author)
    return Result(entry, url, label, name, snippet(extract.text, query, author))
