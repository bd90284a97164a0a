import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError
from django.db import connection
from django.test.utils import CaptureQueriesContext

from governance import evidence
from governance.actions.checkups import check_store
from governance.actions.erasure import erase_as_operator
from governance.actions.holds import place_hold, release_hold
from governance.actions.privacy_steps import Target
from governance.models import Hold
from governance.proof import checkpoints
from governance.proof.examination import examine
from governance.tasks import integrity
from ledger.events import Channel
from memories.models import Embedding, Memory
from tests.cast import draft
from tests.proof.helpers import doctor, export, tamper

OF_INDEX = {
    "lost passages": "DELETE FROM memories_passage WHERE memory_id = %(mid)s",
    "lost word lists": "DELETE FROM memories_postings WHERE organization_id = %(org)s",
    "lost shelves": "DELETE FROM memories_shelf WHERE organization_id = %(org)s",
    "a shelf given to others": "UPDATE memories_shelf SET owner_id = 'usr_x' WHERE organization_id = %(org)s",
    "a stale passage": "UPDATE memories_passage SET text_version = 9 WHERE memory_id = %(mid)s",
    "a wrong subtree": "INSERT INTO governance_subtree (organization_id, start, stop, digest) "
    "VALUES (%(org)s, 0, 256, 'x')",
}


@pytest.mark.parametrize("statement", OF_INDEX.values(), ids=OF_INDEX)
def test_derived_data_is_rebuilt_without_a_reason_or_an_entry(world, statement):
    mid = world.writer.save("Refunds take 30 days.")
    world.writer.save("My own note.", scope="private", domain="south")
    world.settle()
    seq = world.ledger.seq
    tamper(statement, mid=mid, org=world.organization.pk)
    assert doctor(world)[0] == "FROZEN_RECOVERABLE"
    assert world.writer.refused("save", **draft("New")) == (503, "frozen_store")
    assert doctor(world, "--repair")[0] == "READY"
    assert world.writer.mids(query="refunds", domain="north") == [mid]
    world.settle()
    assert "yet to embed" not in doctor(world)[1]
    assert world.ledger.seq == seq


def test_an_index_that_is_behind_freezes_nothing(world):
    world.writer.save("Refunds take 30 days.")
    state, output = doctor(world)
    assert state == "READY"
    assert "yet to embed: 1." in output


def test_while_frozen_reads_and_revoking_work(world):
    mid = world.writer.save("Refunds take 30 days.")
    assert world.reader.mids() == world.steward.mids() == [mid]
    tamper("UPDATE memories_memory SET title = 'Other' WHERE mid = %(mid)s", mid=mid)
    doctor(world)

    assert world.writer.get("status").json()["state"] == "FROZEN_HUMAN"
    assert world.writer.refused("update", mid=mid, title="New") == (503, "frozen_store")
    assert world.reader.call("search", query="How long do refunds take?")["found"]
    assert world.stranger.save("Another organization goes on.")
    world.steward.call("config", action="remove_user_domain", domain="north", user=world.reader.name)
    assert world.reader.mids() == []


def test_erasure_leaves_the_store_ready_and_cannot_be_faked_over(world, verify):
    old = world.writer.save("Zintrovak is the code word.")
    world.writer.save("The code word has changed.", supersedes=old, reason="Zintrovak leaked")
    erase_as_operator(world.operator, old, "Request 12")
    assert doctor(world)[0] == "READY"
    assert verify(export(world)) == "SELF_CONSISTENT"
    assert "Versions erased: 2. Reason removed: 1." in verify.output

    Memory.history.filter(mid=old, version=1).update(content="Planted")
    assert f"{old} at entry" in doctor(world)[1]


def test_erased_text_that_is_put_back_from_a_copy_is_erased_again(world):
    mid = world.writer.save("Zintrovak is the code word.")
    first = Memory.history.filter(mid=mid, version=1)
    copy = first.values(*Memory.TEXT, "salt").get()
    erase_as_operator(world.operator, mid, "Request 12")
    first.update(**copy)
    assert f"The erased text of memory {mid}" in doctor(world)[1]
    assert doctor(world, "--repair", "--reason", "Incident 7")[0] == "READY"
    assert first.get().content == ""


