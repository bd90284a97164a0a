import io
import os

import pytest
from django.core.management import CommandError, call_command

from cerebro.errors import Forbidden
from domains.models import Domain
from memories.actions.decide import restore_memory, retire_memories
from memories.models import Authority
from sources.actions import reconcile
from sources.actions.imports import import_path
from tests.sources.helpers import LEAVE, record


def test_the_same_20_notes_30_times_are_20_memories_at_version_1(folder):
    for number in range(20):
        folder.write(f"note {number}.md", f"Locker {number} is on the ground floor.")
    assert folder.load() == {"added": 20}
    entries = folder.world.entries.count()
    assert all(folder.load() == {"unchanged": 20} for _ in range(29))
    assert [memory.version for memory in folder.memories] == [1] * 20
    assert folder.world.entries.count() == entries


def test_an_answer_cites_the_file_and_heading(folder, world):
    folder.write("hr/leave.md", LEAVE)
    folder.load()
    [reference] = world.reader.call("search", query="parents weeks")["citations"][0]["references"]
    assert reference["title"] == "hr/leave.md › Parents"
    page = reference["url"][reference["url"].index("/admin/") :]
    assert b'id="parents"' in world.reader.admin.get(page).content
    assert world.outsider.admin.get(page).status_code == world.stranger.admin.get(page).status_code == 404


def test_what_is_bad_is_reported_and_the_rest_goes_in(folder):
    folder.write("old.md", "Café".encode("cp1252"))
    rows = "A,postgres://app:Xk29fjq0Lm@db.internal/app,\nB,TBD,\nC,Fine,\nD,Mine,private\n"
    folder.write("rows.csv", "title,content,scope\n" + rows)
    assert folder.load() == {"added": 1, "waiting for review": 1, "failed": 3}
    remarks = str(list(folder.report.lines()))
    assert "row 2: content holds" in remarks
    assert "Xk29" not in remarks


def test_an_import_is_no_person_and_needs_a_grant(folder, world):
    folder.write("rule.md", "Never deploy on Fridays.")
    assert folder.load(authority=Authority.POLICY) == {"waiting for review": 1}
    assert world.entries.last().channel == "import"
    with pytest.raises(Forbidden):
        import_path(world.reader.user, folder.path, "north")


def test_an_interrupted_import_resumes(folder, monkeypatch):
    def interrupt(items, label, total):
        for done, item in enumerate(items):
            if label == "Saving" and done == 2:
                raise KeyboardInterrupt
            yield item

    monkeypatch.setattr(reconcile, "BATCH", 1)
    folder.write("leave.md", LEAVE)
    with pytest.raises(KeyboardInterrupt):
        folder.load(watch=interrupt)
    assert folder.load() == {"unchanged": 1, "added": 2}


def test_a_copy_adds_nothing_and_revives_nothing(folder, world):
    folder.write("leave.md", LEAVE)
    folder.load()
    retire_memories(world.steward.actor, [folder.current["Leave"].mid], "Wrong")
    folder.path = folder.path.rename(folder.path.with_name("copy"))
    assert folder.load() == {"already stored": 2, "withheld": 1}


def test_an_import_replaces_what_changed_and_retires_nothing(folder):
    folder.write("leave.md", LEAVE)
    folder.load()
    folder.write("leave.md", "# Leave\n\nEveryone has 30 days.")
    assert folder.load() == {"changed": 1, "gone from the files but kept": 2}
    assert folder.current["Leave › Parents"].mid in str(list(folder.report.lines()))
    assert len(folder.current) == 3


def test_a_part_of_an_imported_folder_is_still_that_folder(folder, world):
    folder.write("hr/leave.md", LEAVE)
    folder.write("other.md", "Park in bay 4.")
    folder.load()
    for part, old, new in ("hr/leave.md", "25", "26"), ("hr", "26", "27"):
        folder.edit("hr/leave.md", old, new)
        counts = import_path(world.steward.user, folder.path / part, "north").counts
        assert counts == {"changed": 1, "unchanged": 2}
    assert folder.load() == {"unchanged": 4}


def test_decision_records_form_a_chain(folder, world):
    folder.write("0001-a.md", record("1. Use Solr", "Superceded by [3](0003-c.md)"))
    folder.write("0002-b.md", record("2. Use Vespa", "Accepted"))
    folder.write("0003-c.md", record("3. Use Sphinx", "Superseded by [2](0002-b.md)"))
    folder.write("0004-d.md", record("4. Use grep", "Superseded by ADR-2"))
    folder.write("0005-e.md", record("5. Use Perl", "Rejected"))
    expected = {"added": 5, "superseded": 3, "retired": 1}
    assert folder.load(dry_run=True) == folder.load() == expected
    by_number = {memory.title[0]: memory for memory in folder.memories}
    assert list(folder.current) == ["2. Use Vespa"]
    assert [by_number[n].superseded_by for n in "134"] == [by_number[n] for n in "322"]
    assert by_number["3"].supersedes == by_number["1"]

    restore_memory(world.steward.actor, by_number["1"].mid, "Still in use")
    folder.write("0006-f.md", record("6. Use Tantivy", "Accepted\n\nSupersedes [2](0002-b.md)"))
    assert folder.load() == {"added": 1, "superseded": 1, "unchanged": 5}
    folder.edit("0002-b.md", "We will", "We shall")
    assert folder.load() == {"unchanged": 6}
    assert list(folder.current) == ["1. Use Solr", "6. Use Tantivy"]


def test_the_command(folder, world):
    def run(*more):
        out = io.StringIO()
        call_command("import", folder.path, "--domain=hr", f"--user={world.writer.name}", *more, stdout=out)
        return out.getvalue()

    folder.write("leave.md", LEAVE)
    with pytest.raises(CommandError, match="--create-domain"):
        run()
    assert "leave.md: 3 added" in run("--create-domain", "--dry-run")
    assert not Domain.objects.filter(slug="hr", organization=world.organization)
    assert "In all: 3 added." in run("--create-domain")
    os.mkfifo(folder.path / "pipe.md")  # Opening it would never end.
    folder.write("Templates/arc.md", "---\ncluster_id: {{date}}\n---\n")
    assert "In all: 3 unchanged, 2 skipped." in run()
    folder.write("bad.csv", "a,b")
    with pytest.raises(CommandError, match="1 failed"):
        run()
