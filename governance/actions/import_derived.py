"""What an import works out from the records, because it has no history and so is in no export."""

from django.core.management.color import no_style
from django.db import connection

from arcs.actions.derive import derive_arcs
from domains.actions.second_step import jam_second_step
from domains.models import User
from governance.actions.review_steps import disputes_of
from governance.models import Review, Tombstone
from governance.models.reviews import OPEN
from governance.proof import search_index
from governance.proof.records import CHUNK, Kind, chunks, entries_of
from ledger.events import Event
from ledger.progress import Watch
from memories.models import Dispute, Memory


def derive(organization_id: str, kinds: dict[str, Kind], after: int, watch: Watch) -> None:
    """Catch up with the entries after position `after`."""
    changed = kinds["memory"].history.filter(ledger_seq__gt=after).values("mid")
    search_index.add(Memory.objects.filter(mid__in=changed), watch)
    derive_arcs(Memory.objects.filter(mid__in=changed))
    _disputes(organization_id)
    _second_steps(organization_id, after)
    _tombstones(organization_id, after)
    numbered = [
        kind.model for kind in kinds.values() if kind.model._meta.auto_field and kind.history.exists()
    ]
    for statement in connection.ops.sequence_reset_sql(no_style(), numbered):
        connection.cursor().execute(statement)


def _disputes(organization_id: str) -> None:
    Dispute.objects.filter(organization_id=organization_id).delete()
    for reviews in chunks(Review.objects.filter(OPEN, organization=organization_id).iterator(CHUNK)):
        Dispute.objects.bulk_create([d for each in reviews for d in disputes_of(each)], ignore_conflicts=True)


def _second_steps(organization_id: str, after: int) -> None:
    """Their secrets are in no export, and single sign-on alone must not open an account that had one."""
    events = (Event.SECOND_STEP_ADDED, Event.SECOND_STEP_REMOVED)
    entries = entries_of(organization_id).filter(seq__gt=after, event__in=events)
    last = dict(entries.values_list("subject", "event"))
    added = [pk for pk, event in last.items() if event == Event.SECOND_STEP_ADDED]
    for user in User.objects.filter(pk__in=added, organization=organization_id).exclude(identity=""):
        jam_second_step(user)


def _tombstones(organization_id: str, after: int) -> None:
    """An erasure's entry follows those of the memories that it erased."""
    events = (Event.MEMORY_ERASED, Event.ERASURE_COMPLETED)
    entries = entries_of(organization_id).filter(seq__gt=after, event__in=events)
    mids: list[str] = []
    for event, subject in entries.values_list("event", "subject").iterator():
        if event == Event.MEMORY_ERASED:
            mids.append(subject)
        else:
            stones = (
                Tombstone(memory_id=mid, erasure_id=subject, organization_id=organization_id) for mid in mids
            )
            Tombstone.objects.bulk_create(stones, batch_size=CHUNK)
            mids = []
