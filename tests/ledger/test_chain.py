import hashlib
import hmac
import json
import re
import subprocess
import sys
from pathlib import Path

from ledger import chain
from tests.ledger.walking import walked

MANUAL = (Path(__file__).parents[2] / "docs" / "ledger.md").read_text()
VECTOR = json.loads(re.search(r"## Test vector.*?```json\n(.*?)```", MANUAL, re.S)[1])


def canonical(value):
    """RFC 8785 for values without floats, written without the library that Cerebro uses."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), ensure_ascii=False).encode()


def test_the_manuals_vector_holds_by_its_own_formulas_and_by_the_code():
    entry, salt, text = VECTOR["entry"], VECTOR["salt"], VECTOR["text"]
    unchained = {key: value for key, value in entry.items() if key != "chain"}
    by_hand = hashlib.sha256(canonical(unchained) + bytes.fromhex(VECTOR["previous"])).hexdigest()
    assert entry["chain"] == by_hand == chain.link(entry, VECTOR["previous"])
    by_hand = hmac.new(bytes.fromhex(salt), canonical(text), "sha256").hexdigest()
    assert entry["commitment"] == by_hand == chain.commit(text, salt)


def test_the_manuals_vector_has_the_shape_of_a_real_entry(world):
    world.writer.call("config", action="create_domain", domain_slug="hr", domain_name="HR")
    real = world.entries.last()
    version = world.writer.user.grants.get(pk=real.subject).history.get()
    assert real.event == VECTOR["entry"]["event"]
    for part in (lambda entry: entry, lambda entry: entry["actor"], lambda entry: entry["state"]):
        assert part(real.document()).keys() == part(VECTOR["entry"]).keys()
    assert real.commitment == chain.commit(
        VECTOR["text"] | {"purpose": version.purpose, "reason": ""}, version.salt
    )


def test_any_damage_is_found_at_its_entry(world):
    world.writer.save("The depot is in Lyon.")
    entries = [entry.document() for entry in world.entries]
    damaged = [[*entries[:2], entries[2] | {key: "00"}, *entries[3:]] for key in entries[2] if key != "seq"]
    damaged.append(entries[:2] + entries[3:])
    damaged.append([*entries[:2], entries[3], entries[2], *entries[4:]])
    for each in damaged:
        assert walked(each).findings[0].message.startswith("Entry 3 ")


def test_the_verifier_needs_no_django():
    subprocess.run(
        [sys.executable, "-c", "import sys, ledger.chain; sys.exit('django' in sys.modules)"], check=True
    )
