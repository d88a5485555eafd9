"""A figure in a state: alone for htmx, and in a page of its own for anyone else."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from fastapi import Request, Response
from markupsafe import Markup
from pydantic_core import to_json
from starlette.routing import Route

from factorbook.figures.base import File
from factorbook.web.kept import Kept
from factorbook.web.replies import (
    as_json,
    attachment,
    here_or_in_a_thread,
    html,
    pool_of,
    site_of,
    status_of,
    wants_fragment,
)
from factorbook.web.site import Address, Drawn, Site

T = TypeVar("T")


async def figure(section: str, request: Request) -> Response:
    if not wants_fragment(request):
        return await _in_a_page("figure", section, request)
    drawn = await _drawn(request, section)
    return html(request, drawn.figure, drawn.status)


async def embedded(section: str, request: Request) -> Response:
    return await _in_a_page("embedded", section, request)


async def frames(section: str, request: Request) -> Response:
    return as_json(request, await _run(request, _frames, *_asked(request, section), heavy=True))


async def download(section: str, request: Request) -> Response:
    file = await _run(request, _file, *_asked(request, section))
    response = Kept(file.text).sent(request.scope, "text/plain", {"Cache-Control": "no-cache"})
    return attachment(response, file.name)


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


def _asked(request: Request, section: str) -> tuple[Address, str]:
    path, query = request.path_params, request.scope["query_string"].decode(errors="replace")
    return (section, path["owner"], path["name"]), query


async def _in_a_page(page: str, section: str, request: Request) -> Response:
    site, drawn = site_of(request), await _drawn(request, section)
    live, figure = site.figure(_asked(request, section)[0]), Markup(drawn.figure.body.decode())
    return html(request, site.page(page, live=live, figure=figure), drawn.status)


async def _drawn(request: Request, section: str) -> Drawn:
    kept, asked = site_of(request).clicks, _asked(request, section)
    if not (drawn := kept.get(asked)):
        drawn = kept[asked] = await _run(request, _draw, *asked)
    return drawn


async def _run(
    request: Request,
    job: Callable[[Site, Address, str], T],
    where: Address,
    query: str,
    heavy: bool = False,
) -> T:
    site, pool = site_of(request), pool_of(request, "lessons" if where[0] == "figures" else "bulk")
    heavy |= await here_or_in_a_thread(where not in site.figures, _is_heavy, site, where, query)
    return await pool.run_or_do(site, heavy, job, where, query)


def _is_heavy(site: Site, where: Address, query: str) -> bool:
    return site.figure(where).placed.figure.is_heavy_for(query)


def _file(site: Site, where: Address, query: str) -> File:
    return site.figure(where).placed.figure.download(query)


def _draw(site: Site, where: Address, query: str) -> Drawn:
    live = site.figure(where)
    frame = live.placed.figure.respond(query)
    return Drawn(query, Kept(live.html(frame)), status_of(frame.error))


def _frames(site: Site, where: Address, query: str) -> Kept:
    """The figure at each of its next few steps; none at the end, or if the state is refused."""
    live, found = site.figure(where), []
    for _ in range(live.placed.figure.batch):
        frame = live.placed.figure.respond(f"{query}&act=next")
        if frame.error or frame.state == frame.before:
            break
        query = live.query(frame.state)
        found.append({"state": query, "html": str(live.html(frame))})
    return Kept(to_json(found))
