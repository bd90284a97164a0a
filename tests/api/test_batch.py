from tests.api.helpers import error
from tests.cast import draft


def test_each_payload_gets_its_own_result_in_order(world):
    old = world.writer.save("The gate opens at nine.")
    payloads = [
        draft("The depot is in Lyon."),
        draft(" "),
        draft("The depot is in Lyon."),
        draft("The depot is in Lyon.", tags=["other"]),
        draft("Lunch is at noon.", domain="global"),
        "text",
        draft("The gate opens at ten.", supersedes=old),
        draft("The gate opens at noon.", supersedes=old),
    ]
    results = world.writer.call("memories/batch", memories=payloads)["results"]
    outcomes = [each["error"]["code"] if "error" in each else each["duplicate"] for each in results]
    assert outcomes == [
        False,
        "invalid",
        True,
        "duplicate",
        "forbidden",
        "invalid",
        False,
        "already_superseded",
    ]
    assert results[2]["receipt"] == results[0]["receipt"]
    assert set(world.reader.mids(query="depot gate lunch")) == {results[0]["mid"], results[6]["mid"]}
    world.verify_chain()


def test_takes_from_none_to_500(world):
    payloads = [draft(f"Bay {number} holds pallets.") for number in range(501)]
    assert error(world.writer.post("memories/batch", memories=payloads)) == (400, "invalid", "memories")
    assert world.writer.call("memories/batch", memories=[])["results"] == []
    results = world.writer.call("memories/batch", memories=payloads[:500])["results"]
    receipts = world.entries.filter(event="memory.saved").values("seq", "chain")
    assert [each["receipt"] for each in results] == list(receipts)
    assert len(receipts) == 500
