from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from cerebro.errors import Forbidden
from domains.access import reach_of
from domains.actions.checks import validate
from domains.actors import Actor
from governance.actions.privacy_steps import take_turn
from governance.models import Erasure, Retention
from governance.privacy import access, coverage
from ledger.events import Channel, Event
from ledger.unit import unit_of_work
from memories.actions.steps import require_reason

# A proposal is a list that a person can still look through.
MOST_PROPOSED = 1000


def set_retention(actor: Actor, domain: str, days: int | None, reason: str) -> Retention:
    """With no `days`, the domain keeps inactive memories for ever."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "set a retention period")
        require_reason(reason)
        take_turn(actor)
        key = {"organization": actor.organization, "domain_id": reach.place(domain).id}
        retention = Retention.objects.filter(**key).first() or Retention(**key)
        retention.days, retention.set_by = days, actor.user
        validate(retention)
        unit.record(Event.RETENTION_SET, retention, reason=reason)
    return retention


def propose_erasures(actor: Actor, retention: Retention) -> list[Erasure]:
    """Propose what is past its period, unless it is proposed already or was declined within one period."""
    if actor.channel != Channel.WORKER:
        raise Forbidden("Only the worker proposes erasures.")
    with unit_of_work(actor) as unit:
        take_turn(actor)
        declined = Q(
            stage=Erasure.Stage.DECLINED, decided_at__gt=timezone.now() - timedelta(retention.days or 0)
        )
        standing = Erasure.objects.filter(
            Q(stage=Erasure.Stage.REQUESTED) | declined, organization=actor.organization
        )
        proposed = {mid for mids in standing.values_list("mids", flat=True) for mid in mids}
        due = coverage.past_retention(actor.organization_id).filter(domain=retention.domain_id)
        mids = [
            mid for mid in due.order_by("updated_at").values_list("mid", flat=True) if mid not in proposed
        ]
        proposals = [
            Erasure(
                organization=actor.organization,
                origin=Erasure.Origin.RETENTION,
                requested_by_id=retention.set_by_id,
                domain_id=retention.domain_id,
                mids=mids[start : start + MOST_PROPOSED],
                reason=f"Inactive for longer than the domain's retention period of {retention.days} days.",
            )
            for start in range(0, len(mids), MOST_PROPOSED)
        ]
        for proposal in proposals:
            unit.record(Event.ERASURE_REQUESTED, proposal, reason=proposal.reason)
    return proposals
