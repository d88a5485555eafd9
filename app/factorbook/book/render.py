"""The second pass over a lesson: an `Author` turns its Markdown into HTML and live blocks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from markdown_it.token import Token
from markupsafe import Markup

from factorbook import figures
from factorbook.book import equations, markdown, sanitise, urls
from factorbook.book.article import Article
from factorbook.book.lesson import Lesson, PlacedFigure
from factorbook.book.roles import ROLES, Result
from factorbook.engine.model import Model
from factorbook.errors import FactorbookError, UnknownName, unknown
from factorbook.formats import arrows
from factorbook.typeset.tex import render as typeset

if TYPE_CHECKING:
    from factorbook.book.entry import Entry

_ARROWS = re.compile(r"->|<-|--|[→←↔,;]")
# Roles and figures that spell out the same graph then share its layout.
_read_arrows = lru_cache(maxsize=256)(arrows.read)


def compile_lesson(entry: "Entry") -> Lesson:
    lesson = Lesson(entry)
    author = Author(lesson, 1)
    notices = [author.report(error, block=True) for error in entry.problems]
    # The entry shows these two, but their problems, links and figures belong to the lesson.
    author.at(entry.line_of("title")).label(entry.written_title)
    author.at(entry.line_of("summary")).inline(entry.front.summary)
    lesson.parts = [*notices, *Article(author).parts(entry.outline.tokens)]
    return lesson


@dataclass(frozen=True)
class Author:
    """A place in a lesson. Text given to it is rendered as if it had been written there."""

    lesson: Lesson
    line: int

    def at(self, line: int) -> "Author":
        return replace(self, line=line)

    def prose(self, text: str) -> Markup:
        """Markdown, with no <p> around a lone paragraph. Raises its first problem."""
        tokens = markdown.parse(text)
        if [token.type for token in tokens] == ["paragraph_open", "inline", "paragraph_close"]:
            tokens = tokens[1:2]
        draft = replace(self.lesson, problems=[])
        html = replace(self, lesson=draft)._html(tokens)
        if draft.problems:
            raise FactorbookError(draft.problems[0].message)
        return html

    def inline(self, text: str) -> Markup:
        """A line of Markdown, whose problems are recorded and shown in place."""
        return self._html(markdown.parse_inline(text.strip()))

    def label(self, text: str) -> Markup:
        """The same without links or footnote marks, to go inside a link."""
        return sanitise.without_links(self.inline(markdown.without_footnotes(text)))

    def math(self, tex: str, display: bool = False) -> Markup:
        entry = self.lesson.entry

        def number(use: re.Match[str]) -> str:
            return rf"\text{{{entry.outline.cited(use[1], use[2])[1]}}}"

        return typeset(equations.REFERENCE.sub(number, tex), display=display, macros=entry.macros)

    def model(self, reference: str) -> Model:
        """The model with this name in the book, or else the graph that it spells out."""
        try:
            return self.lesson.entry.book.model(reference.strip())
        except UnknownName as error:
            if error.file or not _ARROWS.search(reference):
                raise
        try:
            return _read_arrows(reference)
        except FactorbookError as error:
            raise FactorbookError(error.message) from None  # its line is not the lesson's

    def data_file(self, name: str) -> Path:
        return self.lesson.entry.book.folder.data_file(name.strip())

    def role(self, name: str, content: str) -> Markup:
        if name not in ROLES:
            raise unknown("role", name, ROLES)
        reference, _, rest = content.partition(":")
        result = ROLES[name](self.model(reference), rest)
        href = self._explanation(reference.strip(), result)
        label = result.says and Markup(' aria-label="{}"').format(result.says)
        return Markup('<a class="role" href="{}"{}>{}</a>').format(href, label, result.shown)

    def report(self, error: FactorbookError, *, block: bool = False) -> Markup:
        """Record a problem, and return the notice that stands in for what failed."""
        file = self.lesson.entry.file
        if error.file is None:
            error.file, error.line = file, error.line or self.line
        self.lesson.problems.append(error)
        # Readers are shown the file's name, and not where the server keeps it.
        place = Path(error.file).name + (f":{error.line}" if error.line else "")
        notice = Markup('<{0} class="problem"><b>{1}</b> {2}</{0}>')
        return notice.format("div" if block else "span", place, error.message)

    def _html(self, tokens: Sequence[Token]) -> Markup:
        return Article(self).html(tokens)

    def _explanation(self, reference: str, result: Result) -> str:
        """The address of the figure that shows why. A graph with no file needs one of its own."""
        entry = self.lesson.entry
        with suppress(UnknownName):
            entry.book.model(reference)
            return urls.address("models", reference, result.kind, query=result.state)
        id = f"{result.kind}-{sha256(reference.encode()).hexdigest()[:8]}"
        if id not in self.lesson.figures:
            figure = figures.build(result.kind, self.model(reference), {}, self)
            self.lesson.figures[id] = PlacedFigure(id, "", Markup(), figure)
        return urls.address("figures", entry.slug, id, query=result.state)
