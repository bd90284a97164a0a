import hashlib
import json
from uuid import UUID, uuid4

import pytest

from domains.actions.organizations import change_organization
from tests.api.helpers import NO_SUCH_MID, error, in_days, message, standing, stored
from tests.cast import RULE, draft

TEXT = "The depot is in Lyon."


def nested(levels):
    return {"key": nested(levels - 1)} if levels else "leaf"


def test_replies_with_a_receipt_from_the_ledger(world):
    response = world.writer.post("save", **draft(TEXT))
    entry = world.entries.last()
    assert response.status_code == 201
    assert entry.subject.startswith("mid_")
    assert response.json() == response.json() | {
        "mid": entry.subject,
        "status": "APPROVED",
        "status_reason": "",
        "version": 1,
        "embedding_status": "pending",
        "duplicate": False,
        "receipt": {"seq": entry.seq, "chain": entry.chain},
    }


def test_every_field_comes_back_as_it_was_sent(world, time_machine):
    time_machine.move_to("2100-01-10T12:00:00Z", tick=False)
    parent = world.writer.save(TEXT)
    sent = {
        "title": "  Größe <b>&</b> ",
        "content": " \te\u0301 é\r\n😀 \\n '; DROP TABLE --\u2028 \n\n",
        "domain": "south",
        "knowledge_type_id": 3,
        "parent_mid": parent,
        "references": [{"url": "https://example.org/a?b=c", "title": "A", "role": "source"}],
        "expires_at": "2101-01-01T00:00:00Z",
        "occurred_at": "2100-01-09T08:30:00.123456Z",
        "authority": "team",
        "scope": "private",
        "tags": ["Zulu", "a, b", '{"q"}', "NULL"],
        "metadata": {"z": 1, "a": [1.5, None, True, 10**30], "": {"nul": "\0"}},
    }
    memory = world.writer.memory(world.writer.call("save", **sent)["mid"])
    assert memory == memory | sent | {
        "content_hash": hashlib.sha256(sent["content"].encode()).hexdigest(),
        "author": world.writer.name,
        "supersedes": None,
        "superseded_by": None,
        "disputed_by": [],
        "created_at": "2100-01-10T12:00:00Z",
        "editable_until": "2100-01-25T12:00:00Z",
        "status": "APPROVED",
        "status_reason": "",
        "version": 1,
    }
    assert json.dumps(memory["metadata"]) == json.dumps(sent["metadata"])


def test_null_means_omitted(world):
    optional = "parent_mid references expires_at occurred_at authority scope tags metadata supersedes reason"
    memory = world.writer.memory(world.writer.save(TEXT, **dict.fromkeys(optional.split())))
    assert (memory["authority"], memory["scope"], memory["tags"]) == ("official", "shared", [])
    assert memory["occurred_at"] == memory["created_at"]


@pytest.mark.parametrize("field", ["title", "content", "knowledge_type_id", "domain"])
def test_required_fields(world, field):
    without = {key: value for key, value in draft(TEXT).items() if key != field}
    assert error(world.writer.post("save", **without)) == (400, "required", field)
    assert error(world.writer.post("save", **without, **{field: None})) == (400, "required", field)


LINK = {"url": "http://example.org"}
LIMITS = {
    "title": ("title", "😀" * 500, "a" * 501),
    "content": ("content", "é" * 200_000, "a" * 200_001),
    "tags": ("tags", ["tag"] * 50, ["tag"] * 51),
    "references": ("references", [LINK] * 50, [LINK] * 51),
    "metadata size": ("metadata", {"k": "é" * 8188}, {"k": "é" * 8188 + "a"}),
    "metadata depth": ("metadata", nested(8), nested(9)),
}


@pytest.mark.parametrize(("field", "most", "more"), LIMITS.values(), ids=LIMITS)
def test_limits(world, field, most, more):
    assert error(world.writer.post("save", **draft(TEXT) | {field: more})) == (400, "invalid", field)
    mid = world.writer.call("save", **draft(TEXT) | {field: most})["mid"]
    assert world.writer.memory(mid)[field] == most


def test_bad_values_are_refused_by_field_and_store_nothing(world):
    world.writer.call("init")
    before = stored(world)
    for field, values in {
        "content": ["", " \n\t", "\u00a0\u200b\u3164", "a\0b", 7, ["text"]],
        "title": ["", "  ", "\0"],
        "domain": [["north"], ""],
        "authority": ["boss"],
        "scope": ["public"],
        "tags": ["one", [""], [1]],
        "metadata": [[], "text"],
        "expires_at": ["tomorrow", "2026-02-30", 1767225600],
        "references": [["http://a.org"], *([{"url": u}] for u in ("ftp://a.org", "javascript:x", "http://"))],
        "knowledge_type_id": [True, 2.5],
    }.items():
        for value in values:
            response = world.writer.post("save", **draft(TEXT) | {field: value})
            assert error(response) == (400, "invalid", field), value
    assert stored(world) == before


def test_a_mid_is_refused_with_a_pointer_to_update(world):
    response = world.writer.post("save", **draft(TEXT), mid=NO_SUCH_MID)
    assert error(response) == (400, "unknown_key", "mid")
    assert "cerebro_update" in message(response)


