import re
from hashlib import sha256
from pathlib import Path

import pytest

from ledger import merkle, notes, signed
from ledger.notes import Key, Note, Signer, Unproven
from ledger.signed import Checkpoint, KeyNote

ORGANIZATION = "org_" + "0" * 24


def signer(number):
    return Signer(signed.origin(ORGANIZATION), bytes([number]) * 32)


def key_note(new, *vouching):
    return KeyNote.read(signed.statement(signed.KEY, {"key": str(new.key), "since": ""}, new, *vouching))


def test_the_example_in_the_docs_is_what_the_code_makes():
    docs = (Path(__file__).parents[2] / "docs" / "export-format.md").read_text()
    root = merkle.fold([merkle.node_hash(*(merkle.leaf_hash(bytes([n]) * 32) for n in (0x11, 0x22)))])
    assert str(signer(1).key) in docs
    assert Checkpoint(ORGANIZATION, 2, root).signed(signer(1)).decode() in docs


def test_a_key_is_written_as_c2sp_says():
    key = signer(1).key
    name, key_id, encoded = str(key).split("+", 2)
    assert notes.decode(encoded) == b"\x01" + key.public
    assert key_id == sha256(name.encode() + b"\n" + notes.decode(encoded)).hexdigest()[:8]
    assert Key.parse(str(key)) == key
    with pytest.raises(Unproven):
        Key.parse(re.sub(r"\+\w{8}\+", "+00000000+", str(key)))


def test_no_byte_of_a_checkpoint_can_change():
    checkpoint = Checkpoint(ORGANIZATION, 12, merkle.EMPTY)
    note = checkpoint.signed(signer(1))
    assert Checkpoint.read(note, [signer(1).key]) == checkpoint
    for at in range(len(note)):
        for bit in (1, 2, 32):
            with pytest.raises(Unproven):
                Checkpoint.read(note[:at] + bytes([note[at] ^ bit]) + note[at + 1 :], [signer(1).key])


def test_a_witness_may_add_its_signature():
    witness = Signer("witness.example", bytes(32))
    note = Note.parse(notes.sign("Text\n", witness, signer(1)))
    assert note.signer([signer(2).key, signer(1).key]) == signer(1).key


def test_trust_passes_to_later_keys_only():
    first, second, third, stranger = map(signer, range(4))
    introduced = [key_note(third, second), key_note(first), key_note(second, first), key_note(stranger)]
    assert signed.trusted(introduced, first.key) == [first.key, second.key, third.key]
    assert signed.trusted(introduced, second.key) == [second.key, third.key]


def test_one_kind_of_note_does_not_pass_for_another():
    note = signed.statement(signed.BREAK, {"sha256": "", "facts": {}, "keys": []}, signer(1))
    with pytest.raises(Unproven):
        signed.Seal.check(note, "", signer(1).key)
