import io
import shutil
import subprocess
from datetime import timedelta

import pytest
import time_machine
from django.core.management import call_command
from django.utils import timezone

from cerebro.errors import Forbidden, Invalid
from domains.actions.grants import give_grant
from domains.actions.users import set_active
from domains.models import Scope
from memories.actions.decide import approve_memory, reject_memory, retire_memories
from memories.actions.statements import retire_statement
from memories.facts import facts
from sources import tasks
from sources.actions.connections import change_source, connect_source, set_paused
from sources.models import Piece, Run
from tests.privacy.helpers import erase, findings, tables_with
from tests.sources.helpers import LEAVE, record, work_off

PARENTS = "Leave › Parents"


@pytest.fixture
def synced(folder):
    folder.write("leave.md", LEAVE)
    folder.write("Parking.md", "The garage opens at six.")
    assert folder.sync() == {"added": 4}
    return folder


def test_a_changed_section_supersedes_and_a_removed_one_is_retired(synced, world):
    old = synced.current[PARENTS]
    synced.edit("leave.md", "16 weeks", "20 weeks")
    (synced.path / "Parking.md").unlink()
    assert synced.sync() == {"changed": 1, "retired": 1, "unchanged": 2}
    assert synced.current[PARENTS].supersedes == old
    assert world.entries.last().channel == "sync"

    synced.edit("leave.md", "20 weeks", "16 weeks")
    synced.write("Parking.md", "The garage opens at six.")
    assert synced.sync() == {"changed": 1, "added": 1, "unchanged": 2}
    assert findings(world) == []


@pytest.mark.parametrize(("days", "named"), [(0, "absence.md"), (30, "leave.md")])
def test_a_renamed_file_keeps_its_memories(synced, days, named):
    before = synced.current
    synced.rename("leave.md", "absence.md")
    synced.edit("absence.md", "16 weeks", "20 weeks")
    with time_machine.travel(timezone.now() + timedelta(days=days)):
        assert synced.sync() == {"moved": 2, "changed": 1, "unchanged": 1}
        assert synced.sync() == {"unchanged": 4}
    assert synced.current["Leave"] == before["Leave"]
    assert synced.current["Leave"].references[0]["title"] == named
    assert synced.current[PARENTS].supersedes == before[PARENTS]


@pytest.mark.parametrize("erased", [False, True])
def test_what_a_reviewer_withdrew_does_not_come_back(synced, world, erased):
    for memory in (synced.current[PARENTS], synced.current["Parking"]):
        erase(world, memory.mid) if erased else retire_memories(world.steward.actor, [memory.mid], "Wrong")
    synced.rename("Parking.md", "Garage.md")
    synced.sync()
    synced.edit("leave.md", "16 weeks", "sixteen weeks")
    assert synced.sync() == {"withheld": 2, "unchanged": 2}
    synced.rename("leave.md", "absence.md")
    assert synced.sync() == {"withheld": 2, "moved": 2}
    assert synced.memories.count() == 4


@pytest.mark.parametrize("waits", [False, True])
def test_a_statement_that_was_retired_alone_stays_retired(folder, world, waits):
    folder.write("Garage.md", "The garage opens at six. Visitors park on level two. Bikes go in the yard.")
    folder.sync()
    old = folder.current["Garage"]
    retire_statement(world.steward.actor, facts(old.mid, old.content)[1].id, "Wrong")
    folder.edit("Garage.md", "at six", "at seven")
    if waits:
        change_source(folder.owner.actor, folder.source.pk, category="policies")
    assert folder.sync() == {"waiting for review" if waits else "changed": 1}
    if waits:
        waiting = folder.memories.get(status="PENDING")
        approve_memory(world.steward.actor, waiting.mid, waiting.version, "Fine")
    new = world.reader.memory(folder.current["Garage"].mid)
    assert "at seven" in new["content"]
    retired = [new["content"][span["start"] : span["end"]] for span in new["retired_spans"]]
    assert retired == ["Visitors park on level two."]


def test_erasure_leaves_neither_text_nor_its_digest(folder, world):
    folder.write("zintrovak.md", "The word is zintrovak.")
    folder.sync()
    piece = Piece.objects.get(origin=folder.source.pk)
    erase(world, piece.memory_id)
    assert not any(map(tables_with, ["zintrovak", piece.content, piece.details, piece.stamp]))


def test_an_empty_missing_or_unreadable_source_retires_nothing(synced):
    synced.write("leave.md", LEAVE.encode("utf-16"))
    assert synced.sync() == {"failed": 1, "unchanged": 1}
    shutil.rmtree(synced.path)
    assert "cannot be read" in synced.sync()
    synced.write("leave.md", "")
    assert "nothing was retired" in synced.sync()
    assert len(synced.current) == 4


