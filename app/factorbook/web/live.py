"""A figure or a question at its address, and its HTML."""

from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from markupsafe import Markup

from factorbook.book import Book, Entry, PlacedFigure
from factorbook.book.passages import passage_for
from factorbook.figures.base import Frame
from factorbook.figures.state import ACTION, State, quoted
from factorbook.questions.base import Attempt, Question
from factorbook.questions.rules import RULES
from factorbook.web.templates import render


@dataclass(frozen=True)
class Links:
    """Makes a figure's links: `link("node", "rain")` is this state with that action."""

    url: str
    state: str
    fields: list[tuple[str, str]]

    def __call__(self, *action: object) -> Markup:
        return Markup(f"{self.url}?{self.state}{_action(*action)}")


@lru_cache(maxsize=16384, typed=True)
def _action(*words: object) -> str:
    return "".join([f"&amp;{ACTION}={quoted(word)}" for word in words])


@dataclass(frozen=True)
class LiveFigure:
    url: str
    placed: PlacedFigure
    entry: Entry | None = None
    playground: str = ""  # where it opens in the playground; a figure that is there has none

    def html(self, frame: Frame) -> Markup:
        figure = self.placed.figure
        return render(
            f"figures/{figure.kind}.html",
            **frame.view,
            figure=figure,
            placed=self.placed,
            playground=self.playground,
            state=frame.state,
            labels=figure.labels if figure.has_model else None,
            error=frame.error,
            link=self._links(frame.state),
            undo=self._links(frame.before)() if frame.before else "",
        )

    def query(self, state: State) -> str:
        return Markup(self._links(state).state).unescape()

    def _links(self, state: State) -> Links:
        fields = state.fields(self.placed.figure.start)
        query = "&amp;".join([f"{name}={quoted(text)}" for name, text in fields])
        return Links(self.url, Markup(query), fields)


@dataclass(frozen=True)
class LiveQuestion:
    """One that an author wrote has an `entry`. A generated one has a `link` of its own."""

    url: str
    id: str
    heading: str
    question: Question[Any, Any]
    book: Book
    level: int | None  # at which to offer another like it
    entry: Entry | None = None
    link: str = ""
    playground: str = ""  # where its model opens, if it has one
    variant: str = ""  # a generated one's level and seed

    def html(self, attempt: Attempt, paper: bool = False, notice: str = "") -> Markup:
        question, shown = self.question, attempt.verdict or attempt.solution
        suspects = attempt.verdict.suspects if attempt.verdict else ()
        return render(
            f"questions/{question.kind}.html",
            **vars(attempt),
            live=self,
            question=question,
            options=question.options,
            marks=question.marked(shown.marks if shown else {}),
            edges=shown.edges if shown else {},
            suspects=[(RULES[key], passage_for(key, self.book.entries)) for key in suspects],
            paper=paper,
            notice=notice,
        )

    def on_paper(self, number: int, solved: bool) -> Markup:
        attempt = Attempt(solution=self.question.solve() if solved else None)
        return replace(self, heading=f"Question {number}").html(attempt, paper=True)
