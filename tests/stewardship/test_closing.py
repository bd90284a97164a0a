"""Merging and archiving."""

from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from cerebro.errors import Conflict, Forbidden, Invalid
from domains.access import reach_of
from domains.actions.domains import change_domain
from domains.actions.grants import revoke_grant
from domains.models import Scope
from governance.actions import reorganize
from governance.models import Reorganization
from governance.tasks.reorganizations import discard_drafts
from memories.actions.decide import restore_memory
from memories.actions.save import save_memory
from memories.drafts import Draft
from tests.cast import RULE, draft
from tests.stewardship.helpers import (
    REASON,
    archive,
    carry_out,
    confirm,
    domain,
    merge,
    plan,
    split,
    standing,
    where,
    work,
)


def test_a_merged_domains_slugs_reach_the_target(world):
    mid = world.colleague.save("Depot is in Lyon.")
    change_domain(world.steward.actor, "north", slug="upper")
    carry_out(world.steward, merge(world.steward, world.north, world.south))

    assert world.colleague.mids(domain="north") == world.colleague.mids(domain="upper") == [mid]
    assert where(mid, world.colleague.save("Depot opens at six.")) == ["south", "south"]
    assert [each["slug"] for each in world.colleague.call("init")["domain"]] == ["global", "south"]
    assert len(world.colleague.get(f"memories/{mid}/history").json()["results"]) == 2
    world.verify_chain()


def test_a_merge_shows_that_newcomers_gain_the_targets_memories_too(world):
    southerner = world.add("southerner", south="read_only")
    staying, leaving = world.colleague, world.reader
    for number in range(5):
        world.writer.save(f"Fact {number}.", domain="north" if number < 2 else "south")
    order = merge(world.steward, world.north, world.south)
    order = reorganize.describe(world.steward.actor, order.pk, {staying.user.pk: Scope.READ_ONLY})

    effects = {str(each.user): (each.gained, each.lost) for each in plan(world.steward, order).effects}
    assert {name: change for name, change in effects.items() if any(change)} == {
        southerner.name: (2, 0),
        staying.name: (3, 0),
        leaving.name: (0, 2),
    }
    carry_out(world.steward, order)
    assert [len(each.mids(mode="list")) for each in (southerner, staying, leaving)] == [5, 5, 0]


def test_a_merge_suggests_no_new_steward_and_nobody_whom_the_target_revoked(world):
    northerner = world.add("northerner", north="steward")
    revoke_grant(world.operator, world.writer.user, "south")
    order = merge(world.steward, world.north, world.south)
    assert [(grant.holder, grant.scope) for grant in plan(world.steward, order).grants] == [
        (northerner.user, Scope.READ_WRITE)
    ]

    order = reorganize.describe(world.steward.actor, order.pk, {world.writer.user.pk: Scope.READ_ONLY})
    carry_out(world.steward, order)
    assert reach_of(world.writer.actor).scope_in(world.south.pk) == Scope.READ_ONLY


def test_private_memories_stay_with_their_agents_through_a_merge(world):
    revoked = world.add("revoked", agent=True, north="read_write", south="read_write")
    agents = [world.writer, world.colleague, revoked]
    mids = [agent.save("Orchid is paused.", scope="private") for agent in agents]
    revoke_grant(world.operator, revoked.user, "north")
    order = reorganize.describe(world.steward.actor, merge(world.steward, world.north, world.south).pk, {})

    assert carry_out(world.steward, order).memory_count == 0
    assert [agent.mids(query="Orchid") for agent in agents] == [[mids[0]], [mids[1]], []]
    assert world.writer.mids(domain="north") == [mids[0]]


def test_a_merge_needs_a_governor_of_both(world):
    with pytest.raises(Forbidden):
        merge(world.add("half", north="steward", south="read_write"), world.north, world.south)
    with pytest.raises(Invalid):
        merge(world.steward, world.north, world.north)


