"""A short account of what has changed lately: a line for each day, domain and kind of change."""

from collections import defaultdict
from datetime import datetime, timedelta
from typing import NamedTuple

from django.db.models import Q
from django.utils import timezone
from django.utils.text import Truncator

from domains.access import Reach
from ledger.events import Event
from ledger.sql import AnyOf
from memories import access
from memories.models import Memory, Reason, Sharing, Status

PERIOD = timedelta(days=30)
MOST_CHANGES = 200
TITLES_IN_A_LINE, TITLE_LENGTH = 5, 80

_WAS_NEVER_IN_FORCE = Q(status=Status.PENDING) | Q(status_reason=Reason.REJECTED)


class Line(NamedTuple):
    text: str
    memories: list[Memory]
    # The ledger entries that it sums up.
    seqs: list[int]


class Digest(NamedTuple):
    since: datetime
    # Newest first.
    lines: list[Line]
    truncated: bool


def digest(reach: Reach, condition: Q, max_chars: int) -> Digest:
    """Of the shared memories that the caller may read now. Each line's break counts towards `max_chars`."""
    since = reach.now - PERIOD
    memories = _changed(reach, condition, since)
    versions = access.versions_by_key(reach).filter(AnyOf("mid", list(memories)), history_date__gt=since)
    latest = versions.exclude(_WAS_NEVER_IN_FORCE).order_by("-ledger_seq")[: MOST_CHANGES + 1]
    changes = list(latest.values_list("history_date", "domain", "event", "ledger_seq", "mid"))
    groups: dict[tuple[str, str], dict[int, Memory]] = defaultdict(dict)
    for at, domain_id, event, seq, mid in changes[:MOST_CHANGES]:
        where = f"{timezone.localdate(at)}, {reach.places[domain_id].slug}"
        groups[where, str(Event(event).label)][seq] = memories[mid]
    lines = []
    for (where, change), group in groups.items():
        named = list(dict.fromkeys(group.values()))
        wordings = (
            f"{where}. {_text(reach, change, named, titles)}" for titles in range(TITLES_IN_A_LINE, 0, -1)
        )
        if not (text := next((each for each in wordings if len(each) < max_chars), "")):
            break
        lines.append(Line(text, named, list(group)))
        max_chars -= len(text) + 1
    return Digest(since, lines, len(changes) > MOST_CHANGES or len(lines) < len(groups))


def _changed(reach: Reach, condition: Q, since: datetime) -> dict[str, Memory]:
    """The new and the changed are sought apart, because each has its index."""
    shared = access.readable(reach).filter(condition, scope=Sharing.SHARED).exclude(_WAS_NEVER_IN_FORCE)
    named = shared.only("title", "retirements", "version", "status", "status_reason", "expires_at")
    new = named.filter(created_at__gt=since).order_by("-created_at")
    changed = named.filter(version__gt=1, updated_at__gt=since).order_by("-updated_at")
    return {memory.mid: memory for each in (new, changed) for memory in each[: MOST_CHANGES + 1]}


def _text(reach: Reach, change: str, memories: list[Memory], titles: int) -> str:
    """Erased memories have no names, and are only counted."""
    named = [memory for memory in memories if memory.status_reason != Reason.ERASED][:titles]
    names, others = ", ".join(_name(reach, change, memory) for memory in named), len(memories) - len(named)
    if not named:
        return f"{change}: {others} erased {'memory' if others == 1 else 'memories'}."
    return f"{change}: {names} and {others} more." if others else f"{change}: {names}."


def _name(reach: Reach, change: str, memory: Memory) -> str:
    standing = memory.standing(reach.now)
    title = Truncator(" ".join(memory.live_title.split())).chars(TITLE_LENGTH)
    return f"“{title}” (now {standing})" if standing and standing != change.lower() else f"“{title}”"
