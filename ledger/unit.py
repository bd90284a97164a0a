"""The unit of work: the one way for a change, its version and its ledger entry to commit together."""

import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from cerebro.errors import Refusal, Unavailable
from ledger import chain, sql
from ledger.actors import Attributed
from ledger.events import WHILE_FROZEN, Event
from ledger.history import Recorded
from ledger.models import Entry, Ledger

_ADVANCE = "UPDATE ledger_ledger SET seq = %s, chain = %s WHERE organization_id = %s"

_current: ContextVar[Unit | None] = ContextVar("unit_of_work", default=None)
_urgent: list[tuple[frozenset[Event], Callable[[str], None]]] = []


def after_commit(events: frozenset[Event], work: Callable[[str], None]) -> None:
    """Do a follower's work for an organization as soon as such an event commits, ahead of the worker."""
    _urgent.append((events, work))


class Unit:
    def __init__(self, actor: Attributed) -> None:
        self.actor = actor
        self._changes: list[tuple[Entry, Any]] = []
        self._deferred: list[tuple[Callable[[list[Any]], None], Any]] = []
        self._depth = 0

    def record(
        self,
        event: Event,
        subject: Recorded,
        *,
        reason: str = "",
        operation: str = "",
        at: datetime | None = None,
    ) -> Entry:
        """Save `subject`, and queue its version and entry. The entry gets its `seq` and `chain` at commit."""
        history_type = "+" if subject._state.adding else "~"
        sql.save(subject)
        salt = secrets.token_hex(32)
        entry = self._entry(event, str(subject.pk), subject.ledger_state(), operation, at or timezone.now())
        entry.commitment = subject.commitment(reason, salt)
        version = subject.history.model(
            **subject.recorded_values(),
            history_type=history_type,
            history_date=entry.at,
            history_user_id=self.actor.user_id or None,
            history_change_reason=reason,
            salt=salt,
            event=event,
            channel=self.actor.channel,
        )
        self._changes.append((entry, version))
        return entry

    def note(self, event: Event, subject: Recorded, *, operation: str = "") -> Entry:
        """Queue an entry for something that left the record's state as it was."""
        entry = self._entry(event, str(subject.pk), {}, operation, timezone.now())
        self._changes.append((entry, None))
        return entry

    def before_commit[T](self, work: Callable[[list[T]], None], item: T) -> None:
        """Call `work` once with all the items given for it, before the ledger is locked."""
        self._deferred.append((work, item))

    def write_now(self) -> None:
        """Write what is queued, for an action too large to hold. It locks the ledger: lock all else first."""
        if self._depth > 1:
            raise ValueError("If an inner action then failed, it would undo the outer one's entries.")
        self._flush()
        self._changes, self._deferred = [], []

    def _entry(
        self, event: Event, subject: str, state: dict[str, Any], operation: str, at: datetime
    ) -> Entry:
        return Entry(
            organization_id=self.actor.organization_id,
            user_id=self.actor.user_id,
            on_behalf_of=self.actor.on_behalf_of,
            credential_id=self.actor.credential_id,
            channel=self.actor.channel,
            event=event,
            subject=subject,
            state=state,
            operation=operation,
            at=at,
        )

    @contextmanager
    def _step(self) -> Iterator[None]:
        """One action. If it fails, all that it did is undone, but a failed precondition stays on record."""
        changes, deferred = len(self._changes), len(self._deferred)
        self._depth += 1
        try:
            with transaction.atomic():
                yield
        except BaseException:
            undone = self._changes[changes:]
            self._changes[changes:] = [c for c in undone if c[0].event == Event.PRECONDITION_FAILED]
            del self._deferred[deferred:]
            raise
        finally:
            self._depth -= 1

    def _flush(self) -> None:
        for work, items in _grouped(self._deferred):
            work(items)
        if not self._changes:
            return
        ledger = _locked_ledger(self.actor.organization_id)[0]
        entries = [entry for entry, _ in self._changes]
        if ledger.state != Ledger.State.READY and any(entry.event not in WHILE_FROZEN for entry in entries):
            raise Unavailable(
                "The store is frozen and takes no writes. Its operator must run `cerebro doctor`.",
                code="frozen_store",
            )
        for entry, version in self._changes:
            ledger.seq = entry.seq = ledger.seq + 1
            ledger.chain = entry.chain = chain.link(entry.document(), ledger.chain)
            if version is not None:
                version.ledger_seq = entry.seq
        sql.insert(entries)
        for _, versions in _grouped([(type(v), v) for _, v in self._changes if v is not None]):
            sql.insert(versions)
        sql.send(_ADVANCE, [ledger.seq, ledger.chain, ledger.pk])
        for events, react in _urgent:
            if any(entry.event in events for entry in entries):
                transaction.on_commit(lambda react=react: react(ledger.pk), robust=True)  # type: ignore[misc]


@sql.prepared
def _locked_ledger(organization_id: str) -> QuerySet[Ledger]:
    return Ledger.objects.filter(pk=organization_id).select_for_update()


def _grouped[T](pairs: list[tuple[T, Any]]) -> list[tuple[T, list[Any]]]:
    groups = defaultdict(list)
    for key, item in pairs:
        groups[key].append(item)
    return list(groups.items())


@contextmanager
def unit_of_work(actor: Attributed, *, pipelined: bool = False) -> Iterator[Unit]:
    """Run an action. Actions called inside it join its unit, so the ledger is locked once, at the end.

    `pipelined` is for an action that agents wait for, and whose inserts the database has no cause to refuse.
    """
    if unit := _current.get():
        if unit.actor != actor:
            raise ValueError("A unit of work has one actor.")
        with unit._step():
            yield unit
        return

    unit = Unit(actor)
    token = _current.set(unit)
    try:
        with unit._step(), sql.pipelined() if pipelined else nullcontext():
            yield unit
            unit._flush()
    except Refusal:
        with transaction.atomic():
            unit._flush()
        raise
    finally:
        _current.reset(token)
