"""Ways to choose the memories that a split takes out of a domain."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import QuerySet

from domains.access import Reach
from memories import access
from memories.models import Memory, Reason, Sharing
from memories.search.engine import rank
from memories.search.query import Query

SEARCH_LIMIT = 100
# In a small domain the best matches are nearly all of it. One this close is likely meant, in any words.
CLOSE = 0.35


def movable(reach: Reach, domain_id: str) -> QuerySet[Memory]:
    """Of any status: a retired memory can still be loaded, so it matters who reads its domain."""
    shared = access.readable(reach).filter(domain=domain_id, scope=Sharing.SHARED)
    return shared.exclude(status_reason=Reason.ERASED)


def search(reach: Reach, domain_id: str, text: str) -> dict[Memory, bool]:
    """The best matches, each with whether it is likely meant."""
    query = Query(text, SEARCH_LIMIT, [domain_id], Sharing.SHARED)
    return {
        match.memory: any(passage.coverage > 0 or passage.cosine >= CLOSE for passage in match.passages)
        for match in rank(reach, query).matches
    }


def with_predecessors(reach: Reach, domain_id: str, mids: Iterable[str]) -> list[str]:
    """These memories and all that they replaced, whose text would otherwise stay with the old readers."""
    replaced = defaultdict(list)
    links = movable(reach, domain_id).exclude(superseded_by=None).values_list("mid", "superseded_by")
    for mid, successor in links:
        replaced[successor].append(mid)
    found = list(mids)
    for mid in found:
        found += replaced.pop(mid, [])
    return sorted(set(found))
