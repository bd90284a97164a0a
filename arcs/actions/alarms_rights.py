from datetime import datetime

from arcs.alarms.access import manages_rights
from arcs.models.alarms import AlarmRight
from cerebro.errors import Forbidden, NotFound
from domains.access import Reach, reach_of
from domains.actions.checks import locked, require_future, take_back
from domains.actors import Actor
from domains.models import User
from ledger.events import Event
from ledger.unit import unit_of_work
from memories.drafts import refuse_credentials


def give_alarm_right(
    actor: Actor, user: User, domain: str, *, expires_at: datetime | None = None, reason: str = ""
) -> AlarmRight:
    """Give the right, or change when it ends."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        right = _right_of(reach, user, domain, reason)
        if user == actor.user:
            raise Forbidden("You cannot give yourself this right. Ask a steward.", field="user")
        require_future(reach, expires_at)
        right.expires_at, right.revoked_at = expires_at, None
        unit.record(Event.ALARM_RIGHT_GIVEN, right, reason=reason)
    return right


def revoke_alarm_right(actor: Actor, user: User, domain: str, *, reason: str = "") -> AlarmRight:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        right = _right_of(reach, user, domain, reason)
        if right._state.adding:
            raise NotFound(f"'{user}' was not given this right in '{domain}'.", field="user")
        take_back(unit, right, Event.ALARM_RIGHT_REVOKED, reason)
    return right


def _right_of(reach: Reach, user: User, domain: str, reason: str) -> AlarmRight:
    """The user's right in this domain, live or not, or else a new, unsaved one."""
    place = reach.place(domain)
    if not manages_rights(reach, place.id):
        raise Forbidden(
            f"Only a person who stewards '{place.slug}', compliance or an administrator decides who raises "
            "its alarms.",
            field="domain",
        )
    refuse_credentials("reason", reason, domain=domain)
    key = {"user": locked(reach, user), "domain_id": place.id}
    return AlarmRight.objects.filter(**key).first() or AlarmRight(
        organization_id=reach.organization_id, **key
    )
