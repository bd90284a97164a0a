from ledger import sql
from memories.models import Dispute
from memories.search import embedding, vectors
from memories.search.embedding import IN_A_REQUEST
from memories.search.vectors import candidates
from tests.api.helpers import cited, error
from tests.cast import draft


def test_a_paraphrase_is_answered_with_an_exact_and_attributed_quotation(world):
    sentence = "Refunds above 500 euros need the approval of the finance team."
    content = "😀 Parking is free for visitors.\r\n\r\n" + sentence + "\r\n\r\nThe canteen closes at three."
    links = [{"url": "https://example.org/refunds"}]
    mid = world.writer.save(content, title="Handbook", references=links, authority="team")
    world.settle()
    reply = world.reader.call("search", query="Who signs off on large refunds?", max_chars=70)
    start = content.index(sentence)
    assert reply["found"] is True
    assert reply["citations"] == [
        {
            "mid": mid,
            "version": 1,
            "title": "Handbook",
            "domain": "north",
            "authority": "team",
            "quote": sentence,
            "start": start,
            "end": start + len(sentence),
            "references": links,
            "disputed_by": [],
        }
    ]
    assert reply["answer"] == f"> {sentence}\n— Handbook (north, {mid}, version 1)"


def test_a_quotation_keeps_its_exception(world):
    world.writer.save("Parking is free. Refunds are paid within 14 days. However, sale items are excluded.")
    world.settle()
    assert "sale items are excluded" in world.reader.call("search", query="When are refunds paid?")["answer"]


def test_says_when_nothing_relevant_is_stored(world):
    world.writer.save("Refunds above 500 euros need the approval of the finance team.")
    world.settle()
    reply = world.reader.call("search", query="How do penguins survive the winter?")
    assert (reply["found"], reply["citations"], reply["answer"]) == (False, [], "Nothing is stored on this.")


def test_a_save_is_found_by_its_meaning_before_the_worker_has_run(world):
    mid = world.writer.save("Refunds above 500 euros need the approval of the finance team.")
    assert cited(world.reader, "Who signs off on large reimbursements?") == {mid}


def test_a_save_is_found_when_the_worker_embeds_it_in_the_middle_of_a_search(world, monkeypatch):
    mid = world.writer.save("Refunds above 500 euros need the approval of the finance team.")

    def then_the_worker(*arguments):
        found = candidates(*arguments)
        world.settle()
        return found

    monkeypatch.setattr(vectors, "candidates", then_the_worker)
    assert cited(world.reader, "Who signs off on large reimbursements?") == {mid}


def test_a_search_is_answered_when_it_cannot_store_a_vector(world, monkeypatch):
    world.writer.save("Refunds above 500 euros need the approval of the finance team.")
    monkeypatch.setattr(embedding, "embed", lambda *_: sql.run("DO $$ BEGIN RAISE disk_full; END $$"))
    reply = world.reader.call("search", query="Who signs off on large reimbursements?")
    assert (reply["found"], reply["degraded"]) == (False, True)


def test_does_not_say_that_nothing_is_stored_while_much_waits_to_be_embedded(world, monkeypatch):
    monkeypatch.setattr(embedding, "AT_A_TIME", IN_A_REQUEST)
    saves = [draft(f"Depot {number} is in Lyon.", domain="south") for number in range(IN_A_REQUEST + 1)]
    world.writer.call("memories/batch", memories=saves)
    reply = world.writer.call("search", query="Which city has our warehouses?")
    assert (reply["found"], reply["degraded"]) == (False, True)
    assert "Nothing is stored" not in reply["answer"]
    # What the reader may not read has no say.
    assert world.reader.call("search", query="Which city has our warehouses?")["degraded"] is False


def test_needs_a_query(world):
    assert error(world.reader.post("search", domain="north")) == (400, "required", "query")


def test_quotations_fit_max_chars_but_a_sentence_is_never_cut(world):
    for number in range(3):
        world.writer.save(f"The depot in zone {number} opens at six.")
    for budget, count in [(1, 1), (40, 1), (80, 2)]:
        citations = world.reader.call("search", query="When does the depot open?", max_chars=budget)[
            "citations"
        ]
        assert [len(each["quote"]) for each in citations] == [33] * count


def test_a_conflict_names_the_other_side_to_those_who_may_read_it(world):
    allowed = world.writer.save("Friday releases are allowed.")
    forbidden = world.writer.save("Friday releases are forbidden.", domain="south")
    Dispute.objects.create(organization_id=world.organization.pk, memory_id=allowed, other_id=forbidden)
    ask = {"query": "Are Friday releases allowed?", "domain": "north"}
    reply = world.writer.call("search", **ask)
    assert reply["citations"][0]["disputed_by"] == world.writer.memory(allowed)["disputed_by"] == [forbidden]
    assert f"Disputed by: Friday releases are forbidden. ({forbidden})" in reply["answer"]
    hidden = world.reader.post("search", **ask).text
    assert allowed in hidden
    assert forbidden not in hidden
    assert "forbidden" not in hidden


def test_identifiers_accents_and_unspaced_scripts_are_found(world):
    texts = {
        "INC-2041": "INC-2041 was caused by a full disk.",
        "inc-2014": "INC-2014 was caused by a full disk.",
        "v1.30": "The cluster runs v1.30 since May.",
        "v1.3": "The cluster runs v1.3 since May.",
        "/etc/depot/gate.conf": "Settings are read from /etc/depot/gate.conf at start.",
        "cafe zurich": "The café in Zürich serves lunch.",
        "Malmö": "The Malmo office closes early.",
        "退款期限": "客户的退款期限是三十天。",
        "倉庫の鍵": "倉庫の鍵は受付にあります。",
    }
    mids = {query: world.writer.save(text) for query, text in texts.items()}
    for _ in ("by words alone", "with vectors"):
        assert {query: world.reader.mids(query=query)[0] for query in texts} == mids
        assert all(mid in cited(world.reader, query) for query, mid in mids.items())
        world.settle()


def test_search_syntax_is_only_text(world):
    mid = world.writer.save("The depot is in Lyon.")
    for query in (
        "depot & !Lyon",
        '"depot',
        "-depot",
        "depot:* <-> (",
        "depot'; --",
        "%depot_\\",
        "NOT depot",
    ):
        assert world.reader.mids(query=query) == [mid]
    assert world.reader.mids(query="*") == world.reader.mids(query="%") == []


def test_the_last_paragraph_of_the_longest_memory_is_found(world):
    last = "The quillfern valve must be closed before the boiler is drained."
    filler = (
        "Warehouse shipments continue throughout afternoons whenever dispatch requests transport.\n\n" * 2500
    )
    content = f"{filler[: 200_000 - len(last) - 2]}\n\n{last}"
    mid = world.writer.save(content)
    world.settle()
    for query in ("quillfern valve", "What should I shut before emptying the water heater?"):
        [memory] = world.reader.call("load", query=query, max_chars=3000)["memories"]
        assert (memory["mid"], memory["truncated"], last in memory["content"]) == (mid, True, True)
    citation = world.reader.call("search", query="When must the quillfern valve be closed?")["citations"][0]
    assert citation["quote"].endswith(last)
    assert citation["quote"] == content[citation["start"] : citation["end"]]
