"""What callers ask of their memories besides a search: rules, inventories, the past, and corrections."""

from collections.abc import Collection
from datetime import datetime
from typing import Any

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from domains.access import Reach
from ledger.models import Access, Entry
from ledger.sql import AnyOf, Checked, prepared
from memories import access
from memories.kinds import KindOf
from memories.models import IMMUTABLE_RULE, Dispute, Memory, Reason, Status, Subject

NEWEST_FIRST = ("-created_at", "-mid")
# How many corrections, and saves that were held back, a caller is told of.
NEWS_LIMIT = 50
# How many of the latest memories.
LATEST = 10


def described(memories: QuerySet[Any]) -> QuerySet[Any]:
    """Add to memories, or to versions, what a reply says of them beyond their own row."""
    disputes = Dispute.objects.filter(memory=OuterRef("mid")).values("other")
    subject = Subject.objects.filter(pk=OuterRef("subject")).values("name")
    found: QuerySet[Any] = memories.annotate(
        author_name=F("author__username"),
        disputed_ids=ArraySubquery(disputes),
        subject_name=Subquery(subject),
        kind=KindOf(),
    )
    return found


def as_memory(version: Any) -> Memory:
    """A described version, as the memory that it was."""
    loaded = vars(version)
    memory = Memory(**{f.attname: loaded[f.attname] for f in Memory._meta.fields if f.attname in loaded})
    vars(memory).update(author_name=version.author_name, disputed_ids=version.disputed_ids, kind=version.kind)
    # An erased version has no salt, and no longer says whom it was about.
    vars(memory).update(subject_name=version.subject_name if version.salt else None)
    return memory


@prepared
def by_mid(reach: Reach, mid: str) -> QuerySet[Memory]:
    return described(access.readable_by_key(reach)).filter(mid=mid)


@prepared
def _rules(reach: Reach, domain_id: str) -> QuerySet[Memory]:
    # The type is written into the statement, so that a prepared plan can use the index of rules.
    is_rule = Q(knowledge_type=RawSQL(str(IMMUTABLE_RULE), []))
    return described(access.current(reach)).filter(is_rule, domain=domain_id)


def global_rules(reach: Reach) -> list[Memory]:
    return sorted(_rules(reach, reach.global_id), key=lambda rule: rule.created_at)


def inventory(reach: Reach, condition: Q, as_of: datetime | None = None) -> QuerySet[Any]:
    """The current memories, or the versions that were current at `as_of`, newest first."""
    if as_of is None:
        found = access.current(reach)
    else:
        erased = Memory.objects.filter(mid=OuterRef("mid"), status_reason=Reason.ERASED)
        found = access.versions_at(reach, as_of).filter(access.is_current(as_of), ~Exists(erased))
    return described(found.filter(condition)).order_by(*NEWEST_FIRST)


@prepared
def latest(reach: Reach) -> QuerySet[Memory]:
    return inventory(reach, Q()).defer("content")[:LATEST]


def linked(reach: Reach, memories: Collection[Any]) -> dict[str, Memory]:
    """The memories that these link to and the caller may read. A link to any other is not shown."""
    mids = {
        mid
        for memory in memories
        for mid in (memory.parent_id, memory.supersedes_id, memory.superseded_by_id, *memory.disputed_ids)
        if mid
    }
    mids.update(mid for memory in memories for each in memory.retirements if (mid := each["superseded_by"]))
    return {memory.mid: memory for memory in _brief(reach, list(mids))} if mids else {}


@prepared
def _brief(reach: Reach, mids: list[str]) -> QuerySet[Memory]:
    fields = ("title", "retirements", "authority", "status", "status_reason", "expires_at")
    return access.readable_by_key(reach).filter(AnyOf("mid", mids)).only(*fields)


@prepared
def held_back(reach: Reach, since: datetime) -> QuerySet[Any]:
    """The caller's own saves that wait or were rejected, with the rejection's reason as `explanation`."""
    rejected = Q(status_reason=Reason.REJECTED)
    waiting = Q(status=Status.PENDING) & access.unexpired(reach.now)
    rejection = Memory.history.filter(rejected, mid=OuterRef("mid")).order_by("ledger_seq")
    return (
        access.readable(reach)
        .filter(waiting | (rejected & Q(updated_at__gt=since)), author=reach.user_id)
        .annotate(explanation=Subquery(rejection.values("history_change_reason")[:1]))
        .defer("content")
        .order_by("-updated_at")[:NEWS_LIMIT]
    )


@prepared
def corrections(reach: Reach, since: datetime) -> QuerySet[Any]:
    """Memories whose text the caller was given, and which have since been corrected or withdrawn.

    Loading one again takes it off the list.
    """
    given = Access.objects.filter(subject=OuterRef("mid"), user_id=reach.user_id, with_content=True)
    last = given.order_by("-id")[:1]
    changed = Q(version__gt=1, updated_at__gt=since)
    as_given = Memory.history.filter(mid=OuterRef("mid"), version=OuterRef("given_version"))
    was_current = Exists(as_given.filter(access.is_current(OuterRef("given_at"))))
    withdrawn = ~access.is_current(reach.now) & was_current
    found: QuerySet[Any] = (
        described(access.readable_by_key(reach))
        .filter(changed | access.has_lapsed(reach.now), organization=reach.organization_id)
        # These two spare a mere move, and what the caller never saw, the lookups below.
        .filter(Q(text_version__gt=1) | ~access.is_current(reach.now), Checked(Exists(given)))
        .annotate(given_version=Subquery(last.values("version")))
        .alias(given_at=Subquery(last.values("at")))
        .filter(Q(text_version__gt=F("given_version")) | withdrawn)
        .defer("content")
        .order_by("-updated_at")[:NEWS_LIMIT]
    )
    return found


def last_entry(memory: Memory) -> Entry:
    version = Memory.history.filter(mid=memory.mid, version=memory.version).values("ledger_seq")
    return Entry.objects.get(organization_id=memory.organization_id, seq=Subquery(version))
