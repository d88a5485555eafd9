"""Generated questions: one at a time, or as a worksheet to print."""

from secrets import randbelow
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from factorbook.book.urls import address
from factorbook.questions.base import Attempt
from factorbook.questions.modelled import LEVELS
from factorbook.questions.practice import GENERATED, MOST_VARIANTS, Worksheet
from factorbook.web.kept import Kept
from factorbook.web.replies import html, pool_of, site_of
from factorbook.web.routes.questions import reply
from factorbook.web.site import Site

router = APIRouter(include_in_schema=False)

FRESH_SEEDS = 10**6  # short enough to read out


@router.api_route("/practice", methods=["GET", "HEAD"])
def kinds(request: Request) -> Response:
    values = {"kinds": GENERATED, "levels": LEVELS, "most_variants": MOST_VARIANTS}
    return html(request, site_of(request).page("practice", **values))


@router.api_route("/practice/worksheet", methods=["GET", "HEAD"])
@router.api_route("/practice/worksheet/key", methods=["GET", "HEAD"])
async def worksheet(
    request: Request,
    kind: Annotated[tuple[str, ...], Query()] = (),
    level: int = 2,
    variants: int = 1,
    seed: int | None = None,
) -> Response:
    sheet = Worksheet(tuple(dict.fromkeys(kind)), level, variants, seed or 0)
    if seed is None:
        return _with_a_seed(request, "practice", "worksheet")
    site, key = site_of(request), request.url.path.endswith("/key")
    return html(request, await pool_of(request, "bulk").run(site, _print, sheet, key))


@router.api_route("/practice/{kind}", methods=["GET", "HEAD"])
def practise(request: Request, kind: str, level: int = 2, seed: int | None = None) -> Response:
    if seed is None:
        site_of(request).practice_kind(kind)
        return _with_a_seed(request, "practice", kind)
    return reply(request, site_of(request).practice(kind, seed, level), Attempt(), afresh=True)


def _with_a_seed(request: Request, *path: str) -> Response:
    query = {name: request.query_params.getlist(name) for name in request.query_params}
    url = address(*path, query={"seed": [str(randbelow(FRESH_SEEDS))], **query})
    return RedirectResponse(url, 303, {"Cache-Control": "no-store"})


def _print(site: Site, sheet: Worksheet, key: bool) -> Kept:
    variants = [
        [
            site.practice(kind, seed, sheet.level).on_paper(number, solved=key)
            for number, kind in enumerate(sheet.kinds, start=1)
        ]
        for seed in sheet.seeds
    ]
    return Kept(site.page("worksheet", sheet=sheet, variants=variants, key=key))
