"""Saving an answer, and putting it back in its question on a later visit."""

from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache

from fastapi import Request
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

LONGEST_ANSWER = 20_000  # characters


async def save(
    request: Request, secret: str, live: LiveQuestion, attempt: Attempt, seen: str
) -> None:
    """Returns only once the attempt is committed."""
    if sum(len(text) + 1 for text in attempt.given) > LONGEST_ANSWER:
        raise TooLarge(f"It is longer than {LONGEST_ANSWER:,} characters.")
    sent, syllabus = submission(live, attempt, seen), await syllabus_of(request)
    lessons = {sent.lesson, *syllabus.lessons_with(sent.name)} if live.entry else set()
    await course_of(request).write(jobs.record, secret, sent, lessons)


async def restored(live: LiveQuestion, attempts: Iterable[Saved]) -> Markup:
    """The question with the latest answer to it, or else with the solution that was seen."""
    latest = max(attempts, key=lambda each: (each.outcome != "solution", each.repeated))
    return await here_or_in_a_thread(live.is_heavy_for(latest.given), _restored, live, latest)


def _restored(live: LiveQuestion, latest: Saved) -> Markup:
    if latest.wording != digest(_blank(live)):
        notice = Markup('This has changed since <a href="{}">your last attempt</a>.')
        notice = notice.format(address("progress", "attempts", str(latest.id)))
        return live.html(Attempt(), notice=notice)
    act = "solve" if latest.outcome == "solution" else "check"
    return _regraded(live, tuple(latest.given), act)


@lru_cache(maxsize=1024)
def _regraded(live: LiveQuestion, given: tuple[str, ...], act: str) -> Markup:
    """Every visit to a lesson asks for the same again."""
    return live.html(live.question.attempt(given, act))


def submission(live: LiveQuestion, attempt: Attempt, seen: str) -> Submission:
    kind, verdict = live.question.kind, attempt.verdict
    outcome: Outcome = "solution" if not verdict else "right" if verdict.correct else "wrong"
    lesson, name = (live.entry.slug, live.id) if live.entry else (PRACTICE, kind)
    rule = verdict.rule if verdict else ""
    return Submission(
        lesson, name, live.variant, kind, attempt.given, outcome, rule, _blank(live), str(seen)
    )


@lru_cache(maxsize=512)
def _blank(live: LiveQuestion) -> str:
    """The question with no answer, and with nothing that says where in the book it stands."""
    return str(replace(live, url="", heading="", link="", playground="").html(Attempt()))
