"""A question reads an answer and then grades it. An answer that cannot be read is not wrong.

Every control of a question's form is named `answer`, so what a student gave is a list of texts,
and an attempt is a pure function of the question and those texts.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, Self, TypeVar

from markupsafe import Markup

from factorbook.engine.graph import Edge
from factorbook.errors import FactorbookError
from factorbook.figures.options import Author, Context, Fields, Prose, read_fields
from factorbook.figures.picture import Mark
from factorbook.questions.rules import RULES

ACTS = ("check", "solve", "add")  # the buttons of a question


class Options(Fields):
    prompt: Prose = ""
    explanation: Prose = ""  # shown with a right answer or a worked solution


@dataclass(frozen=True)
class Verdict:
    """Why an answer is right or wrong, in words and on the graph. Plain strings are escaped."""

    correct: bool
    headline: str = ""
    reasons: Sequence[str] = ()
    marks: Mapping[str, Mark] = field(default_factory=dict)
    edges: Mapping[Edge, str] = field(default_factory=dict)
    suspects: tuple[str, ...] = ()  # the keys of the faulty rules that give this answer

    @property
    def rule(self) -> str:
        """The faulty rule that is diagnosed. If several fit, none is."""
        return self.suspects[0] if len(self.suspects) == 1 else ""


@dataclass(frozen=True)
class Solution:
    """A right answer, as the form would send it and in words, and the way to it."""

    given: Sequence[str]
    answer: str
    steps: Sequence[str]
    marks: Mapping[str, Mark] = field(default_factory=dict)
    edges: Mapping[Edge, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Attempt:
    """What was given, with its verdict, the reason it could not be read, or the solution."""

    given: Sequence[str] = ()
    verdict: Verdict | None = None
    problem: str = ""
    solution: Solution | None = None


O = TypeVar("O", bound=Options)  # noqa: E741
A = TypeVar("A")


class Question(ABC, Generic[O, A]):
    kind: ClassVar[str]
    title: ClassVar[str]
    skill: ClassVar[str]  # several kinds may exercise one
    Options: type[O]

    def __init__(self, options: O):
        self.options = options

    @classmethod
    def written(cls, options: Mapping[str, Any], author: Author) -> Self:
        """The question that an author's block describes."""
        return cls(read_fields(cls.Options, options, Context(None, author)))

    @property
    def heavy(self) -> bool:
        """Whether grading can take more than a few milliseconds."""
        return False

    @abstractmethod
    def read(self, given: Sequence[str]) -> A:
        """The answer that these texts stand for; a FactorbookError if they stand for none."""

    @abstractmethod
    def grade(self, answer: A) -> Verdict: ...

    def faulty_answers(self) -> Iterator[tuple[str, A]]:
        """What a student would answer by each faulty rule, with the rule's key."""
        yield from ()

    def fitting(self, answer: A) -> set[str]:
        """The faulty rules that give this answer."""
        return {rule for rule, faulty in self.faulty_answers() if faulty == answer}

    def solve(self) -> Solution:
        raise FactorbookError("This question has no worked solution.")

    @property
    def stated(self) -> dict[str, Mark]:
        """What the question itself marks on its graph."""
        return {}

    def marked(self, marks: Mapping[str, Mark]) -> dict[str, Mark]:
        """A verdict's marks, laid over those that are stated."""
        merged = {**marks, **self.stated}
        for name in marks.keys() & self.stated.keys():
            under, over = merged[name], marks[name]
            style = " ".join(dict.fromkeys(f"{under.style} {over.style}".split()))
            merged[name] = Mark(style, over.note or under.note, over.says or under.says)
        return merged

    def put_aside(self, given: Sequence[str]) -> Sequence[str]:
        """For an answer in several parts: the texts, with the part in hand added to the rest."""
        return given

    def attempt(self, given: Sequence[str], act: str = "check") -> Attempt:
        """`act` is the button that was pressed."""
        try:
            if act == "solve":
                return Attempt(given, solution=self.solve())
            if act == "add":
                return Attempt(self.put_aside(given))
            answer = self.read(given)
        except FactorbookError as error:
            return Attempt(given, problem=error.message)
        return Attempt(given, self.diagnosed(answer))

    def diagnosed(self, answer: A) -> Verdict:
        verdict = self.grade(answer)
        fitting = set() if verdict.correct else self.fitting(answer)
        verdict = replace(verdict, suspects=tuple(key for key in RULES if key in fitting))
        return replace(verdict, headline=RULES[verdict.rule].headline) if verdict.rule else verdict


def say(sentence: str, *parts: object) -> Markup:
    """A sentence of ours, with its blanks filled by labels, formulas or escaped text."""
    return Markup(sentence).format(*parts)
