"""The doctor: examine an organization's store, and freeze or thaw it by what is found."""

from contextlib import AbstractContextManager

import pgtrigger
from django.db.models import Max
from django.utils import timezone

from arcs.actions.alarms_own import sound_if_frozen
from domains.models import Organization
from governance.models import Checkup
from governance.proof import checkpoints
from governance.proof.examination import Examination, examine
from governance.proof.records import Kind, entries_of
from ledger import chain
from ledger.events import Channel, Event
from ledger.findings import messages_of
from ledger.inspection import raw
from ledger.locks import holding
from ledger.models import Cursor, Entry, Ledger
from ledger.progress import Watch, unwatched
from ledger.tenancy import tenant

# How many findings are quoted in the ledger and the admin. A break record lists them all.
QUOTED = 50


def organization_ids() -> list[str]:
    """From two tables, since either row may have been deleted."""
    return sorted(Ledger.objects.values_list("pk", flat=True).union(Organization.objects.values_list("pk")))


def check_store(organization_id: str, channel: Channel, watch: Watch = unwatched) -> Checkup:
    with alone(organization_id):
        checkup = settle(organization_id, channel, examine(organization_id, watch))
    sound_if_frozen(organization_id)
    return checkup


def alone(organization_id: str) -> AbstractContextManager[bool]:
    """Otherwise a slow check could freeze the store for damage that a repair has mended meanwhile."""
    return holding(f"checkup of {organization_id}")


def settle(organization_id: str, channel: Channel, found: Examination) -> Checkup:
    """Set the store's state. Only a repair with a reason ends FROZEN_HUMAN, even if the damage is gone."""
    messages = messages_of(found.findings)
    with tenant(organization_id):
        ledger, _ = Ledger.objects.select_for_update().get_or_create(pk=organization_id)
        if found.tampering or found.left_frozen or ledger.state == Ledger.State.FROZEN_HUMAN:
            ledger.state = Ledger.State.FROZEN_HUMAN
            _record_freeze(ledger, channel, found)
            messages = list(dict.fromkeys([*messages, *found_since_last_repair(organization_id)]))
        else:
            ledger.state = Ledger.State.FROZEN_RECOVERABLE if messages else Ledger.State.READY
        ledger.save()
        checkup = Checkup(
            organization_id=organization_id,
            at=timezone.now(),
            entries=found.entries,
            versions=found.versions,
            checkpoints=found.checkpoints,
            finding_count=len(messages),
            findings=messages[:QUOTED],
            remarks=found.remarks,
        )
        checkup.save()
    return checkup


def _record_freeze(ledger: Ledger, channel: Channel, found: Examination) -> None:
    """Append the freeze past every position that was ever used, so that revocations can follow it.

    A cut tail thus stays visible as a gap, and no receipt's number is given out twice.
    """
    last = entries_of(ledger.pk).values_list("seq", "chain").last() or (0, chain.GENESIS)
    signed = checkpoints.latest(ledger.pk)
    used = [
        *(kind.history.aggregate(seq=Max("ledger_seq"))["seq"] for kind in Kind.in_use(ledger.pk)),
        Cursor.objects.filter(organization_id=ledger.pk).aggregate(seq=Max("seq"))["seq"],
        signed and signed.checkpoint.size,
    ]
    end = max(ledger.seq, last[0], *(seq or 0 for seq in used))
    if found.left_frozen and (end, ledger.chain) == last and end == ledger.seq:
        return
    entry = Entry(
        organization_id=ledger.pk,
        seq=end + 1,
        at=timezone.now(),
        event=Event.STORE_FROZEN,
        channel=channel,
        subject=ledger.pk,
        state={"findings": messages_of(found.tampering)[:QUOTED]},
    )
    # After a gap it follows the lost entry, so the chain is whole again if the lost ones are put back.
    entry.chain = chain.link(entry.document(), raw(last[1] if end == last[0] else ledger.chain).hex())
    with pgtrigger.ignore("ledger.Entry:gapless"):
        Entry.objects.bulk_create([entry])
    ledger.seq, ledger.chain = entry.seq, entry.chain


def found_since_last_repair(organization_id: str) -> list[str]:
    """What each freeze was for. The damage may have been undone since, or have come to look different."""
    entries = entries_of(organization_id)
    repaired = entries.filter(event=Event.STORE_REPAIRED).values_list("seq", flat=True).last()
    freezes = entries.filter(event=Event.STORE_FROZEN, seq__gt=repaired or 0)
    return [message for freeze in freezes for message in freeze.state["findings"]]
