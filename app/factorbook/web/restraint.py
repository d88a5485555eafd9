"""The limits on a pool's process. This imports little, so that they apply before the rest loads."""

import os
import signal
import sys
from contextlib import suppress

from pebble import ProcessExpired
from threadpoolctl import threadpool_limits

BYTES = 4 * 2**30


def begin() -> None:
    threadpool_limits(1)  # one request, one core
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_DATA, (BYTES, BYTES))
        # Being nice is not enough: Linux would count this core as taken, and crowd the server
        # on to another. Some sandboxes allow only that, though.
        os.nice(10)
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


def allow(seconds: int) -> None:
    """Then a signal ends the process, even amid a library's code. 0 lifts the limit."""
    if sys.platform == "linux":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def ran_out_of_time(error: Exception) -> bool:
    if sys.platform == "linux" and isinstance(error, ProcessExpired):
        return bool(error.exitcode == -signal.SIGPROF)
    return isinstance(error, TimeoutError)
