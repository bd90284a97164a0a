"""A person's side of splitting, merging and archiving: draft it, see its plan, and confirm that plan."""

from collections.abc import Iterable, Mapping

from django.db import transaction
from django.db.models import QuerySet

from cerebro.errors import Conflict, Invalid, NotFound
from domains.access import Reach, reach_of
from domains.actions.checks import lock_organization
from domains.actions.domains import check_names
from domains.actors import Actor
from domains.models import Domain, Scope
from governance.models import Reorganization
from governance.stewardship.plan import Plan, authorize
from governance.stewardship.roster import every_grant
from governance.stewardship.selection import with_predecessors
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions import steps

Kind = Reorganization.Kind
Stage = Reorganization.Stage

REQUESTS: dict[str, Event] = {
    Kind.SPLIT: Event.DOMAIN_SPLIT_REQUESTED,
    Kind.MERGE: Event.DOMAIN_MERGE_REQUESTED,
    Kind.ARCHIVE: Event.DOMAIN_ARCHIVE_REQUESTED,
}


def own_orders(reach: Reach) -> QuerySet[Reorganization]:
    return Reorganization.objects.filter(requested_by=reach.user_id, source__in=list(reach.places))


def draft(
    actor: Actor, kind: Kind, source_id: str, *, target_id: str | None = None, mids: Iterable[str] = ()
) -> Reorganization:
    """Start a work order, with suggested members. It changes nothing until it is confirmed."""
    reach = reach_of(actor)
    authorize(reach, kind, source_id, target_id)
    if (kind == Kind.MERGE) != bool(target_id):
        raise Invalid("A merge, and nothing else, names the domain to merge into.", field="target")
    order = Reorganization(
        organization=actor.organization,
        requested_by_id=reach.user_id,
        kind=kind.value,
        source_id=source_id,
        target_id=target_id,
    )
    if kind == Kind.SPLIT:
        order.mids = with_predecessors(reach, source_id, mids)
    plan = Plan(reach, order)
    held = {grant.holder.pk: grant.scope for grant in plan.roster.grants[source_id]}
    if kind == Kind.SPLIT:
        _require_memories(plan)
        order.mids = [mid for mid, _ in plan.versions]
        order.members = {pk: scope for pk, scope in held.items() if scope == Scope.STEWARD}
    elif kind == Kind.MERGE:
        # The target has stewards of its own, and its reasons for whom it no longer admits.
        known = {grant.holder.pk for grant in every_grant([plan.target_id])}
        order.members = {
            pk: Scope.READ_WRITE if scope == Scope.STEWARD else scope
            for pk, scope in held.items()
            if pk not in known
        }
    order.save()
    return order


@transaction.atomic
def describe(
    actor: Actor,
    order_id: str,
    members: Mapping[str, Scope],
    *,
    slug: str = "",
    name: str = "",
    restricted: bool = True,
) -> Reorganization:
    """Say who is to be in the target, by id of person, agent or team, and what a split's is called."""
    order = _open_order(reach_of(actor), order_id)
    order.members = dict(members) if order.kind != Kind.ARCHIVE else {}
    if order.kind == Kind.SPLIT:
        order.slug, order.name, order.restricted = slug, name.strip(), restricted
        new_domain(order)
    order.save()
    return order


def confirm(actor: Actor, order_id: str, fingerprint: str, reason: str) -> Reorganization:
    """Hand the plan with this fingerprint to the worker, which finds the request in the ledger."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        order = _open_order(reach, order_id)
        steps.require_reason(reason)
        plan = Plan(reach, order)
        require_as_previewed(plan.fingerprint == fingerprint)
        if order.kind == Kind.SPLIT:
            new_domain(order)
            _require_memories(plan)
        order.stage, order.reason, order.failure = Stage.WAITING, reason, ""
        order.fingerprint, order.memory_count = fingerprint, len(plan.versions)
        order.save()
        unit.note(REQUESTS[order.kind], order.source)
    return order


@transaction.atomic
def withdraw(actor: Actor, order_id: str) -> None:
    """Take back a confirmed order that the worker has not begun."""
    waiting = own_orders(reach_of(actor)).filter(pk=order_id, stage=Stage.WAITING)
    order = waiting.select_for_update(skip_locked=True).first()
    if order is None:
        raise Conflict("It has begun, and can no longer be withdrawn.")
    order.stage = Stage.DRAFT
    order.save()


def reopen_domain(actor: Actor, domain_id: str, reason: str) -> Domain:
    """Let an archived domain take writes again. Its memories stay archived until they are restored."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        if domain_id not in reach.places:
            raise NotFound("There is no such domain.")
        steps.require_governor(reach, domain_id, "reopen it")
        steps.require_reason(reason)
        lock_organization(reach)
        domain = Domain.objects.get(pk=domain_id)
        if domain.archived_at:
            domain.archived_at = None
            unit.record(Event.DOMAIN_REOPENED, domain, reason=reason)
    return domain


def new_domain(order: Reorganization) -> Domain:
    """The domain that a split makes, checked and unsaved."""
    domain = Domain(
        organization_id=order.organization_id, slug=order.slug, name=order.name, restricted=order.restricted
    )
    check_names(domain)
    return domain


def require_as_previewed(unchanged: bool) -> None:
    if not unchanged:
        raise Conflict(
            "Memories or access have changed since the preview. Check the new preview, and confirm again.",
            code="preview_outdated",
        )


def _require_memories(plan: Plan) -> None:
    if not plan.memories.exists():
        raise Invalid("Choose at least one memory to split off.")


def _open_order(reach: Reach, order_id: str) -> Reorganization:
    editable = own_orders(reach).filter(pk=order_id, stage__in=[Stage.DRAFT, Stage.FAILED])
    order = editable.select_for_update().first()
    if order is None:
        raise Conflict("This has been confirmed already, or is not yours.", code="not_a_draft")
    authorize(reach, order.kind, order.source_id, order.target_id)
    return order
