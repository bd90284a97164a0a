from datetime import datetime

from cerebro.errors import Forbidden, Invalid
from domains.access import reach_of
from domains.actions.checks import locked, require_future, take_back
from domains.actors import Actor
from domains.models import Domain, Role, RoleAssignment, User
from ledger.events import Event
from ledger.unit import unit_of_work


def give_role(
    actor: Actor,
    user: User,
    role: Role,
    *,
    domain: Domain | None = None,
    expires_at: datetime | None = None,
    reason: str = "",
) -> RoleAssignment:
    """Give a role, or change when it ends."""
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        user = locked(reach, user)
        if user == actor.user:
            raise Forbidden("You cannot give yourself a role. Ask another administrator.", field="user")
        if user.is_agent:
            raise Invalid("Roles are for people. Give an agent grants instead.", field="role")
        if domain and role != Role.AUDITOR:
            raise Invalid("Only an auditor can be confined to a domain.", field="domain")
        require_future(reach, expires_at)
        key = {"user": user, "role": role, "domain": domain and locked(reach, domain)}
        assignment = RoleAssignment.objects.filter(**key, revoked_at=None).first()
        assignment = assignment or RoleAssignment(organization=actor.organization, **key)
        assignment.expires_at = expires_at
        unit.record(Event.ROLE_GIVEN, assignment, reason=reason)
    return assignment


def revoke_role(actor: Actor, assignment: RoleAssignment, *, reason: str = "") -> RoleAssignment:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        assignment = locked(reach, assignment)
        if assignment.user_id == actor.user_id and assignment.role == Role.ADMINISTRATOR:
            raise Forbidden("You cannot end your own administrator role. Ask another administrator.")
        take_back(unit, assignment, Event.ROLE_REVOKED, reason)
    return assignment
