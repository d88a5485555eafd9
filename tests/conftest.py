import asyncio
import pickle
from functools import cached_property

import pytest

from factorbook.bundled import CONTENT
from factorbook.course.clerk import Clerk
from factorbook.web import course
from tests.reader import Reader, write_book


class LineToAThread:
    def __init__(self, location):
        self.location = location

    @cached_property
    def clerk(self):
        return Clerk(self.location)

    async def send(self, job):
        (result,) = await asyncio.to_thread(self.clerk.do, [pickle.loads(pickle.dumps(job))])
        return pickle.loads(pickle.dumps(result))

    async def close(self):
        if "clerk" in vars(self):
            self.clerk.close()


@pytest.fixture(scope="session", autouse=True)
def data_folder(tmp_path_factory):
    """No test, nor any command that it runs, touches the progress of whoever runs the tests."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FACTORBOOK_DATA", str(tmp_path_factory.mktemp("data")))
        patch.delenv("FACTORBOOK_DATABASE", raising=False)
        patch.delenv("FACTORBOOK_PREFIX", raising=False)
        yield


@pytest.fixture(scope="session", autouse=True)
def clerk_in_a_thread():
    """Starting a process for every test would be slow. Servers run as commands start real ones."""

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(course, "Line", LineToAThread)
        yield


@pytest.fixture(scope="session")
def bundled():
    """A reader of the bundled book."""
    with Reader(CONTENT) as reader:
        yield reader


@pytest.fixture
def publish(tmp_path):
    """Serve one lesson, as /lessons/test, with the bundled models and any others given."""
    readers = []

    def publish(lesson="", **models):
        readers.append(Reader(write_book(tmp_path / str(len(readers)), lesson, models)))
        return readers[-1].__enter__()

    yield publish
    for reader in readers:
        reader.__exit__()


@pytest.fixture
def show(publish):
    """The opening view of one figure: show("posterior", "lawn", "evidence: {wet: yes}")."""

    def show(kind, model="", options="", **models):
        reader = publish(f"```{{{kind}}} {model}\nid: it\n{options}\n```", **models)
        assert reader.problems == []
        return reader.open("/figures/test/it")

    return show


@pytest.fixture
def ask(publish):
    """A function that answers one question: ask("number", "prompt: Two?\\nanswer: 2")("2")."""

    def ask(kind, options, **models):
        reader = publish(f"```{{question}} {kind}\nid: it\n{options}\n```", **models)
        assert reader.problems == []
        return lambda *answer: reader.answer("/questions/test/it", *answer)

    return ask
