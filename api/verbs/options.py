"""The options that `load` and `search` share, and the query that they make."""

from functools import cached_property
from typing import Annotated

from django.db.models import Q
from pydantic import BeforeValidator, Field

from domains.access import Reach
from memories import access
from memories.cognition.reading import is_source
from memories.drafts import Tags
from memories.kinds import DERIVED, Kind, is_of
from memories.models import Sharing, Tier
from memories.payloads import FILLED, ONE_OR_MANY, STORABLE, Name, Payload, Time, TypeId, Whole
from memories.search.meaning import Meaning
from memories.search.query import Query

Question = Annotated[str, Field(max_length=2000), STORABLE, FILLED]
AnyCase = BeforeValidator(lambda value: value.capitalize() if isinstance(value, str) else value)


class Options(Payload):
    query: Question | None = Field(None, description="Gives the best matches, best first.")
    domain: Annotated[list[Name] | Name, ONE_OR_MANY, Field(max_length=500)] = Field(
        [], description="Slugs or names. The default is all of yours."
    )
    limit: Whole | None = Field(None, ge=1, le=100, description="Memories: by default 10, or 50 in a list.")
    scope: Sharing | None = Field(None, description="The default is both.")
    tags: Annotated[Tags, ONE_OR_MANY] = Field([], description="Only memories that have all of these.")
    knowledge_type_id: TypeId | None = Field(None, description="Only this type.")
    kind: Annotated[Kind, AnyCase] | None = Field(
        None, description="Schema (recurring patterns) and Intention (commitments) come only when asked for."
    )
    occurred_after: Time | None = Field(None, description="Only what occurred at or after this time.")
    occurred_before: Time | None = Field(None, description="Only what occurred before this time.")
    tier: Annotated[list[Tier], ONE_OR_MANY] = Field(
        [], description="By when it occurred: hot is the last 30 days, cold is over 180 days ago."
    )
    max_chars: Whole = Field(24_000, ge=1, description="The most content that the reply may hold.")

    def begin(self) -> object:
        """Start embedding the query, so that the caller's grants are read meanwhile."""
        return self.meaning

    @cached_property
    def meaning(self) -> Meaning | None:
        return Meaning(self.query) if self.query else None

    def domain_ids(self, reach: Reach) -> list[str]:
        return [reach.place(name).id for name in self.domain]

    def condition(self, reach: Reach) -> Q:
        """All that narrows the memories, except their domain and scope.

        For a derived kind, it matches the sources.
        """
        wanted = {
            "tags__contains": self.tags or None,
            "occurred_at__gte": self.occurred_after,
            "occurred_at__lt": self.occurred_before,
        }
        condition = Q(**{lookup: value for lookup, value in wanted.items() if value is not None})
        if self.knowledge_type_id is not None:
            condition &= Q(knowledge_type=access.knowledge_type(reach, self.knowledge_type_id).pk)
        if self.kind:
            condition &= is_source(reach, self.kind) if self.kind in DERIVED else is_of(self.kind)
        if self.tier:
            condition &= Q(*(tier.condition(reach.now) for tier in set(self.tier)), _connector=Q.OR)
        return condition

    def for_text(self, reach: Reach, text: str) -> Query:
        domain_ids = [*self.domain_ids(reach), reach.global_id] if self.domain else None
        return Query(text, self.limit or 10, domain_ids, self.scope, self.condition(reach), self.meaning)
