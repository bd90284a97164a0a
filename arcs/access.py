"""Which arcs and edges a caller may read: an arc as its memory, and an edge if they may read both ends."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from django.db.models import Exists, OuterRef, Q, QuerySet

from arcs.models import Arc, Edge, EdgeType, Focus
from cerebro.errors import Conflict, NotFound
from domains.access import Reach
from ledger import sql
from ledger.sql import AnyOf, Checked
from memories import access
from memories.models import Memory, Status

BOARD_SIZES = {Focus.CONSCIOUS: 20, Focus.UNCONSCIOUS: 40}
HOTTEST_FIRST = ("-peak_at", "memory_id")
LONGEST_STORY = 50

_ABOVE = """
    WITH RECURSIVE line (mid) AS (
        SELECT %s::varchar COLLATE "C"
        UNION SELECT target_id FROM arcs_edge JOIN line ON source_id = mid
        WHERE type = 'parent' AND removed_at IS NULL
    )
    SELECT mid FROM line
"""


class Link(NamedTuple):
    """An edge as seen from one end."""

    type: EdgeType
    other: Arc


def _of(reach: Reach, memories: QuerySet[Memory]) -> QuerySet[Arc]:
    allowed = Exists(memories.filter(mid=OuterRef("memory")))
    return Arc.objects.filter(allowed, organization_id=reach.organization_id).select_related("memory")


def _current_memories(reach: Reach) -> QuerySet[Memory]:
    return access.readable_by_key(reach).filter(Checked(access.is_current(reach.now)))


def current(reach: Reach) -> QuerySet[Arc]:
    """Every read starts here. `text.details_of(arc.memory)` gives what one says."""
    return _of(reach, _current_memories(reach))


def outlines(reach: Reach) -> QuerySet[Arc]:
    """`current`, for `text.outline_of`."""
    return current(reach).defer("memory__content")


@sql.prepared
def _named(reach: Reach, key: str, mid: str) -> QuerySet[Arc]:
    readable = _of(reach, access.readable_by_key(reach))
    return readable.filter(Q(key=key) | Q(memory=mid)).order_by("memory__created_at")


def find(reach: Reach, name: str, domain_id: str = "", *, elsewhere: bool = True) -> Arc | None:
    """The arc with this cluster_id or mid, even if it was retired or erased.

    A cluster_id is unique only within a domain. The domain's own comes first, then one that was moved out of
    it, and then, with `elsewhere`, any other.
    """
    name = name.strip().lower()
    found = _named(reach, Arc.key_of(reach.organization_id, name), name)
    if domain_id:
        here = [arc for arc in found if arc.memory.domain_id == domain_id]
        if found and not here:
            earlier = Memory.history.filter(AnyOf("mid", [arc.pk for arc in found]), domain=domain_id)
            moved = set(earlier.values_list("mid", flat=True))
            here = [arc for arc in found if arc.pk in moved]
        found = here or (found if elsewhere else [])
    standing = [arc for arc in found if arc.memory.standing(reach.now).status == Status.APPROVED]
    if len(standing) > 1:
        which = ", ".join(f"{arc.pk} in {reach.places[arc.memory.domain_id].slug}" for arc in standing)
        message = f"Several arcs have this cluster_id. Give the mid of one: {which}."
        raise Conflict(message, code="ambiguous", field="cluster_id")
    return next(iter(standing or found), None)


def namesakes(reach: Reach, cluster_id: str, domain_id: str) -> list[Arc]:
    """The domain's arcs with this cluster_id. A merge or a move can leave several."""
    found = _named(reach, Arc.key_of(reach.organization_id, cluster_id), "")
    return [arc for arc in found if arc.memory.domain_id == domain_id]


def require_current(reach: Reach, memory: Memory) -> None:
    if (standing := memory.standing(reach.now)).status != Status.APPROVED:
        raise Conflict(
            f"This arc, {memory.mid}, is {standing.label.lower()}. Record new work under another cluster_id.",
            code="not_current",
            field="cluster_id",
        )


