"""A class's results, laid against the book as it is today."""

from collections import defaultdict
from typing import NamedTuple

from factorbook.course.records import Member, Place, Summary, Tally
from factorbook.course.syllabus import Item, Syllabus
from factorbook.questions.rules import RULES


class Row(NamedTuple):
    member: Member
    solved: list[int]  # in each lesson of the syllabus


class Dashboard:
    def __init__(self, summary: Summary, syllabus: Syllabus):
        self.group, self.syllabus = summary.group, syllabus
        places = summary.places
        items = {id: syllabus.find(place) for id, place in places.items()}
        self.rows = [
            Row(member, list(syllabus.completion(map(items.get, solved)).values()))
            for member, solved in summary.solved.items()
        ]
        self.rows.sort(key=lambda row: (row.member.name.casefold(), row.member.id))
        found = summary.misconceptions.items()
        self.misconceptions = sorted((e for e in found if e[0] in RULES), key=lambda e: (-e[1], e))
        self.accuracy: dict[Item, Tally] = defaultdict(lambda: Tally(0, 0))
        self.elsewhere: dict[Place, Tally] = {}  # practice, and questions that have been removed
        for id, tally in sorted(summary.first_tries.items(), key=lambda e: places[e[0]]):
            if item := items[id]:
                right, tried = self.accuracy[item]
                self.accuracy[item] = Tally(right + tally.right, tried + tally.tried)
            else:
                self.elsewhere[places[id]] = tally
        self.accuracy = dict(self.accuracy)

    @property
    def completion(self) -> list[float]:
        """For each lesson, the share of its questions that the average student has had right."""
        return [
            sum(row.solved[i] for row in self.rows) / (len(items) * len(self.rows) or 1)
            for i, items in enumerate(self.syllabus.lessons.values())
        ]

    def hardest(self, count: int) -> list[Item]:
        missed = [item for item, tally in self.accuracy.items() if tally.right < tally.tried]
        # Laplace's rule, so that one miss by one student does not head the list.
        chance = {i: (self.accuracy[i].right + 1) / (self.accuracy[i].tried + 2) for i in missed}
        return sorted(missed, key=chance.__getitem__)[:count]
