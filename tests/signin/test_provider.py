"""Single sign-on, against a provider that runs on loopback."""

from datetime import timedelta

import environ
import httpx2
import pytest
import time_machine
from django.test import Client
from django.utils import timezone

from cerebro.errors import Forbidden
from cerebro_site import signin
from cerebro_site.errors import SetupError
from domains.access import reach_of
from domains.actions.roles import give_role
from domains.actions.second_step import add_second_step
from domains.actions.users import add_user, issue_sign_in_path
from domains.actors import Actor
from domains.models import Role, User
from governance.actions.offboard import offboard
from ledger.events import Event
from ledger.models import Ledger
from tests.admin.pages import submit, text_of, url
from tests.cast import Member
from tests.signin.helpers import PASSWORD, code_of, log_in, signed_in, with_password
from tests.signin.provider import CLIENT_ID, SECRET
from tests.signin.test_oauth import App, actor_of

GROUPS = {"staff": [], "it": ["administrator"], "legal": ["compliance"]}


def trust(settings, provider, world):
    settings.OIDC = signin.Provider(
        provider.url, CLIENT_ID, SECRET, GROUPS, organization=world.organization.slug
    )


@pytest.fixture
def arrive(world, provider, settings):
    trust(settings, provider, world)

    def through_the_provider(*groups, start=None, **claims):
        provider.claims = {"sub": "1", "preferred_username": "ada", "groups": groups} | claims
        start = start or Client().get("/sso/")
        return start.client.get(httpx2.post(start.url).headers["Location"])

    return through_the_provider


def roles_of(user_id):
    return reach_of(Actor.signed_in(User.objects.get(pk=user_id))).roles


def test_groups_give_roles_and_take_them_back_on_record(world, arrive):
    seq = world.ledger.seq
    ada = signed_in(arrive("it", "legal", "chess"))
    assert roles_of(ada) == {Role.ADMINISTRATOR, Role.COMPLIANCE}
    assert signed_in(arrive("it", "legal", preferred_username="renamed")) == ada
    assert list(world.entries.filter(seq__gt=seq).values_list("event", "credential_id")) == [
        (event, "identity_provider")
        for event in (Event.USER_ADDED, Event.IDENTITY_LINKED, Event.ROLE_GIVEN, Event.ROLE_GIVEN)
    ]
    give_role(world.operator, User.objects.get(pk=ada), Role.AUDITOR)
    arrive("legal")
    assert roles_of(ada) == {Role.COMPLIANCE, Role.AUDITOR}
    assert not signed_in(arrive())
    assert roles_of(ada) == {Role.AUDITOR}
    assert world.entries.filter(event=Event.ROLE_REVOKED).count() == 2
    world.verify_chain()


def test_a_session_and_a_role_lapse_unless_the_person_signs_in_again(arrive):
    first = arrive("it")
    ada = signed_in(first)
    with time_machine.travel(timezone.now() + timedelta(hours=13)):
        assert first.client.get(url("index")).status_code == 302
    with time_machine.travel(timezone.now() + timedelta(days=8)):
        assert not roles_of(ada)
        arrive("it")
        assert roles_of(ada) == {Role.ADMINISTRATOR}


def test_tokens_pause_when_the_provider_no_longer_vouches_for_their_holder(world, arrive):
    ada = Member(world, User.objects.get(pk=signed_in(arrive("staff"))))
    app = App(ada)
    tokens = app.connect()
    with time_machine.travel(timezone.now() + timedelta(days=29)):
        assert ada.call("init")
        tokens = app.refresh(tokens)
    with time_machine.travel(timezone.now() + timedelta(days=31)):
        assert ada.refused("init") == (401, "unauthenticated")
        assert app.refresh(tokens)["error"] == "invalid_grant"
        browser = arrive("staff").client
        assert ada.call("init")
        tokens = app.refresh(tokens)
        assert actor_of(tokens)

        assert arrive("chess").status_code == 403
        assert ada.refused("init") == (401, "unauthenticated")
        assert not actor_of(tokens)
        assert browser.get(url("index")).status_code == 302


def test_a_name_that_only_the_provider_allows_is_made_to_fit(arrive):
    guest = signed_in(arrive("staff", preferred_username="Ada O'Neil#EXT#@example.org"))
    assert User.objects.get(pk=guest).username == "Ada-O-Neil-EXT-@example.org"


