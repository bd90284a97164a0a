from datetime import timedelta

import pytest
from django.db import DatabaseError, transaction

from cerebro.errors import Conflict, Forbidden, Invalid
from domains.actions.organizations import change_organization
from memories.actions.decide import restore_memory, retire_memories
from memories.actions.update import update_memory
from memories.drafts import Changes
from memories.models import Memory, Reason
from tests.api.helpers import in_days, message, standing


@pytest.fixture
def frozen(world, time_machine):
    mid = world.writer.save("The depot is in Lyon.")
    time_machine.move_to(world.writer.memory(mid)["editable_until"], tick=False)
    return mid


def test_runs_for_15_days_from_creation_whatever_is_edited(world, time_machine):
    time_machine.move_to("2100-01-01T00:00:00Z", tick=False)
    mid = world.writer.save("The depot is in Lyon.")
    time_machine.shift(timedelta(days=15, microseconds=-1))
    world.writer.call("update", mid=mid, content="The depot is in Lille.")
    time_machine.shift(timedelta(microseconds=1))
    assert "supersedes" in message(world.writer.post("update", mid=mid, content="It is in Porto."))
    change_organization(world.operator, name="Acme", time_zone="UTC", edit_window_days=16)
    world.writer.call("update", mid=mid, content="It is in Porto.")


def test_then_the_text_is_frozen_for_everyone(world, frozen):
    for member in (world.writer, world.steward):
        for change in ({"title": "New"}, {"content": "New", "status": "INACTIVE"}, {"tags": ["new"]}):
            assert member.refused("update", mid=frozen, reason="Because", **change) == (409, "frozen")


def test_it_can_still_be_superseded(world, frozen):
    new = world.writer.save("The depot is in Lille.", supersedes=frozen)
    assert world.reader.mids() == [new]


def test_it_can_still_be_retired_and_only_a_person_restores_it(world, frozen):
    assert standing(world.writer.call("update", mid=frozen, status="INACTIVE")) == ("INACTIVE", "retired")
    assert world.writer.refused("update", mid=frozen, status="APPROVED") == (409, "frozen")
    with pytest.raises(Forbidden):
        restore_memory(world.writer.actor, frozen, "Still true")
    with pytest.raises(Invalid):
        restore_memory(world.steward.actor, frozen, " ")
    restore_memory(world.steward.actor, frozen, "Still true")
    assert world.reader.mids(query="depot") == [frozen]


def test_a_person_who_governs_moves_it_and_changes_its_expiry_with_a_reason(world, frozen):
    agent = world.add("agent", agent=True, north="steward", south="steward")
    for change in ({"domain": "south"}, {"expires_at": in_days(1)}):
        assert agent.refused("update", mid=frozen, reason="Because", **change) == (409, "frozen")
        assert world.steward.refused("update", mid=frozen, **change) == (400, "required")
        world.steward.call("update", mid=frozen, reason="Because", **change)
    update_memory(world.compliance.actor, Changes(mid=frozen, domain="north", reason="Misfiled"))
    assert world.reader.mids() == [frozen]


def test_compliance_retires_and_restores_anywhere_but_writes_no_text_and_others_do_neither(world):
    mid = world.writer.save("The depot is in Lyon.")
    with pytest.raises(Forbidden):
        update_memory(world.compliance.actor, Changes(mid=mid, content="New"))
    with pytest.raises(Forbidden):
        retire_memories(world.auditor.actor, [mid], "Wrong")
    retire_memories(world.compliance.actor, [mid], "Wrong")
    assert world.reader.mids() == []
    restore_memory(world.compliance.actor, mid, "Right after all")
    assert world.reader.mids() == [mid]


def test_what_was_erased_is_never_restored_or_edited(world):
    mid = world.writer.save("The depot is in Lyon.")
    Memory.objects.filter(mid=mid).update(status="INACTIVE", status_reason=Reason.ERASED)
    with pytest.raises(Conflict):
        restore_memory(world.compliance.actor, mid, "Mistake")
    assert world.steward.refused("update", mid=mid, content="Back") == (409, "erased")


def test_the_database_keeps_author_scope_authority_and_creation_as_they_were(world):
    memory = Memory.objects.filter(mid=world.writer.save("The depot is in Lyon."))
    changes = {"author": world.reader.user, "scope": "private", "authority": "team", "created_at": in_days(1)}
    for field, value in changes.items():
        with pytest.raises(DatabaseError, match="Cannot update"), transaction.atomic():
            memory.update(**{field: value})
