from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from cerebro.errors import Conflict, Forbidden, NotFound
from domains.access import reach_of
from domains.actions.domains import create_domain
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.roles import give_role
from domains.actions.teams import join_team
from domains.actions.tokens import issue_token, revoke_token
from domains.actions.users import issue_sign_in_path, set_active, set_own_password
from domains.models import Grant, Role, Scope
from governance.actions.offboard import offboard
from governance.actions.recertify import recertify
from governance.models import LastUse
from governance.stewardship import attention
from governance.stewardship.departure import Holdings, holdings, risks_of_losing
from governance.stewardship.risks import Headcount, headcounts, risky_domains
from governance.stewardship.roster import Roster, readers_of
from governance.stewardship.self_grants import self_grants
from governance.tasks.last_use import note_use
from ledger.models import Ledger
from tests.stewardship.helpers import REASON, archive, carry_out, domain, team

NO_STEWARD, NO_READER = "No person stewards it", "No person reads it"


def in_days(days):
    return timezone.now() + timedelta(days)


def readers(reach, pk):
    return Roster(reach, [pk], readers_of(reach, [pk])).readers(pk).values()


def north(world):
    return attention.survey(reach_of(world.steward.actor), [world.north.pk])[0]


def fingerprint(world):
    return attention.fingerprint(reach_of(world.steward.actor), world.north.pk)


def risks(member):
    return {risk.domain.slug: risk.warnings for risk in risky_domains(reach_of(member.actor))}


def test_the_roster_agrees_with_what_each_member_can_read(world):
    both, confined = world.add("both", north="read_only"), world.add("confined")
    lapsed, revoked, gone = (world.add(name, north="read_only") for name in ("lapsed", "revoked", "gone"))
    team(world, "Desk", both, north="read_write")
    give_role(world.operator, confined.user, Role.AUDITOR, domain=world.south)
    give_grant(world.operator, lapsed.user, "north", Scope.READ_ONLY, expires_at=in_days(1))
    revoke_grant(world.operator, revoked.user, "north")
    set_active(world.operator, gone.user, False)
    cast = [both, confined, lapsed, revoked, world.steward, world.writer, world.outsider, world.superuser]
    cast += [world.administrator, world.compliance, world.auditor]

    with time_machine.travel(in_days(2)):
        reaches = {member.name: reach_of(member.actor) for member in cast}
        officer = reaches[world.compliance.name]
        for pk in (world.north.pk, world.south.pk, domain(world, "global").pk):
            found = readers(officer, pk)
            assert readers_of(officer, [pk]).count() == len(found)
            assert list(readers_of(officer, [pk], governing=True)) == [r.user for r in found if r.governs]
            assert headcounts(officer, [pk])[pk] == Headcount.of(found)
            assert {str(each.user): (each.scope, each.governs) for each in found} == {
                name: (reach.scope_in(pk), reach.governs(pk))
                for name, reach in reaches.items()
                if pk in reach.readable_ids
            }
        assert {str(each.user): each.why for each in readers(officer, world.north.pk)} == {
            both.name: "own grant, team Desk",
            world.steward.name: "own grant",
            world.writer.name: "own grant",
            world.compliance.name: "compliance role",
            world.auditor.name: "auditor role",
        }


def test_the_bus_factor(world):
    steward = world.steward
    world.add("agent", agent=True, south="steward")
    assert risks(steward) == {}, "A one-person organization is not warned."

    team(world, "Desk", world.outsider, north="read_only")
    create_domain(world.operator, "west", "West")
    alone = [f"Only {steward.name} reads it"]
    assert risks(steward) == {"south": alone}
    assert (
        risks(world.compliance)
        == risks(world.administrator)
        == {"south": alone, "west": [NO_STEWARD, NO_READER]}
    )
    assert risks(world.reader) == risks(world.superuser) == {}

    revoke_grant(world.operator, steward.user, "south")
    assert risks(world.compliance)["south"] == [NO_STEWARD, NO_READER]
    carry_out(world.compliance, archive(world.compliance, world.south))
    assert list(risks(world.compliance)) == ["west"]


def test_expiring_and_unused_grants(world):
    idle, by_team, steward = world.colleague, world.add("by_team"), world.steward
    team(world, "Desk", by_team, north="read_only")
    give_grant(world.operator, world.reader.user, "north", Scope.READ_ONLY, expires_at=in_days(110))
    mid = world.writer.save("Depot is in Lyon.")
    idle.memory(mid)
    note_use()

    with time_machine.travel(in_days(100)):
        for member in (world.reader, by_team):
            member.memory(mid)
        world.writer.save("Depot opens at six.")
        steward.save("Depot is in Porto.", domain="south")
        world.add("new", north="read_only")
        note_use()
        grants = list(attention.standings(reach_of(steward.actor), [world.north.pk]))
    assert [each.holder for each in grants if each.unused] == [idle.user, steward.user]
    assert [each.holder for each in grants if each.expiring] == [world.reader.user]


def test_the_logs_are_not_read_for_use_again_and_again(world):
    world.reader.memory(world.writer.save("Depot is in Lyon."))
    noted = LastUse.objects.filter(organization_id=world.organization.pk)
    note_use()
    note_use()  # The newest reads are looked at twice.
    assert noted.delete()[0] == 2
    note_use()
    assert not noted.exists()


