from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from cerebro.errors import Conflict
from domains.actions.organizations import change_organization
from memories.actions.decide import approve_memory, restore_memory
from memories.tasks import record_expiries
from tests.api.helpers import cited, in_days, standing
from tests.cast import RULE

EXPIRED = ("INACTIVE", "expired")


@pytest.mark.parametrize("zone", ["UTC", "Asia/Kolkata", "Pacific/Pago_Pago"])
def test_holds_from_the_instant_itself_with_the_worker_stopped(world, time_machine, zone):
    # A time with a named zone also sets the zone of this process.
    end = datetime(2100, 1, 1, 9, tzinfo=ZoneInfo(zone))
    time_machine.move_to(end - timedelta(microseconds=1), tick=False)
    change_organization(world.operator, name="Acme", time_zone=zone, edit_window_days=15)
    mid = world.steward.save(
        "Never sell below cost.", domain="global", knowledge_type_id=RULE, expires_at="2100-01-01 09:00:00"
    )

    def found():
        init, reader = world.reader.call("init"), world.reader
        lists = (
            reader.mids(),
            reader.mids(mode="list"),
            reader.mids(query="sell"),
            cited(reader, "sell below cost"),
        )
        return [len(each) for each in (*lists, init["global_rules"], init["last_saved_memories"])]

    assert found() == [1] * 6
    time_machine.move_to(end, tick=False)
    assert found() == [0] * 6
    assert standing(world.reader.memory(mid)) == EXPIRED


def test_the_worker_records_it_once(world, time_machine):
    mid = world.writer.save("The sale is on.", expires_at=in_days(1))
    later = world.writer.save("The fair is on.", expires_at=in_days(3))
    time_machine.move_to(in_days(2))
    record_expiries()
    record_expiries()
    assert list(world.entries.filter(channel="worker").values_list("event", "subject")) == [
        ("memory.expired", mid)
    ]
    last = world.reader.get(f"memories/{mid}/history").json()["results"][-1]
    assert (standing(last), last["version"], last["changed_by"]) == (EXPIRED, 2, None)
    assert world.reader.mids() == [later]


@pytest.mark.parametrize("recorded", [False, True])
@pytest.mark.parametrize("expires_at", ["", "2200-01-01"])
def test_changing_a_past_expiry_revives_nothing(world, time_machine, recorded, expires_at):
    mid, retired = (
        world.writer.save(f"The {what} is on.", expires_at=in_days(1)) for what in ("sale", "fair")
    )
    world.writer.call("update", mid=retired, status="INACTIVE")
    time_machine.move_to(in_days(2))
    if recorded:
        record_expiries()
    for each in (mid, retired):
        assert world.writer.call("update", mid=each, expires_at=expires_at)["status"] == "INACTIVE"
        assert world.writer.refused("update", mid=each, status="APPROVED") == (409, "not_reversible")
    assert world.reader.mids(query="sale fair") == []


def test_a_person_restores_what_has_expired(world, time_machine):
    mid = world.writer.save("The sale is on.", expires_at=in_days(1))
    time_machine.move_to(in_days(2))
    restore_memory(world.steward.actor, mid, "It was extended")
    assert world.reader.mids(query="sale") == [mid]


def test_what_expires_while_it_waits_is_not_approved(world, time_machine):
    mid = world.writer.save("The sale is on.", authority="policy", expires_at=in_days(1))
    time_machine.move_to(in_days(2))
    with pytest.raises(Conflict):
        approve_memory(world.steward.actor, mid, 1)
    assert world.writer.call("init")["pending_saves"] == []
