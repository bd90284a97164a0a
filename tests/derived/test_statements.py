import json
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from governance.models import Review
from governance.proof import search_index
from memories.actions.decide import approve_memory
from memories.actions.statements import restore_statement, retire_statement
from memories.facts import facts
from memories.models import Memory
from tests.cast import RULE, draft
from tests.derived.helpers import GATEWAY, NOTE, id_of, retire, retired_texts, save_note, statements
from tests.privacy.helpers import erase, findings, tables_with

SUCCESSOR = "The gateway stays open until December."


def test_a_release_note_gives_the_original_and_three_facts(world):
    mid = save_note(world.writer, authority="team")
    found = statements(world.reader, mid)
    assert [each["text"] for each in found] == NOTE.splitlines()[4:]
    assert len({each["id"] for each in found}) == 3
    for each in found:
        assert NOTE[each["start"] : each["end"]] == each["text"]
        assert (each["kind"], each["scope"], each["authority"]) == ("Fact", "shared", "team")
    assert world.reader.memory(found[1]["id"])["statements"] == [found[1]]
    assert world.reader.mids(query="quillfern gateway") == world.reader.mids(mode="list") == [mid]


@pytest.mark.parametrize(
    "text",
    ["# A heading only", "Who owns billing?", "Hello", "```\nmake all\n```", "| A | B |\n|---|---|", "12 34"],
)
def test_text_with_no_statement_yields_none(text):
    assert facts("mid_1", text) == []


def test_the_trimmings_of_a_note_are_no_statements():
    note = (
        "Hi all,\n\n![build status](b.svg)\n\n**Breaking changes**\n\nExports are CSV\n\nAction items\n"
        "- Tom rotates keys\n\n<!-- made by a tool -->\n\n[12]: https://example.org/12\n\nBest regards,\nTom"
    )
    assert [note[start:end] for _, start, end in facts("mid_1", note)] == [
        "Exports are CSV",
        "- Tom rotates keys",
    ]


def test_a_retired_statement_is_not_found_or_quoted_and_the_others_are(world):
    mid = save_note(world.writer)
    world.reader.memory(mid)
    statement_id = id_of(world.writer, mid)
    assert world.writer.call("update", mid=statement_id, status="INACTIVE")["updated_fields"] == [
        "retired_spans"
    ]
    assert world.writer.call("update", mid=statement_id, status="INACTIVE")["updated_fields"] == []
    assert [each["mid"] for each in world.reader.call("init")["corrections"]] == [mid]
    for _ in ("by words", "with vectors"):
        assert world.reader.mids(query="quillfern") == []
        reply = world.reader.call("search", query="How are invoices sent?")
        assert "PDF" in reply["answer"]
        assert "quillfern" not in json.dumps(reply)
        assert all(NOTE[c["start"] : c["end"]] == c["quote"] for c in reply["citations"])
        world.settle()
    memory = world.reader.memory(mid)
    assert (memory["content"], memory["status"], memory["version"]) == (NOTE, "APPROVED", 2)
    assert retired_texts(world.reader, mid) == [GATEWAY]
    assert [each["status_reason"] for each in statements(world.reader, mid)] == ["", "retired", ""]


def test_it_is_not_quoted_as_context_or_in_shortened_content(world):
    filler = "".join(f"Shelf {number} holds the spare parts of line {number}.\n\n" for number in range(30))
    text = f"Refunds take ten days. However, quillfern orders are exempt. Refunds go to the card.\n\n{filler}"
    mid = save_note(world.writer, text)
    assert "quillfern" in world.reader.call("search", query="How many days do refunds take?")["answer"]
    retire(world.writer, mid)
    asked = {"query": "How many days do refunds take?"}
    for verb, payload in [("search", asked), ("load", asked), ("load", {})]:
        for max_chars in (100, 1200):
            reply = json.dumps(world.reader.call(verb, **payload, max_chars=max_chars))
            assert "ten days" in reply
            assert "quillfern" not in reply


