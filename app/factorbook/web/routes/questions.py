"""Grading, and earlier answers. The key never leaves the server until the solution is asked for."""

from collections import defaultdict

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from pydantic_core import to_json
from starlette.routing import Route

from factorbook.course.records import PRACTICE
from factorbook.errors import FactorbookError, unknown
from factorbook.questions.base import ACTS, Attempt
from factorbook.questions.modelled import LEVELS
from factorbook.web.identity import Held, remember, secret_for_saving, secret_held
from factorbook.web.kept import Kept
from factorbook.web.live import LiveQuestion
from factorbook.web.replies import as_json, html, lesson_of, site_of, syllabus_of, wants_fragment
from factorbook.web.saving import graded, history_of, restored, save
from factorbook.web.security import MOST_BODY_BYTES

router = APIRouter(include_in_schema=False)


async def written(request: Request) -> Response:
    await lesson_of(request, request.path_params["slug"])
    return await _respond(request, site_of(request).question(**request.path_params))


async def answers(request: Request) -> Response:
    """Each of a lesson's questions that has been answered, as it was left."""
    site, syllabus, held = site_of(request), await syllabus_of(request), await secret_held(request)
    lesson = await lesson_of(request, request.path_params["slug"])
    slug, here = lesson.entry.slug, defaultdict(list)
    for each in await history_of(request, held, list(lesson.questions)):
        if syllabus.now(each.place)[0] == slug:
            here[each.place.name].append(each)
    found = {name: await restored(site.question(slug, name), own) for name, own in here.items()}
    return as_json(request, Kept(to_json(found)))


routes = [
    Route(
        "/questions/{slug}/{name}", written, methods=["GET", "POST"], max_body_size=MOST_BODY_BYTES
    ),
    Route("/progress/answers/{slug}", answers),
]


@router.get("/progress/answers/practice/{kind}/{level}/{seed}")
async def practice_answer(
    request: Request, held: Held, kind: str, level: int, seed: int
) -> dict[str, str]:
    live = await run_in_threadpool(site_of(request).practice, kind, seed, level)
    history = await history_of(request, held, [kind])
    own = [e for e in history if (e.place.lesson, e.variant) == (PRACTICE, live.variant)]
    return {live.id: await restored(live, own)} if own else {}


@router.api_route("/questions/practice/{kind}/{level}/{seed}", methods=["GET", "POST"])
async def generated(request: Request, kind: str, level: int, seed: int) -> Response:
    live = await run_in_threadpool(site_of(request).practice, kind, seed, level)
    return await _respond(request, live)


async def _respond(request: Request, live: LiveQuestion) -> Response:
    """Every answer to every question is graded here, and saved before the reply is sent."""
    if request.method != "POST":
        return await run_in_threadpool(reply, request, live, Attempt())
    secret, (given, act) = await secret_held(request), await _posted(request)
    attempt, text = await graded(live, given, act)
    if not (attempt.verdict or attempt.solution):
        return await run_in_threadpool(reply, request, live, attempt, act == "add")
    try:
        secret = secret_for_saving(request, secret)
        await save(request, secret, live, attempt, text)
    except FactorbookError as error:
        notice = f"This answer was not saved. {error.message}"
        text = await run_in_threadpool(live.html, attempt, notice=notice)
    response = _sent(request, live, text)
    return remember(request, response, secret) if secret else response


async def _posted(request: Request) -> tuple[list[str], str]:
    """The answer's texts, and the button that was pressed."""
    async with request.form(max_files=0) as form:
        given, act = [str(text) for text in form.getlist("answer")], str(form.get("act") or "check")
    if act not in ACTS:
        raise unknown("action", act, ACTS)
    return given, act


def reply(request: Request, live: LiveQuestion, attempt: Attempt, afresh: bool = False) -> Response:
    """With `afresh` the form is replaced, since a morph would keep its boxes ticked."""
    response = _sent(request, live, live.html(attempt), 400 if attempt.problem else 200)
    if afresh and wants_fragment(request):
        response.headers["HX-Reswap"] = "outerHTML"
    return response


def _sent(request: Request, live: LiveQuestion, text: str, status: int = 200) -> Response:
    if not wants_fragment(request):
        text = site_of(request).page("question", live=live, question=text, levels=LEVELS)
    return html(request, text, status)
