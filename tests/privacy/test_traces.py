"""After an erasure its words are nowhere, everything else is as it was, and the ledger accounts for both."""

import subprocess
from zipfile import ZipFile

import pytest
from django.contrib.admin.models import CHANGE, LogEntry
from django.core.management import call_command
from django.db import connection
from django.utils import timezone
from django_q.models import Task

from cerebro_site.postgres.binaries import program
from governance.models import Review
from governance.privacy import journal
from ledger import sql, verify
from memories.actions.decide import reject_memory, retire_memories
from memories.models import Dispute, Embedding, Memory, Passage, Postings
from memories.search.postings import key_of
from tests.cast import RULE, draft
from tests.privacy.helpers import approved, erase, findings, history, hold, rare_word, tables_with


def plain_dump():
    arguments, variables = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    return subprocess.check_output([program("pg_dump"), *arguments[1:]], env=variables, text=True)


def decide(world, decision, reason, **more):
    world.settle()
    [review] = Review.objects.filter(organization=world.organization, resolution="")
    versions = dict(Memory.objects.filter(mid__in=review.mids).values_list("mid", "version"))
    world.steward.call(
        f"reviews/{review.pk}/resolve", decision=decision, reason=reason, versions=versions, **more
    )


def test_a_memory_that_was_edited_searched_reviewed_and_superseded(committed_world, tmp_path, caplog):
    world, word = committed_world, rare_word()
    caplog.set_level("DEBUG")
    mid = world.writer.save(
        f"Friday releases are allowed. The code word is {word}.",
        title=f"Releases and {word}",
        tags=[word],
        metadata={word: word},
        references=[{"url": f"https://wiki.example/{word}", "title": word}],
        reason=f"Heard {word}",
    )
    for ending in ("for now", "this year"):
        content = f"Friday releases are allowed. The code word is {word} {ending}."
        world.writer.call("update", mid=mid, content=content, reason=f"More on {word}")
    assert world.writer.call("search", query=word)["found"]
    world.writer.save("Friday releases are forbidden.")
    decide(world, "keep_both", f"{word} is an exception")
    successor = world.writer.save("There is no code word.", supersedes=mid, reason=f"Drop {word}")
    hashes = {version["content_hash"] for version in history(world.writer, mid)}
    salts = set(Memory.history.filter(mid=mid).values_list("salt", flat=True))
    assert word in plain_dump()

    approved(world, mids=[mid])
    world.settle()

    export = tmp_path / "export.zip"
    call_command("export", export, organization=world.organization.slug)
    with ZipFile(export) as archive:
        exported = b"".join(map(archive.read, archive.namelist())).decode()
    for place in (plain_dump(), exported, caplog.text, journal.path_of(world.organization.pk).read_text()):
        assert not [trace for trace in (word, *hashes, *salts) if trace in place]
    assert world.writer.memory(successor)["content"] == "There is no code word."
    assert findings(world) == []
    assert verify.check(export, verify.Kept(None, None)) == verify.Verdict(verify.Proved.SELF_CONSISTENT)


def test_the_index_forgets_its_terms_and_vectors(world):
    mid = world.writer.save("zintrovak")
    world.settle()
    own = {"organization_id": world.organization.pk}
    assert Postings.objects.filter(term=key_of("zintrovak"), **own).exists()
    assert Embedding.objects.filter(**own).exists()
    erase(world, mid)
    assert not any(model.objects.filter(**own).exists() for model in (Postings, Passage, Embedding))


def superseding(world, mid, reason):
    world.writer.save("The depot has moved", supersedes=mid, reason=reason)


def retiring_with_another(world, mid, reason):
    retire_memories(world.steward.actor, [mid, world.writer.save("Lunch is at noon")], reason)


def winning_a_review(world, mid, reason):
    world.writer.save("Friday releases are forbidden.")
    decide(world, "keep_one", reason, keep=mid)


def being_merged(world, mid, reason):
    world.writer.save("Friday releases are forbidden.")
    decide(world, "merge", reason, title="Releases", content="Friday releases need a second approver.")


