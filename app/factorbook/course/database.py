"""Transactions on SQLite or PostgreSQL. Whatever goes wrong with either is `Unavailable`."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import TypeVar

from sqlalchemy import URL, Connection, create_engine, event, exc, make_url

from factorbook.course import migrations
from factorbook.course.location import Location
from factorbook.course.records import Unavailable
from factorbook.course.store import Store
from factorbook.errors import FactorbookError

T = TypeVar("T")

WAIT_SECONDS = 4  # for a lock, or for a connection from the pool
RACES = 5  # a write adds rows to at most this many tables that another may be adding too
_FORMS = "--database takes postgresql://USER@HOST/NAME, sqlite:///FILE or a file's path."


class Database:
    """Making one connects to nothing. Each job is one transaction, committed before it returns."""

    def __init__(self, location: Location):
        self._book, file = location.book, location.file
        self._backend = _SQLite(file) if file else _PostgreSQL(_url(location.database))
        self._ready = False

    def __str__(self) -> str:
        return self._backend.name

    def prepare(self) -> None:
        """Bring the tables up to date, unless a later version made them."""
        with self._failing_plainly():
            self._backend.create()
            with self._backend.reading() as sql:
                current = migrations.is_current(sql)
            if not current:
                with self._backend.migrating() as sql:
                    migrations.upgrade(sql)
        self._ready = True

    def read(self, job: Callable[[Store], T]) -> T:
        with self._failing_plainly():
            return self._run(job, self._backend.reading)

    def write(self, job: Callable[[Store], T]) -> T:
        """Of two jobs that add the same row at once, the loser runs again and finds it there."""
        with self._failing_plainly():
            for _ in range(RACES):
                with suppress(exc.IntegrityError):
                    return self._run(job, self._backend.writing)
            return self._run(job, self._backend.writing)

    def close(self) -> None:
        self._backend.close()

    def _run(
        self, job: Callable[[Store], T], begin: Callable[[], AbstractContextManager[Connection]]
    ) -> T:
        if not self._ready:
            self.prepare()
        with begin() as sql:
            migrations.known_revision(sql)  # another server may have been upgraded meanwhile
            return job(Store(sql, self._book))

    @contextmanager
    def _failing_plainly(self) -> Iterator[None]:
        try:
            yield
        except (exc.DBAPIError, exc.TimeoutError, OSError) as error:
            self._ready = False  # it may come back empty
            cause = str(getattr(error, "orig", error)).partition("\n")[0].rstrip(".")
            raise Unavailable(f"Cannot use the database {self}: {cause}.") from None


class _SQLite:
    def __init__(self, file: Path):
        self._file, self.name = file, str(file)
        self.engine = create_engine(
            URL.create("sqlite", database=self.name),
            pool_size=8,
            pool_timeout=WAIT_SECONDS,
            hide_parameters=True,
            connect_args={"timeout": WAIT_SECONDS, "isolation_level": None},
        )
        event.listen(self.engine, "connect", self._set_up)
        self._turn = Lock()  # SQLite's own waiting is by sleeping, and starves some writers
        self._inode = 0

    @staticmethod
    def _set_up(connection: sqlite3.Connection, _: object) -> None:
        for setting in ("foreign_keys = ON", "synchronous = FULL", "secure_delete = ON"):
            connection.execute(f"PRAGMA {setting}")

    def create(self) -> None:
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self._file.touch(mode=0o600, exist_ok=False)

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._connection() as sql:
            sql.exec_driver_sql("BEGIN")
            yield sql

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        if not self._turn.acquire(timeout=WAIT_SECONDS):
            raise TimeoutError("database is locked")
        try:
            with self._connection() as sql:
                sql.exec_driver_sql("BEGIN IMMEDIATE")
                yield sql
        finally:
            self._turn.release()

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        # So that readers hold up no writer. If another server is in the way, it is doing the same.
        with suppress(exc.OperationalError), self.engine.connect() as sql:
            sql.exec_driver_sql("PRAGMA journal_mode = WAL")
        with self.writing() as sql:
            yield sql

    def close(self) -> None:
        """Empty the log into the file, which is then whole even if another process has it open."""
        if self._file.exists():
            with suppress(exc.DBAPIError), self.engine.connect() as sql:
                sql.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        self.engine.dispose()

    def _connection(self) -> AbstractContextManager[Connection]:
        """An open connection would go on writing to a file that has been deleted or replaced."""
        if (inode := self._file.stat().st_ino) != self._inode:
            self.engine.dispose()
            self._inode = inode
        return self.engine.begin()


class _PostgreSQL:
    _MIGRATING = 0xFAC7_B00C  # any number that all servers agree on
    # A host that has vanished is given up on, even amid a query. The URL's own settings win.
    _PATIENCE = (
        ("connect_timeout", "3"),
        ("tcp_user_timeout", "10000"),
        ("keepalives_idle", "5"),
        ("keepalives_interval", "2"),
        ("options", "-c statement_timeout=30s -c idle_in_transaction_session_timeout=30s"),
    )

    def __init__(self, url: URL):
        self.name = URL.create(
            "postgresql", url.username, None, url.host, url.port, url.database
        ).render_as_string()
        try:
            self.engine = create_engine(
                url.set(drivername="postgresql+psycopg", query=dict(self._PATIENCE) | url.query),
                pool_size=8,
                max_overflow=16,
                pool_timeout=WAIT_SECONDS,
                pool_pre_ping=True,
                hide_parameters=True,
            )
        except ImportError:
            message = 'PostgreSQL needs its driver. Run: pip install "psycopg[binary]"'
            raise FactorbookError(message) from None

    def create(self) -> None:
        """That is for its administrator."""

    def reading(self) -> AbstractContextManager[Connection]:
        return self.engine.execution_options(isolation_level="REPEATABLE READ").begin()

    def writing(self) -> AbstractContextManager[Connection]:
        return self.engine.begin()

    @contextmanager
    def migrating(self) -> Iterator[Connection]:
        with self.writing() as sql:
            sql.exec_driver_sql("SET LOCAL statement_timeout = 0")
            sql.exec_driver_sql(f"SELECT pg_advisory_xact_lock({self._MIGRATING})")
            yield sql

    def close(self) -> None:
        self.engine.dispose()


def _url(text: str) -> URL:
    """No message quotes the text, which may hold a password."""
    try:
        url = make_url(text)
    except (exc.ArgumentError, ValueError):
        raise FactorbookError(_FORMS) from None
    if text.count("@") > 1:
        raise FactorbookError("In the database's URL, write any @ of a name or password as %40.")
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise FactorbookError(_FORMS)
    return url
