"""A hall of students for a minute, while a few others run the heaviest requests allowed."""

import asyncio
import gc
import json
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from time import perf_counter
from urllib.parse import urlencode

import numpy as np
import uvloop

from benchmarks.clicking import answers_to, next_query
from benchmarks.client import Ask, Client, Reply
from benchmarks.harness import Options, Report, figure
from benchmarks.server import Server, book_with, served
from factorbook.book import Book
from factorbook.bundled import CONTENT
from factorbook.questions.answers import TypeNumber
from factorbook.questions.practice import GENERATED, MOST_VARIANTS
from factorbook.web.site import Site
from factorbook.web.tuning import allow_many_connections

STUDENTS, SECONDS, PAUSE = 1000, 60, 2
FEWEST = 125  # a hall that misses the target is halved, down to this
ORDINARY = READ, RESTORE, CLICK, ANSWER = ("a lesson", "its saved answers", "a click", "an answer")
HEAVY = "the heaviest"
NOVEL = 0.5  # the share of typed answers that nobody else gives
TARGET = 100  # milliseconds
MOST_GROWTH = 0.05  # of memory, over the last quarter of the run
_SHEET = urlencode({"kind": list(GENERATED), "level": 3, "variants": MOST_VARIANTS}, doseq=True)
# Each of these is one reader, who asks again as soon as there is an answer.
HEAVIEST = (
    lambda seed: Ask(f"/practice/worksheet/key?{_SHEET}&seed={seed}"),
    lambda seed: Ask.json("/api/models/hepar2/sample", count=28_000, seed=seed),
    lambda seed: Ask(f"/models/andes/gibbs?act=last&seed={seed}", fragment=True),
    lambda seed: Ask(f"/figures/learning-the-graph/no-tears?act=last&seed={seed}", fragment=True),
    lambda seed: Ask.json(f"/playground/start?source=book&name={('andes', 'pigs')[seed % 2]}"),
)


@dataclass(frozen=True)
class Lesson:
    slug: str
    figures: Mapping[str, str]  # as each opens
    answers: Sequence[tuple[str, Sequence[str]]]
    typed: Sequence[str]  # the questions that take a number


@dataclass
class Hall:
    """What happened to everyone."""

    address: str
    size: int
    end: float
    times: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    errors: Counter[str] = field(default_factory=Counter)
    memory: Sequence[float] = ()
    lost: int = 0

    @property
    def p99(self) -> float:
        return float(np.percentile([time for sort in ORDINARY for time in self.times[sort]], 99))

    def row(self, name: str, sorts: Sequence[str]) -> list[str]:
        times = [time for sort in sorts for time in self.times[sort]]
        waits = map(figure, np.percentile(times, [50, 99]))
        errors = sum(self.errors[sort] for sort in sorts)
        return [f"{self.size:,}", name, f"{len(times):,}", *waits, f"{errors:,}"]

    async def send(self, sort: str, client: Client, ask: Ask, due: float) -> Reply | None:
        """The wait runs from when it was `due`, so that a server that falls behind is charged."""
        try:
            reply = await client(ask)
        except (OSError, EOFError):
            client.close()
            reply = None
        self.times[sort].append((perf_counter() - due) * 1e3)
        # A figure may refuse a random click, and still be drawn.
        if reply and (reply.status == 200 or (reply.status == 400 and b"<figure" in reply.body)):
            return reply
        self.errors[sort] += 1
        return None


