from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connections
from django.utils import timezone

from cerebro.errors import Conflict, Forbidden, Invalid, NotFound
from domains.access import reach_of
from domains.actions.domains import create_domain
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.roles import give_role
from domains.actions.users import set_active
from domains.actors import Actor
from domains.models import Domain, Grant, Role, Scope
from governance.actions import carry_out as worker
from governance.actions import reorganize
from governance.stewardship import selection, topics
from ledger.events import Channel
from ledger.models import Ledger
from memories import access
from memories.models import Embedding, Memory
from tests.cast import RULE
from tests.stewardship.helpers import (
    REASON,
    carry_out,
    confirm,
    domain,
    plan,
    save_topics,
    split,
    standing,
    team,
    where,
    work,
)


def test_a_split_keeps_mids_links_history_and_search(world):
    parent = world.writer.save("Payroll runs monthly.")
    child = world.writer.save("Bonuses are paid in March.", parent_mid=parent)
    world.settle()
    vectors = Embedding.objects.filter(passage__memory=child).count()

    carry_out(world.steward, split(world.steward, world.north, [child], {world.writer: Scope.READ_WRITE}))

    moved = world.writer.memory(child)
    assert (moved["domain"], moved["parent_mid"], moved["version"]) == ("east", parent, 2)
    assert len(world.writer.get(f"memories/{child}/history").json()["results"]) == 2
    assert world.writer.mids(query="bonuses", domain="east") == [child]
    assert (
        Embedding.objects.filter(passage__memory=child, shelf__domain_id=domain(world, "east").pk).count()
        == vectors
    )
    assert world.reader.refused("load", mid=child) == (404, "not_found")
    assert world.reader.mids(domain="north") == [parent]
    assert domain(world, "east").restricted
    world.verify_chain()


def test_the_ledger_has_the_persons_request_and_the_work_done_for_them(world):
    mid = world.writer.save("Payroll runs monthly.")
    order, seq = split(world.steward, world.north, [mid]), world.ledger.seq
    carry_out(world.steward, order)

    entries = world.entries.filter(seq__gt=seq)
    assert [(entry.event, entry.channel) for entry in entries] == [
        ("domain.split_requested", "admin"),
        ("domain.created", "worker"),
        ("memory.moved", "worker"),
        ("grant.given", "worker"),
    ]
    assert {entry.user_id for entry in entries} == {world.steward.user.pk}
    assert Memory.history.get(mid=mid, version=2).history_change_reason == REASON


def test_the_preview_is_what_then_happens_to_each_reader(world):
    by_team, newcomer, confined = world.add("by_team"), world.add("newcomer"), world.add("confined")
    team(world, "Desk", by_team, north="read_only")
    legal = team(world, "Legal", newcomer)
    give_role(world.operator, confined.user, Role.AUDITOR, domain=world.north)
    mids = [world.writer.save(f"Fact {number}.") for number in range(3)]
    mids.append(world.writer.save("Never ship on Fridays.", knowledge_type_id=RULE))
    cast = [by_team, newcomer, confined, world.writer, world.colleague, world.reader, world.steward]
    cast += [world.outsider, world.administrator, world.compliance, world.auditor, world.superuser]

    def loadable():
        return {each.name: access.readable(reach_of(each.actor)).count() for each in cast}

    order = split(
        world.steward, world.north, mids, {legal: Scope.READ_ONLY, world.colleague: Scope.READ_ONLY}
    )
    effects, before = plan(world.steward, order).effects, loadable()
    carry_out(world.steward, order)

    previewed = {str(each.user): each.gained - each.lost for each in effects if each.gained or each.lost}
    assert previewed == {name: now - before[name] for name, now in loadable().items() if now != before[name]}
    assert previewed == {
        by_team.name: -3,
        confined.name: -3,
        world.reader.name: -3,
        world.writer.name: -4,
        newcomer.name: 3,
    }
    assert [each.after.why for each in effects if each.gained] == ["team Legal"]


