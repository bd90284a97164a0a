import json
from pathlib import Path

import pytest
from django.core.management import CommandError

from governance.proof import checkpoints, keys, tree
from tests.cast import draft
from tests.proof.helpers import doctor, export, rechain, run, tamper


@pytest.fixture
def small_subtrees(monkeypatch):
    monkeypatch.setattr(tree, "SMALLEST_STORED", 4)


def command(world, name, *arguments):
    return run(name, "--organization", world.organization.slug, *arguments)[1]


def save_many(world, count):
    notes = [draft(f"Note {world.ledger.seq}.{number}") for number in range(count)]
    return [each["receipt"] for each in world.writer.call("memories/batch", memories=notes)["results"]]


def test_a_receipt_is_exchanged_for_a_proof(world, verify, small_subtrees):
    key = command(world, "key").strip()
    for receipt in (*save_many(world, 11), *save_many(world, 3)):
        reply = world.writer.get("proofs/inclusion", **receipt)
        assert verify(reply.content, key=key) == "VERIFIED"
        assert receipt["chain"] in verify.output
    for forged in ({"chain": "0" * 64}, {"seq": 1}, {"hashes": []}):
        assert verify(json.dumps(reply.json() | forged).encode()) == "FAILED"
    assert verify(reply.content, key=keys.current(world.stranger.world.organization.pk)) == "FAILED"
    assert doctor(world)[0] == "READY"


def test_only_a_true_receipt_of_ones_own_organization_gets_a_proof(world):
    [receipt] = save_many(world, 1)
    assert world.stranger.get("proofs/inclusion", **receipt).status_code == 404
    assert world.writer.get("proofs/inclusion", seq=1, chain=receipt["chain"]).status_code == 404
    for bad in ({}, {"seq": "-1", "chain": "a"}, {"seq": "9" * 30, "chain": "a"}, {"seq": 1, "chain": "\0"}):
        assert world.writer.get("proofs/inclusion", **bad).status_code == 400


def test_two_checkpoints_give_a_consistency_proof(world, verify, small_subtrees):
    kept = command(world, "checkpoint").encode()
    earlier = world.ledger.seq
    save_many(world, 13)
    later = world.auditor.call("checkpoints")["size"]
    for sizes in ({"from": earlier, "to": later}, {"from": earlier}):
        assert verify(world.reader.get("proofs/consistency", **sizes).content, checkpoint=kept) == "VERIFIED"
    unrelated = world.reader.get("proofs/consistency", **{"from": later})
    assert verify(unrelated.content, checkpoint=kept) == "FAILED"
    assert world.reader.get("proofs/consistency", **{"from": later, "to": earlier}).status_code == 400
    assert world.reader.get("proofs/consistency", **{"from": earlier + 1}).status_code == 404


def test_a_checkpoint_reads_no_entry_that_a_stored_subtree_covers(world, small_subtrees):
    save_many(world, 12)
    checkpoints.make(world.organization.pk)
    tamper(
        "UPDATE ledger_entry SET chain = '' WHERE organization_id = %(org)s AND seq < 9",
        org=world.organization.pk,
    )
    [receipt] = save_many(world, 1)
    assert world.writer.get("proofs/inclusion", **receipt).status_code == 200
    assert doctor(world)[0] == "FROZEN_HUMAN"


def test_a_rewritten_ledger_is_never_signed(world, small_subtrees):
    signed = checkpoints.make(world.organization.pk)
    tamper("UPDATE ledger_entry SET at = now() WHERE organization_id = %(org)s", org=world.organization.pk)
    rechain(world)
    assert world.auditor.refused("checkpoints") == (503, "inconsistent_ledger")
    assert checkpoints.latest(world.organization.pk) == signed


def test_checkpoints_are_listed_newest_first_and_made_only_by_a_role(world, monkeypatch):
    monkeypatch.setattr("api.pages.PER_PAGE", 2)
    assert world.steward.refused("checkpoints") == (403, "forbidden")
    sizes = [save_many(world, 1) and world.auditor.call("checkpoints")["size"] for _ in range(3)]
    assert world.auditor.call("checkpoints")["size"] == sizes[-1]
    first = world.reader.get("checkpoints").json()
    second = world.reader.rest.get(first["next"]).json()
    assert [each["size"] for each in first["results"] + second["results"]] == sizes[::-1]
    assert second["next"] is None


def test_a_kept_key_still_serves_after_two_rotations(world, verify, settings):
    first = command(world, "key").strip()
    signed_by_first = export(world)
    assert world.compliance.refused("keys") == (403, "forbidden")
    world.administrator.call("keys")
    third = command(world, "key", "--rotate").strip()

    listed = world.reader.get("keys").json()["results"]
    assert [each["current"] for each in listed] == [False, False, True]
    assert (listed[0]["key"], listed[2]["key"]) == (first, third)
    assert world.entries.filter(event="key.rotated").last().state == {"key": third}
    assert [verify(export(world), key=key) for key in (first, third)] == ["VERIFIED"] * 2
    assert verify(signed_by_first, key=third) == "FAILED"
    assert doctor(world)[0] == "READY"
    [secret] = Path(settings.KEY_FOLDER).glob(f"{world.organization.pk}*")
    assert secret.stat().st_mode & 0o777 == 0o600


def test_a_lost_key_is_replaced_only_by_the_operator(world, verify, settings):
    lost, kept = command(world, "key").strip(), command(world, "checkpoint").encode()
    (Path(settings.KEY_FOLDER) / f"{world.organization.pk}.key").unlink()
    assert world.administrator.refused("keys") == (503, "no_signing_key")
    with pytest.raises(CommandError, match="signing key is missing"):
        command(world, "checkpoint")
    state, output = doctor(world)
    assert state == "READY"
    assert "signing key is missing" in output

    command(world, "key", "--rotate")
    assert verify(export(world), key=lost) == "FAILED"
    assert verify(export(world), checkpoint=kept) == "VERIFIED_TO_CHECKPOINT"


def test_an_id_from_the_database_cannot_lead_out_of_the_folders(db):
    for use in (keys.start_new_key, keys.key_notes):
        with pytest.raises(ValueError, match="not an organization's id"):
            use("../elsewhere")
