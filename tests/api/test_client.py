"""The Python client against a real server, through a proxy that fails as networks do."""

import socket
import threading
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from zoneinfo import ZoneInfo

import pytest

from api.verbs.table import ALARM, ARCS, VERBS
from cerebro import Client, fields
from cerebro.errors import Conflict, NotFound, OutcomeUnknown, RateLimited, Refusal, Unavailable
from memories.models import Memory
from tests.cast import draft
from tests.privacy.helpers import erase

LOSE_THE_ANSWER = "lose the answer"
FROZEN = (503, b'{"error": {"code": "frozen_store", "message": "Frozen.", "field": null}}')
DATABASE_GONE = (503, b'{"error": {"code": "unavailable", "message": "Gone.", "field": null}}')
REVOKED = (401, b'{"error": {"code": "unauthenticated", "message": "Revoked.", "field": null}}')
BUG = (500, b'{"error": {"code": "internal", "message": "Failed.", "field": null}}')
BAD_GATEWAY = (502, b"<h1>Bad Gateway</h1>")
GATEWAY_TIMEOUT = (504, b'{"error": {"code": "GatewayTimeout", "message": "The backend is silent."}}')


@pytest.fixture
def faults():
    """What happens to the next requests, in order. After these, the proxy works."""
    return []


@pytest.fixture
def pauses(monkeypatch):
    taken = []
    monkeypatch.setattr("cerebro.client.sleep", taken.append)
    return taken


