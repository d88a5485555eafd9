"""No one figure or model may keep the serving process to itself, however often it is asked."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from time import monotonic, thread_time

FREE = 0.003  # seconds of each request that are not counted
MOST_COUNTED = 0.03  # since a subject's first request may also lay it out
SHARE = 0.02  # of the process, for each subject
SAVINGS = 5  # seconds' worth of that share, which may be spent at once
IN_COMPANY = 4  # times as much is counted when the last request was for something else


class Allowance:
    def __init__(self) -> None:
        self._repaid: dict[Hashable, float] = {}  # when each subject's share will cover its use
        self._latest: Hashable = None

    def is_spent(self, subject: Hashable) -> bool:
        return self._repaid.get(subject, 0) > monotonic() + SAVINGS

    @contextmanager
    def charging(self, subject: Hashable) -> Iterator[None]:
        start, rate = thread_time(), 1 if self._latest in (subject, None) else IN_COMPANY
        self._latest = subject
        try:
            yield
        finally:
            if (counted := min(thread_time() - start - FREE, MOST_COUNTED)) > 0:
                owing_until = max(self._repaid.get(subject, 0), monotonic())
                self._repaid[subject] = owing_until + rate * counted / SHARE
