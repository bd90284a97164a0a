from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from memories.models import Sharing
from memories.search.meaning import Meaning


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
    # Of `text`, if the caller had other work to do while it was made.
    meaning: Meaning | None = None
    # Passages whose vectors this transaction made, which no replica has yet.
    just_embedded: Sequence[int] = ()
