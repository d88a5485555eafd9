"""A figure in a state: alone for htmx, and in a page of its own for anyone else."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from fastapi import Request, Response
from fastapi.responses import JSONResponse, PlainTextResponse
from starlette.routing import Route

from factorbook.figures.base import File
from factorbook.web.replies import (
    attachment,
    here_or_in_a_thread,
    html,
    pool_of,
    site_of,
    status_of,
    wants_fragment,
)
from factorbook.web.site import Address, Site

T = TypeVar("T")


async def figure(section: str, request: Request) -> Response:
    if wants_fragment(request):
        return html(request, *await _run(request, section, _draw))
    return await _in_a_page("figure", section, request)


async def embedded(section: str, request: Request) -> Response:
    return await _in_a_page("embedded", section, request)


async def frames(section: str, request: Request) -> Response:
    return JSONResponse(await _run(request, section, _frames, heavy=True))


async def download(section: str, request: Request) -> Response:
    file = await _run(request, section, _file)
    response = PlainTextResponse(file.text, headers={"Cache-Control": "no-cache"})
    return attachment(response, file.name)


# Plain routes: a click has no parameters for FastAPI to read, and cannot spare the time.
routes = [
    Route(f"/{section}/{{owner}}/{{name}}{ending}", partial(reply, section), methods=["GET"])
    for ending, reply in {
        "": figure,
        "/frames": frames,
        "/embed": embedded,
        "/download": download,
    }.items()
    for section in ("figures", "models")
]


async def _in_a_page(page: str, section: str, request: Request) -> Response:
    site = site_of(request)
    drawn, status = await _run(request, section, _draw)
    live = site.figure(_address(request, section))
    return html(request, site.page(page, live=live, figure=drawn), status)


async def _run(
    request: Request, section: str, job: Callable[[Site, Address, str], T], heavy: bool = False
) -> T:
    site, pool = site_of(request), pool_of(request, "lessons" if section == "figures" else "bulk")
    where = _address(request, section)
    query = request.scope["query_string"].decode(errors="replace")
    heavy |= await here_or_in_a_thread(where not in site.figures, _is_heavy, site, where, query)
    return await pool.run_or_do(site, heavy, job, where, query)


def _address(request: Request, section: str) -> Address:
    return section, request.path_params["owner"], request.path_params["name"]


def _is_heavy(site: Site, where: Address, query: str) -> bool:
    return site.figure(where).placed.figure.is_heavy_for(query)


def _file(site: Site, where: Address, query: str) -> File:
    return site.figure(where).placed.figure.download(query)


def _draw(site: Site, where: Address, query: str) -> tuple[str, int]:
    live = site.figure(where)
    frame = live.placed.figure.respond(query)
    return live.html(frame), status_of(frame.error)


def _frames(site: Site, where: Address, query: str) -> list[dict[str, str]]:
    """The figure at each of its next few steps; none at the end, or if the state is refused."""
    live, found = site.figure(where), []
    for _ in range(live.placed.figure.batch):
        frame = live.placed.figure.respond(f"{query}&act=next")
        if frame.error or frame.state == frame.before:
            break
        query = live.query(frame.state)
        found.append({"state": query, "html": str(live.html(frame))})
    return found
