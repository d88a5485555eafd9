"""A few processes for heavy requests, so that one reader never stalls the others.

Threads would not do: Graphviz holds the interpreter lock, and a thread cannot be stopped.
"""

import asyncio
import multiprocessing
import os
import sys
from collections.abc import Callable, Hashable
from concurrent.futures import BrokenExecutor, Future
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

from factorbook.book import Book
from factorbook.errors import FactorbookError, TooLarge
from factorbook.web import restraint
from factorbook.web.allowance import Allowance
from factorbook.web.site import Site

PROCESSES = 2
MOST_WAITING = 64
SECONDS = 30  # of a core's time, so that a request is not refused for others being busy
PATIENCE = 4 if sys.platform == "linux" else 1  # times as long by the clock

T = TypeVar("T")


class Busy(FactorbookError):
    """Too many heavy requests are waiting already."""


class Pool:
    """Each process opens the book for itself, and keeps what it has compiled."""

    def __init__(self, seconds: int | None = None):
        self.seconds = seconds or SECONDS
        self.waiting, self._allowance = 0, Allowance()

    async def run_or_do(
        self, site: Site, heavy: bool, job: Callable[..., T], subject: Hashable, *arguments: object
    ) -> T:
        """A light job is done here and now, unless its subject has had its share of that."""
        if heavy or self._allowance.is_spent(subject):
            return await self.run(site, job, subject, *arguments)
        with self._allowance.charging(subject):
            return job(site, subject, *arguments)

    async def run(self, site: Site, job: Callable[..., T], *arguments: object) -> T:
        """`job(site, *arguments)`, in another process."""
        if self.waiting >= MOST_WAITING:
            raise Busy("The server is busy with other large models. Try again in a moment.")
        if not self._processes.active:  # it has broken, and only a new one will work
            self.close()
            del self._processes
        self.waiting += 1
        try:
            task = [self.seconds, site.book.path, site.edition, job, *arguments]
            running: Future[T] = self._processes.schedule(
                _work, task, timeout=PATIENCE * self.seconds
            )
            return await asyncio.wrap_future(running)
        except BrokenExecutor:
            raise Busy("The server lost this request. Try again.") from None
        except (TimeoutError, ProcessExpired, MemoryError) as error:
            late = f"This took longer than the {self.seconds} seconds allowed."
            large = f"This needs more than the {restraint.BYTES >> 30} GB of memory allowed."
            raise TooLarge(late if restraint.ran_out_of_time(error) else large) from None
        finally:
            self.waiting -= 1

    def start(self) -> None:
        """A process starts at the server's priority, which is best done before a class arrives.
        It loads little until it has a job."""
        self._processes.schedule(restraint.allow, [0])

    def close(self) -> None:
        if "_processes" in vars(self):
            self._processes.stop()  # type: ignore[no-untyped-call]
            self._processes.join()

    @cached_property
    def _processes(self) -> ProcessPool:
        context: Any = multiprocessing.get_context("spawn")
        return ProcessPool(PROCESSES, initializer=restraint.begin, context=context)


def _work(seconds: int, book: Path, edition: str, job: Callable[..., T], *arguments: object) -> T:
    restraint.allow(seconds)
    try:
        return job(_site(book, edition), *arguments)
    except MemoryError:
        os._exit(1)  # its caches may be what is full, and the pool starts a fresh process
    finally:
        restraint.allow(0)


@lru_cache(maxsize=1)
def _site(book: Path, edition: str) -> Site:
    return Site(Book(book), edition)
