"""What the server asks of the database. Each runs as one transaction, in another process."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING

from factorbook.course import exports
from factorbook.course.records import Class, Member, Place, Saved, Submission, Summary

if TYPE_CHECKING:
    from factorbook.course.store import Store


def nothing(store: "Store") -> None:
    """Getting this far opens the database and migrates it."""


# For a student, known by the secret that a device holds.


def record(store: "Store", secret: str, sent: Submission, lessons: Collection[str]) -> None:
    store.attempts.record(store.students.enrol(secret), sent, lessons)


def history(store: "Store", secret: str, names: Collection[str] | None) -> list[Saved]:
    return store.attempts.of(store.students.find(secret), names)


def reopen(store: "Store", secret: str, attempt: int) -> tuple[Saved, str]:
    return store.attempts.reopen(store.students.find(secret), attempt)


def erase(store: "Store", secret: str) -> None:
    store.students.erase(store.students.find(secret, lock=True))


def new_link(store: "Store", secret: str) -> str:
    return store.students.new_link(store.students.enrol(secret))


def compare_link(store: "Store", secret: str, link: str) -> tuple[int, int | None]:
    """The link's student, and the device's."""
    return store.students.linked(link), store.students.find(secret)


def follow_link(store: "Store", secret: str, link: str) -> None:
    store.students.follow_link(link, secret)


def seats(store: "Store", secret: str) -> dict[Class, Member]:
    return store.classes.of(store.students.find(secret))


def invitation(store: "Store", secret: str, key: str) -> tuple[Class, Member | None]:
    group = store.classes.opened_by("join", key)
    return group, seats(store, secret).get(group)


def join(store: "Store", secret: str, key: str, name: str) -> None:
    store.classes.join(store.classes.opened_by("join", key), store.students.enrol(secret), name)


def leave(store: "Store", secret: str, group: int) -> None:
    store.classes.leave(group, store.students.find(secret))


# For an instructor, known by the key in a dashboard's address.


def summary(store: "Store", key: str) -> Summary:
    return store.results.summary(_class(store, key))


def places(store: "Store", key: str) -> dict[int, Place]:
    _class(store, key)
    return store.results.places()


def member_history(store: "Store", key: str, id: int) -> tuple[Class, Member, list[Saved]]:
    member, student = store.classes.member(group := _class(store, key), id)
    return group, member, store.attempts.of(student)


def member_attempt(store: "Store", key: str, id: int, attempt: int) -> tuple[Member, Saved, str]:
    member, student = store.classes.member(_class(store, key), id)
    return member, *store.attempts.reopen(student, attempt)


def latest(
    store: "Store", key: str, at: Collection[int] | None, rule: str, count: int
) -> tuple[Class, list[tuple[Member, Saved]]]:
    group = _class(store, key)
    return group, list(store.results.attempts(group, at, rule, count))


def attempts_csv(store: "Store", key: str, lessons: Mapping[Place, str]) -> bytes:
    return exports.attempts_csv(store.results.attempts(_class(store, key)), lessons)


def _class(store: "Store", key: str) -> Class:
    return store.classes.opened_by("dashboard", key)
