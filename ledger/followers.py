"""Background work that reacts to changes by reading the ledger in order.

The ledger is the queue. A follower's cursor moves in the transaction of its work, so a killed worker loses
nothing, and a task that runs twice does nothing the second time.
"""

import logging
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache

from django.conf import settings
from django.db.models import QuerySet
from django.utils.module_loading import import_string

from ledger import sql
from ledger.models import Cursor, Entry, Ledger
from ledger.tenancy import tenant

logger = logging.getLogger(__name__)

# After this long a task ends, so that other organizations and other tasks get their turn.
TURN_SECONDS = 20

# A follower that has no cursor on a ledger yet is at its start.
_LAGGING = """
    SELECT name, ledger.organization_id, coalesce(at.seq, 0)
    FROM ledger_ledger AS ledger CROSS JOIN unnest(%s::text[]) WITH ORDINALITY AS follower (name, turn)
    LEFT JOIN ledger_cursor AS at ON (at.organization_id, at.follower) = (ledger.organization_id, name)
    WHERE CASE WHEN ledger.seq > coalesce(at.seq, 0) THEN
        at.seq IS NULL OR EXISTS (SELECT FROM ledger_cursor WHERE ctid = at.ctid FOR UPDATE SKIP LOCKED)
    END
    ORDER BY turn
"""
_MOVE = "UPDATE ledger_cursor SET seq = %s WHERE organization_id = %s AND follower = %s"


class NotNow(Exception):
    """A follower lacks something that it needs. Its cursor stays where it is."""


@dataclass(frozen=True)
class Follower:
    name: str
    # Given the next entries, deals with the first so many of them and returns how many.
    handle: Callable[[Sequence[Entry]], int]
    batch: int


@cache
def installed() -> dict[str, Follower]:
    return {follower.name: follower for follower in map(import_string, settings.FOLLOWERS)}


def names() -> list[str]:
    return list(installed())


def backlog(ledger: Ledger) -> int:
    """How many entries the slowest follower has yet to deal with."""
    cursors = dict(Cursor.objects.filter(organization_id=ledger.pk).values_list("follower", "seq"))
    return max(0, *(ledger.seq - cursors.get(name, 0) for name in installed()))


def create_cursors() -> None:
    """Give each follower a cursor on every ledger that it has not seen yet."""
    for name in installed():
        known = Cursor.objects.filter(follower=name).values("organization_id")
        unseen = Ledger.objects.exclude(pk__in=known).values_list("pk", flat=True)
        Cursor.objects.bulk_create(
            [Cursor(organization_id=pk, follower=name) for pk in unseen], ignore_conflicts=True
        )


def lagging() -> list[tuple[str, str, int]]:
    """The follower, organization and position of each cursor that is behind and that nobody is working on."""
    return sql.run(_LAGGING, [names()])


def take_turns(names: Sequence[str], organization_id: str) -> None:
    """The task. While one follower is at work, the next round gives the others to another process."""
    for name in names:
        try:
            catch_up(name, organization_id)
        except Exception:  # It must not hold up the others.
            logger.exception("The %s follower failed.", name)


def catch_up(name: str, organization_id: str) -> None:
    """Take one follower towards the end of one ledger."""
    deadline = time.monotonic() + TURN_SECONDS
    try:
        while _advance(installed()[name], organization_id) and time.monotonic() < deadline:
            pass
    except NotNow as reason:
        logger.debug("The %s follower waits: %s", name, reason)


@sql.prepared
def _take_cursor(organization_id: str, name: str) -> QuerySet[Cursor, tuple[int]]:
    cursor = Cursor.objects.filter(organization_id=organization_id, follower=name)
    return cursor.select_for_update(skip_locked=True).values_list("seq")


def _advance(follower: Follower, organization_id: str) -> bool:
    """Returns whether more was waiting. What arrives meanwhile is left to gather into a batch."""
    with tenant(organization_id):
        if not (position := _take_cursor(organization_id, follower.name)):
            return False
        [(seq,)] = position
        unread = Entry.objects.filter(organization_id=organization_id, seq__gt=seq).order_by("seq")
        entries = list(unread[: follower.batch])
        if not (entries and (handled := follower.handle(entries))):
            return False
        sql.run(_MOVE, [entries[handled - 1].seq, organization_id, follower.name])
    return handled < len(entries) or len(entries) == follower.batch