def test_a_records_own_reason_is_proved_apart_from_that_of_the_change(world):
    hold = place_hold(world.compliance.actor, Target(domain="north"), "Case 4", "A dispute")
    release_hold(world.compliance.actor, hold.pk, "Settled")
    assert doctor(world)[0] == "READY"
    Hold.objects.filter(pk=hold.pk).update(reason="Nothing")
    Hold.history.filter(id=hold.pk, history_type="~").update(reason="Nothing")
    assert doctor(world)[0] == "FROZEN_HUMAN"


def test_fields_that_a_later_release_adds_do_not_fail_older_entries(world, monkeypatch, verify):
    with monkeypatch.context() as earlier_release:
        state = Memory.ledger_state
        earlier_release.setattr(Memory, "TEXT", Memory.TEXT[:-2])
        added = ("metadata", "references", "reversible")
        earlier_release.setattr(Memory, "ledger_state", lambda self: without(state(self), added))
        mid = world.writer.save("Refunds take 30 days.")
    assert doctor(world)[0] == "READY"
    assert verify(export(world)) == "SELF_CONSISTENT"

    for rows in (Memory.objects, Memory.history):
        rows.filter(mid=mid).update(metadata='{"planted": true}')
    assert doctor(world)[0] == "FROZEN_HUMAN"


def without(state, names):
    return {name: value for name, value in state.items() if name not in names}


def test_a_changed_checkpoint_file_is_named(world):
    checkpoints.make(world.organization.pk)
    [path] = evidence.kept(world.organization.pk, "checkpoints")
    path.write_bytes(path.read_bytes().replace(b"\n%d\n" % world.ledger.seq, b"\n3\n"))
    assert f"Checkpoint {path.name}: Its signature is wrong" in doctor(world)[1]
    assert doctor(world, "--repair", "--reason", "A bad disk")[0] == "READY"


def test_a_reason_needs_a_repair_and_words(world):
    for arguments in (["--reason", "Why"], ["--repair", "--reason", "  "]):
        with pytest.raises(CommandError):
            doctor(world, *arguments)


def test_the_worker_examines_a_ledger_that_it_cannot_sign(world, caplog):
    tamper("DELETE FROM ledger_entry WHERE organization_id = %(org)s AND seq = 2", org=world.organization.pk)
    integrity.make_checkpoint(world.organization.pk)
    assert checkpoints.latest(world.organization.pk) is None
    assert world.ledger.state == "FROZEN_HUMAN"
    assert "Entry 2 is missing" in caplog.text


def test_more_records_take_no_more_queries(world):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            assert not examine(world.organization.pk).findings
        return len(captured)

    world.writer.save("The first.")
    few = queries()
    for number in range(5):
        world.add(f"member{number}", north="read_write").save(f"Note {number}.")
    assert queries() == few


def test_writes_and_checkpoints_during_a_check_freeze_nothing(committed_world):
    world, stop, checkups = committed_world, threading.Event(), []
    world.writer.save("The first.")

    def write():
        try:
            while not stop.is_set():
                mid = world.writer.save(f"Note {world.ledger.seq}.")
                world.writer.call("update", mid=mid, status="INACTIVE")
                checkpoints.make(world.organization.pk)
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            while len({each.entries for each in checkups}) < 6 and not writing.done():
                checkups.append(check_store(world.organization.pk, Channel.WORKER))
        finally:
            stop.set()
    writing.result()
    assert [each.findings for each in checkups if each.findings] == []


def test_a_repair_has_lost_vectors_made_again(world):
    world.writer.save("Depot is in Lyon")
    world.settle()
    vectors = Embedding.objects.filter(organization_id=world.organization.pk)
    vectors.delete()
    assert doctor(world, "--repair")[0] == "READY"
    world.settle()
    assert vectors.exists()
