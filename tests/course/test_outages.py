"""A database that is absent, full, hanging or too new; and servers that are killed or several."""

import asyncio
import shutil
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count
from pathlib import Path

import httpx2
from click.testing import CliRunner
from sqlalchemy import Engine, event

from factorbook.cli import main
from factorbook.web import course
from tests.course.programs import PASSWORD
from tests.course.school import Device, new_class
from tests.reader import HTMX
from tests.serving import running, serving


def is_saved(device, given):
    seen = device.answer("two", given)
    assert (seen.code, seen.correct) == (200, given == "2")
    for url in ("/", "/lessons/one", "/figures/one/chain"):
        device.get(url).raise_for_status()
    return "not saved" not in seen.text(".notice")


def test_a_file_that_cannot_be_made_or_is_deleted(start, file):
    (folder := Path(file).parent).write_text("in the way")
    ada = Device(start(file))
    assert not is_saved(ada, "2")
    refusal = ada.get("/progress")
    assert (refusal.status_code, file in refusal.text) == (503, False)
    folder.unlink()
    assert is_saved(ada, "2")
    shutil.rmtree(folder)
    assert not is_saved(ada, "3")
    assert is_saved(ada, "3")
    assert ada.attempts == [("two", "wrong", True)]
    Path(file).unlink()
    assert [is_saved(ada, "2") for _ in range(2)] == [False, True]
    assert ada.attempts == [("two", "right", True)]


def test_a_full_database(start, file):
    def no_more_pages(connection, *_):
        connection.execute("PRAGMA max_page_count = 1")

    ada = Device(start(file))
    assert is_saved(ada, "2")
    event.listen(Engine, "checkout", no_more_pages)
    try:
        saved = next(n for n in range(200) if not is_saved(ada, f"{n + 3}" + " " * 2000))
        assert len(ada.attempts) == 1 + saved
    finally:
        event.remove(Engine, "checkout", no_more_pages)
        asyncio.run(ada.app.state.course.close())  # its connections remember the limit
    assert is_saved(ada, "1")


def test_a_database_that_hangs(start, postgresql, monkeypatch):
    ada = Device(start(url := postgresql.new_database()))
    assert is_saved(ada, "1")
    with postgresql.psycopg.connect(url) as other, monkeypatch.context() as patch:
        patch.setattr(course, "SECONDS", 0.3)
        other.execute("LOCK TABLE students")
        assert not is_saved(ada, "2")
    assert is_saved(ada, "2")
    assert len(ada.attempts) == 2


def test_a_server_outlasts_postgresql_and_logs_no_secret(book, postgresql, tmp_path):
    links = new_class(book, url := postgresql.new_database())
    postgresql.stop()
    with (
        (tmp_path / "log").open("w") as log,
        running(book, "--database", url, stderr=log) as (server, address),
        httpx2.Client(base_url=address, trust_env=False, timeout=30) as client,
    ):
        try:
            assert "not saved" in client.post("/questions/one/two", data={"answer": 2}).text
            assert client.get(links["dashboard"]).status_code == 503
        finally:
            postgresql.start()
        for given in (2, 3):
            assert "not saved" not in client.post("/questions/one/two", data={"answer": given}).text
            postgresql.stop()
            postgresql.start()
        server.terminate()
        said = server.stdout.read() + (tmp_path / "log").read_text()
    assert f"Progress is kept in postgresql://book@127.0.0.1:{postgresql.port}/" in said
    assert "Answers will not be saved" in said
    assert PASSWORD not in said
    assert links["dashboard"] not in said


def test_serve_refuses_a_newer_database_untouched(book, tmp_path):
    with closing(sqlite3.connect(file := tmp_path / "newer.sqlite")) as connection:
        connection.execute("CREATE TABLE alembic_version AS SELECT '9999' AS version_num")
    before = file.read_bytes(), file.stat().st_mtime_ns
    result = CliRunner().invoke(main, ["serve", str(book), "--database", str(file), "--port", "0"])
    assert (result.exit_code, "newer version" in result.stderr) == (1, True)
    assert (file.read_bytes(), file.stat().st_mtime_ns) == before


def test_sigkill_loses_no_answer_that_was_acknowledged(start, book, url):
    acknowledged = []

    def answer_until_it_dies(client):
        with client, suppress(httpx2.TransportError):
            for given in map(str, count()):
                reply = client.post("/questions/one/two", data={"answer": given}, headers=HTMX)
                if reply.status_code == 200 and "not saved" not in reply.text:
                    acknowledged.append((client, given))

    with ThreadPoolExecutor(6) as pool, running(book, "--database", url) as (server, address):
        options = {"base_url": address, "trust_env": False, "timeout": 30, "verify": False}
        clients = [httpx2.Client(**options) for _ in range(6)]
        answering = pool.map(answer_until_it_dies, clients)
        deadline = time.monotonic() + 60
        while len(acknowledged) < 60 and time.monotonic() < deadline:
            time.sleep(0.003)
        server.kill()
        list(answering)
    assert len(acknowledged) >= 60
    device = Device(start(url))
    for client in clients:
        device.cookies = dict(client.cookies)
        stored = {each["given"][0] for each in device.get("/progress/download").json()["attempts"]}
        assert stored >= {given for who, given in acknowledged if who is client}


def test_two_servers_on_one_postgresql_serve_a_student_in_turn(book, postgresql):
    words = (book, "--database", postgresql.new_database())
    with serving(*words) as a, serving(*words) as b, httpx2.Client(trust_env=False) as ada:
        for server, given in [(a, "d"), (b, "d"), (b, "c"), (a, ["b", "c"])]:
            data = {"answer": given}
            last = ada.post(f"{server}/questions/one/blanket", data=data, headers=HTMX, timeout=30)
        assert ada.get(f"{b}/progress/answers/one").json() == {"blanket": last.text}
        attempts = ada.get(f"{a}/progress/download").json()["attempts"]
        assert [each["first"] for each in attempts] == [True, False, False]


def test_a_stopped_server_leaves_every_answer_in_the_one_file(start, book, file, tmp_path):
    with serving(book, "--database", file) as address, httpx2.Client(trust_env=False) as ada:
        ada.post(f"{address}/questions/one/two", data={"answer": 2}, timeout=30)
    device = Device(start(str(shutil.copy(file, tmp_path / "copy.sqlite"))))
    device.cookies = dict(ada.cookies)
    assert device.attempts == [("two", "right", True)]
