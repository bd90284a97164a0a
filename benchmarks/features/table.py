"""Times each job in each store. A feature gets its slowest job's time, and the worst feature comes first."""

import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from benchmarks.bench import Bench
from benchmarks.features import commands, crowd, people, verbs
from benchmarks.features.jobs import Need
from benchmarks.report import Table, at_most, progress
from benchmarks.store import Store

SMALL = 1000
# A store that also has the domains and people of `crowd`.
CROWDED = "crowded"


def ranked(bench: Bench) -> Iterator[Table]:
    stores = {f"{SMALL:,}": (SMALL, ""), f"{bench.size:,}": (bench.size, ""), CROWDED: (SMALL, CROWDED)}
    times: dict[tuple[str, Need], dict[str, float]] = defaultdict(lambda: dict.fromkeys(stores, 0))
    interfaces: dict[str, dict[str, None]] = defaultdict(dict)
    for column, (size, folder) in stores.items():
        with bench.store(size, folder) as store:
            if column == CROWDED:
                _crowd(store)
            progress(f"Timing every feature: {column}")
            for job in chain(*(part.jobs(bench, store) for part in (verbs, people, commands))):
                taken, slowest = job.milliseconds(), times[job.feature, job.need]
                slowest[column] = max(slowest[column], taken)
                interfaces[job.feature][job.interface] = None
                if taken > job.need.value / 2:
                    progress(f"{taken:,.0f} ms: {job.interface}, {job.feature} {job.detail}")
            store.retire_spares()

    table = Table("Every feature, in ms", ["Feature", "Through", *stores, "Need", "Worst over need", "", ""])
    distances = {key: max(found.values()) / key[1].value for key, found in times.items()}
    for feature, need in sorted(times, key=distances.__getitem__, reverse=True):
        cells = (f"{taken:,.0f}" if taken else "" for taken in times[feature, need].values())
        distance = at_most(distances[feature, need], 1)
        table.add(feature, ", ".join(interfaces[feature]), *cells, f"{need.value:,}", distance)
    yield table


def _crowd(store: Store) -> None:
    progress("Adding domains and people")
    store.installation.run(sys.executable, "-m", crowd.__name__, given=store.agent.token)
    store.agent.settle()
