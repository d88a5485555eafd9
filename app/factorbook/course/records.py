"""What goes into the store and comes out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from factorbook.errors import FactorbookError

Outcome = Literal["right", "wrong", "solution"]
PRACTICE = ""  # the lesson of a generated question, whose name is its kind


class Unavailable(FactorbookError):
    """The database is down, full or too slow. It may come back."""


class TooNew(Unavailable):
    """A later version of Factorbook has migrated the database."""


class Unknown(FactorbookError):
    """A link or an attempt that does not exist, or is someone else's."""


class Place(NamedTuple):
    """Where a question stood when it was last answered."""

    lesson: str
    name: str
    shared: bool = False  # another lesson used the same id, so the id alone does not identify it


@dataclass(frozen=True)
class Submission:
    """`blank` is the HTML of the bare question, and `seen` that of the reply to the student."""

    lesson: str
    name: str
    variant: str  # a generated question's level and seed
    kind: str
    given: Sequence[str]
    outcome: Outcome
    rule: str
    blank: str
    seen: str


class Saved(NamedTuple):
    id: int
    place: Place
    variant: str
    kind: str
    given: Sequence[str]
    outcome: Outcome
    rule: str
    first: bool  # nothing came before it on this question, not even a look at the solution
    made: float  # seconds since 1970
    repeated: float  # when it was last sent
    wording: bytes  # the digest of the blank question


class Class(NamedTuple):
    id: int
    name: str


class Member(NamedTuple):
    """A student in one class. The id is of the membership."""

    id: int
    name: str
    joined: float


class Tally(NamedTuple):
    right: int
    tried: int

    @property
    def share(self) -> float:
        return self.right / self.tried if self.tried else 0.0


class Summary(NamedTuple):
    """What a class has done. Questions go by their numbers in `places`."""

    group: Class
    places: Mapping[int, Place]
    solved: Mapping[Member, set[int]]
    first_tries: Mapping[int, Tally]
    misconceptions: Mapping[str, int]  # how many students have followed each faulty rule
