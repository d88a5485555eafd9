"""A book as pages. What is the same for every reader is made once and kept."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from cachetools import LRUCache
from markupsafe import Markup

from factorbook import figures
from factorbook.book import Book, Lesson, PlacedFigure, PlacedQuestion
from factorbook.book.glossary import glossary
from factorbook.book.notation import notation
from factorbook.book.search import Index
from factorbook.book.urls import address
from factorbook.course.syllabus import Syllabus
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError, UnknownName, unknown
from factorbook.questions.base import Attempt
from factorbook.questions.modelled import LEVELS, Modelled
from factorbook.questions.practice import generate, kind_named
from factorbook.web.kept import Kept
from factorbook.web.live import LiveFigure, LiveQuestion
from factorbook.web.templates import render

# ("figures", slug, id) or ("models", name, kind)
Address = tuple[str, str, str]
# The pages that are made from the book's files.
FOLLOW_SAVES = frozenset(
    {"contents", "lesson", "figure", "question", "error", "glossary", "notation"}
)
CLICK_BYTES = 16 * 2**20


class Drawn(NamedTuple):
    query: str
    figure: Kept
    status: int


def _size(drawn: Drawn) -> int:
    """With 1 kB for the objects themselves. The cache refuses anything larger than it is."""
    return min(len(drawn.query) + len(drawn.figure.gzipped) + 1024, CLICK_BYTES)


class NotFound(FactorbookError):
    """An address that leads nowhere."""


class Site:
    """Under `serve --watch`, every save makes a new one, with an `edition` of its own."""

    def __init__(self, book: Book, edition: str = ""):
        self.book, self.edition = book, edition
        self.figures: dict[Address, LiveFigure] = {}
        self._questions: dict[tuple[str, str], LiveQuestion] = {}
        self.lesson_pages: dict[str, Kept] = {}
        # A class starts from the same figure, so most of its first clicks are the same.
        self.clicks: LRUCache[tuple[Address, str], Drawn] = LRUCache(CLICK_BYTES, _size)

    def page(self, template: str, folder: str = "pages", /, **values: object) -> Markup:
        edition = self.edition if template in FOLLOW_SAVES else ""
        return render(f"{folder}/{template}.html", book=self.book, edition=edition, **values)

    def lesson(self, slug: str) -> Lesson:
        with _looking_up():
            return self.book.lesson(slug)

    def model(self, name: str) -> Model:
        with _looking_up():
            return self.book.model(name)

    def lesson_page(self, slug: str) -> Kept:
        lesson, entries = self.lesson(slug), self.book.entries
        place = entries.index(lesson.entry)
        page = self.page(
            "lesson",
            lesson=lesson,
            article=Markup("").join(self._article(lesson)),
            previous=entries[place - 1] if place else None,
            next=entries[place + 1] if place + 1 < len(entries) else None,
        )
        return self.lesson_pages.setdefault(slug, Kept(page, for_good=True))

    @cached_property
    def contents_page(self) -> Kept:
        """It begins with what the book's index.md says, if it has one."""
        entry = self.book.front_page
        front = Markup().join(self._article(self.lesson(entry.slug)) if entry else ())
        return Kept(self.page("contents", front=front), for_good=True)

    @cached_property
    def glossary_page(self) -> Kept:
        return Kept(self.page("glossary", terms=glossary(self.book)), for_good=True)

    @cached_property
    def notation_page(self) -> Kept:
        return Kept(self.page("notation", symbols=notation(self.book)), for_good=True)

    @cached_property
    def index(self) -> Index:
        return Index(self.book)

    @cached_property
    def syllabus(self) -> Syllabus:
        return Syllabus(self.book)

    def figure(self, where: Address) -> LiveFigure:
        if where not in self.figures:
            self.figures[where] = self._find_figure(where)
        return self.figures[where]

    def question(self, slug: str, name: str) -> LiveQuestion:
        if (slug, name) not in self._questions:
            self._questions[slug, name] = self._find_question(slug, name)
        return self._questions[slug, name]

    def _find_question(self, slug: str, name: str) -> LiveQuestion:
        lesson = self.lesson(slug)
        if name not in lesson.questions:
            raise NotFound(unknown("question", name, lesson.questions, "in this lesson").message)
        url, placed = address("questions", slug, name), lesson.questions[name]
        heading = f"Check yourself · {placed.number} of {len(lesson.questions)}"
        level = getattr(placed.question.options, "level", None)
        live = LiveQuestion(url, name, heading, placed.question, self.book, level, lesson.entry)
        return replace(live, playground=address("playground", "from", "questions", slug, name))

    def practice_kind(self, kind: str) -> type[Modelled[Any, Any]]:
        with _looking_up():
            return kind_named(kind)

    def practice(self, kind: str, seed: int, level: int) -> LiveQuestion:
        self.practice_kind(kind)
        question, id = generate(kind, seed, level), f"practice-{kind}-{level}-{seed}"
        where = ("questions", "practice", kind, str(level), str(seed))
        url, playground = address(*where), address("playground", "from", *where)
        link = address("practice", kind, query={"seed": [str(seed)], "level": [str(level)]})
        heading = f"Practice · {LEVELS[level]}"
        live = LiveQuestion(url, id, heading, question, self.book, level, None, link, playground)
        return replace(live, variant=f"{level}/{seed}")

    def _find_figure(self, where: Address) -> LiveFigure:
        section, owner, name = where
        playground = address("playground", "from", *where)
        if section == "models":
            model = self.model(owner)
            with _looking_up():
                placed = PlacedFigure("figure", "", Markup(), figures.build(name, model, {}))
            return LiveFigure(address(*where), placed, None, playground)
        lesson = self.lesson(owner)
        if name not in lesson.figures:
            raise NotFound(unknown("figure", name, lesson.figures, "in this lesson").message)
        return LiveFigure(address(*where), lesson.figures[name], lesson.entry, playground)

    def _article(self, lesson: Lesson) -> Iterator[Markup]:
        slug = lesson.entry.slug
        for part in lesson.parts:
            if isinstance(part, PlacedFigure):
                yield self.figure(("figures", slug, part.id)).html(part.figure.respond(""))
            elif isinstance(part, PlacedQuestion):
                yield self.question(slug, part.id).html(Attempt())
            else:
                yield part


@contextmanager
def _looking_up() -> Iterator[None]:
    """An unknown name in an address is a missing page. One inside a model's file is not."""
    try:
        yield
    except UnknownName as error:
        raise (error if error.file else NotFound(error.message)) from None
