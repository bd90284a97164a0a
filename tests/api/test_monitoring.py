import json
import logging

import httpx2
import pytest
from django.db import connection
from prometheus_client.parser import text_string_to_metric_families

from api.verbs.search import Search
from cerebro_site.monitoring.logs import JsonFormatter
from cerebro_site.monitoring.probes import readiness
from tests.api.helpers import tool_call
from tests.cast import draft
from tests.runtime.installation import wait_until

MONITOR = {"Authorization": "Bearer monitor", "Host": "an-address-that-is-not-allowed"}


@pytest.fixture
def logged(caplog):
    """Waits until so many requests were logged, and gives all lines as they would be written."""
    caplog.set_level(logging.INFO, "cerebro_site.monitoring")
    caplog.handler.setFormatter(JsonFormatter())

    def lines(requests):
        wait_until(lambda: caplog.text.count('"message": "request"') == requests)
        return [json.loads(line) for line in caplog.text.splitlines()]

    return lines


def samples(http):
    families = text_string_to_metric_families(http.get("/metrics", headers=MONITOR).text)
    return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}


def test_each_request_is_logged_under_its_id_without_what_the_caller_wrote(http, committed_world, logged):
    replies = [
        http.post("/api/v1/save/", json=draft("The word is murvalink."), headers={"X-Request-ID": "proxy-7"}),
        http.post("/mcp", json=tool_call("search", {"query": "murvalink"})),
        http.post("/mcp", json=tool_call("load", {"mid": "murvalink"})),
        http.get(
            "/api/v1/memories/murvalink/history/", headers={"X-Request-ID": committed_world.writer.token}
        ),
        http.get("/admin/login/?next=murvalink"),
        http.post("/mcp", json={"jsonrpc": "2.0", "id": 1, "method": "murvalink"}),
    ]

    lines = logged(len(replies))

    by_id = {line["request_id"]: line for line in lines if line["message"] == "request"}
    told = [by_id[reply.headers["X-Request-ID"]] for reply in replies]
    assert [
        (line["interface"], line.get("verb") or line.get("route"), line["status"]) for line in told[:5]
    ] == [
        ("rest", "save", 201),
        ("mcp", "search", 200),
        ("mcp", "load", 404),
        ("rest", r"/api/v1/memories/(?P<mid>\w+)/history/?$", 404),
        ("admin", "/admin/login/", 200),
    ]
    assert told[0]["request_id"] == "proxy-7"
    assert "murvalink" not in str(lines)
    assert committed_world.writer.token not in str(lines)


@pytest.mark.parametrize("path", ["/api/v1/search/", "/mcp"])
def test_a_bug_is_logged_by_its_type_and_place_but_not_its_message(http, logged, monkeypatch, path):
    monkeypatch.setattr(Search, "parse", lambda data: int(data["query"]))
    payload = {"query": "murvalink"}

    reply = http.post(path, json=tool_call("search", payload) if path == "/mcp" else payload)

    failure, request = logged(1)
    assert failure["request_id"] == request["request_id"] == reply.headers["X-Request-ID"]
    assert failure["errors"][0]["type"] == "builtins.ValueError"
    assert __file__ in failure["errors"][0]["frames"][-1]
    assert request["status"] == 500
    assert "murvalink" not in str(failure)


def test_metrics_are_off_without_a_token_of_their_own(http, settings):
    assert http.get("/metrics", headers={"Authorization": "Bearer"}).status_code == 404
    settings.METRICS_TOKEN = "monitor"
    assert http.get("/metrics").status_code == 401
    assert http.get("/metrics", headers={"Authorization": "Bearer é".encode()}).status_code == 401


def test_metrics_count_requests_and_the_backlog_and_name_no_tenant(http, committed_world, settings):
    settings.METRICS_TOKEN = "monitor"
    before = samples(http)

    http.post("/api/v1/save/", json=draft("Pallets are counted on Mondays."))
    http.post("/mcp", json=tool_call("save", {}))
    http.get("/north")

    grown = {key: value - before.get(key, 0) for key, value in samples(http).items()}
    assert grown["cerebro_requests_total", "rest", "201", "save"] == 1
    assert grown["cerebro_requests_total", "mcp", "400", "save"] == 1
    assert grown["cerebro_request_seconds_count", "rest", "save"] == 1
    assert grown["cerebro_backlog_entries", "embedding"] == grown["cerebro_ledger_entries",] == 1
    organization = committed_world.organization
    assert not any(word in str(grown) for word in ("north", organization.pk, organization.slug))


@pytest.mark.parametrize("path", ["/livez", "/readyz"])
def test_a_probe_needs_no_token_and_no_known_host_name(server_url, path):
    assert httpx2.get(server_url + path, headers={"Host": MONITOR["Host"]}).json() == {"status": "ok"}


@pytest.mark.parametrize(
    ("statement", "obstacle"),
    [
        ("INSERT INTO django_migrations (app, name, applied) VALUES ('ledger', '9999_x', now())", "upgraded"),
        ("SET LOCAL transaction_read_only = on", "read-only"),
    ],
)
def test_a_process_that_could_not_write_safely_is_not_ready(db, statement, obstacle):
    connection.cursor().execute(statement)
    reply = readiness()
    assert reply.status_code == 503
    assert obstacle in reply.body.decode()
