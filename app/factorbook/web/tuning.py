"""Setting up the serving process for a crowd."""

import gc
import os
import sys
from contextlib import suppress
from pathlib import Path
from socket import socket

from threadpoolctl import threadpool_limits

KEEP_ALIVE = 30  # seconds; a click after a pause for thought should not wait to connect again
OPEN_FILES = 10_240  # the most that macOS allows
HANDLES = 8


def tune() -> None:
    allow_many_connections()
    threadpool_limits(1)
    gc.set_threshold(2000, 3, 100)  # fewer searches for garbage, and few of everything
    sys.setswitchinterval(0.0002)  # a click waits this long for a busy thread, several times over


def allow_many_connections() -> None:
    """Each is an open file, and a shell usually allows fewer than a lecture hall needs."""
    if sys.platform != "win32":
        import fcntl
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        most = min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, most), hard))
        # Linux stops a process that has threads for a moment, whenever its table of files doubles.
        with Path(os.devnull).open() as file, suppress(OSError):
            os.close(fcntl.fcntl(file, fcntl.F_DUPFD, most - 1))


def handles_on(listener: socket) -> list[socket]:
    """uvloop takes one new connection from each at each turn of its loop. With only one, a class
    that arrives together would queue at the door of a server that has time for it."""
    return [listener, *(listener.dup() for _ in range(HANDLES - 1))]
