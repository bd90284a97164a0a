"""A report is signed, recorded, consistent and cheap."""

import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.test.utils import CaptureQueriesContext

from domains.actions.grants import revoke_grant
from domains.actors import acting
from governance.actions import reports as making
from governance.actions.signing import rotate_key
from governance.proof import checkpoints, keys
from governance.reports import REPORTS
from governance.reports.options import Options
from ledger import inline_seal, sql
from ledger.models import Access, Ledger
from memories.models import Memory
from tests.cast import draft
from tests.reports.helpers import FORMATS, about, column, documents, download, refusal, verdict

QUERIES = {
    "changes": 21,
    "knowledge": 21,
    "readers": 20,
    "access": 27,
    "grants": 26,
    "reviews": 20,
    "erasures": 22,
}


def key_of(world):
    return "--key", str(keys.signer(world.organization.pk).key)


@pytest.mark.parametrize("format", FORMATS)
def test_any_changed_byte_fails_verify(world, tmp_path, format):
    world.writer.save("This looks like one: cerebro-seal:AAAA")
    data, path, key = download(world.auditor, "changes", format), tmp_path / "renamed", key_of(world)
    path.write_bytes(data)
    assert verdict(path, *key) == 0
    assert verdict(path, *key_of(world.stranger.world)) == 1

    mark = data.rindex(inline_seal.MARK)
    places = {*range(0, len(data), 101), *range(mark - 24, mark + 20), *range(len(data) - 12, len(data))}
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in places]
    for changed in (*flipped, data[:-1], data[1:], data + b"\n", data + b"0", data[:mark], data + data):
        path.write_bytes(changed)
        assert verdict(path, *key) == 1


def test_a_report_longer_than_its_tail_verifies_with_the_key_from_before_a_rotation(world, tmp_path, capsys):
    first_key, path = key_of(world), tmp_path / "long.csv"
    rotate_key(world.operator)
    world.writer.save("A long procedure. " * 6000)
    path.write_bytes(download(world.auditor, "knowledge", "csv"))
    assert verdict(path, *first_key) == 0
    assert f"ledger_seq: {world.ledger.seq - 1}\n" in capsys.readouterr().out
    path.write_bytes(path.read_bytes().replace(b"long", b"lone", 1))
    assert verdict(path, *first_key) == 1


def test_a_workbooks_seal_is_its_zip_comment(world):
    book = zipfile.ZipFile(io.BytesIO(download(world.auditor, "changes", "xlsx")))
    assert book.comment.startswith(inline_seal.MARK)


def test_its_making_is_in_the_ledger_by_ids_and_what_it_showed_in_the_access_log(story):
    auditor = story.auditor
    said = about(auditor, "changes", since="2026-03-04", domain="north", actor=story.writer.name)
    entry = story.entries.last()
    assert (entry.event, entry.user_id, entry.channel) == ("report.made", auditor.user.pk, "rest")
    assert entry.state == {
        "id": said["id"],
        "report": "changes",
        "format": "jsonl",
        "filters": said["filters"] | {"domain": [story.north.pk], "actor": story.writer.user.pk},
        "ledger_seq": entry.seq - 1,
        "rows": 3,
    }
    story.verify_chain()
    given = Access.objects.filter(user_id=auditor.user.pk, action="report")
    assert set(given.values_list("subject", "version", "with_content")) == {
        (story.cafe, 1, True),
        (story.cafe, 2, True),
        (story.cafe, 3, False),
        (story.month, 1, True),
        (said["id"], 0, False),
    }


def test_the_access_log_gets_every_batch(world, monkeypatch):
    monkeypatch.setattr(making, "LOGGED_AT_ONCE", 2)
    mids = [world.writer.save(f"Depot {number} is open.") for number in range(5)]
    download(world.auditor, "knowledge", "csv")
    assert column(world.compliance, "readers", "mid", actor=world.auditor.name) == sorted(mids)


def test_a_frozen_store_still_reports_and_says_so(world):
    auditor = world.auditor
    assert auditor.token
    Ledger.objects.filter(pk=world.organization.pk).update(state=Ledger.State.FROZEN_HUMAN)
    assert about(auditor, "access")["store_state"] == "FROZEN_HUMAN"
    assert b"The store was frozen" in download(auditor, "access", "html")


def test_without_its_key_no_report_is_given_or_recorded(world, settings, tmp_path):
    key_of(world)
    settings.KEY_FOLDER = tmp_path
    assert refusal(world.auditor, "access") == (503, "no_signing_key", None)
    assert not world.entries.filter(event="report.made").exists()
    assert not Access.objects.filter(user_id=world.auditor.user.pk).exists()


