"""Immutable Rules and policies need a person, and nothing gets round that."""

import pytest

from cerebro.errors import Conflict, Forbidden, NotFound
from memories.actions.decide import approve_memory, reject_memory, restore_memory, retire_memories
from tests.api.helpers import in_days, standing
from tests.cast import DECISION, RULE, draft

WAITING, CURRENT = ("PENDING", "awaiting_approval"), ("APPROVED", "")
TEXT = "Never ship on Fridays."


@pytest.fixture(params=[{"knowledge_type_id": RULE}, {"authority": "policy"}], ids=["rule", "policy"])
def kind(request):
    return request.param


def test_is_current_at_once_only_from_a_person_who_stewards_the_domain(world, kind):
    others = [
        world.writer,
        world.add("person", north="read_write", south="steward"),
        world.add("agent", agent=True, north="steward"),
        world.add("officer", role="compliance", north="read_write"),
    ]
    for member in others:
        assert standing(member.call("save", **draft(f"Obey {member.name}.", **kind))) == WAITING
    [in_batch] = world.writer.call("memories/batch", memories=[draft("Obey the batch.", **kind)])["results"]
    assert standing(in_batch) == WAITING
    assert world.steward.mids(query="obey") == []
    assert standing(world.steward.call("save", **draft(TEXT, **kind))) == CURRENT


def test_only_a_person_who_governs_approves_and_only_the_version_they_saw(world, kind):
    agent = world.add("agent", agent=True, north="steward")
    mid = agent.save(TEXT, **kind)
    with pytest.raises(Forbidden):
        approve_memory(agent.actor, mid, 1)
    for member in (world.reader, world.auditor, world.administrator, world.stranger):
        with pytest.raises(NotFound):
            approve_memory(member.actor, mid, 1)
    agent.call("update", mid=mid, tags=["changed"])
    with pytest.raises(Conflict, match="changed since"):
        approve_memory(world.steward.actor, mid, 1)
    approve_memory(world.compliance.actor, mid, 2)
    assert world.reader.mids(query="ship") == [mid]
    with pytest.raises(Conflict):
        reject_memory(world.steward.actor, mid, 3, "Too late")


def test_an_agent_changes_nothing_of_one_in_force_even_its_own(world, kind):
    agent = world.add("agent", agent=True, north="steward", south="steward")
    mid = agent.save(TEXT, **kind)
    approve_memory(world.steward.actor, mid, 1)
    for change in (
        {"content": "Ship whenever."},
        {"status": "INACTIVE"},
        {"domain": "south"},
        {"expires_at": in_days(-1)},
        {"knowledge_type_id": 7},
        {"tags": ["x"]},
    ):
        assert agent.refused("update", mid=mid, **change) == (403, "needs_person")
    with pytest.raises(Forbidden):
        retire_memories(agent.actor, [mid], "Tidying")
    world.steward.call("update", mid=mid, status="INACTIVE")
    assert agent.refused("update", mid=mid, status="APPROVED") == (403, "needs_person")
    with pytest.raises(Forbidden):
        restore_memory(agent.actor, mid, "Tidying")


def test_no_edit_move_or_change_of_status_stands_in_for_approval(world, kind):
    mid = world.writer.save(TEXT, **kind)
    for member in (world.writer, world.steward):
        assert member.refused("update", mid=mid, status="APPROVED") == (409, "not_reversible")
    assert standing(world.writer.call("update", mid=mid, domain="south")) == WAITING
    assert standing(world.steward.call("update", mid=mid, domain="global")) == WAITING

    withdrawn = world.writer.save("Never ship at night.", **kind)
    world.writer.call("update", mid=withdrawn, status="INACTIVE")
    assert world.writer.refused("update", mid=withdrawn, status="APPROVED") == (403, "needs_person")

    phantom = world.writer.save("TBD", authority="policy")
    assert standing(world.writer.call("update", mid=phantom, content=TEXT)) == WAITING
    assert world.steward.mids() == []


def test_turning_a_memory_into_a_rule_needs_approval_too(world):
    mid, retired = world.writer.save(TEXT), world.writer.save("Never ship at night.")
    assert standing(world.writer.call("update", mid=mid, knowledge_type_id=RULE)) == WAITING
    world.writer.call("update", mid=retired, status="INACTIVE")
    assert (
        standing(world.writer.call("update", mid=retired, knowledge_type_id=RULE, status="APPROVED"))
        == WAITING
    )


def test_a_rule_moves_only_to_where_the_person_governs(world, kind):
    person = world.add("person", north="steward", **{"global": "read_write"})
    mid = person.save(TEXT, **kind)
    assert person.refused("update", mid=mid, domain="global") == (403, "needs_person")
    plain = person.save("Never ship at night.")
    assert standing(person.call("update", mid=plain, domain="global", knowledge_type_id=RULE)) == WAITING


def test_an_immutable_rules_text_is_only_superseded(world):
    mid = world.steward.save(TEXT, knowledge_type_id=RULE)
    for change in ({"content": "Ship."}, {"title": "Ship"}, {"knowledge_type_id": DECISION}):
        assert world.steward.refused("update", mid=mid, **change) == (409, "immutable")
    successor = world.steward.save("Never ship at weekends.", knowledge_type_id=RULE, supersedes=mid)
    assert world.reader.mids() == [successor]


def test_an_agents_replacement_waits_and_the_old_stays_in_force(world, kind):
    old = world.steward.save(TEXT, **kind)
    plain = world.writer.save("Ship whenever.", supersedes=old)
    world.writer.call("update", mid=plain, content="Ship at any time.")
    world.writer.call("update", mid=plain, status="INACTIVE")
    assert world.writer.call("update", mid=plain, status="APPROVED")["status"] == "PENDING"
    new = world.writer.save("Never ship at weekends.", supersedes=old, **kind)
    assert world.reader.mids() == [old]
    assert world.reader.memory(old)["superseded_by"] is None

    approve_memory(world.steward.actor, new, 1)
    assert world.reader.mids() == [new]
    assert world.reader.memory(old)["superseded_by"] == new
    with pytest.raises(Conflict, match="has changed"):
        approve_memory(world.steward.actor, plain, 4)


def test_an_approval_fails_if_what_it_replaces_was_edited(world):
    old = world.steward.save(TEXT, authority="policy")
    new = world.writer.save("Never ship at weekends.", authority="policy", supersedes=old)
    world.steward.call("update", mid=old, content="Never ship on Friday afternoons.")
    with pytest.raises(Conflict, match="has changed"):
        approve_memory(world.steward.actor, new, 1)
    assert world.reader.mids() == [old]


def test_a_steward_elsewhere_cannot_replace_a_rule_from_their_own_domain(world, kind):
    old = world.steward.save(TEXT, **kind)
    person = world.add("person", north="read_write", south="steward")
    new = person.call("save", **draft("Ship whenever.", domain="south", supersedes=old, **kind))
    assert standing(new) == WAITING
    with pytest.raises(Forbidden):
        approve_memory(person.actor, new["mid"], 1)
