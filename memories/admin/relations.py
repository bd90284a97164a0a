"""What surrounds a memory: the memories linked to it, and those who were given it."""

from collections.abc import Iterable
from datetime import timedelta
from typing import Any

from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.db.models.expressions import RawSQL

from domains.access import Reach, colleagues
from domains.models import Role, Scope
from ledger.models import Access
from ledger.sql import AnyOf
from memories import access
from memories.models import Authority, Dispute, Memory

LISTED = 20
LATELY = timedelta(days=30)
# It leaps through the index from one reader to the next, since a global rule is given out with every request.
_READERS = """
    WITH RECURSIVE reader (id) AS (
        SELECT ''::text COLLATE "C" UNION ALL
        SELECT (SELECT min(user_id) FROM ledger_access WHERE subject = %s AND user_id > reader.id)
        FROM reader WHERE id IS NOT NULL
    ) SELECT id FROM reader
"""


def named(memories: QuerySet[Memory]) -> QuerySet[Memory]:
    """Enough of each for a link, a badge and the access log."""
    return memories.only("title", "version", "authority", "status", "status_reason", "expires_at")


def lineage(reach: Reach, memory: Memory) -> list[tuple[str, Memory]]:
    """The linked memories that the caller may read, each after the words for its link."""
    replaces = "Replaces" if memory.supersedes_version is None else "Would replace"
    replaces += "" if memory.supersedes_offset is None else " a statement of"
    links = {
        "Part of": memory.parent_id,
        replaces: memory.supersedes_id,
        "Replaced by": memory.superseded_by_id,
    }
    found = named(access.readable(reach)).in_bulk([mid for mid in links.values() if mid])
    children = named(access.readable(reach)).filter(parent=memory).order_by("mid")[:LISTED]
    return [
        *((words, found[mid]) for words, mid in links.items() if mid in found),
        *(("Has the part", child) for child in children),
    ]


def disputes(reach: Reach, memories: Iterable[Memory]) -> dict[str, list[Memory]]:
    """For each mid, the current memories that contradict it, the higher authority first."""
    found: dict[str, list[Memory]] = {memory.mid: [] for memory in memories}
    pairs = list(Dispute.objects.filter(memory__in=list(found)).values_list("memory", "other"))
    others = named(access.current(reach)).in_bulk([other for _, other in pairs])
    for mid, other in pairs:
        if other in others:
            found[mid].append(others[other])
    return {mid: sorted(each, key=lambda o: Authority(o.authority).rank) for mid, each in found.items()}


def sees_readers(reach: Reach, memory: Memory) -> bool:
    """Those who can withdraw it need to know whom to tell, and auditors ask."""
    writes = reach.governs(memory.domain_id) or reach.holds(Scope.READ_WRITE, memory.domain_id)
    return writes or Role.AUDITOR in reach.roles


def last_readers(reach: Reach, memory: Memory) -> QuerySet[Any]:
    given = Access.objects.filter(subject=memory.mid, user_id=OuterRef("pk"), with_content=True)
    last = given.order_by("-id")[:1]
    readers: QuerySet[Any] = (
        colleagues(reach)
        .filter(pk__in=RawSQL(_READERS, [memory.mid]))
        .annotate(given_at=Subquery(last.values("at")), given_version=Subquery(last.values("version")))
    )
    return readers.filter(given_at__isnull=False).order_by("-given_at")[:LISTED]


def recent_readers(reach: Reach, mids: list[str]) -> tuple[list[Any], int]:
    """The last few others who were lately given any of these, each with `given_at`, and how many were."""
    given = Access.objects.filter(AnyOf("subject", mids), with_content=True, at__gt=reach.now - LATELY)
    others = given.exclude(user_id__in=["", reach.user_id]).values_list("user_id").annotate(last=Max("at"))
    times = dict(others.order_by("-last")[:LISTED])
    readers: list[Any] = list(colleagues(reach).filter(pk__in=times))
    for reader in readers:
        reader.given_at = times[reader.pk]
    return sorted(readers, key=lambda reader: reader.given_at, reverse=True), others.count()
