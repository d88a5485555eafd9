"""Jobs that reach the database together must not share each other's fate, or results."""

import asyncio
import multiprocessing
import os
import signal
import time
from contextlib import closing

from factorbook.course import jobs
from factorbook.course.clerk import Clerk, Job
from factorbook.course.keys import new_secret
from factorbook.course.location import Location
from factorbook.course.records import Submission, Unavailable, Unknown
from factorbook.web.line import Line


def record(secret):
    sent = Submission("one", "two", "", "number", [secret], "wrong", "", "blank", f"saw {secret}")
    return Job(jobs.record, (secret, sent, ["one"]), 60, writes=True)


def history(secret):
    return Job(jobs.history, (secret, None), 60)


def given(histories):
    return [text for own in histories for saved in own for text in saved.given]


def test_a_refused_job_undoes_its_own_work_and_no_other(url):
    def half_done(store):
        record("undone")(store)
        raise Unknown("Refused.")

    secrets = [new_secret() for _ in range(20)]
    batch = [*map(record, secrets)]
    batch.insert(10, Job(half_done, (), 60, writes=True))
    with closing(Clerk(Location("book", url))) as clerk:
        results = clerk.do(batch)
        assert isinstance(results.pop(10), Unknown)
        assert results == [None] * 20
        assert given(clerk.do([*map(history, ["undone", *secrets])])) == secrets


def test_a_long_queue_is_not_taken_for_an_outage(file):
    with closing(Clerk(Location("book", file))) as clerk:
        assert clerk.do([history("ada")]) == [[]]
        assert clerk.do([Job(lambda _: time.sleep(0.005), (), 0.2)] * 200) == [None] * 200


def test_a_line_gives_each_its_own_result_through_ctrl_c_a_hang_up_and_a_kill(url):
    secrets, others = [new_secret() for _ in range(200)], set(multiprocessing.active_children())

    async def use(line):
        assert await asyncio.gather(*(line.send(record(each)) for each in secrets)) == [None] * 200
        (process,) = set(multiprocessing.active_children()) - others
        os.kill(process.pid, signal.SIGINT)
        abandoned, *waiting = [asyncio.create_task(line.send(history(each))) for each in secrets]
        await asyncio.sleep(0)
        abandoned.cancel()
        assert given(await asyncio.gather(*waiting)) == secrets[1:]
        process.kill()
        process.join()
        assert isinstance(await line.send(history(secrets[0])), Unavailable)
        assert given([await line.send(history(secrets[0]))]) == secrets[:1]
        await line.close()

    asyncio.run(use(Line(Location("book", url))))
