"""What an import or a sync came to, for each file."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from enum import StrEnum
from typing import NamedTuple


class Result(StrEnum):
    ADDED = "added"
    CHANGED = "changed"
    MOVED = "moved"
    SUPERSEDED = "superseded"
    RETIRED = "retired"
    KEPT = "gone from the files but kept"
    WAITING = "waiting for review"
    UNCHANGED = "unchanged"
    DUPLICATE = "already stored"
    WITHHELD = "withheld"
    PARTIAL = "read in part"
    SKIPPED = "skipped"
    FAILED = "failed"


class Line(NamedTuple):
    path: str
    summary: str
    remarks: list[str]
    has_failed: bool


def summary(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{counts[result]:,} {result}" for result in Result if counts.get(result))


class Report:
    def __init__(self) -> None:
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        self._remarks: dict[str, list[str]] = defaultdict(list)

    def add(self, path: str, result: Result, remark: str = "", where: str = "", count: int = 1) -> None:
        self._counts[path][result] += count
        if remark:
            self.remark(path, f"{where}: {remark}" if where else remark)

    def remark(self, path: str, text: str) -> None:
        self._remarks[path].append(text.replace("\0", "").encode(errors="replace").decode())

    @property
    def counts(self) -> Counter[str]:
        return sum(self._counts.values(), Counter())

    def is_settled(self, path: str) -> bool:
        """Whether reading the same file again could come to nothing new."""
        return not self._counts[path].keys() & {Result.FAILED, Result.WITHHELD, Result.DUPLICATE}

    def lines(self) -> Iterator[Line]:
        """Files in which nothing happened are left out, and those with a failure come last."""
        for path, counts in sorted(
            self._counts.items(), key=lambda each: (Result.FAILED in each[1], each[0])
        ):
            if self._remarks[path] or counts.keys() - {Result.UNCHANGED}:
                yield Line(path, summary(counts), self._remarks[path], Result.FAILED in counts)
