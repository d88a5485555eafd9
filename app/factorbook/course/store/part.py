"""What the parts of the store share."""

from dataclasses import dataclass
from functools import cache

from sqlalchemy import Connection, Insert, Table

from factorbook.course.keys import digest


@dataclass(frozen=True)
class Part:
    sql: Connection
    book: str

    def _key(self, secret: str) -> bytes:
        """A secret of one book opens nothing in another."""
        return digest(self.book, secret)

    def _add(self, table: Table, **values: object) -> int:
        return int(self.sql.execute(_adding_to(table), values).scalar_one())


@cache
def _adding_to(table: Table) -> Insert:
    return table.insert().returning(table.c.id)
