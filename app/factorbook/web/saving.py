"""Grading and saving an answer, and putting it back in its question on a later visit."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from markupsafe import Markup

from factorbook.book.urls import address
from factorbook.course import jobs
from factorbook.course.keys import digest
from factorbook.course.records import PRACTICE, Outcome, Saved, Submission
from factorbook.errors import TooLarge
from factorbook.questions.base import Attempt
from factorbook.web.course import course_of
from factorbook.web.live import LiveQuestion
from factorbook.web.replies import here_or_in_a_thread, syllabus_of

LONGEST_ANSWER, SHORT_ANSWER = 20_000, 1000  # characters


async def save(
    request: Request, secret: str, live: LiveQuestion, attempt: Attempt, seen: str
) -> None:
    """Returns only once the attempt is committed."""
    if sum(len(text) + 1 for text in attempt.given) > LONGEST_ANSWER:
        raise TooLarge(f"It is longer than {LONGEST_ANSWER:,} characters.")
    sent, syllabus = submission(live, attempt, seen), await syllabus_of(request)
    lessons = {sent.lesson, *syllabus.lessons_with(sent.name)} if live.entry else set()
    await course_of(request).write(jobs.record, secret, sent, lessons)


async def history_of(
    request: Request, held: str, names: Collection[str] | None = None
) -> list[Saved]:
    """With no cookie there is none to look up."""
    return await course_of(request).read(jobs.history, held, names) if held else []


async def restored(live: LiveQuestion, attempts: Iterable[Saved]) -> str:
    """The question with the latest answer to it, or else with the solution that was seen."""
    latest = max(attempts, key=lambda each: (each.outcome != "solution", each.repeated))
    if latest.wording != digest(await here_or_in_a_thread(live.question.heavy, blank, live)):
        notice = Markup('This has changed since <a href="{}">your last attempt</a>.')
        notice = notice.format(address("progress", "attempts", str(latest.id)))
        return await run_in_threadpool(live.html, Attempt(), notice=notice)
    act = "solve" if latest.outcome == "solution" else "check"
    return (await graded(live, latest.given, act))[1]


async def graded(live: LiveQuestion, given: Sequence[str], act: str) -> tuple[Attempt, str]:
    """The attempt, and its HTML if there is a verdict or a solution to show."""
    long = sum(len(text) + 1 for text in given) > SHORT_ANSWER
    grade = _graded if long else _kept
    return await here_or_in_a_thread(long or live.question.heavy, grade, live, tuple(given), act)


def _graded(live: LiveQuestion, given: tuple[str, ...], act: str) -> tuple[Attempt, str]:
    attempt = live.question.attempt(given, act)
    return attempt, live.html(attempt) if attempt.verdict or attempt.solution else ""


# Much of a class gives the same few answers, and every later visit asks for them again.
_kept = lru_cache(maxsize=2048)(_graded)


def submission(live: LiveQuestion, attempt: Attempt, seen: str) -> Submission:
    kind, verdict = live.question.kind, attempt.verdict
    outcome: Outcome = "solution" if not verdict else "right" if verdict.correct else "wrong"
    lesson, name = (live.entry.slug, live.id) if live.entry else (PRACTICE, kind)
    rule = verdict.rule if verdict else ""
    return Submission(
        lesson, name, live.variant, kind, attempt.given, outcome, rule, blank(live), str(seen)
    )


@lru_cache(maxsize=512)
def blank(live: LiveQuestion) -> str:
    """The question with no answer, and with nothing that says where in the book it stands."""
    return str(replace(live, url="", heading="", link="", playground="").html(Attempt()))
