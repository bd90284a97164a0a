"""The vector side of a search: the passages nearest to a query, and the cosines of other passages."""

from collections.abc import Sequence
from typing import NamedTuple

from pydantic_core import to_json

from ledger import replicas, sql
from memories.models import Space
from memories.search.embedders import Vector
from memories.search.meaning import Meaning
from memories.search.spaces import WIDEST_INDEXED

# Up to so many passages, comparing them all is about as quick as the HNSW index, and exact.
SCANNED_EXACTLY = 8000
# As many as half precision holds. More would only be slower to send and to parse.
DECIMALS = 7

# The space is written into the statement, or the planner could not choose that space's partial index.
_NEAREST = """
    SELECT passage_id FROM memories_embedding
    WHERE space_id = {space} AND {within} ORDER BY {vector} <#> %(vector)s::halfvec LIMIT {depth}
"""
_ON_SHELVES = "{shelf} = ANY(%(shelves)s::integer[])"
# For the HNSW index the list is hidden from the planner, which then keeps one plan for every caller.
_ON_ANY_SHELVES = "{shelf} = ANY((SELECT %(shelves)s::integer[])::integer[])"
_AMONG = "passage_id = ANY(%(among)s::integer[])"
# Those of a replica's nearest passages that are on the shelves now.
_STILL_THERE = """
    SELECT id FROM memories_passage
    WHERE id = ANY(%(among)s::integer[]) AND shelf_id = ANY(%(shelves)s::integer[])
"""
# Under row-level security the join would lose its index if its condition held the `||`.
_CANDIDATES = """
    WITH nearest AS MATERIALIZED (SELECT array({nearest}) AS ids),
    wanted AS MATERIALIZED (SELECT ids, ids || %(also)s::integer[] AS every FROM nearest)
    SELECT id, memory_id, start, stop, lift, coalesce(-(vector <#> %(vector)s::halfvec), 'NaN'), id = ANY(ids)
    FROM wanted
    JOIN memories_passage ON id = ANY(every)
    LEFT JOIN memories_embedding ON passage_id = id AND space_id = {space}
"""


class Within(NamedTuple):
    """Where to look: on these shelves, and perhaps at only some of their passages."""

    shelf_ids: list[int]
    passage_count: int
    passage_ids: list[int] | None = None


class Candidate(NamedTuple):
    passage_id: int
    mid: str
    start: int
    stop: int
    lift: float
    # NaN for a passage that has no vector yet, and when the query has none.
    cosine: float
    is_near: bool


def literal(vector: Vector) -> str:
    return to_json(vector.astype(float).round(DECIMALS).tolist()).decode()


def candidates(
    organization_id: str, meaning: Meaning, within: Within, depth: int, also: list[int]
) -> list[Candidate]:
    """The `depth` passages that are nearest in meaning, and those in `also`."""
    vector = meaning.vector()
    space = meaning.space if meaning.space and vector is not None else Space(pk=0)  # Which holds no vectors.
    params = {
        "shelves": sql.array(within.shelf_ids),
        "vector": None if vector is None else literal(vector),
        "also": sql.array(also),
    }

    def scan(where: str, *, indexed: bool = False) -> str:
        terms = search_terms(space, indexed=indexed)
        return _NEAREST.format(space=space.pk, depth=depth, within=where.format(**terms), **terms)

    def fetch(nearest: str, among: Sequence[int] = ()) -> list[Candidate]:
        statement = _CANDIDATES.format(space=space.pk, nearest=nearest)
        rows = sql.run(statement, params | {"among": sql.array(among)}, binary=True)
        return [Candidate._make((*row[:-2], space.calibrated(row[-2]), row[-1])) for row in rows]

    def is_full(found: list[Candidate]) -> bool:
        return sum(candidate.is_near for candidate in found) == depth

    if within.passage_ids is not None:
        return fetch(scan(_AMONG), within.passage_ids)
    if vector is not None and depth:
        indexed = uses_index(space, within.passage_count)
        best = scan(_ON_ANY_SHELVES, indexed=True) if indexed else scan(_ON_SHELVES)
        hinted = replicas.scan(organization_id, best, params)
        if hinted and is_full(found := fetch(_STILL_THERE, hinted)):
            return found
        # The index gives up after a while if few of its neighbours are on these shelves.
        if indexed and is_full(found := fetch(best)):
            return found
    return fetch(scan(_ON_SHELVES))


def uses_index(space: Space, passage_count: int) -> bool:
    return passage_count > SCANNED_EXACTLY and space.dimension <= WIDEST_INDEXED


def search_terms(space: Space, *, indexed: bool) -> dict[str, str]:
    """How a statement names the shelf and the vector, which decides whether the HNSW index is used."""
    if indexed:
        # Adding 0 keeps the planner from the index of shelves, as the cast leads it to the HNSW index.
        return {"shelf": "shelf_id + 0", "vector": f"vector::halfvec({space.dimension})"}
    return {"shelf": "shelf_id", "vector": "vector"}