def test_private_memories_are_not_counted_and_stay(world):
    shared = world.writer.save("Orchid ships in May.")
    private = world.writer.save("Orchid rollout is paused.", scope="private")
    order = split(world.steward, world.north, [shared, private])

    assert plan(world.steward, order).counts["total"] == 1
    assert [
        each.mid for each in selection.search(reach_of(world.steward.actor), world.north.pk, "Orchid")
    ] == [shared]
    assert carry_out(world.steward, order).memory_count == 1
    assert where(shared, private) == ["east", "north"]


def test_only_memories_of_the_source_can_be_chosen(world):
    elsewhere = [
        world.writer.save("Depot is in Porto.", domain="south"),
        world.stranger.save("Theirs."),
        "mid_x",
    ]
    with pytest.raises(Invalid, match="at least one"):
        split(world.steward, world.north, elsewhere)


def test_what_a_memory_replaced_goes_with_it(world):
    first = world.writer.save("Salary band is 40.")
    second = world.writer.save("Salary band is 50.", supersedes=first)
    third = world.writer.save("Salary band is 60.", supersedes=second)
    carry_out(world.steward, split(world.steward, world.north, [third]))
    assert where(first, second, third) == ["east"] * 3
    assert standing(first, second, third) == ["superseded", "superseded", "current"]


def test_a_split_approves_no_rule_and_withdraws_none(world):
    in_force = world.steward.save("Never share passwords.", knowledge_type_id=RULE)
    proposed = world.writer.save("Never ship on Fridays.", knowledge_type_id=RULE)
    carry_out(world.compliance, split(world.compliance, world.north, [in_force, proposed]))
    assert standing(in_force, proposed) == ["current", "awaiting_approval"]
    assert not Grant.objects.filter(user=world.compliance.user).exists()


@pytest.mark.parametrize(
    ("who", "refusal"),
    [
        *((who, Forbidden) for who in ("writer", "reader", "administrator", "auditor")),
        *((who, NotFound) for who in ("outsider", "superuser", "stranger")),
    ],
)
def test_others_cannot_split(world, who, refusal):
    with pytest.raises(refusal):
        split(getattr(world, who), world.north, [world.writer.save("A fact.")])


def test_a_split_needs_a_person(world):
    mids = [world.writer.save("A fact.")]
    for actor in (
        world.add("agent", agent=True, north="steward").actor,
        Actor(world.organization, Channel.MCP, world.steward.user),
    ):
        with pytest.raises(Forbidden):
            reorganize.draft(actor, reorganize.Kind.SPLIT, world.north.pk, mids=mids)


def test_only_its_author_confirms_an_order_and_only_once(world):
    order = split(world.steward, world.north, [world.writer.save("A fact.")])
    with pytest.raises(Conflict):
        confirm(world.compliance, order)
    confirm(world.steward, order)
    with pytest.raises(Conflict):
        confirm(world.steward, order)


def test_members_from_another_organization_are_not_admitted(world):
    theirs = {world.stranger: Scope.STEWARD, team(world.stranger.world, "Theirs"): Scope.STEWARD}
    order = carry_out(
        world.steward, split(world.steward, world.north, [world.writer.save("A fact.")], theirs)
    )
    assert [grant.holder for grant in plan(world.steward, order).roster.grants[order.target_id]] == [
        world.steward.user
    ]


def test_a_split_prolongs_nobodys_access(world):
    soon, later = (timezone.now() + timedelta(days) for days in (5, 30))
    locum, contractor = world.add("locum"), world.add("contractor")
    give_grant(world.operator, locum.user, "north", Scope.STEWARD, expires_at=later)
    give_grant(world.operator, contractor.user, "north", Scope.READ_ONLY, expires_at=soon)
    members = dict.fromkeys([contractor, world.outsider, world.reader], Scope.READ_ONLY)
    members[world.colleague] = Scope.STEWARD
    order = carry_out(locum, split(locum, world.north, [world.writer.save("A fact.")], members))

    assert dict(
        Grant.objects.filter(content_object=order.target).values_list("user__username", "expires_at")
    ) == {
        locum.name: later,
        contractor.name: soon,
        world.outsider.name: later,
        world.colleague.name: later,
        world.reader.name: None,
    }


