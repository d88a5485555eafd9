"""A reader's state: a few fields that travel as a query string."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cache
from typing import Self, TypeVar
from urllib.parse import parse_qs, quote_plus

from factorbook.errors import FactorbookError, TooLarge
from factorbook.figures.options import Fields

MOST_CHARACTERS = 60_000
ACTION = "act"
_TRACKING = ("utm_", "fbclid", "gclid")  # added to shared links by other sites

T = TypeVar("T", bound=Hashable)


class State(Fields):
    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def fields(self, start: Self) -> list[tuple[str, str]]:
        """The query's fields. Those with their default value here and at the start are left out."""
        return [
            (name, str(text))
            for name, default in _defaults(type(self))
            if not (value := getattr(self, name)) == getattr(start, name) == default
            for text in _texts(value)
        ]

    def updated(self, fields: Mapping[str, Sequence[str]]) -> dict[str, object]:
        """These fields with some replaced by text, ready to be validated."""
        values = dict(vars(self))
        for name, texts in fields.items():
            several = isinstance(values.get(name), tuple | Mapping)
            values[name] = [text for text in texts if text] if several else texts[-1]
        return values


def split_query(query: str) -> tuple[dict[str, list[str]], list[str]]:
    """A request's state fields, and its action: a verb and then its arguments."""
    if len(query) > MOST_CHARACTERS:
        raise TooLarge(f"A figure's link may have at most {MOST_CHARACTERS:,} characters.")
    try:
        fields = parse_qs(query, keep_blank_values=True, errors="strict")
    except UnicodeError:
        raise FactorbookError("This link is damaged: part of it is not text.") from None
    action = fields.pop(ACTION, [])
    return {key: texts for key, texts in fields.items() if not key.startswith(_TRACKING)}, action


def quoted(value: object) -> str:
    text = str(value)
    if text.isascii() and text.replace("=", "").isalnum():  # as nearly all are
        return text.replace("=", "%3D")
    return quote_plus(text)


def toggled(items: Collection[T], item: T) -> tuple[T, ...]:
    return tuple(each for each in items if each != item) if item in items else (*items, item)


def without(items: Collection[T], *unwanted: T) -> tuple[T, ...]:
    return tuple(each for each in items if each not in unwanted)


@cache
def _defaults(kind: type[State]) -> list[tuple[str, object]]:
    return [(name, field.default) for name, field in kind.model_fields.items()]


def _texts(value: object) -> Sequence[object]:
    if isinstance(value, tuple):
        return value or [""]
    if isinstance(value, Mapping):
        return [f"{name}={state}" for name, state in value.items()] or [""]
    return [value]
