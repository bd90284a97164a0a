"""Each way to tamper, done by SQL as the database's owner. The doctor names it, and a repair records it."""

from types import SimpleNamespace

import pytest

from domains.actions.grants import revoke_grant
from domains.actions.teams import create_team
from domains.models import Grant
from governance.models import Repair
from governance.proof import checkpoints
from memories.models import Memory
from tests.cast import World, draft
from tests.ledger.walking import end_of
from tests.proof.helpers import doctor, export, rechain, tamper

ENTRY = "organization_id = %(org)s AND seq"
VERSION = "mid = %(mid)s AND version"
CUT = f"DELETE FROM ledger_entry WHERE {ENTRY} >= %(last)s;"
CUT_CLEANLY = f"""{CUT}
    DELETE FROM memories_historicalmemory WHERE mid = %(newest)s;
    DELETE FROM memories_memory WHERE mid = %(newest)s;
    UPDATE ledger_ledger SET (seq, chain) = (SELECT seq, chain FROM ledger_entry WHERE {ENTRY} = %(last)s - 1)
    WHERE organization_id = %(org)s"""
INSERT_GRANT = """
    INSERT INTO domains_grant (id, organization_id, user_id, domain_id, permission_id, purpose, created_at)
    SELECT 'grant_forged', %(org)s, %(outsider)s, domain_id, permission_id, '', now()
    FROM domains_grant WHERE id = %(grant)s"""
EDIT = "UPDATE memories_memory SET content = 'Refunds take 90 days.' WHERE mid = %(mid)s"
EDIT_VERSION = f"UPDATE memories_historicalmemory SET content = 'Refunds take 90 days.' WHERE {VERSION}"

TAMPERINGS = {
    "an edited memory": (EDIT, "The memory {mid} was edited. It differs from entry {edit} in: content"),
    "an edited old version": (f"{EDIT_VERSION} = 1", "memory {mid} at entry {save} was edited"),
    "a memory edited with its version": (f"{EDIT}; {EDIT_VERSION} = 2", "{mid} at entry {edit} was edited"),
    "an edited reason": (
        f"UPDATE memories_historicalmemory SET history_change_reason = 'Told to' WHERE {VERSION} = 2",
        "{mid} at entry {edit} was edited. It differs in: text",
    ),
    "a version put under another name": (
        f"UPDATE memories_historicalmemory SET history_user_id = %(outsider)s WHERE {VERSION} = 1",
        "{mid} at entry {save} was edited. It differs in: user",
    ),
    "a version that poses as erased": (
        f"""UPDATE memories_historicalmemory SET salt = '', title = '', content = '', content_hash = ''
        WHERE {VERSION} = 1""",
        "{mid} at entry {save} has lost its text, and the ledger records no erasure",
    ),
    "a deleted version": (
        f"DELETE FROM memories_historicalmemory WHERE {VERSION} = 1",
        "The version of {mid} at entry {save} was deleted",
    ),
    "a flipped status": (
        "UPDATE memories_memory SET status = 'INACTIVE', status_reason = 'retired' WHERE mid = %(mid)s",
        "The memory {mid} was edited. It differs from entry {edit} in: status, status_reason",
    ),
    "another author": (
        "UPDATE memories_memory SET author_id = %(outsider)s WHERE mid = %(mid)s",
        "{mid} was edited. It differs from entry {edit} in: author_id",
    ),
    "a deleted memory": ("DELETE FROM memories_memory WHERE mid = %(mid)s", "The memory {mid} was deleted"),
    "an inserted grant": (INSERT_GRANT, "The grant grant_forged was inserted"),
    "a grant in the place of another": (
        "UPDATE domains_grant SET id = 'grant_forged' WHERE id = %(grant)s",
        "The grant {grant} was deleted",
    ),
    "a raised grant": (
        """UPDATE domains_grant
        SET permission_id = (SELECT id FROM auth_permission WHERE codename = 'steward')
        WHERE id = %(grant)s""",
        "The grant {grant} was edited",
    ),
    "an inserted membership": (
        """INSERT INTO domains_membership (id, organization_id, team_id, user_id, created_at)
        VALUES ('mem_forged', %(org)s, %(team)s, %(outsider)s, now())""",
        "The membership mem_forged was inserted",
    ),
    "an inserted role": (
        """INSERT INTO domains_roleassignment (id, organization_id, role, user_id, created_at)
        VALUES ('role_forged', %(org)s, 'compliance', %(outsider)s, now())""",
        "The roleassignment role_forged was inserted",
    ),
    "an inserted token": (
        """INSERT INTO domains_token
            (id, organization_id, user_id, label, digest, created_at, read_only, client_id)
        VALUES ('tok_forged', %(org)s, %(outsider)s, '', 'known', now(), false, '')""",
        "The token tok_forged was inserted",
    ),
    "a deleted entry": (f"DELETE FROM ledger_entry WHERE {ENTRY} = %(save)s", "Entry {save} is missing"),
    "an edited entry": (
        f"UPDATE ledger_entry SET credential_id = 'tok_other' WHERE {ENTRY} = %(save)s",
        "Entry {save} (memory.saved, {mid}) was edited or moved",
    ),
    "an entry full of nonsense": (
        f"UPDATE ledger_entry SET state = '9007199254740993', chain = 'zz' WHERE {ENTRY} = %(save)s",
        "Entry {save} (memory.saved, {mid}) was edited or moved",
    ),
    "reordered entries": (
        f"""UPDATE ledger_entry SET seq = -seq WHERE {ENTRY} IN (%(save)s, %(edit)s);
        UPDATE ledger_entry SET seq = %(save)s + %(edit)s + seq WHERE {ENTRY} < 0""",
        "Entry {save} (memory.changed, {mid}) was edited or moved",
    ),
    "an entry moved far ahead": (
        f"UPDATE ledger_entry SET seq = 1000000000000 WHERE {ENTRY} = %(last)s",
        "Entries {last} to 999999999999 are missing",
    ),
    "a cut tail": (CUT, "The tail was cut: entries {last} to {last} are gone"),
    "a tail cut without a trace": (CUT_CLEANLY, "but a checkpoint covers {last}: its tail was cut"),
    "a deleted head": (
        "DELETE FROM ledger_ledger WHERE organization_id = %(org)s",
        "The last entry, {last},",
    ),
}


