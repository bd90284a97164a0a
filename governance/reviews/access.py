"""Which reviews a caller may see. Every read for a caller starts from `decidable`."""

from collections.abc import Iterable

from django.db.models import BooleanField, F, Func, IntegerField, OuterRef, Q, QuerySet, Subquery

from cerebro.errors import NotFound
from domains.access import Reach
from governance.models import Review
from governance.models.reviews import OPEN
from ledger.sql import AnyOf
from memories import access
from memories.models import Memory

OLDEST_FIRST = ("opened_at", "id")


class Among(Func):
    template, arg_joiner, output_field = "%(expressions)s)", " = ANY(", BooleanField()


def decidable(reach: Reach) -> QuerySet[Review]:
    """The reviews, open or not, of the domains that the caller governs, if they can read every side now."""
    # Counted for each review, so that the planner never starts from all the memories.
    readable = access.readable(reach).filter(Among(F("mid"), OuterRef("mids")))
    count = readable.values(count=Func("mid", function="count", output_field=IntegerField()))
    governed = Review.objects.filter(AnyOf("domain", reach.governed_ids), organization=reach.organization_id)
    return governed.filter(mids__len=Subquery(count))


def is_waiting(reach: Reach) -> Q:
    """An expiry holds from the instant itself, though it takes the worker to close the review."""
    lapsed = access.readable(reach).filter(access.has_lapsed(reach.now)).values("mid")
    return OPEN & ~Q(mids__overlap=lapsed)


def waiting(reach: Reach) -> QuerySet[Review]:
    return decidable(reach).filter(is_waiting(reach)).order_by(*OLDEST_FIRST)


def after(review: Review) -> Q:
    """Matches what comes later in the queue."""
    return Q(opened_at__gte=review.opened_at) & ~Q(opened_at=review.opened_at, id__lte=review.pk)


def fetch(reach: Reach, review_id: str) -> Review:
    if review := decidable(reach).filter(pk=review_id).first():
        return review
    raise NotFound("You have no review with this id. `reviews/` lists yours.")


def with_sides(
    reach: Reach, reviews: Iterable[Review], *, content: bool = True
) -> dict[Review, list[Memory]]:
    """Each review with its memories. One that has gone out of reach since it was listed is left out."""
    mids = {review: review.mids for review in reviews}
    found = access.readable(reach).filter(AnyOf("mid", list(set().union(*mids.values()))))
    found = found.select_related("author", "domain", "knowledge_type") if content else found.defer("content")
    memories = {side.mid: side for side in found}
    return {
        review: [memories[mid] for mid in own] for review, own in mids.items() if memories.keys() >= set(own)
    }
