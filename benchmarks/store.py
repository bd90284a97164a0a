"""A Cerebro that holds the first passages of the scale data."""

import time
from collections import Counter
from dataclasses import asdict, dataclass, field

from benchmarks.agent import BATCH_LIMIT, Json, outcome, save_payload
from benchmarks.data import Document
from benchmarks.installation import Installation
from benchmarks.report import progress

ORGANIZATION = "scale"
DOMAINS = [f"domain_{number:02}" for number in range(20)]
# Every thousandth passage goes here instead.
SMALL_DOMAIN = "small"
# Agents who may read only part of the store.
READERS = {"reads_four": DOMAINS[1:5], "reads_one": DOMAINS[5:6], "reads_few": [SMALL_DOMAIN]}
# Marks what a timing run saves, for it to be retired afterwards.
SPARE_TAG = "spare"


@dataclass
class Loading:
    """How far loading has come, summed over interrupted runs."""

    sent: int = 0
    seconds: float = 0
    megabytes: float = 0
    outcomes: dict[str, int] = field(default_factory=dict)
    done: bool = False

    @property
    def rate(self) -> float:
        return self.outcomes["stored"] / self.seconds


class Store:
    def __init__(self, installation: Installation, passages: list[Document]) -> None:
        self.installation = installation
        self.passages = passages
        self.agent = installation.agent("reads_all", ORGANIZATION)
        self.readers = {name: installation.agent(name, ORGANIZATION) for name in READERS}
        self.loading = Loading(**installation.notes.get("loading", {}))

    def __str__(self) -> str:
        return f"{len(self.passages):,}"

    def fill(self) -> None:
        if not self.loading.done:
            self.agent.create_domains([*DOMAINS, SMALL_DOMAIN])
            for name, domains in READERS.items():
                for domain in domains:
                    self.agent.grant(name, domain, "read_only")
            self._load()
        self.retire_spares()

    def retire_spares(self) -> None:
        listing = {"mode": "list", "tags": [SPARE_TAG], "limit": 100}
        while memories := self.agent.rest("load", listing)["memories"]:
            for memory in memories:
                self.agent.rest("update", {"mid": memory["mid"], "status": "INACTIVE"})
        self.agent.settle()

    def _load(self) -> None:
        loading = self.loading
        started, reported = time.monotonic() - loading.seconds, 0.0

        def record(backlog: int) -> None:
            nonlocal reported
            loading.seconds = time.monotonic() - started
            if loading.seconds - reported > 10 or not reported:
                reported = loading.seconds
                loading.megabytes = max(loading.megabytes, self.installation.megabytes())
                progress(f"Loading {self}: {loading.sent:,} sent, backlog {backlog:,}")
            self.installation.note("loading", asdict(loading))

        while loading.sent < len(self.passages):
            batch = list(enumerate(self.passages[loading.sent : loading.sent + BATCH_LIMIT], loading.sent))
            results = self.agent.save_all([save_payload(passage, _domain(n)) for n, passage in batch])
            loading.sent += len(batch)
            loading.outcomes = dict(Counter(loading.outcomes) + Counter(map(outcome, results)))
            record(self.agent.backlog())
        for backlog in self.agent.backlogs():
            record(backlog)
        loading.done = True
        record(0)


def spare_payloads(passages: list[Document]) -> list[Json]:
    return [
        save_payload(passage, DOMAINS[number % len(DOMAINS)]) | {"tags": [SPARE_TAG]}
        for number, passage in enumerate(passages)
    ]


def _domain(number: int) -> str:
    return SMALL_DOMAIN if number % 1000 == 0 else DOMAINS[number % len(DOMAINS)]
