import pytest

from cerebro.errors import Forbidden
from memories.actions.decide import approve_memory, retire_memories
from tests.api.helpers import cited, error, in_days, standing
from tests.cast import draft

OLD, NEW = "Refund window is 14 days", "Refund window is 30 days"


def test_retires_the_old_and_links_both(world):
    old = world.writer.save(OLD)
    world.settle()
    new = world.colleague.save(NEW, supersedes=old, reason="New terms")
    assert cited(world.reader, "How long is the refund window?") == {new}
    assert world.reader.mids(query=OLD) == [new]
    assert standing(world.reader.memory(old)) == ("INACTIVE", "superseded")
    assert (world.reader.memory(old)["superseded_by"], world.reader.memory(new)["supersedes"]) == (new, old)
    last = world.reader.get(f"memories/{old}/history").json()["results"][-1]
    assert (last["content"], last["superseded_by"], last["reason"]) == (OLD, new, "New terms")


def test_a_retry_is_the_same_payload_and_a_second_replacement_is_told(world):
    old = world.writer.save(OLD)
    new = world.writer.save(NEW, supersedes=old)
    assert world.writer.save(NEW, supersedes=old) == new
    assert world.colleague.refused("save", **draft("It is 60 days", supersedes=old)) == (
        409,
        "already_superseded",
    )
    world.writer.call("update", mid=new, status="INACTIVE")
    assert world.colleague.refused("save", **draft("It is 60 days", supersedes=new)) == (409, "not_current")


def test_the_same_text_can_replace_itself_with_other_fields(world):
    old = world.writer.save(OLD, authority="team")
    new = world.writer.save(OLD, supersedes=old)
    assert world.reader.mids() == [new] != [old]


def test_a_private_memory_supersedes_only_a_private_one(world):
    shared, private = world.writer.save(OLD), world.writer.save(OLD, scope="private")
    response = world.writer.post("save", **draft(NEW, scope="private", supersedes=shared))
    assert error(response) == (400, "invalid", "supersedes")
    new = world.writer.save(NEW, scope="private", supersedes=private)
    assert world.writer.mids() == [new, shared]


def test_a_lower_authority_waits_for_a_person(world):
    old = world.writer.save(OLD)
    new = world.writer.call("save", **draft(NEW, authority="team", supersedes=old))
    assert standing(new) == ("PENDING", "conflict")
    assert standing(world.writer.call("update", mid=new["mid"], content=NEW + ".")) == ("PENDING", "conflict")
    assert world.reader.mids() == [old]
    approve_memory(world.steward.actor, new["mid"], 2)
    assert world.reader.mids() == [new["mid"]]


def test_a_lower_authority_is_named_as_successor_only_by_a_person_who_governs(world):
    old, new = world.writer.save(OLD), world.writer.save(NEW, authority="informal")
    with pytest.raises(Forbidden):
        retire_memories(world.writer.actor, [old], "Outdated", replacement=new)
    retire_memories(world.steward.actor, [old], "Outdated", replacement=new)
    assert world.reader.memory(old)["superseded_by"] == new


def test_nothing_is_lost_to_a_replacement_that_is_not_current(world):
    old = world.writer.save(OLD)
    assert world.writer.refused("save", **draft(NEW, supersedes=old, expires_at=in_days(-1))) == (
        400,
        "invalid",
    )
    placeholder = world.writer.save("TBD", supersedes=old)
    assert world.reader.mids() == [old]
    world.writer.call("update", mid=placeholder, content=NEW)
    assert world.reader.mids() == [placeholder]
