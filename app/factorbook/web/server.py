"""Serving a book with uvicorn."""

import ipaddress
import os
import socket
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import uvicorn
from starlette.applications import Starlette

from factorbook.book import Book, urls
from factorbook.bundled import CONTENT
from factorbook.course.location import Location, locate
from factorbook.course.records import TooNew, Unavailable
from factorbook.course.revisions import refuse_newer_file
from factorbook.errors import FactorbookError, located
from factorbook.web import tuning
from factorbook.web.app import create_app

# How each of uvicorn's worker processes learns what to open.
_BOOK, _DATABASE = "FACTORBOOK_BOOK", "FACTORBOOK_DATABASE"


@dataclass(frozen=True)
class Settings:
    host: str
    port: int
    workers: int
    watch: bool
    database: str | None
    prefix: str
    proxies: Sequence[str]


def serve(book: Path | None, settings: Settings) -> None:
    if settings.watch and settings.workers > 1:
        raise FactorbookError("--watch runs in one process. Leave out --workers.")
    urls.set_prefix(settings.prefix)
    opened, options = Book(book or CONTENT), _uvicorn_options(settings)
    kept = _checked(locate(opened, settings.database))
    shown = f"[{settings.host}]" if ":" in settings.host else settings.host
    url = f"http://{shown}:{options['port']}{urls.address('')}"
    print(f"Serving {opened.title} at {url} (Ctrl+C stops it)")
    print(f"Progress is kept in {kept}", flush=True)
    os.environ["PYTHONSAFEPATH"] = "1"  # or our processes would import from the book's folder
    if settings.watch:
        app = create_app(opened, watch=True, database=settings.database)
        with suppress(KeyboardInterrupt):
            _Watching(uvicorn.Config(app, **options)).run()
        return
    os.environ.update({_BOOK: str(opened.path), _DATABASE: settings.database or ""})
    if settings.workers > 1 or sys.platform == "win32":
        uvicorn.run(f"{__name__}:worker", factory=True, workers=settings.workers, **options)
        return
    listener = _listen(settings.host, options["port"])
    with suppress(KeyboardInterrupt):
        server = uvicorn.Server(uvicorn.Config(worker, factory=True, **options))
        server.run(tuning.handles_on(listener))


def _uvicorn_options(settings: Settings) -> dict[str, Any]:
    return {
        "host": settings.host,
        "port": _free(settings.host, settings.port),
        "timeout_keep_alive": tuning.KEEP_ALIVE,
        "server_header": False,
        "log_level": "warning",
        "access_log": False,  # private links have their secrets in the path
        "proxy_headers": bool(settings.proxies),
        "forwarded_allow_ips": [_network(proxy) for proxy in settings.proxies],
    }


def _checked(location: Location) -> str:
    """Refuse a newer database, and say where it is. The book can be read without one."""
    if location.file:
        with located(location.file):
            refuse_newer_file(location.file)
        return str(location.file)
    from factorbook.course.database import Database

    with closing(Database(location)) as database, located(str(database)):
        try:
            database.prepare()
        except TooNew:
            raise
        except Unavailable as error:
            print(f"{error} Answers will not be saved until it can be used.", file=sys.stderr)
        return str(database)


def _network(proxy: str) -> str:
    try:
        return str(ipaddress.ip_network(proxy, strict=False))
    except ValueError:
        message = f'--proxy takes an address or a network, such as 10.0.0.0/24, not "{proxy}".'
        raise FactorbookError(message) from None


class _Watching(uvicorn.Server):
    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn waits for every reply to end, and a stream of changes never would."""
        assert isinstance(self.config.app, Starlette)
        self.config.app.state.watcher.stop()
        await super().shutdown(sockets)


def worker() -> Starlette:
    tuning.tune()
    return create_app(Book(os.environ[_BOOK]), warm=True, database=os.environ[_DATABASE])


def _free(host: str, port: int) -> int:
    """Try the address first, to refuse it in plain words. Port 0 becomes any free one."""
    with _listen(host, port) as trial:
        return int(trial.getsockname()[1])


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        message = f"Cannot listen on {host} port {port}: {cause}. Choose another --host or --port."
        raise FactorbookError(message) from None
