from domains.actions.grants import revoke_grant
from tests.api.helpers import in_days, standing


def day(number):
    return f"2100-01-{number:02}T00:00:00Z"


def test_gives_what_was_current_then(world, time_machine):
    time_machine.move_to(day(2), tick=False)
    window = world.writer.save("Refund window is 14 days.")
    sale = world.writer.save("The sale is on.", expires_at=day(5))
    time_machine.move_to(day(4), tick=False)
    world.writer.call("update", mid=window, content="Refund window is 21 days.")
    time_machine.move_to(day(6), tick=False)
    world.writer.save("Refund window is 30 days.", supersedes=window)

    def current(number):
        return {memory["content"] for memory in world.reader.call("load", as_of=day(number))["memories"]}

    assert current(1) == set()
    assert current(2) == current(3) == {"Refund window is 14 days.", "The sale is on."}
    assert current(4) == {"Refund window is 21 days.", "The sale is on."}
    assert current(5) == {"Refund window is 21 days."}
    assert current(6) == {"Refund window is 30 days."}
    assert set(world.reader.mids(mode="list", as_of=day(3))) == {window, sale}

    def one(mid, number):
        return world.reader.call("load", mid=mid, as_of=day(number))["memories"][0]

    assert (one(window, 3)["content"], one(window, 3)["superseded_by"]) == ("Refund window is 14 days.", None)
    assert [standing(one(sale, number)) for number in (4, 5)] == [("APPROVED", ""), ("INACTIVE", "expired")]
    assert world.reader.refused("load", mid=window, as_of=day(1)) == (404, "not_found")


def test_the_past_is_read_under_todays_access(world):
    moved_out = world.writer.save("The depot is in Lyon.")
    moved_in = world.writer.save("The depot is in Porto.", domain="south")
    stayed = world.writer.save("The gate opens at nine.")
    then = in_days(0)
    world.writer.call("update", mid=moved_out, domain="south")
    world.writer.call("update", mid=moved_in, domain="north")
    assert world.reader.mids(mode="list", as_of=then) == [stayed]
    for mid in (moved_out, moved_in):
        assert world.reader.refused("load", mid=mid, as_of=then) == (404, "not_found")
    revoke_grant(world.operator, world.reader.user, "north")
    assert world.reader.mids(mode="list", as_of=then) == []


def test_tiers_follow_the_age_of_what_occurred(world, time_machine):
    time_machine.move_to(day(1), tick=False)
    for age, tier in [(-1, "hot"), (29.9, "hot"), (30, "warm"), (179.9, "warm"), (180, "cold")]:
        mid = world.writer.save(f"It was {age} days ago.", occurred_at=in_days(-age))
        assert world.reader.memory(mid)["tier"] == tier
        assert [each for each in ("hot", "warm", "cold") if mid in world.reader.mids(tier=each)] == [tier]
    assert world.reader.mids(mode="list", tier="cold", as_of="0001-01-01") == []
