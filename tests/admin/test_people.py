"""Signing in, and managing people and their access."""

from urllib.parse import urlsplit

from django.test import Client

from domains.actions.users import issue_sign_in_path, set_active, set_own_password
from domains.models import Grant, Team, Token
from tests.admin.pages import done, errors_of, listed, submit, text_of, url

PASSWORD = "plinth-ochre-47"
TWICE = {"new_password1": PASSWORD, "new_password2": PASSWORD}


def test_a_sign_in_link_sets_a_password_once(world, client):
    user = done(world.administrator, url("domains_user_add"), username=f"ines-{world.suffix}").context["row"]
    link = urlsplit(
        submit(world.administrator, url("domains_user_sign_in_link", user)).context["secret"]
    ).path
    other = Client()
    form, others_form = client.get(link).url, other.get(link).url

    assert client.post(form, dict.fromkeys(TWICE, "123")).context["form"].errors
    assert client.post(form, TWICE).url == url("index")
    assert client.get(url("ask")).status_code == 200
    assert world.entries.filter(event="user.password_set", user_id=user.pk).count() == 1

    assert "no longer works" in text_of(other.post(others_form, TWICE))
    assert "no longer works" in text_of(Client().get(link))
    assert world.administrator.admin.get(url("domains_user_sign_in_link", user)).status_code == 403
    assert (
        other.post(url("login"), {"username": user.username.upper(), "password": PASSWORD}).status_code == 302
    )


def test_a_link_that_is_damaged_or_for_someone_deactivated_does_not_work(world, client):
    link = issue_sign_in_path(world.operator, world.reader.user)
    set_active(world.operator, world.reader.user, False)
    for path in (link, "/sign-in/AA/x/", "/sign-in/%00/%00/", "/sign-in/_w/set-password/"):
        assert "no longer works" in text_of(client.get(path, follow=True))


def test_changing_a_password_is_in_the_ledger_and_keeps_this_session(world):
    member = world.reader
    member.user = set_own_password(member.actor, "first-password-1")
    assert "old_password" in errors_of(submit(member, url("password_change"), old_password="wrong", **TWICE))
    assert done(member, url("password_change"), old_password="first-password-1", **TWICE).status_code == 200
    assert world.entries.filter(event="user.password_set").count() == 2
    assert Client().login(username=member.name, password=PASSWORD)


def test_signing_out_ends_the_session(world):
    assert world.reader.admin.post(url("logout")).url == url("login")
    assert world.reader.admin.get(url("ask")).status_code == 302


def test_a_token_is_shown_once_and_works_until_revoked(world):
    administrator, agent = world.administrator, world.colleague.user
    issued = submit(administrator, url("domains_token_add"), user=agent.pk, label="Helpdesk")
    secret, token = issued.context["secret"], Token.objects.get(user=agent)
    assert "no-store" in issued["Cache-Control"]
    for address in (url("domains_token_change", token), url("domains_user_change", agent)):
        html = text_of(administrator.admin.get(address))
        assert "Helpdesk" in html
        assert secret not in html
        assert token.digest not in html

    rest = Client(headers={"Authorization": f"Bearer {secret}"})
    assert rest.get("/api/v1/status/").status_code == 200
    done(administrator, url("domains_token_revoke", token))
    assert rest.get("/api/v1/status/").status_code == 401
    refused = submit(administrator, url("domains_token_add"), user=world.steward.user.pk, label="Theirs")
    assert list(errors_of(refused)) == ["user"]


def test_a_team_gives_access_until_one_leaves_it(world):
    administrator, member, mid = world.administrator, world.outsider, world.writer.save("Depot is in Lyon.")
    done(administrator, url("domains_team_add"), name="Kite")
    team = Team.objects.get(organization=world.organization)
    done(world.steward, url("domains_grant_add", domain=world.north.pk, holder=team.pk))
    done(administrator, url("domains_team_join", team), user=member.user.pk)
    assert listed(member, "memories_memory") == [mid]
    assert "through Kite" in text_of(member.admin.get(url("domains_user_change", member.user)))

    done(administrator, url("domains_team_leave", team, user=member.user.pk))
    assert listed(member, "memories_memory") == []
    world.verify_chain()


def test_a_member_creates_a_domain_and_manages_its_grants(world):
    founder, user = world.outsider, world.reader.user
    assert list(errors_of(submit(founder, url("domains_domain_add"), name="Legal", slug="Le gal"))) == [
        "slug"
    ]
    domain = done(founder, url("domains_domain_add"), name="Legal", slug="legal").context["row"]
    done(founder, url("domains_domain_edit", domain), slug="law")
    done(founder, url("domains_grant_add", domain=domain.pk), holder=user.pk, expires_at="2999-01-01T00:00")
    grant = Grant.objects.get(user=user, content_object=domain)
    done(founder, url("domains_grant_edit", grant), scope="read_write", expires_at="")
    grant.refresh_from_db()
    assert (grant.scope, grant.expires_at, grant.content_object.slug) == ("read_write", None, "law")

    own = Grant.objects.get(user=founder.user)
    assert done(founder, url("domains_grant_revoke", own)).status_code == 200
    assert domain.pk not in listed(founder, "domains_domain")


def test_an_administrator_manages_roles_people_types_and_settings(world):
    administrator, member = world.administrator, world.outsider
    done(administrator, url("domains_roleassignment_add", user=member.user.pk), role="auditor")
    assert member.admin.get(url("ledger")).status_code == 200
    done(administrator, url("domains_roleassignment_revoke", member.user.role_assignments.get()))
    assert member.admin.get(url("ledger")).status_code == 403

    done(administrator, url("domains_user_edit", member.user), full_name="Ines Prado")
    done(administrator, url("domains_user_deactivate", member.user), reason="Left under a cloud")
    assert listed(administrator, "domains_user", q="prado", kind="inactive") == [member.user.pk]
    assert "cloud" not in text_of(world.reader.admin.get(url("domains_user_change", member.user)))
    done(administrator, url("domains_user_reactivate", member.user), reason="Returned")
    done(administrator, url("memories_knowledgetype_add"), name="Lesson")
    done(administrator, url("organization"), time_zone="Europe/Lisbon")

    assert [entry.event for entry in world.entries.filter(user_id=administrator.user.pk)] == [
        *("role.given", "role.revoked", "user.changed", "user.deactivated", "user.reactivated"),
        *("type.added", "organization.changed"),
    ]
