"""A lesson as the contents page knows it: its front matter, its title and its address."""

import re
from functools import cached_property, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from markupsafe import Markup

from factorbook.book import front_matter, markdown, urls
from factorbook.book.folder import composed, read_text
from factorbook.book.front_matter import FrontMatter
from factorbook.book.lesson import Lesson
from factorbook.book.outline import Outline, title_heading
from factorbook.book.render import Author

if TYPE_CHECKING:
    from factorbook.book.book import Book

WORDS_A_MINUTE = 120  # slow, to leave time for the formulas and figures


class Entry:
    number: int

    def __init__(self, book: "Book", file: Path):
        self.book, self.file = book, file
        self.stem = composed(file.stem)
        self.slug = re.sub(r"^\d+-(?=.)", "", self.stem)
        text, unreadable = read_text(file)
        top, first_line, self.body = front_matter.split(text)
        self.front, remarks = FrontMatter.read(top, file, first_line)
        self.line_of = remarks.document.line
        self.problems = unreadable + remarks.problems
        self.module, self.topics = self.front.module, self.front.topics
        self.sources = self.front.sources
        self.macros = {**book.macros, **self.front.macros}

    def __repr__(self) -> str:
        return f"<Entry {self.slug}>"

    @property
    def url(self) -> str:
        return urls.address("lessons", self.slug)

    def url_of(self, id: str) -> str:
        """The address of a part of the lesson, or with no id of its top."""
        return f"{self.url}#{id}" if id else self.url

    @property
    def author(self) -> Author:
        """Renders a piece of this lesson to show elsewhere, without compiling the rest."""
        return Author(Lesson(self), 1)

    @cached_property
    def written_title(self) -> str:
        """The title's Markdown: from the front matter, the first `#` heading or the file's name."""
        if self.front.title:
            return self.front.title.strip()
        words = re.sub(r"[-_]+", " ", self.slug)
        return _heading(self.body) or words[:1].upper() + words[1:]

    @cached_property
    def title(self) -> Markup:
        return self.author.at(self.line_of("title")).label(self.written_title)

    @cached_property
    def plain_title(self) -> str:
        return markdown.plain_text(self.written_title)

    @cached_property
    def summary(self) -> Markup:
        return self.author.at(self.line_of("summary")).inline(self.front.summary)

    @cached_property
    def minutes(self) -> int:
        return self.front.minutes or max(1, round(len(self.body.split()) / WORDS_A_MINUTE))

    @cached_property
    def outline(self) -> Outline:
        return _outline(self.body, self.number, self.written_title)


class FrontPage(Entry):
    """A book's index.md: written and compiled like a lesson, and shown above the contents."""

    number = 0

    def __init__(self, book: "Book", file: Path):
        super().__init__(book, file)
        self.slug = urls.FRONT_SLUG

    @property
    def url(self) -> str:
        return urls.address("")

    @cached_property
    def written_title(self) -> str:
        return self.front.title.strip() or _heading(self.body)

    @cached_property
    def outline(self) -> Outline:
        return _outline(self.body, None, self.written_title)


# These go by the text, so that after a save only the lesson that changed is parsed again.
_outline = lru_cache(maxsize=64)(Outline)


@lru_cache(maxsize=2048)
def _heading(body: str) -> str:
    heading = title_heading(markdown.parse_blocks(body))
    return heading.content if heading else ""
