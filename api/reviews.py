"""The review queue over REST, for people."""

from datetime import datetime
from typing import Annotated, Literal, TypedDict

from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter
from pydantic import Field, StrictInt
from rest_framework.request import Request
from rest_framework.response import Response

from api.openapi import documented
from api.pages import Page, first_page
from api.rest import Endpoint
from cerebro.errors import Invalid
from domains.access import Reach
from domains.actors import acting
from governance.actions import decisions
from governance.models import Kind, Review
from governance.reviews import access
from governance.reviews.explanation import explain
from ledger.access_log import log_access
from memories.models import Memory
from memories.payloads import STORABLE, Mid, MidOrBlank, Name, Payload, Why


class Listed(TypedDict):
    id: str
    kind: str
    mids: Annotated[list[str], Field(description="A memory that is held back comes last.")]
    versions: Annotated[dict[str, int], Field(description="Send these back with the decision.")]
    domain: str
    reason: str
    decisions: list[str]
    assignee: str | None
    opened_at: datetime


class Resolved(TypedDict):
    id: str
    decision: str
    mids: list[str]


class Filters(Payload):
    domain: Name | None = None
    kind: Kind | None = None
    after: Name | None = None


class Decision(Payload):
    decision: Literal["keep_one", "keep_both", "merge", "approve", "reject", "retire", "confirm"]
    reason: Why
    versions: dict[Mid, StrictInt] = Field(description="Of each memory, the version that you looked at.")
    keep: MidOrBlank = Field("", description="With `keep_one`: the mid that stays.")
    title: Annotated[str, STORABLE] = Field("", description="With `merge`: the merged memory's title.")
    content: Annotated[str, STORABLE] = Field("", description="With `merge`: its content.")


class ReviewsView(Endpoint):
    parameters = [
        OpenApiParameter("domain", description="A slug or name."),
        OpenApiParameter("kind", enum=Kind.values),
        OpenApiParameter("after", description="Set in `next`."),
    ]

    @documented(
        "reviews", "The open reviews that you may decide, oldest first", Page[Listed], parameters=parameters
    )
    def get(self, request: Request) -> Response:
        filters = Filters.parse(self.query)
        with self.reach_with_roles() as reach:
            reviews, following = first_page(request, _matching(reach, filters), lambda review: review.pk)
            page = access.with_sides(reach, reviews)
            given = {(side.mid, side.version, False) for sides in page.values() for side in sides}
            log_access(reach.actor, "reviews", given)
            results = [_listed(reach, review, sides) for review, sides in page.items()]
        return Response(Page(results=results, next=following))


class ResolveView(Endpoint):
    @documented("resolve", "Decide a review", Resolved, takes=Decision)
    def post(self, request: Request, review_id: str) -> Response:
        decisions.require_person(self.actor)
        decision = Decision.parse(request.data)
        with acting(self.actor):
            review = decisions.decide(self.actor.with_roles(), review_id, **decision.model_dump())
        return Response(Resolved(id=review.pk, decision=review.resolution, mids=review.mids))


def _matching(reach: Reach, filters: Filters) -> QuerySet[Review]:
    reviews = access.waiting(reach).select_related("assignee")
    if filters.domain:
        reviews = reviews.filter(domain=reach.place(filters.domain).id)
    if filters.kind:
        reviews = reviews.filter(kind=filters.kind)
    if filters.after:
        if not (last := access.decidable(reach).filter(pk=filters.after).first()):
            raise Invalid("You have no such review. Start again without `after`.", field="after")
        reviews = reviews.filter(access.after(last))
    return reviews


def _listed(reach: Reach, review: Review, sides: list[Memory]) -> Listed:
    return Listed(
        id=review.pk,
        kind=review.kind,
        mids=review.mids,
        versions={side.mid: side.version for side in sides},
        domain=reach.places[review.domain_id].slug,
        reason=explain(review, sides),
        decisions=[decision.value for decision in decisions.decisions_for(review, sides)],
        assignee=review.assignee.username if review.assignee else None,
        opened_at=review.opened_at,
    )
