import pytest

from cerebro.errors import Conflict, Forbidden, NotFound
from domains.actions.teams import create_team, join_team
from domains.actions.tokens import issue_token, revoke_token
from domains.actions.users import add_user, issue_sign_in_path, set_active, set_own_password
from domains.models import Token


def test_names_are_unique_in_the_installation_in_any_case(world):
    with pytest.raises(Conflict):
        add_user(world.administrator.actor, world.stranger.name.upper(), is_agent=True)


def test_only_an_administrator_of_the_organization_manages_its_people(world):
    user, team = world.writer.user, create_team(world.operator, "Kite")
    token, _ = issue_token(world.administrator.actor, user)
    changes = [
        lambda actor: set_active(actor, user, False),
        lambda actor: issue_token(actor, user),
        lambda actor: revoke_token(actor, token),
        lambda actor: join_team(actor, team, user),
        lambda actor: issue_sign_in_path(actor, world.reader.user),
    ]
    for change in changes:
        for member in (world.steward, world.compliance, world.auditor, world.superuser, world.colleague):
            with pytest.raises(Forbidden):
                change(member.actor)
        with pytest.raises(NotFound):
            change(world.stranger.actor)


def test_people_issue_their_own_tokens_and_only_a_digest_is_kept(world):
    with pytest.raises(Forbidden):
        issue_token(world.administrator.actor, world.reader.user)
    with pytest.raises(Forbidden):
        issue_token(world.writer.actor, world.writer.user)
    token, secret = issue_token(world.reader.actor, world.reader.user)
    rows = [*Token.objects.filter(pk=token.pk).values(), *token.history.values()]
    assert secret.removeprefix(Token.PREFIX) not in str(rows)


def test_an_administrator_cannot_get_a_link_into_an_account_that_has_a_password(world):
    assert issue_sign_in_path(world.administrator.actor, world.reader.user)
    set_own_password(world.reader.actor, "a long passphrase")
    with pytest.raises(Forbidden):
        issue_sign_in_path(world.administrator.actor, world.reader.user)