@pytest.fixture
def client(http, committed_world, faults, pauses):
    class Proxy(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            outcome = faults.pop(0) if faults else None
            if not isinstance(outcome, tuple):
                headers = {name: self.headers[name] for name in ("Authorization", "Idempotency-Key")}
                passed = http.post(self.path, content=body, headers=headers)
                if outcome == LOSE_THE_ANSWER:
                    return
                outcome = passed.status_code, passed.content
            self.send_response_only(outcome[0])
            self.send_header("Retry-After", "7")
            self.end_headers()
            self.wfile.write(outcome[1])

    with HTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        threading.Thread(target=proxy.serve_forever, args=[0.01]).start()
        with Client(f"http://127.0.0.1:{proxy.server_port}", committed_world.writer.token) as client:
            yield client
        proxy.shutdown()


def test_the_typed_fields_are_the_servers():
    by_position = {"load": {"query"}, "search": {"query"}, "update": {"mid"}, "config": {"action"}}
    for verb in {*VERBS[1:], ALARM} - {ARCS}:
        typed = getattr(fields, verb.name.title()).__annotations__.keys() | by_position.get(verb.name, set())
        assert typed == verb.payload.model_fields.keys(), verb.name


def test_every_verb_and_its_refusals(client, committed_world):
    assert client.init()["user"] == committed_world.writer.name
    assert (
        client.config("create_domain", domain_slug="own", domain_name="Own")["domain"]["scope"] == "steward"
    )
    mid = client.save(**draft("The depot is in Lyon.", occurred_at=datetime(2020, 1, 2, tzinfo=UTC)))["mid"]
    assert client.load(mid=mid)["memories"][0]["occurred_at"] == "2020-01-02T00:00:00Z"
    assert client.search("Where is the depot?")["citations"][0]["mid"] == mid
    assert client.update(mid, tags=["site"])["updated_fields"] == ["tags"]
    saved = client.save_many(draft(f"Shelf {number} holds bolts.") for number in range(4))["results"]
    assert {each["mid"] for each in client.inventory(limit=2)} == {mid, *(each["mid"] for each in saved)}
    raised = client.alarm(severity="alert", title="The depot is flooded", domain="own")
    assert [alarm["id"] for alarm in client.init()["alarms"]] == [raised["id"]]
    arc = client.arcs("record", title="Move the depot", ignition="It floods.", domain="north")["arc"]
    assert client.arcs("read", mid=arc["mid"])["arc"]["title"] == "Move the depot"

    with pytest.raises(Conflict) as conflict:
        client.save(**draft("The depot is in Lyon."))
    assert (conflict.value.code, conflict.value.details) == ("duplicate", {"mid": mid})
    with pytest.raises(NotFound, match="Did you mean 'north'"):
        client.load(domain="nort")


@pytest.mark.parametrize("more", [{}, {"subject": "Ada Quill"}])
def test_a_save_whose_answer_is_lost_is_stored_once(client, faults, committed_world, more):
    old = client.save(**draft("The depot is in Porto."))["mid"]
    faults += [LOSE_THE_ANSWER, BAD_GATEWAY, DATABASE_GONE]
    assert client.save(**draft("The depot is in Lyon.", supersedes=old, **more))["duplicate"]
    assert committed_world.entries.filter(event="memory.saved").count() == 2


@pytest.mark.parametrize(
    "fault", [LOSE_THE_ANSWER, BAD_GATEWAY, GATEWAY_TIMEOUT, DATABASE_GONE, BUG, (200, b'{"mid": "mi')]
)
def test_what_could_undo_a_later_change_is_not_repeated(client, faults, pauses, fault):
    mid = client.save(**draft("The depot is in Lyon."))["mid"]
    faults += [fault, fault]
    with pytest.raises(OutcomeUnknown):
        client.update(mid, tags=["site"])
    with pytest.raises(OutcomeUnknown):
        client.config("create_domain", domain_slug="own", domain_name="Own")
    assert pauses == []


def test_a_repeated_save_does_not_undo_an_erasure(client, faults, committed_world, monkeypatch):
    memories = Memory.objects.filter(organization=committed_world.organization)
    monkeypatch.setattr("cerebro.client.sleep", lambda _: erase(committed_world, memories.get().mid))
    faults.append(LOSE_THE_ANSWER)
    reply = client.save(**draft("The depot is in Lyon."))
    assert reply["duplicate"]
    assert list(memories.values_list("mid", "status_reason")) == [(reply["mid"], "erased")]
    assert not client.save(**draft("The depot is in Lyon."))["duplicate"]


def test_a_refusal_after_a_lost_answer_settles_a_read_but_no_write(client, faults):
    faults += [LOSE_THE_ANSWER, REVOKED] * 2
    with pytest.raises(OutcomeUnknown):
        client.save(**draft("The depot is in Lyon."))
    with pytest.raises(Refusal, match="Revoked"):
        client.search("depot")


@pytest.mark.parametrize("fault", [FROZEN, (404, b"No such site"), (308, b"")])
def test_a_lasting_refusal_is_raised_at_once(client, faults, pauses, fault):
    faults.append(fault)
    with pytest.raises(Refusal):
        client.save(**draft("The depot is in Lyon."))
    assert pauses == []


def test_the_rate_limit_is_waited_out(client, settings, time_machine, monkeypatch):
    time_machine.move_to("2102-01-01T00:00:20Z", tick=False)
    monkeypatch.setattr("cerebro.client.sleep", time_machine.shift)
    settings.RATE_LIMIT = 1
    mid = client.save(**draft("The depot is in Lyon."))["mid"]
    assert client.update(mid, tags=["site"])["version"] == 2
    assert datetime.now(UTC).strftime("%M:%S") == "01:00"
    client.retry_for = 30
    with pytest.raises(RateLimited):
        client.init()


def test_a_proxys_rate_limit_is_waited_out_too(client, faults, pauses):
    faults.append((429, b"Slow down"))
    client.init()
    assert [int(pause) for pause in pauses] == [7]


def test_a_time_without_a_zone_is_local_as_in_python(client, time_machine):
    time_machine.move_to(datetime.now(ZoneInfo("Asia/Kolkata")))
    nine = datetime.fromisoformat("2020-01-02 09:00")
    mid = client.save(**draft("The depot is in Lyon.", occurred_at=nine))["mid"]
    assert client.load(mid=mid)["memories"][0]["occurred_at"] == "2020-01-02T03:30:00Z"


def test_a_local_cerebro_is_not_reached_through_a_proxy(server_url, committed_world, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "elsewhere")
        with Client(server_url, committed_world.writer.token, retry_for=0) as client:
            assert client.init()["user"] == committed_world.writer.name


@pytest.mark.parametrize(
    "url", ["localhost:8000", "http://", "http://me:secret@localhost", "http://localhost/?a"]
)
def test_an_odd_address_is_refused(url):
    with pytest.raises(ValueError, match="Give an address"):
        Client(url, "token")


def test_a_write_that_never_connected_is_repeated_and_then_refused(pauses, monkeypatch):
    monkeypatch.setattr("cerebro.client.monotonic", lambda: sum(pauses))
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with (
            Client(f"http://127.0.0.1:{deaf.getsockname()[1]}", "token", retry_for=20) as client,
            pytest.raises(Unavailable, match="cerebro up"),
        ):
            client.update("mid_1", tags=[])
    assert 15 <= sum(pauses) <= 20
