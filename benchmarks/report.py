"""Prints figures beside their targets, as Markdown tables."""

import sys
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime


@dataclass(frozen=True)
class Check:
    """A figure and the bound that it should keep."""

    figure: str
    target: str
    met: bool


Cell = str | Check


def at_most(value: float, limit: float, style: str = ".2f") -> Check:
    return Check(f"{value:{style}}", f"≤ {limit:{style}}", value <= limit)


def at_least(value: float, limit: float, style: str = ".2f") -> Check:
    return Check(f"{value:{style}}", f"≥ {limit:{style}}", value >= limit)


@dataclass
class Table:
    """Rows of cells. A `Check` takes three columns: its figure, target and verdict."""

    title: str
    columns: list[str]
    rows: list[list[str]] = field(default_factory=list)
    checks: list[Check] = field(default_factory=list)

    def add(self, *cells: Cell) -> None:
        row: list[str] = []
        for cell in cells:
            if isinstance(cell, Check):
                self.checks.append(cell)
                row += [cell.figure, cell.target, "met" if cell.met else "MISSED"]
            else:
                row.append(cell)
        self.rows.append(row)

    def __str__(self) -> str:
        count = max(map(len, [self.columns, *self.rows]))
        rows = [row + [""] * (count - len(row)) for row in [self.columns, *self.rows]]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        rows.insert(1, ["-" * width for width in widths])
        lines = ["| " + " | ".join(map(str.ljust, row, widths, strict=True)) + " |" for row in rows]
        return "\n".join([f"## {self.title}", "", *lines, ""])


def counted(outcomes: Mapping[str, int]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in Counter(outcomes).most_common())


def progress(message: str) -> None:
    print(f"{datetime.now(UTC):%H:%M:%S} {message}", file=sys.stderr)
