"""The event stream, the MCP tool and `cerebro hook`, against the real ASGI application."""

import json
import os
import subprocess
import sys

import pytest
from django.db import connection

from arcs.actions.alarms_rights import give_alarm_right
from domains.actions.grants import give_grant, revoke_grant
from domains.actions.tokens import issue_token, revoke_token
from domains.models import Scope
from tests.alarms.helpers import listening, sound
from tests.api.helpers import error, tool_call
from tests.runtime.installation import MANAGE, wait_until


@pytest.fixture
def world(committed_world):
    return committed_world


def news(events):
    name, _, data = next(events)
    return (data["event"], data["title"]) if name == "alarm" else (name, [a["title"] for a in data["alarms"]])


def test_a_listener_that_reconnects_misses_nothing(world, server_url, monkeypatch):
    monkeypatch.setattr("api.alarms_listener.AT_A_TIME", 2)
    sound(world.steward, "Before")
    with listening(server_url, world.reader.token) as events:
        assert news(events) == ("active", ["Before"])
        sound(world.steward, "Heard")
        _, last_id, alarm = next(events)
    assert alarm["title"] == "Heard"

    world.steward.call(f"alarms/{sound(world.steward, 'Brief')['id']}/resolve")
    sound(world.steward, "Elsewhere", domain="south")
    sound(world.steward, "Missed")
    active = ("active", ["Missed", "Heard", "Before"])
    with listening(server_url, world.reader.token, last_id) as events:
        missed = [("raised", "Brief"), ("resolved", "Brief"), ("raised", "Missed")]
        assert [news(events) for _ in range(4)] == [*missed, active]
    # As after a restore.
    with listening(server_url, world.reader.token, "9999") as events:
        assert news(events) == active


def test_access_is_judged_as_each_alarm_is_sent(world, server_url):
    token, secret = issue_token(world.operator, world.writer.user)
    with (
        listening(server_url, world.outsider.token) as outsider,
        listening(server_url, world.reader.token) as reader,
        listening(server_url, secret) as writer,
    ):
        assert [news(each) for each in (outsider, reader, writer)] == [("active", [])] * 3
        revoke_grant(world.operator, world.reader.user, "north")
        revoke_token(world.operator, token)
        sound(world.steward, "For the north")
        assert [(name, data["error"]["code"]) for name, _, data in writer] == [("refused", "unauthenticated")]
        assert news(reader) == ("active", [])

        sound(world.steward, "For all", domain=None)
        assert news(outsider) == news(reader) == ("raised", "For all")
        give_grant(world.operator, world.outsider.user, "north", Scope.READ_ONLY)
        sound(world.steward, "For the south", domain="south")
        assert news(outsider) == ("active", ["For all", "For the north"])


@pytest.mark.parametrize(
    ("name", "value"), [("arcs.actions.alarms.CHANNEL", "lost"), ("api.alarms_stream.POLL_SECONDS", 600)]
)
def test_either_the_poll_or_the_notification_is_enough(world, server_url, monkeypatch, name, value):
    with listening(server_url, world.reader.token) as events:
        next(events)
        wait_until(is_listening)
        monkeypatch.setattr(name, value)
        for title in ("First", "Second"):
            sound(world.steward, title)
            assert news(events) == ("raised", title)
        monkeypatch.undo()
        sound(world.steward, "Ends the long wait")
        next(events)


def is_listening():
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_stat_activity WHERE datname = current_catalog AND query ^@ 'LISTEN'")
        return cursor.rowcount


def test_the_stream_refuses_as_other_endpoints_do(world, http, server_url, monkeypatch):
    path = "/api/v1/alarms/stream"
    assert error(http.get(path, headers={"Authorization": "Bearer no"})) == (401, "unauthenticated", None)
    assert error(http.get(path, headers={"Last-Event-ID": "-1"})) == (400, "invalid", None)
    assert error(http.post(path)) == (405, "method_not_allowed", None)
    monkeypatch.setattr("api.alarms_stream.MOST_PER_USER", 1)
    with listening(server_url, world.writer.token):
        assert error(http.get(path)) == (409, "too_many_streams", None)


def test_an_agent_raises_one_over_mcp_and_the_hook_tells_another(world, http, server_url, tmp_path):
    def hook(event=None, **variables):
        environment = os.environ | {"CEREBRO_URL": server_url, "CEREBRO_TOKEN": world.colleague.token}
        environment["TMPDIR"] = str(tmp_path)
        given = json.dumps({"session_id": "s", "hook_event_name": event}) if event else ""
        command = [sys.executable, MANAGE, "hook"]
        return subprocess.run(
            command, env=environment | variables, input=given, capture_output=True, text=True
        )

    def said(event):
        output = json.loads(hook(event).stdout)["hookSpecificOutput"]
        assert output.pop("hookEventName") == event
        return output

    assert ((quiet := hook("UserPromptSubmit")).returncode, quiet.stdout) == (0, "")
    give_alarm_right(world.operator, world.writer.user, "north")
    call = tool_call("alarm", {"severity": "nuclear", "title": 'Bad "deploy"', "domain": "north"})
    alarm = http.post("/mcp", json=call).json()["result"]["structuredContent"]
    assert [each["id"] for each in alarm["alarms"]] == [alarm["id"]]

    text = hook().stdout.strip()
    assert (
        f'NUCLEAR for north, raised by {world.writer.name} (agent): "Bad \\"deploy\\"" Stop all work' in text
    )
    assert said("UserPromptSubmit") == {"additionalContext": text}
    assert said("PreToolUse") == {"permissionDecision": "deny", "permissionDecisionReason": text}
    world.steward.call(f"alarms/{alarm['id']}/acknowledge")
    assert list(said("PreToolUse")) == ["additionalContext"]
    assert hook("PreToolUse").stdout == ""  # It has been told.
    assert list(json.loads(hook("Stop").stdout)) == ["systemMessage"]

    refused = hook("PreToolUse", CEREBRO_TOKEN="cerebro_revoked")
    assert (refused.returncode, refused.stdout) == (1, "")
    assert "CEREBRO_TOKEN" in refused.stderr
