"""The process that does a server's database work, a batch of jobs at a time.

Threads of the server would not do: every call into the driver gives up the interpreter lock, and
a busy server takes a millisecond to hand it back.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import cache
from signal import SIG_IGN, SIGINT, signal
from typing import TYPE_CHECKING, Any, NamedTuple

from factorbook.course.location import Location
from factorbook.course.records import Unavailable

if TYPE_CHECKING:
    from factorbook.course.database import Database
    from factorbook.course.store import Store

THREADS = 8
SECONDS_A_JOB = 0.02  # added to the time allowed, so that a crowd is not taken for an outage


class Job(NamedTuple):
    writes: bool
    work: Callable[..., Any]
    arguments: tuple[object, ...] = ()

    def __call__(self, store: "Store") -> Any:
        return self.work(store, *self.arguments)


def do(location: Location, batch: Sequence[Job], seconds: float) -> list[Any]:
    """Each job's result, or its error. One that takes too long is left behind in its thread."""
    database, threads = _opened(location)
    groups = _grouped(batch) if location.file else [[place] for place in range(len(batch))]
    running = [threads.submit(_together, database, [batch[i] for i in each]) for each in groups]
    wait(running, seconds + len(batch) * SECONDS_A_JOB)
    results: list[Any] = [Unavailable(f"The database took more than {seconds} seconds.")] * len(
        batch
    )
    for group, future in zip(groups, running, strict=True):
        for place, result in zip(group, _so_far(future), strict=False):
            results[place] = result
    return results


def close(location: Location) -> None:
    _opened(location)[0].close()


@cache
def _opened(location: Location) -> tuple["Database", ThreadPoolExecutor]:
    from factorbook.course.database import Database  # so that the server never loads SQLAlchemy

    signal(SIGINT, SIG_IGN)  # Ctrl+C is for the server, which has answers to finish saving
    return Database(location), ThreadPoolExecutor(THREADS)


def _grouped(batch: Sequence[Job]) -> list[list[int]]:
    """SQLite takes one writer at a time, so its writes share a transaction and one wait for the
    disk. On PostgreSQL two such groups could deadlock."""
    sorts = {job.writes for job in batch}
    return [[i for i, job in enumerate(batch) if job.writes == sort] for sort in sorts]


def _together(database: "Database", jobs: Sequence[Job]) -> list[Any]:
    transact = database.write if jobs[0].writes else database.read
    try:
        return transact(lambda store: [job(store) for job in jobs])
    except Exception as error:
        if len(jobs) == 1 or isinstance(error, Unavailable):
            return [error] * len(jobs)
    # One job was refused, and that has undone the others.
    return [result for job in jobs for result in _together(database, [job])]


def _so_far(future: Future[list[Any]]) -> list[Any]:
    return [] if future.cancel() or not future.done() else future.result()
