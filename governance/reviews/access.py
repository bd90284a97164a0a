"""Which reviews a caller may see. Every read for a caller starts from `decidable`."""

from django.db.models import BooleanField, F, Func, OuterRef, QuerySet

from cerebro.errors import NotFound
from domains.access import Reach
from governance.models import Review
from governance.models.reviews import OPEN
from ledger.sql import AnyOf
from memories import access
from memories.models import Memory

OLDEST_FIRST = ("opened_at", "id")


def decidable(reach: Reach) -> QuerySet[Review]:
    """The reviews, open or not, of the domains that the caller governs, if they can read every side now."""
    is_side = Func(
        F("mid"),
        OuterRef("mids"),
        arg_joiner=" = ANY(",
        template="%(expressions)s)",
        output_field=BooleanField(),
    )
    # Counted for each review, so that the planner never starts from all the memories.
    readable = (
        access.readable(reach).filter(is_side).order_by().values(count=Func(F("mid"), function="count"))
    )
    return Review.objects.filter(
        AnyOf("domain", reach.governed_ids), organization=reach.organization_id, mids__len=readable
    )


def waiting(reach: Reach) -> QuerySet[Review]:
    return decidable(reach).filter(OPEN).order_by(*OLDEST_FIRST)


def fetch(reach: Reach, review_id: str) -> Review:
    if review := decidable(reach).filter(pk=review_id).first():
        return review
    raise NotFound("You have no review with this id. `reviews/` lists yours.")


def sides(reach: Reach, reviews: list[Review]) -> dict[str, Memory]:
    """The memories that these reviews are about."""
    mids = list({mid for review in reviews for mid in review.mids})
    found = access.readable(reach).filter(AnyOf("mid", mids))
    return {memory.mid: memory for memory in found.select_related("author", "domain", "knowledge_type")}
