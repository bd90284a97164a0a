"""Times several series of calls by turns, so that the machine's noise falls on all alike."""

import random
import time
from collections.abc import Callable, Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

type Call = Callable[[], object]

BLOCK = 20
# ONNX Runtime's threads spin for a moment after a call, which must not slow the next series.
SECONDS_BETWEEN_BLOCKS = 0.1


@dataclass
class Timings:
    milliseconds: list[float] = field(default_factory=list)

    def time[Result](self, call: Callable[[], Result]) -> Result:
        started = time.perf_counter()
        result = call()
        self.milliseconds.append((time.perf_counter() - started) * 1000)
        return result

    @property
    def p50(self) -> float:
        return float(np.percentile(self.milliseconds, 50))

    @property
    def p95(self) -> float:
        return float(np.percentile(self.milliseconds, 95))


def by_turns[Key: Hashable](
    series: Mapping[Key, Sequence[Call]],
    settle: Call = lambda: None,
    uncounted: tuple[type[Exception], ...] = (),
) -> dict[Key, Timings]:
    """Each round times one block of every series.

    `settle` waits out what a block left running. A call that raises one of `uncounted` is left out.
    """
    chance = random.Random(0)
    # Each in an order of its own, or a series would gain from following another through the same rows.
    shuffled = {key: chance.sample(calls, len(calls)) for key, calls in series.items()}
    timings = {key: Timings() for key in series}
    for start in range(0, max(map(len, series.values())), BLOCK):
        for key in chance.sample(list(series), len(series)):
            time.sleep(SECONDS_BETWEEN_BLOCKS)
            for call in shuffled[key][start : start + BLOCK]:
                with suppress(*uncounted):
                    timings[key].time(call)
            settle()
    return timings
