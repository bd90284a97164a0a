import pytest

from memories.search import engine
from tests.api.helpers import NO_SUCH_MID, cited, error, in_days, message
from tests.cast import draft


def test_a_query_gives_the_best_matches_first_with_scores(world):
    refunds = world.writer.save("Refunds above 500 euros need the approval of the finance team.")
    invoices = world.writer.save("The finance team sends invoices on Mondays.")
    world.writer.save("Penguins huddle through the Antarctic winter.")
    world.settle()
    memories = world.reader.call("load", query="Who in finance approves a refund?")["memories"]
    assert [memory["mid"] for memory in memories] == [refunds, invoices]
    assert 1 >= memories[0]["score"] > memories[1]["score"] > 0


def test_domains_narrow_and_a_query_covers_global_too(world):
    lyon = world.writer.save("Depot is in Lyon")
    porto = world.writer.save("Depot is in Porto", domain="south")
    hours = world.steward.save("Every depot is closed on Sundays", domain="global")
    for domain in ("north", ["north"], ["NORTH", "North"]):
        assert set(world.writer.mids(query="depot", domain=domain)) == {lyon, hours}
        assert lyon in cited(world.writer, "Where is the depot?", domain=domain) <= {lyon, hours}
        assert world.writer.mids(domain=domain) == world.writer.mids(mode="list", domain=domain) == [lyon]
    for domain in (None, [], ["north", "south"]):
        assert set(world.writer.mids(query="depot", domain=domain)) == {lyon, porto, hours}


@pytest.mark.parametrize("verb", ["load", "search"])
def test_a_mistake_is_an_error_and_never_a_wider_search(world, verb):
    for options, refusal in [
        ({"domian": "north"}, (400, "unknown_key", "domian")),
        ({"domain": ["north", "suoth"]}, (404, "unknown_domain", "domain")),
        ({"domain": ""}, (400, "invalid", "domain")),
        ({"knowledge_type_id": 999_999}, (400, "unknown_type", "knowledge_type_id")),
        ({"knowledge_type_id": 0}, (400, "unknown_type", "knowledge_type_id")),
        ({"scope": "mine"}, (400, "invalid", "scope")),
        ({"tier": "tepid"}, (400, "invalid", "tier")),
        ({"occurred_after": ""}, (400, "invalid", "occurred_after")),
        ({"query": " "}, (400, "invalid", "query")),
        ({"query": "a" * 2001}, (400, "invalid", "query")),
        ({"max_chars": 0}, (400, "invalid", "max_chars")),
        *(({"limit": limit}, (400, "invalid", "limit")) for limit in (0, 101, 1.5, True)),
    ]:
        assert error(world.writer.post(verb, **{"query": "depot"} | options)) == refusal
    assert "'domain'" in message(world.writer.post(verb, query="depot", domian="north"))
    assert message(world.writer.post(verb, query="depot", domain=[7])).startswith("domain.0: ")
    world.writer.call(verb, query="a" * 2000)


def test_titles_are_the_inventory_in_short(world):
    older, newer = (world.writer.save(f"Shelf {n} holds bolts.", title=f"Shelf {n}") for n in (1, 2))
    first = world.reader.call("load", mode="titles", limit=1)
    assert (first["titles"], first["memories"]) == ({newer: "Shelf 2"}, [])
    assert world.reader.call("load", mode="titles", cursor=first["next_cursor"])["titles"] == {
        older: "Shelf 1"
    }


def test_asks_one_thing_at_a_time(world):
    for payload, field in [
        ({"query": "depot", "mid": NO_SUCH_MID}, "mid"),
        ({"query": "depot", "mode": "list"}, "mode"),
        ({"query": "depot", "as_of": in_days(0)}, "as_of"),
        ({"query": "depot", "cursor": "abc"}, "cursor"),
        ({"mode": "list", "cursor": "not a cursor"}, "cursor"),
        ({"mode": "all"}, "mode"),
    ]:
        assert error(world.writer.post("load", **payload)) == (400, "invalid", field)


