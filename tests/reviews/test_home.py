from datetime import timedelta

import time_machine
from django.utils import timezone

from governance.tasks.activity import count_activity
from tests.reviews.helpers import ALLOWED, FORTNIGHT, conflict


def home(member):
    return member.admin.get("/admin/").context


def test_open_reviews_are_counted_by_kind_and_age_for_those_who_may_decide(world):
    with time_machine.travel(timedelta(days=-8)):
        world.writer.save("TBD")
        world.settle()
    world.writer.save("...")
    conflict(world, domain="south")
    world.settle()

    def counts(member):
        return {pile.kind: pile.ages for pile in home(member)["piles"] if pile.opened}

    phantoms = {"phantom": [("over a week", 1), ("under a day", 1)]}
    assert counts(world.compliance) == phantoms | {"conflict": [("under a day", 1)]}
    assert counts(world.add("local", north="steward")) == phantoms
    assert counts(world.reader) == counts(world.stranger) == {}


def test_what_is_about_to_freeze_or_expire_is_listed_for_its_readers(world):
    soon = (timezone.now() + timedelta(days=3)).isoformat()
    with time_machine.travel(timedelta(days=-14)):
        freezing = world.writer.save(FORTNIGHT)
        world.writer.save(FORTNIGHT, domain="south")
    expiring = world.writer.save(ALLOWED, expires_at=soon)
    world.writer.save("Orchid rollout is paused", expires_at=soon, scope="private")
    world.writer.save("Parking is free.", expires_at="2999-01-01")

    listed = [[memory.mid for memory, _ in rows] for *_, rows in home(world.reader)["deadlines"]]
    assert listed == [[freezing], [expiring]]


def test_a_domain_without_a_steward_is_at_risk(world):
    world.add("scribe", north="read_write")

    assert "No person stewards it" in world.compliance.admin.get("/admin/").text


def test_charts_count_each_event_once_and_only_what_the_viewer_may_read(noon, world):
    with time_machine.travel(timedelta(days=-2)):
        mid = world.writer.save(FORTNIGHT)
        world.writer.memory(mid)
        world.writer.memory(world.writer.save("Orchid rollout is paused", scope="private"))
        world.writer.save("TBD")
        world.writer.save(ALLOWED, domain="south")
    count_activity()
    world.writer.call("update", mid=mid, status="INACTIVE")
    count_activity()

    saved, changed, read = home(world.reader)["charts"]
    assert (saved.total, changed.total, read.total) == (1, 1, 1)
    assert [count for _, count in saved.bars[-3:]] == [1, 0, 0]
    assert home(world.compliance)["charts"][0].total == 2
