"""Clicks a second on five-node figures, against an empty FastAPI route on the same server."""

import asyncio
import sys
from collections.abc import Iterator, Sequence
from itertools import cycle, repeat
from random import Random
from statistics import median
from time import perf_counter

from benchmarks.clicking import next_query
from benchmarks.client import Ask, Client
from benchmarks.harness import Options, Report, figure
from benchmarks.server import book_with, served

FIGURES = ("five/factors", "lawn/posterior", "lawn/blanket", "lawn/separation")
CONNECTIONS, TURNS, SECONDS = 16, 5, 0.4
TARGET = 0.25


def run(options: Options) -> Report:
    command = (sys.executable, "-m", "benchmarks.with_empty_route")
    with book_with((), options, whole=False) as book, served(book, command=command) as server:
        clients = [Client(server.address) for _ in range(CONNECTIONS)]
        empty, bare, *rates = asyncio.run(_race(clients))
    named = {f"`{name.split('/')[1]}`": rate for name, rate in zip(FIGURES, rates, strict=True)}
    rows = [["empty", figure(empty), "", ""], ["bare", figure(bare), "", ""]]
    rows += [[k, figure(r), f"{r / empty:.0%}", f"{r / bare:.0%}"] for k, r in named.items()]
    targets = {
        f"{k} ≥ {TARGET:.0%} of an empty route": r >= TARGET * empty for k, r in named.items()
    }
    return Report(["Route", "A second", "Of empty", "Of bare"], rows, targets)


async def _race(clients: Sequence[Client]) -> list[float]:
    walks = [await _walk(clients[0], f"/models/{name}") for name in FIGURES]
    sides = [repeat(Ask("/empty")), repeat(Ask("/bare")), *map(_never_twice, walks)]
    turns = [[await _rate(clients, asks) for asks in sides] for _ in range(TURNS)]
    for client in clients:
        client.close()
    return [median(own) for own in zip(*turns, strict=True)]


def _never_twice(walk: Sequence[Ask]) -> Iterator[Ask]:
    """A figure ignores a link's tracking field, but the server's memory of replies does not."""
    return (Ask(f"{ask.path}&utm_id={i}", fragment=True) for i, ask in enumerate(cycle(walk)))


async def _walk(client: Client, url: str) -> list[Ask]:
    """200 clicks on the graph, each from where the last one led, without those that are refused."""
    asks, random, reply = [], Random(0), await client.ok(Ask(url, fragment=True))
    while len(asks) < 200:
        ask = Ask(f"{url}?{next_query(reply.body, random, 'svg a[href]')}", fragment=True)
        reply = await client(ask)
        asks += [ask] * (reply.status == 200)
    return asks


async def _rate(clients: Sequence[Client], asks: Iterator[Ask]) -> float:
    start, done = perf_counter(), []

    async def keep_asking(client: Client) -> None:
        while perf_counter() - start < SECONDS:
            done.append((await client.ok(next(asks))).status)

    await asyncio.gather(*map(keep_asking, clients))
    return len(done) / (perf_counter() - start)
