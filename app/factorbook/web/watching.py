"""Following a book's files while its author edits them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from secrets import token_hex

from starlette.datastructures import State
from watchfiles import awatch

from factorbook.book import Book
from factorbook.web.site import Site

QUIET_MS = 20  # a save is over when its folder has been still for this long
MOST_WAIT_MS = 100  # for that stillness, which never comes if a log is being written there
# Shared and mounted drives send no notice of a change, so the files are also looked at this often.
LOOK_MS = 200


class Watcher:
    """Puts a new edition of the site in the application's state whenever the book changes."""

    def __init__(self, state: State):
        self._state = state
        self._stopped = asyncio.Event()
        self._publish(state.site.book)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        watching = asyncio.create_task(self._watch())
        yield
        self.stop()
        await watching

    async def _watch(self) -> None:
        while not self._stopped.is_set():
            try:
                await self._look()
                await self._watch_these_folders()
            except OSError:  # a folder has just gone, or the system will watch no more of them
                await asyncio.sleep(LOOK_MS / 1000)

    async def editions(self) -> AsyncIterator[str]:
        """The present edition, and then each new one until the server stops."""
        while not self._stopped.is_set():
            superseded = self._superseded
            yield self._state.site.edition
            await superseded.wait()

    def stop(self) -> None:
        self._stopped.set()
        self._superseded.set()

    async def _watch_these_folders(self) -> None:
        """Not those below them: a lone lesson may lie in a home folder with a million files."""
        folders = self._state.site.book.folder.places()
        async for _ in awatch(
            *folders,
            recursive=False,
            watch_filter=None,
            step=QUIET_MS,
            debounce=MOST_WAIT_MS,
            rust_timeout=LOOK_MS,
            yield_on_timeout=True,
            stop_event=self._stopped,
        ):
            await self._look()
            if not self._state.site.book.folder.places() <= folders:
                return

    async def _look(self) -> None:
        book = self._state.site.book
        if await asyncio.to_thread(book.folder.has_changed):
            reopened = await asyncio.to_thread(Book, book.path, book)
            superseded = self._superseded
            self._publish(reopened)
            superseded.set()

    def _publish(self, book: Book) -> None:
        self._state.site = Site(book, edition=token_hex(6))
        self._superseded = asyncio.Event()
