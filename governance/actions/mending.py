"""What a repair does to each record that a finding names."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.db import IntegrityError
from django.db.models import TextField
from django.db.models.functions import Cast
from django.utils import timezone

from arcs.models import Edge
from domains.models import User
from domains.models.revocable import Revocable
from governance.proof import rows
from governance.proof.examination import Examination
from governance.proof.records import Kind, entries_of
from ledger.events import Event
from ledger.findings import Damage, Finding
from ledger.history import Recorded
from ledger.inspection import ERASED
from ledger.unit import Unit
from memories.actions import steps
from memories.models import Memory, Reason, Status

_OF_ROWS = (Damage.ROW_CHANGED, Damage.ROW_DELETED, Damage.ROW_INSERTED)
_LOSSES = (Damage.ENTRIES_MISSING, Damage.HEAD, Damage.CHECKPOINT)


class Mender:
    """Decides, for each record that a finding names, whether its present state can be proved."""

    def __init__(self, organization_id: str, found: Examination) -> None:
        self.organization_id = organization_id
        self.suspects: dict[str, list[Finding]] = defaultdict(list)
        for finding in found.tampering:
            if finding.subject:
                self.suspects[finding.subject].append(finding)
        known = [*found.findings, *found.accepted]
        self.bad_entries = {each.seq for each in known if each.damage == Damage.ENTRY_CHANGED}
        self.lost_up_to = max((each.seq for each in found.findings if each.damage in _LOSSES), default=0)
        self.adopting: list[tuple[Kind, str, bool]] = []
        self.done: list[str] = []

    def put_back_what_is_proved(self) -> None:
        for kind, subject in self._records():
            last = kind.history.filter(**{kind.key: subject}).order_by("ledger_seq").last()
            seq = last.ledger_seq if last else 0
            findings = self.suspects[subject]
            doubts = [each for each in findings if each.damage not in _OF_ROWS and each.seq >= seq]
            damages = {each.damage for each in findings}
            if last is None or doubts or seq in self.bad_entries:
                only_the_version = [each.damage for each in doubts] == [Damage.VERSION_CHANGED]
                proved = only_the_version and seq not in self.bad_entries and self._fits_entry(kind, last)
                self.adopting.append((kind, subject, proved))
            elif Damage.ROW_CHANGED in damages and seq < self.lost_up_to:
                # A lost entry may have been its revocation or its erasure, which must not be undone.
                self.adopting.append((kind, subject, False))
            elif damages.intersection(_OF_ROWS) and not self._put_back(kind, last):
                self.adopting.append((kind, subject, False))

    def erase_again(self) -> None:
        """Only where the ledger itself records the erasure: an edited version must not destroy text."""
        erasures = (
            entries_of(self.organization_id).filter(event__endswith=ERASED).exclude(seq__in=self.bad_entries)
        )
        for kind in Kind.in_use(self.organization_id):
            blank = {name: kind.fields[name].get_default() for name in kind.model.TEXT}
            for pk, key, seq in rows.unerased(kind).values_list("pk", kind.key, "ledger_seq"):
                if erasures.filter(subject=key, seq__gt=seq).exists():
                    kind.history.filter(pk=pk).update(**blank, history_change_reason="", salt="")
                    self.done.append(f"The text of {kind.name} {key} at entry {seq} was erased again.")

    def adopt_the_rest(self, unit: Unit, reason: str) -> None:
        """Give each a new version, as it is now. What is not proved is first taken out of force."""
        for kind, subject, proved in self.adopting:
            if row := kind.rows.filter(pk=subject).select_for_update(no_key=True).first():
                outcome = "recorded again" if proved else _take_out_of_force(row)
                if isinstance(row, Memory):
                    steps.commit(unit, row, Event.RECORD_ADOPTED, reason)
                else:
                    unit.record(Event.RECORD_ADOPTED, row, reason=reason)
                self.done.append(f"The {kind.name} {subject} was {outcome}.")

    def _records(self) -> Iterator[tuple[Kind, str]]:
        for kind in Kind.in_use(self.organization_id):
            named = {"id_as_text": Cast(kind.key, TextField())}
            among = {"id_as_text__in": list(self.suspects)}
            present = kind.rows.filter(**{kind.owner: self.organization_id})
            either = (each.annotate(**named).filter(**among) for each in (present, kind.history))
            for subject in sorted(
                {pk for each in either for pk in each.values_list("id_as_text", flat=True)}
            ):
                yield kind, subject

    def _fits_entry(self, kind: Kind, last: Any) -> bool:
        """Whether the row still is what the ledger committed to, although its last version was edited."""
        row = kind.rows.filter(pk=getattr(last, kind.key)).first()
        entry = entries_of(self.organization_id).filter(seq=last.ledger_seq).first()
        if not (row and entry):
            return False
        [version] = kind.versions(kind.history.filter(pk=last.pk))
        as_row = version._replace(state=kind.state(row))
        as_row = kind.with_text(as_row, row, last.history_change_reason, entry.commitment)
        return as_row.commitment == entry.commitment and not as_row.differences(entry.document())

    def _put_back(self, kind: Kind, last: Any) -> bool:
        with suppress(IntegrityError):  # An inserted row may have taken its place.
            [row] = kind.put_back([last])
            self.done.append(f"The {kind.name} {row.pk} was put back as entry {last.ledger_seq} has it.")
            return True
        return False


def _take_out_of_force(row: Recorded) -> str:
    match row:
        case Revocable(revoked_at=None):
            row.revoked_at = timezone.now()
            return "revoked, since nothing proves it"
        case Edge(removed_at=None):
            row.removed_at = timezone.now()
            return "removed, since nothing proves it"
        case User(is_active=True):
            row.is_active = False
            return "deactivated, since nothing proves it"
        case Memory() if row.status != Status.INACTIVE:
            row.become(Reason.RETIRED)
            return "retired, since nothing proves it. A steward can restore it"
    return "recorded as it is, although nothing proves it"
