import json
import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from ledger.models import Access
from memories import tasks
from memories.cognition import deriving
from memories.cognition.commitments import CUE, is_commitment
from memories.cognition.patterns import patterns
from memories.models import Derivation
from tests.api.helpers import in_days
from tests.derived.helpers import INCIDENTS, PROMISE, derive, derived, retire, sources
from tests.privacy.helpers import consent, erase, findings, tables_with


def incidents(member, **fields):
    return [member.save(text, title=f"Incident {n}", **fields) for n, text in enumerate(INCIDENTS)]


@pytest.mark.parametrize(
    "statement",
    [
        PROMISE,
        "We'll never sell customer data.",
        "Team Kite will review access every quarter.",
        "We are committed to publishing each postmortem.",
        "The platform team will retire the old cluster by 30 June.",
        "We plan to open a depot in Porto.",
        "- Lena will send the capacity report on Mondays.",
        "Acme commits to 99.9% uptime.",
        "We agreed to freeze deploys in December.",
        "We will not sell customer data.",
        "From now on we review each change in pairs.",
        'We will always call it "Acme Cloud".',
    ],
)
def test_commitments(statement):
    assert is_commitment(statement)
    assert re.search(CUE.replace(r"\m", r"\b").replace(r"\M", r"\b"), statement, re.I)


@pytest.mark.parametrize(
    "statement",
    [
        "We will use PostgreSQL.",
        "The job will run every day.",
        "We do not promise a date.",
        "A team member will invite them to the monthly call.",
        "Tell people how we plan to use their data.",
        "We will probably move by March.",
        "Always commit to the main branch.",
        'Never write "we guarantee delivery".',
        "Backups will run every night.",
        "It will never match.",
        "Payment will be taken monthly.",
    ],
)
def test_what_is_no_commitment(statement):
    assert not is_commitment(statement)


@pytest.mark.parametrize(
    "texts",
    [
        INCIDENTS[:2],
        [INCIDENTS[0]] * 3,
        [f"Attendees: Priya, Tom, Lena, Marco\n\nWeek {n} was quiet." for n in range(3)],
        [" ".join(INCIDENTS)],
        [*INCIDENTS[:2], "The nightly export has not failed with a full disk."],
        ["The export runs nightly.", "The export is a CSV file.", "Finance reads the export."],
    ],
)
def test_what_is_no_pattern(texts):
    assert patterns({f"mid_{n}": text for n, text in enumerate(texts)}) == []


def test_a_pattern_quotes_and_links_its_sources(world):
    mids = incidents(world.writer)
    tasks.derive()
    [schema] = derived(world.reader, "Schema")
    assert (schema["kind"], schema["authority"], schema["domain"]) == ("Schema", "informal", "north")
    assert [source["mid"] for source in schema["sources"]] == mids
    for source, text in zip(schema["sources"], INCIDENTS, strict=True):
        quote = text[source["start"] : source["end"]]
        assert "nightly export" in quote
        assert f"> {quote}\n— Incident" in schema["content"]
    assert world.reader.memory(schema["mid"]) == schema
    given = Access.objects.filter(user_id=world.reader.user.pk, with_content=True)
    assert set(given.values_list("subject", flat=True)) == set(mids)
    assert findings(world) == []


def test_a_commitment_keeps_its_exception_and_is_found_by_its_source(world):
    mid = world.writer.save(
        f"The desk has moved.\n\n{PROMISE} However, holidays do not count.", tags=["desk"]
    )
    other = world.writer.save("We plan to open a depot in Porto.")
    derive(world)
    [intention] = derived(world.reader, "Intention", query="complaint")
    assert intention["content"].startswith(f"> {PROMISE} However, holidays do not count.\n— ")
    assert (sources(intention), intention["score"] > 0) == ({mid}, True)
    assert world.reader.mids(kind="Intention", tags="desk") == [intention["mid"]]
    assert derived(world.reader, "Intention", domain="global") == []
    assert world.reader.call("search", query="complaint", kind="Intention")["ranking"] == [mid]
    first = world.reader.call("load", mode="list", kind="Intention", limit=1)
    second = world.reader.call("load", mode="list", kind="Intention", limit=1, cursor=first["next_cursor"])
    assert sources(first["memories"][0]) | sources(second["memories"][0]) == {mid, other}
    assert (second["next_cursor"], "content" in second["memories"][0]) == (None, False)


