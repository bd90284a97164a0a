from cerebro.errors import Conflict
from domains.access import reach_of
from domains.actions.checks import lock_organization, locked, one_line, take_back, validate
from domains.actors import Actor
from domains.models import Membership, Team, User
from ledger.events import Event
from ledger.unit import unit_of_work


def create_team(actor: Actor, name: str) -> Team:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        team = Team(organization=lock_organization(reach), name=one_line(name))
        validate(team)
        if Team.objects.filter(organization=team.organization, name__iexact=team.name).exists():
            raise Conflict(f"There is a team '{team}'. Choose another name.", field="name")
        unit.record(Event.TEAM_CREATED, team)
    return team


def join_team(actor: Actor, team: Team, user: User, *, reason: str = "") -> Membership:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        key = {"team": locked(reach, team), "user": locked(reach, user)}
        membership = Membership.objects.filter(**key).first()
        if membership is None or not membership.is_live:
            membership = membership or Membership(organization=actor.organization, **key)
            membership.revoked_at = None
            unit.record(Event.TEAM_JOINED, membership, reason=reason)
    return membership


def leave_team(actor: Actor, membership: Membership, *, reason: str = "") -> Membership:
    with unit_of_work(actor) as unit:
        reach = reach_of(actor)
        reach.require_administrator()
        membership = locked(reach, membership)
        take_back(unit, membership, Event.TEAM_LEFT, reason)
    return membership
