"""Child processes that are restarted when they die, and that never outlive their parent.

A child holds the reading end of a pipe to which its parent never writes. The kernel closes the pipe
however the parent ends, SIGKILL included.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from argparse import SUPPRESS, ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.core.management import BaseCommand

from cerebro_site import roles

SECONDS_TO_STOP = 15
# Requests and texts already have a thread each, and more only compete. Huge pages speed up reading a model.
TUNING = {
    "OPENBLAS_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",
}


class Service(BaseCommand, ABC):
    """A command that supervises a child of itself, which serves under the application's database role."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, **options: Any) -> None:
        with suppress(KeyboardInterrupt):
            if options["supervised"]:
                _signal_self_when_closed(sys.stdin.fileno(), signal.SIGTERM)
                roles.drop_privileges()
                self.serve(**options)
            else:
                self.supervise(**options)

    @abstractmethod
    def supervise(self, **options: Any) -> None: ...

    @abstractmethod
    def serve(self, **options: Any) -> None: ...


class Child:
    """A `Service` in a process of its own."""

    def __init__(self, name: str, *arguments: str) -> None:
        self.name = name
        self.command = [sys.executable, sys.argv[0], name, *arguments, "--supervised"]
        self.process = self._start()

    def has_died(self) -> bool:
        return self.process.poll() is not None

    def restart(self) -> None:
        self.process.communicate()
        self.process = self._start()

    def _start(self) -> subprocess.Popen[bytes]:
        # In its own group, so that Ctrl-C reaches the parent alone, which then stops things in order.
        # Not in its own session: Linux shares time between sessions evenly, however nice they are.
        return subprocess.Popen(self.command, stdin=subprocess.PIPE, env=TUNING | os.environ, process_group=0)


@contextmanager
def stopping(*children: Child) -> Iterator[None]:
    """Stop these children on the way out."""
    try:
        yield
    finally:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)  # An impatient second Ctrl-C must not leave things running.
        for child in children:
            child.process.terminate()
        deadline = time.monotonic() + SECONDS_TO_STOP
        for child in children:
            with suppress(subprocess.TimeoutExpired):
                child.process.wait(deadline - time.monotonic())
            child.process.kill()
            child.process.wait()


def take_forks_along() -> None:
    """Kill every process forked from this one, and their forks too, as soon as this one ends."""
    reading_end, writing_end = os.pipe()
    unclosed = [writing_end]

    def in_fork() -> None:
        while unclosed:
            os.close(unclosed.pop())
        _signal_self_when_closed(reading_end, signal.SIGKILL)

    os.register_at_fork(after_in_child=in_fork)


def _signal_self_when_closed(pipe: int, number: signal.Signals) -> None:
    def watch() -> None:
        os.read(pipe, 1)
        os.kill(os.getpid(), number)

    threading.Thread(target=watch, daemon=True).start()
