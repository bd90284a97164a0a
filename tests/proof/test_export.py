import io
import json
import os
import random
import subprocess
import sys
from datetime import timedelta

import pytest
import time_machine
from django.core.management import CommandError
from django.utils import timezone

from domains.actions.roles import give_role
from domains.models import Role, Token
from governance.actions.erasure import erase_as_operator
from governance.proof import checkpoints, keys
from ledger import archive
from ledger.models import Access
from ledger.notes import Unproven
from memories.models import Memory
from tests.proof.helpers import export, members, run, tamper, zip_of


@pytest.fixture
def mid(world):
    mid = world.writer.save("Refunds\ttake 30 days.   Não é “já” 🙂", tags=["money"])
    world.writer.call("update", mid=mid, title="Refunds", reason="A shorter title")
    return mid


def downloaded(response):
    assert (response.status_code, response["Content-Type"]) == (200, "application/zip")
    return b"".join(response.streaming_content)


def test_the_same_state_gives_the_same_bytes(world, mid, tmp_path):
    first = export(world)
    world.writer.mids(query="refunds")
    world.settle()
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        checkpoints.make(world.organization.pk)
        run("export", tmp_path / "again.zip", "--organization", world.organization.slug)
    assert (tmp_path / "again.zip").read_bytes() == first
    assert (tmp_path / "again.zip").stat().st_mode & 0o777 == 0o600


def test_it_is_plain_json_of_one_organization(world, mid):
    world.stranger.save("Foreign quibbleton.")
    contents = members(export(world))
    versions = [json.loads(line) for line in contents["records/memory.jsonl"].splitlines()]
    assert [(each["id"], each["text"]["reason"]) for each in versions] == [
        (mid, ""),
        (mid, "A shorter title"),
    ]
    assert versions[1]["text"]["content"] == Memory.objects.get(pk=mid).content
    entries = [json.loads(line) for line in contents["ledger.jsonl"].splitlines()]
    assert [{**each["entry"], "chain": each["chain"]} for each in entries] == [
        e.document() for e in world.entries
    ]
    assert b"quibbleton" not in b"".join(contents.values())


def test_verify_needs_no_database_and_no_django(world, mid, tmp_path):
    (tmp_path / "export.zip").write_bytes(export(world))
    (tmp_path / "key").write_text(f"{keys.current(world.organization.pk)}\n")
    program = "import sys; sys.modules['django'] = None; from cerebro.cli import main; main()"
    command = [sys.executable, "-c", program, "verify", tmp_path / "export.zip", "--key", tmp_path / "key"]
    environment = os.environ | {"CEREBRO_HOME": str(tmp_path / "home")}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert (done.returncode, done.stdout.splitlines()[-1]) == (0, "VERIFIED")
    assert not (tmp_path / "home").exists()


def test_a_changed_byte_anywhere_fails(world, mid):
    contents, chance = members(export(world)), random.Random(5)
    archive.Export(io.BytesIO(zip_of(contents)))
    for name, content in contents.items():
        # Every byte of the two files that no digest covers, and a sample of the rest.
        every = range(len(content))
        for at in every if name.startswith("manifest") else chance.sample(every, min(20, len(content))):
            changed = content[:at] + bytes([content[at] ^ 1 << chance.randrange(8)]) + content[at + 1 :]
            with pytest.raises(Unproven):
                archive.Export(io.BytesIO(zip_of(contents | {name: changed})))


def test_an_added_removed_or_cut_file_fails(world, mid, verify):
    zipped = export(world)
    contents = members(zipped)
    assert verify(zip_of(contents)) == "SELF_CONSISTENT"
    assert verify(zip_of(contents | {"README": b"Trust me"})) == "FAILED"
    for name in contents:
        assert verify(zip_of({other: contents[other] for other in contents if other != name})) == "FAILED"
    for junk in (zipped[: len(zipped) // 2], zipped[100:], b"", b"[]", b"\xff"):
        assert verify(junk) == "FAILED"


def test_a_signature_does_not_make_an_edited_version_true(world, mid, verify):
    tamper(
        "UPDATE memories_historicalmemory SET title = 'Other' WHERE mid = %(mid)s AND version = 1", mid=mid
    )
    assert verify(export(world), key=keys.current(world.organization.pk)) == "FAILED"
    assert f"memory {mid} at entry" in verify.output


def test_a_kept_checkpoint_exposes_an_old_or_foreign_export(world, mid, verify):
    old, earlier = export(world), checkpoints.make(world.organization.pk).note
    world.writer.save("Newer.")
    later = checkpoints.make(world.organization.pk).note
    assert verify(export(world), checkpoint=earlier) == "VERIFIED"
    assert verify(old, checkpoint=later) == "FAILED"
    assert verify(export(world.stranger.world), checkpoint=earlier) == "FAILED"
    assert verify(export(world.stranger.world), key=keys.current(world.organization.pk)) == "FAILED"


def test_an_erased_word_is_in_no_new_export(world, verify):
    erase_as_operator(world.operator, world.writer.save("Zintrovak"), "Request 12")
    assert b"introvak" not in b"".join(members(export(world)).values())


@pytest.mark.parametrize("through", ["rest", "admin"])
def test_an_auditors_download_has_no_private_text_and_verifies(world, mid, verify, through):
    private = Memory.history.get(mid=world.writer.save("Quibbleton", scope="private", reason="Quibbleton"))
    auditor = world.auditor
    zipped = downloaded(
        auditor.get("export") if through == "rest" else auditor.admin.post("/admin/integrity/export/")
    )
    everything = b"".join(members(zipped).values()).decode()
    assert "A shorter title" in everything
    for secret in ("Quibbleton", private.salt, private.content_hash, Token.digest_of(world.writer.token)):
        assert secret not in everything
    assert verify(zipped, key=keys.current(world.organization.pk)) == "VERIFIED"
    logged = Access.objects.filter(user_id=auditor.user.pk, action="export").order_by("version")
    assert list(logged.values_list("subject", "version")) == [(mid, 1), (mid, 2)]


def test_only_those_who_audit_everything_download(world):
    give_role(world.operator, world.outsider.user, Role.AUDITOR, domain=world.north)
    for member in (world.steward, world.administrator, world.outsider):
        assert member.get("export").status_code == 403
        assert member.admin.post("/admin/integrity/export/").status_code == 403
    assert world.writer.get("export").status_code == 403
    assert downloaded(world.compliance.get("export"))


def test_a_bad_destination_or_organization_is_a_plain_error(world, tmp_path):
    slug = world.organization.slug
    for path, organization in (
        (tmp_path, slug),
        (tmp_path / "no" / "a.zip", slug),
        (tmp_path / "a.zip", "x"),
    ):
        with pytest.raises(CommandError):
            run("export", path, "--organization", organization)
    assert list(tmp_path.iterdir()) == []


def test_an_export_replaces_only_an_export(world, tmp_path):
    path, chosen = tmp_path / "monday.zip", ("--organization", world.organization.slug)
    path.write_bytes(backup := zip_of({"manifest.json": b"{}"}))
    with pytest.raises(CommandError, match="exists"):
        run("export", path, *chosen)
    with pytest.raises(CommandError, match="cerebro restore"):
        run("import", path)
    assert path.read_bytes() == backup

    path.write_bytes(export(world.stranger.world))
    run("export", path, *chosen)
    assert path.read_bytes() == export(world)
