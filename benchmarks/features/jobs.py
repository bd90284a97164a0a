"""What is timed, and how long each kind of job may take."""

from collections.abc import Callable, Sequence
from enum import Enum
from statistics import median
from typing import NamedTuple

from benchmarks.timing import Timings


class Need(Enum):
    """Milliseconds after which whoever waits would mind."""

    # An agent does this on every turn, or a few times in a session.
    TURN, STEP = 50, 250
    PAGE = 500
    COMMAND = 3000
    # It goes through a whole store, or a whole folder.
    PASS = 120_000


def expect(happened: bool, what: str) -> None:
    if not happened:
        raise SystemExit(f"A time would mean nothing, since it is not so that {what}.")


class Job(NamedTuple):
    interface: str
    feature: str
    need: Need
    calls: Sequence[Callable[[], object]]
    # Which of a feature's near-identical jobs this is.
    detail: str = ""

    def milliseconds(self) -> float:
        timings = Timings()
        for call in self.calls:
            timings.time(call)
        return median(timings.milliseconds)