def test_global_can_be_split_but_not_merged_or_archived(world):
    everyone = domain(world, "global")
    for attempt in (
        lambda: merge(world.compliance, everyone, world.north),
        lambda: merge(world.compliance, world.north, everyone),
        lambda: archive(world.compliance, everyone),
    ):
        with pytest.raises(Forbidden, match="global"):
            attempt()
    outsider, mid = world.outsider, world.steward.save("Payroll runs monthly.", domain="global")
    effects = plan(world.steward, split(world.steward, everyone, [mid])).effects
    assert [(each.user, each.before.why) for each in effects if each.lost] == [
        (each.user, "every member") for each in (outsider, world.writer)
    ]


def test_archiving_withdraws_shared_memories_and_closes_the_domain(world):
    fact, retired = world.writer.save("Depot is in Lyon."), world.writer.save("Depot is in Nice.")
    proposed = world.writer.save("Never ship on Fridays.", knowledge_type_id=RULE)
    private = world.writer.save("Depot key is lost.", scope="private")
    elsewhere = world.writer.save("Depot is in Porto.", domain="south")
    world.writer.call("update", mid=retired, status="INACTIVE")

    assert carry_out(world.steward, archive(world.steward, world.north)).memory_count == 2
    assert standing(fact, proposed, retired, private) == ["archived", "archived", "retired", "current"]
    assert set(world.writer.mids(query="depot")) == {private, elsewhere}
    assert world.reader.memory(fact)["status_reason"] == "archived"
    for endpoint, payload in [
        ("save", draft("A new fact.")),
        ("update", {"mid": elsewhere, "domain": "north"}),
        ("update", {"mid": retired, "status": "APPROVED"}),
        ("update", {"mid": private, "content": "Found."}),
    ]:
        assert world.writer.refused(endpoint, **payload) == (409, "archived")
    with pytest.raises(Conflict, match="archived"):
        restore_memory(world.steward.actor, fact, REASON)
    with pytest.raises(Conflict, match="archived"):
        merge(world.steward, world.south, world.north)
    world.writer.call("update", mid=private, domain="south")
    world.verify_chain()


def test_a_reopened_domain_takes_writes(world):
    mid = world.writer.save("Depot is in Lyon.")
    carry_out(world.steward, archive(world.steward, world.north))
    with pytest.raises(Forbidden):
        reorganize.reopen_domain(world.writer.actor, world.north.pk, REASON)
    reorganize.reopen_domain(world.steward.actor, world.north.pk, REASON)

    assert standing(mid, world.writer.save("Depot opens at six.")) == ["archived", "current"]
    restore_memory(world.steward.actor, mid, REASON)
    assert standing(mid) == ["current"]


def test_a_memory_saved_after_the_preview_stops_an_archiving(world):
    order = confirm(world.steward, archive(world.steward, world.north))
    mid = world.writer.save("Depot is in Lyon.")
    work(world)
    order.refresh_from_db()
    assert (order.stage, standing(mid)) == ("failed", ["current"])


@pytest.mark.parametrize(
    ("kind", "outcome"), [("merge", ["current", "awaiting_approval"]), ("archive", ["archived", "archived"])]
)
def test_a_save_that_was_under_way_follows_the_others(world, monkeypatch, kind, outcome):
    steward, rights_before = world.steward, reach_of(world.steward.actor)
    order = merge(steward, world.north, world.south) if kind == "merge" else archive(steward, world.north)
    carry_out(steward, order)
    monkeypatch.setattr("memories.actions.save.reach_of", lambda actor: rights_before)
    late = [
        save_memory(steward.actor, Draft(**payload)).memory.mid
        for payload in (draft("A late fact."), draft("Never be late.", knowledge_type_id=RULE))
    ]
    work(world)
    assert standing(*late) == outcome
    assert set(where(*late)) == {"south" if kind == "merge" else "north"}


def test_what_is_withheld_for_lack_of_consent_is_merged_unseen(world):
    mid = world.writer.save("Ines prefers e-mail.", subject="Ines")
    assert world.writer.refused("load", mid=mid) == (404, "not_found")
    assert carry_out(world.steward, merge(world.steward, world.north, world.south)).memory_count == 0
    assert where(mid) == ["south"]


def test_only_abandoned_drafts_are_discarded(world):
    archive(world.steward, world.north)
    waiting = confirm(world.steward, archive(world.steward, world.south))
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        fresh = archive(world.steward, world.north)
        discard_drafts()
    assert set(Reorganization.objects.filter(organization=world.organization)) == {waiting, fresh}
