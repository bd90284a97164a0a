"""Backups of a real installation, made and restored with its commands while it runs."""

import json
import secrets
from types import SimpleNamespace
from urllib.parse import quote
from zipfile import ZipFile

import httpx2
import pytest
from django.db import connection

from cerebro_site.backups.archive import opened
from cerebro_site.errors import SetupError
from tests.runtime.installation import new_installation

WORD = "zintrovak"


def succeed(installation, *arguments, **variables):
    result = installation.run(*map(str, arguments), **variables)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


@pytest.fixture(scope="module")
def site():
    """A running installation and its backup, since which came an erasure, a revocation and a save."""
    with new_installation() as cerebro:
        cerebro.start()
        awkward = "Tabs\tand \\N, a line\r\n\\.\nand ünïcödé stay as they are."
        kept = cerebro.request("save", cerebro.memory("Depot", "The depot is in Lyon."))["mid"]
        cerebro.request(
            "update", {"mid": kept, "content": f"The depot is in Porto. {awkward}", "reason": "Moved"}
        )
        secret = cerebro.request("save", cerebro.memory("Locker", f"The locker word is {WORD}."))["mid"]
        cerebro.request("config", {"action": "create_domain", "domain_slug": "hr", "domain_name": "People"})
        succeed(cerebro, "adduser", "temp", "--agent")
        token = succeed(cerebro, "token", "temp").stdout.strip()
        member = {"domain": "hr", "user": "temp"}
        cerebro.request("config", {"action": "add_user_domain", "scope": "read_only", **member})
        cerebro.wait_for_worker()
        backup = cerebro.home.with_name("backup.zip")
        succeed(cerebro, "checkpoint")
        succeed(cerebro, "backup", backup)

        succeed(cerebro, "erase", secret, "--reason", "Case 7")
        cerebro.request("config", {"action": "remove_user_domain", **member})
        later = cerebro.request("save", cerebro.memory("Lunch", "Lunch is at noon."))["mid"]
        yield SimpleNamespace(
            cerebro=cerebro, backup=backup, kept=kept, secret=secret, later=later, token=token
        )


@pytest.fixture
def outside_url(committed_world):
    """An empty database on a server that Cerebro does not run."""
    name, server = f"restored_{secrets.token_hex(4)}", connection.settings_dict
    connection.cursor().execute(f"CREATE DATABASE {name}")
    user, password, host = (quote(server[key], safe="") for key in ("USER", "PASSWORD", "HOST"))
    yield f"postgresql://{user}:{password}@/{name}?host={host}&port={server['PORT'] or 5432}"
    connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def members(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def rewritten(site, tmp_path, changes):
    with ZipFile(tmp_path / "changed.zip", "w") as archive:
        for name, content in (members(site.backup) | changes).items():
            archive.writestr(name, content)
    return tmp_path / "changed.zip"


def test_a_backup_is_private_and_overwrites_nothing(site):
    assert site.backup.stat().st_mode & 0o777 == 0o600
    before = site.backup.read_bytes()
    assert "exists" in site.cerebro.run("backup", site.backup).stderr
    assert site.backup.read_bytes() == before


def test_a_restore_that_is_unasked_or_fails_changes_nothing(site, tmp_path):
    cerebro = site.cerebro
    assert "--overwrite" in cerebro.run("restore", site.backup).stderr

    manifest = json.loads(members(site.backup)["manifest.json"]) | {"format": 2}
    newer = rewritten(site, tmp_path, {"manifest.json": json.dumps(manifest)})
    assert "later version" in cerebro.run("restore", newer, "--overwrite").stderr

    damaged = rewritten(site, tmp_path, {})
    damaged.write_bytes(damaged.read_bytes().replace(b"Porto", b"Paris"))
    with pytest.raises(SetupError, match="is damaged"):  # Before PostgreSQL can see, and log, any row.
        opened(damaged).__enter__()

    assert cerebro.request("load", {"mid": site.later})["memories"][0]["content"] == "Lunch is at noon."


def test_a_backup_alone_recovers_from_a_lost_machine_and_holds_no_key(site, outside_url, tmp_path):
    old_key = succeed(site.cerebro, "key").stdout.strip()
    with new_installation(DATABASE_URL=outside_url) as elsewhere:
        assert "is empty" in elsewhere.run("backup", tmp_path / "nothing.zip").stderr
        result = succeed(elsewhere, "restore", site.backup)
        succeed(elsewhere, "backup", tmp_path / "again.zip")
        assert succeed(elsewhere, "doctor").stdout.splitlines()[-1] == "READY"
    assert "had no journal" in result.stderr
    assert "Give auditors the new one: cerebro/" in result.stdout
    assert old_key not in result.stdout

    before, after = (members(path) for path in (site.backup, tmp_path / "again.zip"))
    assert {"checkpoints", "keys", "journal.jsonl"} <= {part for name in before for part in name.split("/")}
    for secret in (site.cerebro.home / "keys").glob("*.*"):
        assert secret.read_bytes() not in b"".join(before.values())
    assert b"key.rotated" in after["tables/ledger_entry.tsv"]
    changing = ("manifest.json", "tables/django_q_schedule.tsv", "tables/ledger_ledger.tsv")
    for name in before.keys() - changing:
        assert set(before[name].splitlines()) <= set(after[name].splitlines()), name


def test_an_old_backup_brings_back_no_erased_text_and_no_revoked_access(site, tmp_path):
    cerebro = site.cerebro
    history = cerebro.request(f"memories/{site.kept}/history")
    succeed(cerebro, "checkpoint")

    result = succeed(cerebro, "restore", site.backup, "--overwrite")

    assert "erased again: 1.\n  Rights and settings narrowed again: 1." in result.stdout
    assert "checkpoint that is newer than the backup" in result.stderr
    assert cerebro.request(f"memories/{site.kept}/history") == history
    assert [memory["mid"] for memory in cerebro.request("load", {})["memories"]] == [site.kept]
    assert cerebro.request("search", {"query": "Where is the warehouse located?"})["ranking"] == [site.kept]
    headers = {"Authorization": f"Bearer {site.token}"}
    domains = httpx2.post(f"{cerebro.url}/api/v1/init/", json={}, headers=headers).json()["domain"]
    assert [domain["slug"] for domain in domains] == ["global"]

    repair = succeed(cerebro, "doctor", "--repair", "--reason", "Restored")
    assert repair.stdout.splitlines()[-1] == "READY"
    cerebro.request("save", cerebro.memory("Parking", "Visitors park at the gate."))
    cerebro.wait_for_worker()
    assert cerebro.sql("SELECT count(*) FROM pg_indexes WHERE indexdef LIKE '%hnsw%'") == "1"
    assert cerebro.run("dbshell", "-c", "DELETE FROM ledger_entry").returncode

    succeed(cerebro, "backup", tmp_path / "new.zip")
    logs = [*cerebro.home.glob("*.log"), cerebro.home.with_name("up.log")]
    everything = [*members(tmp_path / "new.zip").values(), *(log.read_bytes() for log in logs)]
    assert WORD.encode() not in b"".join(everything)
