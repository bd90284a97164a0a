"""What the ASGI application does before a verb is reached."""

import json
from contextlib import closing
from http.client import HTTPConnection
from unittest.mock import Mock

import pytest
from django.db import OperationalError

from domains.actions.tokens import revoke_token
from tests.api.helpers import error, tool_call
from tests.cast import draft

MEBIBYTE = 2**20
INIT = tool_call("init", {})


def in_chunks(body):
    return (body[start : start + 50_000] for start in range(0, len(body), 50_000))


def test_mcp_needs_a_live_token_on_every_request(http, committed_world):
    assert http.post("/mcp", json=INIT).status_code == 200
    revoke_token(committed_world.operator, committed_world.writer.user.tokens.get())
    responses = [http.post("/mcp", json=INIT)]
    del http.headers["Authorization"]
    responses += [http.post("/mcp", json=INIT), http.post("/mcp/", json=INIT), http.get("/mcp")]
    for response in responses:
        assert error(response) == (401, "unauthenticated", None)
        assert response.headers["WWW-Authenticate"].split()[0] == "Bearer"


@pytest.mark.parametrize("path", ["/mcp", "/api/v1/init/", "/admin/login/", "/static/cerebro/admin.js"])
def test_a_foreign_host_or_origin_is_refused(http, server_url, path):
    for name in ("example.org", "localhost.example.org", "example.org:80", "localhost@example.org", ""):
        assert error(http.post(path, headers={"Host": name})) == (421, "unknown_host", None)
    for origin in ("http://example.org", "http://127.0.0.1:1", f"{server_url}.example.org", "null", ""):
        assert error(http.post(path, headers={"Origin": origin})) == (403, "foreign_origin", None)


def test_its_own_pages_may_call(http, server_url, settings):
    for origin in (server_url, settings.PUBLIC_URL):
        assert http.post("/mcp", json=INIT, headers={"Origin": origin}).status_code == 200
        assert http.post("/api/v1/init/", json={}, headers={"Origin": origin}).status_code == 200


def test_a_declared_size_is_refused_before_the_body_is_sent(server_url):
    with closing(HTTPConnection(server_url.removeprefix("http://"), timeout=30)) as connection:
        connection.request("POST", "/api/v1/save/", headers={"Content-Length": str(3 * MEBIBYTE)})
        assert connection.getresponse().status == 413


@pytest.mark.parametrize("send", [bytes, in_chunks])
@pytest.mark.parametrize(
    ("path", "payload", "limit"),
    [("/mcp", INIT, 4), ("/api/v1/init/", {}, 2), ("/api/v1/memories/batch/", {"memories": []}, 16)],
)
def test_a_request_may_be_as_large_as_its_limit(http, send, path, payload, limit):
    body = json.dumps(payload).encode().rjust(limit * MEBIBYTE)
    assert http.post(path, content=send(body)).status_code == 200
    assert error(http.post(path, content=send(body + b" "))) == (413, "too_large", None)


def test_a_tool_call_past_its_limit_is_a_tool_error(http):
    body = json.dumps(INIT).encode().rjust(2 * MEBIBYTE)
    assert "structuredContent" in http.post("/mcp", content=body).json()["result"]
    assert '"too_large"' in http.post("/mcp", content=body + b" ").json()["result"]["content"][0]["text"]


def test_a_chunked_body_is_read_whole(http, committed_world):
    content = "é" * 60_000
    body = json.dumps(draft(content), ensure_ascii=False).encode()
    mid = http.post("/api/v1/save/", content=in_chunks(body)).json()["mid"]
    assert committed_world.writer.memory(mid)["content"] == content


def test_odd_headers_and_parameters_do_no_harm(http):
    for kind in ("application/json; charset=unknown", "text/plain; name*=unknown''%41", "*/*"):
        assert http.post("/api/v1/init/", content=b"{}", headers={"Content-Type": kind}).status_code == 200
    assert http.get("/api/v1/schema/?version=%00&lang=%00").json()["info"]["version"] == "1"


def test_rest_and_mcp_share_one_rate_limit(http, settings, time_machine, monkeypatch):
    time_machine.move_to("2100-01-01T00:00:00Z")
    settings.RATE_LIMIT = 2
    assert http.post("/mcp", json=INIT).status_code == http.get("/api/v1/status/").status_code == 200
    result, response = http.post("/mcp", json=INIT).json()["result"], http.get("/api/v1/status/")
    assert error(response) == (429, "rate_limited", None)
    assert int(response.headers["Retry-After"]) == response.json()["error"]["retry_after"] > 0
    assert result["isError"]
    assert json.loads(result["content"][0]["text"])["error"]["code"] == "rate_limited"

    monkeypatch.delattr("api.gate.admit")  # Once refused, a token costs no thread and no query.
    assert error(http.get("/api/v1/status/")) == (429, "rate_limited", None)
    assert http.post("/mcp", json=INIT).json()["result"]["isError"]
    monkeypatch.undo()
    time_machine.shift(60)
    assert http.get("/api/v1/status/").status_code == 200


def test_mcp_serves_nothing_while_it_cannot_check_the_token(http, monkeypatch):
    monkeypatch.setattr("api.gate.authenticate", Mock(side_effect=OperationalError))
    assert '"unavailable"' in http.post("/mcp", json=INIT).json()["result"]["content"][0]["text"]
    for response in (
        http.post("/mcp", json=INIT | {"method": "tools/list", "params": {}}),
        http.post("/mcp", content=b"["),
        http.request("GET", "/mcp", json=INIT, timeout=5),
    ):
        assert error(response) == (503, "unavailable", None)
