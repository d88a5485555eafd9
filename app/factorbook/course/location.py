"""Where a book's progress is kept."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from factorbook.course.keys import digest

if TYPE_CHECKING:
    from factorbook.book import Book


@dataclass(frozen=True)
class Location:
    book: str  # several books may share a database, and see nothing of each other
    database: str = field(repr=False)  # a URL, which may hold a password, or a file's path

    @property
    def file(self) -> Path | None:
        """The SQLite file, if that is what is named."""
        path = re.sub(r"^sqlite(\+pysqlite)?:///", "", self.database)
        if re.search(r"://|^postgres(ql)?:|password=|:[^\\].*@|^(:memory:)?$", path):
            return None
        return Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (Path's may raise)


def locate(book: "Book", database: str | None = None) -> Location:
    if database:
        return Location(book.id, database)
    # With no id, two books in folders of the same name are told apart by where they are.
    key = book.id if book.has_id else f"{book.id} {book.path.resolve()}"
    name = re.sub(r"[^a-z0-9]+", "-", book.id.lower())[:40].strip("-") or "book"
    return Location(key, str(_folder() / f"{name}-{digest(key).hex()[:8]}.sqlite"))


def _folder() -> Path:
    chosen = os.environ.get("FACTORBOOK_DATA")
    return Path(chosen) if chosen else user_data_path("factorbook", appauthor=False)
