"""What all REST endpoints share, and those that are no verb."""

import re
from datetime import datetime

import pytest
from django.test import Client
from drf_spectacular.validation import validate_schema

from domains.actions.tokens import issue_token, revoke_token
from domains.actions.users import set_active
from ledger.models import Ledger
from tests.api.helpers import NO_SUCH_MID, error, in_days
from tests.cast import draft

POSTED = ["init", "load", "search", "save", "update", "config", "memories/batch"]


def test_every_endpoint_in_the_schema_needs_a_token(world, client):
    paths = client.get("/api/v1/schema/").json()["paths"]
    responses = [
        client.generic(method, re.sub(r"{\w+}", NO_SUCH_MID, path))
        for path in paths
        for method in paths[path]
    ]
    assert len(responses) > len(POSTED)
    responses.append(world.steward.admin.post("/api/v1/init/", {}, "application/json"))
    for response in responses:
        assert error(response) == (401, "unauthenticated", None)
        assert response["WWW-Authenticate"] == "Bearer"


def test_a_token_stops_working_when_it_expires_or_it_or_its_user_is_revoked(world, time_machine):
    def status(authorization):
        return Client().get("/api/v1/status/", headers={"Authorization": authorization}).status_code

    user = world.writer.user
    revoked, revoked_secret = issue_token(world.operator, user)
    _, expiring = issue_token(world.operator, user, expires_at=datetime.fromisoformat(in_days(1)))
    secrets = revoked_secret, expiring, world.colleague.token, world.writer.token
    assert [status(f"bearer {secret}") for secret in secrets] == [200] * 4
    revoke_token(world.operator, revoked)
    time_machine.move_to(in_days(1))
    set_active(world.operator, world.colleague.user, False)
    assert [status(f"Bearer {secret}") for secret in secrets] == [401, 401, 401, 200]
    for wrong in ("Bearer", "Bearer é", f"Basic {world.writer.token}", f"Bearer {revoked.digest}"):
        assert status(wrong) == 401


def test_the_rate_limit_is_by_token_and_by_minute(world, settings, time_machine):
    time_machine.move_to("2100-01-01T00:00:15Z", tick=False)
    settings.RATE_LIMIT = 2
    assert [world.writer.get("status").status_code for _ in range(2)] == [200, 200]
    response = world.writer.post("init")
    assert (error(response), response["Retry-After"]) == ((429, "rate_limited", None), "45")
    world.reader.call("init")
    time_machine.shift(45)
    world.writer.call("init")
    settings.RATE_LIMIT = 0
    assert {world.writer.get("status").status_code for _ in range(3)} == {200}


@pytest.mark.parametrize("kind", ["application/json", "application/x-www-form-urlencoded", "text/plain"])
def test_a_body_is_json_whatever_it_is_called(world, kind):
    for path in ("/api/v1/init/", "/api/v1/init"):
        for body in (b"{}", b"\xef\xbb\xbf{}", b""):
            assert world.writer.rest.generic("POST", path, body, CONTENT_TYPE=kind).status_code == 200
    for body, code in [(b"{", "invalid_json"), (b'{"a": "\xff"}', "invalid_json"), (b"[]", "invalid")]:
        assert error(world.writer.rest.post("/api/v1/init/", body, kind)) == (400, code, None)


def test_a_wrong_path_or_method_gets_an_error_in_json(world):
    assert error(world.writer.post("serach")) == (404, "not_found", None)
    assert error(world.writer.get("load")) == (405, "method_not_allowed", None)


def test_the_backlog_is_zero_once_every_write_is_embedded(world):
    mid = world.writer.save("Refunds need the approval of the finance team.")
    assert world.writer.get("status").json()["backlog"] > 0
    world.settle()
    assert world.writer.get("status").json() == {"state": "READY", "backlog": 0}
    assert world.writer.mids(query="money back") == [mid]


def test_a_frozen_store_is_read_and_takes_only_revocations(world):
    mid = world.writer.save("The depot is in Lyon.")
    leaving = {"action": "remove_user_domain", "domain": "north", "user": world.reader.name}
    world.steward.call("init")
    Ledger.objects.filter(pk=world.organization.pk).update(state=Ledger.State.FROZEN_HUMAN)
    assert world.writer.get("status").json()["state"] == "FROZEN_HUMAN"
    assert world.writer.refused("save", **draft("The depot is in Porto.")) == (503, "frozen_store")
    assert world.writer.refused("update", mid=mid, status="INACTIVE") == (503, "frozen_store")
    assert world.writer.mids(query="depot") == [mid]
    world.steward.call("config", **leaving)
    world.verify_chain()


def test_the_schema_is_valid_openapi_and_has_every_endpoint(client):
    schema = client.get("/api/v1/schema/").json()
    assert schema["openapi"].startswith("3.1")
    validate_schema(schema)
    expected = [*POSTED, "status", "memories/{mid}/history"]
    assert schema["paths"].keys() >= {f"/api/v1/{name}/" for name in expected}
    save = schema["paths"]["/api/v1/save/"]["post"]
    required = save["requestBody"]["content"]["application/json"]["schema"]["required"]
    assert required == ["title", "content", "knowledge_type_id", "domain"]
    assert save["security"] == [{"token": []}]


def test_the_docs_page_loads_only_what_the_server_has(client):
    addresses = re.findall(r'(?:src|href)="([^"]+)"', client.get("/api/v1/docs/").text)
    assert len(addresses) >= 3
    for address in addresses:
        assert re.match(r"/\w", address)
        assert client.get(address).status_code == 200
