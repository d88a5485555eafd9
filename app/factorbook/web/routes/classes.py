"""Joining a class, and its dashboard. The secret in the address is all that opens either."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.concurrency import run_in_threadpool

from factorbook.book.urls import address
from factorbook.course import exports, jobs
from factorbook.course.dashboard import Dashboard
from factorbook.errors import unknown
from factorbook.questions.rules import RULES
from factorbook.web import charts
from factorbook.web.course import course_of
from factorbook.web.identity import Held, remember, secret_for_saving
from factorbook.web.replies import RowId, attachment, page, see_other, site_of, syllabus_of
from factorbook.web.routes.progress import standing

router = APIRouter(include_in_schema=False)

LISTED = 300  # of the attempts at one question, or with one misconception
EXPORT_SECONDS = 300


@router.api_route("/join/{key}", methods=["GET", "HEAD"])
async def invitation(request: Request, held: Held, key: str) -> Response:
    group, member = await course_of(request).read(jobs.invitation, held, key)
    return await page(request, "join", group=group, member=member)


@router.post("/join/{key}")
async def join(
    request: Request, held: Held, key: str, name: Annotated[str, Form()] = ""
) -> Response:
    secret = secret_for_saving(request, held)
    await course_of(request).write(jobs.join, secret, key, name)
    return remember(request, see_other("progress"), secret)


@router.api_route("/class/{key}", methods=["GET", "HEAD"])
async def dashboard(request: Request, _: Held, key: str) -> Response:
    board = await _board(request, key)
    return await _page(request, "dashboard", board=board, charts=charts, rules=RULES)


@router.get("/class/{key}/students/{id}")
async def student(request: Request, _: Held, key: str, id: RowId) -> Response:
    group, member, history = await course_of(request).report(jobs.member_history, key, id)
    values = await run_in_threadpool(standing, site_of(request), history)
    return await _page(request, "student", group=group, member=member, **values)


@router.get("/class/{key}/students/{id}/attempts/{number}")
async def attempt(request: Request, _: Held, key: str, id: RowId, number: RowId) -> Response:
    member, saved, seen = await course_of(request).report(jobs.member_attempt, key, id, number)
    back = (f"All of {member.name}'s work", address("class", key, "students", str(id)))
    return await page(request, "attempt", attempt=saved, seen=seen, back=back, who=member.name)


@router.get("/class/{key}/attempts")
async def attempts(
    request: Request, _: Held, key: str, lesson: str = "", question: str = "", rule: str = ""
) -> Response:
    """The latest attempts: at one question, with one misconception, or of any sort."""
    if rule and rule not in RULES:
        raise unknown("faulty rule", rule, RULES)
    course, syllabus = course_of(request), await syllabus_of(request)
    places = await course.report(jobs.places, key)
    ids = [id for id, place in places.items() if syllabus.now(place) == (lesson, question)]
    group, found = await course.report(jobs.latest, key, ids if question else None, rule, LISTED)
    title = syllabus.title(places[ids[0]]) if ids else question or "Latest attempts"
    title = RULES[rule].title if rule else title
    return await _page(request, "attempts", most=LISTED, group=group, found=found, title=title)


@router.get("/class/{key}/completion.csv")
async def completion_csv(request: Request, _: Held, key: str) -> Response:
    table = await run_in_threadpool(exports.completion_csv, await _board(request, key))
    return attachment(Response(table, media_type="text/csv"), "completion.csv")


@router.get("/class/{key}/attempts.csv")
async def attempts_csv(request: Request, _: Held, key: str) -> Response:
    course, syllabus = course_of(request), await syllabus_of(request)
    places = await course.report(jobs.places, key)  # a database that hangs is found out here
    lessons = {place: syllabus.now(place)[0] for place in places.values()}
    table = await course.report(jobs.attempts_csv, key, lessons, seconds=EXPORT_SECONDS)
    return attachment(Response(table, media_type="text/csv"), "attempts.csv")


async def _board(request: Request, key: str) -> Dashboard:
    summary = await course_of(request).report(jobs.summary, key)
    return await run_in_threadpool(Dashboard, summary, await syllabus_of(request))


async def _page(request: Request, template: str, **values: object) -> Response:
    within = partial(address, "class", request.path_params["key"])
    return await page(request, template, within=within, **values)