CHANGES = {
    "an edit": lambda world, mid: world.writer.call("update", mid=mid, content="Another fact."),
    "a new reader": lambda world, mid: world.reader,
    "a taken name": lambda world, mid: create_domain(world.operator, "east", "East"),
    "a revocation": lambda world, mid: revoke_grant(world.operator, world.steward.user, "north"),
}


@pytest.mark.parametrize("change", CHANGES)
def test_a_change_after_the_preview_refuses_the_confirmation(world, change):
    mid = world.writer.save("A fact.")
    order = split(world.steward, world.north, [mid])
    fingerprint = plan(world.steward, order).fingerprint
    CHANGES[change](world, mid)
    with pytest.raises((Conflict, NotFound)):
        reorganize.confirm(world.steward.actor, order.pk, fingerprint, REASON)


LATER_CHANGES = CHANGES | {
    "a deactivation": lambda world, mid: set_active(world.operator, world.steward.user, False),
    "a frozen store": lambda world, mid: Ledger.objects.filter(pk=world.organization.pk).update(
        state="FROZEN_HUMAN"
    ),
}


@pytest.mark.parametrize("change", LATER_CHANGES)
def test_a_change_before_the_worker_gets_to_it_leaves_everything_as_it_was(world, change):
    mid = world.writer.save("A fact.")
    order = confirm(world.steward, split(world.steward, world.north, [mid]))
    LATER_CHANGES[change](world, mid)
    seq, domains = world.ledger.seq, Domain.objects.count()
    work(world)

    order.refresh_from_db()
    assert (order.stage, order.target) == ("failed", None)
    assert "went wrong" not in order.failure
    assert (where(mid), world.ledger.seq, Domain.objects.count()) == (["north"], seq, domains)


def test_a_revocation_while_the_memories_move_undoes_the_split(committed_world):
    world = committed_world
    mid, reader = world.writer.save("A fact."), world.reader
    order = confirm(world.steward, split(world.steward, world.north, [mid], {reader: Scope.READ_ONLY}))

    with ThreadPoolExecutor(1) as elsewhere:

        def revoke(done):
            elsewhere.submit(revoke_grant, world.operator, reader.user, "north").result(timeout=60)
            elsewhere.submit(connections.close_all)

        with pytest.raises(Conflict, match="since the preview"):
            worker.carry_out(order, revoke)
    assert where(mid) == ["north"]
    assert world.writer.mids(query="fact") == [mid]


def test_a_split_that_would_outlast_the_worker_gives_up(world, monkeypatch):
    monkeypatch.setattr("django_q.conf.Conf.TIMEOUT", 0)
    mid = world.writer.save("A fact.")
    order = confirm(world.steward, split(world.steward, world.north, [mid]))
    work(world)
    order.refresh_from_db()
    assert (order.stage, where(mid)) == ("failed", ["north"])
    assert "too long" in order.failure


def test_a_withdrawn_order_is_not_carried_out(world):
    mid = world.writer.save("A fact.")
    order = confirm(world.steward, split(world.steward, world.north, [mid]))
    reorganize.withdraw(world.steward.actor, order.pk)
    work(world)
    assert where(mid) == ["north"]


def test_topics_are_found_and_named(world):
    world.writer.save("Zintrovak invoices are secret.", scope="private")
    mids, reach = save_topics(world), reach_of(world.steward.actor)
    found = topics.suggest(reach, world.north.pk)

    assert [(topic.words[0], topic.size) for topic in found] == [("invoice", 5), ("database", 4)]
    centres = [topic.centre for topic in found]
    assert set(topics.members(reach, world.north.pk, centres, [1])) == set(mids["database"])
    assert topics.suggest(reach, world.south.pk) == []
