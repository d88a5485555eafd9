"""Jobs that reach the database together must not share each other's fate, or results."""

import asyncio
import time

from factorbook.course import jobs
from factorbook.course.keys import new_secret
from factorbook.course.records import Submission, Unknown
from factorbook.web import course as way


def answer(given):
    return Submission("one", "two", "", "number", [given], "wrong", "", "blank", f"seen {given}")


def nap(store):
    time.sleep(0.005)


def together(*calls):
    async def gathered():
        return await asyncio.gather(*calls, return_exceptions=True)

    return asyncio.run(gathered())


def test_a_refused_job_undoes_its_own_work_and_no_other(start, url):
    course, secrets = start(url).state.course, [new_secret() for _ in range(20)]
    calls = [course.write(jobs.record, each, answer(each), ["one"]) for each in secrets]
    calls.insert(10, course.write(jobs.follow_link, secrets[0], "no such link"))
    results = together(*calls)
    assert isinstance(results.pop(10), Unknown)
    assert results == [None] * 20
    histories = together(*(course.read(jobs.history, each, None) for each in secrets))
    assert [[saved.given for saved in own] for own in histories] == [[[each]] for each in secrets]


def test_a_long_queue_is_not_taken_for_an_outage(start, file, monkeypatch):
    course = start(file).state.course
    assert together(course.read(jobs.nothing)) == [None]
    monkeypatch.setattr(way, "SECONDS", 0.2)
    assert together(*(course.read(nap) for _ in range(200))) == [None] * 200
