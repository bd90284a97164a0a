"""What reading a file yields."""

from dataclasses import dataclass, field
from typing import Any, Literal

DateOrder = Literal["", "day-first", "month-first"]


class Unreadable(Exception):
    """A file, a row or a value cannot be read. The message names the cause."""


@dataclass(frozen=True)
class Options:
    # For a field of a memory, the column that holds it.
    columns: dict[str, str] = field(default_factory=dict)
    dates: DateOrder = ""


@dataclass
class Section:
    """The part of a file that becomes one memory."""

    # What it is known by in its file, from one reading to the next: its headings, or a row's id or title.
    key: str
    # Where a report points to, such as "line 12". Reports outlive text, so it quotes none.
    where: str
    title: str
    content: str
    heading: str = ""
    # Further fields of a save.
    fields: dict[str, Any] = field(default_factory=dict)


@dataclass
class Standing:
    """What a decision record says of itself. Other records are named by a file name or a number."""

    is_proposed: bool = False
    is_over: bool = False
    successors: list[str] = field(default_factory=list)
    predecessors: list[str] = field(default_factory=list)


@dataclass
class Document:
    sections: list[Section] = field(default_factory=list)
    standing: Standing | None = None
    # Where a row could not be read, and why.
    failures: list[tuple[str, str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
