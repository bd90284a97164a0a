"""Who raises, hears and ends an alarm, and what time does to it."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from api.alarms_shapes import IN_THE_DOMAIN, INSTRUCTIONS, STOP
from arcs.actions.alarms_rights import give_alarm_right, revoke_alarm_right
from arcs.alarms.access import events_between
from arcs.models.alarms import AlarmEvent
from arcs.tasks.alarms import tend
from cerebro.errors import Forbidden
from domains.access import reach_of
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.roles import revoke_role
from domains.actions.tokens import issue_token
from domains.actions.users import set_active
from domains.actors import acting
from domains.models import RoleAssignment, Scope
from governance.actions.offboard import offboard
from tests.alarms.helpers import SECRET, heard, set_state, sound, titles
from tests.cast import Member, draft
from tests.privacy.helpers import findings, tables_with
from tests.stewardship.helpers import carry_out, split


def test_an_alarm_is_in_every_verbs_reply_to_those_it_concerns(world):
    mid = world.colleague.save("The depot is in Lyon.")
    north = sound(world.steward, detail="Hold all refunds.")
    sound(world.steward, "The south is flooded", domain="south")
    everyone = sound(world.compliance, "Fire drill", "alert", domain=None)
    assert (north["raised_by"], north["origin"], everyone["domain"]) == (world.steward.name, "person", None)

    for verb, payload in {
        "init": {},
        "load": {"mid": mid},
        "search": {"query": "depot"},
        "save": draft("The archive is in Ghent."),
        "update": {"mid": mid, "title": "Depot"},
        "config": {"action": "create_domain", "domain_slug": "east", "domain_name": "East"},
        "memories/batch": {"memories": []},
    }.items():
        carried = world.colleague.call(verb, **payload)["alarms"]
        assert [alarm["id"] for alarm in carried] == [north["id"], everyone["id"]], verb
    assert titles(world.outsider) == titles(world.auditor) == ["Fire drill"]
    assert heard(world.stranger) == []
    assert world.outsider.get(f"alarms/{north['id']}").status_code == 404
    assert world.outsider.refused(f"alarms/{north['id']}/resolve") == (404, "not_found")
    assert len(world.auditor.get("alarms").json()["results"]) == 3


def test_alarms_cost_no_query_before_they_are_raised_or_after_they_are_resolved(world):
    def queries():
        with CaptureQueriesContext(connection) as made:
            world.writer.call("load")
        return len(made)

    world.writer.call("init")
    before = queries()
    alarm = sound(world.steward)
    assert queries() == before + 1
    world.steward.call(f"alarms/{alarm['id']}/resolve")
    assert queries() == before


def test_only_stewards_compliance_and_holders_of_the_right_raise(world, time_machine):
    def status(member, domain="north"):
        return member.post("alarms", severity="alert", title="Smoke", domain=domain).status_code

    agent, local = world.writer, world.add("local", agent=True, north=Scope.STEWARD)
    refused = agent, world.reader, world.administrator, world.auditor, world.outsider
    assert [status(member) for member in refused] == [403, 403, 403, 403, 404]
    assert [status(local), status(local, None), status(world.compliance)] == [201, 403, 201]
    for giver in (local, world.reader):
        with pytest.raises(Forbidden):
            give_alarm_right(giver.actor, agent.user, "north")

    give_alarm_right(world.steward.actor, agent.user, "north", expires_at=timezone.now() + timedelta(1))
    assert [status(agent), status(agent), status(agent, "south")] == [201, 200, 403]
    revoke_grant(world.operator, agent.user, "north")
    assert status(agent) == 404
    give_grant(world.operator, agent.user, "north", Scope.READ_ONLY)
    time_machine.move_to(timezone.now() + timedelta(1))
    assert status(agent) == 403

    give_alarm_right(world.operator, world.reader.user, "global")
    assert status(world.reader, None) == 201
    with acting(world.operator):
        offboard(world.operator, world.reader.user, "Left")
    set_active(world.operator, world.reader.user, True)
    del world.reader.token, world.reader.rest
    assert status(world.reader, None) == 403
    world.settle()
    assert findings(world) == []


def test_a_narrowed_token_hears_alarms_and_raises_none_beyond_its_limits(world):
    def holder(**limits):
        member = Member(world, world.writer.user)
        member.token = issue_token(world.operator, member.user, **limits)[1]
        return member

    for domain in ("north", "global"):
        give_alarm_right(world.operator, world.writer.user, domain)
    reading, confined = holder(read_only=True), holder(domains=["north"])
    sound(confined)
    assert titles(reading) == ["Payments are failing"]
    for member, domain in (reading, "north"), (confined, None):
        assert member.refused("alarms", severity="alert", title="Smoke", domain=domain) == (403, "forbidden")


def test_a_nuclear_alarm_stops_agents_until_a_person_acknowledges_even_in_a_frozen_store(world):
    agent, steward, reader = world.writer, world.steward, world.reader
    give_alarm_right(world.operator, agent.user, "north")
    assert heard(agent) == heard(steward) == heard(reader) == []
    set_state(world, "FROZEN_HUMAN")

    path = f"alarms/{sound(agent, severity='nuclear')['id']}"
    sound(steward, "A later, milder one")
    assert [(each["stop"], each["origin"]) for each in heard(agent)] == [(True, "agent"), (False, "person")]
    for member in (agent, reader):
        for answer in ("acknowledge", "resolve"):
            assert member.refused(f"{path}/{answer}") == (403, "needs_person")
    steward.call(f"{path}/acknowledge", note="Looking")
    first = heard(agent)[0]
    assert (first["severity"], first["stop"], first["acknowledged_by"]) == ("nuclear", False, steward.name)
    steward.call(f"{path}/resolve")
    assert titles(agent) == ["A later, milder one"]
    assert steward.refused(f"{path}/resolve") == (409, "already_closed")
    revoke_alarm_right(world.operator, agent.user, "north")
    assert agent.refused("alarms", severity="alert", title="Smoke", domain="north") == (403, "forbidden")


def test_making_a_domain_and_adding_an_agent_gives_no_power_over_it(world):
    def orders(member):
        return [(each["title"], each["stop"], each["instruction"]) for each in heard(member)]

    maker, idle = world.colleague, world.writer
    working, placed = (world.add(name, agent=True, south=Scope.READ_ONLY) for name in "ab")
    maker.call("config", action="create_domain", domain_slug="own", domain_name="Own")
    for member in (idle, working, placed):
        maker.call("config", action="add_user_domain", domain="own", user=member.name, scope="read_write")
    maker.call("update", mid=idle.save("The depot is in Lyon."), domain="own")
    working.save("The archive is in Ghent.", domain="own")
    give_grant(world.administrator.actor, placed.user, "own", Scope.READ_WRITE)
    sound(world.steward, "Real", "alert")
    alarm = sound(maker, "Halt", "nuclear", domain="own")

    carry_on = INSTRUCTIONS["alert"]
    assert orders(idle) == [("Real", False, carry_on), ("Halt", False, IN_THE_DOMAIN)]
    assert not idle.get(f"alarms/{alarm['id']}").json()["stop"]
    assert not idle.get("alarms").json()["results"][0]["stop"]
    assert [event.alarm.binds for event in events_between(reach_of(idle.actor), 0, 2)] == [True, False]
    assert orders(working) == orders(placed) == orders(maker)[:1] == [("Halt", True, STOP)]

    sound(world.compliance, "Leak", "nuclear", domain="own")
    assert [title for title, stop, _ in orders(idle) if stop] == ["Leak"]
    give_grant(world.operator, maker.user, "own", Scope.STEWARD)
    assert [title for title, stop, _ in orders(idle) if stop] == ["Leak", "Halt"]


def test_whoever_gave_an_agent_its_first_domain_can_stop_it(world):
    first, second, agent = world.outsider, world.reader, world.add("new", agent=True)
    for maker, slug in (first, "one"), (second, "two"), (first, "three"):
        maker.call("config", action="create_domain", domain_slug=slug, domain_name=slug)
        maker.call("config", action="add_user_domain", domain=slug, user=agent.name, scope="read_only")
        sound(maker, severity="nuclear", domain=slug)
    assert {each["domain"] for each in heard(agent) if each["stop"]} == {"one", "three"}


def test_a_role_that_had_ended_gives_no_power_over_an_agent(world):
    former, agent = world.administrator, world.writer
    sound(world.compliance, "Before", "nuclear")
    for assignment in RoleAssignment.objects.filter(user__in=[former.user, world.compliance.user]):
        revoke_role(world.operator, assignment)
    former.call("config", action="create_domain", domain_slug="own", domain_name="Own")
    former.call("config", action="add_user_domain", domain="own", user=agent.name, scope="read_only")
    sound(former, "After", "nuclear", domain="own")
    assert [each["title"] for each in heard(agent) if each["stop"]] == ["Before"]


def test_an_agent_is_still_stopped_where_a_split_took_its_work(world):
    steward, agent = world.steward, world.writer
    carry_out(steward, split(steward, world.north, [agent.save("The depot is in Lyon.")]))
    for member in (agent, world.colleague):
        give_grant(steward.actor, member.user, "east", Scope.READ_ONLY)
    sound(steward, severity="nuclear", domain="east")
    assert [heard(member)[0]["stop"] for member in (agent, world.colleague)] == [True, False]


def test_text_is_one_bounded_line_with_nothing_hidden(world):
    alarm = sound(world.steward, "Disk\nfull\x1b\u202e\U000e0041\0", detail=" On\r\n\tdb-1 ")
    assert (alarm["title"], alarm["detail"]) == ("Disk full", "On db-1")
    for wrong in ({"title": "x" * 201}, {"title": "\u200b "}, {"detail": "x" * 501}, {"severity": "panic"}):
        assert world.steward.refused("alarms", **{"severity": "alert", "title": "A"} | wrong) == (
            400,
            "invalid",
        )
    split = f"{SECRET[:9]}\u200b{SECRET[9:]}"
    assert world.steward.refused("alarms", severity="alert", title=split) == (400, "credential")
    assert world.steward.refused(f"alarms/{alarm['id']}/resolve", note=SECRET) == (400, "credential")
    assert tables_with(SECRET[4:]) == []


def test_a_storm_is_paged_and_cannot_crowd_out_the_gravest(world, monkeypatch):
    monkeypatch.setattr("api.pages.PER_PAGE", 15)
    raised = [sound(world.steward, f"Fault {n}", "alert" if n else "nuclear")["id"] for n in range(22)]
    assert [each["id"] for each in heard(world.reader)] == [raised[0], *raised[:2:-1]]
    first = world.reader.get("alarms").json()
    second = world.reader.rest.get(first["next"]).json()
    assert [each["id"] for each in first["results"] + second["results"]] == raised[::-1]
    assert second["next"] is None


def story(alarm):
    return [f"{e.kind} {e.severity}" for e in AlarmEvent.objects.filter(alarm=alarm["id"]).order_by("seq")]


def test_a_signal_is_one_alarm_that_sinks_when_quiet_but_releases_no_agent(world, time_machine):
    def after(minutes):
        time_machine.shift(timedelta(minutes=minutes))
        [alarm] = heard(world.writer)  # Before the worker has looked.
        tend()
        return alarm["severity"], alarm["stop"]

    time_machine.move_to(timezone.now(), tick=False)
    alarm = sound(world.steward, "Disk at 98%", "nuclear", signal="disk")
    assert after(14) == ("nuclear", True)
    again = sound(world.steward, "Disk at 99%", "nuclear", signal="disk")
    assert (again["id"], again["count"], again["duplicate"]) == (alarm["id"], 2, True)
    assert [after(14), after(1), after(15), after(15)] == [("nuclear", True), ("urgent", True)] + [
        ("alert", True)
    ] * 2
    world.steward.call(f"alarms/{alarm['id']}/acknowledge")
    sound(world.steward, "Disk at 99%", "nuclear", signal="disk")
    assert after(0) == ("nuclear", False)
    sunk = ["downgraded urgent", "downgraded alert"]
    assert story(alarm) == ["raised nuclear", *sunk, "acknowledged alert", "worsened nuclear"]

    world.steward.call(f"alarms/{alarm['id']}/resolve")
    assert sound(world.steward, "Disk at 99%", signal="disk")["id"] != alarm["id"]


def test_raising_it_graver_asks_for_a_new_acknowledgement(world):
    world.steward.call(f"alarms/{sound(world.steward)['id']}/acknowledge")
    again = sound(world.steward, severity="nuclear")
    assert (again["duplicate"], again["stop"], again["acknowledged_by"]) == (True, True, None)


def test_what_is_still_active_after_a_day_escalates_once(world, time_machine):
    time_machine.move_to(timezone.now(), tick=False)
    by_hand = sound(world.steward, "By hand")
    signalled = sound(world.steward, "Signalled", signal="queue")
    closed = sound(world.steward, "Closed")
    world.steward.call(f"alarms/{closed['id']}/resolve")
    for step, expected in (
        (timedelta(hours=24, seconds=-1), [("urgent", False), ("alert", False)]),
        (timedelta(seconds=1), [("nuclear", True), ("urgent", False)]),
        (timedelta(days=3), [("nuclear", True), ("urgent", False)]),
    ):
        time_machine.shift(step)
        assert [(each["severity"], each["stop"]) for each in heard(world.writer)] == expected
        tend()
    assert story(by_hand) == ["raised urgent", "escalated nuclear"]
    assert story(signalled) == ["raised urgent", "downgraded alert", "escalated urgent"]
    assert story(closed) == ["raised urgent", "resolved urgent"]