def fetch(reach: Reach, name: str, domain_id: str = "", field: str = "cluster_id") -> Arc:
    if not (arc := find(reach, name, domain_id)):
        raise NotFound("You have no such arc. List your arcs to find it.", field=field)
    require_current(reach, arc.memory)
    return arc


def edges(reach: Reach) -> QuerySet[Edge]:
    ends = (Exists(_current_memories(reach).filter(mid=OuterRef(end))) for end in ("source", "target"))
    return Edge.objects.filter(*ends, organization=reach.organization_id, removed_at=None)


@sql.prepared
def _between(mid: str, other: str) -> QuerySet[Edge]:
    return Edge.objects.filter(Q(source=mid, target=other) | Q(source=other, target=mid))


def ever_drawn(arc: Arc, kind: EdgeType, other: Arc) -> list[Edge]:
    """The rows of this edge, removed or not, whichever way round it is stored."""
    ways = ((arc.pk, kind), (other.pk, kind.mirror))
    return [edge for edge in _between(arc.pk, other.pk) if (edge.source_id, edge.type) in ways]


def was_linked(arc: Arc, cluster_ids: Iterable[str]) -> bool:
    """Whether it ever had an edge to an arc of such a name, readable or not."""
    keys = [Arc.key_of(arc.organization_id, name) for name in cluster_ids]
    outward, inward = Q(source=arc.pk, target__arc__key__in=keys), Q(target=arc.pk, source__arc__key__in=keys)
    return Edge.objects.filter(outward | inward).exists()


def links(reach: Reach, mids: Sequence[str]) -> dict[str, list[Link]]:
    """The edges of each of these arcs, oldest first."""
    touching = edges(reach).filter(Q(AnyOf("source", list(mids))) | Q(AnyOf("target", list(mids))))
    rows = list(touching.order_by("created_at", "id").values_list("source", "type", "target"))
    ends = outlines(reach).in_bulk({mid for source, _, target in rows for mid in (source, target)})
    found = defaultdict(list)
    for source, kind, target in rows:
        if source in ends and target in ends:
            found[source].append(Link(EdgeType(kind), ends[target]))
            found[target].append(Link(EdgeType(kind).mirror, ends[source]))
    return {mid: found[mid] for mid in mids}


@sql.prepared
def _parents(reach: Reach, mids: list[str]) -> QuerySet[Edge, tuple[str, str]]:
    above = edges(reach).filter(AnyOf("source", mids), type=EdgeType.PARENT.value)
    return above.order_by("created_at").values_list("source", "target")


def ancestors(reach: Reach, mid: str) -> list[str]:
    """The parent chain, nearest first. It ends before the first arc that the caller may not read."""
    parents, chain = dict(_parents(reach, [row[0] for row in sql.run(_ABOVE, [mid])])), [mid]
    while parent := parents.pop(chain[-1], None):
        chain.append(parent)
    return list(dict.fromkeys(chain))[1:]


def story_before(reach: Reach, mid: str) -> list[Arc]:
    """The nearest ancestors, the earliest first."""
    chain = ancestors(reach, mid)[:LONGEST_STORY]
    found = current(reach).in_bulk(chain)
    return [found[each] for each in reversed(chain) if each in found]


def in_focus(reach: Reach) -> QuerySet[Arc]:
    return outlines(reach).filter(focus_until__gt=reach.now).order_by(*HOTTEST_FIRST)


def board(reach: Reach) -> dict[Focus, list[Arc]]:
    """The limits hold for each caller, so arcs that they may not read push none of theirs off."""
    return {focus: list(in_focus(reach).filter(focus=focus)[:size]) for focus, size in BOARD_SIZES.items()}


def places_on_board(reach: Reach) -> dict[str, str]:
    return {arc.pk: focus.value for focus, arcs in board(reach).items() for arc in arcs}
