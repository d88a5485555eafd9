"""What routes have in common: the site behind a request, and the shapes of a reply."""

from collections.abc import Callable
from typing import Annotated, Literal, TypeVar, TypeVarTuple

from fastapi import Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import HTMLResponse, RedirectResponse
from pydantic import Field

from factorbook.book import Lesson
from factorbook.book.urls import address
from factorbook.course.records import Unavailable, Unknown
from factorbook.course.syllabus import Syllabus
from factorbook.errors import FactorbookError
from factorbook.web.kept import Kept
from factorbook.web.pool import Busy, Pool
from factorbook.web.site import NotFound, Site

T = TypeVar("T")
Given = TypeVarTuple("Given")
RowId = Annotated[int, Field(ge=1, lt=2**31)]
_STATUS = {NotFound: 404, Unknown: 404, Busy: 429, Unavailable: 503}


def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


async def here_or_in_a_thread(slow: bool, job: Callable[[*Given], T], *arguments: *Given) -> T:
    """On a busy server a trip to a thread takes longer than a quick job does."""
    return await run_in_threadpool(job, *arguments) if slow else job(*arguments)


async def lesson_of(request: Request, slug: str) -> Lesson:
    site = site_of(request)
    return await here_or_in_a_thread(not site.book.is_compiled(slug), site.lesson, slug)


async def syllabus_of(request: Request) -> Syllabus:
    """The first request for it reads every lesson, and only that one is worth a thread."""
    site = site_of(request)
    return vars(site).get("syllabus") or await run_in_threadpool(lambda: site.syllabus)


def pool_of(request: Request, name: Literal["lessons", "bulk", "playground"]) -> Pool:
    """There are three, so that no other long work keeps a lesson's figure waiting."""
    pool: Pool = request.app.state.pools[name]
    return pool


def wants_fragment(request: Request) -> bool:
    return "hx-request" in request.headers


def status_of(error: FactorbookError | None) -> int:
    if error is None:
        return 200
    return next((status for kind, status in _STATUS.items() if isinstance(error, kind)), 400)


async def page(request: Request, template: str, /, **values: object) -> Response:
    """One of templates/course/, drawn off the event loop since a large class makes a long one."""
    site = site_of(request)
    return HTMLResponse(
        await run_in_threadpool(lambda: site.page(template, "course", site=site, **values))
    )


def see_other(*path: str) -> Response:
    return RedirectResponse(address(*path), 303)


def attachment(response: Response, name: str) -> Response:
    response.headers["Content-Disposition"] = f'attachment; filename="{name}"'
    return response


def as_json(request: Request, body: Kept) -> Response:
    return body.sent(request.scope, "application/json", {})


def html(request: Request, text: str | Kept, status: int = 200) -> Response:
    """A page, or for htmx a figure or question to put in place of the one that asked."""
    content = text if isinstance(text, Kept) else Kept(text)
    headers = {"Vary": "HX-Request", "Cache-Control": "no-cache"}
    if wants_fragment(request):
        headers["HX-Reswap"] = "outerMorph"
    if status == 200 and request.method != "POST":
        headers["ETag"] = content.tag
        if headers["ETag"] in request.headers.get("if-none-match", ""):
            return Response(status_code=304, headers=headers)
    return content.sent(request.scope, "text/html", headers, status)
