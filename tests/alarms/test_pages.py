from playwright.sync_api import expect

from tests.admin.pages import done, listed, text_of, url
from tests.alarms.helpers import heard, sound
from tests.proof.helpers import run

MARKUP = "<img src=x> Payments are failing"


def test_a_steward_raises_acknowledges_and_resolves_in_the_browser(committed_world, browse):
    world = committed_world
    page = browse(world.steward, url("arcs_alarm_changelist"))
    page.get_by_role("link", name="Raise an alarm").click()
    page.get_by_label("Nuclear").check()
    expect(page.get_by_label("Whom it concerns")).to_have_value("")
    page.get_by_label("Whom it concerns").fill("North")
    page.get_by_label("What is wrong").fill(MARKUP)
    page.get_by_role("button", name="Raise an alarm").click()
    expect(page.get_by_role("status")).to_be_visible()
    page.goto("/admin/")
    banner = page.get_by_role("alert", name="Active alarms")
    expect(banner).to_contain_text("Agents are stopped")
    banner.get_by_role("link", name=MARKUP).click()
    for answer, stops in ("Acknowledge", [False]), ("Resolve", []):
        page.get_by_role("link", name=answer).click()
        page.get_by_role("button", name=answer).click()
        expect(page.get_by_role("status")).to_contain_text(answer.lower())
        assert [alarm["stop"] for alarm in heard(world.writer)] == stops
    expect(banner).to_have_count(0)


def test_pages_show_an_alarm_only_to_those_it_concerns(world):
    alarm = sound(world.steward)["id"]
    for who in ("reader", "auditor", "outsider", "administrator", "superuser", "stranger"):
        member, sees = getattr(world, who), who in ("reader", "auditor")
        assert ("Payments" in text_of(member.admin.get("/admin/"))) == sees
        assert listed(member, "arcs_alarm") == [alarm] * sees
        assert member.admin.get(url("arcs_alarm_change", alarm)).status_code == (200 if sees else 404)
        assert member.admin.post(url("arcs_alarm_resolve", alarm)).status_code == (403 if sees else 404)


def test_the_right_is_given_and_revoked_in_the_admin_or_by_command(world):
    def status():
        return world.writer.post("alarms", severity="alert", title="Smoke", domain="north").status_code

    done(world.steward, url("arcs_alarmright_add"), user=world.writer.user.pk, domain="north")
    assert status() == 201
    assert listed(world.outsider, "arcs_alarmright") == []
    [right] = listed(world.reader, "arcs_alarmright")
    assert world.reader.admin.post(url("arcs_alarmright_revoke", right)).status_code == 403
    done(world.steward, url("arcs_alarmright_revoke", right))
    assert status() == 403
    run("alarms", "allow", world.writer.name, "north")
    assert status() == 200
    run("alarms", "revoke", world.writer.name, "north")
    assert status() == 403