def test_a_superseded_statement_points_to_its_successor(world):
    mid = save_note(world.writer)
    statement_id = id_of(world.writer, mid)
    new = world.writer.save(SUCCESSOR, supersedes=statement_id)
    memory = world.reader.memory(mid)
    assert (memory["status"], memory["superseded_by"]) == ("APPROVED", None)
    assert [(s["id"], s["superseded_by"]) for s in memory["retired_spans"]] == [(statement_id, new)]
    assert world.writer.save(SUCCESSOR, supersedes=statement_id) == new
    other = id_of(world.writer, mid, "Invoices")
    assert world.writer.refused("save", **draft(SUCCESSOR, supersedes=other)) == (409, "duplicate")
    rival = draft("The gateway closes today.", supersedes=statement_id)
    assert world.writer.refused("save", **rival) == (409, "already_superseded")
    assert world.writer.refused("update", mid=statement_id, status="APPROVED") == (403, "needs_person")
    restore_statement(world.steward.actor, statement_id, "A mistake")
    assert mid in world.reader.mids(query="quillfern")


def test_a_successor_that_the_reader_may_not_see_is_not_named(world):
    mid = save_note(world.writer)
    new = world.writer.save(SUCCESSOR, domain="south", supersedes=id_of(world.writer, mid))
    assert retired_texts(world.reader, mid) == [GATEWAY]
    assert new not in json.dumps(world.reader.call("load", mid=mid, statements=True))


def test_a_retirement_survives_edits_and_reindexing(world):
    mid = save_note(world.writer)
    statement_id = retire(world.writer, mid)
    renumbered = "1. Prices stay the same.\n2. The quillfern gateway\n   closes in March\n"
    world.writer.call("update", mid=mid, content=renumbered)
    assert id_of(world.writer, mid) == statement_id
    assert retired_texts(world.reader, mid) == ["2. The quillfern gateway\n   closes in March"]
    world.writer.call("update", mid=mid, content="Prices stay the same.")
    assert retired_texts(world.reader, mid) == []
    world.writer.call("update", mid=mid, content=NOTE)
    search_index.rebuild(world.organization.pk, [world.north.pk], lambda items, *_: items)
    world.settle()
    assert retired_texts(world.reader, mid) == [GATEWAY]
    assert world.reader.mids(query="quillfern") == []
    assert world.writer.refused("update", mid=mid, content=GATEWAY) == (409, "last_statement")


def test_of_two_equal_statements_one_is_retired_until_an_edit_confuses_them(world):
    text = "# EU\nRefunds take ten days.\n# US\nRefunds take ten days.\n# All\nShipping is free.\n"
    mid = save_note(world.writer, text)
    world.writer.call("update", mid=statements(world.writer, mid)[1]["id"], status="INACTIVE")
    world.writer.call("update", mid=mid, content=f"Prices are net.\n{text}")
    assert [each["status_reason"] for each in statements(world.reader, mid)] == ["", "", "retired", ""]
    world.writer.call("update", mid=mid, content=text.partition("# US\n")[2])
    assert retired_texts(world.reader, mid) == ["Refunds take ten days."]


def test_retiring_a_statement_ends_its_conflict(world):
    mid = save_note(world.writer, "Friday releases are allowed. Release notes go in the wiki.")
    other = world.writer.save("Friday releases are forbidden.")
    world.settle()
    assert world.reader.memory(other)["disputed_by"] == [mid]
    retire(world.writer, mid, "Friday")
    world.settle()
    assert world.reader.memory(other)["disputed_by"] == []


def test_the_edit_window_limits_only_undoing(world):
    mid = save_note(world.writer)
    statement_id = retire(world.writer, mid)
    world.writer.call("update", mid=statement_id, status="APPROVED")
    assert world.reader.mids(query="quillfern") == [mid]
    with time_machine.travel(timezone.now() + timedelta(days=16)):
        retire(world.writer, mid)
        assert world.writer.refused("update", mid=statement_id, status="APPROVED") == (403, "needs_person")


def test_a_statement_of_a_policy_needs_a_person(world):
    mid = save_note(world.steward, authority="policy")
    statement_id = id_of(world.writer, mid)
    assert world.writer.refused("update", mid=statement_id, status="INACTIVE") == (403, "needs_person")
    reply = world.writer.call("save", **draft(SUCCESSOR, authority="policy", supersedes=statement_id))
    assert (reply["status_reason"], retired_texts(world.reader, mid)) == ("awaiting_approval", [])
    world.settle()
    start, end = Review.objects.get(organization=world.organization).spans[0]
    assert NOTE[start:end] == GATEWAY
    approve_memory(world.steward.actor, reply["mid"], 1)
    assert (world.reader.memory(mid)["status"], retired_texts(world.reader, mid)) == ("APPROVED", [GATEWAY])


