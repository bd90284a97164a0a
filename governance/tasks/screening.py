"""The follower that screens each new, changed or moved shared memory, once it has its vectors."""

from collections.abc import Sequence
from itertools import takewhile

from django.db.models import Count, QuerySet

from cerebro.errors import Unavailable
from domains.actors import Actor
from domains.models import Organization
from governance.actions.findings import record_findings
from governance.models import Cause, Resolution
from governance.reviews import detection
from ledger import sql
from ledger.events import Event
from ledger.followers import Follower, NotNow
from ledger.models import Cursor, Entry
from memories.models import Passage, Sharing, Status
from memories.search import embedding, spaces
from memories.search.embedders import ModelUnavailable

# The most entries, and about the most passages, that one transaction takes on.
ENTRIES, PASSAGES = 1000, 2000
BY_WORDS = "screening by words"


def _follow(entries: Sequence[Entry]) -> int:
    if ready := _embedded(entries):
        return _screen(ready)
    try:
        spaces.model_of(spaces.active()).query(spaces.PROBE)
    except ModelUnavailable:
        _screen_by_words(entries[0])
    return 0


def _screen_by_words(first: Entry) -> None:
    """Reviews must not wait for a model. This runs ahead on a cursor of its own, so all is screened again."""
    cursor, _ = Cursor.objects.get_or_create(organization_id=first.organization_id, follower=BY_WORDS)
    unread = Entry.objects.filter(
        organization_id=first.organization_id, seq__gte=max(first.seq, cursor.seq + 1)
    )
    if entries := list(unread.order_by("seq")[:ENTRIES]):
        cursor.seq = entries[_screen(entries) - 1].seq
        cursor.save()


def _screen(entries: Sequence[Entry]) -> int:
    entries = _affordable(entries)
    versions = {entry.subject: entry.state["version"] for entry in entries if _changes_shared_memory(entry)}
    # When a review closes by itself, a side that is left may need one of its own.
    left = [mid for entry in entries if _is_lapse(entry) for mid in entry.state["mids"]]
    if not (versions or left):
        return len(entries)
    memories = detection.shared([*versions, *left])
    # A memory that has changed again has a later entry, and is screened then.
    due = [memories[mid] for mid, version in versions.items() if memories[mid].version == version]
    cases = [case for mid in dict.fromkeys([*versions, *left]) for case in detection.alone(memories[mid])]
    cases += detection.unplaced(memories.values())
    hollow = {case.sides[0].mid for case in cases if case.cause == Cause.HOLLOW}
    cases += detection.in_company([m for m in due if m.status == Status.APPROVED and m.mid not in hollow])
    if (changed := [mid for mid in versions if memories[mid].version > 1]) or cases:
        worker = Actor.worker(Organization.objects.get(pk=entries[0].organization_id))
        try:
            record_findings(worker, cases, changed)
        except Unavailable as frozen:
            raise NotNow(frozen) from frozen
    return len(entries)


def _changes_shared_memory(entry: Entry) -> bool:
    return bool(entry.operation) and entry.state.get("scope") == Sharing.SHARED


def _is_lapse(entry: Entry) -> bool:
    return entry.event == Event.REVIEW_CLOSED and entry.state["resolution"] == Resolution.LAPSED


def _embedded(entries: Sequence[Entry]) -> Sequence[Entry]:
    """The first entries that need not wait for vectors."""
    cursor = Cursor.objects.filter(
        organization_id=entries[0].organization_id, follower=embedding.FOLLOWER.name
    )
    reached = cursor.values_list("seq", flat=True).first() or 0
    ready = list(takewhile(lambda entry: entry.seq <= reached or not _changes_shared_memory(entry), entries))
    # A large batch shares the cost of reading a shelf, so under a flood of saves it pays to wait for one.
    return ready if len(ready) == len(entries) or len(entries) < ENTRIES else []


@sql.prepared
def _passage_counts(mids: list[str]) -> QuerySet[Passage, tuple[str, int]]:
    return Passage.objects.filter(sql.AnyOf("memory", mids)).values_list("memory").annotate(Count("id"))


def _affordable(entries: Sequence[Entry]) -> Sequence[Entry]:
    counts = dict(_passage_counts([entry.subject for entry in entries if entry.operation]))
    total = 0
    for taken, entry in enumerate(entries, start=1):
        total += counts.pop(entry.subject, 0)
        if total >= PASSAGES:
            return entries[:taken]
    return entries


FOLLOWER = Follower("screening", _follow, batch=ENTRIES)
