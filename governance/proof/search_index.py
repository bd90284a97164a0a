"""Checks that the search index fits the memories, and builds a domain's part of it again.

Passages and postings change in the transaction of their memory, so they are never behind. Vectors may be.
"""

from collections.abc import Collection

from django.db import connection
from django.db.models import Exists, OuterRef, QuerySet

from governance.proof.records import CHUNK, chunks
from ledger.findings import Damage, Finding
from ledger.models import Cursor
from ledger.progress import Watch
from memories.models import Embedding, Memory, Passage, Postings, Shelf, Status
from memories.search import embedding, index, postings

# Each gives a domain and an example. A null domain stands for rows whose shelf is gone.
_CHECKS = {
    "a current memory is missing": """
        SELECT domain_id, mid FROM memories_memory
        WHERE organization_id = %(organization)s AND status = 'APPROVED'
        AND NOT EXISTS (SELECT FROM memories_passage WHERE memory_id = mid)
    """,
    "a passage does not fit its memory": """
        SELECT unnest(ARRAY[shelf.domain_id, memory.domain_id]), memory_id FROM memories_passage AS passage
        LEFT JOIN memories_memory AS memory ON mid = memory_id
        LEFT JOIN memories_shelf AS shelf ON shelf.id = shelf_id
        WHERE passage.organization_id = %(organization)s
        AND ('APPROVED', passage.text_version, shelf.domain_id, shelf.owner_id) IS DISTINCT FROM (
            status, memory.text_version, memory.domain_id,
            CASE scope WHEN 'private' THEN author_id ELSE '' END
        )
    """,
    "the word lists do not add up": """
        SELECT domain_id, 'shelf ' || shelf_id FROM (
            SELECT shelf_id, block, length(terms) / %(term)s AS postings FROM memories_passage
            WHERE organization_id = %(organization)s
            UNION ALL
            SELECT shelf_id, block, -length(packed) / %(posting)s FROM memories_postings
            WHERE organization_id = %(organization)s
        ) AS both_sides LEFT JOIN memories_shelf ON id = shelf_id
        GROUP BY domain_id, shelf_id, block HAVING sum(postings) <> 0
    """,
    "the passages are miscounted": """
        SELECT domain_id, 'shelf ' || id FROM memories_shelf LEFT JOIN (
            SELECT shelf_id, count(*) FROM memories_passage WHERE organization_id = %(organization)s
            GROUP BY shelf_id
        ) AS counted ON shelf_id = id
        WHERE organization_id = %(organization)s AND passage_count <> coalesce(count, 0)
    """,
}


def findings(organization_id: str) -> list[Finding]:
    """At most one for each domain and fault. Its subject is the domain."""
    sizes = {"term": postings.TERM.itemsize, "posting": postings.POSTING.itemsize}
    found = []
    with connection.cursor() as cursor:
        for fault, query in _CHECKS.items():
            cursor.execute(
                f"SELECT domain, min(example) FROM ({query}) AS bad (domain, example) GROUP BY 1 ORDER BY 1",
                {"organization": organization_id, **sizes},
            )
            for domain_id, example in cursor.fetchall():
                message = f"In the search index of {domain_id or 'no domain'}, {fault} ({example})."
                found.append(Finding(Damage.INDEX, message, domain_id or ""))
    return found


def without_vectors(organization_id: str) -> int:
    embedded = Embedding.objects.filter(passage=OuterRef("pk"))
    return Passage.objects.filter(~Exists(embedded), organization_id=organization_id).count()


def rebuild(organization_id: str, domain_ids: Collection[str], watch: Watch) -> None:
    """Words are found again at once. The worker makes the vectors anew."""
    mine = {"organization_id": organization_id}
    Shelf.objects.filter(**mine, domain_id__in=domain_ids).delete()
    shelved = Exists(Shelf.objects.filter(pk=OuterRef("shelf")))
    Postings.objects.filter(~shelved, **mine).delete()
    Passage.objects.filter(~shelved, **mine).delete()
    Embedding.objects.filter(~Exists(Passage.objects.filter(pk=OuterRef("passage"))), **mine).delete()
    add(Memory.objects.filter(**mine, domain__in=domain_ids, status=Status.APPROVED), watch)
    seek_missing_vectors(organization_id)


def seek_missing_vectors(organization_id: str) -> None:
    """The worker goes by the ledger, so it looks again only if it is sent back to the start."""
    if without_vectors(organization_id):
        Cursor.objects.filter(organization_id=organization_id, follower=embedding.FOLLOWER.name).update(seq=0)


def add(memories: QuerySet[Memory], watch: Watch) -> None:
    """Bring the index into line with these memories. Those of one domain go together, which is quicker."""
    ordered = memories.select_related("knowledge_type").order_by("domain", "created_at", "mid")
    for chunk in chunks(watch(ordered.iterator(CHUNK), "Indexing", memories.count())):
        index.sync(chunk)
