"""The order in which lessons are read, and their numbers."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from factorbook.book.entry import Entry
from factorbook.book.front_matter import FrontMatter


def in_reading_order(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """By file name, except that lessons with numbers, or an order, take their places by those."""
    ordered = sorted(entries, key=_natural)
    _sort_some(ordered, _module_and_lesson)
    _sort_some(ordered, lambda front: front.order)
    numbers = [_number(entry, place) for place, entry in enumerate(ordered, 1)]
    if len(set(numbers)) < len(numbers):  # as when they start again in each module
        numbers = list(range(1, len(ordered) + 1))
    for entry, number in zip(ordered, numbers, strict=True):
        entry.number = number
    return tuple(ordered)


def _natural(entry: Entry) -> list[str]:
    """A key that puts 2 before 10."""
    return [re.sub(r"\d+", lambda digits: digits[0].zfill(20), entry.stem.casefold()), entry.stem]


def _module_and_lesson(front: FrontMatter) -> tuple[int, int] | None:
    if front.module_number is None and front.lesson_number is None:
        return None
    return front.module_number or 0, front.lesson_number or 0


def _sort_some(entries: list[Entry], key: Callable[[FrontMatter], Any]) -> None:
    """Sort the entries that have this key among their own places; the others stay put."""
    places = [place for place, entry in enumerate(entries) if key(entry.front) is not None]
    moved = sorted((entries[place] for place in places), key=lambda entry: key(entry.front))
    for place, entry in zip(places, moved, strict=True):
        entries[place] = entry


def _number(entry: Entry, place: int) -> int:
    return place if entry.front.lesson_number is None else entry.front.lesson_number
