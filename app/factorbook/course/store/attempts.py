"""Attempts. What a student gave, saw and was told is never changed once it is stored."""

import json
import time
from collections.abc import Collection
from typing import Any

from sqlalchemy import Row, Select, bindparam, select

from factorbook.course.records import Place, Saved, Submission, Unknown
from factorbook.course.store.part import Part
from factorbook.course.store.snapshots import Snapshots
from factorbook.course.store.tables import attempts, questions, snapshots

# Attempts of one student that agree in these are one attempt, sent again.
_SAME = ("question", "variant", "blank", "given", "outcome")

SAVED = (
    select(
        attempts.c.id,
        *questions.c["lesson", "name", "shared"],
        *attempts.c["variant", "kind", "given", "outcome", "rule", "first", "made", "repeated"],
        snapshots.c.digest,
    )
    .join_from(attempts, questions)
    .join(snapshots, snapshots.c.id == attempts.c.blank)
    .order_by(attempts.c.id)
)
_EARLIER = select(attempts).filter_by(
    student=bindparam("student"), question=bindparam("question"), variant=bindparam("variant")
)
_THEIRS = SAVED.where(attempts.c.student == bindparam("student"))
_THEIRS_AT = _THEIRS.where(questions.c.name.in_(bindparam("names", expanding=True)))
_CHANGE = attempts.update().filter_by(id=bindparam("changed"))
_NAMED = select(questions).filter_by(book=bindparam("book"), name=bindparam("name")).order_by("id")


class Attempts(Part):
    def record(self, student: int, sent: Submission, lessons: Collection[str] = ()) -> int:
        """`lessons` are those that now have a question with this id. The student must be locked."""
        shots, now = Snapshots(self.sql, self.book), time.time()
        row = {
            "question": self._question(sent, lessons),
            "variant": sent.variant,
            "blank": shots.keep(sent.blank),
            "given": json.dumps(list(sent.given)),
            "outcome": sent.outcome,
        }
        earlier = self.sql.execute(_EARLIER, {"student": student, **row}).mappings().all()
        if same := next((e for e in earlier if all(e[key] == row[key] for key in _SAME)), None):
            self._change(same["id"], repeated=now)
            return int(same["id"])
        row |= {"kind": sent.kind, "rule": sent.rule, "seen": shots.keep(sent.seen, sent.blank)}
        return self._add(
            attempts, student=student, first=not earlier, made=now, repeated=now, **row
        )

    def of(self, student: int | None, names: Collection[str] | None = None) -> list[Saved]:
        """Oldest first; with `names`, only at questions with those ids."""
        if names is None:
            return self._all(_THEIRS, student=student)
        return self._all(_THEIRS_AT, student=student, names=list(names))

    def reopen(self, student: int | None, id: int) -> tuple[Saved, str]:
        """An attempt, with the HTML that the student was sent."""
        if not (found := self._all(_THEIRS.where(attempts.c.id == id), student=student)):
            raise Unknown("There is no such attempt here.")
        blank, seen = self.sql.execute(select(*attempts.c["blank", "seen"]).filter_by(id=id)).one()
        shots = Snapshots(self.sql, self.book)
        return found[0], shots.text(seen, shots.text(blank))

    def hand_over(self, giver: int, taker: int) -> None:
        """Merge two histories, as if one student had made them in that order."""
        both = select(attempts).where(attempts.c.student.in_([giver, taker])).order_by("id")
        sent: set[tuple[object, ...]] = set()
        tried: set[tuple[object, ...]] = set()
        for row in self.sql.execute(both).mappings().all():
            same = tuple(row[key] for key in _SAME)
            first = same[:2] not in tried
            if same in sent:  # it stays with the giver, to be erased
                self._change(row["id"], student=giver)
            elif (row["student"], row["first"]) != (taker, first):
                self._change(row["id"], student=taker, first=first)
            sent.add(same)
            tried.add(same[:2])

    def _question(self, sent: Submission, lessons: Collection[str]) -> int:
        """A question that has moved to another lesson keeps its row, and so its attempts."""
        rows = self.sql.execute(_NAMED, {"book": self.book, "name": sent.name}).all()
        shared = len(lessons) > 1
        for row in rows:
            if row.lesson in lessons and row.shared != shared:
                self.sql.execute(questions.update().filter_by(id=row.id), {"shared": shared})
        if here := [row.id for row in rows if row.lesson == sent.lesson]:
            return int(here[0])
        if len(lessons) == 1 and (moved := [r.id for r in rows if r.lesson and not r.shared]):
            self.sql.execute(questions.update().filter_by(id=moved[0]), {"lesson": sent.lesson})
            return int(moved[0])
        place = Place(sent.lesson, sent.name, shared)
        return self._add(questions, book=self.book, **place._asdict())

    def _change(self, id: int, **values: object) -> None:
        self.sql.execute(_CHANGE, {"changed": id, **values})

    def _all(self, query: Select[*tuple[Any, ...]], **values: object) -> list[Saved]:
        return [saved(row) for row in self.sql.execute(query, values)]


def saved(row: Row[*tuple[Any, ...]]) -> Saved:
    """From a row that starts with the columns of `SAVED`."""
    id, lesson, name, shared, variant, kind, given, *rest = row[:13]
    return Saved(id, Place(lesson, name, shared), variant, kind, json.loads(given), *rest)