@pytest.mark.parametrize("change", [superseding, retiring_with_another, winning_a_review, being_merged])
def test_a_reason_goes_from_every_record_that_the_same_change_wrote_it_on(world, change):
    word = rare_word()
    mid = world.writer.save("Friday releases are allowed.")
    change(world, mid, f"Because of {word}")
    others = Memory.history.filter(organization=world.organization).exclude(mid=mid)
    texts = list(others.values_list("title", "content", "version"))

    erase(world, mid)

    assert tables_with(word) == []
    assert list(others.values_list("title", "content", "version")) == texts
    assert findings(world) == []


def test_erasing_a_replacement_takes_its_reason_from_what_it_replaced(world):
    word, old = rare_word(), world.writer.save("Depot is in Lyon", reason="From the lease")
    erase(world, world.writer.save(f"Depot is in {word}", supersedes=old, reason=f"Moved to {word}"))
    assert tables_with(word) == []
    assert [version["reason"] for version in history(world.writer, old)] == ["From the lease", ""]
    assert findings(world) == []


def test_an_erasure_looks_versions_up_and_reads_no_whole_history(world):
    world.writer.call("memories/batch", memories=[draft(f"Depot {number} is shut") for number in range(200)])
    mid = world.writer.save("She paddles a kayak", subject="Ada", reason="From her form")
    sql.run("ANALYZE memories_historicalmemory")
    connection.cursor().execute("SET LOCAL enable_seqscan = off")
    read = "SELECT seq_tup_read + idx_tup_fetch FROM pg_stat_xact_user_tables WHERE relname = %s"
    [(before,)] = sql.run(read, ["memories_historicalmemory"])
    erase(world, mid)
    [(after,)] = sql.run(read, ["memories_historicalmemory"])
    assert 0 < after - before < 100


def test_a_rejection_leaves_no_trace(world):
    word = rare_word()
    mid = world.writer.save(f"Never mention {word}", knowledge_type_id=RULE)
    reject_memory(world.steward.actor, mid, 1, f"{word} is public")
    erase(world, mid)
    assert tables_with(word) == []


def test_a_reason_that_is_equal_by_chance_or_under_a_hold_stays(world):
    mid, other = (
        world.writer.save(text, reason="From the wiki") for text in ("Depot is in Lyon", "Lunch at noon")
    )
    successor = world.writer.save("Depot is in Porto", supersedes=mid, reason="Moved")
    hold(world, mids=[successor])
    erase(world, mid)
    assert [history(world.writer, each)[0]["reason"] for each in (other, successor)] == [
        "From the wiki",
        "Moved",
    ]


@pytest.mark.parametrize("when", ["before", "after"])
def test_text_whose_reason_was_removed_is_still_proved(world, when):
    old = world.writer.save("Depot is in Lyon")
    new = world.writer.save("Depot is in Porto", supersedes=old, reason="Moved")
    if when == "after":
        erase(world, old)
    Memory.history.filter(mid=new).update(content="Depot is in Oslo")
    if when == "before":
        erase(world, old)
    assert any(new in message and "differs in: text" in message for message in findings(world))


def test_an_open_conflict_closes_at_once(world):
    mid = world.writer.save("Friday releases are allowed.")
    world.writer.save("Friday releases are forbidden.")
    world.settle()
    assert Dispute.objects.filter(memory=mid).exists()
    erase(world, mid)
    assert world.steward.get("reviews").json()["results"] == []
    assert not Dispute.objects.filter(organization_id=world.organization.pk).exists()


def test_the_admins_log_and_failed_tasks_are_cleared(world):
    word, now = rare_word(), timezone.now()
    mid = world.writer.save(word)
    LogEntry.objects.create(user=world.steward.user, object_id=mid, object_repr=word, action_flag=CHANGE)
    Task.objects.create(id="1", name="a", func="f", result=word, started=now, stopped=now, success=False)
    erase(world, mid)
    assert tables_with(word) == []
    assert not Task.objects.exists()