@pytest.mark.parametrize("name", ["changes", "knowledge", "readers", "access", "grants"])
def test_what_is_written_meanwhile_neither_waits_nor_shows(committed_world, name):
    world = committed_world
    mid, auditor, reader = world.writer.save("The depot is in Lyon."), world.auditor, world.reader
    reader.memory(mid)

    def write():
        world.writer.call("update", mid=mid, content="The depot is in Porto.")
        world.writer.memory(mid)
        revoke_grant(world.operator, reader.user, "north")
        world.add("newcomer", north="read_only").memory(mid)
        connections.close_all()

    class Overtaken(REPORTS[name]):
        def records(self):
            with ThreadPoolExecutor() as another_connection:
                another_connection.submit(write).result(timeout=60)
            return super().records()

    filters = {"actor": reader.name} if name == "readers" else {}
    *expected, _ = documents(auditor, name, **filters)
    position = world.ledger.seq
    with acting(auditor.actor):
        made = making.make_report(auditor.actor, Overtaken, Options(format="jsonl"))
    with made.file:
        *found, last = map(json.loads, made.file)
    assert [row for row in found if row.get("action") != "report"] == expected != []
    assert last["about"]["ledger_seq"] == position < world.ledger.seq - 1


def test_more_rows_take_no_more_queries(story):
    def counts():
        counted = {}
        for name in REPORTS:
            with CaptureQueriesContext(connection) as queries:
                download(story.auditor, name, "csv")
            counted[name] = len(queries)
        return counted

    download(story.auditor, "access", "csv")
    assert counts() == QUERIES
    for number in range(5):
        member = story.add(f"agent{number}", agent=True, north="read_write")
        member.call("update", mid=member.save(f"Depot {number} is open."), title="Depot")
    assert counts() == QUERIES


def test_rows_read_stay_linear_in_an_organization_that_the_statistics_do_not_know(world):
    def fill(member):
        member.call("memories/batch", memories=[draft(f"Depot {number} is open.") for number in range(size)])
        member.mids(mode="list", limit=size)

    def rows_read():
        counted = (
            "SELECT sum(seq_tup_read + idx_tup_fetch) FROM pg_stat_xact_user_tables WHERE relname = ANY(%s)"
        )
        return sql.run(counted, [tables])[0][0]

    size, tables = 60, [model._meta.db_table for model in (Memory, Memory.history.model, Access)]
    fill(world.stranger)
    sql.run(f"ANALYZE {', '.join(tables)}")
    fill(world.writer)
    sql.run("SET LOCAL enable_seqscan = off")  # As in tables of a real size.
    for name in ("readers", "changes", "knowledge"):
        before = rows_read()
        assert about(world.auditor, name)["rows"] == size
        assert size <= rows_read() - before <= 10 * size


def test_the_command_writes_an_owner_only_file_that_verifies(story, tmp_path, capsys):
    path = tmp_path / "changes.jsonl"
    chosen = ("--organization", story.organization.slug)
    call_command("report", "changes", path, *chosen, "--domain", "north", "--until", "2026-03-02")
    said = capsys.readouterr()
    assert "Rows: 2." in said.out
    assert "Change history" in said.err
    *found, last = map(json.loads, path.read_text().splitlines())
    assert [row["mid"] for row in found] == [story.refund, story.cafe]
    assert last["about"]["made_by"] == "the operator"
    assert (verdict(path, *key_of(story)), path.stat().st_mode & 0o777) == (0, 0o600)

    for arguments, message in [
        ((path, "--domain", "nroth"), "Did you mean 'north'"),
        ((tmp_path / "changes.pdf",), "ends in one of"),
        ((tmp_path / "missing" / "changes.csv",), "Cannot write"),
    ]:
        with pytest.raises(CommandError, match=message):
            call_command("report", "changes", *arguments, *chosen)
    assert (list(tmp_path.iterdir()), verdict(path)) == ([path], 0)
    for name in REPORTS:
        call_command("report", name, tmp_path / f"{name}.xlsx", *chosen)
        assert verdict(tmp_path / f"{name}.xlsx") == 0


def test_a_report_replaces_no_other_file_and_a_checkpoint_vouches_for_its_key(world, tmp_path):
    path, kept = tmp_path / "customers.csv", tmp_path / "checkpoint.txt"
    command = ("report", "access", path, "--organization", world.organization.slug)
    path.write_text("name,city")
    with pytest.raises(CommandError, match="exists"):
        call_command(*command)
    path.unlink()
    kept.write_bytes(checkpoints.make(world.organization.pk).note)
    call_command(*command)
    assert verdict(path, "--checkpoint", str(kept)) == 0

    keys._secret(world.organization.pk).unlink()
    rotate_key(world.operator)
    call_command(*command)
    assert verdict(path, "--checkpoint", str(kept)) == 1


def test_the_schema_describes_the_download(client):
    operation = client.get("/api/v1/schema/").json()["paths"]["/api/v1/reports/{name}/"]["get"]
    assert {each["name"] for each in operation["parameters"]} == {"name", *Options.model_fields}
    assert len(operation["responses"]["200"]["content"]) == len(FORMATS)
