"""The least HTTP that will do. A library's client costs as much as the click it would time, and
it shares the cores with the server."""

import asyncio
import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from urllib.parse import urlencode, urlsplit

from factorbook.web.tuning import KEEP_ALIVE


@dataclass(frozen=True)
class Ask:
    path: str
    body: bytes | None = None
    kind: str = ""
    fragment: bool = False

    @classmethod
    def json(cls, path: str, **body: object) -> "Ask":
        return cls(path, json.dumps(body).encode(), "application/json")

    @classmethod
    def form(cls, path: str, **fields: Sequence[str]) -> "Ask":
        body = urlencode(fields, doseq=True).encode()
        return cls(path, body, "application/x-www-form-urlencoded", fragment=True)


@dataclass(frozen=True)
class Reply:
    status: int
    headers: dict[str, str]
    sent: bytes
    seconds: float

    @property
    def body(self) -> bytes:
        return gzip.decompress(self.sent) if "content-encoding" in self.headers else self.sent


class Client:
    """One connection, kept alive, and one cookie."""

    def __init__(self, address: str):
        self.server, self.cookie, self._used = urlsplit(address), "", -float("inf")
        self._writer: asyncio.StreamWriter | None = None

    async def __call__(self, ask: Ask) -> Reply:
        start = perf_counter()
        if start - self._used > KEEP_ALIVE - 1:
            self.close()
            opening = asyncio.open_connection(self.server.hostname, self.server.port)
            self._reader, self._writer = await opening
        self._writer.write(self._head(ask) + (ask.body or b""))
        first, *lines = (await self._reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        sent = await self._reader.readexactly(int(headers.get("content-length", 0)))
        self.cookie = headers.get("set-cookie", self.cookie).partition(";")[0]
        self._used = perf_counter()
        return Reply(int(first.split()[1]), headers, sent, self._used - start)

    async def ok(self, ask: Ask) -> Reply:
        if (reply := await self(ask)).status != 200:
            raise RuntimeError(f"{ask.path} gave {reply.status}: {reply.body[:300]!r}")
        return reply

    def close(self) -> None:
        if self._writer:
            self._writer.close()
        self._used = -float("inf")

    def _head(self, ask: Ask) -> bytes:
        lines = [f"{'GET' if ask.body is None else 'POST'} {ask.path} HTTP/1.1"]
        lines += [f"Host: {self.server.netloc}", "Accept-Encoding: gzip"]
        lines += ["HX-Request: true"] * ask.fragment + [f"Cookie: {self.cookie}"] * bool(
            self.cookie
        )
        if ask.body is not None:
            lines += [f"Content-Type: {ask.kind}", f"Content-Length: {len(ask.body)}"]
        return "\r\n".join([*lines, "", ""]).encode()
