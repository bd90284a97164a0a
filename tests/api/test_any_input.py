"""No input gives a 500, and none that is refused stores anything."""

import json
import random

import pytest

from api.verbs.table import BATCH, VERBS
from tests.api.helpers import stored, tool_call
from tests.cast import draft

# As JSON text, since Python would not write some of them.
ODD = [
    *("null", "true", "0", "-1", "1.5", "1e999", "-1e-999", "NaN", "2147483648", "9" * 30, "9" * 5000),
    *("[]", "{}", "[null]", "[[]]", '[""]', '{"": {}}', '{"a": 1e999}', "[" * 150 + "]" * 150),
    *('{"a":' * 5000 + "1" + "}" * 5000, '{"\\ud800": "\\udfff"}', '{"\\u0000": "\\u0000"}', '["\\ud800"]'),
    *map(
        json.dumps,
        [
            *("", " ", "\0", "a\0", "\ud800", "x\udfff", "\uffff", "%s %(a)s {0}", "'\"\\", "²", "ǰ" * 200),
            *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "9999-01-01T00:00+20:00"),
            *("2026-01-01T00:00:00+00:00:00.5", "0100-01-01", "---", "a" * 3000, "north", "list", "cold"),
            *(["a\0"], ["{", '"'], [{"url": "http://[", "title": 1}], [{"url": "http://a.org/\ud800"}]),
            [{"url": "http://a.org", "role": "\0"}],
        ],
    ),
]
REQUESTS_PER_VERB = 120


def sound_payloads(world):
    mid, guest = world.writer.save("The depot is in Lyon."), world.outsider.name
    world.writer.call("config", action="create_domain", domain_slug="own", domain_name="Own")
    return {
        "init": [{}],
        "load": [
            {},
            {"query": "depot"},
            {"mid": mid},
            {"mode": "list", "tier": "cold", "as_of": "2100-01-01"},
        ],
        "search": [{"query": "depot"}],
        "save": [draft("The gate opens at nine.")],
        "update": [{"mid": mid, "tags": ["changed"]}],
        "config": [
            {"action": "create_domain", "domain_slug": "new", "domain_name": "New"},
            {"action": "rename_domain", "existing_domain": "own", "domain_name": "Mine"},
            {"action": "add_user_domain", "domain": "own", "user": guest, "scope": "read_only"},
        ],
        "arcs": [
            {"action": "list"},
            {"domain": "north", "title": "Move the depot", "ignition": "The lease ends."},
            {"action": "resume", "cluster_id": "2026-03-14-move"},
        ],
        "memories/batch": [{"memories": []}],
    }


def bodies(world, verb, chance, count):
    """Sound payloads, in which one or two fields are odd, and now and then a byte."""
    payloads = sound_payloads(world)[verb.name]
    for _ in range(count):
        fields = {key: json.dumps(value) for key, value in chance.choice(payloads).items()}
        for key in chance.choices([*verb.payload.model_fields, "\ud800\0"], k=chance.choice([1, 1, 1, 2])):
            fields[key] = chance.choice(ODD)
        members = ", ".join(f"{json.dumps(key)}: {value}" for key, value in fields.items())
        body = bytearray(f"{{{members}}}".encode())
        if chance.random() < 0.05:
            body[chance.randrange(len(body))] = chance.randrange(256)
        yield bytes(body)


def count_for(verb):
    return min(REQUESTS_PER_VERB, len(ODD) * len(verb.payload.model_fields) // 3)


@pytest.mark.parametrize("verb", [*VERBS, BATCH], ids=lambda verb: verb.name)
def test_over_rest(world, verb):
    sent, before = list(bodies(world, verb, random.Random(1), count_for(verb))), stored(world)
    for body in sent:
        response = world.writer.rest.post(f"/api/v1/{verb.name}/", body, "application/json")
        assert response.status_code in (200, 201, 400, 403, 404, 409), body
        if response.status_code >= 400:
            assert response.json()["error"].keys() >= {"code", "message", "field"}
            assert stored(world) == before, body
        else:
            before = stored(world)
    world.writer.call("load", limit=100)
    world.verify_chain()


@pytest.mark.parametrize("verb", VERBS, ids=lambda verb: verb.name)
def test_over_mcp(http, committed_world, verb, caplog):
    envelope = json.dumps(tool_call(verb.name, "ARGUMENTS")).encode()
    sent = list(bodies(committed_world, verb, random.Random(2), count_for(verb) // 2))
    before = stored(committed_world)
    for body in sent:
        response = http.post("/mcp", content=envelope.replace(b'"ARGUMENTS"', body))
        reply = response.json()
        if response.status_code == 400:  # Not JSON at all, so the protocol itself refuses it.
            assert reply["error"]["code"] in (-32700, -32600, -32602), body
        elif reply.get("result", {"isError": True}).get("isError"):
            assert "result" in reply, (body, reply)
            assert json.loads(reply["result"]["content"][0]["text"])["error"]["code"] != "unavailable", body
        else:
            before = stored(committed_world)
            continue
        assert stored(committed_world) == before, body
    assert [record for record in caplog.records if record.levelname == "ERROR"] == []
