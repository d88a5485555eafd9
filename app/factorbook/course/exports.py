"""Results as CSV for a spreadsheet, and a student's own data as JSON."""

import csv
import io
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING

from factorbook.course.records import Class, Member, Place, Saved

if TYPE_CHECKING:
    from factorbook.course.dashboard import Dashboard

# Where the list separator is a semicolon, a spreadsheet starts a new cell after one.
_FORMULA = re.compile(r"(^|[;\r\n])(?=[\s\"]*[=+\-@＝＋－＠])")
_COLUMNS = "Time (UTC),Lesson,Question,Variant,Kind,Answer,Outcome,First try,Misconception"


def completion_csv(board: "Dashboard") -> bytes:
    lessons, total = board.syllabus.lessons, len(board.syllabus.items)
    titles = [f"{e.number} {e.plain_title} (of {len(items)})" for e, items in lessons.items()]
    rows = ([member.name, member.id, sum(solved), *solved] for member, solved in board.rows)
    return _csv(["Name", "Student", f"Total (of {total})", *titles], rows)


def attempts_csv(attempts: Iterable[tuple[Member, Saved]], lessons: Mapping[Place, str]) -> bytes:
    """`lessons` says where each question is today."""
    rows = ([member.name, member.id, *_cells(each, lessons)] for member, each in attempts)
    return _csv(["Name", "Student", *_COLUMNS.split(",")], rows)


def own_data(history: Sequence[Saved], classes: Mapping[Class, Member]) -> dict[str, object]:
    seats = [
        {"class": group.name, "name": member.name, "joined": moment(member.joined)}
        for group, member in classes.items()
    ]
    fields = ("variant", "kind", "given", "outcome", "rule", "first")
    attempts = [
        {"time": moment(each.made), "lesson": each.place.lesson, "question": each.place.name}
        | {field: getattr(each, field) for field in fields}
        for each in history
    ]
    return {"timezone": "UTC", "classes": seats, "attempts": attempts}


def moment(seconds: float) -> str:
    """In UTC, and in the form that spreadsheets read as a time."""
    return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(seconds))


def _cells(attempt: Saved, lessons: Mapping[Place, str]) -> list[str]:
    return [
        moment(attempt.made),
        lessons.get(attempt.place, attempt.place.lesson) or "practice",
        attempt.place.name,
        attempt.variant,
        attempt.kind,
        # In brackets, or 1/4 would become a date.
        f"[{', '.join(attempt.given)}]",
        attempt.outcome,
        "yes" if attempt.first else "no",
        attempt.rule,
    ]


def _csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark."""
    writer = csv.writer(text := io.StringIO())
    writer.writerow(map(_inert, header))
    writer.writerows(map(_inert, row) for row in rows)
    return text.getvalue().encode("utf-8-sig", errors="replace")


@lru_cache(maxsize=4096)
def _inert(cell: object) -> object:
    return _FORMULA.sub(r"\1'", cell) if isinstance(cell, str) else cell
