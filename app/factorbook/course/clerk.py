"""The process that does a server's database work. Jobs that come together are done together.

Threads of the server would not do: every call into the driver gives up the interpreter lock, and
a busy server takes a millisecond to hand it back.
"""

import pickle
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, suppress
from queue import SimpleQueue
from socket import SHUT_RD, socket
from threading import Thread
from typing import TYPE_CHECKING, Any, NamedTuple

from factorbook.course.location import Location
from factorbook.course.records import Unavailable

if TYPE_CHECKING:
    from factorbook.course.store import Store

THREADS = 8
GATHERING = 0.01  # seconds after several jobs, so that a crowd's next batch is worth a commit
SECONDS_A_JOB = 0.02  # added to the time allowed, so that a crowd is not taken for an outage
SIZE_BYTES = 8  # that give the size of each reply


class Job(NamedTuple):
    work: Callable[..., Any]
    arguments: tuple[object, ...]
    seconds: float
    writes: bool = False

    def __call__(self, store: "Store") -> Any:
        return self.work(store, *self.arguments)


class Clerk:
    def __init__(self, location: Location):
        from factorbook.course.database import Database  # so that the server never loads SQLAlchemy

        self._database, self._threads = Database(location), ThreadPoolExecutor(THREADS)
        self._is_sqlite = bool(location.file)

    def do(self, batch: Sequence[Job]) -> list[Any]:
        """Each job's result, or its error. One that takes too long is left behind in its thread."""
        groups, seconds = self._grouped(batch), max(job.seconds for job in batch)
        running = [self._threads.submit(self._together, [batch[i] for i in g]) for g in groups]
        wait(running, seconds + len(batch) * SECONDS_A_JOB)
        done: dict[int, Any] = {}
        for group, future in zip(groups, running, strict=True):
            done.update(zip(group, _so_far(future), strict=False))
        late = Unavailable(f"The database took more than {seconds} seconds.")
        return [done.get(place, late) for place in range(len(batch))]

    def close(self) -> None:
        self._database.close()

    def _grouped(self, batch: Sequence[Job]) -> list[list[int]]:
        """SQLite takes one writer at a time, so its writes share a transaction and one wait for
        the disk. On PostgreSQL two such groups could deadlock."""
        if not self._is_sqlite:
            return [[place] for place in range(len(batch))]
        sorts = {job.writes for job in batch}
        return [[i for i, job in enumerate(batch) if job.writes == sort] for sort in sorts]

    def _together(self, jobs: Sequence[Job]) -> list[Any]:
        transact = self._database.write if jobs[0].writes else self._database.read
        try:
            return transact(lambda store: [job(store) for job in jobs])
        except Exception as error:
            if len(jobs) == 1 or isinstance(error, Unavailable):
                return [error] * len(jobs)
        # One job was refused, and that has undone the others.
        return [result for job in jobs for result in self._together([job])]


def serve(location: Location, line: socket) -> None:
    """Until the server hangs up, or dies."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # it is for the server, which has jobs to finish
    signal.signal(signal.SIGTERM, lambda *_: line.shutdown(SHUT_RD))  # end as after a hang-up
    with closing(Clerk(location)) as clerk, suppress(OSError):
        for batch in _batches(line):
            reply = pickle.dumps(clerk.do(batch))
            line.sendall(len(reply).to_bytes(SIZE_BYTES) + reply)
            time.sleep(GATHERING * (len(batch) > 1))


def _batches(line: socket) -> Iterator[list[Job]]:
    jobs: SimpleQueue[Job | None] = SimpleQueue()

    def listen() -> None:
        try:
            with suppress(EOFError, OSError), line.makefile("rb") as stream:
                while True:
                    jobs.put(pickle.load(stream))
        finally:
            jobs.put(None)

    Thread(target=listen, daemon=True).start()
    while first := jobs.get():
        others = [jobs.get() for _ in range(jobs.qsize())]
        yield [first, *filter(None, others)]
        if None in others:
            return


def _so_far(future: Future[list[Any]]) -> list[Any]:
    return [] if future.cancel() or not future.done() else future.result()