def set_the_scene():
    world = World()
    ids = {"org": world.organization.pk, "outsider": world.outsider.user.pk}
    ids["grant"] = Grant.objects.get(user=world.reader.user).pk
    ids["team"] = create_team(world.operator, "Support").pk
    saved = world.writer.call("save", **draft("Refunds take 30 days."))
    edited = world.writer.call("update", mid=saved["mid"], content="Refunds take 14 days.")
    ids |= {"mid": saved["mid"], "save": saved["receipt"]["seq"], "edit": edited["receipt"]["seq"]}
    ids |= {"newest": world.writer.save("Parcels ship on Mondays."), "last": world.ledger.seq}
    checkpoint = checkpoints.make(world.organization.pk).note
    return SimpleNamespace(**ids, ids=ids, checkpoint=checkpoint, world=world)


@pytest.fixture
def scene(stage):
    return stage(set_the_scene)


@pytest.fixture
def world(scene):
    return scene.world


def repair(world):
    state, output = doctor(world, "--repair", "--reason", "Incident 7")
    assert state == "READY", output
    return output


@pytest.mark.parametrize(("statements", "named"), TAMPERINGS.values(), ids=TAMPERINGS)
def test_it_is_named_then_repaired_for_a_reason(world, scene, verify, statements, named):
    tamper(statements, **scene.ids)
    named = named.format(**scene.ids)

    state, output = doctor(world)
    assert state == "FROZEN_HUMAN"
    assert named in output
    assert world.writer.refused("save", **draft("New")) == (503, "frozen_store")
    revoke_grant(world.operator, world.writer.user, "south")

    repair(world)
    assert any(named in message for message in Repair.objects.get(organization=scene.org).findings)
    mid = world.writer.save("Life goes on.")
    assert world.writer.mids(query="life goes on")[0] == mid
    assert doctor(world)[0] == "READY"
    assert verify(export(world)).startswith("SELF_CONSISTENT")
    assert "Repairs in its ledger: 1" in verify.output


