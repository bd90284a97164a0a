from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from django.db.models import Q

from memories.models import Sharing, Space
from memories.search import spaces, vectors
from memories.search.embedders import ModelUnavailable
from memories.search.vectors import Meaning

_embedding = ThreadPoolExecutor(8, "embedding")


@dataclass(frozen=True)
class Query:
    """What to look for, among the memories that the caller may read."""

    text: str
    limit: int = 10
    # None is all of them.
    domain_ids: list[str] | None = None
    scope: Sharing | None = None
    # Any further condition on the memories.
    condition: Q = field(default_factory=Q)
    # From `embed_meanwhile`, if the caller had other work to do first.
    meaning: Future[Meaning | None] | None = None
    # Passages whose vectors this transaction made, which no replica has yet.
    just_embedded: Sequence[int] = ()


def embed_meanwhile(text: str) -> Future[Meaning | None]:
    """The model works without the interpreter's lock, so the request's own thread can go on."""
    return _embedding.submit(_meaning, text, spaces.active_if_any())


def _meaning(text: str, space: Space | None) -> Meaning | None:
    try:
        return Meaning(space, vectors.literal(spaces.model_of(space).query(text))) if space else None
    except ModelUnavailable:
        return None
