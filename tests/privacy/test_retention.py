from datetime import timedelta

import pytest
from django.utils import timezone

from governance.tasks.retention import propose
from memories.actions.decide import restore_memory
from tests.alarms.helpers import heard, sound
from tests.privacy.helpers import hold, is_erased


@pytest.fixture
def after(time_machine):
    time_machine.move_to(timezone.now())
    return lambda days: time_machine.shift(timedelta(days))


@pytest.fixture(autouse=True)
def officer(world):
    """Has given `north` a period of 30 days."""
    officer = world.add("officer", role="compliance")
    officer.call("retention", domain="north", days=30, reason="Policy 4")
    return officer


def retired(world, content, **fields):
    mid = world.writer.save(content, **fields)
    world.writer.call("update", mid=mid, status="INACTIVE")
    return mid


def proposals(world):
    propose()
    return [
        each for each in world.compliance.get("erasures").json()["results"] if each["status"] == "requested"
    ]


def test_only_what_has_been_inactive_for_the_period_is_proposed_and_only_once(world, after, officer):
    due, late = retired(world, "Depot was in Lyon"), world.writer.save("Depot was in Nice")
    world.writer.save("Depot is in Porto")
    retired(world, "Lunch was at noon", domain="south")
    retired(world, "Orchid rollout is paused", scope="private")
    after(29)
    world.writer.call("update", mid=late, status="INACTIVE")
    assert proposals(world) == []
    after(2)
    [proposal] = proposals(world)
    assert (proposal["mids"], proposal["origin"], proposal["domain"]) == ([due], "retention", "north")
    assert proposals(world) == [proposal]
    assert officer.refused(f"erasures/{proposal['id']}/approve") == (403, "needs_second_person")
    assert not is_erased(due)

    assert world.compliance.call(f"erasures/{proposal['id']}/approve")["certificate"]["mids"] == [due]
    assert proposals(world) == []


def test_a_hold_or_a_restore_keeps_a_memory_whenever_it_comes(world, after):
    early, held, restored, due = (retired(world, f"Depot {number} closed") for number in range(4))
    hold(world, mids=[early])
    after(31)
    [proposal] = proposals(world)
    assert set(proposal["mids"]) == {held, restored, due}
    hold(world, mids=[held])
    restore_memory(world.steward.actor, restored, "Still true")
    assert world.compliance.call(f"erasures/{proposal['id']}/approve")["certificate"]["mids"] == [due]


def test_what_was_declined_is_proposed_again_one_period_later(world, after):
    retired(world, "Depot was in Lyon")
    after(31)
    world.compliance.call(f"erasures/{proposals(world)[0]['id']}/decline", reason="Still needed")
    after(29)
    assert proposals(world) == []
    after(2)
    assert len(proposals(world)) == 1


def test_ending_the_period_empties_its_proposal(world, after):
    mid = retired(world, "Depot was in Lyon")
    after(31)
    [proposal] = proposals(world)
    world.compliance.call("retention", domain="north", reason="Policy 5")
    world.compliance.call(f"erasures/{proposal['id']}/approve")
    assert not is_erased(mid)
    assert world.compliance.get("retention").json()["results"] == []


def test_only_compliance_sets_a_period_and_only_a_sensible_one(world):
    for member in (world.steward, world.administrator, world.auditor):
        assert member.refused("retention", domain="north", days=1, reason="Tidy")[0] == 403
    for days in (0, -1, 10**12, True):
        assert world.compliance.refused("retention", domain="north", days=days, reason="Tidy")[0] == 400
    assert world.auditor.get("retention").json()["results"] == [{"domain": "north", "days": 30}]


def test_retention_leaves_the_alarms_of_its_domain_alone(world, after):
    retired(world, "Depot was in Lyon")
    sound(world.steward, "The depot is on fire", domain="north")
    after(31)
    world.compliance.call(f"erasures/{proposals(world)[0]['id']}/approve")
    assert [each["title"] for each in heard(world.writer)] == ["The depot is on fire"]
