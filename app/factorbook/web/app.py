"""The application for one book."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from importlib.metadata import version

from fastapi import FastAPI
from starlette.applications import Starlette
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware

from factorbook.book import Book, urls
from factorbook.course.location import locate
from factorbook.playground import limits
from factorbook.web import assets
from factorbook.web.course import Course
from factorbook.web.pool import Pool
from factorbook.web.prefix import UnderPrefix
from factorbook.web.refusals import HANDLERS
from factorbook.web.routes import (
    api,
    changes,
    classes,
    figures,
    files,
    lookup,
    pages,
    playground,
    practice,
    progress,
    questions,
)
from factorbook.web.security import MOST_BODY_BYTES, Guard
from factorbook.web.site import Site
from factorbook.web.warming import warm_up
from factorbook.web.watching import Watcher


def create_app(
    book: Book, *, watch: bool = False, warm: bool = False, database: str | None = None
) -> Starlette:
    """What a whole class sends at once takes a few plain routes, which compress their own replies.
    FastAPI's layers would double their cost, so it serves whatever they do not."""
    pools = {"lessons": Pool(), "bulk": Pool(), "playground": Pool(limits.MOST_SECONDS)}
    course = Course(locate(book, database))

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        chores = [warm_up(app.state.site, pools), course.prepare()] if warm else []
        tasks = [asyncio.create_task(each) for each in chores]
        async with app.state.watcher.running() if watch else nullcontext():
            yield
        for task in tasks:
            task.cancel()
        for pool in pools.values():
            pool.close()
        await course.close()

    busiest = [*pages.routes, *questions.routes, *figures.routes]
    app = Starlette(routes=busiest, exception_handlers=HANDLERS, lifespan=lifespan)
    app.router.default = rest = _the_rest(watch)
    rest.state = app.state
    app.state.site, app.state.pools, app.state.course = Site(book), pools, course
    if watch:
        app.state.watcher = Watcher(app.state)
    app.add_middleware(Guard)
    if urls.prefix():
        app.add_middleware(UnderPrefix)
    return app


def _the_rest(watch: bool) -> FastAPI:
    app = FastAPI(
        title="Factorbook",
        version=version("factorbook"),
        docs_url=None,  # the stock pages load their scripts from another host
        redoc_url=None,
        exception_handlers=HANDLERS,
    )
    app.mount(assets.root(), assets.Assets())
    modules = [pages, questions, progress, practice, playground, lookup, files, api, classes]
    # `include_router` would build each route again, while its first reader and all others waited.
    app.routes.extend(route for each in modules + [changes] * watch for route in each.router.routes)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BODY_BYTES)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    return app
