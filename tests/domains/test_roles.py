from datetime import timedelta

import pytest
from django.utils import timezone

from cerebro.errors import Forbidden, Invalid
from domains.access import reach_of
from domains.actions.roles import give_role, revoke_role
from domains.actors import Actor
from domains.models import Role
from ledger.events import Channel
from memories import access


def test_what_each_role_reads_in_the_admin(world):
    north = world.writer.save("The depot is in Lyon.")
    south = world.writer.save("The depot is in Porto.", domain="south")
    pending = world.writer.save("Never ship on Fridays.", authority="policy")
    world.writer.save("Orchid rollout is paused", scope="private")
    give_role(world.operator, world.outsider.user, Role.AUDITOR, domain=world.south)
    for member, expected in [
        (world.compliance, {north, south, pending}),
        (world.auditor, {north, south}),
        (world.outsider, {south}),
        (world.administrator, set()),
        (world.superuser, set()),
        (world.stranger, set()),
    ]:
        reach = reach_of(member.actor)
        for found in access.readable(reach), access.versions(reach):
            assert {each.mid for each in found} == expected, member.name


@pytest.mark.parametrize("channel", [each for each in Channel if each not in (Channel.ADMIN, Channel.REST)])
def test_no_other_channel_counts_as_a_person(world, channel):
    give_role(world.operator, world.steward.user, Role.COMPLIANCE)
    reach = reach_of(Actor(world.organization, channel, world.steward.user).with_roles())
    assert (reach.roles, reach.governed_ids) == (set(), [])


def test_a_role_ends_when_it_expires_or_is_revoked(world, time_machine):
    end, person = timezone.now() + timedelta(days=1), world.outsider
    give_role(world.administrator.actor, person.user, Role.COMPLIANCE, expires_at=end)
    auditing = give_role(world.administrator.actor, person.user, Role.AUDITOR)
    assert reach_of(person.actor).roles == {Role.COMPLIANCE, Role.AUDITOR}
    time_machine.move_to(end, tick=False)
    assert reach_of(person.actor).roles == {Role.AUDITOR}
    revoke_role(world.administrator.actor, auditing)
    assert reach_of(person.actor).roles == set()


def test_only_an_administrator_gives_one_and_only_to_another_person(world):
    for giver in (world.compliance, world.steward, world.superuser, world.administrator):
        with pytest.raises(Forbidden):
            give_role(giver.actor, world.administrator.user, Role.COMPLIANCE)
    with pytest.raises(Invalid):
        give_role(world.administrator.actor, world.writer.user, Role.AUDITOR)
