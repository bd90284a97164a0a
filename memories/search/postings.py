"""Packed posting lists: for each term, the passages that hold it. BM25 is summed from them exactly.

A list is kept in blocks, so that adding a passage appends a few bytes to one short row for each term.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from hashlib import blake2b

import numpy as np
from numpy.typing import NDArray

from ledger import sql
from memories.models import Passage

# The passages of a shelf that share their rows. More makes a search read fewer rows, and a save rewrite more.
BLOCK = 8192

TERM = np.dtype([("key", "<i8"), ("count", "u1")])
POSTING = np.dtype([("passage", "<u4"), ("count", "u1"), ("length", "<u2")])

_ROWS = "unnest(%s::bigint[], %s::integer[], %s::integer[]{}) AS given (term, shelf_id, block{})"
_KEYS, _LISTS = _ROWS.format("", ""), _ROWS.format(", %b::bytea[]", ", packed")
_APPEND = f"""
    INSERT INTO memories_postings AS stored (organization_id, term, shelf_id, block, packed)
    SELECT %s, * FROM {_LISTS}
    ON CONFLICT (term, shelf_id, block) DO UPDATE SET packed = stored.packed || excluded.packed
"""
_TAKE = f"""
    DELETE FROM memories_postings AS stored USING {_KEYS}
    WHERE (stored.term, stored.shelf_id, stored.block) = (given.term, given.shelf_id, given.block)
    RETURNING stored.term, stored.shelf_id, stored.block, stored.packed
"""
_READ = """
    SELECT term, string_agg(packed, '') FROM memories_postings
    WHERE term = ANY(%s::bigint[]) AND shelf_id = ANY(%s::integer[]) GROUP BY term
"""

type Key = tuple[int, int, int]


@lru_cache(maxsize=30_000)
def key_of(term: str) -> int:
    return int.from_bytes(blake2b(term.encode(), digest_size=8).digest(), "little", signed=True)


def pack_terms(terms: Counter[str]) -> bytes:
    return np.array([(key_of(term), min(count, 255)) for term, count in terms.items()], TERM).tobytes()


def length_of(passage: Passage) -> int:
    return int(np.frombuffer(passage.terms, TERM)["count"].sum())


def add(organization_id: str, passages: Iterable[Passage]) -> None:
    """The caller holds the locks of the passages' shelves, as for `remove`."""
    lists: dict[Key, bytes] = defaultdict(bytes)
    for passage in passages:
        terms = np.frombuffer(passage.terms, TERM)
        postings = np.empty(len(terms), POSTING)
        postings["passage"], postings["count"] = passage.pk, terms["count"]
        postings["length"] = min(length_of(passage), 65_535)
        packed, size = postings.tobytes(), POSTING.itemsize
        for at, key in enumerate(terms["key"].tolist()):
            lists[key, passage.shelf_id, passage.block] += packed[at * size : (at + 1) * size]
    _append(organization_id, lists)


def remove(organization_id: str, passages: Sequence[Passage]) -> None:
    """Leaves no trace of a term that no other passage holds."""
    keys = {
        (key, passage.shelf_id, passage.block)
        for passage in passages
        for key in np.frombuffer(passage.terms, TERM)["key"].tolist()
    }
    if not keys:
        return
    rows = sql.run(_TAKE, list(map(sql.array, zip(*keys, strict=True))), binary=True)
    postings = np.frombuffer(b"".join(row[3] for row in rows), POSTING)
    stays = ~np.isin(postings["passage"], [passage.pk for passage in passages])
    remaining, start = {}, 0
    for term, shelf_id, block, packed in rows:
        stop = start + len(packed) // POSTING.itemsize
        if kept := postings[start:stop][stays[start:stop]].tobytes():
            remaining[term, shelf_id, block] = kept
        start = stop
    _append(organization_id, remaining)


def _append(organization_id: str, lists: dict[Key, bytes]) -> None:
    if lists:
        columns = map(sql.array, zip(*lists, strict=True))
        sql.send(_APPEND, [organization_id, *columns, list(lists.values())])


def read(terms: Sequence[str], shelf_ids: list[int]) -> dict[str, NDArray[np.void]]:
    """The postings of each term on these shelves."""
    keys = [key_of(term) for term in terms]
    packed = dict(sql.run(_READ, [sql.array(keys), sql.array(shelf_ids)], binary=True))
    return {term: np.frombuffer(packed.get(key, b""), POSTING) for term, key in zip(terms, keys, strict=True)}