def test_filters_hold_for_every_way_of_reading(world):
    plain = world.writer.save("The depot opens at six.")
    tagged = world.writer.save("The depot opens at seven.", tags=["a", "b"], occurred_at=in_days(-31))
    tip = world.writer.save("The depot opens at eight.", knowledge_type_id=7, occurred_at="2020-05-01")
    private = world.writer.save("The depot opens at nine.", scope="private", tags=["a"])
    for options, expected in [
        ({"tags": "a"}, {tagged, private}),
        ({"tags": ["b", "a"]}, {tagged}),
        ({"knowledge_type_id": 7}, {tip}),
        ({"scope": "private"}, {private}),
        ({"scope": "shared"}, {plain, tagged, tip}),
        ({"tier": "hot"}, {plain, private}),
        ({"tier": ["warm", "cold"]}, {tagged, tip}),
        ({"occurred_after": "2020-05-01", "occurred_before": "2020-05-02"}, {tip}),
        ({"occurred_before": "2020-05-01"}, set()),
        ({"tags": "a", "scope": "shared", "tier": "hot"}, set()),
    ]:
        for way in ({}, {"mode": "list"}, {"mode": "list", "as_of": in_days(0)}, {"query": "depot"}):
            assert set(world.writer.mids(**way, **options)) == expected, (way, options)
        assert set(world.writer.call("search", query="depot", **options)["ranking"]) == expected


@pytest.mark.parametrize("as_cheap", [500, 0], ids=["among the few", "by looking deeper"])
def test_a_filter_finds_a_weak_match_behind_many_strong_ones(world, monkeypatch, as_cheap):
    monkeypatch.setattr(engine, "BY_WORDS", 4)
    monkeypatch.setattr(engine, "AS_CHEAP", as_cheap)
    strong = [draft(f"Depot {number} is a depot.") for number in range(40)]
    world.writer.call("memories/batch", memories=strong)
    weak = world.writer.save("Lorries that come late wait in the yard behind the depot.", tags=["late"])
    assert world.reader.mids(query="depot", tags="late") == [weak]
    assert len(world.reader.mids(query="depot")) == 10


def test_default_limits_and_pages(world, time_machine):
    time_machine.move_to(in_days(1), tick=False)  # So that the cursor has only mids to tell them apart.
    results = world.writer.call("memories/batch", memories=[draft(f"Bay {n} is full.") for n in range(105)])
    assert [len(world.reader.mids(**way)) for way in ({}, {"query": "bay"}, {"mode": "list"})] == [10, 10, 50]
    assert len(world.reader.mids(query="bay", limit=100)) == 100

    pages = [world.reader.call("load", mode="list", limit=35)]
    world.writer.call("update", mid=pages[0]["memories"][-1]["mid"], status="INACTIVE")
    while cursor := pages[-1]["next_cursor"]:
        pages.append(world.reader.call("load", mode="list", limit=35, cursor=cursor))
    listed = [memory for page in pages for memory in page["memories"]]
    assert len(pages) == 3
    assert sorted(memory["mid"] for memory in listed) == sorted(each["mid"] for each in results["results"])
    assert not any("content" in memory for memory in listed)


def test_content_fits_max_chars_except_by_mid(world):
    filler = "Pallets are stacked three high along the wall. " * 400
    text = f"{filler}\n\nThe forklift key hangs in the office.\n\n{filler}"
    long, short = world.writer.save(text), world.writer.save("The forklift is yellow.")
    for way in ({}, {"query": "forklift key"}):
        for budget in (None, 2000, 100, 1):
            memories = world.reader.call("load", **way, max_chars=budget)["memories"]
            assert sum(len(memory["content"]) for memory in memories) <= (budget or 24_000)
            assert {memory["mid"]: memory["truncated"] for memory in memories} == {
                long: True,
                short: budget == 1,
            }
    for budget in (2000, 100):
        best = world.reader.call("load", query="forklift key", max_chars=budget)["memories"]
        assert any("The forklift key hangs in the office." in memory["content"] for memory in best)
    [whole] = world.reader.call("load", mid=long, max_chars=10)["memories"]
    assert (whole["content"], whole["truncated"]) == (text, False)


def test_authority_and_type_lift_a_little_and_neither_surface_nor_hide(world):
    text = "The depot opens at six."
    official = world.writer.save(text, domain="south")
    informal = world.writer.save(text, authority="informal", knowledge_type_id=7)
    loose = world.steward.save("The depot has a canteen.", authority="policy")
    world.steward.save("Penguins huddle through the Antarctic winter.", authority="policy")
    world.settle()
    assert world.writer.mids(query="When does the depot open?") == [official, informal, loose]
