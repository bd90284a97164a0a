"""The step that destroys text. Its callers have taken their turn, and have dealt with holds and alarms."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from functools import reduce
from itertools import chain
from operator import attrgetter, or_
from typing import Any

from django.apps import apps
from django.contrib.admin.models import LogEntry
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from arcs.actions import alarms_arcs
from domains.actors import Actor
from governance.actions import review_steps
from governance.models import Erasure, Hold, Review, Tombstone
from governance.privacy import coverage
from governance.proof.records import chunks
from ledger import redaction, sql
from ledger.events import Event, Operation
from ledger.unit import Unit
from memories.actions import steps
from memories.models import Consent, Memory, Reason, Subject
from memories.search import index
from sources.actions.forget import forget

# The versions that one change writes lie closer together than so many seconds.
ONE_CHANGE = 60
_ABOUT = ("history_change_reason", "event", "history_date")
# Between two versions of one of these kinds, an equal reason is chance, or speaks of a domain.
_NOT_SHARED = {Event.MEMORY_SAVED, Event.MEMORY_CHANGED, Event.MEMORY_MOVED, Event.MEMORY_ARCHIVED}


def lock(memories: QuerySet[Memory]) -> list[str]:
    return list(memories.order_by("mid").select_for_update(no_key=True).values_list("mid", flat=True))


def forget_alarms(erasure: Erasure, mids: list[str]) -> None:
    assert erasure.decided_at
    whole_domain = None if erasure.mids else erasure.domain_id  # Retention names a domain besides its list.
    alarms_arcs.forget(erasure.organization_id, mids, whole_domain, erasure.author_id, erasure.decided_at)


def purge(unit: Unit, actor: Actor, erasure: Erasure, mids: list[str], subjects: Sequence[Subject]) -> None:
    """Erase these locked memories and these subjects, and make the decided `erasure` their certificate.

    It is one transaction, of which only the ids are in memory at once.
    """
    organization_id = actor.organization_id
    reviewed = list(_with_reason(Review.history.filter(organization=organization_id, mids__overlap=mids)))
    sharing = _sharing_reasons(organization_id, mids, reviewed)
    forget(organization_id, mids)
    _clear_logs([*mids, *(version.id for version in reviewed)])
    index.lock_passages(mids)
    # Shelf by shelf, in the order in which writers lock them.
    by_shelf = Memory.objects.filter(sql.AnyOf("mid", mids)).order_by(
        "domain", "-scope", "author", "created_at"
    )
    for some in chunks(by_shelf.values_list("mid", flat=True)):
        index.remove_ahead(organization_id, some)

    redaction.erase_reasons(unit, reviewed)
    for pks in chunks(sharing):
        redaction.erase_reasons(unit, list(Memory.history.filter(sql.AnyOf("history_id", pks))))
        unit.write_now()
    for some in chunks(mids):
        _erase_memories(unit, erasure, some)
        review_steps.tidy(unit, actor, some)
        unit.write_now()
    _erase_subjects(unit, list({*subjects, *_named_nowhere_else(mids)}))
    erasure.stage = Erasure.Stage.COMPLETED
    unit.record(Event.ERASURE_COMPLETED, erasure, reason=erasure.reason)


def _erase_memories(unit: Unit, erasure: Erasure, mids: list[str]) -> None:
    memories = list(Memory.objects.filter(sql.AnyOf("mid", mids)).defer(*Memory.TEXT).order_by("mid"))
    redaction.blank(memories)
    for memory in memories:
        memory.become(Reason.ERASED)
        memory.subject = memory.supersedes_version = None
        memory.text_version = memory.version + 1
        steps.commit(unit, memory, Event.MEMORY_ERASED, operation=Operation.DELETE)
    Tombstone.objects.bulk_create(
        Tombstone(memory_id=mid, erasure_id=erasure.pk, organization_id=erasure.organization_id)
        for mid in mids
    )


def _with_reason(versions: QuerySet[Any]) -> QuerySet[Any]:
    return versions.exclude(history_change_reason="")


def _sharing_reasons(organization_id: str, mids: list[str], reviewed: list[Any]) -> list[int]:
    """The versions of other memories on which one change wrote the same reason, as a supersession does."""
    own = _with_reason(Memory.history.filter(sql.AnyOf("mid", mids))).values_list(*_ABOUT)
    # For each reason, the events that it was written with in each second.
    events: dict[str, dict[int, set[str]]] = defaultdict(lambda: defaultdict(set))
    for reason, event, at in chain(own.iterator(), map(attrgetter(*_ABOUT), reviewed)):
        events[reason][int(at.timestamp())].add(event)
    erased = set(mids)
    return [
        pk
        for pk, mid, reason, event, at in _written_near(organization_id, events)
        if mid not in erased
        and any(
            own_event != event or event not in _NOT_SHARED
            for second in range(int(at.timestamp()) - ONE_CHANGE, int(at.timestamp()) + ONE_CHANGE)
            for own_event in events[reason].get(second, ())
        )
    ]


def _written_near(organization_id: str, seconds: Mapping[str, Iterable[int]]) -> Iterator[Any]:
    """The versions, not under a hold, that have one of these reasons. An index finds them by their time."""
    reasons: dict[int, set[str]] = defaultdict(set)
    for reason, times in seconds.items():
        for slot in {second // ONE_CHANGE + step for second in times for step in (-1, 0, 1)}:
            reasons[slot].add(reason)
    versions = _with_reason(Memory.history.filter(organization=organization_id)).order_by()
    versions = versions.exclude(coverage.held(organization_id)).values_list("pk", "mid", *_ABOUT)
    length = timedelta(seconds=ONE_CHANGE)
    for slots in chunks(sorted(reasons)):
        starts = (datetime.fromtimestamp(slot * ONE_CHANGE, UTC) for slot in slots)
        near = reduce(or_, (Q(history_date__gte=at, history_date__lt=at + length) for at in starts))
        wanted = list({reason for slot in slots for reason in reasons[slot]})
        yield from versions.filter(near, sql.AnyOf("history_change_reason", wanted)).iterator()


def _named_nowhere_else(mids: list[str]) -> QuerySet[Subject]:
    """The subjects whose names only the erased memories brought."""
    about = Q(subject=OuterRef("pk"))
    requests = Erasure.objects.filter(stage=Erasure.Stage.REQUESTED)
    records = (Memory.history.exclude(salt=""), Consent.objects, Hold.objects, requests)
    erased_versions = Memory.history.filter(sql.AnyOf("mid", mids))
    named = Subject.objects.filter(pk__in=erased_versions.values("subject")).exclude(name="")
    return named.filter(*(~Exists(each.filter(about)) for each in records))


def _erase_subjects(unit: Unit, subjects: list[Subject]) -> None:
    consents = list(Consent.objects.filter(subject__in=subjects))
    for consent in consents:
        consent.revoked_at = consent.revoked_at or timezone.now()
    redaction.erase_text(unit, consents)
    redaction.erase_text(unit, subjects, Event.SUBJECT_ERASED)


def _clear_logs(ids: list[str]) -> None:
    LogEntry.objects.filter(sql.AnyOf("object_id", ids)).delete()
    # Tasks are given ids only, but one that failed keeps its traceback, which can quote anything.
    apps.get_model("django_q", "Task").objects.all().delete()
