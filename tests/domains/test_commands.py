from contextlib import suppress
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client

from domains.models import Organization, User


def run(*arguments):
    return call_command(*arguments, stdout=(output := StringIO())) or output.getvalue()


def test_adduser_grant_and_token_make_a_working_agent(world):
    run("adduser", "kite", "--agent", "--organization", world.organization.slug)
    run("grant", "kite", "North", "read_only")
    run("grant", "KITE", "north", "read_write")
    [token] = run("token", "kite").splitlines()
    reply = Client().post(
        "/api/v1/init/", {}, "application/json", headers={"Authorization": f"Bearer {token}"}
    )
    assert [(each["slug"], each["scope"]) for each in reply.json()["domain"]] == [
        ("global", "read_only"),
        ("north", "read_write"),
    ]


def test_a_new_slug_creates_the_organization(db):
    run("adduser", "kim", "--organization", "initech", "--role", "auditor", "--role", "compliance")
    kim = User.objects.get(username="kim")
    assert (kim.organization.slug, kim.is_agent, kim.has_usable_password()) == ("initech", False, False)
    assert {each.role for each in kim.role_assignments.all()} == {"auditor", "compliance"}
    assert "/sign-in/" in run("login", "kim")


def test_a_mistake_gets_advice_and_changes_nothing(world):
    agent, seq = world.writer.name, world.ledger.seq
    for arguments, advice in [
        (["token", "nobody"], "cerebro adduser"),
        (["grant", agent, "nroth", "steward"], "Did you mean 'north'"),
        (["login", agent], "Agents use tokens"),
        (["adduser", agent, "--organization", world.organization.slug], "is taken"),
        (["adduser", "a b", "--organization", world.organization.slug], "valid username"),
        (
            ["adduser", "bot", "--agent", "--role", "auditor", "--organization", world.organization.slug],
            "for people",
        ),
    ]:
        with pytest.raises(CommandError, match=advice):
            run(*arguments)
    assert world.ledger.seq == seq


def test_adduser_makes_no_organization_unasked_beside_others(world):
    Organization.objects.filter(slug="default").update(slug="former")
    with suppress(CommandError):  # With several, it asks which.
        run("adduser", "kit")
    assert not Organization.objects.filter(slug="default").exists()
