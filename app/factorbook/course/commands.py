"""The work of the `factorbook class` commands."""

import json
from pathlib import Path

from factorbook.book import Book, urls
from factorbook.bundled import CONTENT
from factorbook.course.database import Database
from factorbook.course.location import locate
from factorbook.course.store.classes import Link

_ROUTES = {"join": "join", "dashboard": "class"}
_USES = {"join": "Students join at:", "dashboard": "Your dashboard, to be kept private:"}
_ADVICE = (
    "Put your server's address in front, such as http://127.0.0.1:8000. "
    "A link cannot be shown again,\nbut `factorbook class replace` makes a new one."
)


def opened(book: Path | None, database: str | None, prefix: str = "") -> Database:
    urls.set_prefix(prefix)
    return Database(locate(Book(book or CONTENT), database))


def create(database: Database, name: str, as_json: bool) -> str:
    return _shown(database, database.write(lambda store: store.classes.create(name)), as_json)


def replace(database: Database, name: str, link: Link, as_json: bool) -> str:
    return _shown(
        database, database.write(lambda store: store.classes.replace(name, link)), as_json
    )


def _shown(database: Database, secrets: dict[Link, str], as_json: bool) -> str:
    paths = {link: urls.address(_ROUTES[link], secret) for link, secret in secrets.items()}
    if as_json:
        return json.dumps(paths)
    where = f"The links work only on a server that keeps its progress in {database}"
    uses = [f"{_USES[link]}\n    {path}" for link, path in paths.items()]
    return "\n".join([*uses, _ADVICE, where])
