from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from cerebro.errors import Conflict
from governance.actions.holds import place_hold
from governance.actions.privacy_steps import Target
from tests.privacy.helpers import ask, consent, erase, history, hold, is_erased
from tests.runtime.installation import wait_until


@pytest.mark.parametrize("by", ["mids", "author", "subject", "domain"])
def test_a_hold_blocks_everyone_until_it_is_released(world, by):
    consent(world, "Ada Quill")
    mid = world.writer.save("Ada prefers calls", subject="Ada Quill")
    free = world.steward.save("Depot is in Porto", domain="south")
    targets = {"mids": [mid], "author": world.writer.name, "subject": "ada quill", "domain": "north"}
    held = hold(world, **{by: targets[by]})
    erasure = ask(world.steward, mids=[mid, free])

    assert world.compliance.refused(f"erasures/{erasure}/approve") == (409, "legal_hold")
    with pytest.raises(Conflict, match=r"Kite v\. Acme"):
        erase(world, mid)
    assert not is_erased(mid)
    assert not is_erased(free)
    erase(world, free)

    world.compliance.call(f"holds/{held}/release", reason="Settled")
    assert world.compliance.call(f"erasures/{erasure}/approve")["certificate"]["mids"] == [mid]
    assert world.compliance.refused(f"holds/{held}/release", reason="Again") == (409, "already_closed")


def test_a_hold_covers_later_and_private_memory(world):
    hold(world, author=world.writer.name)
    with pytest.raises(Conflict):
        erase(world, world.writer.save("Orchid rollout is paused", scope="private"))


@pytest.mark.parametrize(
    ("target", "escape"), [({"domain": "north"}, {"domain": "south"}), ({"subject": "Ada"}, {"subject": ""})]
)
def test_no_change_takes_a_memory_out_of_a_hold(world, target, escape):
    consent(world, "Ada")
    mid = world.writer.save("Ada prefers calls", subject="Ada")
    hold(world, **target)
    world.writer.call("update", mid=mid, **escape)
    with pytest.raises(Conflict):
        erase(world, mid)


def test_each_of_two_holds_must_be_released(world):
    mid = world.writer.save("Depot is in Lyon")
    hold(world, domain="north")
    world.compliance.call(f"holds/{hold(world, mids=[mid])}/release", reason="Settled")
    with pytest.raises(Conflict):
        erase(world, mid)


def test_compliance_places_and_releases_and_auditors_see(world):
    held = hold(world, subject="Ada Quill")
    for member in (world.steward, world.writer, world.administrator, world.auditor):
        assert member.refused("holds", case="A", reason="B", domain="global")[0] == 403
        assert member.refused(f"holds/{held}/release", reason="B")[0] == 403
    assert world.stranger.refused(f"holds/{held}/release", reason="B")[0] == 404
    assert [each["subject"] for each in world.compliance.get("holds").json()["results"]] == ["Ada Quill"]
    assert [each["subject"] for each in world.auditor.get("holds").json()["results"]] == [None]
    for member in (world.steward, world.administrator, world.stranger):
        assert member.get("holds").json()["results"] == []


def someone_waits():
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


def racing(first, second):
    """What `second` comes to if it starts while `first` has not yet committed."""

    def on_its_own():
        try:
            return second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        first()
        outcome = pool.submit(on_its_own)
        wait_until(someone_waits)
    return outcome


def test_an_erasure_waits_for_a_hold_that_is_being_placed(committed_world):
    world = committed_world
    mid, officer = world.writer.save("Depot is in Lyon"), world.compliance.actor
    outcome = racing(lambda: place_hold(officer, Target(mids=[mid]), "A", "B"), lambda: erase(world, mid))
    assert outcome.exception().code == "legal_hold"
    assert not is_erased(mid)


def test_an_erasure_waits_for_a_move_into_a_held_domain(committed_world):
    world = committed_world
    mid = world.writer.save("Depot is in Lyon")
    hold(world, domain="south")
    outcome = racing(lambda: world.writer.call("update", mid=mid, domain="south"), lambda: erase(world, mid))
    assert outcome.exception().code == "legal_hold"


def test_an_erasure_takes_the_version_of_an_edit_that_it_waited_for(committed_world):
    world = committed_world
    mid = world.writer.save("Depot is in Lyon")
    racing(lambda: world.writer.call("update", mid=mid, title="Porto"), lambda: erase(world, mid)).result()
    assert [version["title"] for version in history(world.writer, mid)] == ["", "", ""]
