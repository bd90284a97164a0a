from datetime import timedelta

import pytest
from django.utils import timezone

from cerebro.errors import Forbidden, Invalid, NotFound
from domains.access import reach_of
from domains.actions.domains import change_domain
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.teams import create_team, join_team
from domains.models import Scope

READ, WRITE, STEWARD = Scope


def days(count):
    return timezone.now() + timedelta(days=count)


def scope_of(member, domain):
    return reach_of(member.actor).scope_in(domain.pk)


def test_records_who_gave_it_and_why(world):
    grant = give_grant(world.writer.actor, world.outsider.user, "north", WRITE, reason="Joins the project")
    assert (grant.granted_by, grant.purpose) == (world.writer.user, "Joins the project")
    assert scope_of(world.outsider, world.north) == WRITE


def test_a_writer_only_adds_new_members_with_no_more_scope(world):
    revoked = world.add("revoked", north=READ)
    revoke_grant(world.steward.actor, revoked.user, "north")
    for member, scope in [
        (world.outsider, STEWARD),
        (world.writer, STEWARD),
        (world.reader, WRITE),
        (world.steward, READ),
        (revoked, READ),
    ]:
        with pytest.raises(Forbidden):
            give_grant(world.writer.actor, member.user, "north", scope)
    give_grant(world.steward.actor, revoked.user, "north", READ)
    assert scope_of(revoked, world.north) == READ


def test_a_writer_does_not_readmit_someone_by_way_of_their_team(world):
    team = create_team(world.operator, "Kite")
    for domain in ("north", "south"):
        give_grant(world.operator, world.outsider.user, domain, READ)
    join_team(world.operator, team, world.outsider.user)
    revoke_grant(world.steward.actor, world.outsider.user, "north")
    with pytest.raises(Forbidden, match="re-admit"):
        give_grant(world.writer.actor, team, "north", READ)
    give_grant(world.writer.actor, team, "south", READ)


def test_in_a_restricted_domain_only_stewards_add_members(world):
    change_domain(world.steward.actor, "north", restricted=True)
    writer = world.add("scribe", north=WRITE, **{"global": WRITE})
    for domain in ("north", "global"):
        with pytest.raises(Forbidden, match="restricted"):
            give_grant(writer.actor, world.outsider.user, domain, READ)
        give_grant(world.steward.actor, world.outsider.user, domain, READ)


@pytest.mark.parametrize("scope", [WRITE, STEWARD])
def test_nobody_gives_more_time_than_they_have(world, scope):
    end, giver, guest = days(5), world.add("giver"), world.outsider.user
    give_grant(world.operator, giver.user, "north", scope, expires_at=end)
    with pytest.raises(Forbidden):
        give_grant(giver.actor, guest, "north", READ, expires_at=days(6))
    assert give_grant(giver.actor, guest, "north", READ).expires_at == end
    for holder in (guest, giver.user):
        with pytest.raises(Forbidden):
            give_grant(giver.actor, holder, "north", READ, clear_expiry=True)


def test_the_widest_of_own_and_team_grants_holds(world):
    team = create_team(world.operator, "Kite")
    join_team(world.operator, team, world.reader.user)
    give_grant(world.steward.actor, team, "north", WRITE)
    assert scope_of(world.reader, world.north) == WRITE
    revoke_grant(world.steward.actor, team, "north")
    assert scope_of(world.reader, world.north) == READ


def test_a_member_by_team_cannot_give_themselves_a_grant_that_would_outlast_it(world):
    team = create_team(world.operator, "Kite")
    join_team(world.operator, team, world.outsider.user)
    give_grant(world.operator, team, "north", WRITE)
    with pytest.raises(Forbidden):
        give_grant(world.outsider.actor, world.outsider.user, "north", WRITE)


def test_administrators_give_and_compliance_revokes_anywhere(world):
    give_grant(world.administrator.actor, world.outsider.user, "south", STEWARD)
    with pytest.raises(Forbidden):
        give_grant(world.compliance.actor, world.reader.user, "south", READ)
    with pytest.raises(Forbidden):
        revoke_grant(world.auditor.actor, world.outsider.user, "south")
    revoke_grant(world.compliance.actor, world.outsider.user, "south")
    assert scope_of(world.outsider, world.south) is None


def test_no_grant_crosses_organizations_or_ends_in_the_past(world):
    with pytest.raises(NotFound):
        give_grant(world.operator, world.stranger.user, "north", READ)
    with pytest.raises(NotFound):
        revoke_grant(world.stranger.actor, world.reader.user, "north")
    with pytest.raises(Invalid):
        give_grant(world.operator, world.reader.user, "south", READ, expires_at=days(-1))
