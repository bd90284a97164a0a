"""The limit on failed attempts and the second step, and that no way in goes round them."""

from datetime import timedelta

import pytest
import time_machine
from allauth.mfa.models import Authenticator
from django.test import Client
from django.utils import timezone

from cerebro.errors import Forbidden
from domains.actions.second_step import add_second_step
from domains.actions.users import issue_sign_in_path, set_active, set_own_password
from domains.models import CacheEntry
from domains.tasks import sweep_sign_ins
from governance.actions.offboard import offboard
from governance.actions.replay import apply_journal
from ledger.events import Event
from tests.admin.pages import done, errors_of, submit, text_of, url
from tests.domains.test_commands import run
from tests.privacy.helpers import findings
from tests.privacy.test_journal import lost
from tests.signin.helpers import PASSWORD, code_of, log_in, signed_in, with_password

SECRET, CODE_PAGE = "JBSWY3DPEHPK3PXP", "/sign-in/code/"
LIMITED = "Too many attempts"


@pytest.fixture
def person(world):
    return with_password(world.add("kim"))


def enter(response, code):
    return response.client.post(CODE_PAGE, {"code": code})


def use_link(person, *options):
    page = Client().get(run("login", person.name, *options).strip(), follow=True)
    return page.client.post(page.wsgi_request.path, {"new_password1": PASSWORD, "new_password2": PASSWORD})


def test_five_failures_stop_a_name_in_any_spelling_from_anywhere(world, person):
    for number, name in enumerate([person.name, person.name.upper(), person.name.replace("i", "ı")] * 2):
        said = text_of(log_in(name, "wrong", REMOTE_ADDR=f"127.0.0.{number + 2}"))
        assert (LIMITED in said) == (number == 5)
    assert CacheEntry.objects.exists()
    assert not signed_in(log_in(person.name))
    assert signed_in(log_in(with_password(world.reader).name))
    with time_machine.travel(timezone.now() + timedelta(minutes=6)):
        assert signed_in(log_in(person.name))
    with time_machine.travel(timezone.now() + timedelta(hours=2)):
        sweep_sign_ins()
    assert not CacheEntry.objects.exists()


def test_an_address_cannot_try_a_password_on_every_name(db):
    assert [LIMITED in text_of(log_in(f"n{number}", REMOTE_ADDR="127.0.0.50")) for number in range(31)] == [
        False
    ] * 30 + [True]


def test_an_open_session_has_the_same_limit(person):
    for _ in range(5):
        submit(person, url("password_change"), old_password="wrong")
    assert LIMITED in errors_of(submit(person, url("password_change"), old_password=PASSWORD))["old_password"]


def test_a_person_adds_uses_and_removes_a_second_step(world, person):
    elsewhere = log_in(person.name).client
    page = person.admin.get(url("second_step_add"))
    secret = page.context["page"].secret
    assert "code" in errors_of(submit(person, page, old_password=PASSWORD, code="none"))
    first = code_of(secret)
    recovery = submit(person, page, old_password=PASSWORD, code=first).context["secret"].split()
    assert secret not in str(list(Authenticator.objects.values("data")))
    assert elsewhere.get(url("index")).status_code == 302

    halfway = log_in(person.name)
    assert halfway.url == CODE_PAGE
    assert halfway.client.get(url("index")).status_code == 302
    assert halfway.client.post(CODE_PAGE).status_code == 200
    assert not signed_in(enter(halfway, first))
    for code in (code_of(secret, 1), recovery[0]):
        assert signed_in(enter(log_in(person.name), code)) == person.user.pk
        assert not signed_in(enter(log_in(person.name), code))

    done(person, url("second_step_remove"), old_password=PASSWORD, code=recovery[1])
    assert signed_in(log_in(person.name))
    events = set(world.entries.filter(subject=person.user.pk).values_list("event", flat=True))
    assert events >= {Event.SECOND_STEP_ADDED, Event.SECOND_STEP_REMOVED}


def test_guessing_codes_is_limited_across_sign_ins(person):
    add_second_step(person.actor, SECRET)
    for _ in range(5):
        enter(log_in(person.name), "none")
    assert LIMITED in text_of(enter(use_link(person), code_of(SECRET)))


def test_the_one_time_link_asks_for_the_code_unless_the_operator_resets_it(person, settings, tmp_path):
    add_second_step(person.actor, SECRET)
    halfway = use_link(person)
    assert not signed_in(halfway)
    assert signed_in(enter(halfway, code_of(SECRET)))
    settings.SECRET_KEY = "another"
    assert signed_in(enter(use_link(person), code_of(SECRET, 1)))
    settings.KEY_FOLDER = tmp_path
    assert "lacks the key" in text_of(enter(use_link(person), code_of(SECRET, -1)))
    assert signed_in(use_link(person, "--reset-second-step"))


def test_where_a_second_step_is_required_a_password_opens_nothing_else(person, settings):
    settings.REQUIRE_MFA = True
    for path in (url("index"), url("domains_token_add"), "/oauth/authorize/"):
        assert person.admin.post(path).url == url("second_step_add")
    page = person.admin.get(url("second_step_add"))
    submit(person, page, old_password=PASSWORD, code=code_of(page.context["page"].secret))
    assert person.admin.get(url("index")).status_code == 200


def test_reactivating_an_offboarded_person_brings_back_no_way_in(world, person):
    administrator, newcomer = world.administrator.actor, world.add("lee").user
    browser, link = log_in(person.name).client, issue_sign_in_path(administrator, newcomer)
    for user in (person.user, newcomer):
        offboard(administrator, user, "Left")
        set_active(administrator, user, True)
    assert browser.get(url("index")).status_code == 302
    assert not signed_in(log_in(person.name))
    assert not Client().get(link, follow=True).context["validlink"]
    with pytest.raises(Forbidden):
        issue_sign_in_path(administrator, person.user)
    assert signed_in(use_link(person))


def test_an_old_copy_brings_back_no_password_that_was_changed(world, person):
    other = with_password(world.reader)
    with lost(world):
        set_own_password(person.actor, "another-invented-password-8")
    assert apply_journal(world.operator)
    assert not signed_in(log_in(person.name))
    assert signed_in(log_in(other.name))
    assert signed_in(use_link(person))
    assert not apply_journal(world.operator)
    assert findings(world) == []


def test_a_form_from_another_site_is_refused_in_plain_words(person):
    refused = log_in(person.name, enforce_csrf_checks=True)
    assert (refused.status_code, signed_in(refused)) == (403, None)
    assert "This form has expired" in text_of(refused)


def test_the_packages_own_pages_are_not_served(world):
    models = ["mfa/authenticator", "socialaccount/socialapp", "oauth2_provider/accesstoken"]
    others = ["/accounts/login/", "/accounts/signup/", "/oauth/applications/", "/oauth/introspect/"]
    for path in [*(f"/admin/{model}/" for model in models), *others]:
        assert world.superuser.admin.get(path).status_code == 404