@pytest.mark.parametrize(
    ("mistake", "refusal", "suggested"),
    [
        ({"tgas": []}, (400, "unknown_key", "tgas"), "tags"),
        ({"domain": "nroth"}, (404, "unknown_domain", "domain"), "north"),
        ({"knowledge_type_id": "Decison"}, (400, "unknown_type", "knowledge_type_id"), "Decision"),
    ],
)
def test_an_unknown_name_gets_the_nearest_valid_one(world, mistake, refusal, suggested):
    response = world.writer.post("save", **draft(TEXT) | mistake)
    assert error(response) == refusal
    assert f"Did you mean '{suggested}'?" in message(response)


def test_a_type_may_come_as_a_double(world):
    assert world.writer.memory(world.writer.save(TEXT, knowledge_type_id=3.0))["knowledge_type_id"] == 3


def test_text_cut_inside_an_emoji_is_told_so(world):
    body = json.dumps(draft("Done \ud83d"))
    response = world.writer.rest.post("/api/v1/save/", body, content_type="application/json")
    assert "half of a surrogate pair" in message(response)


def test_advice_names_nothing_far_fetched_and_all_that_is_missing(world):
    assert "north" not in message(world.writer.post("save", **draft(TEXT, domain="hr")))
    assert "'knowledge_type_id'?" in message(world.writer.post("save", **draft(TEXT), type=2))
    assert "The keys are: title, content" in message(world.writer.post("save", **draft(TEXT), why="So."))
    assert "content, knowledge_type_id, domain" in message(world.writer.post("save", title="Depot"))


def test_a_domain_is_named_by_slug_or_name_in_any_case(world):
    world.writer.call("config", action="create_domain", domain_slug="hr", domain_name="Équipe RH")
    for name in ("hr", "HR", "éQUIPE rh"):
        assert world.writer.memory(world.writer.save(f"Named {name}.", domain=name))["domain"] == "hr"


def test_a_time_without_a_zone_is_in_the_organizations(world):
    def as_stored(time):
        return world.writer.memory(world.writer.save(in_days(0), occurred_at=time))["occurred_at"]

    assert as_stored("2026-12-31 00:00:00") == "2026-12-31T00:00:00Z"
    change_organization(world.operator, name="Acme", time_zone="Asia/Kolkata", edit_window_days=15)
    assert as_stored("2026-12-31 00:00:00") == "2026-12-30T18:30:00Z"
    assert as_stored("2026-12-31T00:00:00-02:00") == "2026-12-31T02:00:00Z"
    assert as_stored("9999-06-01T00:00:00+23:00") == "9999-05-31T01:00:00Z"
    assert as_stored("9999-12-31T23:59:59Z") == "9999-12-29T00:00:00Z"


def test_a_parent_must_exist(world):
    response = world.writer.post("save", **draft(TEXT, parent_mid=NO_SUCH_MID))
    assert error(response) == (404, "not_found", "parent_mid")


def test_only_an_agent_saves_privately_and_never_a_rule(world):
    assert error(world.steward.post("save", **draft(TEXT, scope="private"))) == (403, "forbidden", "scope")
    for rule in ({"knowledge_type_id": RULE}, {"authority": "policy"}):
        response = world.writer.post("save", **draft(TEXT, scope="private", **rule))
        assert error(response) == (400, "invalid", "scope")


@pytest.mark.parametrize(
    "text",
    [{"content": "TBD"}, {"title": "Plan [HIDDEN — EMPTY]"}, {"title": "[HIDDEN — DRAFT DUPLICATE] Plan"}],
)
def test_a_placeholder_is_kept_but_not_retrieved_until_it_is_mended(world, text):
    saved = world.writer.call("save", **draft(TEXT, title="Plan") | text)
    assert standing(saved) == ("PENDING", "phantom")
    assert world.writer.mids(query="Plan") == world.writer.mids() == []
    assert world.writer.call("save", **draft(TEXT, title="Plan") | text)["mid"] == saved["mid"]
    world.writer.call("update", mid=saved["mid"], title="Plan", content=TEXT)
    assert world.reader.mids(query="Plan") == [saved["mid"]]


def test_the_very_next_request_finds_it_by_its_words(world):
    mid = world.writer.save("The locker word is quillfern.")
    assert world.reader.mids(query="quillfern") == [mid]
    assert world.reader.call("search", query="What is the locker word?")["citations"][0]["mid"] == mid


def test_an_idempotency_key_is_random_and_its_callers_own(world):
    def post(member, verb, key, payload):
        return member.rest.post(
            f"/api/v1/{verb}/", payload, "application/json", headers={"Idempotency-Key": key}
        )

    key, payload = str(uuid4()), draft("Orchid rollout is paused.", scope="private")
    first, other, again = (
        post(member, "save", key, payload).json()["mid"]
        for member in (world.writer, world.colleague, world.writer)
    )
    assert again == first != other
    for guessable in ("order-7", str(UUID(int=0))):
        assert post(world.writer, "save", guessable, payload).status_code == 400
        assert post(world.writer, "load", guessable, {}).status_code == 200
    paths = world.writer.get("schema").json()["paths"]
    keyed = {path.strip("/") for path, described in paths.items() if "Idempotency-Key" in str(described)}
    assert keyed == {"api/v1/save", "api/v1/memories/batch"}
