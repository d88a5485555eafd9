"""The way from a request to the database, whose work is done by `course.clerk` in two processes:
one for students, and one for the longer jobs of instructors."""

import asyncio
import logging
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeVar, TypeVarTuple, cast

from anyio import BrokenWorkerProcess, to_process
from fastapi import Request

from factorbook.course import clerk, jobs
from factorbook.course.clerk import Job
from factorbook.course.location import Location
from factorbook.course.records import Unavailable
from factorbook.web.rates import Rates

if TYPE_CHECKING:
    from factorbook.course.store import Store

T = TypeVar("T")
Given = TypeVarTuple("Given")

SECONDS = 5
HEAD_START = 1  # seconds, for the first page
NUDGE_SECONDS = 240  # anyio stops a process that has been idle for 300

_log = logging.getLogger("uvicorn.error")


class Course:
    def __init__(self, location: Location):
        self.location, self.rates = location, Rates()
        self._waiting: list[tuple[Job, asyncio.Future[Any]]] = []
        self._carrier: asyncio.Task[None] | None = None
        self._reporting = asyncio.Lock()
        self._fault = ""

    async def read(self, work: Callable[["Store", *Given], T], *arguments: *Given) -> T:
        return cast(T, self._checked(await self._in_next_batch(Job(False, work, arguments))))

    async def write(self, work: Callable[["Store", *Given], T], *arguments: *Given) -> T:
        """Returns only once the work is committed."""
        return cast(T, self._checked(await self._in_next_batch(Job(True, work, arguments))))

    async def report(
        self, work: Callable[["Store", *Given], T], *arguments: *Given, seconds: float = 0
    ) -> T:
        """A read of a whole class's work, for which no student has to wait."""
        async with self._reporting:
            (result,) = await self._send([Job(False, work, arguments)], seconds or SECONDS)
        return cast(T, self._checked(result))

    async def keep_ready(self) -> None:
        """Start both processes and migrate, unasked, so that no reader has to wait for either."""
        await asyncio.sleep(HEAD_START)
        while True:
            both = self.read(jobs.nothing), self.report(jobs.nothing)
            await asyncio.gather(*both, return_exceptions=True)
            await asyncio.sleep(NUDGE_SECONDS)

    async def close(self) -> None:
        if self._carrier:
            await to_process.run_sync(clerk.close, self.location)

    def _in_next_batch(self, job: Job) -> asyncio.Future[Any]:
        result = asyncio.get_running_loop().create_future()
        self._waiting.append((job, result))
        if not self._carrier or self._carrier.done():
            self._carrier = asyncio.create_task(self._carry())
        return result

    async def _carry(self) -> None:
        """Jobs that come during a trip go together on the next, so a crowd costs less a head."""
        while self._waiting:
            batch, self._waiting = self._waiting, []
            results = await self._send([job for job, _ in batch], SECONDS)
            for (_, future), result in zip(batch, results, strict=True):
                if not future.cancelled():
                    future.set_result(result)

    async def _send(self, batch: Sequence[Job], seconds: float) -> list[Any]:
        try:
            return await to_process.run_sync(
                clerk.do, self.location, batch, seconds, cancellable=True
            )
        except (BrokenWorkerProcess, OSError):
            return [Unavailable("The process that keeps progress has stopped.")] * len(batch)
        except Exception as error:  # every request in the batch must hear of it
            return [error] * len(batch)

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
