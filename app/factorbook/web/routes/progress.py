"""A student's own pages."""

import time
from collections.abc import Sequence
from secrets import randbelow
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import JSONResponse

from factorbook.book.passages import passage_for
from factorbook.book.urls import address
from factorbook.course import exports, jobs, mastery
from factorbook.course.records import Class, Member, Saved
from factorbook.errors import FactorbookError
from factorbook.questions.base import Attempt
from factorbook.questions.rules import RULES
from factorbook.web.course import course_of
from factorbook.web.identity import Held, forget, remember, secret_for_saving
from factorbook.web.replies import (
    RowId,
    attachment,
    page,
    see_other,
    site_of,
    syllabus_of,
)
from factorbook.web.routes.practice import FRESH_SEEDS
from factorbook.web.saving import history_of
from factorbook.web.site import Site

router = APIRouter(prefix="/progress", include_in_schema=False)


@router.api_route("", methods=["GET", "HEAD"])
async def progress(request: Request, held: Held) -> Response:
    history, classes = await history_of(request, held), await _classes(request, held)
    values = await run_in_threadpool(standing, site_of(request), history)
    return await page(request, "progress", classes=classes, **values)


@router.get("/lessons")
async def lessons(request: Request, held: Held) -> dict[str, tuple[int, int]]:
    """For the contents: how many of each lesson's questions have been right, out of how many."""
    if not (history := await history_of(request, held)):
        return {}
    syllabus = await syllabus_of(request)
    done = syllabus.completed(history).items()
    return {entry.slug: (count, len(syllabus.lessons[entry])) for entry, count in done}


@router.get("/attempts/{id}")
async def attempt(request: Request, held: Held, id: RowId) -> Response:
    saved, seen = await course_of(request).read(jobs.reopen, held, id)
    back = ("Your progress", address("progress"))
    return await page(request, "attempt", attempt=saved, seen=seen, back=back, who="You")


@router.get("/review")
async def review(request: Request, held: Held) -> Response:
    kinds = mastery.review(mastery.skills(await history_of(request, held), time.time()))
    questions = await run_in_threadpool(_fresh, site_of(request), kinds)
    return await page(request, "review", questions=questions)


@router.get("/download")
async def download(request: Request, held: Held) -> Response:
    data = exports.own_data(await history_of(request, held), await _classes(request, held))
    return attachment(JSONResponse(data), "progress.json")


@router.post("/link")
async def make_link(request: Request, held: Held) -> Response:
    if not held:
        raise FactorbookError("There is no progress on this device yet. Answer a question first.")
    link = await course_of(request).write(jobs.new_link, held)
    origin = request.headers.get("origin") or f"{request.url.scheme}://{request.url.netloc}"
    return await page(request, "link-made", url=origin + address("progress", "link", link))


@router.api_route("/link/{link}", methods=["GET", "HEAD"])
async def offer_link(request: Request, held: Held, link: str) -> Response:
    """Only asks, since a chat app's preview also opens the link."""
    theirs, ours = await course_of(request).read(jobs.compare_link, held, link)
    return await page(request, "link", same=theirs == ours, has_progress=ours is not None)


@router.post("/link/{link}")
async def follow_link(request: Request, held: Held, link: str) -> Response:
    secret = secret_for_saving(request, held)
    await course_of(request).write(jobs.follow_link, secret, link)
    return remember(request, see_other("progress"), secret)


@router.post("/leave")
async def leave(request: Request, held: Held, group: Annotated[RowId, Form()]) -> Response:
    await course_of(request).write(jobs.leave, held, group)
    return see_other("progress")


@router.post("/erase")
async def erase(request: Request, held: Held) -> Response:
    await course_of(request).write(jobs.erase, held)
    return forget(request, see_other("progress"))


def standing(site: Site, history: Sequence[Saved]) -> dict[str, object]:
    """What a student sees of their own work, and their instructor too."""
    skills = mastery.skills(history, time.time())
    slips = [
        (RULES[key], count, passage_for(key, site.book.entries))
        for key, count in mastery.misconceptions(history)
    ]
    return {
        "history": history,
        "skills": skills,
        "slips": slips,
        "review": mastery.review(skills),
        "completion": site.syllabus.completed(history),
        "mastery": mastery,
    }


async def _classes(request: Request, held: str) -> dict[Class, Member]:
    return await course_of(request).read(jobs.seats, held) if held else {}


def _fresh(site: Site, kinds: Sequence[str]) -> list[str]:
    start = randbelow(FRESH_SEEDS)
    return [site.practice(kind, start + i, 2).html(Attempt()) for i, kind in enumerate(kinds)]
