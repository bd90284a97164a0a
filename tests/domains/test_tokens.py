from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from cerebro.errors import Forbidden
from domains.actions.grants import give_grant
from domains.actions.roles import give_role
from domains.actions.tokens import issue_token
from domains.actors import acting, authenticate
from domains.models import Role, Scope
from ledger.events import Channel
from tests.admin.pages import submit, text_of, url
from tests.cast import RULE, Member, draft
from tests.domains.test_commands import run

FORBIDDEN = (403, "forbidden")
NEW_DOMAIN = {"action": "create_domain", "domain_slug": "east", "domain_name": "East"}


def bearing(member, *options):
    """The member, with a token from the command."""
    other = Member(member.world, member.user)
    other.token = run("token", member.name, *options).strip()
    return other


def scopes(member):
    return {each["slug"]: each["scope"] for each in member.call("init")["domain"]}


def test_a_read_only_token_changes_nothing(world):
    mid, outsider = world.writer.save("Depot is in Lyon."), world.outsider.name
    token = bearing(world.steward, "--read-only")
    seq = world.ledger.seq
    assert token.mids(query="depot") == [mid]
    assert set(scopes(token).values()) == {"read_only"}
    for endpoint, payload in [
        ("save", draft("Depot is in Porto.")),
        ("update", {"mid": mid, "status": "INACTIVE"}),
        ("config", NEW_DOMAIN),
        ("config", {"action": "rename_domain", "existing_domain": "north", "domain_name": "Up"}),
        ("config", {"action": "add_user_domain", "domain": "north", "user": outsider, "scope": "read_only"}),
        ("config", {"action": "remove_user_domain", "domain": "north", "user": world.writer.name}),
    ]:
        assert token.refused(endpoint, **payload) == FORBIDDEN
    assert world.ledger.seq == seq


def test_a_confined_token_has_its_domains_and_what_is_shared_in_global(world):
    agent = world.writer
    give_grant(world.operator, agent.user, "global", Scope.READ_WRITE)
    saved = {
        (domain, scope): agent.save(f"Depot {domain} is {scope}.", domain=domain, scope=scope)
        for domain in ("north", "south", "global")
        for scope in ("shared", "private")
    }
    token = bearing(agent, "--domain", "North")
    assert scopes(token) == {"global": "read_only", "north": "read_write"}
    expected = {saved["north", "shared"], saved["north", "private"], saved["global", "shared"]}
    assert set(token.mids(query="depot")) == set(token.mids(mode="list")) == expected
    assert token.refused("load", mid=saved["global", "private"]) == (404, "not_found")
    assert token.refused("save", **draft("Dock two is shut.", domain="south")) == (404, "unknown_domain")
    assert token.refused("save", **draft("Dock two is shut.", domain="global")) == FORBIDDEN
    assert token.refused("config", **NEW_DOMAIN) == FORBIDDEN
    token.save("Dock two is shut.")


def test_a_token_adds_nothing_to_its_holders_grants(world):
    token = bearing(world.reader, "--domain", "north", "--domain", "south")
    assert scopes(token) == {"global": "read_only", "north": "read_only"}


@pytest.mark.parametrize("options", [["--read-only"], ["--domain", "north"]])
def test_a_narrowed_token_has_no_role_and_is_no_person(world, options):
    person = world.steward
    for role in Role:
        give_role(world.operator, person.user, role)
    token = bearing(person, *options)
    for endpoint in ("export", "reports/changes"):
        assert token.get(endpoint).status_code == 403
    world.writer.save("Never ship on Friday.", knowledge_type_id=RULE)
    world.settle()
    assert [len(each.get("reviews").json()["results"]) for each in (token, person)] == [0, 1]
    assert token.refused("checkpoints") == FORBIDDEN
    actor = authenticate(f"Bearer {token.token}", Channel.REST).with_roles()
    for holder in (person.user, world.writer.user):
        with pytest.raises(Forbidden), acting(actor):
            issue_token(actor, holder)


def test_a_stewards_confined_token_cannot_make_a_rule_current(world):
    token = bearing(world.steward, "--domain", "north")
    assert token.call("save", **draft("Never ship on Friday.", knowledge_type_id=RULE))["status"] == "PENDING"


def test_the_command_limits_lists_and_revokes(world):
    reader, name = bearing(world.reader, "--days", "2", "--label", "laptop"), world.reader.name
    assert "last used: never" in run("token", name, "--list")
    for days in (0, 1):
        with time_machine.travel(timezone.now() + timedelta(days), tick=False):
            assert reader.get("alarms").status_code == 200
            assert f"last used: {timezone.now():%Y-%m-%d %H:%M}" in run("token", name, "--list")
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert reader.refused("init") == (401, "unauthenticated")
    run("token", name, "--revoke", run("token", name, "--list").split()[0])
    assert reader.refused("init") == (401, "unauthenticated")


def test_the_admin_issues_a_narrowed_token(world):
    person = world.steward
    shown = submit(person, url("domains_token_add"), label="Notes", read_only="on", domains=["south"])
    token = Member(world, person.user)
    token.token = shown.context["secret"]
    assert scopes(token) == {"global": "read_only", "south": "read_only"}
    assert "Reading in 1 domain" in text_of(person.admin.get(url("domains_token_changelist")))
