import pytest

from memories.actions.decide import retire_memories
from tests.api.helpers import NO_SUCH_MID, error, in_days, message, standing

LINKS = [{"url": "https://example.org/one"}]


@pytest.fixture
def mid(world):
    return world.writer.save("The depot is in Lyon.", references=LINKS, expires_at=in_days(100), tags=["a"])


def test_each_field_changes_alone(world, mid):
    changes = {
        "title": "Depot",
        "content": "The depot is in Lille.",
        "domain": "south",
        "knowledge_type_id": 3,
        "references": [{"url": "http://example.org/two", "role": "source"}],
        "expires_at": "2200-01-01T00:00:00Z",
        "parent_mid": world.writer.save("Logistics has three sites."),
        "tags": [],
        "metadata": {"floor": 2},
        "status": "INACTIVE",
    }
    follows = {"content": {"content_hash"}, "status": {"status_reason"}, "knowledge_type_id": {"kind"}}
    for version, (field, value) in enumerate(changes.items(), start=2):
        before = world.writer.memory(mid)
        reply = world.writer.call("update", mid=mid, **{field: value})
        after = world.writer.memory(mid)
        assert (reply["updated_fields"], reply["version"], after[field]) == ([field], version, value)
        assert {key for key in after if after[key] != before[key]} == {
            field,
            "version",
            *follows.get(field, ()),
        }
        assert reply["receipt"] == {"seq": world.ledger.seq, "chain": world.ledger.chain}


def test_the_reply_says_unchanged_of_what_was_not_touched(world, mid):
    def told(**changes):
        reply = world.writer.call("update", mid=mid, **changes)
        return reply["references_saved"], reply["embedding_status"], reply["parent_mid"]

    parent = world.writer.save("Logistics has three sites.")
    assert told(tags=["b"]) == ("unchanged",) * 3
    assert told(references=LINKS * 2, content="It moved.", parent_mid=parent) == (2, "pending", parent)
    assert told(clear_references=True, parent_mid="") == (0, "unchanged", None)


def test_sending_what_is_there_changes_nothing(world, mid):
    seq = world.ledger.seq
    same = {"content": "The depot is in Lyon.", "references": LINKS, "domain": "NORTH", "status": "APPROVED"}
    reply = world.writer.call("update", mid=mid, **same, title=None, tags=None)
    assert (reply["updated_fields"], reply["version"], world.ledger.seq) == ([], 1, seq)


def test_an_empty_string_clears_and_null_gets_that_advice(world, mid):
    world.writer.call("update", mid=mid, parent_mid=world.writer.save("Logistics has three sites."))
    for field in ("expires_at", "parent_mid"):
        response = world.writer.post("update", mid=mid, **{field: None})
        assert error(response) == (400, "invalid", field)
        assert '""' in message(response)
        world.writer.call("update", mid=mid, **{field: ""})
        assert world.writer.memory(mid)[field] is None


def test_refusals_change_nothing(world, mid):
    before = world.writer.memory(mid)
    for changes, refusal in [
        ({}, (400, "invalid", None)),
        ({"reason": "Because", "title": None}, (400, "invalid", None)),
        ({"references": []}, (400, "invalid", "references")),
        ({"references": LINKS, "clear_references": True}, (400, "invalid", "clear_references")),
        ({"status": "PENDING"}, (400, "invalid", "status")),
        ({"content": " "}, (400, "invalid", "content")),
        ({"title": "a" * 501}, (400, "invalid", "title")),
        ({"title": "New", "domain": "global"}, (403, "forbidden", "domain")),
        ({"title": "New", "parent_mid": NO_SUCH_MID}, (404, "not_found", "parent_mid")),
        ({"title": "New", "mid": NO_SUCH_MID}, (404, "not_found", "mid")),
        *(({key: "x"}, (400, "unknown_key", key)) for key in ("author", "scope", "authority", "created_at")),
    ]:
        assert error(world.writer.post("update", **{"mid": mid} | changes)) == refusal
    assert world.writer.memory(mid) == before


def test_a_move_needs_to_write_in_both_domains(world, mid):
    for number, scopes in enumerate([("read_only", "read_write"), ("read_write", "read_only")]):
        mover = world.add(f"mover{number}", agent=True, north=scopes[0], south=scopes[1])
        assert mover.refused("update", mid=mid, domain="south") == (403, "forbidden")
    world.writer.call("update", mid=mid, domain="south")
    assert world.reader.mids(query="depot") == []
    assert world.writer.mids(query="depot", domain="south") == [mid]


def test_parents_form_no_cycle(world, mid):
    child = world.writer.save("Bay one is for pallets.", parent_mid=mid)
    grandchild = world.writer.save("Rack one is blue.", parent_mid=child)
    for parent in (mid, child, grandchild):
        assert error(world.writer.post("update", mid=mid, parent_mid=parent)) == (
            400,
            "invalid",
            "parent_mid",
        )


def test_a_stale_hash_is_refused_and_the_refusal_is_on_record(world, mid):
    read = world.writer.memory(mid)["content_hash"]
    world.colleague.call("update", mid=mid, content="The depot is in Lille.", if_content_hash=read)
    response = world.writer.post("update", mid=mid, content="It is in Porto.", if_content_hash=read)
    assert error(response) == (409, "precondition_failed", "if_content_hash")
    assert world.writer.memory(mid)["content"] == "The depot is in Lille."
    assert list(world.entries.filter(operation="put_if").values_list("event", "user_id")) == [
        ("memory.changed", world.colleague.user.pk),
        ("memory.precondition_failed", world.writer.user.pk),
    ]
    world.verify_chain()


def test_what_is_retired_is_gone_at_once_by_word_and_by_paraphrase(world):
    mid = world.writer.save("The locker word is quillfern")
    world.settle()
    queries = "quillfern", "secret phrase that opens the cabinet"
    assert [world.reader.mids(query=query) for query in queries] == [[mid], [mid]]
    world.writer.call("update", mid=mid, status="INACTIVE")
    for query in queries:
        assert world.reader.mids(query=query) == world.reader.call("search", query=query)["ranking"] == []
    assert standing(world.reader.memory(mid)) == ("INACTIVE", "retired")


def test_old_words_are_gone_at_once_after_an_edit(world, mid):
    world.writer.call("update", mid=mid, title="Site", content="The warehouse is in Lille.")
    assert (world.reader.mids(query="Lyon"), world.reader.mids(query="Lille")) == ([], [mid])


def test_reactivating_undoes_only_a_retirement_made_through_update(world, mid):
    world.writer.call("update", mid=mid, status="INACTIVE")
    assert standing(world.colleague.call("update", mid=mid, status="APPROVED")) == ("APPROVED", "")
    assert world.reader.mids(query="depot") == [mid]

    retire_memories(world.steward.actor, [mid], "Wrong")
    superseded = world.writer.save("The gate opens at nine.")
    world.writer.save("The gate opens at ten.", supersedes=superseded)
    expired = world.writer.save("The sale is on.", expires_at=in_days(-1))
    for other in (mid, superseded, expired):
        world.writer.call("update", mid=other, status="INACTIVE")
        assert world.writer.refused("update", mid=other, status="APPROVED") == (409, "not_reversible")


def test_retiring_and_reactivating_does_not_free_a_placeholder(world):
    mid = world.writer.save("TBD")
    assert world.writer.refused("update", mid=mid, status="APPROVED") == (409, "not_reversible")
    world.writer.call("update", mid=mid, status="INACTIVE")
    assert standing(world.writer.call("update", mid=mid, status="APPROVED")) == ("PENDING", "phantom")
