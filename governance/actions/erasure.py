"""One person asks for an erasure and another approves it. The operator needs nobody, but holds bind all."""

from django.utils import timezone

from arcs.actions import alarms_arcs
from cerebro.errors import Conflict, Forbidden, Invalid, NotFound
from domains.access import Reach, reach_of
from domains.actors import Actor
from governance.actions import purge
from governance.actions.privacy_steps import Target, resolve, take_turn
from governance.models import Erasure
from governance.privacy import access, coverage
from ledger.events import Event
from ledger.unit import Unit, unit_of_work
from memories.actions.steps import require_governor, require_reason


def request_erasure(actor: Actor, target: Target, reason: str) -> Erasure:
    """Nothing changes for the memories until it is approved."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        if target.author or target.subject:
            access.require_compliance(reach, "ask to erase by author or by subject")
        require_reason(reason)
        take_turn(actor)
        erasure = Erasure(
            organization=actor.organization,
            requested_by=actor.user,
            reason=reason,
            **resolve(unit, reach, target),
        )
        if erasure.subject:
            _require_unnamed(erasure.subject.name, reason)
        elif not erasure.author:
            _require_governed(reach, erasure)
        unit.record(Event.ERASURE_REQUESTED, erasure, reason=reason)
    return erasure


def approve_erasure(actor: Actor, erasure_id: str) -> Erasure:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "approve an erasure")
        erasure = _open(reach, erasure_id)
        if erasure.requested_by == actor.user:
            raise Forbidden(
                "You asked for this erasure, so another person with the compliance role must approve it.",
                code="needs_second_person",
            )
        _carry_out(unit, actor, erasure)
    return erasure


def decline_erasure(actor: Actor, erasure_id: str, reason: str) -> Erasure:
    """Whoever asked may also withdraw the request."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        erasure = _open(reach, erasure_id)
        if erasure.requested_by != actor.user:
            access.require_compliance(reach, "decline another's request")
        require_reason(reason)
        erasure.stage, erasure.answer = Erasure.Stage.DECLINED, reason
        erasure.decided_by, erasure.decided_at = actor.user, timezone.now()
        unit.record(Event.ERASURE_DECLINED, erasure, reason=reason)
    return erasure


def erase_as_operator(actor: Actor, mid: str, reason: str) -> Erasure:
    with unit_of_work(actor) as unit:
        if not actor.is_operator:
            raise Forbidden("Only the operator erases without a second person. Ask for an erasure instead.")
        require_reason(reason)
        take_turn(actor)
        if not coverage.unerased(actor.organization_id).filter(mid=mid).exists():
            raise NotFound("There is no memory with this mid, or it was erased already.", field="mid")
        erasure = Erasure(
            organization=actor.organization, origin=Erasure.Origin.OPERATOR, mids=[mid], reason=reason
        )
        _carry_out(unit, actor, erasure)
    return erasure


def _require_unnamed(name: str, reason: str) -> None:
    if name.casefold() in " ".join(reason.split()).casefold():
        raise Invalid(
            "The reason outlasts the erasure, so leave the name out of it. Give a case number instead.",
            field="reason",
        )


def _require_governed(reach: Reach, erasure: Erasure) -> None:
    found = set(coverage.to_erase(erasure).values_list("domain", flat=True).distinct())
    for domain_id in [erasure.domain_id] if erasure.domain_id else found:
        require_governor(reach, domain_id, "ask to erase its memories")
    if not found:
        raise Conflict("There is nothing left to erase here.", code="erased")


def _open(reach: Reach, erasure_id: str) -> Erasure:
    take_turn(reach.actor)
    erasure = access.fetch(access.erasures(reach), erasure_id)
    if not erasure.is_open:
        raise Conflict(f"This request was {erasure.stage} already.", code="already_closed")
    return erasure


def _carry_out(unit: Unit, actor: Actor, erasure: Erasure) -> None:
    alarms_arcs.hold_back_new_arcs(actor.organization_id)
    # Holds are looked at once the rows are locked, so that no memory moves under one meanwhile.
    mids = purge.lock(coverage.to_erase(erasure))
    if holds := coverage.holds_on(actor.organization_id, mids, erasure.target):
        cases = ", ".join(dict.fromkeys(f"'{hold.case}'" for hold in holds))
        raise Conflict(
            f"A legal hold blocks this erasure: {cases}. Nothing was erased. Compliance can release it.",
            code="legal_hold",
        )
    subjects = [erasure.subject] if erasure.subject and erasure.subject.name else []
    erasure.decided_by, erasure.decided_at = actor.user, timezone.now()
    purge.forget_alarms(erasure, mids)
    purge.purge(unit, actor, erasure, mids, subjects)
