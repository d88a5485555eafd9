"""The application for one book."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from importlib.metadata import version

from fastapi import FastAPI
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.middleware.gzip import GZipMiddleware

from factorbook.book import Book
from factorbook.course.location import locate
from factorbook.playground import limits
from factorbook.web import assets
from factorbook.web.course import Course
from factorbook.web.pool import Pool
from factorbook.web.prefix import UnderPrefix
from factorbook.web.refusals import explain_refusals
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
from factorbook.web.security import SameSitePosts, SecurityHeaders
from factorbook.web.site import Site
from factorbook.web.warming import warm_up
from factorbook.web.watching import Watcher

MOST_BODY_BYTES = 2**20


def create_app(
    book: Book, *, watch: bool = False, warm: bool = False, database: str | None = None
) -> FastAPI:
    pools = {"lessons": Pool(niceness=5), "bulk": Pool(), "playground": Pool(limits.SECONDS)}
    course = Course(locate(book, database))

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        chores = [warm_up(app.state.site, pools["lessons"]), course.keep_ready()] if warm else []
        tasks = [asyncio.create_task(each) for each in chores]
        async with app.state.watcher.running() if watch else nullcontext():
            yield
        for task in tasks:
            task.cancel()
        for pool in pools.values():
            pool.close()
        await course.close()

    # The stock documentation pages load their scripts from another host.
    app = FastAPI(
        title="Factorbook",
        version=version("factorbook"),
        docs_url=None,
        redoc_url=None,
        lifespan=lifespan,
        routes=list(figures.routes),
    )
    app.state.site, app.state.pools, app.state.course = Site(book), pools, course
    if watch:
        app.state.watcher = Watcher(app.state)
        app.include_router(changes.router)
    for routes in (pages, questions, progress, practice, playground, lookup, files, api, classes):
        app.include_router(routes.router)
    app.mount(assets.root(), assets.Assets())
    explain_refusals(app)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=MOST_BODY_BYTES)
    app.add_middleware(GZipMiddleware, compresslevel=1)
    for middleware in (SameSitePosts, SecurityHeaders, UnderPrefix):
        app.add_middleware(middleware)
    return app
