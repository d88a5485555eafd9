"""What a class has done. The database does the counting, so that few rows come back."""

from collections.abc import Collection, Iterator
from typing import Any

from sqlalchemy import ColumnElement, Select, Text, case, cast, func, select

from factorbook.course.records import Class, Member, Place, Saved, Summary, Tally
from factorbook.course.store.attempts import SAVED, saved
from factorbook.course.store.part import Part
from factorbook.course.store.tables import attempts, members, questions

_RIGHT = attempts.c.outcome == "right"
_MEMBER = members.c["id", "name", "joined"]


class Results(Part):
    def summary(self, group: Class) -> Summary:
        counts = self.solved(group), self.first_tries(group), self.misconceptions(group)
        return Summary(group, self.places(), *counts)

    def places(self) -> dict[int, Place]:
        query = select(*questions.c["id", "lesson", "name", "shared"]).filter_by(book=self.book)
        return {row.id: Place(*row[1:]) for row in self.sql.execute(query)}

    def solved(self, group: Class) -> dict[Member, set[int]]:
        """The questions, numbered as in `places`, that each member has had right."""
        listed = select(func.aggregate_strings(cast(attempts.c.question, Text), " "))
        theirs = listed.where(attempts.c.student == members.c.student, _RIGHT).scalar_subquery()
        rows = self.sql.execute(select(*_MEMBER, theirs).where(members.c.class_id == group.id))
        return {Member(*row[:3]): set(map(int, (row[3] or "").split())) for row in rows}

    def first_tries(self, group: Class) -> dict[int, Tally]:
        query = _within(group, attempts.c.question, func.count(case((_RIGHT, 1))), func.count())
        rows = self.sql.execute(query.where(attempts.c.first).group_by(attempts.c.question))
        return {question: Tally(right, tried) for question, right, tried in rows}

    def misconceptions(self, group: Class) -> dict[str, int]:
        query = _within(group, attempts.c.rule, func.count(attempts.c.student.distinct()))
        rows = self.sql.execute(query.where(attempts.c.rule != "").group_by(attempts.c.rule))
        return dict(rows.all())

    def attempts(
        self, group: Class, at: Collection[int] | None = None, rule: str = "", newest: int = 0
    ) -> Iterator[tuple[Member, Saved]]:
        """All of them; or those at these questions, or diagnosed with this rule."""
        query = SAVED.add_columns(*_MEMBER).join(members, members.c.student == attempts.c.student)
        query = query.where(members.c.class_id == group.id)
        query = query if at is None else query.where(attempts.c.question.in_(at))
        query = query.where(attempts.c.rule == rule) if rule else query
        if newest:
            query = query.order_by(None).order_by(attempts.c.id.desc()).limit(newest)
        for row in self.sql.execute(query, execution_options={"yield_per": 2000}):
            yield Member(*row[-3:]), saved(row)


def _within(group: Class, *columns: ColumnElement[Any]) -> Select[*tuple[Any, ...]]:
    theirs = members.join(attempts, members.c.student == attempts.c.student)
    return select(*columns).select_from(theirs).where(members.c.class_id == group.id)