def test_what_cannot_end_a_statement(world):
    writer, mid = world.writer, save_note(world.writer)
    statement_id = id_of(writer, mid)
    lower = writer.call("save", **draft(SUCCESSOR, authority="informal", supersedes=statement_id))
    assert lower["status_reason"] == "conflict"
    private = draft("It is open.", scope="private", supersedes=statement_id)
    assert writer.refused("save", **private) == (400, "invalid")
    assert writer.refused("update", mid=statement_id, content="Other words.") == (400, "invalid")
    assert writer.refused("update", mid=f"{mid}.0", status="INACTIVE") == (404, "not_found")
    assert writer.refused("load", mid=f"{mid}.0") == (404, "not_found")
    assert world.reader.refused("update", mid=statement_id, status="INACTIVE") == (403, "forbidden")
    for verb, more in [("load", {}), ("update", {"status": "INACTIVE"})]:
        hidden, absent = (world.outsider.post(verb, mid=name, **more) for name in (statement_id, "mid_0.0"))
        assert (hidden.status_code, hidden.json()) == (404, absent.json())
    assert retired_texts(writer, mid) == []

    rule = id_of(writer, save_note(world.steward, knowledge_type_id=RULE, domain="south"))
    assert world.steward.refused("update", mid=rule, status="INACTIVE") == (409, "immutable")
    only = id_of(writer, writer.save("The quillfern is green."))
    assert writer.refused("update", mid=only, status="INACTIVE") == (409, "last_statement")


def test_the_ledger_proves_a_retirement_without_its_hash_and_erasure_removes_it(world):
    mid = save_note(world.writer)
    statement_id = id_of(world.writer, mid)
    retire_statement(world.steward.actor, statement_id, "Out of date")
    digest = statement_id.partition(".")[2]
    assert world.entries.last().event == "memory.statement_retired"
    assert sorted(tables_with(digest)) == ["memories_historicalmemory", "memories_memory"]
    assert findings(world) == []
    kept = Memory.objects.get(mid=mid).retirements
    Memory.objects.filter(mid=mid).update(retirements=[])
    assert "retirements" in findings(world)[0]
    Memory.objects.filter(mid=mid).update(retirements=kept)
    erase(world, mid)
    assert (tables_with(digest), findings(world)) == ([], [])


def test_entries_from_before_statements_still_pass(world, monkeypatch):
    with monkeypatch.context() as earlier:
        state, added = Memory.ledger_state, ("retirements", "supersedes_offset")
        earlier.setattr(Memory, "TEXT", Memory.TEXT[: Memory.TEXT.index("retirements")])
        earlier.setattr(
            Memory, "ledger_state", lambda m: {k: v for k, v in state(m).items() if k not in added}
        )
        mid = save_note(world.writer)
    retire(world.writer, mid)
    assert findings(world) == []


@pytest.mark.parametrize(
    ("title", "repeats"),
    [
        ("The locker word is quillfern", True),
        ("Locker word: quillfern", True),
        ("The locker word is quillfern, and the night po…", True),
        ("Locker word", False),
    ],
)
def test_a_title_that_repeats_a_retired_statement_goes_with_it(world, title, repeats):
    secret = "The locker word is quillfern" + ", and the night porter changes it weekly" * ("…" in title)
    agent, content = world.writer, f"{secret}. Bicycles are kept in the yard."
    mid = agent.save(content, title=title)
    statement_id = statements(agent, mid)[0]["id"]
    agent.call("update", mid=statement_id, status="INACTIVE")
    assert agent.mids(query="locker") == ([] if repeats else [mid])
    answer = agent.call("search", query="Where are bicycles kept?")
    assert answer["citations"][0]["title"] == ("[…]" if repeats else title)
    told = [answer, agent.call("init")["last_saved_memories"]]
    assert "quillfern" not in json.dumps(told + [agent.call("load", mode=m) for m in ("list", "digest")])
    assert agent.memory(mid)["title"] == title
    agent.call("update", mid=mid, title="Yard")
    assert agent.call("load", mode="titles")["titles"] == {mid: "Yard"}
