"""A compiled lesson, and the things in it that pages and other lessons refer to."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from markupsafe import Markup

from factorbook.errors import FactorbookError
from factorbook.figures.base import Figure
from factorbook.questions.base import Question

if TYPE_CHECKING:
    from factorbook.book.entry import Entry


@dataclass(frozen=True)
class PlacedFigure:
    id: str
    number: str  # "4.2", or "" for a figure that only a role links to
    caption: Markup
    figure: Figure[Any]


@dataclass(frozen=True)
class PlacedQuestion:
    id: str
    number: int
    question: Question[Any, Any]


@dataclass(frozen=True)
class Link:
    href: str
    line: int
    is_image: bool = False


Part = Markup | PlacedFigure | PlacedQuestion


@dataclass(eq=False)
class Lesson:
    """`parts`, one after another, make the article. Filled in while the lesson is compiled."""

    entry: "Entry"
    parts: list[Part] = field(default_factory=list)
    figures: dict[str, PlacedFigure] = field(default_factory=dict)
    questions: dict[str, PlacedQuestion] = field(default_factory=dict)
    links: set[Link] = field(default_factory=set)
    files: set[str] = field(default_factory=set)  # that it links to, named from the book's root
    problems: list[FactorbookError] = field(default_factory=list)
