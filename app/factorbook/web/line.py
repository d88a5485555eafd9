"""A line to a clerk's process. Jobs go down it at once, and results come back in the same order.

A library's process pool takes threads, or several turns of the event loop, for each job. On a busy
server either would be most of the wait.
"""

import asyncio
import multiprocessing
import pickle
import socket
from collections import deque
from contextlib import suppress
from typing import Any

from factorbook.course import clerk
from factorbook.course.location import Location
from factorbook.course.records import Unavailable


class Line:
    """The process is started by the first job, and again if it has died."""

    def __init__(self, location: Location):
        self._location = location
        self._owed: deque[asyncio.Future[Any]] = deque()
        self._writer: asyncio.StreamWriter | None = None
        self._connecting = asyncio.Lock()

    async def send(self, job: clerk.Job) -> object:
        """The job's result, or its error."""
        try:
            writer = self._writer or await self._connect()
        except OSError as error:
            return Unavailable(f"Cannot start the process that keeps progress: {error}.")
        writer.write(pickle.dumps(job))
        self._owed.append(result := asyncio.get_running_loop().create_future())
        return await result

    async def close(self) -> None:
        """Waits for the clerk to finish its jobs and close the database."""
        if self._writer:
            self._writer.write_eof()
            await self._listening

    async def _connect(self) -> asyncio.StreamWriter:
        async with self._connecting:
            if not self._writer:
                ours, theirs = socket.socketpair()
                with theirs:
                    multiprocessing.get_context("spawn").Process(
                        target=clerk.serve, args=(self._location, theirs), daemon=True
                    ).start()
                reader, self._writer = await asyncio.open_connection(sock=ours)
                self._listening = asyncio.create_task(self._listen(reader, self._writer))
            return self._writer

    async def _listen(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            with suppress(EOFError, OSError):
                while True:
                    size = int.from_bytes(await reader.readexactly(clerk.SIZE_BYTES))
                    for result in pickle.loads(await reader.readexactly(size)):
                        self._settle(result)
        finally:
            writer.close()
            self._writer = None
            while self._owed:
                self._settle(Unavailable("The process that keeps progress has stopped."))

    def _settle(self, result: object) -> None:
        if not (waiting := self._owed.popleft()).cancelled():
            waiting.set_result(result)
