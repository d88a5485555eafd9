"""Preparing the whole book just after the server starts, so that no reader has to wait for it."""

import asyncio
import gc
from collections.abc import Callable, Mapping
from contextlib import suppress

from factorbook.book import Book
from factorbook.errors import FactorbookError
from factorbook.figures.base import handlers
from factorbook.web.live import LiveFigure
from factorbook.web.pool import PROCESSES, Pool
from factorbook.web.saving import blank
from factorbook.web.site import Address, Site

MODEL_BYTES = 2**18  # a larger model that no lesson uses waits until it is asked for
HEAD_START = 0.5  # seconds, for whoever opens the first page


async def warm_up(site: Site, pools: Mapping[str, Pool]) -> None:
    """A page at a time, so that a reader who comes meanwhile waits for one lesson at most."""
    await asyncio.sleep(HEAD_START)
    await _prepare(lambda: site.contents_page)
    for entry in site.book.entries:
        if entry.slug not in site.lesson_pages:
            await _prepare(site.lesson_page, entry.slug)
        await _prepare(_rehearse, site, entry.slug)
    await _prepare(lambda: (site.syllabus, site.index, site.glossary_page, site.notation_page))
    for name in site.book.model_names:
        await _prepare(_load, site.book, name)
    for pool in pools.values():
        pool.start()
    pool, figures = pools["lessons"], site.figures.copy().items()
    if heavy := [at for at, live in figures if at[0] == "figures" and _uses_pool(live)]:
        with suppress(FactorbookError):
            await asyncio.gather(*(pool.run(site, _open, heavy) for _ in range(PROCESSES)))


def _rehearse(site: Site, slug: str) -> None:
    """Do what a first click or answer would, for a class may send them all at once."""
    for placed in site.lesson(slug).figures.values():
        handlers(type(placed.figure))
    for name in site.lesson(slug).questions:
        blank(site.question(slug, name))


def _load(book: Book, name: str) -> None:
    if (file := book.model_file(name)) and file.stat().st_size <= MODEL_BYTES:
        book.model(name)


def _uses_pool(live: LiveFigure) -> bool:
    return live.placed.figure.heavy or live.placed.figure.batch > 1


async def _prepare(job: Callable[..., object], *arguments: object) -> None:
    with suppress(FactorbookError, OSError):  # whoever asks for that page will be told
        await asyncio.to_thread(job, *arguments)
    _spare_the_collector()


def _open(site: Site, figures: list[Address]) -> None:
    for live in map(site.figure, figures):
        live.html(live.placed.figure.respond(""))
    _spare_the_collector()


def _spare_the_collector() -> None:
    """What was just made stays for good. Searching it for garbage stops everyone for 0.1 s."""
    gc.freeze()