def test_a_tail_rewritten_with_fresh_hashes(world, scene, verify):
    tamper(f"{EDIT}; {EDIT_VERSION} = 2", **scene.ids)
    version = Memory.history.get(mid=scene.mid, version=2)
    forged = version.instance.commitment("", version.salt)
    tamper(
        f"UPDATE ledger_entry SET commitment = %(forged)s WHERE {ENTRY} = %(edit)s",
        forged=forged,
        **scene.ids,
    )
    rechain(world)
    assert end_of(world.entries)[0] == scene.last

    assert verify(export(world)) == "FAILED"
    state, output = doctor(world)
    assert state == "FROZEN_HUMAN"
    assert f"not the one that checkpoint {scene.last} signed" in output

    repair(world)
    assert verify(export(world)) == "SELF_CONSISTENT_WITH_BREAKS"
    assert verify(export(world), checkpoint=scene.checkpoint) == "FAILED"


@pytest.mark.parametrize("name", ["an edited memory", "a flipped status", "a deleted memory"])
def test_a_repair_puts_back_what_the_ledger_proves(world, scene, verify, name):
    before = world.reader.memory(scene.mid)
    tamper(TAMPERINGS[name][0], **scene.ids)
    repair(world)
    assert world.reader.memory(scene.mid) == before
    assert world.reader.mids(query="refunds")[0] == scene.mid
    assert verify(export(world), checkpoint=scene.checkpoint) == "VERIFIED"


def test_a_repair_takes_what_nothing_proves_out_of_force(world, scene):
    tamper(f"{INSERT_GRANT}; {EDIT}; {EDIT_VERSION} = 2", **scene.ids)
    assert world.outsider.mids() != []
    assert doctor(world, "--repair")[0] == "FROZEN_HUMAN"
    repair(world)
    assert world.outsider.mids() == []
    assert world.reader.memory(scene.mid)["status_reason"] == "retired"
    assert scene.mid not in world.reader.mids(query="refunds")


def test_a_memory_stays_current_if_only_its_history_was_edited(world, scene):
    tamper(f"{EDIT_VERSION} = 2", **scene.ids)
    repair(world)
    memory = world.reader.memory(scene.mid)
    assert (memory["status"], memory["content"]) == ("APPROVED", "Refunds take 14 days.")


def test_a_repair_does_not_undo_a_revocation_whose_entry_was_cut(world, scene):
    revoke_grant(world.operator, world.reader.user, "north")
    cut = f"{CUT} DELETE FROM domains_historicalgrant WHERE id = %(grant)s AND ledger_seq = %(last)s"
    tamper(cut, **scene.ids | {"last": world.ledger.seq})
    repair(world)
    assert world.reader.mids() == []


def test_a_recorded_break_excuses_no_new_damage(world, scene):
    tamper(TAMPERINGS["an edited entry"][0], **scene.ids)
    repair(world)
    tamper(f"UPDATE ledger_entry SET credential_id = 'tok_third' WHERE {ENTRY} = %(save)s", **scene.ids)
    assert doctor(world)[0] == "FROZEN_HUMAN"


def test_undoing_the_damage_and_the_freeze_by_sql_hides_nothing(world, scene):
    tamper(INSERT_GRANT, **scene.ids)
    doctor(world)
    undo = "UPDATE ledger_ledger SET state = 'READY' WHERE organization_id = %(org)s"
    tamper(f"DELETE FROM domains_grant WHERE id = 'grant_forged'; {undo}", **scene.ids)
    state, output = doctor(world)
    assert state == "FROZEN_HUMAN"
    assert "grant_forged" in output


def test_a_value_that_python_cannot_read_freezes_too(world, scene):
    tamper(f"UPDATE ledger_entry SET at = 'infinity' WHERE {ENTRY} = %(save)s", **scene.ids)
    state, output = doctor(world)
    assert state == "FROZEN_HUMAN"
    assert "cannot be read" in output
