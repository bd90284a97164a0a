"""The worker's side of splitting, merging and archiving: all of a confirmed plan, or nothing."""

from collections.abc import Callable, Iterator, Sequence

from django.db.models import Q, QuerySet
from django.utils import timezone

from cerebro.errors import Forbidden
from domains.access import reach_of
from domains.actions.checks import lock_organization
from domains.actions.domains import check_names
from domains.actions.grants import permission_for
from domains.actors import Actor
from domains.models import Domain, Grant, Scope, TeamGrant, User
from governance.actions import inheritance
from governance.actions.reorganize import new_domain, require_as_previewed
from governance.models import Reorganization
from governance.stewardship.plan import Plan
from governance.stewardship.roster import every_grant
from ledger.events import Channel, Event
from ledger.sql import AnyOf
from ledger.unit import Unit, unit_of_work
from memories.access import has_basis
from memories.actions import steps
from memories.models import Memory, Reason, Sharing, Status
from memories.search import index

Kind = Reorganization.Kind

AT_A_TIME = 250
LATE = "It was saved while its domain was being closed."


def carry_out(order: Reorganization, report: Callable[[int], None]) -> None:
    """Act for the person who confirmed the order, if they may still do it. `report` hears how far it is."""
    with unit_of_work(Actor(order.organization, Channel.WORKER, order.requested_by)) as unit:
        plan = _present_plan(order)
        unseen, previewed = _lock(_unseen(plan)), _lock(plan.memories)
        require_as_previewed(plan.fingerprint == order.fingerprint)

        target = order.target
        if order.kind == Kind.SPLIT:
            target = new_domain(order)
            unit.record(Event.DOMAIN_CREATED, target, reason=order.reason)
            inheritance.inherit_settings(unit, order.source_id, target.pk)
        target_id = target.pk if target else None
        for done, memories in _loaded(previewed):
            _send(unit, memories, target_id, order.reason)
            report(done)
        for _, memories in _loaded(unseen):
            _send(unit, memories, target_id, order.reason)

        # Only now do changes to access have to wait, so a revocation is not held up by the long part.
        lock_organization(plan.reach)
        require_as_previewed(_present_plan(order).access == plan.access)
        if target:
            check_names(target)
            _give_grants(unit, plan, target)
            inheritance.inherit_holds(unit, order.source_id, target.pk)
        if order.kind != Kind.SPLIT:
            _close(unit, order)
    order.target = target


def clear_late_arrivals(actor: Actor, domain_id: str, mids: list[str]) -> None:
    """A save that was under way when its domain was merged or archived goes where the others went."""
    with unit_of_work(actor) as unit:
        closings = Reorganization.objects.filter(source=domain_id, stage=Reorganization.Stage.DONE)
        closing = closings.exclude(kind=Kind.SPLIT).order_by("created_at").last()
        target_id = closing.target_id if closing else None
        late = Memory.objects.filter(AnyOf("mid", mids), domain=domain_id, scope=Sharing.SHARED)
        for _, memories in _loaded(_lock(late.exclude(status=Status.INACTIVE))):
            for memory in memories:
                # Nobody saw it in a preview, so no person has put it in force in the target.
                if target_id and memory.is_rule and memory.status == Status.APPROVED:
                    memory.become(Reason.AWAITING_APPROVAL)
            _send(unit, memories, target_id, LATE)


def _present_plan(order: Reorganization) -> Plan:
    """The worker is no person: it has the rights of the one who confirmed, as they are now."""
    person = User.objects.get(pk=order.requested_by_id)
    if not person.is_active:
        raise Forbidden(f"'{person}' has been deactivated.")
    return Plan(reach_of(Actor.signed_in(person)), order)


def _unseen(plan: Plan) -> QuerySet[Memory]:
    """What shares the fate of a whole domain without being shown.

    That is what is withheld for lack of consent and, in a merge, what is private to a reader of the target.
    """
    if plan.order.kind == Kind.SPLIT:
        return Memory.objects.none()
    rest = Memory.objects.filter(domain=plan.order.source_id).exclude(status_reason=Reason.ERASED)
    withheld = Q(scope=Sharing.SHARED) & ~has_basis(plan.reach.now)
    if plan.order.kind == Kind.ARCHIVE:
        return rest.filter(withheld)
    # An agent that was revoked from the source must not get its private memory back by way of the target.
    keep_reading = plan.source_readers.keys() & plan.readers_after.keys()
    return rest.filter(withheld | Q(scope=Sharing.PRIVATE, author__in=keep_reading))


def _lock(memories: QuerySet[Memory]) -> list[str]:
    return list(memories.order_by("mid").select_for_update(no_key=True).values_list("mid", flat=True))


def _loaded(mids: list[str]) -> Iterator[tuple[int, Sequence[Memory]]]:
    for start in range(0, len(mids), AT_A_TIME):
        some = mids[start : start + AT_A_TIME]
        memories = Memory.objects.filter(AnyOf("mid", some)).prefetch_related("knowledge_type")
        yield start + len(some), list(memories.order_by("mid"))


def _send(unit: Unit, memories: Sequence[Memory], target_id: str | None, reason: str) -> None:
    """Move memories to the target or, if there is none, archive them. A move leaves their status alone."""
    for memory in memories:
        memory.settle(timezone.now())
        if target_id:
            memory.domain_id = target_id
            steps.commit(unit, memory, Event.MEMORY_MOVED, reason)
        elif memory.status != Status.INACTIVE:
            memory.become(Reason.ARCHIVED)
            steps.commit(unit, memory, Event.MEMORY_ARCHIVED, reason)
    if target_id:
        index.send_vectors_ahead(memories)


def _give_grants(unit: Unit, plan: Plan, target: Domain) -> None:
    order = plan.order
    lapsed = {grant.holder.pk: grant for grant in every_grant([target.pk])}
    permissions = {scope: permission_for(scope) for scope in Scope}
    for holder, scope, expires_at in plan.grants:
        new = Grant(user=holder) if isinstance(holder, User) else TeamGrant(group=holder)
        grant = lapsed.get(holder.pk, new)
        grant.organization, grant.content_object = order.organization, target
        grant.permission, grant.expires_at, grant.revoked_at = permissions[scope], expires_at, None
        grant.granted_by, grant.purpose = order.requested_by, order.reason
        unit.record(Event.GRANT_GIVEN, grant, reason=order.reason)


def _close(unit: Unit, order: Reorganization) -> None:
    """The source keeps its grants: its members need them to read versions from before the move."""
    source = Domain.objects.get(pk=order.source_id)
    source.archived_at = timezone.now()
    if order.target_id is None:
        unit.record(Event.DOMAIN_ARCHIVED, source, reason=order.reason)
        return
    target = Domain.objects.get(pk=order.target_id)
    target.former_slugs = [*target.former_slugs, *source.former_slugs, source.slug]
    mark = source.pk[-6:]
    source.slug, source.former_slugs = f"{source.slug[:50]}_merged_{mark}", []
    source.name = f"{source.name[:180]} (merged, {mark})"
    unit.record(Event.DOMAIN_MERGED, source, reason=order.reason)
    unit.record(Event.DOMAIN_CHANGED, target, reason=order.reason)
