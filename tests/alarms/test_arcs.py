"""The arc that an alarm leaves, and erasure, which reaches the alarm through it."""

import pytest

from arcs import text
from arcs.actions.record import record_arc
from arcs.drafts import ArcDraft
from arcs.models.alarms import Alarm
from arcs.tasks.alarms import follow_up
from cerebro.errors import Conflict
from tests.alarms.helpers import heard, sound
from tests.privacy.helpers import approved, erase, findings, rare_word, tables_with


def arc_of(world, alarm):
    follow_up(world.organization.pk)
    return Alarm.objects.get(pk=alarm["id"]).arc


def test_each_alarm_leaves_an_amygdala_arc_that_can_move_once_closed(world):
    alarm = sound(world.compliance, detail="Since noon.")
    arc = arc_of(world, alarm)
    said = text.details_of(arc)
    assert (said.region, said.status, said.ignition) == (
        "amygdala",
        "active",
        "Payments are failing: Since noon.",
    )
    assert (arc.domain, arc.author) == (world.north, world.compliance.user)
    move = ArcDraft.parse({"cluster_id": said.cluster_id, "region": "left", "lessons": ["Renew it sooner."]})
    with pytest.raises(Conflict):
        record_arc(world.writer.actor, move)

    world.steward.call(f"alarms/{alarm['id']}/acknowledge")
    world.steward.call(f"alarms/{alarm['id']}/resolve", note="A certificate had expired.")
    said = text.details_of(arc_of(world, alarm))
    assert [moment.text.split()[0] for moment in said.timeline] == ["Raised", "Acknowledged", "Resolved"]
    assert said.status == "complete"
    assert said.resolution.endswith("A certificate had expired.")
    record_arc(world.writer.actor, move)
    arc = arc_of(world, alarm)
    assert (arc.arc.region, arc.version) == ("left", 3)


@pytest.mark.parametrize("by", ["arc", "domain", "author"])
def test_erasure_takes_an_alarms_words_and_leaves_it_sounding(world, by):
    word = rare_word()
    world.steward.save("The depot is in Lyon.")
    alarm = sound(world.steward, word, detail=word, signal=word)
    sound(world.compliance, "Another", "alert", domain="south")
    world.steward.call(f"alarms/{alarm['id']}/acknowledge", note=word)
    if by == "arc":
        erase(world, arc_of(world, alarm).mid)
    else:  # Before it has an arc.
        approved(world, **{by: "north" if by == "domain" else world.steward.name})

    assert [each["title"] for each in heard(world.writer)] == ["(erased)", "Another"]
    assert world.steward.refused(f"alarms/{alarm['id']}/resolve", note=word) == (409, "erased")
    world.steward.call(f"alarms/{alarm['id']}/resolve")
    follow_up(world.organization.pk)
    world.settle()
    assert tables_with(word) == []
    assert findings(world) == []


def test_erasing_an_author_takes_their_notes_from_the_alarms_of_others(world):
    word, alarm = rare_word(), sound(world.compliance, "The depot is on fire", domain="north")
    world.steward.call(f"alarms/{alarm['id']}/acknowledge", note=word)
    assert word in arc_of(world, alarm).content

    approved(world, author=world.steward.name)

    assert tables_with(word) == []
    assert [each["title"] for each in heard(world.writer)] == ["The depot is on fire"]
    assert findings(world) == []


def test_resolving_keeps_what_people_wrote_in_the_arc(world):
    alarm = sound(world.steward)
    found = {"status": "complete", "region": "pineal", "resolution": "Retries hid the fault."}
    world.writer.call("arcs", mid=arc_of(world, alarm).mid, **found)
    world.steward.call(f"alarms/{alarm['id']}/resolve")
    assert text.details_of(arc_of(world, alarm)).resolution.startswith("Retries hid the fault.\n\nResolved")
