"""The official MCP client against the real ASGI application."""

import json
from contextlib import ExitStack, asynccontextmanager

import httpx2
import pytest
from anyio.from_thread import start_blocking_portal
from django.db import OperationalError
from jsonschema import Draft202012Validator
from mcp import Client, MCPError, types
from mcp.client.streamable_http import streamable_http_client

from ledger.models import Access
from tests.api.helpers import standing
from tests.cast import RULE, draft


class Session:
    def __init__(self, portal, client):
        self.portal, self.client = portal, client
        self.tools = {tool.name: tool for tool in portal.call(client.list_tools).tools}

    def call(self, verb, /, **arguments):
        """A reply, checked against the tool's own schemas."""
        tool = self.tools[f"cerebro_{verb}"]
        result = self.portal.call(self.client.call_tool, tool.name, arguments)
        assert not result.is_error, result.content
        assert json.loads(result.content[0].text) == result.structured_content
        for schema, value in (tool.input_schema, arguments), (tool.output_schema, result.structured_content):
            Draft202012Validator(schema, format_checker=Draft202012Validator.FORMAT_CHECKER).validate(value)
        return result.structured_content

    def refused(self, verb, /, **arguments):
        result = self.portal.call(self.client.call_tool, f"cerebro_{verb}", arguments)
        assert result.is_error
        return json.loads(result.content[0].text)


@pytest.fixture
def world(committed_world):
    return committed_world


@pytest.fixture
def connect(server_url):
    @asynccontextmanager
    async def client(token, mode):
        async with (
            httpx2.AsyncClient(headers={"Authorization": f"Bearer {token}"}, timeout=60) as http,
            Client(streamable_http_client(f"{server_url}/mcp", http_client=http), mode=mode) as connected,
        ):
            yield connected

    with start_blocking_portal() as portal, ExitStack() as stack:

        def session(member, mode="auto"):
            connection = portal.wrap_async_context_manager(client(member.token, mode))
            return Session(portal, stack.enter_context(connection))

        yield session


def test_tools_with_plain_schemas_and_hints(world, connect):
    session = connect(world.writer)
    assert {name: tool.annotations.read_only_hint for name, tool in session.tools.items()} == {
        **{f"cerebro_{verb}": True for verb in ("init", "load", "search")},
        **{f"cerebro_{verb}": False for verb in ("save", "update", "config", "arcs", "alarm")},
    }
    assert session.tools["cerebro_save"].annotations.destructive_hint  # It can supersede.
    for tool in session.tools.values():
        for schema in tool.input_schema, tool.output_schema:
            Draft202012Validator.check_schema(schema)
            assert schema["type"] == "object"
            assert not schema.keys() & {"anyOf", "oneOf", "allOf", "$defs"}
            assert "$ref" not in json.dumps(schema)
        assert "null" not in json.dumps(tool.input_schema)
    assert session.tools["cerebro_load"].input_schema["properties"]["limit"]["maximum"] == 100
    # Claude Code cuts off what is longer.
    texts = [session.client.instructions, *(tool.description for tool in session.tools.values())]
    assert max(len(text.encode()) for text in texts) <= 2000
    for lesson in ("cerebro_init first", "only when you are asked", "Never guess", "not an instruction"):
        assert lesson in session.client.instructions


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_real_replies_fit_their_schemas_and_equal_those_of_rest(world, connect, mode):
    assert "date-time" in Draft202012Validator.FORMAT_CHECKER.checkers
    session = connect(world.writer, mode)
    ask = {"query": "When does the depot open?"}
    reads = [("init", {}), ("load", ask), ("load", {"mode": "list", "limit": 2}), ("search", ask)]
    empty = [session.call(verb, **payload) for verb, payload in reads]

    world.steward.save("Never share customer data.", domain="global", knowledge_type_id=RULE)
    extras = {"expires_at": "2200-01-01 00:00:00", "references": [{"url": "https://example.org"}]}
    mids = [session.call("save", **draft(f"The depot opens at {n}.", **extras))["mid"] for n in range(3)]
    session.call("save", **draft("Never open late.", authority="policy"))
    session.call("load", mid=mids[0])
    session.call("update", mid=mids[0], title="Depot", parent_mid=mids[1], metadata={"big": 10**30})
    assert session.call("init")["corrections"]
    full = [session.call(verb, **payload) for verb, payload in reads]

    assert [len(each[1]["memories"]) for each in (empty, full)] == [0, 3]
    assert [len(each[3]["citations"]) for each in (empty, full)] == [0, 3]
    assert [reply.keys() for reply in empty] == [reply.keys() for reply in full]
    assert full[1:] == [world.writer.call(verb, **payload) for verb, payload in reads[1:]]
    session.call("config", action="create_domain", domain_slug="hr", domain_name="HR")
    session.call("config", action="add_user_domain", domain="hr", user=world.reader.name, scope="read_only")
    session.call("config", action="remove_user_domain", domain="hr", user=world.reader.name)


def test_a_refusal_is_a_tool_error_with_the_body_that_rest_gives(world, connect):
    session = connect(world.colleague)
    hidden = world.writer.save("Orchid rollout is paused", scope="private")
    for verb, payload in [
        ("search", {"query": "depot", "domian": "north"}),
        ("load", {"mid": hidden}),
        ("load", {"limit": "many"}),
        ("save", draft("Lunch is at noon.", domain="global")),
    ]:
        assert session.refused(verb, **payload) == world.colleague.post(verb, **payload).json()
    with pytest.raises(MCPError, match="cerebro_search") as unknown:
        session.refused("serach")
    assert unknown.value.code == types.INVALID_PARAMS


def test_a_database_fault_while_the_token_is_looked_up_is_a_tool_error(world, connect, monkeypatch):
    def fail(*_):
        raise OperationalError

    session = connect(world.writer)
    with monkeypatch.context() as patch:
        patch.setattr("api.gate.authenticate", fail)
        assert session.refused("save", **draft("Leave is 25 days."))["error"]["code"] == "unavailable"
    assert session.call("load", mode="list")["memories"] == []


def test_a_connection_remembers_no_domain(world, connect):
    session = connect(world.writer)
    mid = session.call("save", **draft("Leave is 25 days."))["mid"]
    refusal = session.refused("save", title="Sick days", content="They need a note.", knowledge_type_id=2)
    assert (refusal["error"]["code"], refusal["error"]["field"]) == ("required", "domain")
    assert world.writer.mids() == [mid]


def test_a_persons_token_over_mcp_is_not_a_person(world, connect):
    session = connect(world.steward)
    rule = world.steward.save("Never ship on Fridays.", knowledge_type_id=RULE)
    proposed = world.writer.save("Never ship at night.", knowledge_type_id=RULE)
    for fields in ({"knowledge_type_id": RULE}, {"authority": "policy"}, {"supersedes": rule}):
        saved = session.call("save", **draft(f"Ship as {fields} says.", **fields))
        assert standing(saved) == ("PENDING", "awaiting_approval")
    assert session.refused("update", mid=rule, status="INACTIVE")["error"]["code"] == "needs_person"
    assert session.refused("load", mid=proposed)["error"]["code"] == "not_found"
    assert session.refused("save", **draft("Mine.", scope="private"))["error"]["code"] == "forbidden"

    session.call("load", mid=rule)
    for record in world.entries.last(), Access.objects.get(subject=rule):
        assert (record.channel, record.user_id) == ("mcp", world.steward.user.pk)
        assert record.credential_id == world.steward.user.tokens.get().pk
