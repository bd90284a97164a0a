from cerebro.errors import Conflict
from domains.access import reach_of
from domains.actions.checks import validate
from domains.actors import Actor
from governance.actions.privacy_steps import Target, resolve, take_turn
from governance.models import Hold
from governance.privacy import access
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.actions.steps import require_reason
from memories.drafts import refuse_credentials


def place_hold(actor: Actor, target: Target, case: str, reason: str) -> Hold:
    """It covers what is saved later too."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "place a hold")
        require_reason(reason)
        refuse_credentials("case", case)
        take_turn(actor)
        hold = Hold(
            organization=actor.organization,
            case=case.strip(),
            reason=reason,
            placed_by_id=actor.user_id,
            **resolve(unit, reach, target),
        )
        validate(hold)
        unit.record(Event.HOLD_PLACED, hold, reason=reason)
    return hold


def release_hold(actor: Actor, hold_id: str, reason: str) -> Hold:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        access.require_compliance(reach, "release a hold")
        require_reason(reason)
        take_turn(actor)
        hold = access.fetch(access.holds(reach), hold_id)
        if hold.released_at:
            raise Conflict("This hold was released already.", code="already_closed")
        hold.released_at, hold.released_by = reach.now, actor.user
        unit.record(Event.HOLD_RELEASED, hold, reason=reason)
    return hold
