"""The way from a request to the database, whose work is done by `course.clerk` in two processes:
one for students, and one for the longer jobs of instructors."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, TypeVar, TypeVarTuple, cast

from fastapi import Request

from factorbook.course import jobs
from factorbook.course.clerk import Job
from factorbook.course.location import Location
from factorbook.course.records import Unavailable
from factorbook.web.line import Line
from factorbook.web.rates import Rates

if TYPE_CHECKING:
    from factorbook.course.store import Store

T = TypeVar("T")
Given = TypeVarTuple("Given")

SECONDS = 5
HEAD_START = 1  # seconds, for the first page

_log = logging.getLogger("uvicorn.error")


class Course:
    def __init__(self, location: Location):
        self.location, self.rates = location, Rates()
        self._students, self._instructors = Line(location), Line(location)
        self._reporting, self._fault = asyncio.Lock(), ""

    async def read(self, work: Callable[["Store", *Given], T], *arguments: *Given) -> T:
        result = await self._students.send(Job(work, arguments, SECONDS))
        return cast(T, self._checked(result))

    async def write(self, work: Callable[["Store", *Given], T], *arguments: *Given) -> T:
        """Returns only once the work is committed."""
        result = await self._students.send(Job(work, arguments, SECONDS, writes=True))
        return cast(T, self._checked(result))

    async def report(
        self, work: Callable[["Store", *Given], T], *arguments: *Given, seconds: float = 0
    ) -> T:
        """A read of a whole class's work, for which no student has to wait."""
        async with self._reporting:  # or several would share one limit of time
            result = await self._instructors.send(Job(work, arguments, seconds or SECONDS))
        return cast(T, self._checked(result))

    async def prepare(self) -> None:
        """Start both processes and migrate, unasked, so that no reader has to wait for either."""
        await asyncio.sleep(HEAD_START)
        for ask in (self.read, self.report):
            with suppress(Unavailable):
                await ask(jobs.nothing)

    async def close(self) -> None:
        await self._instructors.close()
        await self._students.close()

    def _checked(self, result: object) -> object:
        """The cause of an outage is for the server's log, once, and not for readers."""
        known, self._fault = self._fault, str(result) if isinstance(result, Unavailable) else ""
        if self._fault:
            if self._fault != known:
                _log.warning(self._fault)
            raise Unavailable("Progress cannot be reached just now. Try again soon.")
        if isinstance(result, Exception):
            raise result
        return result


def course_of(request: Request) -> Course:
    course: Course = request.app.state.course
    return course
