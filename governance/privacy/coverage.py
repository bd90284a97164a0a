"""Which memories an erasure, a hold or a retention period reaches, whoever may read them."""

from collections.abc import Iterable
from datetime import timedelta
from functools import reduce
from operator import or_

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from arcs.actions.alarms_arcs import noted_by
from governance.models import Erasure, Hold, Retention
from ledger.sql import AnyOf
from memories.models import Memory, Reason, Sharing, Status


def unerased(organization_id: str) -> QuerySet[Memory]:
    return Memory.objects.filter(organization=organization_id).exclude(status_reason=Reason.ERASED)


def ever(organization_id: str, condition: Q) -> Q:
    """Matches a memory if any version of it matches, so that no move or edit takes it out of reach."""
    return Q(Exists(Memory.history.filter(condition, organization=organization_id, mid=OuterRef("mid"))))


def holds_in_force(organization_id: str) -> QuerySet[Hold]:
    return Hold.objects.filter(organization=organization_id, released_at=None).order_by("placed_at")


def under(organization_id: str, holds: Iterable[Hold]) -> Q:
    """Matches the memories, and all versions of them, that these holds keep."""
    return ever(organization_id, reduce(or_, (hold.target for hold in holds), Q(AnyOf("mid", []))))


def held(organization_id: str) -> Q:
    return under(organization_id, holds_in_force(organization_id))


def holds_on(organization_id: str, mids: list[str], target: Q | None = None) -> list[Hold]:
    """A hold on `target` itself counts without any memory, since it keeps a name or an alarm's words too."""
    versions = Memory.history.filter(AnyOf("mid", mids))
    return [
        hold
        for hold in holds_in_force(organization_id)
        if hold.target == target or versions.filter(hold.target).exists()
    ]


def past_retention(organization_id: str) -> QuerySet[Memory]:
    """The shared memories that are not held, and have been inactive for longer than their domain allows."""
    periods = Retention.objects.filter(organization=organization_id).exclude(days=None)
    now = timezone.now()
    overdue = (Q(domain=each.domain_id, updated_at__lte=now - timedelta(each.days or 0)) for each in periods)
    inactive = unerased(organization_id).filter(status=Status.INACTIVE, scope=Sharing.SHARED)
    return inactive.filter(reduce(or_, overdue, Q(AnyOf("mid", [])))).exclude(held(organization_id))


def to_erase(erasure: Erasure) -> QuerySet[Memory]:
    """What the erasure would take if it were approved now."""
    organization_id = erasure.organization_id
    if erasure.origin == Erasure.Origin.RETENTION:
        return past_retention(organization_id).filter(AnyOf("mid", erasure.mids))
    if erasure.subject_id:
        return unerased(organization_id).filter(ever(organization_id, erasure.target))
    found = unerased(organization_id).filter(erasure.target)
    if erasure.author_id:
        quoting = noted_by(erasure.author_id).exclude(arc=None).values_list("arc", flat=True)
        return found | unerased(organization_id).filter(AnyOf("mid", list(quoting)))
    return found.filter(scope=Sharing.SHARED) if erasure.domain_id else found