def test_a_frozen_store_lets_people_in_and_still_takes_roles_back(world, arrive):
    ada = signed_in(arrive("it"))
    Ledger.objects.filter(pk=world.organization.pk).update(state=Ledger.State.FROZEN_HUMAN)
    assert signed_in(arrive("legal")) == ada
    assert not roles_of(ada)


def test_a_matching_name_or_address_opens_no_account(world, arrive):
    add_user(world.operator, "kim", is_agent=False, email="kim@example.com")
    stranger, seq = world.stranger.name, world.ledger.seq
    for claims in (
        {"preferred_username": "KIM"},
        {"preferred_username": stranger},
        {"email": "Kim@example.com", "email_verified": True},
    ):
        refused = arrive("it", **claims)
        assert (refused.status_code, signed_in(refused)) == (409, None)
    assert arrive("chess").status_code == 403
    assert world.ledger.seq == seq


def test_an_offboarded_person_stays_out(world, arrive):
    ada = User.objects.get(pk=signed_in(arrive("it")))
    offboard(world.administrator.actor, ada, "Left")
    assert "deactivated" in text_of(arrive("it"))
    assert not signed_in(arrive("it", sub="2"))
    assert not roles_of(ada.pk)


def test_an_administrator_cannot_make_a_link_to_such_an_account(world, arrive):
    with pytest.raises(Forbidden):
        issue_sign_in_path(world.administrator.actor, User.objects.get(pk=signed_in(arrive("staff"))))


def test_a_person_moves_their_own_account_to_the_provider(world, arrive):
    person = with_password(world.steward)
    arrive("staff", sub="taken")
    assert submit(person, url("link_identity"), old_password="wrong").status_code == 400
    for subject, status in (("taken", 409), ("own", 302)):
        start = submit(person, url("link_identity"), old_password=PASSWORD)
        assert arrive("staff", start=start, sub=subject).status_code == status
    assert signed_in(arrive("staff", sub="own")) == person.user.pk
    assert not signed_in(log_in(person.name))


def test_the_second_step_follows_the_provider_too(arrive):
    add_second_step(Actor.signed_in(User.objects.get(pk=signed_in(arrive("staff")))), "JBSWY3DPEHPK3PXP")
    halfway = arrive("staff")
    assert not signed_in(halfway)
    assert signed_in(halfway.client.post(halfway.url, {"code": code_of("JBSWY3DPEHPK3PXP")}))
    assert halfway.client.session.get_expiry_age() <= 12 * 3600


def test_a_faulty_answer_signs_nobody_in(arrive, provider):
    for provider.faults in ({"aud": "other"}, {"iss": "http://127.0.0.1"}, {"exp": 1}, {"sub": "2"}):
        assert arrive("it").status_code == 401
    provider.faults = {}
    in_another_browser = Client().get("/sso/")
    in_another_browser.client = Client()
    assert arrive("it", start=in_another_browser).status_code == 401
    assert not User.objects.filter(username="ada").exists()


def test_a_provider_cannot_speak_for_another_issuer(arrive, provider, monkeypatch):
    other, said = "https://id.example.org", provider.discovery()
    monkeypatch.setattr(provider, "discovery", lambda: said | {"issuer": other})
    monkeypatch.setattr(provider, "faults", {"iss": other})
    assert arrive("it").status_code == 503


def test_one_address_cannot_keep_the_server_calling_the_provider(arrive, settings):
    settings.ACCOUNT_RATE_LIMITS = {"single_sign_on": "2/m/ip"}
    assert [Client(REMOTE_ADDR="127.0.0.51").get("/sso/").status_code for _ in range(3)] == [302, 302, 429]


def test_without_a_provider_there_is_no_single_sign_on(db, client):
    assert "single sign-on" not in text_of(client.get(url("login")))
    assert [client.get(path).status_code for path in ("/sso/", "/sso/callback/")] == [404, 404]


@pytest.mark.parametrize(
    ("name", "value"),
    [("URL", "http://id.example"), ("SECRET", ""), ("GROUPS", "staff"), ("GROUPS", '{"it": ["root"]}')],
)
def test_a_mistaken_setting_is_named(monkeypatch, name, value):
    for each in {"URL": "https://id.example", "CLIENT_ID": "c", "SECRET": "s", "GROUPS": '{"*": []}'}.items():
        monkeypatch.setenv(f"CEREBRO_OIDC_{each[0]}", each[1])
    assert signin.provider(environ.Env()).groups == {"*": []}
    monkeypatch.setenv(f"CEREBRO_OIDC_{name}", value)
    with pytest.raises(SetupError, match=f"CEREBRO_OIDC_{name}"):
        signin.provider(environ.Env())
