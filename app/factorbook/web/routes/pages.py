"""The contents and the lessons."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.routing import Route

from factorbook.web.replies import html, site_of

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def contents(request: Request) -> Response:
    return html(request, site_of(request).contents_page)


async def lesson(request: Request) -> Response:
    site, slug = site_of(request), request.path_params["slug"]
    if (front := site.book.front_page) and slug == front.slug:
        return RedirectResponse(front.url)
    page = site.lesson_pages.get(slug) or await run_in_threadpool(site.lesson_page, slug)
    return html(request, page)


routes = [Route("/lessons/{slug}", lesson)]


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def health() -> dict[str, str]:
    return {"status": "ok"}
