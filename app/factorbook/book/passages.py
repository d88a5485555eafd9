"""The passages that put each faulty rule right, as the lessons' front matter names them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from markupsafe import Markup

from factorbook.book.entry import Entry
from factorbook.errors import FactorbookError, unknown
from factorbook.questions.rules import RULES


@dataclass(frozen=True)
class Passage:
    entry: Entry
    id: str

    @property
    def url(self) -> str:
        return self.entry.url_of(self.id)

    @property
    def title(self) -> Markup:
        label = self.entry.outline.targets[self.id].label
        return self.entry.author.label(label) or self.entry.title


def passage_for(rule: str, entries: Iterable[Entry]) -> Passage | None:
    """In the first lesson that names one."""
    for entry in entries:
        if (id := entry.front.teaches.get(rule)) and id in entry.outline.targets:
            return Passage(entry, id)
    return None


def problems(entry: Entry) -> Iterator[FactorbookError]:
    for rule, id in entry.front.teaches.items():
        if rule not in RULES:
            message = unknown("faulty rule", rule, RULES).message
        elif id not in entry.outline.targets:
            message = unknown("anchor", id, entry.outline.targets, "in this lesson").message
        else:
            continue
        yield FactorbookError(message, file=entry.file, line=entry.line_of("teaches", rule))
