"""The engine's answers as JSON, for any model of the book."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json

from factorbook.engine.model import Model
from factorbook.figures.base import has_quick_marginals, is_heavy
from factorbook.web import queries
from factorbook.web.kept import Kept
from factorbook.web.replies import as_json, pool_of, site_of
from factorbook.web.site import Site

router = APIRouter(
    prefix="/api/models",
    responses={status: {"model": queries.Refusal} for status in (400, 404, 422, 429)},
)


@router.get("")
async def models(request: Request) -> list[str]:
    """The names of the book's models."""
    return list(site_of(request).book.model_names)


@router.post("/{name}/posterior", response_model=queries.Marginals)
async def posterior(request: Request, name: str, body: queries.PosteriorQuery) -> Response:
    """Every variable's exact marginal, given the evidence and after the interventions."""
    heavy = is_heavy if body.do else lambda model: not has_quick_marginals(model)
    return await _answer(request, name, body.answer, heavy)


@router.post("/{name}/sample", response_model=queries.Samples)
async def sample(request: Request, name: str, body: queries.SampleQuery) -> Response:
    """Independent draws from the model. The same seed gives the same draws."""
    many = body.count > queries.LIGHT_SAMPLES
    return await _answer(request, name, body.answer, lambda model: many or is_heavy(model))


@router.post("/{name}/separation", response_model=queries.Separation)
async def separation(request: Request, name: str, body: queries.SeparationQuery) -> Response:
    """Whether `given` separates `x` from `y`, with the paths that decide it."""
    return await _answer(request, name, body.answer)


@router.post("/{name}/blanket", response_model=queries.Blanket)
async def blanket(request: Request, name: str, body: queries.BlanketQuery) -> Response:
    """A node's Markov blanket, by its parts."""
    return await _answer(request, name, body.answer)


@router.post("/{name}/factors", response_model=queries.Factors)
async def factors(request: Request, name: str, body: queries.FactorsQuery) -> Response:
    """The model's factors, or just those that mention `node`."""
    return await _answer(request, name, body.answer)


async def _answer(
    request: Request,
    name: str,
    answer: Callable[[Model], Any],
    is_heavy_on: Callable[[Model], bool] = is_heavy,
) -> Response:
    site, pool = site_of(request), pool_of(request, "bulk")
    heavy = await run_in_threadpool(lambda: is_heavy_on(site.model(name)))
    return as_json(request, await pool.run_or_do(site, heavy, _json, name, answer))


def _json(site: Site, name: str, answer: Callable[[Model], Any]) -> Kept:
    return Kept(to_json(answer(site.model(name)), inf_nan_mode="null"))
