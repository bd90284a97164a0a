"""Applies the journal to an old copy, so that it gives back nothing that was taken away since."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from operator import itemgetter
from typing import Any

from django.db import transaction
from django.utils import timezone

from cerebro.errors import Forbidden
from domains.access import reach_of
from domains.actions.checks import lock_organization
from domains.actions.second_step import jam_second_step
from domains.actors import Actor
from domains.models import Owned, RoleAssignment, User
from governance.actions import purge, stand_ins
from governance.actions.privacy_steps import take_turn
from governance.models import Erasure, Hold
from governance.privacy import coverage, journal
from governance.privacy.journal import Line
from governance.privacy.narrowing import narrow, values_in
from governance.proof.records import Kind, chunks
from ledger import chain
from ledger.events import Channel, Event
from ledger.inspection import ERASED
from ledger.sql import AnyOf
from ledger.unit import Unit, unit_of_work
from memories.actions import steps
from memories.models import Consent, Memory, Reason, Subject
from sources.models import Source

REASON = "It changed after the restored copy was made, as the journal shows."

_SECOND_STEPS = {Event.SECOND_STEP_ADDED, Event.SECOND_STEP_REMOVED}
_SIGN_IN = {Event.PASSWORD_SET, Event.PASSWORD_REMOVED, Event.IDENTITY_LINKED, *_SECOND_STEPS}
_BY_FILES = (Channel.IMPORT, Channel.SYNC)


class Done(StrEnum):
    ERASED = "Memories erased again"
    MOVED = "Memories moved again, or given their subject again"
    WITHDRAWN = "Memories withdrawn again, or held back because their text had changed"
    NARROWED = "Rights and settings narrowed again"
    HELD = "Legal holds placed again, without their names and reasons"
    SIGNED_OUT = "People whose sign-in had changed, and who need `cerebro login`"
    TO_GIVE = "Roles and consents that were revoked and then given anew, and that you must give again"
    PAUSED = "Sources paused, since a sync could bring back what was withdrawn"


class Applied(Counter[Done]):
    def __init__(self) -> None:
        super().__init__()
        self.names: dict[Done, list[str]] = defaultdict(list)

    def name(self, done: Done, name: str) -> None:
        """Count something that the operator has to act on."""
        self[done] += 1
        self.names[done].append(name)

    def summary(self) -> list[str]:
        return [f"{done}: {', '.join(self.names[done]) or f'{self[done]:,}'}." for done in Done if self[done]]


@transaction.atomic
def apply_journal(operator: Actor) -> Applied:
    """Call it in the transaction that brings the old data in. A second call changes nothing."""
    if not operator.is_operator:
        raise Forbidden("Only the operator applies the journal.")
    take_turn(operator)
    lock_organization(reach_of(operator))
    return _Replay(operator).run()


def _has_erasure(lines: list[Line]) -> bool:
    return any(line["event"].endswith(ERASED) for line in lines)


class _Replay:
    def __init__(self, operator: Actor) -> None:
        self.operator, self.organization_id = operator, operator.organization_id
        self.applied = Applied()
        self.lost: dict[str, list[Line]] = defaultdict(list)
        self.lines = sorted(journal.lost(self.organization_id), key=itemgetter("at"))
        for line in self.lines:
            self.lost[line["subject"]].append(line)
        self.missing = set(self.lost)
        self.revoked: list[RoleAssignment | Consent] = []

    def run(self) -> Applied:
        for kind in Kind.all(self.organization_id).values():
            if issubclass(kind.model, Owned):
                for outdated in chunks(self._outdated(kind)):
                    self._catch_up(kind, dict(outdated))
        with unit_of_work(self.operator) as unit:
            self._place_holds(unit)
            self._pause_sources(unit)
        self._erase()
        self._name_what_was_given_anew()
        return self.applied

    def _outdated(self, kind: Kind) -> Iterator[tuple[str, list[Line]]]:
        """Each record with its lines, less those that an earlier replay has dealt with."""
        versions = kind.last_versions.filter(AnyOf(kind.key, list(self.missing))).order_by(kind.key)
        for pk, changed_at in list(versions.values_list(kind.key, "history_date")):
            self.missing.discard(pk)
            if lines := [line for line in self.lost[pk] if line["at"] > chain.timestamp(changed_at)]:
                yield pk, lines

    def _catch_up(self, kind: Kind, lines: dict[str, list[Line]]) -> None:
        # A sync tells by the channel what its files ended, which it replaces, from what a person ended.
        by_channel = defaultdict(list)
        for record in kind.rows.filter(pk__in=lines).order_by("pk").select_for_update(no_key=True):
            channel = Channel(lines[record.pk][-1]["actor"]["channel"])
            by_files = kind.model is Memory and channel in _BY_FILES
            by_channel[channel if by_files else self.operator.channel].append(record)
        for channel, records in by_channel.items():
            with unit_of_work(replace(self.operator, channel=channel)) as unit:
                for record in records:
                    self._replay(unit, record, lines[record.pk])

    def _replay(self, unit: Unit, record: Any, lines: list[Line]) -> None:
        if isinstance(record, User):
            self._end_sign_in(unit, record, _SIGN_IN.intersection(line["event"] for line in lines))
        changes = [line for line in lines if line["commitment"]]
        if isinstance(record, Memory) and record.status_reason != Reason.ERASED:
            self._move(unit, record, changes)
        if not changes or _has_erasure(changes):
            return
        before = record.ledger_state()
        narrow(record, changes[-1]["state"])
        if narrowed := {name: now for name, now in record.ledger_state().items() if now != before[name]}:
            # Reports go by the event, so it is that of the line which first said so.
            said = (Event(line["event"]) for line in changes if narrowed.items() <= line["state"].items())
            if isinstance(record, Memory):
                steps.commit(unit, record, next(said, Event.MEMORY_CHANGED), REASON)
            else:
                unit.record(next(said, Event(changes[-1]["event"])), record, reason=REASON)
            self.applied[{Memory: Done.WITHDRAWN, Source: Done.PAUSED}.get(type(record), Done.NARROWED)] += 1
            if isinstance(record, RoleAssignment | Consent) and "revoked_at" in narrowed:
                self.revoked.append(record)

    def _move(self, unit: Unit, memory: Memory, lines: list[Line]) -> None:
        """Through every place that it has been in, since holds and erasures go by all its versions."""
        version, is_misplaced = memory.version, False
        for state in (line["state"] for line in lines):
            if state["domain_id"] != memory.domain_id:
                is_misplaced = state["text_version"] != memory.text_version
            self._place(unit, memory, state["domain_id"], state["subject_id"] or memory.subject_id)
        if is_misplaced:  # It was corrected before it was moved, so its new readers never had this text.
            self._place(unit, memory, stand_ins.limbo(self.organization_id), memory.subject_id)
        if memory.version > version:
            self.applied[Done.MOVED] += 1

    def _place(self, unit: Unit, memory: Memory, domain_id: str, subject_id: Any) -> None:
        if (domain_id, subject_id) != (memory.domain_id, memory.subject_id):
            event = Event.MEMORY_CHANGED if domain_id == memory.domain_id else Event.MEMORY_MOVED
            memory.domain_id, memory.subject_id = domain_id, subject_id
            stand_ins.provide(unit, memory)
            steps.commit(unit, memory, event, REASON)

    def _end_sign_in(self, unit: Unit, user: User, events: set[Event]) -> None:
        """The journal has no secret, so what was changed is made unusable until the operator steps in."""
        if not events:
            return
        user.set_unusable_password()
        is_relinked = bool(user.identity) and Event.IDENTITY_LINKED in events
        if is_relinked:
            user.identity = ""
        if is_relinked or events & _SECOND_STEPS:
            jam_second_step(user)
        for event in sorted(events):
            unit.record(Event(event), user, reason=REASON)
        self.applied.name(Done.SIGNED_OUT, user.username)

    def _last_of_missing(self, prefix: str | tuple[str, ...]) -> Iterator[Line]:
        """The last change to each record of one kind that is newer than the copy."""
        for pk in sorted(pk for pk in self.missing if pk.startswith(prefix)):
            yield from [line for line in self.lost[pk] if line["commitment"]][-1:]

    def _name_what_was_given_anew(self) -> None:
        """Unlike a grant, each is a new record then, and so it is lost."""
        given = [line["state"] for line in self._last_of_missing(("role_", "consent_"))]
        for record in self.revoked:
            if isinstance(record, RoleAssignment):
                key = {"user_id": record.user_id, "role": record.role, "domain_id": record.domain_id}
            else:
                key = {"subject_id": record.subject_id, "basis": record.basis}
            if any(key.items() <= state.items() and not state["revoked_at"] for state in given):
                self.applied.name(Done.TO_GIVE, f"'{record}'")

    def _place_holds(self, unit: Unit) -> None:
        for line in self._last_of_missing("hold_"):
            pk = line["subject"]
            hold = Hold(pk=pk, organization_id=self.organization_id, **values_in(Hold, line["state"]))
            if not hold.released_at:
                hold.case, hold.reason = stand_ins.name_for(pk), stand_ins.REASON
                stand_ins.provide(unit, hold)
                unit.record(Event.HOLD_PLACED, hold, reason=REASON)
                self.applied[Done.HELD] += 1

    def _pause_sources(self, unit: Unit) -> None:
        """The copy does not know which section a newer memory came from, so a sync would save it anew."""
        changed_at: dict[str, str] = defaultdict(str)
        for line in self._last_of_missing("mid_"):
            if line["actor"]["channel"] not in _BY_FILES:
                author_id = line["state"]["author_id"]
                changed_at[author_id] = max(changed_at[author_id], line["at"])
        for source in Source.objects.filter(organization=self.organization_id, paused=False):
            if changed_at[source.owner_id] > chain.timestamp(source.history.latest().history_date):
                source.paused = True
                unit.record(Event.SOURCE_CHANGED, source, reason=REASON)
                self.applied[Done.PAUSED] += 1

    def _erase(self) -> None:
        """Each erasure's entry follows those of what it took. Holds are not asked: none stood in its way."""
        ids: list[str] = []
        for line in self.lines:
            if line["event"].endswith(ERASED):
                ids.append(line["subject"])
            elif line["event"] == Event.ERASURE_COMPLETED:
                self._complete(line, ids)
                ids = []
        rest = Erasure(
            organization_id=self.organization_id,
            origin=Erasure.Origin.JOURNAL,
            reason=REASON,
            decided_at=timezone.now(),
        )
        if ids:  # A crash cut the journal short.
            purge.forget_alarms(rest, ids)
        self._purge(rest, [pk for pk, lines in self.lost.items() if _has_erasure(lines)])

    def _complete(self, line: Line, ids: list[str]) -> None:
        """A request that is open in the copy becomes the certificate again, with its approver."""
        was = Erasure(organization_id=self.organization_id, **values_in(Erasure, line["state"]))
        if was.origin != Erasure.Origin.JOURNAL:
            purge.forget_alarms(was, ids)  # Even if nothing is left to erase: the copy may lack their arcs.
        requests = Erasure.objects.filter(organization=self.organization_id, stage=Erasure.Stage.REQUESTED)
        if request := requests.filter(pk=line["subject"]).first():
            request.decided_by_id, request.decided_at = was.decided_by_id, was.decided_at
            self._purge(request, ids)

    def _purge(self, erasure: Erasure, ids: list[str]) -> None:
        with unit_of_work(self.operator) as unit:
            mids = purge.lock(coverage.unerased(self.organization_id).filter(AnyOf("mid", ids)))
            named = Subject.objects.filter(AnyOf("id", ids), organization=self.organization_id)
            subjects = list(named.exclude(name=""))
            if mids or subjects or erasure.origin != Erasure.Origin.JOURNAL:
                stand_ins.provide(unit, erasure)
                purge.purge(unit, self.operator, erasure, mids, subjects)
        if mids:
            self.applied[Done.ERASED] += len(mids)
