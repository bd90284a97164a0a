from governance.actions.decisions import decide
from governance.models import Review
from memories.models import Memory

ALLOWED, FORBIDDEN = "Friday releases are allowed", "Friday releases are forbidden"
FORTNIGHT, MONTH = "The refund window is 14 days.", "The refund window is 30 days."
HOLLOW = "# Summary\n\n## Background\n\n## Next steps"


def open_reviews(world):
    """What is open once the worker has caught up."""
    world.settle()
    return list(Review.objects.filter(organization=world.organization, resolution="").order_by("opened_at"))


def findings(world):
    return [(review.kind, review.mids) for review in open_reviews(world)]


def the_review(world):
    [review] = open_reviews(world)
    return review


def conflict(world, **fields):
    return world.writer.save(FORTNIGHT, **fields), world.writer.save(MONTH, **fields)


def versions(review):
    return dict(Memory.objects.filter(mid__in=review.mids).values_list("mid", "version"))


def resolve(member, review, decision, **details):
    return decide(member.actor, review.pk, decision, "Checked with the owner.", versions(review), **details)


def standing(*mids):
    return [Memory.objects.get(mid=mid).status_reason or "current" for mid in mids]