def test_they_change_no_other_reply_and_leave_no_backlog(world):
    incidents(world.writer)
    world.writer.save(PROMISE)
    assert world.reader.token
    world.settle()
    asked = [("load", {"mode": "list"}), ("load", {"query": "export"}), ("search", {"query": "complaint"})]
    before = [world.reader.call(verb, **payload) for verb, payload in asked]
    derive(world)
    assert Derivation.objects.filter(domain=world.north).count() == 2
    assert [world.reader.call(verb, **payload) for verb, payload in asked] == before
    assert world.reader.get("status").json()["backlog"] == 0


def test_only_current_shared_memory_of_one_domain_counts(world):
    writer = world.writer
    consent(world, "Ada")
    for text in INCIDENTS[:2]:
        writer.save(text)
    unfit = [{"scope": "private"}, {"authority": "policy"}, {"subject": "Ada"}, {"expires_at": in_days(-1)}]
    for number, fields in enumerate(unfit):
        writer.save(f"{INCIDENTS[2]} {PROMISE}", title=f"Note {number}", **fields)
    writer.save(INCIDENTS[2], domain="south")
    derive(world)
    assert not Derivation.objects.filter(organization_id=world.organization.pk).exists()


def test_those_who_cannot_read_the_sources_see_nothing(world):
    incidents(world.writer, domain="south")
    derive(world)
    [schema] = derived(world.writer, "Schema")
    for member in (world.reader, world.stranger, world.superuser):
        assert derived(member, "Schema") == derived(member, "Schema", query="export") == []
        assert member.post("load", mid=schema["mid"]).json() == member.post("load", mid="mid_0").json()


@pytest.mark.parametrize(
    "change",
    [
        {"status": "INACTIVE"},
        {"domain": "south"},
        {"content": "All was well that night."},
        {"subject": "Ada"},
        "statement",
        "erase",
    ],
    ids=str,
)
def test_it_is_withdrawn_the_moment_that_a_source_changes(world, change):
    mid = incidents(world.writer)[0]
    derive(world)
    [schema] = derived(world.writer, "Schema")
    if change == "erase":
        erase(world, mid)
        assert tables_with("because the disk was full") == []
    elif change == "statement":
        retire(world.writer, mid, "export")
    else:
        world.writer.call("update", mid=mid, **change)
    assert derived(world.writer, "Schema") == []
    assert world.writer.refused("load", mid=schema["mid"]) == (404, "not_found")
    derive(world)
    assert not Derivation.objects.filter(organization_id=world.organization.pk).exists()


def test_it_expires_with_its_source(world):
    world.writer.save(PROMISE, expires_at=in_days(1))
    derive(world)
    assert derived(world.reader, "Intention")
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert derived(world.reader, "Intention") == []


def test_a_pattern_grows_outlasts_newer_memories_and_is_found_again_without_a_source(world, monkeypatch):
    mids = incidents(world.writer)
    derive(world)
    mids.append(world.writer.save("Today the nightly export failed, as the disk is full."))
    derive(world)
    [grown] = derived(world.reader, "Schema")
    assert sources(grown) == set(mids)
    monkeypatch.setattr(deriving, "LATEST", 1)
    world.writer.save("The depot is in Lyon.")
    derive(world)
    assert derived(world.reader, "Schema") == [grown]
    world.writer.call("update", mid=mids[0], status="INACTIVE")
    derive(world)
    [rest] = derived(world.reader, "Schema")
    assert sources(rest) == set(mids[1:])
    assert mids[0] not in json.dumps(rest)


def test_a_run_takes_on_only_what_is_new(world, monkeypatch, django_assert_num_queries):
    world.writer.save(PROMISE)
    monkeypatch.setattr(deriving, "ENTRIES", world.ledger.seq - 1)
    deriving.catch_up(world.organization.pk)
    assert not Derivation.objects.filter(domain=world.north).exists()
    deriving.catch_up(world.organization.pk)
    assert Derivation.objects.filter(domain=world.north).exists()
    with django_assert_num_queries(5):
        deriving.catch_up(world.organization.pk)
