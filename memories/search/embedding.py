"""Gives passages their vectors: in the worker, in a search that cannot wait for it, and in `reindex`."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import batched

from django.db import OperationalError, transaction
from django.db.models import Exists, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce

from ledger import sql
from ledger.followers import Follower, NotNow
from ledger.models import Cursor, Entry
from memories.models import Embedding, Memory, Passage, Space
from memories.search import spaces, vectors
from memories.search.embedders import ModelUnavailable
from memories.search.passages import embedding_text

# How many passages one transaction takes on, and how many are stored while the next are being embedded.
AT_A_TIME, PER_INSERT = 256, 16
# How many a request embeds, where the worker has not got to them. It is about a tenth of a second's work.
IN_A_REQUEST = 12

# A passage that has gone meanwhile gets no vector, and the lock keeps one from moving until this commits.
_STORE = """
    INSERT INTO memories_embedding (passage_id, space_id, shelf_id, organization_id, vector)
    SELECT id, %s, shelf_id, organization_id, given.vector::halfvec
    FROM unnest(%s::integer[], %b::text[]) AS given (id, vector) JOIN memories_passage AS passage USING (id)
    ORDER BY id FOR SHARE OF passage
    ON CONFLICT DO NOTHING
"""
# A search waits for no long move, and gives up before PostgreSQL would end a write to break a deadlock.
_GIVE_WAY = "SET LOCAL lock_timeout = 500"


def unembedded(space: Space) -> QuerySet[Passage]:
    embedded = Embedding.objects.filter(passage=OuterRef("pk"), space=space)
    return Passage.objects.filter(~Exists(embedded)).defer("terms").order_by("id")


def embed(space: Space, passages: Sequence[Passage]) -> None:
    texts = Memory.objects.only("title", "content", "retirements", "text_version")
    memories = texts.in_bulk({passage.memory_id for passage in passages})
    todo = {
        passage.pk: embedding_text(memory.live_title, memory.live_content, passage.start, passage.stop)
        for passage in sorted(passages, key=lambda passage: passage.pk)
        if (memory := memories[passage.memory_id]).text_version == passage.text_version
    }
    made = zip(todo, spaces.model_of(space).passages(list(todo.values())), strict=True)
    for some in map(dict, batched(made, PER_INSERT, strict=False)):
        sql.run(_STORE, [space.pk, list(some), [vectors.literal(vector) for vector in some.values()]])


def reached(organization_id: str) -> Coalesce:
    """The position in the ledger up to which the worker has embedded."""
    cursor = Cursor.objects.filter(organization_id=organization_id, follower=FOLLOWER.name)
    return Coalesce(Subquery(cursor.values("seq")), 0)


@sql.prepared
def changed_after(organization_id: str, seq: int, shelf_ids: list[int]) -> QuerySet[Entry, tuple[str]]:
    """The mids of the later changes on these shelves: one more than `AT_A_TIME`, at most."""
    shelved = Passage.objects.filter(sql.Checked(sql.AnyOf("shelf", shelf_ids)), memory=OuterRef("subject"))
    later = Entry.objects.filter(sql.Checked(Exists(shelved)), organization_id=organization_id, seq__gt=seq)
    return later.exclude(operation="").order_by("seq").values_list("subject")[: AT_A_TIME + 1]


def ahead_of_worker(mids: list[str]) -> list[int] | None:
    """Embed these memories' passages that wait for the worker. Gives their ids, or None if it cannot."""
    if len(mids) > AT_A_TIME:
        return None
    try:
        with transaction.atomic():
            space = spaces.active()
            passages = list(unembedded(space).filter(sql.AnyOf("memory", mids))[: IN_A_REQUEST + 1])
            if len(passages) > IN_A_REQUEST:
                return None
            if passages:
                sql.run(_GIVE_WAY)
                embed(space, passages)
    except ModelUnavailable, OperationalError:
        if transaction.get_rollback():  # The connection has gone.
            raise
        return None
    return [passage.pk for passage in passages]


def _follow(entries: Sequence[Entry]) -> int:
    mids = [entry.subject for entry in entries if entry.operation]
    if not Passage.objects.filter(sql.AnyOf("memory", mids)).exists():
        return len(entries)
    try:
        space = spaces.active()
        waiting = defaultdict(list)
        for passage in unembedded(space).filter(sql.AnyOf("memory", mids)):
            waiting[passage.memory_id].append(passage)
        passages: list[Passage] = []
        taken = 0
        while taken < len(entries) and len(passages) < AT_A_TIME:
            passages += waiting.pop(entries[taken].subject, [])
            taken += 1
        if passages:
            embed(space, passages)
    except ModelUnavailable as error:
        raise NotNow(error) from error
    return taken


FOLLOWER = Follower("embedding", _follow, batch=AT_A_TIME)
