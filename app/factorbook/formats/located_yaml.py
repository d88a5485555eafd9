"""YAML in which every scalar is text, exactly as typed, and every value knows its line."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import yaml

from factorbook.errors import FactorbookError, TooLarge

MOST_DEPTH = 32
MOST_REPEATED = 1_000_000  # characters that aliases may repeat, in all

# The line of a value, and the places of its parts by key or index.
Place = tuple[int, Mapping[str | int, Any]]
_NO_PARTS: Mapping[str | int, Place] = {}

_QUOTE = "Put the whole text in single quotes."
_BACKSLASH = (
    "Inside double quotes a backslash starts an escape, which spoils TeX. "
    "Use single quotes, or double each backslash."
)
_INDENT = "Check that this line is indented like its neighbours."
_ADVICE = {
    "mapping values are not allowed": (
        f"A colon followed by a space cannot be part of unquoted text. {_QUOTE} "
        "If this is meant as a new key, indent it like its neighbours."
    ),
    "escape": _BACKSLASH,
    "hexdecimal": _BACKSLASH,
    "quoted scalar": "A quotation mark is opened here and never closed.",
    "cannot start any token": f"Unquoted text cannot start with `, @ or %. {_QUOTE}",
    "an alias": f"Unquoted text cannot start with *. {_QUOTE}",
    "an anchor": f"Unquoted text cannot start with &. {_QUOTE}",
    "block scalar": f"Unquoted text cannot start with > or |. {_QUOTE}",
    "flow sequence": "Close the list with ], and quote any item that holds brackets or braces.",
    "flow mapping": "Close the braces, and quote any item that holds brackets or braces.",
    "nesting depth": f"It is nested more than {MOST_DEPTH} deep.",
    "simple key": "Write `key: value`, with a space after the colon.",
    "did not find expected": f"{_INDENT} If its text starts with a quote or a bracket: {_QUOTE}",
}
# What the legal escapes in "\theta", "\beta", "\Pa" or "\nu" leave behind.
_SPOILT_TEX = re.compile(
    r"[\a\b\x1b\f\r\t\v\x85\u2028\u2029][A-Za-z]|\n(u|eq?|eg|abla|ot|otin|mid)(?![A-Za-z.])"
)
_UNPRINTABLE = re.compile(r"[\x00-\x08\v\f\x0e-\x1f\x7f-\x84\x86-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Document:
    """`value` is made of dicts, lists and strings, or is None if the text held nothing."""

    value: Any
    place: Place

    def line(self, *path: str | int) -> int:
        """The line of the deepest part of the path that exists."""
        place = self.place
        for step in path:
            if step not in place[1]:
                break
            place = place[1][step]
        return place[0]


def parse(text: str, first_line: int = 1) -> Document:
    """Read one YAML document, which starts at `first_line` of its file."""
    if found := _UNPRINTABLE.search(text):
        line = first_line + text.count("\n", 0, found.start())
        raise FactorbookError(f"Remove the control character U+{ord(found[0]):04X}.", line=line)
    try:
        return _Builder(yaml.parse(text, yaml.CBaseLoader), first_line).document()
    except yaml.MarkedYAMLError as error:
        raise _explain(error, text, first_line) from None
    except UnicodeDecodeError:  # from the percent escapes of a tag
        raise FactorbookError(f"Text cannot start with !. {_QUOTE}", line=first_line) from None


def _explain(error: yaml.MarkedYAMLError, text: str, first_line: int) -> FactorbookError:
    problem = f"{error.problem} {error.context or ''}".strip()
    # Something left open is noticed far below the line that needs mending.
    left_open = re.search(r"simple key|flow (seq|map)|unexpected (end|document)", problem)
    mark = error.context_mark if left_open else error.problem_mark
    lines = text.split("\n")
    index = min(mark.line if mark else 0, len(lines) - 1)
    advice = next((advice for sign, advice in _ADVICE.items() if sign in problem), _INDENT)
    if re.match(r" *\t", lines[index]):
        advice = "Indent with spaces, not tabs."
    elif any(re.search(r"(^ *|:)\xa0", line) for line in lines[max(index - 1, 0) : index + 1]):
        advice = "Replace the no-break space, on this line or the one above, with a plain space."
    return FactorbookError(f"This is not valid YAML ({problem}). {advice}", line=first_line + index)


class _Builder:
    """Builds values from the parser's events, so that limits apply before the work is done."""

    def __init__(self, events: Iterator[Any], first_line: int):
        self.events = events
        self.first_line = first_line
        self.anchors: dict[str, tuple[Any, Place, int]] = {}
        self.size = self.repeated = 0

    def document(self) -> Document:
        starts = (event for event in self.events if isinstance(event, yaml.DocumentStartEvent))
        if next(starts, None) is None:
            return Document(None, (self.first_line, _NO_PARTS))
        value, place = self.node(next(self.events), 0)
        if second := next(starts, None):
            raise self.error(second, "This `---` starts a second YAML document. Remove it.")
        return Document(None if value == "" else value, place)

    def node(self, event: Any, depth: int) -> tuple[Any, Place]:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if event.tag:
            raise self.error(event, f"Unquoted text cannot start with !. {_QUOTE}")
        if depth > MOST_DEPTH:
            raise TooLarge(f"This is nested more than {MOST_DEPTH} deep.", line=self.line(event))
        before = self.size
        self.size += 1
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value, parts = self.scalar(event), _NO_PARTS
        elif isinstance(event, yaml.SequenceStartEvent):
            value, parts = self.sequence(depth + 1)
        else:
            value, parts = self.mapping(depth + 1)
        place = (self.line(event), parts)
        if event.anchor:
            self.anchors[event.anchor] = (value, place, self.size - before)
        return value, place

    def scalar(self, event: yaml.ScalarEvent) -> str:
        if event.style == '"' and _SPOILT_TEX.search(event.value):
            raise self.error(event, _BACKSLASH)
        self.size += len(event.value)
        return str(event.value)

    def sequence(self, depth: int) -> tuple[list[Any], dict[str | int, Place]]:
        items: list[Any] = []
        parts: dict[str | int, Place] = {}
        while not isinstance(event := next(self.events), yaml.SequenceEndEvent):
            item, parts[len(items)] = self.node(event, depth)
            items.append(item)
        return items, parts

    def mapping(self, depth: int) -> tuple[dict[str, Any], dict[str | int, Place]]:
        items: dict[str, Any] = {}
        parts: dict[str | int, Place] = {}
        while not isinstance(event := next(self.events), yaml.MappingEndEvent):
            key, _ = self.node(event, depth)
            if not isinstance(key, str):
                raise self.error(event, f"A key cannot start with a bracket or a brace. {_QUOTE}")
            if key in items:
                raise self.error(event, f'"{key}" is given twice: first on line {parts[key][0]}.')
            items[key], place = self.node(next(self.events), depth)
            parts[key] = (self.line(event), place[1])
        return items, parts

    def alias(self, event: yaml.AliasEvent) -> tuple[Any, Place]:
        if event.anchor not in self.anchors:
            message = f"*{event.anchor} refers to no earlier &{event.anchor}. If it is just text:"
            raise self.error(event, f"{message} {_QUOTE}")
        value, place, size = self.anchors[event.anchor]
        self.size += size
        self.repeated += size
        if self.repeated > MOST_REPEATED:
            message = f"The aliases repeat more than {MOST_REPEATED:,} characters."
            raise TooLarge(message, line=self.line(event))
        return value, (self.line(event), place[1])

    def line(self, event: Any) -> int:
        return int(self.first_line + event.start_mark.line)

    def error(self, event: Any, message: str) -> FactorbookError:
        return FactorbookError(message, line=self.line(event))
