from dataclasses import dataclass, field

from django.db.models import Q

from memories.models import Sharing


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