def test_a_new_category_affects_only_later_syncs(synced, world):
    change_source(synced.owner.actor, synced.source.pk, category="notes")
    assert synced.sync() == {"unchanged": 4}
    synced.write("Bikes.md", "Bikes go in the yard.")
    for weeks in ("17 weeks", "18 weeks"):
        synced.write("leave.md", LEAVE.replace("16 weeks", weeks))
        assert synced.sync()["waiting for review"] == 1
    assert (synced.current["Bikes"].authority, synced.current[PARENTS].authority) == ("informal", "official")
    reject_memory(world.steward.actor, synced.memories.get(status="PENDING").mid, 1, "No")
    assert synced.sync() == {"unchanged": 5}

    change_source(synced.owner.actor, synced.source.pk, authority="official")
    synced.edit("leave.md", "18 weeks", "19 weeks")
    assert synced.sync()["changed"] == 1
    assert synced.memories.filter(title=PARENTS, status="APPROVED").get().content == "Parents get 19 weeks."


def test_a_moved_memory_has_its_successor_where_it_went(synced, world):
    world.steward.call("update", mid=synced.current[PARENTS].mid, domain="south")
    synced.edit("leave.md", "16 weeks", "20 weeks")
    assert synced.sync()["failed"] == 1
    give_grant(world.operator, synced.owner.user, "south", Scope.READ_WRITE)
    synced.sync()
    assert (synced.current[PARENTS].domain, synced.current[PARENTS].version) == (world.south, 1)


def test_a_decision_that_is_superseded_later(folder):
    folder.write("0001-a.md", record("1. Use Solr", "Accepted"))
    folder.sync()
    folder.edit("0001-a.md", "Accepted", "Superseded by [2](0002-b.md)")
    folder.write("0002-b.md", record("2. Use Vespa", "Accepted"))
    folder.sync()
    first, second, third = folder.memories
    assert (first.superseded_by, second.superseded_by, third.status) == (second, third, "APPROVED")


def test_an_unchanged_source_takes_few_queries(synced, django_assert_max_num_queries):
    for number in range(30):
        synced.write(f"{number}.md", f"Locker {number} is free.")
    synced.sync()
    with django_assert_max_num_queries(60):
        assert synced.sync() == {"unchanged": 34}


def test_a_repository_gives_what_is_committed_and_no_link_is_followed(folder, tmp_path):
    (tmp_path / "outside.md").write_text("Not for import.")
    folder.write("hr/leave.md", LEAVE)
    folder.write("other.md", "Outside the subfolder.")
    (folder.path / "hr/link.md").symlink_to(tmp_path / "outside.md")
    (folder.path / "hr/up").symlink_to(tmp_path)
    folder.commit()
    folder.connect(kind="git", folder="hr")
    folder.edit("hr/leave.md", "16 weeks", "20 weeks")
    assert folder.sync() == {"added": 3, "skipped": 2}
    folder.commit()
    assert folder.sync() == {"changed": 1, "unchanged": 2, "skipped": 2}
    change_source(folder.owner.actor, folder.source.pk, folder="hr/up")
    assert "leads out" in folder.sync()
    change_source(folder.owner.actor, folder.source.pk, branch="missing")
    assert "cannot be read" in folder.sync()


def test_only_allowed_places_are_read(synced, tmp_path, settings, world):
    (synced.path / "out").symlink_to(tmp_path)
    for path in (tmp_path, synced.path / "out", synced.path / "../..", f"{tmp_path}/allowed-not"):
        with pytest.raises(Forbidden, match="allowed folder"):
            connect_source(synced.owner.actor, "north", name="Other", location=str(path))
    with pytest.raises(Forbidden, match="administrator"):
        connect_source(world.steward.actor, "north", name="Other", location=str(synced.path))
    settings.SOURCE_FOLDERS = []
    assert "allowed folder" in synced.sync()


def test_a_repository_that_keeps_its_history_outside_is_refused(folder, tmp_path):
    subprocess.run(["git", "init", "-q", f"--separate-git-dir={tmp_path}/history", folder.path], check=True)
    folder.connect(kind="git")
    assert "allowed folder" in folder.sync()


def test_only_allowed_hosts_can_be_connected(folder, settings):
    """Connecting only checks the address. Nothing is fetched."""
    settings.SOURCE_HOSTS = ["git.invalid"]
    for address in ("https://git.invalid/a/b.git", "git@git.invalid:a/b.git", "ssh://git@git.invalid/a"):
        assert folder.connect(kind="git", location=address).location == address
    for address in ("https://other.invalid/a", "https://git.invalid:8443/a"):
        with pytest.raises(Forbidden):
            folder.connect(kind="git", location=address)
    for address in ("http://git.invalid/a", "https://git.invalid@other.invalid/a", "docs", "file:///a"):
        with pytest.raises(Invalid):
            folder.connect(kind="git", location=address)


def test_the_schedule_and_the_command(synced, world):
    def syncs_after(minutes):
        with time_machine.travel(timezone.now() + timedelta(minutes=minutes)):
            tasks.sync_due()
            work_off()
        return Run.objects.filter(source=synced.source).count()

    assert [syncs_after(30), syncs_after(61)] == [1, 2]
    set_paused(world.steward.actor, synced.source.pk, True)
    assert syncs_after(200) == 2
    call_command("sync", synced.source.pk, stdout=(out := io.StringIO()))
    assert "4 unchanged" in out.getvalue()


def test_a_deactivated_owner_syncs_nothing(synced, world):
    set_active(world.operator, synced.owner.user, False, reason="Left")
    synced.owner = world.steward
    assert "deactivated" in synced.sync()