class Student:
    def __init__(self, hall: Hall, lesson: Lesson, random: Random):
        self.hall, self.lesson, self.random = hall, lesson, random
        self.client, self.shown = Client(hall.address), {}
        self.answered: set[tuple[str, ...]] = set()

    async def study(self) -> None:
        due = perf_counter() + self.random.uniform(0, PAUSE)
        while due < self.hall.end and perf_counter() < self.hall.end:
            await asyncio.sleep(due - perf_counter())
            await self.random.choice([self._read, self._click, self._answer])(due)
            due += PAUSE * self.random.uniform(0.5, 1.5)

    async def lost(self) -> int:
        if not self.answered:
            self.client.close()
            return 0
        saved = json.loads((await self.client.ok(Ask("/progress/download"))).body)["attempts"]
        self.client.close()
        return len(self.answered - {(each["question"], *each["given"]) for each in saved})

    async def _read(self, due: float) -> None:
        """The page, and then the answers that its script fetches."""
        await self.hall.send(READ, self.client, Ask(f"/lessons/{self.lesson.slug}"), due)
        earlier = Ask(f"/progress/answers/{self.lesson.slug}")
        await self.hall.send(RESTORE, self.client, earlier, perf_counter())

    async def _click(self, due: float) -> None:
        name = self.random.choice(list(self.lesson.figures))
        shown = self.shown[name].body if name in self.shown else self.lesson.figures[name]
        query = next_query(shown, self.random)
        ask = Ask(f"/figures/{self.lesson.slug}/{name}?{query}", fragment=True)
        if reply := await self.hall.send(CLICK, self.client, ask, due):
            self.shown[name] = reply

    async def _answer(self, due: float) -> None:
        name, given = self.random.choice(self.lesson.answers)
        if name in self.lesson.typed and self.random.random() < NOVEL:
            given = [str(self.random.randrange(10**6))]
        ask = Ask.form(f"/questions/{self.lesson.slug}/{name}", answer=given)
        reply = await self.hall.send(ANSWER, self.client, ask, due)
        if reply and b"was not saved" in reply.body:
            self.hall.errors[ANSWER] += 1
        elif reply:
            self.answered.add((name, *given))


def run(options: Options) -> Report:
    lessons = _lessons(Book(CONTENT))
    gc.freeze()  # this process's own pauses are not the server's
    with book_with(("hepar2", "andes", "pigs"), options) as book, served(book) as server:
        allow_many_connections()  # only now, for the server must see to its own
        halls = [uvloop.run(_lecture(server, lessons, STUDENTS, SECONDS))]
        while halls[-1].p99 >= TARGET and halls[-1].size > FEWEST:
            halls.append(uvloop.run(_lecture(server, lessons, halls[-1].size // 2, SECONDS / 6)))
    full, *smaller = halls
    rows = [full.row(sort, [sort]) for sort in ORDINARY]
    rows += [full.row("all of these", ORDINARY), full.row(HEAVY, [HEAVY])]
    rows += [hall.row("ordinary", ORDINARY) for hall in smaller]
    targets = {
        f"{STUDENTS:,} students: p99 under {TARGET} ms for ordinary requests": full.p99 < TARGET,
        "no errors": not any(full.errors.values()),
        "no answer lost": not any(hall.lost for hall in halls),
        f"memory grows under {MOST_GROWTH:.0%} in the last quarter": (
            full.memory[-1] < full.memory[-2] * (1 + MOST_GROWTH)
        ),
    }
    sizes = ", ".join(figure(size / 1e6) for size in full.memory)
    note = f"Answers lost: {full.lost}. Memory after each quarter of the minute, in MB: {sizes}."
    return Report(
        ["Students", "Request", "Count", "Median, ms", "p99, ms", "Errors"], rows, targets, note
    )


def _lessons(book: Book) -> list[Lesson]:
    site = Site(book)
    return [
        Lesson(
            lesson.entry.slug,
            {name: _opening(site, lesson.entry.slug, name) for name in lesson.figures},
            [(n, given) for n, q in lesson.questions.items() for given in answers_to(q.question)],
            [n for n, q in lesson.questions.items() if isinstance(q.question, TypeNumber)],
        )
        for lesson in (book.lesson(entry.slug) for entry in book.entries)
    ]


def _opening(site: Site, slug: str, name: str) -> str:
    live = site.figure(("figures", slug, name))
    return str(live.html(live.placed.figure.respond("")))


async def _lecture(server: Server, lessons: list[Lesson], size: int, seconds: float) -> Hall:
    hall = Hall(server.address, size, perf_counter() + seconds)
    students = [Student(hall, lessons[i % len(lessons)], Random(size + i)) for i in range(size)]
    work = [*(each.study() for each in students), *(_press(hall, ask) for ask in HEAVIEST)]
    hall.memory, *_ = await asyncio.gather(_watch_memory(server, seconds), *work)
    hall.lost = sum([await each.lost() for each in students])
    return hall


async def _press(hall: Hall, ask_for: Callable[[int], Ask]) -> None:
    client, seed = Client(hall.address), 1000 * hall.size
    while perf_counter() < hall.end:
        await hall.send(HEAVY, client, ask_for(seed := seed + 1), perf_counter())
    client.close()


async def _watch_memory(server: Server, seconds: float) -> list[float]:
    sizes = []
    for _ in range(4):
        await asyncio.sleep(seconds / 4)
        sizes.append(server.total(lambda process: process.memory_info().rss))
    return sizes
