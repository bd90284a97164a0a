"""Many people and domains: choosing one by typing, and tables in pages."""

import re

import pytest

from domains.actions.domains import create_domain
from domains.actions.grants import permission_for
from domains.actions.teams import create_team
from domains.actions.users import change_user
from domains.admin import url_of
from domains.admin.paging import PER_PAGE
from domains.models import Domain, Grant, Membership, Scope, TeamGrant, User
from tests.admin.pages import done, errors_of, every_address, fields_of, submit, text_of, url
from tests.stewardship.helpers import merge

CROWD = 2 * PER_PAGE + 10
GIVE = url("domains_grant_add")


def suggested(member, address, field, typed=""):
    response = member.admin.get(address, headers={"Suggest": f"{field}={typed}"})
    return [name for name, _ in response.json()] if response.status_code == 200 else response.status_code


@pytest.fixture
def crowd(world):
    """People who read North, in one team. The steward reads as many more domains."""
    ours = {"organization": world.organization}
    reading = {**ours, "permission": permission_for(Scope.READ_ONLY)}
    people = User.objects.bulk_create(User(username=f"extra{n:02}", **ours) for n in range(CROWD))
    domains = Domain.objects.bulk_create(
        Domain(slug=f"d{n}", name=f"extra{n:02}", **ours) for n in range(CROWD)
    )
    team = create_team(world.operator, "All")
    Membership.objects.bulk_create(Membership(team=team, user=each, **ours) for each in people)
    TeamGrant.objects.create(group=team, content_object=world.north, **reading)
    Grant.objects.bulk_create(Grant(user=world.steward.user, content_object=d, **reading) for d in domains)
    return Grant.objects.bulk_create(
        Grant(user=each, content_object=world.north, **reading) for each in people
    )


def test_no_page_names_the_whole_crowd(world, crowd):
    officer = world.add("officer", role="compliance")
    order = merge(officer, world.north, world.south).pk
    steps = [url(f"reorganization_{step}", order) for step in ("members", "preview")]
    addresses = every_address(officer, domain=[world.north], user=[world.steward.user])
    for member, pages in (
        (officer, addresses + steps),
        (world.administrator, [a for a in addresses if "/domains/" in a]),
    ):
        for address in pages:
            assert len(set(re.findall(r"extra\d\d", text_of(member.admin.get(address))))) < CROWD, address


def test_a_field_suggests_and_takes_only_what_the_caller_may_choose(world):
    writer = world.add("editor", north=Scope.READ_WRITE)
    memories = url("memories_memory_changelist")
    assert suggested(writer, GIVE, "domain") == ["North"]
    assert suggested(writer, memories, "domain", "O") == ["Global", "North"]
    assert suggested(writer, memories, "author", world.stranger.name) == []
    assert suggested(world.reader, GIVE, "domain") == 403
    assert suggested(writer, GIVE, "reason") == 404
    assert "South" not in text_of(writer.admin.get(f"{GIVE}?domain={world.south.pk}"))
    assert fields_of(writer.admin.get(f"{GIVE}?domain={world.north.pk}"))["domain"] == ["North"]
    refused = submit(writer, GIVE, holder=world.stranger.name, domain="South")
    assert list(errors_of(refused)) == ["holder", "domain"]


def test_a_team_is_not_taken_for_the_person_of_its_name(world):
    name, steward = world.outsider.name, world.steward
    team = create_team(world.operator, name)
    change_user(world.operator, world.reader.user, full_name=f"Also {name}", email="")
    assert suggested(steward, GIVE, "holder", name) == [name, f"{name} (team)", world.reader.name]
    done(steward, GIVE, holder=f"{name} (team)", domain="north")
    done(steward, GIVE, holder=name.upper(), domain="South")
    assert team.grants.get().content_object == world.north
    assert world.outsider.user.grants.get().content_object == world.south


def test_a_line_break_cannot_make_one_domain_pass_for_another(world):
    domain = create_domain(world.steward.actor, "lookalike", "Nor\nth")
    assert fields_of(world.steward.admin.get(f"{GIVE}?domain={domain.pk}"))["domain"] == ["Nor th"]


def test_a_list_never_looks_empty_for_a_mistyped_name_or_a_page_past_its_end(world):
    world.writer.save("Depot is in Lyon.")
    memories = url("memories_memory_changelist")
    for address in (f"{memories}?author=Nobody", f"{url('ledger')}?user_id=Nobody"):
        shown = text_of(world.auditor.admin.get(address))
        assert "You cannot choose “Nobody”" in shown
        assert "matches" not in shown
    for query in ("p=2", "author=+"):
        assert "Depot is in Lyon." in text_of(world.auditor.admin.get(f"{memories}?{query}"))


def turned(member, shown, query, **entered):
    address = f"{shown.wsgi_request.path}?{query}"
    response = member.admin.post(address, fields_of(shown) | entered | {"_step": "turn"})
    assert not errors_of(response)
    return response


def test_ticks_are_kept_from_page_to_page(world, crowd):
    steward = world.steward
    last = turned(
        steward, steward.admin.get(url_of(world.north, "recertify")), "grants=3", revoke=crowd[0].pk
    )
    assert crowd[-1].pk in text_of(last)
    done(steward, last, revoke=[*fields_of(last)["revoke"], crowd[-1].pk], reason="Checked.")
    assert set(Grant.objects.exclude(revoked_at=None).filter(content_object=world.north)) == {
        crowd[0],
        crowd[-1],
    }


def test_members_on_other_pages_stay_as_they_were_chosen(world, crowd):
    steward, dropped = world.steward, crowd[0].user_id
    order = merge(steward, world.north, world.south)
    suggestion = order.members
    last = turned(
        steward, steward.admin.get(url("reorganization_members", order)), "members=3", members=dropped
    )
    assert f'type="hidden" name="members" value="{dropped} "' in text_of(last)
    done(steward, last, members=f"{dropped} ", others=world.outsider.name, scope="read_write")
    order.refresh_from_db()
    del suggestion[dropped]
    assert order.members == suggestion | {world.outsider.user.pk: "read_write"}
