"""The playground: one page, whose script posts the model with each thing that it asks."""

from collections.abc import Callable
from typing import Annotated, Literal, TypeVar

from fastapi import APIRouter, Form, Request, Response, UploadFile

from factorbook.figures.base import File
from factorbook.formats import FORMATS
from factorbook.playground import limits
from factorbook.playground.opening import Notation
from factorbook.web import playground as jobs
from factorbook.web.playground import Edit, Reply, View
from factorbook.web.replies import html, pool_of, site_of

T = TypeVar("T")
Posted = Annotated[View, Form()]

router = APIRouter(prefix="/playground", include_in_schema=False)


@router.api_route("", methods=["GET", "HEAD"])
def page(request: Request) -> Response:
    return _page(request)


@router.get("/views/{kind}")
def page_at_a_view(request: Request, kind: str) -> Response:
    """Where a figure's link leads in a new tab. The model is in its fragment."""
    return _page(request, view=kind)


@router.get("/from/questions/{slug}/{name}")
@router.get("/from/questions/practice/{kind}/{level}/{seed}")
async def from_question(request: Request, level: int = 0, seed: int = 0) -> Response:
    path = request.path_params
    path = path | {"level": level, "seed": seed} if "seed" in path else path
    return _page(request, await _run(request, jobs.link_to_question, path))


@router.get("/from/{section}/{owner}/{name}")
async def from_figure(
    request: Request, section: Literal["figures", "models"], owner: str, name: str
) -> Response:
    """The page takes the link as its address. A redirect could be too long for a proxy."""
    where = (section, owner, name)
    return _page(request, await _run(request, jobs.link_to_figure, where, request.url.query))


@router.post("/start")
async def start(request: Request, source: jobs.Source, name: str = "") -> Reply:
    if source == "starter":  # our own and tiny, so a newcomer need not wait for the pool to start
        return jobs.start(site_of(request), source, name)
    return await _run(request, jobs.start, source, name)


@router.post("/edit")
async def edit(request: Request, asked: Edit) -> Reply:
    return await _run(request, jobs.edit, asked)


@router.post("/file")
async def file(request: Request, file: UploadFile) -> Reply:
    return await _run(request, jobs.read_file, await file.read(), file.filename or "")


@router.post("/text")
async def text(
    request: Request, file: UploadFile, notation: Notation, model: Annotated[str, Form()]
) -> Reply:
    return await _run(request, jobs.read_text, await file.read(), notation, model)


@router.post("/views")
async def views(request: Request, view: Posted) -> list[dict[str, str]]:
    return await _run(request, jobs.offer, view)


@router.post("/views/{kind}")
async def figure(request: Request, kind: str, view: Posted) -> Response:
    return html(request, *await _run(request, jobs.draw, view, kind, request.url.query))


@router.post("/views/{kind}/download")
async def figure_file(request: Request, kind: str, view: Posted) -> File:
    return await _run(request, jobs.download, view, kind, request.url.query)


@router.post("/views/{kind}/block")
async def block(request: Request, kind: str, view: Posted) -> File:
    return await _run(request, jobs.block, view, kind, request.url.query)


@router.post("/export/{extension}")
async def export(request: Request, extension: str, view: Posted) -> File:
    return await _run(request, jobs.export, view, extension)


def _page(request: Request, link: str = "", view: str = "") -> Response:
    values = {"link": link, "view": view, "formats": FORMATS, "limits": limits}
    return html(request, site_of(request).page("playground", **values))


async def _run(request: Request, job: Callable[..., T], *arguments: object) -> T:
    return await pool_of(request, "playground").run(site_of(request), job, *arguments)