def test_compliance_sees_what_administrators_gave_themselves(world):
    administrator = world.administrator
    actor, own_team = administrator.actor, team(world, "Desk")
    create_domain(actor, "own", "Own")
    give_grant(actor, world.outsider.user, "north", Scope.READ_ONLY)
    give_grant(actor, own_team, "north", Scope.READ_ONLY)
    give_grant(world.steward.actor, world.steward.user, "north", Scope.STEWARD, expires_at=in_days(9))
    give_grant(actor, administrator.user, "south", Scope.READ_ONLY, reason="Curious")
    revoke_grant(actor, administrator.user, "south")
    join_team(actor, own_team, administrator.user)
    give_grant(actor, own_team, "south", Scope.READ_WRITE)

    assert [(each.what, each.reason) for each in self_grants(reach_of(world.compliance.actor))] == [
        ("Read and write in South, for their own team Desk", ""),
        ("Joined the team Desk", ""),
        ("Read only in South", "Curious"),
    ]
    assert [self_grants(reach_of(each.actor)) for each in (world.steward, world.stranger)] == [[], []]


def test_compliance_sees_each_token_that_an_administrator_issued_for_an_agent(world):
    def shown():
        return [(each.what, each.reason) for each in self_grants(reach_of(world.compliance.actor))]

    agent, actor = world.writer, world.administrator.actor
    mid = agent.save("Orchid rollout is paused.", scope="private")
    first = agent.user.tokens.get()
    issue_token(actor, actor.user)
    token, secret = issue_token(actor, agent.user, reason="Yearly")
    issued = f"Issued {token.pk}, which reads as the agent {agent.name}, private memory included."
    assert shown() == [(f"{issued} It replaced nothing: an earlier token is still in force.", "Yearly")]

    revoke_token(actor, first)
    agent.token = secret
    del agent.rest
    assert agent.memory(mid)["scope"] == "private"
    revoke_token(actor, token)
    assert shown() == [(issued, "Yearly")]


def test_compliance_sees_a_sign_in_link_that_an_administrator_made_once_it_is_used(world):
    compliance, newcomer = world.compliance, world.reader
    issue_sign_in_path(world.administrator.actor, newcomer.user)
    issue_sign_in_path(world.operator, world.outsider.user)
    set_own_password(world.outsider.actor, "a long enough password")
    assert self_grants(reach_of(compliance.actor)) == []
    set_own_password(newcomer.actor, "a long enough password")
    [shown] = self_grants(reach_of(compliance.actor))
    assert shown.administrator == world.administrator.name
    assert shown.what.startswith(f"Made the sign-in link of {newcomer.name}. Whoever used it")


def test_recertifying_revokes_what_is_ticked_and_records_the_rest(world):
    reader, writer, steward = world.reader, world.writer, world.steward
    grants = {grant.user: grant.pk for grant in Grant.objects.filter(content_object=world.north)}
    elsewhere = Grant.objects.get(user=writer.user, content_object=world.south)
    with time_machine.travel(in_days(91)):
        assert north(world).is_due
        recertify(
            steward.actor,
            world.north.pk,
            fingerprint(world),
            REASON,
            revoke=[grants[reader.user], elsewhere.pk],
        )
        assert not north(world).is_due

    entry = world.entries.last()
    assert (entry.event, entry.user_id) == ("domain.access_recertified", steward.user.pk)
    assert set(entry.state["grant_ids"]) == {grants[writer.user], grants[steward.user]}
    assert list(
        Grant.objects.filter(organization=world.organization)
        .exclude(revoked_at=None)
        .values_list("pk", flat=True)
    ) == [grants[reader.user]]
    world.verify_chain()


def test_nobody_is_recertified_unseen(world):
    desk = team(world, "Desk", north="read_only")
    seen = fingerprint(world)
    join_team(world.operator, desk, world.outsider.user)
    with pytest.raises(Conflict):
        recertify(world.steward.actor, world.north.pk, seen, REASON)


@pytest.mark.parametrize("who", ["writer", "reader", "administrator", "auditor", "superuser", "stranger"])
def test_others_cannot_recertify(world, who):
    actor = getattr(world, who).actor
    with pytest.raises((Forbidden, NotFound)):
        recertify(actor, world.north.pk, fingerprint(world), REASON)


def test_offboarding_ends_everything_for_good(world):
    leaver, reach = world.steward, reach_of(world.administrator.actor)
    team(world, "Desk", leaver, world.reader, north="read_only")
    give_role(world.operator, leaver.user, Role.COMPLIANCE)
    mid = leaver.save("Depot is in Lyon.")
    assert {risk.domain.slug: risk.warnings for risk in risks_of_losing(reach, leaver.user)} == {
        "global": [NO_STEWARD],
        "north": [NO_STEWARD, f"Only {world.reader.name} reads it"],
        "south": [NO_STEWARD, NO_READER],
    }
    previewed = holdings(reach, leaver.user)

    assert offboard(world.administrator.actor, leaver.user, "Left the company.") == previewed
    assert world.reader.memory(mid)["author"] == leaver.name
    set_active(world.operator, leaver.user, True)
    assert holdings(reach, leaver.user) == Holdings([], [], [], [], [])
    assert leaver.refused("init") == (401, "unauthenticated")
    world.verify_chain()


def test_offboarding_works_in_a_frozen_store(world):
    agent, actor = world.writer, world.administrator.actor
    agent.call("init")
    Ledger.objects.filter(pk=world.organization.pk).update(state="FROZEN_HUMAN")
    offboard(actor, agent.user, "Its token leaked.")
    assert agent.refused("init") == (401, "unauthenticated")


@pytest.mark.parametrize("who", ["steward", "compliance", "superuser", "stranger"])
def test_only_their_administrator_offboards_someone(world, who):
    with pytest.raises((Forbidden, NotFound)):
        offboard(getattr(world, who).actor, world.writer.user, REASON)
    assert world.writer.call("init")["user"] == world.writer.name
